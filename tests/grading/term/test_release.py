import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import nbformat
import pytest

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.release import released_files
from mlcourse_lib.grading.batch import grade_class
from mlcourse_lib.grading.course import open_course
from mlcourse_lib.grading.record.class_grades import read_class_grades
from mlcourse_lib.grading.releasing import release
from tests.course import ROOT
from tests.grading.term.tiny import (
    NAME,
    OTHER,
    RIGHT,
    SQUARES,
    exercise_cells,
    mark,
    work,
    write_notebook,
)


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_release_has_the_bytes_of_nbgraders_own(course, tmp_path):
    folder = course.source(NAME).parent
    (folder / "prices.csv").write_text("1,2\n", encoding="utf-8")
    (folder / ".ipynb_checkpoints").mkdir()
    shutil.copy(course.source(NAME), folder / ".ipynb_checkpoints")
    shutil.copytree(folder, tmp_path / "stock/source" / NAME)
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", NAME, "--no-db"]
    subprocess.run(command, cwd=tmp_path / "stock", check=True, capture_output=True)
    (course.root / "exercises" / NAME / "left_over.py").touch()
    release(course, [NAME])
    released = contents(course.root / "exercises" / NAME)
    assert released == contents(tmp_path / "stock/release" / NAME)
    assert len(released) == 2


def test_the_courses_own_assignments_pass_the_guards(tmp_path):
    shutil.copytree(ROOT / "solutions", tmp_path / "solutions")
    for name in layout.assignment_names(tmp_path):
        assert b"BEGIN" not in released_files(open_course(tmp_path), name)[f"{name}.ipynb"]


def assert_refused(course, cause):
    before = contents(course.root / "exercises")
    other = course.source(OTHER)
    other.write_bytes(other.read_bytes().replace(b"Write the", b"Now write the"))
    with pytest.raises(CourseError, match=cause):
        release(course, [OTHER, NAME])
    assert contents(course.root / "exercises") == before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("BEGIN HIDDEN TESTS", "BEGIN HIDDEN TEST", "check_double.*mistyped"),
        ("HIDDEN TESTS", "hidden tests", "mistyped"),
        ("HIDDEN TESTS", "HIDEN TESTS", "mistyped"),
        ("HIDDEN TESTS", "HIDDEN", "mistyped"),
        ("HIDDEN TESTS", "HIDDEN_TESTS", "mistyped"),
        ("BEGIN SOLUTION", "BEGIN  SOLUTION", "mistyped"),
        ("### BEGIN HIDDEN TESTS", "", "has no BEGIN"),
        ("### END SOLUTION", "", "has no END"),
        ("It takes one", "**Rubric:** one", "rubric"),
        ('"solution": true', '"solution": false', "non-solution cell"),
        ('"grade_id": "explain"', '"grade_id": "double"', "double"),
        ('"cells"', "cells", "not a notebook"),
    ],
)
def test_a_faulty_source_leaves_exercises_as_it_was(course, old, new, cause):
    source = course.source(NAME)
    source.write_bytes(source.read_bytes().replace(old.encode(), new.encode()))
    assert_refused(course, cause)


@pytest.mark.parametrize(
    ("file", "content"),
    [
        (f"{NAME}-Copy1.ipynb", "{}"),
        (f"{NAME}.ipynb.bak", ""),
        (f"{NAME}.pdf", ""),
        ("old/notes.md", ""),
        ("answers.csv", ""),
        ("files/helper.py", "return x * 2  # the secret line of the solution"),
    ],
)
def test_a_stray_file_is_not_released(course, file, content):
    path = course.source(NAME).parent / file
    path.parent.mkdir(exist_ok=True)
    path.write_text(content, encoding="utf-8")
    assert_refused(course, path.name)


def test_nbgraders_own_command_releases_no_mistyped_hidden_test(course):
    source = course.source(NAME)
    source.write_bytes(source.read_bytes().replace(b"HIDDEN TESTS", b"hidden tests"))
    shutil.copy(ROOT / "nbgrader_config.py", course.root)
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", NAME, "--force"]
    run = subprocess.run(command, cwd=course.root, capture_output=True)
    assert run.returncode == 1 and b"mistyped" in run.stderr
    assert not layout.released_notebook(course.root, NAME).exists()


def test_tests_change_after_grading_and_manual_marks_stay(graded):
    mark(graded, "ada", 3, "Say why.")
    source = graded.source(NAME)
    cells = nbformat.read(source, 4).cells
    added = exercise_cells("double", 2, 5)[2]
    added.id = added.metadata.nbgrader.grade_id = "check_double_again"
    for changed, total in [([*cells, added], 14), ([*cells[:2], cells[3], added], 8)]:
        write_notebook(source, changed)
        _, backup = release(graded, [NAME])
        with closing(sqlite3.connect(backup)) as db:
            assert db.execute("select max(manual_score) from grade").fetchone() == (3,)
        assert all(s.score is None for s in read_class_grades(graded, NAME).students)
        grade_class(graded, NAME, students=["ada"], jobs=1)
        assert {s.student: s.score for s in read_class_grades(graded, NAME).students}[
            "ada"
        ] == total
    with graded.gradebook() as gradebook:
        assert gradebook.find_comment("explain", NAME, NAME, "ada").comment == "Say why."


@pytest.mark.slow
@pytest.mark.parametrize("line", [RIGHT, SQUARES])
def test_validate_judges_a_notebook_that_lost_its_metadata(course, line):
    notebook = nbformat.reads(work(course, line).decode(), 4)
    for cell in notebook.cells:
        cell.metadata = {}
    nbformat.write(notebook, "mine.ipynb")
    shutil.copy(ROOT / "nbgrader_config.py", course.root)
    command = [sys.executable, "-m", "nbgrader", "validate", "mine.ipynb"]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert ("Success!" in said, "VALIDATION FAILED" in said) == (line == RIGHT, line != RIGHT)
