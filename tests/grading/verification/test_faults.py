"""`mlcourse verify` must notice each kind of fault."""

import shutil

import nbformat
import pytest

from mlcourse_lib import layout
from mlcourse_lib.grading.standard.answers import answers_path
from mlcourse_lib.grading.verification.faults import exercise_faults, mutation_faults
from mlcourse_lib.grading.verification.recording import record_diagnoses
from mlcourse_lib.grading.verification.stock import stock_faults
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
        ("check_predict", "r.randn(7, 3)", "r.randn(8, 3)", "another fingerprint"),
        ("check_predict", "points=1", "points=2", "mlcourse release"),
        ("check_predict", '"notation"', '"symbols"', "no section"),
        ("check_predict", "check.slips(", "(", "should be told"),
        ("check_predict", 'section="notation"', 'allow=["predict"]', "reference library"),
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


def test_a_diagnosis_is_written_once_beside_its_wrong_answer(course):
    assert not record_diagnoses(course, NAME)
    path, words = answers_path(course, NAME), "This cubes `b`."
    new = f'slip("predict", "{words}", "+ b", "+ b**3").also("+ b", "+ b**3 + 1")'
    path.write_text(path.read_text(encoding="utf-8") + new, encoding="utf-8")
    assert "--record" in next(exercise_faults(course, NAME))
    assert record_diagnoses(course, NAME)
    assert list(exercise_faults(course, NAME)) == []
    assert words not in layout.source_notebook(course, NAME).read_text(encoding="utf-8")


def test_a_diagnosis_that_no_fingerprint_can_confirm_is_noticed(course):
    path = answers_path(course, NAME)
    new = 'slip("predict", "It crashes.", "X @ w", "w @ X")'
    path.write_text(path.read_text(encoding="utf-8") + new, encoding="utf-8")
    record_diagnoses(course, NAME)
    assert "'It crashes.' crashes or is right" in next(exercise_faults(course, NAME))


def test_missing_sample_answers_are_noticed(course):
    answers_path(course, NAME).unlink()
    record_diagnoses(course, NAME)
    faults = "\n".join(exercise_faults(course, NAME))
    assert "right answers, and has 0" in faults and "of its own, and has 0" in faults


@pytest.mark.slow
def test_a_stale_release_is_noticed(course):
    edit(layout.released_notebook(course, NAME), "rescale", "# YOUR CODE HERE", "low = 0")
    faults = stock_faults(course, NAME)
    assert "differs from a fresh release" in next(faults)
    faults.close()
