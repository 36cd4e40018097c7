import re

import nbformat
import pytest

from mlcourse_lib import layout, models
from mlcourse_lib.checks.notebook import EXERCISE_NAME
from tests.course import LESSONS, ROOT


def text(path):
    cells = nbformat.read(path, 4).cells if path.exists() else []
    return "\n".join(cell.source for cell in cells)


@pytest.mark.parametrize("name", LESSONS)
def test_the_topic_map_names_real_sections_and_models_and_every_exercise(name):
    page = (ROOT / "docs" / "topics.md").read_text(encoding="utf-8")
    table = page.split(f"## [{name}]")[1].split("\n## ")[0]
    rows = [line.split("|")[2:5] for line in table.splitlines() if line.startswith("| ")][1:]
    sections, named_models, exercises = zip(*rows, strict=True)
    lesson = text(ROOT / "course" / f"{name}.ipynb")
    assert [s for s in sections if f"## {s.strip()}\n" not in lesson + "\n"] == []
    assert set(re.findall(r"`(\w+)`", "".join(named_models))) <= set(dir(models))
    declared = EXERCISE_NAME.findall(text(layout.released_notebook(ROOT, name)))
    assert set(re.findall(r"`(\w+)`", "".join(exercises))) == set(declared) - {"challenge"}


def test_links_in_the_manual_lead_somewhere():
    broken = [
        (page.name, link)
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
        for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
        if not (page.parent / link).exists()
    ]
    assert broken == []


def test_the_library_pages_example_runs(capsys):
    page = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    exec(page.split("```python")[1].split("```")[0], {})
    assert "bedrooms" in capsys.readouterr().out
