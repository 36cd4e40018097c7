"""What the autograder tells a student at once, and what it holds back."""

import io
from importlib.metadata import version
from zipfile import ZipFile

import msgspec
import pytest

from mlcourse_lib.grading.assignment.model import Assignment
from mlcourse_lib.grading.assignment.source import read_assignment
from mlcourse_lib.publish.gradescope.autograder import ASSIGNMENT_FILE, results_for
from mlcourse_lib.publish.gradescope.packing import autograder_zip, timeout_minutes
from tests.publish.courses import ASSIGNMENT, WEEK, answer, edit, small_course


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = small_course(tmp_path_factory.mktemp("course"), WEEK)
    (root / "solutions" / f"{WEEK}.sealed.csv").write_text("target\n1\n")
    check = """
from mlcourse_lib.checks import exercise
@exercise("predict")
def _(check):
    check(1).equals(2, mistakes={"It subtracts.": 0})
    ### BEGIN HIDDEN TESTS
    check.hidden()
    check(5).equals(len(check.file("00_welcome.sealed.csv")) - 3)
    ### END HIDDEN TESTS
"""
    edit(root / "solutions" / WEEK / f"{WEEK}.ipynb", "check_predict", check)
    return root


@pytest.fixture(scope="module")
def packed(root):
    with ZipFile(io.BytesIO(autograder_zip(read_assignment(root / "solutions" / WEEK)))) as archive:
        return msgspec.msgpack.decode(archive.read(ASSIGNMENT_FILE), type=Assignment)


def results(root, packed, body):
    answer(root / ASSIGNMENT, WEEK)
    edit(root / ASSIGNMENT, "predict", f"def predict(x):\n    return {body}")
    found = results_for(packed, (root / ASSIGNMENT).parent)
    at_once = [test for test in found["tests"] if test["visibility"] == "visible"]
    later = [test for test in found["tests"] if test["visibility"] == "after_published"]
    return found | {"tests": at_once}, later


def test_nothing_that_is_shown_at_once_depends_on_a_hidden_case(root, packed):
    right, right_later = results(root, packed, "x + 1")
    memorised, memorised_later = results(root, packed, "2")
    assert right == memorised and "score" not in right
    assert {test["status"] for test in right["tests"]} == {"passed"}
    assert sum(test["score"] for test in right_later) == packed.points
    assert memorised_later[0]["score"] == 0 and "hidden" in memorised_later[0]["output"]


def test_no_kept_question_is_packed(root):
    (root / "solutions" / f"{WEEK}.questions.py").write_text("# Kept for the final")
    with ZipFile(io.BytesIO(autograder_zip(read_assignment(root / "solutions" / WEEK)))) as archive:
        assert not [n for n in archive.namelist() if b"Kept for the final" in archive.read(n)]


def test_a_visible_failure_is_diagnosed_at_once(root, packed):
    shown, _ = results(root, packed, "x - 1")
    assert (
        shown["tests"][0]["status"] == "failed" and "It subtracts." in shown["tests"][0]["output"]
    )


def test_a_submission_with_no_notebook_is_told_so(packed, tmp_path):
    (tmp_path / "essay.pdf").touch()
    assert "only essay.pdf" in results_for(packed, tmp_path)["output"]


def test_the_zip_names_every_package_that_grade_has(root):
    with ZipFile(io.BytesIO(autograder_zip(read_assignment(root / "solutions" / WEEK)))) as archive:
        packages = archive.read("other-packages.txt").decode().split()
    assert {f"{name}=={version(name)}" for name in ("statsmodels", "PyYAML")} <= set(packages)
    assert not [package for package in packages if package.startswith("mlcourse")]


def test_the_timeout_counts_a_cells_own_seconds_in_both_gradings(root):
    assignment = read_assignment(root / "solutions" / WEEK)
    before = timeout_minutes(assignment)
    assignment.slots[-1].cell["metadata"]["mlcourse"] = {"seconds": 180}
    assert timeout_minutes(assignment) == before + 6
