"""The commands on Windows' Python under Wine, from the wheel, with their output piped."""

import csv
import shutil
import subprocess
from subprocess import DEVNULL
from zipfile import ZipFile

import pytest

from tests.platforms.environments import run, windows, wine_variables
from tests.publish.courses import ASSIGNMENT, LESSON, WEEK, answer, edit, small_course, text_in

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def mlcourse(wheel, tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    shutil.unpack_archive(wheel, site, "zip")
    system = windows()
    # Otherwise Wine boots for each command, and its services keep the command's pipe open.
    for start in (["wineserver", "-p600"], ["wine", "wineboot"]):
        subprocess.run(start, env=wine_variables(system), stdout=DEVNULL, stderr=DEVNULL)

    def command(*arguments, cwd, package=site, status=0):
        # A handout's own package comes first, as when it is installed.
        variables = wine_variables(system) | {"PYTHONPATH": f"Z:{package};Z:{site}"}
        done = run("wine", "mlcourse", *arguments, cwd=cwd, env=variables, check=False)
        assert done.returncode == status and "Traceback" not in done.stdout, done.stdout
        return done.stdout

    yield command
    run("wineserver", "-k", env=wine_variables(system), check=False)


@pytest.fixture
def course(tmp_path):
    return small_course(tmp_path / "Users (été) [1]", WEEK)


def test_a_students_week(mlcourse, course, tmp_path):
    mlcourse("handout", "--colab", "-o", "first.zip", cwd=course)
    shutil.unpack_archive(course / "first.zip", tmp_path)
    mine = (tmp_path / "first").rename(tmp_path / "Łukasz's course")
    answer(mine / ASSIGNMENT, WEEK, only=["predict"])
    shown = mlcourse("check", "0", "--seconds=120", cwd=mine, package=mine, status=1)
    assert "✓ predict" in shown and "○ rescale" in shown

    edit(course / LESSON, "title", "# Corrigé")
    mlcourse("handout", "-o", "second.zip", cwd=course)
    (mine / "mlcourse_lib/retired.py").touch()
    shown = mlcourse("update", f"Z:{course}/second.zip", cwd=mine, package=mine)
    assert text_in(mine / LESSON, "title") == "# Corrigé" and "retired.py" in shown
    assert "NotImplementedError" not in text_in(mine / ASSIGNMENT, "predict")
    mlcourse("restore", "0", cwd=mine, package=mine)
    with ZipFile(course / "second.zip") as archive:
        assert (mine / ASSIGNMENT).read_bytes() == archive.read(f"second/{ASSIGNMENT}")
        assert not [name for name in archive.namelist() if "\\" in name]
    assert 'cd "my course"' in mlcourse("init", "my course", cwd=tmp_path)
    assert (tmp_path / "my course" / ASSIGNMENT).exists()


def test_an_instructors_week(mlcourse, course):
    committed = (course / ASSIGNMENT).read_bytes()
    shutil.rmtree(course / "exercises")
    mlcourse("release", cwd=course)
    assert (course / ASSIGNMENT).read_bytes() == committed

    (course / "download").mkdir()
    answer(shutil.copy(course / ASSIGNMENT, course / "download/łukasz.ipynb"), WEEK)
    (course / "class.csv").write_text("id,name\nłukasz,Łukasz Nowak\nzoë,Zoë Ż\n", "utf-8")
    assert "Zoë Ż" in mlcourse("collect", "0", "download", "--roster", "class.csv", cwd=course)
    assert f"mlcourse container grade {WEEK}" in mlcourse("grade", "0", cwd=course, status=1)
    (course / "nbgrader_config.py").write_text(
        "c.Grading.allow_unconfined = True\nc.Grading.cell_seconds = 120"
    )
    mlcourse("grade", "0", cwd=course)
    mlcourse("export", "0", "-o", "grades.csv", "--feedback", "feedback.zip", cwd=course)
    with (course / "grades.csv").open(encoding="utf-8-sig") as file:
        row = next(row for row in csv.DictReader(file) if row["status"] == "graded")
    assert float(row["score"]) == float(row["max_score"]) > 0
