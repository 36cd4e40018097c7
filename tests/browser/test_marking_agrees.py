"""What the marking page shows is what the gradebook stores and the export gives out."""

import json
import random
import shutil
from contextlib import ExitStack

import pytest
from nbformat.v4 import new_code_cell, new_output
from playwright.sync_api import expect

from mlcourse_lib.checks import State, Verdict
from tests.browser.test_marking import POINTS, author, class_of, press, saved, watch
from tests.grading.marking.week import NAME, SQUARES, Week, change, data_of, marks_file, pdf_of

STUDENTS = ("ada", "bob", "cy")


@pytest.fixture(scope="module")
def graded_root(tmp_path_factory):
    essays = {student: f"{student} wrote a made-up answer." for student in STUDENTS}
    return class_of(tmp_path_factory.mktemp("agrees"), essays).root


@pytest.fixture
def week(graded_root, tmp_path):
    return Week(shutil.copytree(graded_root, tmp_path / "course"))


@pytest.fixture
def tabs(chromium):
    """Two tabs of one browser."""
    with chromium.new_context() as context:
        pages = [context.new_page(), context.new_page()]
        errors = [watch(page) for page in pages]
        yield pages
    assert errors == [[], []]


def return_to(page):
    """A headless browser sends no focus event when a tab comes to the front."""
    page.bring_to_front()
    page.evaluate("dispatchEvent(new Event('focus'))")
    page.wait_for_function("() => !store.isSyncing && !store.isReloading")


def edit_points(page, place, points):
    press(page, "e")
    page.get_by_label("Points").nth(place).fill(str(points))
    with page.expect_navigation():
        page.get_by_role("button", name="Save").click()


@pytest.mark.parametrize(
    ("keys", "comment"),
    [("s 2 . 5 Enter d", ""), ("s 2 . 5 d", ""), ("s 2 . 5 Enter c h Control+Enter d", "h")],
)
def test_d_after_the_last_answer_downloads_its_mark(page, week, keys, comment):
    week.run("mark", NAME, "--split", 3, "-o", "out")
    page.goto(next((week.root / "out").iterdir()).as_uri())
    page.keyboard.type("Sam\n")
    expect(page.locator("#signing")).to_be_hidden()
    with page.expect_download() as download:
        press(page, keys)
    [made] = json.loads(download.value.path().read_bytes())["changes"]
    assert (made["state"]["mark"]["adjustment"], made["state"]["comment"]) == (2.5, comment)


def test_a_corrected_score_stays_and_an_impossible_one_is_named(page, week):
    with week.serving() as server:
        page.goto(server.url)
        press(page, "a Enter a Enter a Enter s 3 Enter n / Escape s 2 n")
        student = author(page)
        press(page, "s 4 5 Enter")
        expect(page.locator("#alerts")).to_contain_text("“45” is not a score from 0 to 4")
        expect(page.locator("#score")).to_have_value("2")
        saved(page)
    assert week.exported()[student] == 8


@pytest.mark.slow
def test_a_tab_with_an_old_rubric_never_stores_another_score_than_it_shows(tabs, week):
    with week.serving() as server:
        for tab in tabs:
            tab.goto(server.url)
        student = author(tabs[1])
        edit_points(tabs[0], 0, 3.5)
        press(tabs[1], "1 s 2 Escape")
        expect(tabs[1].locator("#alerts")).to_contain_text("the rubric has changed")
        assert week.exported()[student] is None
        with tabs[1].expect_navigation():
            tabs[1].get_by_role("button", name="Drop my change and reload").click()
        press(tabs[1], "1 s 2 Escape")
        saved(tabs[1])
    assert week.exported()[student] == 8


@pytest.mark.slow
def test_the_same_ticks_give_the_same_score_when_the_items_do_not_add_up(page, week):
    with week.serving() as server:
        page.goto(server.url)
        edit_points(page, 0, 1.5)
        expect(page.locator("#items")).to_contain_text("add up to 3.5, and the question is worth 4")
        press(page, "a Enter 1 2 3 Enter a")
        saved(page)
    assert set(week.exported().values()) == {9.5}
    assert not any("Adjustment" in week.feedback(student) for student in STUDENTS)


@pytest.mark.parametrize(
    ("before", "extra", "shown", "key", "score"),
    [
        (None, 1, "It also has 1 of extra credit", "k", 7),
        (3, None, "The mark is 3, and the check now gives 6", "u", 6),
    ],
)
@pytest.mark.slow
def test_a_resubmission_brings_back_a_change_to_a_check(
    page, week, before, extra, shown, key, score
):
    week.hand_in("bob", line=SQUARES)
    week.grade()
    week.formgrader("bob", before, cell="check_double", extra=extra)
    week.hand_in("bob")
    week.grade()
    assert week.exported()["bob"] is None
    with week.serving() as server:
        page.goto(server.url)
        expect(page.locator("#review")).to_contain_text(shown)
        press(page, key)
        saved(page)
    assert week.exported()["bob"] == score
    assert "marked by hand" not in week.feedback("bob")


@pytest.mark.slow
def test_a_regrade_request_is_settled_on_one_page(page, week):
    week.hand_in("bob", line=SQUARES)
    week.grade()
    with week.serving(student="bob") as server:
        page.goto(server.url)
        expect(page.locator("#answer")).to_contain_text("This squares")
        expect(page.locator("#answer")).to_contain_text(SQUARES)
        press(page, "s 4 Enter")
        page.keyboard.type("The statement was unclear.")
        press(page, "Control+Enter 2")
        expect(page.locator("#overview b")).to_have_text(["4 / 6", "1 / 4", "5 / 10"])
        saved(page)
    week.grade("--force")
    assert week.exported()["bob"] == 5
    assert "The statement was unclear." in week.feedback("bob")


@pytest.mark.slow
def test_a_table_that_is_too_wide_for_its_column_gets_more_room(page, week):
    table = f"<table><tr>{'<td>column</td>' * 14}</tr></table>"
    cell = new_code_cell("scores", outputs=[new_output("display_data", {"text/html": table})])
    week.hand_in("bob", "See the table.", added=[cell])
    week.grade()
    with week.serving(student="bob") as server:
        page.goto(server.url)
        expect(page.locator("#answer td").last).to_be_in_viewport(ratio=1)


@pytest.mark.slow
def test_the_keys_come_back_after_a_click_in_a_pdf(page, week):
    week.hand_in("bob", files={"report.pdf": pdf_of("A derivation on paper")})
    week.grade()
    with week.serving(student="bob") as server:
        page.goto(server.url)
        page.locator("iframe[src]").click()
        expect(page.locator("#in-pdf")).to_be_visible()
        page.locator("#items").hover()
        expect(page.locator("#in-pdf")).to_be_hidden()
        press(page, "1")
        expect(page.locator("#score")).to_have_value("2")


@pytest.mark.slow
def test_work_that_grading_sends_to_a_person_is_held_back_until_it_is_settled(page, week):
    passed = Verdict("double", State.PASSED)._repr_mimebundle_()
    outputs = {"outputs": [new_output("display_data", passed)]}
    week.hand_in("bob", line="import not_installed_here; return x + x", check_double=outputs)
    week.grade()
    assert week.exported()["bob"] is None
    assert "A person will mark this" in week.feedback("bob")
    with week.serving() as server:
        page.goto(server.url)
        expect(page.locator("#answer .notice").first).to_contain_text("not_installed_here")
        expect(page.locator(".verdict b")).to_have_text(
            ["In grading: wrong, 0 of 6.", "As saved in their notebook: passed, 6 of 6."]
        )
        expect(page.locator("#answer")).to_contain_text("return x + x")
        press(page, "a")
        saved(page)
    assert "3 unchanged" in week.grade()
    assert week.exported()["bob"] == 6


class Session:
    """Plays random steps, and keeps its own account of what every answer should have."""

    def __init__(self, week, tabs, seed):
        self.week, self.tabs, self.tab, self.rng = week, tabs, tabs[0], random.Random(seed)
        self.running, self.port, self.is_up = ExitStack(), 0, False
        blank = {"ticks": None, "adjustment": 0, "comment": "", "flagged": False}
        self.expected = {student: dict(blank) for student in STUDENTS}
        week.run("mark", NAME, "--split", 1, "-o", "out")
        share = data_of(next((week.root / "out").iterdir()).read_text(encoding="utf-8"))
        answers = {a["typed"].split()[0]: a for a in share["questions"][0]["answers"]}
        self.unmerged = set(STUDENTS)
        for student, answer in answers.items():
            made = change(answer, "Sam", [2], comment="sam")
            (week.root / f"{student}.json").write_bytes(marks_file([made]))
        url = self.restart()
        for tab in tabs:
            tab.goto(url)

    def score(self, student):
        own = self.expected[student]
        if own["ticks"] is not None:
            return max(0, min(4, sum(POINTS[p] for p in own["ticks"]) + own["adjustment"]))

    def restart(self):
        server = self.running.enter_context(self.week.serving(port=self.port))
        self.port, self.is_up = server.server_address[1], True
        return server.url

    def stop_or_restart(self):
        if self.is_up:
            self.running.close()
            self.is_up = False
        else:
            self.restart()

    def reload(self):
        if self.is_up:
            self.tab.reload()

    def switch_tab(self):
        self.tab = next(tab for tab in self.tabs if tab is not self.tab)

    def merge(self):
        if not self.is_up:
            return
        student = self.rng.choice(STUDENTS)
        own = self.expected[student]
        fits = own["ticks"] is None or (own["ticks"], own["adjustment"]) == ({1}, 0)
        is_new, fits = student in self.unmerged, fits and own["comment"] in ("", "sam")
        status = 1 if is_new and not fits else 0
        self.week.run("mark", NAME, "--merge", f"{student}.json", status=status)
        if is_new and fits:
            own.update(ticks={1}, adjustment=0, comment="sam")
            self.unmerged.remove(student)

    def keys(self):
        rng, own = self.rng, self.expected[author(self.tab)]
        ticks, key = own["ticks"] or set(), rng.choice("1234axufscm")
        if key in "1234":
            new = ticks ^ {int(key) - 1}
            own.update(ticks=new, adjustment=own["adjustment"] if ticks and new else 0)
        elif key in "axu":
            own.update(ticks={"a": {0, 1, 2}, "x": set(), "u": None}[key], adjustment=0)
        elif key == "f":
            own["flagged"] = not own["flagged"]
        elif key == "s":
            typed = rng.choice([0, 1.5, 2.5, 4, 45])
            key = f"s {' '.join(str(typed))} {rng.choice(['Enter', 'Escape', 'n', '/ Escape'])}"
            if typed != 45:
                own.update(ticks=ticks, adjustment=typed - sum(POINTS[p] for p in ticks))
        elif key == "c":
            own["comment"] = rng.choice(["", "ad", "x1"])
            leave = rng.choice(["Escape", "Control+Enter"])
            key = f"c ControlOrMeta+a Delete {' '.join(own['comment'])} {leave}"
        else:
            key = rng.choice(["Enter", "ArrowLeft", "ArrowRight"])
        press(self.tab, key)

    def check(self):
        for tab in sorted(self.tabs, key=lambda tab: tab is self.tab):
            if self.is_up:
                return_to(tab)
                saved(tab)
            for _ in STUDENTS:
                score, own = self.score(author(tab)), self.expected[author(tab)]
                expect(tab.locator("#score")).to_have_value("" if score is None else f"{score:g}")
                expect(tab.locator("#comment")).to_have_value(own["comment"])
                expect(tab.locator("#flag")).to_be_visible(visible=own["flagged"])
                press(tab, "ArrowRight")
        if not self.is_up:
            return
        exported = self.week.exported()
        with self.week.course.gradebook() as gradebook:
            for student, own in self.expected.items():
                grade, score = (
                    gradebook.find_grade("explain", NAME, NAME, student),
                    self.score(student),
                )
                comment = gradebook.find_comment("explain", NAME, NAME, student).manual_comment
                assert (grade.manual_score, comment or "") == (score, own["comment"])
                assert grade.notebook.flagged == own["flagged"]
                assert exported[student] == (None if score is None else 6 + score)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_page_gradebook_and_export_agree_after_every_random_step(tabs, week, seed):
    session = Session(week, tabs, seed)
    steps = [session.merge, session.reload, session.switch_tab, session.stop_or_restart]
    plan = [*steps * 4, *[session.keys] * 24]
    session.rng.shuffle(plan)
    with session.running:
        for step in plan:
            step()
            session.check()
