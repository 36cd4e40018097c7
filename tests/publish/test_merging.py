"""Whatever student and instructor each do to a notebook, an update keeps the student's work."""

import copy
import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell

from mlcourse_lib.publish.materials.edition import for_students
from mlcourse_lib.publish.materials.merging import Unreadable, merge
from mlcourse_lib.publish.materials.stamps import STAMP, source_of
from tests.course import ROOT

LESSON, ASSIGNMENT = "course/00_welcome.ipynb", "exercises/00_welcome/00_welcome.ipynb"


def source(path):
    return json.loads((ROOT / path).read_bytes())


def handed_out(path, notebook):
    return json.loads(for_students(path, json.dumps(notebook).encode()))


def updated(path, mine, new):
    content, notes = merge(path, json.dumps(mine).encode(), json.dumps(new).encode())
    nbformat.validator.validate(json.loads(content))
    return json.loads(content), "\n".join(notes)


def texts(notebook):
    return [source_of(cell) for cell in notebook["cells"]]


def cell(notebook, name):
    return next(cell for cell in notebook["cells"] if cell["id"] == name)


def act(notebook, moves, signature):
    """Make the moves, and return the texts that they wrote and that are still there."""
    cells = notebook["cells"]
    for number, (move, here, there) in enumerate(moves):
        here, there, mark = here % len(cells), there % len(cells), f"{signature}{number}"
        if move == "edit":
            cells[here]["source"] = f"{source_of(cells[here])}\n{mark} = 1"
        elif move == "rewrite":
            cells[here]["source"] = f"{mark} = 1"
        elif move == "add":
            cells.insert(here, (new_code_cell if there % 2 else new_markdown_cell)(f"{mark} = 1"))
        elif move == "paste":
            cells.insert(there, copy.deepcopy(cells[here]) | {"id": f"{mark}-pasted"})
        elif move == "move":
            cells.insert(there, cells.pop(here))
        elif move == "delete":
            del cells[here]
        elif move == "rename":
            cells[here]["id"] = mark
            cells[here]["metadata"].get("nbgrader", {})["grade_id"] = mark
        elif move == "strip":
            cells[here]["metadata"] = {}
    return [text for text in texts(notebook) if signature in text]


def moves(*kinds):
    places = st.integers(0, 9)
    return st.lists(st.tuples(st.sampled_from(kinds), places, places), max_size=5)


@settings(max_examples=120, deadline=None, derandomize=True)
@given(
    path=st.sampled_from([LESSON, ASSIGNMENT]),
    weeks=st.lists(
        st.tuples(
            moves("edit", "rewrite", "add", "paste", "move", "delete", "strip"),
            moves("edit", "rewrite", "add", "move", "delete", "rename"),
        ),
        min_size=1,
        max_size=2,
    ),
)
def test_an_update_never_loses_a_students_cell_or_withholds_a_correction(path, weeks):
    course = source(path)
    del course["cells"][14:]
    mine = handed_out(path, course)
    for week, (by_student, by_instructor) in enumerate(weeks):
        act(mine, by_student, f"student{week}_")
        work = [text for text in texts(mine) if "student" in text]
        corrections = act(course, by_instructor, f"teacher{week}_")
        new = handed_out(path, course)
        mine, notes = updated(path, mine, new)
        assert not [text for text in work if texts(mine).count(text) < work.count(text)]
        for text in corrections:
            assert text in texts(mine) or text.splitlines()[-1] in notes
        assert len({cell["id"] for cell in mine["cells"]}) == len(mine["cells"])
        assert updated(path, mine, new) == (mine, "")


@settings(max_examples=25, deadline=None, derandomize=True)
@given(moves("edit", "rewrite", "add", "move", "delete", "rename"))
def test_an_untouched_notebook_becomes_the_new_one(by_instructor):
    course = source(ASSIGNMENT)
    mine = handed_out(ASSIGNMENT, course)
    act(course, by_instructor, "teacher")
    new = handed_out(ASSIGNMENT, course)
    assert updated(ASSIGNMENT, mine, new)[0] == new


@pytest.fixture(params=["stamped", "of version 0.1.0"])
def pair(request):
    """The student's assignment, and the instructor's."""
    mine = source(ASSIGNMENT)
    return handed_out(ASSIGNMENT, mine) if request.param == "stamped" else mine, source(ASSIGNMENT)


def correct(notebook, name, text):
    cell(notebook, name)["source"] = text
    cell(notebook, name)["metadata"]["nbgrader"]["checksum"] = "another"


def test_an_answer_stays_in_its_place_with_its_output_and_its_helper(pair):
    mine, course = pair
    output = {"output_type": "stream", "name": "stdout", "text": "hello"}
    cell(mine, "predict").update(source="def predict(X, w, b):\n    return 1", outputs=[output])
    place = mine["cells"].index(cell(mine, "predict"))
    mine["cells"].insert(place, new_code_cell("helper = 1"))
    correct(course, "about_predict", "Corrected.")
    correct(course, "predict", "def predict(X, w, b=0):\n    raise NotImplementedError()")
    merged, notes = updated(ASSIGNMENT, mine, handed_out(ASSIGNMENT, course))
    assert texts(merged)[place - 1 : place + 2] == ["Corrected.", *texts(mine)[place : place + 2]]
    assert len(merged["cells"]) == len(mine["cells"])
    assert cell(merged, "predict")["outputs"] == [output]
    assert "def predict(X, w, b=0)" in notes


def test_an_answer_is_found_by_its_function_when_its_cell_has_a_new_id(pair):
    mine, course = pair
    cell(mine, "predict")["source"] = "def predict(X, w, b):\n    return 1"
    cell(course, "predict")["metadata"]["nbgrader"]["grade_id"] = "first"
    cell(course, "predict")["id"] = "first"
    merged, _ = updated(ASSIGNMENT, mine, handed_out(ASSIGNMENT, course))
    assert texts(merged) == texts(mine) and "return 1" in cell(merged, "first")["source"]


def test_a_lessons_cell_that_was_pasted_into_an_assignment_is_the_students(pair):
    mine, course = pair
    pasted = handed_out(LESSON, source(LESSON))["cells"][1]
    mine["cells"].append(pasted)
    correct(course, "about_predict", "Corrected.")
    merged, _ = updated(ASSIGNMENT, mine, handed_out(ASSIGNMENT, course))
    assert texts(merged)[-1] == source_of(pasted)
    assert "Corrected." in texts(merged) and len(merged["cells"]) == len(mine["cells"])


def test_a_lesson_of_version_0_1_0_keeps_added_cells_and_says_what_it_cannot_tell():
    mine, course = source(LESSON), source(LESSON)
    mine["cells"].insert(1, new_code_cell("mine = 1"))
    course["cells"][0]["source"] = "# Corrected"
    del course["cells"][2]
    merged, notes = updated(LESSON, mine, handed_out(LESSON, course))
    assert texts(merged) == ["# Corrected", "mine = 1", *texts(course)[1:]]
    assert "saved copy" in notes and STAMP in merged["metadata"]


@pytest.mark.parametrize("content", [b"", b"{", b"[]", b'{"cells": [1]}', b'{"cells": 1}', b"\xff"])
def test_a_damaged_notebook_is_left_alone(content):
    with pytest.raises(Unreadable):
        merge(LESSON, content, for_students(LESSON, (ROOT / LESSON).read_bytes()))
