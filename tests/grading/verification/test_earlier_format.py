"""Notebooks of version 0.2.0 hold their diagnoses in the check cells, and have no checks.json."""

import sys
from zipfile import ZipFile

import pytest

from mlcourse_lib import layout, outline
from mlcourse_lib.checks.runner import declared_in
from mlcourse_lib.grading.assignment.model import exercise_in
from mlcourse_lib.grading.assignment.refresh import plan_refresh
from mlcourse_lib.grading.assignment.source import read_assignment
from mlcourse_lib.grading.run.execute import execute
from mlcourse_lib.grading.run.job import Cell, Job, Role
from mlcourse_lib.grading.standard.answers import load_answers
from mlcourse_lib.grading.verification.faults import exercise_faults
from mlcourse_lib.grading.verification.recording import record_diagnoses
from tests.course import ROOT

NAME = "00_welcome"


@pytest.fixture
def old(tmp_path):
    with ZipFile(ROOT / "tests/grading/verification/course_0.2.0.zip") as archive:
        archive.extractall(tmp_path)
    return tmp_path


def checks(path):
    sources = map(outline.source_of, outline.read_cells(path))
    return {name: source for source in sources if (name := exercise_in(source))}


def test_an_instructors_assignment_verifies_unchanged(old):
    assert list(exercise_faults(old, NAME)) == []
    assert not record_diagnoses(old, NAME) and not plan_refresh(old, NAME).changed


def test_a_students_notebook_gives_the_same_verdicts_as_todays(old):
    files = read_assignment(ROOT / "solutions" / NAME).files
    then, now = (checks(layout.released_notebook(root, NAME)) for root in (old, ROOT))
    answers = load_answers(old, NAME)
    assert len(answers) > 60
    pairs = set()
    for answer in answers:
        exec(f"import numpy as np\n{answer.source}", namespace := {})
        before = declared_in(then[answer.exercise]).judge(namespace)
        after = declared_in(now[answer.exercise]).judge(namespace, files=files)
        assert before.share == after.share, answer.label
        pairs.add((before.diagnosis, after.diagnosis))
    # Seven diagnoses were reworded. Each still corresponds to exactly one earlier diagnosis.
    assert len(pairs) == len({then for then, _ in pairs}) == len({now for _, now in pairs})
    assert sum(then != now for then, now in pairs) == 7


@pytest.mark.skipif(sys.platform != "linux", reason="grades with the default settings")
def test_the_judge_gives_the_diagnosis_of_either_format(old):
    for root in (old, ROOT):
        files = read_assignment(root / "solutions" / NAME).files
        cells = [
            Cell("answer", Role.STUDENT, "def predict(X, w, b):\n    return X @ w"),
            Cell(
                "check", Role.TEST, checks(layout.source_notebook(root, NAME))["predict"], "predict"
            ),
        ]
        [results] = execute(Job([cells], files=files, judges_files=files))
        assert results["check"].verdict.diagnosis == "The intercept `b` is missing."
        assert results["check"].verdict.section.endswith("Notation")
