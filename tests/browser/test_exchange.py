"""Formgrader and Assignment List, offline, with only the checkout's nbgrader_config.py."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import choose_menu, serve
from tests.grading.marking.week import NAME, SCRIPT, SQUARES, Week


@pytest.mark.slow
def test_from_assignment_list_through_formgrader_to_feedback(page, tmp_path):
    week = Week.make(tmp_path)
    drawn = f"from IPython.display import HTML\nprint({SCRIPT!r})\nHTML({SCRIPT!r})"
    work = week.work(f"It is $2x$. {SCRIPT}", f"{SQUARES}  # {SCRIPT}", [drawn])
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
        (tmp_path / "grading" / "fetched" / NAME / f"{NAME}.ipynb").write_bytes(work)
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
        [student] = week.course.students(NAME)

        page.goto(server.url(f"formgrader/gradebook/{NAME}/{NAME}"))
        page.get_by_role("link", name="Submission #1").click()
        expect(page.locator("#check_double")).to_have_attribute("placeholder", "0")
        expect(page.locator("math").first).to_be_visible()
        for field, value in [("#explain", "3"), ("#explain-comment", "What of $\\beta$?")]:
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(field).fill(value)
                page.locator(field).blur()
        assert page.evaluate("window.ran") is None

        page.goto(server.url("formgrader"))
        for button in ("generate-feedback", "release-feedback"):
            page.locator(f"td.{button} a").click()
            expect(page.locator("#success-modal")).to_be_visible()
            page.reload()
        [released] = (tmp_path / "grading" / "exchange").glob("*/feedback/*.html")
        assert "3 / 10" in released.read_text(encoding="utf-8")

    assert "1 unchanged" in week.grade()
    page.goto(week.course.feedback(student, NAME).as_uri())
    expect(page.locator(".comment math")).to_be_visible()
    expect(page.locator("#explain")).to_contain_text("3 / 4")
    assert page.evaluate("window.ran") is None
    assert errors == []
