"""An instructor changes points, rewords a lesson, or deletes an exercise."""

import shutil
from contextlib import contextmanager

import nbformat
import pytest

from mlcourse_lib import layout
from mlcourse_lib.checks.runner import declared_in
from mlcourse_lib.grading.assignment.refresh import refresh_source
from mlcourse_lib.grading.assignment.source import read_assignment
from mlcourse_lib.grading.course import open_course
from mlcourse_lib.grading.releasing import release
from mlcourse_lib.grading.verification.faults import exercise_faults, unused_answers
from mlcourse_lib.publish.handout.bundle import make_handout
from tests.course import ROOT

NAME = "01_regression"


@pytest.fixture
def course(tmp_path):
    for folder in ("course", f"solutions/{NAME}", "tests/answers"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    return tmp_path


@contextmanager
def editing(path):
    """Gives the cells by id. Those that are deleted from the dict leave the notebook."""
    notebook = nbformat.read(path, 4)
    cells = {cell.id: cell for cell in notebook.cells}
    yield cells
    notebook.cells = list(cells.values())
    nbformat.write(notebook, path)


def pointer(course):
    """Where a wrong answer to `cost` is sent."""
    assignment = read_assignment(course / "solutions" / NAME)
    check = next(slot.released for slot in assignment.slots if slot.exercise == "cost")
    exercise = declared_in(check)
    return exercise.section, exercise.judge({"cost": lambda *_: 9}, files=assignment.files).revisit


def test_points_are_changed_in_one_place(course):
    with editing(layout.source_notebook(course, NAME)) as cells:
        cells["check_cost"].metadata.nbgrader.points = 2.5
        cells["check_descend"].metadata.nbgrader.points = 1
        cells["check_descend"].source = cells["check_descend"].source.replace(" points=2,", "")
    assert "mlcourse release" in next(exercise_faults(course, NAME))
    [released], _ = release(open_course(course), [NAME])
    assert [note.split("'")[1] for note in released.notes] == [
        "1. The cost function (2.5 points)",
        "4. Gradient descent (1 point)",
    ]
    with editing(layout.released_notebook(course, NAME)) as cells:
        assert cells["about_cost"].source.splitlines()[0].endswith("(2.5 points)")
        assert cells["about_descend"].source.splitlines()[0].endswith("(1 point)")
        assert declared_in(cells["check_cost"].source).points == 2.5
        assert declared_in(cells["check_descend"].source).points == 1


def test_points_that_are_changed_in_the_wrong_place_are_not_put_back_silently(course):
    with editing(layout.source_notebook(course, NAME)) as cells:
        cells["check_cost"].source = cells["check_cost"].source.replace("points=1", "points=7")
    [note] = refresh_source(course, NAME).new_points
    assert "(1 point)" in note and "side bar" in note
    assert refresh_source(course, NAME).new_points == []


def test_a_check_that_outlives_its_answer_is_named(course):
    with editing(layout.source_notebook(course, NAME)) as cells:
        del cells["about_gradient"], cells["gradient"]
    [fault] = refresh_source(course, NAME).broken
    assert fault.startswith("gradient: no answer cell defines it")


def test_a_pointer_follows_its_heading_and_is_named_when_that_is_gone(course):
    section, _ = pointer(course)
    with editing(course / "course" / f"{NAME}.ipynb") as cells:
        cells[section].source = "## 9. What a line costs"
    assert refresh_source(course, NAME).broken == []
    assert "“9. What a line costs”" in pointer(course)[1]
    with editing(course / "course" / f"{NAME}.ipynb") as cells:
        del cells[section]
    complaint = f"cost: the lesson has no section '{section}'"
    assert complaint in "\n".join(make_handout(course, [NAME]).broken_links)
    assert complaint in "\n".join(release(open_course(course), [NAME])[0][0].notes)
    assert pointer(course)[1] == ""


@pytest.mark.slow
def test_what_depends_on_a_deleted_exercise_is_named(course):
    with editing(layout.source_notebook(course, NAME)) as cells:
        del cells["momentum_path"], cells["check_momentum_path"]
    broken = refresh_source(course, NAME).broken
    assert "promises points, but has no graded cell" in broken[0]
    assert broken[1].startswith("payoff: it can never run, because `momentum_path`")
    assert broken[2].startswith("explain: this question follows payoff")
    assert list(exercise_faults(course, NAME)) == broken
    assert unused_answers(course, NAME) == ["momentum_path"]
    assert b"momentum_path" not in (course / "solutions" / NAME / "checks.json").read_bytes()
