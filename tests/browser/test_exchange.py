"""Formgrader and Assignment List, offline, with only the checkout's nbgrader_config.py."""

import shutil

from playwright.sync_api import expect

from tests.browser.harness import choose_menu, serve
from tests.course import ROOT
from tests.grading.classroom import ESSAY, NAME, WRONG_COST, Classroom, Work

SCRIPT = "<img src=x onerror='window.ran = 1'><script>window.ran = 1</script>"


def test_from_assignment_list_through_formgrader_to_feedback(page, tmp_path):
    room = Classroom(tmp_path, "c.Grading.allow_unconfined = True")
    shutil.copytree(ROOT / "course", tmp_path / "course")
    work = Work().write("gradient", "def gradient(X, y, w):\n    return X.T @ (X @ w - y)")
    work.write("explain", f"{ESSAY} {SCRIPT}").write("cost", f"{WRONG_COST}  # {SCRIPT}")
    work.add(f"from IPython.display import HTML\nprint({SCRIPT!r})\nHTML({SCRIPT!r})")

    errors = []
    page.on("pageerror", lambda error: "/formgrader" in page.url and errors.append(error))

    with serve(tmp_path, "lab") as server:
        page.goto(server.url("formgrader"))
        for button in ("assign", "release"):
            page.locator(f"td.{button} a").click()
            expect(page.locator("#success-modal")).to_be_visible()
            page.reload()

        page.goto(server.url("lab"))
        choose_menu(page, "Nbgrader", "Assignment List")
        page.get_by_role("button", name="Fetch", exact=True).click()
        submit = page.get_by_role("button", name="Submit", exact=True)
        expect(submit).to_be_visible()
        (tmp_path / "grading" / "fetched" / NAME / f"{NAME}.ipynb").write_bytes(bytes(work))
        # Where JupyterLab takes the notebook's link to ../../course.
        assert page.request.get(server.url(f"api/contents/grading/course/{NAME}.ipynb")).ok
        submit.click()
        expect(page.locator("#submitted_assignments_list")).to_contain_text(NAME)

        choose_menu(page, "Nbgrader", "Formgrader")
        expect(page.frame_locator("iframe:visible").get_by_role("link", name=NAME)).to_be_visible()
        page.goto(server.url("formgrader"))
        page.locator("td.collect a").click()
        expect(page.locator("#success-modal")).to_be_visible()
        page.goto(server.url(f"formgrader/manage_submissions/{NAME}"))
        page.locator("td.autograde a").click()
        expect(page.locator("#success-modal")).to_be_visible()
        [student] = room.course.students(NAME)
        assert room.lost(student) == {"cost", "gradient"}

        page.goto(server.url(f"formgrader/gradebook/{NAME}/{NAME}"))
        page.get_by_role("link", name="Submission #1").click()
        expect(page.locator("#check_cost")).to_have_attribute("placeholder", "0")
        expect(page.locator("math").first).to_be_visible()
        for field, value in [("#explain", "3"), ("#explain-comment", "What of $\\beta$?")]:
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(field).fill(value)
                page.locator(field).blur()
        assert page.evaluate("window.ran") is None

    assert "1 unchanged" in room.grade().output
    page.goto(room.course.feedback(student, NAME).as_uri())
    expect(page.locator(".comment math")).to_be_visible()
    expect(page.locator("#explain")).to_contain_text("3 / 4")
    assert page.evaluate("window.ran") is None
    assert errors == []
