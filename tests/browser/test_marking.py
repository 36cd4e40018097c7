"""The marking page, the feedback and the report, as their readers use them."""

import random

import pytest
from playwright.sync_api import expect

from tests.browser.harness import new_page, serve
from tests.grading.marking.independent import ESSAYS, PROGRAMS
from tests.grading.marking.week import AWKWARD, GUIDE, MODEL, NAME, SCRIPT, SQUARES, Week

POINTS = [2, 1, 1, -0.5]


@pytest.fixture
def page(page):
    errors = watch(page)
    yield page
    assert errors == []


def watch(page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda m: "Security Policy" in m.text and errors.append(m.text))
    return errors


def class_of(root, essays):
    week = Week.make(root)
    for student, essay in essays.items():
        week.hand_in(student, essay)
    week.grade()
    return week


@pytest.fixture
def week(tmp_path):
    return class_of(tmp_path, {s: f"{s} wrote: {AWKWARD} {SCRIPT}" for s in ("ada", "bob", "cy")})


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def author(page):
    return page.inner_text("#answer .written").split()[0]


def saved(page):
    expect(page.locator("#saving")).to_have_text("All saved")


def mark_by_keys(page, count, seed):
    """One key for each item that applies, or one for none, and one to go on."""
    rng, scores = random.Random(seed), {}
    for _ in range(count):
        items = [place for place in range(4) if rng.random() < 0.5]
        scores[author(page)] = 6 + max(0, sum(POINTS[place] for place in items))
        press(page, (" ".join(str(place + 1) for place in items) or "x") + " Enter")
    return scores


@pytest.mark.parametrize("size", [12, pytest.param(250, marks=pytest.mark.slow)])
def test_a_class_is_marked_by_keyboard_alone(page, tmp_path, size):
    week = class_of(tmp_path, {f"s{n}": f"s{n} wrote a made-up answer." for n in range(size)})
    with week.serving() as server:
        page.goto(server.url)
        scores = mark_by_keys(page, size, seed=0)
        expect(page.locator("#alerts")).to_contain_text("Every answer is marked")
        saved(page)
    assert week.exported() == scores


def test_text_stays_text_and_comments_are_reused(page, week):
    with week.serving() as server:
        page.goto(server.url)
        first = author(page)
        expect(page.locator("#answer")).to_contain_text(f"{AWKWARD} {SCRIPT}")
        expect(page.locator("body")).to_contain_text(MODEL)
        expect(page.locator("#items")).to_contain_text(GUIDE)
        expect(page.locator("#which")).to_have_text("Answer 1 of 3")
        press(page, "n")
        expect(page.locator("#which")).to_contain_text(first)

        press(page, "Enter ArrowLeft")  # passing over an answer gives it no mark
        expect(page.locator("#progress")).to_have_text("0 of 3 marked")
        press(page, "a c")
        page.keyboard.type("Is x<y, or 2*w*3?")
        press(page, "Control+Enter")
        second = author(page)
        press(page, "1 c x < ArrowDown Enter s 4 5 Escape")
        expect(page.locator("#score")).to_have_value("2")
        press(page, "s 2 , 5 Enter")
        third = author(page)
        press(page, "2 e")
        page.get_by_label("Points").nth(1).fill("0.25")
        saved(page)
        with page.expect_navigation():
            page.get_by_role("button", name="Save").click()
        expect(page.locator("#score")).to_have_value("0.25")
        assert page.evaluate("window.ran") is None
    assert week.exported() == {first: 9.25, second: 8.5, third: 6.25}
    week.grade()
    page.goto(week.course.feedback(second, NAME).as_uri())
    expect(page.locator(".comment p").last).to_have_text("Is x<y, or 2*w*3?")
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize("is_reopened", [False, True])
def test_a_lost_server_loses_nothing(page, week, is_reopened):
    with week.serving() as server:
        page.goto(server.url)
    scores = mark_by_keys(page, 3, seed=1)
    expect(page.locator("#alerts")).to_contain_text("Could not save 3 changes")
    with week.serving(port=server.server_address[1]):
        if is_reopened:
            page.on("dialog", lambda dialog: dialog.accept())
            page.reload()
        saved(page)
        expect(page.locator("#progress")).to_have_text("3 of 3 marked")
    assert week.exported() == scores


@pytest.mark.parametrize(("choice", "score"), [("Keep mine", 8), ("Keep theirs", 9)])
def test_a_conflict_is_the_markers_to_settle(page, week, choice, score):
    with week.serving() as server:
        page.goto(server.url)
        student = author(page)
        week.formgrader(student, 3, comment="From Formgrader.")
        press(page, "1")
        expect(page.locator("#alerts")).to_contain_text("already has 3 / 4")
        page.reload()
        page.get_by_role("button", name=choice).click()
        saved(page)
        expect(page.locator("#comment")).to_have_value("From Formgrader.")
    assert week.exported()[student] == score


def test_marks_from_here_formgrader_and_three_assistants_reach_the_export(page, chromium, tmp_path):
    week = class_of(tmp_path, {f"s{n}": f"s{n} wrote: {AWKWARD} {SCRIPT}" for n in range(8)})
    with serve(tmp_path, "lab") as lab:
        page.goto(lab.url("formgrader"))  # which signs the browser in
        page.goto(lab.url(f"formgrader/gradebook/{NAME}/{NAME}"))
        page.get_by_role("link", name="Submission #1").click()
        page.wait_for_function("() => window.formgrader?.loaded && formgrader.grades.loaded")
        answer = page.locator(".nbgrader_cell .rendered_html")
        expect(answer).to_contain_text(f"{AWKWARD} {SCRIPT}")
        scores = {answer.inner_text().split()[0]: 8.5}
        press(page, "Control+Shift+F")
        expect(page.locator("#statusmessage")).to_have_text("Submission flagged")
        page.locator("input#explain").fill("2.5")
        press(page, "Control+.")
        expect(page.get_by_text("Submission 2 / 8")).to_be_visible()
        assert page.evaluate("window.ran") is None

    with week.serving() as server:
        page.goto(server.url)
        scores |= mark_by_keys(page, 1, seed=2)
        saved(page)

    week.run("mark", NAME, "--split", 3, "-o", "out")
    for number, path in enumerate(sorted((tmp_path / "out").iterdir())):
        theirs = new_page(chromium)
        errors = watch(theirs)
        theirs.context.set_offline(True)
        theirs.goto(path.as_uri())
        theirs.keyboard.type(f"Assistant {number}\n")
        expect(theirs.locator("#signing")).to_be_hidden()
        scores |= mark_by_keys(theirs, 1, seed=3 + number)
        theirs.reload()
        expect(theirs.locator("#progress")).to_have_text("1 of 2 marked")
        scores |= mark_by_keys(theirs, 1, seed=6 + number)
        with theirs.expect_download() as download:
            press(theirs, "d")
        download.value.save_as(tmp_path / f"{number}.json")
        theirs.close()
        assert errors == []
    assert "Merged 6." in week.run("mark", NAME, "--merge", "0.json", "1.json", "2.json")
    week.grade("--force")
    assert week.exported() == scores
    page.goto(week.report.as_uri())
    expect(page.locator(".markers td:first-child")).to_have_text(
        ["Assistant 0", "Assistant 1", "Assistant 2", "Ines", "in Formgrader"]
    )


@pytest.mark.slow
def test_formgrader_refuses_plainly_and_the_report_works_in_jupyterlab(page, week):
    week.hand_in("bob", "Made up.", SQUARES)
    week.grade()
    week.hand_in("di", files={f"{NAME}.ipynb": b'{"cells": [{"cell_ty'})
    with serve(week.root, "lab") as lab:
        page.goto(lab.url("formgrader"))  # which signs the browser in
        page.goto(lab.url(f"formgrader/manage_submissions/{NAME}"))
        page.locator("tr", has_text="needs autograding").locator("td.autograde a").click()
        expect(page.locator("#error-modal")).to_contain_text(f"{NAME}.ipynb")
        expect(page.locator("#error-modal")).not_to_contain_text("raceback")
        with week.course.gradebook() as gradebook:
            assert gradebook.average_assignment_score(NAME) == 4

        page.goto(lab.url("formgrader"))
        page.locator("td.release-feedback a").click()
        expect(page.locator("#error-modal")).to_contain_text("through the LMS")
        expect(page.locator("#error-modal")).not_to_contain_text("raceback")

        page.goto(lab.url(f"lab/tree/grading/reports/{NAME}.html"))
        report = page.frame_locator(".jp-HTMLViewer iframe")
        for first in ("bob", "cy"):
            report.locator(".students label:visible", has_text="Points").click()
            rows = report.locator(".students tbody tr").all()
            top = min(rows, key=lambda row: row.bounding_box()["y"])
            expect(top.locator(".who")).to_have_text(first)
        report.locator(".students .who", has_text="bob").click()
        expect(report.locator(":popover-open")).to_contain_text("This squares")
        expect(report.locator(":popover-open a")).to_be_hidden()

    page.goto(week.report.as_uri())
    page.locator(".students .who", has_text="bob").click()
    page.get_by_role("link", name="Their feedback page").click()
    expect(page.locator(".total")).to_have_text("0 / 10 so far")


def test_every_page_fits_a_phone(page, week):
    wide = f"{ESSAYS[0]} {'x' * 200} $${'+'.join('a' * 80)}$$\n\n{'|wide' * 30}|\n{'|-' * 30}|"
    for student in ("ada", "a_student_whose_id_is_a_whole_address@example.edu"):
        week.hand_in(student, wide, SQUARES, added=[PROGRAMS[0]])
    week.grade()
    page.set_viewport_size({"width": 390, "height": 800})
    overflow = """() => {
        document.querySelectorAll("details").forEach((details) => (details.open = true));
        return document.documentElement.scrollWidth;
    }"""
    with week.serving() as server:
        page.goto(server.url)
        for _ in range(4):
            assert page.evaluate(overflow) == 390
            press(page, "1 Enter")
        saved(page)
    week.grade()
    for path in (week.report, week.course.feedback("ada", NAME)):
        page.goto(path.as_uri())
        assert page.evaluate(overflow) == 390
