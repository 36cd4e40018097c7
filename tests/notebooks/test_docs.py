import re

import nbformat
import pytest

from mlcourse_lib import layout, models
from mlcourse_lib.checks.notebook import EXERCISE_NAME
from tests.course import LESSONS, ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def text(path):
    cells = nbformat.read(path, 4).cells if path.exists() else []
    return "\n".join(cell.source for cell in cells)


@pytest.mark.parametrize("name", LESSONS)
def test_the_topic_map_names_real_models_and_every_exercise(name):
    page = (ROOT / "docs" / "topics.md").read_text(encoding="utf-8")
    entry = page.split(f"## [{name}]")[1].split("\n## ")[0]
    entry, _, exercises = entry.partition("- Exercises:")
    _, _, named_models = entry.partition("- Models:")
    assert set(re.findall(r"`(\w+)`", named_models)) <= set(dir(models))
    declared = EXERCISE_NAME.findall(text(layout.released_notebook(ROOT, name)))
    assert set(re.findall(r"`(\w+)`", exercises)) == set(declared) - {"challenge"}


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_manual_lead_to_real_files_and_headings(page):
    source = page.read_text(encoding="utf-8")
    for path, anchor in re.findall(r'(?:\]\(|src=")([^)"#:]*)(?:#([\w-]+))?[)"]', source):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_links_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page for page in ROOT.glob("docs/*.md") if f"(docs/{page.name}" not in readme] == []


def test_the_library_pages_example_runs(capsys):
    page = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    exec(page.split("```python")[1].split("```")[0], {})
    assert "bedrooms" in capsys.readouterr().out
