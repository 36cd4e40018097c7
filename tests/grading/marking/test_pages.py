"""The feedback page, the comment for the LMS and the class report tell one story."""

from base64 import b64decode, b64encode

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from mlcourse_lib.grading.present.feedback.pages import write_feedback
from mlcourse_lib.grading.present.feedback.summary import comment_texts
from mlcourse_lib.grading.record.class_grades import read_class_grades
from tests.grading.marking.week import (
    AWKWARD,
    GUIDE,
    MODEL,
    NAME,
    PNG,
    Tab,
    Week,
    data_of,
    question,
)
from tests.grading.term.tiny import cell, exercise_cells


def text(html, selector="body"):
    found = BeautifulSoup(html, "html.parser").select(selector)
    return " ".join(" ".join(each.get_text(" ") for each in found).split())


def reported(week, selector):
    return text(week.report.read_text(encoding="utf-8"), selector)


def test_a_student_sees_items_and_comment_but_no_answer(week, server):
    Tab(server).mark("ada", [1, 4], adjustment=0.25, comment="Is x<y, or w*eta*v?")
    week.grade()
    page = week.feedback("ada")
    assert text(page, ".total") == "7.75 / 10"
    assert text(page, ".items") == (
        "✓ earned Says why the sum works 2 / 2 ✗ missed Gives an example 0 / 1 "
        "✗ missed Covers x<0 0 / 1 − deducted Is far too long -0.5 Adjustment +0.25"
    )
    assert AWKWARD in text(page) and "Is x<y, or w*eta*v?" in text(page)
    comment = comment_texts(read_class_grades(week.course, NAME))["ada"]
    assert comment.splitlines() == [
        "7.75 / 10.",
        "explain: 1.75 / 4. Missed: Gives an example. Missed: Covers x<0. "
        "Deducted: Is far too long.",
        "Comment on explain: Is x<y, or w*eta*v?",
    ]
    assert MODEL not in page and GUIDE not in page


def test_items_go_when_formgrader_changes_the_score(week, server):
    Tab(server).mark("ada", [1])
    week.formgrader("ada", 4)
    week.grade()
    assert (text(week.feedback("ada"), ".total"), text(week.feedback("ada"), ".items")) == (
        "10 / 10",
        "",
    )


def test_an_override_and_extra_credit_are_followed_everywhere(week):
    assert "This squares" in text(week.feedback("bob")) and "squares" in reported(week, ".mistakes")
    assert reported(week, "#rates") == "double 50%"
    week.formgrader("bob", 6, cell="check_double")
    week.formgrader("ada", None, cell="check_double", extra=1.5)
    week.grade()
    assert "This squares" not in text(week.feedback("bob"))
    assert (reported(week, ".mistakes"), reported(week, "#rates")) == ("", "double 75%")
    assert "✓ passed 6 / 6 +1.5 extra credit" in text(week.feedback("ada"), ".scores")
    assert "7.5 / 10 so far That includes 1.5 of extra credit" in text(week.feedback("ada"))


def test_the_report_counts_items_and_markers(week, server):
    Tab(server).mark("ada", [1, 2], flagged=True)
    with week.serving("<b>Sam</b>") as other:
        Tab(other).mark("bob", [1])
    week.formgrader("cy", 0.5)
    week.grade()
    assert "Says why the sum works +2 100% 2 Gives an example +1 50%" in reported(week, ".items")
    assert reported(week, ".markers td") == (
        "<b>Sam</b> 1 2 100% 0% 0% 0% Ines 1 3 100% 100% 0% 0% in Formgrader 1 0.5 – – – –"
    )
    attention = reported(week, "#attention")
    assert "Flagged by a marker 1 ada explain , by Ines" in attention
    assert "Blank or very low 2 bob Only 2 of the 10 points" in attention
    assert "di Nothing is attempted" in attention


def test_a_late_penalty_shows_its_grounds(week):
    (week.root / "grading" / "term.toml").write_text(
        f'timezone = "UTC"\n[due]\n{NAME} = "2027-02-01 23:59"\n[late]\npercent_per_day = 10\n'
    )
    (week.course.submitted("ada", NAME) / "timestamp.txt").write_text("2027-02-03 08:00:00 UTC")
    week.formgrader("ada", 4)
    week.grade()
    late = text(week.feedback("ada"), "#late")
    assert "That is 10, less a late penalty of 2." in late
    assert "Due Mon 1 Feb 2027, 23:59 Handed in Wed 3 Feb 2027, 08:00" in late
    assert "10%" in late.partition("The rule")[2]


def test_only_pages_that_would_change_are_made_again(week, monkeypatch):
    from mlcourse_lib.grading.present.feedback.pages import FeedbackPages

    write_feedback(week.course, read_class_grades(week.course, NAME))
    made, render = [], FeedbackPages.render
    monkeypatch.setattr(
        FeedbackPages, "render", lambda p, s: made.append(s.student) or render(p, s)
    )
    week.formgrader("cy", None, comment="See me.")
    write_feedback(week.course, read_class_grades(week.course, NAME))
    assert made == ["cy"] and "See me." in week.feedback("cy")


def test_a_report_comes_with_its_figures_and_files(tmp_path):
    week = Week.make(tmp_path)
    figure = b64encode(b64decode(PNG) + b"\0").decode()  # a picture is shown only once
    drawn = new_code_cell("pass", outputs=[new_output("display_data", {"image/png": figure})])
    week.hand_in(
        "ada",
        "![](attachment:a.png) and ![The fit](Figures\\My%20Fit.PNG) but ![](lost.png)",
        explain={"attachments": {"a.png": {"image/png": PNG}}},
        added=[drawn, new_markdown_cell("A last thought.")],
        files={"my fit.png": b64decode(PNG), "notes.pdf": b"%PDF"},
    )
    week.grade()
    week.run("mark", NAME, "--split", 1, "-o", "out")
    data = data_of(next((tmp_path / "out").iterdir()).read_text(encoding="utf-8"))
    marked = data["questions"][0]["answers"][0]["html"]
    for html, files in [(marked, data["files"]), (week.feedback("ada"), {})]:
        sources = [image["src"] for image in BeautifulSoup(html, "html.parser").select("img")]
        assert [files.get(s, s)[:22] for s in sources] == ["data:image/png;base64,"] * 3
        assert "A last thought." in html and "this picture was not handed in" in html
    link = BeautifulSoup(marked, "html.parser").select_one("a[download='notes.pdf']")
    assert b64decode(data["files"][link["href"]].partition(",")[2]) == b"%PDF"


def test_a_task_is_marked_on_what_follows_it_and_keeps_its_scheme_secret(tmp_path):
    scheme = question()[1].source.replace(MODEL, "## Explore\n\nTry something.")
    task = cell(new_markdown_cell, "explore", scheme, task=True, points=4)
    week = Week.make(tmp_path, [*exercise_cells("double", 2, 6), task])
    week.hand_in("ada", added=["print(double(21))"])
    week.grade()
    with week.serving() as server:
        assert "print(double(21))" in Tab(server).answer("ada")["html"]
        Tab(server).mark("ada", [1], comment="Nice.")
    week.grade()
    page = week.feedback("ada")
    assert text(page, ".total") == "8 / 10" and "Nice." in page and GUIDE not in page


CHALLENGE = """from mlcourse_lib.checks import exercise

@exercise("double", points=6)
def _(check):
    error = abs(check(3).value - 6)
    check.measure("pairs.csv", score={sign} * error)
    check.measure(baseline={sign} * 4.125, sound={sign} * 2, careful=0)
    for step, limit in {{"baseline": 4.125, "sound": 2, "careful": 0}}.items():
        with check.part(step, 1 / 3):
            if error > limit:
                check.fail("Not close enough.")"""


@pytest.mark.parametrize(("sign", "way"), [(1, "lower"), (-1, "higher")])
def test_a_challenge_shows_its_spread_to_the_instructor_alone(tmp_path, sign, way):
    cells = exercise_cells("double", 2, 6)
    cells[2].source = CHALLENGE.format(sign=sign)
    week = Week.make(tmp_path, cells)
    for student, guess in {"ada": 6, "bob": 8, "cy": 9, "di": 1e9}.items():
        week.hand_in(student, line=f"return {guess}")
    week.grade()
    assert reported(week, ".spread td:last-child") == "3 of 4 2 of 4 1 of 4"
    assert f"better ({way})" in reported(week, ".spread")
    assert "4 scores on the sealed rows of pairs.csv" in reported(week, "h2")
    assert "◐ partly right 4 / 6" in text(week.feedback("bob"), ".scores")
    assert "4.125" not in week.feedback("bob")
    bars = BeautifulSoup(week.report.read_bytes(), "html.parser").select("#rates i")
    assert [bar["title"] for bar in bars] == ["1 passed", "2 partly right", "1 not right"]
