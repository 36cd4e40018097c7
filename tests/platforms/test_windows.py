"""The commands on Windows' Python under Wine, from the wheel, with their output piped."""

import csv
import shutil
import subprocess
from functools import partial
from subprocess import DEVNULL, PIPE
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.browser import deck, harness
from tests.platforms.environments import run, windows, wine_variables
from tests.publish.courses import ASSIGNMENT, LESSON, WEEK, answer, edit, small_course, text_in

pytestmark = pytest.mark.slow
PROGRAM = ("wine", "mlcourse")


@pytest.fixture(scope="module")
def mlcourse(wheel, tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    shutil.unpack_archive(wheel, site, "zip")
    system = windows()
    # Otherwise Wine boots for each command, and its services keep the command's pipe open.
    for start in (["wineserver", "-p600"], ["wine", "wineboot"]):
        subprocess.run(start, env=wine_variables(system), stdout=DEVNULL, stderr=DEVNULL)

    def variables(package=site):
        # A handout's own package comes first, as when it is installed.
        return wine_variables(system) | {"PYTHONPATH": f"Z:{package};Z:{site}"}

    def command(*arguments, cwd, package=site, status=0):
        done = run(*PROGRAM, *arguments, cwd=cwd, env=variables(package), check=False)
        assert done.returncode == status and "Traceback" not in done.stdout, done.stdout
        return done.stdout

    command.variables = variables()
    # Wine cannot hand Python a Unix file for its output.
    piped = ["sh", "-c", '"$@" 2>&1 | cat', "sh", *PROGRAM]
    command.serve = partial(harness.serve, program=piped, variables=variables())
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

    mlcourse("gradescope", "0", cwd=course)
    with ZipFile(course / "autograder.zip") as archive:
        assert b"\r" not in archive.read("setup.sh")
        assert not [name for name in archive.namelist() if "\\" in name]
    assert "Docker or Podman" in mlcourse("container", "grade", "0", cwd=course, status=1)
    assert "archive" in mlcourse("new-term", cwd=course)
    assert [*course.glob("grading/archive/*/submitted/łukasz")]
    assert not (course / "grading/submitted/łukasz").exists()


def test_the_demo_is_played_through_and_its_last_answers_marked(mlcourse, page, tmp_path):
    course, played = small_course(tmp_path / "course", "01_regression"), tmp_path / "my démo"
    assert "Class report" in mlcourse("demo", f"--folder=Z:{played}", cwd=course)
    assert "1 to mark" in mlcourse("mark", "1", "--split=2", "-o", "grading/pages", cwd=played)
    command = [*PROGRAM, "mark", "1", "--no-browser"]
    with subprocess.Popen(
        command,
        cwd=played,
        env=mlcourse.variables,
        stdin=DEVNULL,
        stdout=PIPE,
        stderr=PIPE,
        encoding="utf-8",
    ) as server:
        try:
            page.goto(next(line for line in server.stdout if "Mark at" in line).split()[-1])
            for key in ("1", "Enter") * 2:
                page.keyboard.press(key)
            expect(page.locator("#alerts")).to_contain_text("Every answer is marked")
            expect(page.locator("#saving")).to_have_text("All saved")
        finally:
            server.terminate()
    mlcourse("export", "1", "-o", "marked.csv", cwd=played)
    assert "awaiting marks" not in (played / "marked.csv").read_text(encoding="utf-8")


def test_a_demo_answers_its_slider_in_the_lab_on_slides_and_on_the_site(mlcourse, page, tmp_path):
    def move_the_slider():
        canvas = page.locator("canvas[data-frames]:visible").element_handle()
        before = canvas.evaluate("canvas => canvas.toDataURL()")
        page.locator("[type=range]:visible").first.press("End")
        page.wait_for_function("([c, before]) => c.toDataURL() != before", arg=[canvas, before])

    lesson = deck.write_deck(tmp_path)
    with mlcourse.serve(tmp_path, "lab") as server:
        harness.open_notebook(page, server, f"course/{lesson.name}")
        harness.run_all(page)
        move_the_slider()
    with mlcourse.serve(tmp_path, "present", "1") as server:
        page.goto(server.url())
        page.wait_for_function(deck.READY)
        page.keyboard.press("PageDown")
        move_the_slider()
    mlcourse("site", "--frames=12", cwd=tmp_path)
    page.goto((tmp_path / "site" / f"{lesson.stem}.html").as_uri())
    move_the_slider()
