import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.harness import choose_menu
from tests.cli import mlcourse
from tests.grading.term.tiny import rows_by

NAME = "01_regression"


def run(root, *arguments):
    done = mlcourse(*arguments, cwd=root)
    assert done.returncode == 0, done.stdout + done.stderr


def exported(root):
    run(root, "export", NAME, "-o", "grades.csv")
    return rows_by("student_id", (root / "grades.csv").read_bytes())["ada"]


def test_a_mark_given_in_formgrader_reaches_the_export(page, lab, course_copy, tmp_path):
    blank = (course_copy / "exercises" / NAME / f"{NAME}.ipynb").read_bytes()
    (tmp_path / "ada.ipynb").write_bytes(blank.replace(b"YOUR ANSWER HERE", b"A made-up answer."))
    with (course_copy / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write("c.Grading.allow_unconfined = True\n")
    run(course_copy, "collect", NAME, str(tmp_path))
    run(course_copy, "grade", NAME)
    assert exported(course_copy)["status"] == "awaiting marks"

    page.goto(lab.url("lab"))
    choose_menu(page, "Nbgrader", "Formgrader")
    expect(page.frame_locator("iframe:visible").get_by_role("link", name=NAME)).to_be_visible()

    page.goto(lab.url(f"formgrader/gradebook/{NAME}/{NAME}"))
    page.get_by_role("link", name="Submission #1").click()
    expect(page.get_by_text("A made-up answer.")).to_be_visible()
    page.wait_for_function("() => window.formgrader?.grades?.loaded")
    with page.expect_response(lambda response: response.request.method == "PUT") as saved:
        page.locator("input#explain").fill("2.5")
        page.locator("input#explain").blur()
    assert saved.value.ok

    row = exported(course_copy)
    assert (row["status"], row["score"]) == ("graded", "2.5")


def test_assignment_list_offers_a_released_assignment(page, lab, course_copy):
    command = [sys.executable, "-m", "nbgrader", "release_assignment", NAME]
    subprocess.run(command, cwd=course_copy, check=True, capture_output=True)
    page.goto(lab.url("lab/workspaces/assignments"))
    choose_menu(page, "Nbgrader", "Assignment List")
    released = page.locator("#released_assignments_list")
    expect(released).to_contain_text(NAME)
    expect(released.get_by_role("button", name="Fetch")).to_be_visible()
