"""The standard must notice each way of falling short of it."""

import shutil

import nbformat
import pytest

from mlcourse_lib import layout
from mlcourse_lib.grading.standard.answers import answers_path
from mlcourse_lib.grading.standard.faults import exercise_faults
from mlcourse_lib.grading.standard.stock import stock_faults
from tests.course import ROOT

NAME = "00_welcome"


@pytest.fixture
def course(tmp_path):
    for folder in ("course", f"solutions/{NAME}", f"exercises/{NAME}", "tests/answers"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path


def edit(path, cell_id, old, new):
    notebook = nbformat.read(path, 4)
    cell = next(cell for cell in notebook.cells if cell.id == cell_id)
    assert old in cell.source
    cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, path)


@pytest.mark.parametrize(
    ("cell_id", "old", "new", "fault"),
    [
        ("check_predict", "check.hidden()", "pass", "check.hidden()"),
        ("check_predict", "[(1, 3), (4, 4), (20, 1)]", "[]", "from memory"),
        ("check_predict", "3. Notation", "3. Symbols", "no section"),
        ("check_predict", "[12, 34, 1]", "[0, 0, 0]", "should be told"),
        ("check_predict", 'section="3. Notation"', 'allow=["predict"]', "reference library"),
        ("predict", "X @ w + b", "X @ w", "the solution is rejected"),
        ("progress", "progress()", "pass", "progress()"),
    ],
)
def test_a_weakened_notebook_is_noticed(course, cell_id, old, new, fault):
    edit(layout.source_notebook(course, NAME), cell_id, old, new)
    assert fault in "\n".join(exercise_faults(course, NAME))


def test_missing_sample_answers_are_noticed(course):
    answers_path(course, NAME).unlink()
    faults = "\n".join(exercise_faults(course, NAME))
    assert "right answers, and has 0" in faults and "of its own, and has 0" in faults


def test_a_stale_or_leaking_release_is_noticed(course):
    leak = "low, high = X.min(axis=0), X.max(axis=0)"
    edit(layout.released_notebook(course, NAME), "rescale", "# YOUR CODE HERE", leak)
    faults = stock_faults(course, NAME)
    assert "differs from a fresh release" in next(faults)
    assert next(faults) == f"The release gives away: {leak}"
    faults.close()
