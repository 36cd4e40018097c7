"""nbgrader's own commands, with nothing but the checkout's nbgrader_config.py."""

import csv
import json
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from jupyter_core.application import NoStart
from nbgrader.apps import NbGraderApp
from traitlets.config import PyFileConfigLoader

from tests.course import ROOT
from tests.grading.classroom import NAME, WRONG_COST, Classroom, Work, load


def nbgrader(*arguments):
    """In this process, since each start of nbgrader takes seconds."""
    app = NbGraderApp()
    try:
        app.initialize(list(arguments))
        with suppress(NoStart):  # How a Jupyter application says that its subcommand ran.
            app.start()
    finally:
        app.reset()


def test_a_students_folder_is_left_alone(tmp_path):
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    assert PyFileConfigLoader("nbgrader_config.py", str(tmp_path)).load_config() == {}
    assert [path.name for path in tmp_path.iterdir()] == ["nbgrader_config.py"]


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader's exchange needs Unix")
def test_the_whole_cycle(tmp_path, monkeypatch):
    room = Classroom(tmp_path, "c.Grading.allow_unconfined = True")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.excepthook", sys.excepthook)
    monkeypatch.setattr("sys.path", list(sys.path))
    release = Path("exercises", NAME, f"{NAME}.ipynb")

    nbgrader("generate_assignment", NAME, "--force")
    assert json.loads(release.read_bytes()) == load("exercises")
    nbgrader("release_assignment", NAME)
    nbgrader("fetch_assignment", NAME)
    fetched = tmp_path / "grading" / "fetched" / NAME
    (fetched / release.name).write_bytes(bytes(Work().write("cost", WRONG_COST)))
    nbgrader("submit", NAME)
    nbgrader("collect", NAME)
    [student] = room.course.students(NAME)
    nbgrader("autograde", NAME)
    assert room.lost(student) == {"cost"}
    nbgrader("generate_feedback", NAME)
    page = room.page(student)
    assert "sum instead of average" in page

    assert "0 graded, 1 unchanged" in room.grade().output
    assert room.page(student) == page
    nbgrader("release_feedback", NAME)
    nbgrader("fetch_feedback", NAME)
    assert [path.read_text(encoding="utf-8") for path in fetched.glob("feedback/*/*.html")] == [
        page
    ]

    with room.course.gradebook() as gradebook:
        grade = gradebook.find_grade("explain", NAME, NAME, student)
        grade.manual_score, grade.needs_manual_grade = 4, False
        gradebook.db.commit()
        expected = gradebook.find_assignment(NAME).max_score - 1
    nbgrader("export", "--to", "grades.csv")
    with Path("grades.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [float(row["score"]) for row in csv.DictReader(file)] == [expected]

    room.edit_source(lambda cells: cells.remove(next(c for c in cells if c["id"] == "check_cost")))
    nbgrader("generate_assignment", NAME, "--force")
    assert "check_cost" not in room.scores(student)
    assert release.exists()
