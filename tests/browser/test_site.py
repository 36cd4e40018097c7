import pytest
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from mlcourse_lib.cli.site import site
from mlcourse_lib.errors import CourseError
from mlcourse_lib.publish.site import run_lesson
from tests.browser.harness import write_notebook

PROSE = r"""# First <lesson>

The cost is $\lVert Xw - y \rVert^2$, with

$$\begin{aligned} w &\in \mathbb{R}^d \\ \hat y &= X^\top \boldsymbol{w} \end{aligned}$$

Read [more](02_second.ipynb#1.-More), then do [the assignment](../exercises/01_a/01_a.ipynb).
"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    demo = "from mlcourse_lib.demos import regression; regression.outlier()"
    write_notebook(root / "course" / "01_first.ipynb", [new_markdown_cell(PROSE), demo])
    write_notebook(root / "course" / "02_second.ipynb", [new_markdown_cell("# Second\n## 1. More")])
    for folder in ("exercises", "solutions"):
        write_notebook(root / folder / "01_a" / "01_a.ipynb", ["the_secret_answer = 1"])
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        site(root / "out")
    return root / "out"


def test_no_answer_is_published(pages):
    files = [file for file in pages.rglob("*") if file.is_file()]
    assert files and not any(b"the_secret_answer" in file.read_bytes() for file in files)


def test_a_failing_lesson_is_named(tmp_path):
    write_notebook(tmp_path / "03_broken.ipynb", ["1 / 0"])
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
    expect(page.locator(".MathJax .math")).to_have_count(2)
    expect(page.locator(".MathJax_Error, .merror")).to_have_count(0)
    picture = page.get_by_role("img", name="Twenty houses")
    assert picture.evaluate("image => image.naturalWidth == 2 * image.width")
    expect(page.locator("article")).to_contain_text("assignment (exercises/01_a/01_a.ipynb)")
    page.locator("article").get_by_role("link", name="more").click()
    expect(page.locator(":target")).to_contain_text("1. More")
    page.locator("a[rel=prev]").click()
    assert page.url.endswith("01_first.html")
    # MathJax tests for fonts by asking for some that it does not need.
    assert [url for url in missing if not url.endswith(("about:blank", ".otf"))] == []
