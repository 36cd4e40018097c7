import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from mlcourse_lib.errors import CourseError
from mlcourse_lib.publish.site import build_site
from mlcourse_lib.publish.site_execution import run_lesson
from mlcourse_lib.publish.site_pages import write_assets, write_page
from tests.browser import harness, small_site
from tests.course import LESSONS, ROOT

# The formulas that are cut off and do not say so, and how much wider than the screen the page is.
OVERFLOW = """() => [
  [...document.querySelectorAll('.MathJax .math')].filter(maths =>
    maths.checkVisibility() && !maths.closest('.scrolls, table')
    && maths.getBoundingClientRect().right > innerWidth).map(maths => maths.textContent),
  document.documentElement.scrollWidth - innerWidth,
]"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return small_site.build(tmp_path_factory.mktemp("site"))


@pytest.fixture
def phone(chromium):
    size = {"width": 390, "height": 800}
    phone = chromium.new_page(viewport=size, has_touch=True, color_scheme="dark")
    phone.set_default_timeout(harness.PATIENCE)
    yield phone
    phone.close()


def demo(page, number):
    figure = page.locator("figure[data-wide]").nth(number)
    figure.scroll_into_view_if_needed()
    expect(figure.locator("canvas[data-frames]")).to_be_visible()
    return figure, figure.locator("canvas")


def test_no_answer_is_published(pages):
    files = [file for file in pages.rglob("*") if file.is_file()]
    assert files and not any(b"the_secret_answer" in file.read_bytes() for file in files)


def test_a_failing_lesson_is_named(tmp_path):
    harness.write_notebook(tmp_path / "03_broken.ipynb", ["1 / 0"])
    with pytest.raises(CourseError, match="03_broken.ipynb stopped with ZeroDivisionError"):
        run_lesson(tmp_path / "03_broken.ipynb")


def test_the_site_reads_offline(pages, page):
    missing = []

    def note(request):
        if request.failure != "net::ERR_ABORTED":  # Following a link cancels what is loading.
            missing.append(request.url)

    page.on("requestfailed", note)
    page.goto((pages / "index.html").as_uri())
    page.locator("main").get_by_role("link", name="First <lesson>").click()
    expect(page.locator(".MathJax .math")).to_have_count(3)
    expect(page.locator(".MathJax_Error, .merror")).to_have_count(0)
    expect(page.locator("article")).to_contain_text("assignment (exercises/01_a/01_a.ipynb)")
    page.locator("article").get_by_role("link", name="more").click()
    expect(page.locator(":target")).to_contain_text("1. More")
    page.locator("a[rel=prev]").click()
    assert page.url.endswith("01_first.html")
    assert not missing, " ".join(missing)


def test_a_result_is_folded_and_a_check_is_left_out(tmp_path):
    cells = [
        new_code_cell(f"{tag} code", metadata={"tags": [tag]})
        for tag in ("spoiler", "your-turn-check")
    ]
    cells[0].outputs = [nbformat.v4.new_output("stream", text="forty-two")]
    write_page(nbformat.v4.new_notebook(cells=cells), "a", {}, "", tmp_path)
    html = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "forty-two" in html.partition("Show the result")[2].partition("</details>")[0]
    assert "turn" not in html.partition("<article>")[2].partition("</article>")[0]


def test_a_demo_loads_on_demand_and_answers_its_controls(pages, page):
    loaded = []
    page.on("request", lambda request: "/demos/" in request.url and loaded.append(request.url))
    page.goto((pages / "01_first.html").as_uri())
    page.wait_for_selector("[data-typeset]")
    assert loaded == []
    figure, canvas = demo(page, 0)
    figure.get_by_role("slider").press("End")
    expect(canvas).to_have_attribute("aria-description", small_site.AT_THE_END)
    figure.get_by_role("textbox").click()
    page.keyboard.type("0\n")
    expect(figure.get_by_role("textbox")).to_have_value("0.01")

    figure, canvas = demo(page, 1)
    figure.get_by_role("button", name="Play").click()
    expect(canvas).to_have_attribute("aria-description", small_site.STOPPED)
    figure.get_by_role("button", name="Reset").click()
    expect(canvas).to_have_attribute("aria-description", small_site.AT_THE_START)
    expect(figure.locator("figcaption")).to_contain_text("need Python")
    figure.get_by_role("button", name="Watch a recording").click()
    expect(canvas).not_to_have_attribute("aria-description", small_site.AT_THE_START)


def test_on_a_phone_in_the_dark(pages, phone):
    phone.goto((pages / "01_first.html").as_uri())
    phone.wait_for_selector("[data-typeset]")
    assert phone.evaluate(OVERFLOW) == [[], 0]
    expect(phone.locator(".scrolls")).to_have_count(1)
    for picture in (demo(phone, 0)[1], phone.locator("figure img").last):
        picture.scroll_into_view_if_needed()
        box = picture.bounding_box()
        assert box["height"] > box["width"] > 340, "the panels are not stacked"
        assert harness.lightness(picture) < 30

    phone.get_by_text("Contents and search").tap()
    expect(phone.locator(".sections a")).to_have_text(["Demos"])
    phone.get_by_role("searchbox").press_sequentially("ZEBRA cafe")
    phone.locator("search a").tap()
    expect(phone.locator(":target mark")).to_have_text(["zebra", "café"])
    expect(phone.locator("table")).to_have_class("scrolls")


@pytest.mark.parametrize(
    ("typed", "hit"),
    [
        ("regularization", "Regularisation"),
        ("nearest neighbors", "nearest neighbours"),
        ("maximum margin", "maximum margin"),
        ("EM", "EM"),
        ("place_centres", "place centres"),
        ("shrinkage", "shrinkage"),
    ],
)
def test_a_search_leads_to_its_marked_hit(pages, page, typed, hit):
    page.goto((pages / "index.html").as_uri())
    page.get_by_role("searchbox").press_sequentially(typed)
    page.locator("search a").first.click()
    expect(page.locator(":target mark")).to_have_text(hit.split())
    expect(page.locator(":target mark").first).to_be_in_viewport()


def test_the_glossary_leads_to_the_definition(pages, page):
    page.goto((pages / "glossary.html").as_uri())
    page.locator("article li", has_text="regularisation").get_by_role("link").click()
    expect(page.locator(":target")).to_contain_text("Regularisation is a penalty")


@pytest.mark.slow
def test_a_rebuild_runs_only_changed_code_and_equals_a_clean_build(tmp_path):
    def write(name, prose, code):
        counted = f"open('../{name}.runs', 'a').write('x')\n{code}"
        cells = [new_markdown_cell(prose, id="prose"), new_code_cell(counted, id="code")]
        harness.write_notebook(tmp_path / "course" / f"{name}.ipynb", cells)

    def build(folder):
        build_site(tmp_path, tmp_path / folder, frames=1)
        files = [path for path in (tmp_path / folder).rglob("*") if path.is_file()]
        return {path.relative_to(tmp_path / folder): path.read_bytes() for path in files}

    write("a", "Before", "1")
    write("b", "Before", "2")
    write("c", "Dropped later", small_site.FIGURE)
    build("site")
    write("a", "After", "1")
    write("b", "Before", "print('one', flush=True); print('two')")
    (tmp_path / "course" / "c.ipynb").unlink()
    rebuilt = build("site")
    assert [(tmp_path / f"{name}.runs").read_text() for name in "ab"] == ["x", "xx"]
    assert b"<pre>one" in rebuilt[Path("b.html")] and b"<pre>two" not in rebuilt[Path("b.html")]
    shutil.rmtree(tmp_path / ".site_cache")
    assert rebuilt == build("clean")


@pytest.mark.slow
def test_a_lesson_whose_packages_are_missing_is_published_without_results(tmp_path):
    lesson = nbformat.v4.new_notebook(cells=[new_code_cell("import no_such_package")])
    lesson.metadata["mlcourse"] = {"requires": ["no_such_package"]}
    (tmp_path / "course").mkdir()
    nbformat.write(lesson, tmp_path / "course" / "a.ipynb")
    build_site(tmp_path, tmp_path / "site", frames=1, jobs=1)
    assert "built without no_such_package" in (tmp_path / "site" / "a.html").read_text("utf-8")


@pytest.mark.slow
def test_no_lesson_is_wider_than_a_phone(phone, tmp_path):
    """The prose alone, since code and its results have boxes that scroll."""
    write_assets(tmp_path)
    for name in LESSONS:
        write_page(nbformat.read(ROOT / "course" / f"{name}.ipynb", 4), name, {}, "", tmp_path)
        phone.goto((tmp_path / f"{name}.html").as_uri())
        phone.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
        phone.wait_for_selector("[data-typeset]", timeout=5 * harness.PATIENCE)
        assert [name, *phone.evaluate(OVERFLOW)] == [name, [], 0]
        expect(phone.locator(".MathJax_Error, .merror")).to_have_count(0)
