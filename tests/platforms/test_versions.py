"""The wheel on the lowest versions that it allows, and on the newest Python and dependencies."""

import csv
import os

import pytest

from tests.browser import deck, harness
from tests.cli import mlcourse
from tests.platforms.environments import lowest_versions, newest_python, run
from tests.publish.courses import WEEK, small_course

pytestmark = pytest.mark.slow
DRAW_DEMOS = """
from mlcourse_lib.demos.live.catalogue import find_demos

for name, make in list(find_demos().items())[::6]:
    live = make()
    live.figure.set_dpi(30)
    live.widget()
    assert live.canvas.frame["marks"] and not live.canvas.error, name
    live.close()
"""


@pytest.fixture(scope="module", params=[lowest_versions, newest_python])
def python(request, wheel):
    """The interpreter of that environment, with today's wheel installed."""
    program = request.param() / "bin" / "python"
    run("uv", "pip", "install", "--python", program, "--no-deps", "--reinstall", wheel)
    return program


def variables(python):
    kept = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return kept | {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"}


def exported_grades(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["Identifier"]: row["Grade"] for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return small_course(tmp_path_factory.mktemp("course"), WEEK)


@pytest.fixture(scope="module")
def expected_grades(course, tmp_path_factory):
    """What the environment that runs these tests gives the made-up class."""
    folder = tmp_path_factory.mktemp("here")
    done = mlcourse("demo", WEEK, "--folder", folder, cwd=course)
    assert done.returncode == 0, done.stderr
    grades = exported_grades(folder)
    assert len(set(grades.values())) > 3
    return grades


def test_a_made_up_class_gets_the_same_grades(python, course, expected_grades, tmp_path):
    command = (python, "-m", "mlcourse_lib")
    assert "collect" in run(*command, "--help", cwd=course, env=variables(python)).stdout
    run(*command, "demo", WEEK, "--folder", tmp_path, cwd=course, env=variables(python))
    assert exported_grades(tmp_path) == expected_grades


def test_a_sample_of_the_demos_draws_its_first_frame(python, tmp_path):
    run(python, "-c", DRAW_DEMOS, cwd=tmp_path, env=variables(python))


def test_a_demo_on_a_slide_answers_its_slider(python, page, tmp_path):
    deck.write_deck(tmp_path)
    program = (str(python), "-m", "mlcourse_lib")
    with harness.serve(
        tmp_path, "present", "1", program=program, variables=variables(python)
    ) as server:
        page.goto(server.url())
        page.wait_for_function(deck.READY)
        page.keyboard.press("PageDown")
        canvas = page.locator("canvas[data-frames]:visible").element_handle()
        before = canvas.evaluate("canvas => canvas.toDataURL()")
        page.locator("[type=range]:visible").first.press("End")
        page.wait_for_function("([c, before]) => c.toDataURL() != before", arg=[canvas, before])
