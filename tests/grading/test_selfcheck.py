import shutil
import time

import pytest
from typer.testing import CliRunner

from mlcourse_lib.cli import build_app
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.run.launcher import Launcher
from tests.course import ROOT
from tests.grading.classroom import EXERCISES, NAME, WRONG_COST, Work


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Runs the command in a student's folder, on `work`."""
    notebook = tmp_path / "exercises" / NAME / f"{NAME}.ipynb"
    notebook.parent.mkdir(parents=True)
    shutil.copy(ROOT / "exercises" / NAME / "checks.json", notebook.parent)
    monkeypatch.chdir(tmp_path)

    def run(work, *arguments):
        notebook.write_bytes(bytes(work))
        result = CliRunner().invoke(build_app(), ["check", *arguments], catch_exceptions=False)
        assert notebook.read_bytes() == bytes(work)
        return result

    return run


def test_all_right(check):
    result = check(Work(), f"exercises/{NAME}/{NAME}.ipynb")
    assert result.exit_code == 0
    assert f"{len(EXERCISES)} of {len(EXERCISES)} checks pass" in result.output


def test_each_fault_is_named_and_costs_one_exercise(check):
    work = Work().write("cost", WRONG_COST).blank("gradient").begin("descend", "while True: pass")
    result = check(work.add("cost.note = 1 / 0", after="cost"), "01", "--seconds", "1.5")
    assert result.exit_code == 1
    for words in ("sum instead of average", "gradient: not attempted", "1.5 seconds", "ZeroDiv"):
        assert words in result.output
    assert f"{len(EXERCISES) - 3} of {len(EXERCISES)} checks pass" in result.output
    assert "Traceback" not in result.output


def test_an_exercise_whose_check_was_deleted_does_not_count_as_passed(check):
    result = check(Work().write("cost", WRONG_COST).delete("check_cost"), "01")
    assert result.exit_code == 1
    assert "cost" in result.output.partition("has no check")[0].splitlines()[-1]


@pytest.mark.parametrize(("content", "words"), [(b"{", "damaged"), (b'{"cells": []}', "no checks")])
def test_a_file_that_cannot_be_checked(check, content, words):
    with pytest.raises(CourseError, match=words):
        check(content, "01")


def test_a_judge_that_is_slow_to_start_costs_the_student_nothing(check, monkeypatch):
    start = Launcher.judge
    monkeypatch.setattr(Launcher, "judge", lambda launcher: (time.sleep(4), start(launcher))[1])
    assert check(Work(), "01", "--seconds", "3").exit_code == 0
