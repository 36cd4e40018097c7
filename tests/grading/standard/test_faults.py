"""The standard must notice each way of falling short of it."""

import re
import shutil

import nbformat
import pytest

from mlcourse_lib import layout
from mlcourse_lib.grading.standard.answers import answers_path
from mlcourse_lib.grading.standard.faults import exercise_faults, mutation_faults
from mlcourse_lib.grading.standard.recording import record_slips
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
        ("check_predict", "check(X, w, -1.5 * n).equals", "print", "from memory"),
        ("check_predict", "right=", "right=1 + 9 * ", "another fingerprint"),
        ("check_predict", "points=1", "points=2", "`points=1`"),
        ("check_predict", "3. Notation", "3. Symbols", "no section"),
        ("check_predict", '`b` is missing.": ', '`b` is missing.": 9 * ', "should be told"),
        ("check_predict", 'section="3. Notation"', 'allow=["predict"]', "reference library"),
        ("predict", "X @ w + b", "1 + X @ w + b", "the solution is rejected"),
        ("progress", "progress()", "pass", "progress()"),
    ],
)
def test_a_weakened_notebook_is_noticed(course, cell_id, old, new, fault):
    edit(layout.source_notebook(course, NAME), cell_id, old, new)
    assert fault in "\n".join(exercise_faults(course, NAME))


def test_a_missing_boundary_lets_a_mutant_through(course):
    answer = """
@right("predict")
def predict_unless_b_is_small(X, w, b):
    return X @ w + (b if b != 0 else 0)
"""
    path = answers_path(course, NAME)
    path.write_text(path.read_text(encoding="utf-8") + answer, encoding="utf-8")
    edit(layout.source_notebook(course, NAME), "check_predict", "0.0).equals", "0.0), ")
    faults = list(mutation_faults(course, NAME))
    assert [fault.partition("equivalent: ")[2] for fault in faults] == [
        "b if b != 0 else 0 -> b if b != 0 else 1",
        "b != 0 -> b != 1",
    ]


def test_a_record_of_a_mutant_that_fails_is_noticed(course):
    path = answers_path(course, NAME)
    record = 'equivalent("predict", "no reason", "X @ w + b -> X @ w - b")'
    path.write_text(path.read_text(encoding="utf-8") + record, encoding="utf-8")
    [fault] = mutation_faults(course, NAME)
    assert "delete its record: X @ w + b -> X @ w - b" in fault


def test_fingerprints_are_recorded_from_the_made_up_answers(course):
    source = layout.source_notebook(course, NAME)
    assert not record_slips(course, NAME)
    before = source.read_text(encoding="utf-8")
    source.write_text(re.sub(r'(\\": )-?\d{5,},', r"\1...,", before), encoding="utf-8")
    assert "no wrong answer is recorded" in next(exercise_faults(course, NAME))
    assert record_slips(course, NAME)
    assert list(exercise_faults(course, NAME)) == []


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
