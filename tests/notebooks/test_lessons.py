import re

import nbformat
import pytest
from bs4 import BeautifulSoup

from mlcourse_lib.publish.site_execution import run_lesson
from mlcourse_lib.publish.site_pages import write_page
from tests.course import OFFLINE_LESSONS, ROOT
from tests.secrets import secrets_in

FOLDERS = ("course", "solutions", "exercises")
NOTEBOOKS = sorted(path for folder in FOLDERS for path in (ROOT / folder).rglob("[!.]*.ipynb"))
NOTEBOOKS = [path for path in NOTEBOOKS if ".ipynb_checkpoints" not in path.parts]

# Results that a lesson promises, as the text before a printed number, and its least value.
PROMISES = {"05_deep_learning": {"Test accuracy: ": 95}}


def prose(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_a_notebook_is_stored_clean_and_its_links_lead_somewhere(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert "widgets" not in notebook.metadata
    assert not [cell.id for cell in notebook.cells if cell.get("outputs")]
    links = re.findall(r"\]\(([^)#:]+\.(?:ipynb|md))", prose(notebook))
    assert [link for link in links if not (path.parent / link).exists()] == []


@pytest.mark.parametrize("name", OFFLINE_LESSONS)
def test_a_lesson_runs_quietly_and_its_page_gives_nothing_away(name, tmp_path):
    lesson = run_lesson(ROOT / "course" / f"{name}.ipynb")
    outputs = [output for cell in lesson.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []

    printed = "".join(output.get("text", "") for output in outputs)
    for label, least in PROMISES.get(name, {}).items():
        assert float(re.search(rf"{label}([\d.]+)", printed)[1]) >= least

    widget = "application/vnd.jupyter.widget-view+json"
    demos = [output for output in outputs if widget in output.get("data", {})]
    assert len(demos) >= (1 if name == "00_welcome" else 4)
    assert prose(lesson).count("**Predict.**") >= 3

    write_page(lesson, name, {}, "", tmp_path)
    page = BeautifulSoup((tmp_path / f"{name}.html").read_bytes(), "html.parser")
    assert len(page.select("img")) >= len(demos)
    assert secrets_in(page.get_text()) == set()
