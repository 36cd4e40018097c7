"""The marking page's server, the rubric in force, and assistants' files."""

import json
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from mlcourse_lib.errors import CourseError
from tests.grading.marking.week import (
    GUIDE,
    MODEL,
    NAME,
    SQUARES,
    Tab,
    Week,
    change,
    data_of,
    marks_file,
    question,
)
from tests.grading.term.stored import stored_course
from tests.grading.term.tiny import exercise_cells


def test_a_mark_is_nbgraders_own_and_survives_a_regrade(week, server):
    reply = Tab(server).mark("ada", [1, 3, 4], comment="Good.", flagged=True)
    assert (reply["refusal"], reply["stored"]["by"].split(",")[0]) == ("", "Ines")
    week.grade("--force")
    with week.course.gradebook() as gradebook:
        assert gradebook.find_grade("explain", NAME, NAME, "ada").score == 2.5
        assert gradebook.find_comment("explain", NAME, NAME, "ada").comment == "Good."
        assert gradebook.find_submission_notebook(NAME, NAME, "ada").flagged
    assert week.exported() == {"ada": 8.5, "bob": None, "cy": None, "di": 0}
    assert Tab(server).answer("ada")["state"]["mark"]["items"] == [1, 3, 4]


def test_items_never_take_a_mark_out_of_range(week, server):
    tab = Tab(server)
    tab.mark("ada", [4])
    tab.mark("cy", [1, 2, 3], adjustment=5)
    assert "not a score from 0 to 4" in tab.mark("bob", [], adjustment=40)["refusal"]
    assert week.exported() == {"ada": 6, "bob": None, "cy": 10, "di": 0}


def test_a_mark_can_be_taken_back(week, server):
    Tab(server).mark("ada", [1])
    Tab(server).mark("ada", mark=None)
    assert week.exported()["ada"] is None


@pytest.mark.parametrize("query", ["", "?token=", "?token=wrong", "?token=%C3%A9"])
def test_nothing_is_served_or_saved_without_the_token(server, query):
    made = marks_file([change(Tab(server).answer("ada"), items=[1])])
    assert server.server_address[0] == "127.0.0.1"
    for path, body in [("", None), ("marks", made)]:
        with pytest.raises(HTTPError, match="403"):
            urlopen(server.url.split("?")[0] + path + query, body)


def test_an_open_page_does_not_overwrite_formgrader(week, server):
    tab = Tab(server)
    week.formgrader("ada", 3)
    reply = tab.mark("ada", [1])
    assert reply["refusal"] == "it already has 3 / 4. Ines gave 2 / 4 (items 1)."
    assert tab.mark("ada", comment="Only a comment.")["refusal"] == ""
    assert week.exported()["ada"] == 9


def test_a_changed_answer_comes_back_with_its_ticks(week, server):
    old = Tab(server)
    old.mark("ada", [1])
    for student in ("ada", "cy"):
        week.hand_in(student, "Another answer.")
    week.grade()
    assert "has changed" in old.mark("cy", [1])["refusal"]
    assert Tab(server).answer("ada")["state"]["mark"] == {
        "items": [1],
        "adjustment": 0,
        "stale": True,
    }
    assert week.exported()["ada"] is None
    Tab(server).mark("ada", [1])
    assert week.exported()["ada"] == 8


def test_a_stale_override_of_a_check_is_offered_too(week, server):
    week.formgrader("bob", 3, cell="check_double")
    week.hand_in("bob", "Bob's made-up answer.", f"{SQUARES} + 0")
    week.grade()
    tab = Tab(server)
    assert "x * x + 0" in tab.answer("bob", 0)["html"]
    tab.mark("bob", [], question=0, adjustment=2)
    tab.mark("bob", [1])
    assert week.exported()["bob"] == 4


def test_new_points_reach_every_mark_with_the_item_and_no_other(week, server):
    tab = Tab(server)
    tab.mark("ada", [1, 2])
    tab.mark("bob", [2])
    tab.mark("cy", [1])
    week.formgrader("cy", 3)
    tab.edit(lambda items: [items[0] | {"points": 1.5}, *items[1:]])
    week.grade("--force")
    assert week.exported() == {"ada": 8.5, "bob": 1, "cy": 9, "di": 0}
    with pytest.raises(HTTPError, match="409"):
        tab.edit(lambda items: items)


def test_ticks_follow_an_item_that_is_moved_reworded_and_reweighted(week, server):
    Tab(server).mark("ada", [1])
    Tab(server).mark("cy", [2])
    week.rewrite(
        ("- ITEM (1 point): Gives an example\n", ""),
        ("- ITEM (2 points): Says why the sum works", "- ITEM (1 point): Explains it"),
        ("BEGIN MARK SCHEME ===", "BEGIN MARK SCHEME ===\n- ITEM (2 points): Gives an example"),
    )
    assert "Marks affected: 2" in week.grade()
    assert week.exported() == {"ada": 7, "bob": None, "cy": 8, "di": 0}


def test_items_that_grow_with_the_question_need_no_second_look(week, server):
    Tab(server).mark("ada", [1])
    week.formgrader("cy", 2)
    week.rewrite(("(2 points)", "(4 points)"), ("(1 point)", "(2 points)"), points=8)
    week.grade()
    assert week.exported() == {"ada": 10, "bob": None, "cy": None, "di": 0}


def test_an_item_that_nobody_has_judged_sends_the_marks_back(week, server):
    Tab(server).mark("ada", [1])
    week.formgrader("cy", 2)
    week.rewrite(("Gives an example", "Names the operator"))
    week.grade()
    assert week.exported() == {"ada": None, "bob": None, "cy": 8, "di": 0}
    answer = Tab(server).answer("ada")
    assert (answer["state"]["mark"]["items"], answer["review"][:10]) == ([1], "The rubric")


def test_a_free_text_scheme_takes_scores_and_items_made_on_the_page(tmp_path):
    scheme = "It does.\n=== BEGIN MARK SCHEME ===\n- (1) A secret.\n=== END MARK SCHEME ==="
    week = Week.make(tmp_path, [*exercise_cells("double", 2, 6), *question(scheme=scheme)])
    for student in ("ada", "bob"):
        week.hand_in(student, "A made-up answer.")
    week.grade()
    with week.serving() as server:
        tab = Tab(server)
        assert "A secret." in tab.data["questions"][0]["model"]
        tab.mark("ada", [], adjustment=2.5)
        tab.edit(lambda _: [{"id": None, "points": 4, "text": "Is clear"}])
        Tab(server).mark("bob", [1])
    week.grade()
    assert week.exported() == {"ada": 8.5, "bob": 10}
    assert "Is clear" in week.feedback("bob")
    assert "Is clear" not in week.feedback("ada")
    assert "A secret" not in week.feedback("ada") + week.feedback("bob")


def test_a_groups_answer_is_marked_once_for_all_of_its_members(tmp_path):
    week = Week.make(tmp_path)
    (tmp_path / "in").mkdir()
    for student in ("ada", "cy"):
        (tmp_path / "in" / f"{student}.ipynb").write_bytes(week.work("The same made-up answer."))
    (tmp_path / "groups.csv").write_text("id,name,group\nada,Ada,A\nbob,Bob,A\ncy,Cy,B\n")
    week.run("collect", NAME, "in", "--roster", "groups.csv", "--groups", "groups.csv")
    week.grade()
    with week.serving() as server:
        tab = Tab(server)
        assert len(tab.data["questions"][0]["answers"]) == 2
        tab.mark("bob", [1], comment="Well done, both.")
        assert week.exported() == {"ada": 8, "bob": 8, "cy": None}
        assert all("Well done, both." in week.feedback(student) for student in ("ada", "bob"))
        tab = Tab(server)
        week.formgrader("bob", 1)
        assert "already has 1 / 4" in tab.mark("ada", [1, 2])["refusal"]
        assert len(Tab(server).data["questions"][0]["answers"]) == 3
    assert week.exported() == {"ada": 8, "bob": 7, "cy": None}


def test_marks_stored_by_the_first_release_are_shown_and_can_be_changed(tmp_path):
    week = Week(stored_course(tmp_path).root)
    week.grade(status=None)
    before = week.exported()
    with week.serving() as server:
        tab = Tab(server)
        answers = tab.data["questions"][-1]["answers"]
        answer = next(a for a in answers if a["state"]["mark"] and a["state"]["mark"]["adjustment"])
        student = answer["name"].rpartition("(")[2].removesuffix(")")
        assert (answer["by"], week.exported()) == ("given in Formgrader", before)
        assert tab.mark(student, [])["refusal"] == ""
    assert week.exported()[student] < before[student]


def test_no_answer_can_keep_the_page_from_opening(week, server):
    week.hand_in("cy", "Half an emoji \ud83d, a \0, <!--<script> and " + "![](" * 20_000)
    week.grade()
    assert "Half an emoji" in Tab(server).answer("cy")["html"]


@pytest.fixture
def shares(week):
    """By student, their answer as it stands on one of three assistants' pages."""
    week.run("mark", NAME, "--split", 3, "-o", "out")
    pages = [path.read_text(encoding="utf-8") for path in sorted((week.root / "out").iterdir())]
    assert all(MODEL in page and GUIDE in page for page in pages)
    answers = [answer for page in pages for answer in data_of(page)["questions"][0]["answers"]]
    assert (len(pages), [answer["name"] for answer in answers]) == (3, ["", "", ""])
    names = {"w": "ada", "B": "bob", "C": "cy"}
    return {names[answer["typed"][0]]: answer for answer in answers}


def merge(week, *files, status=0):
    for number, changes in enumerate(files):
        (week.root / f"{number}.json").write_bytes(marks_file(changes))
    names = [f"{number}.json" for number in range(len(files))]
    return week.run("mark", NAME, "--merge", *names, status=status)


def test_a_merge_lists_conflicts_and_changed_answers_and_overwrites_neither(week, shares):
    week.formgrader("bob", 1)
    week.hand_in("cy", "Cy thought again.")
    week.grade()
    files = [[change(answer, f"{s}'s marker", [1, 2])] for s, answer in shares.items()]
    output = merge(week, *files, status=1)
    assert "Merged 1." in output
    assert "bob, explain: it already has 1 / 4. bob's marker gave 3 / 4 (items 1, 2)." in output
    assert "cy, explain: the answer has changed" in output
    assert "9 / 10" in week.feedback("ada")
    assert week.exported() == {"ada": 9, "bob": 1, "cy": None, "di": 0}


def test_an_assistant_may_correct_their_own_mark_but_not_anothers(week, shares):
    first = change(shares["ada"], "Sam", [1])
    second = change(shares["ada"], "Sam", [1, 2]) | {"id": first["id"]}
    merge(week, [first])
    assert "Merged 0. The gradebook already had 1." in merge(week, [first])
    assert "from Sam" in merge(week, [change(shares["ada"], "Tao", [1, 2])], status=1)
    merge(week, [second], [first])
    assert "Merged 0." in merge(week, [first])
    assert week.exported()["ada"] == 9


def test_a_file_is_scored_by_the_points_in_force(week, shares):
    week.rewrite(("(2 points)", "(1.5 points)"))
    merge(week, [change(shares["ada"], "Sam", [1])])
    assert week.exported()["ada"] == 7.5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<!DOCTYPE html><html>", "is the page itself"),
        (marks_file([])[:-5], "damaged"),
        (b"", "damaged"),
        (b"PK\x03\x04\xff\xfe", "damaged"),
        (marks_file([], "02_other"), "holds marks for '02_other'"),
        (json.dumps({"cells": []}).encode(), "is not a file of marks"),
    ],
)
def test_a_wrong_file_is_named_and_nothing_is_merged(week, shares, content, cause):
    (week.root / "good.json").write_bytes(marks_file([change(shares["ada"], "Sam", [1])]))
    (week.root / "bad.json").write_bytes(content)
    with pytest.raises(CourseError, match=f"bad.json .*{cause}"):
        week.run("mark", NAME, "--merge", "good.json", "bad.json")
    assert week.exported()["ada"] is None


def test_pages_are_not_written_where_students_get_files(week):
    with pytest.raises(CourseError, match="can reach students"):
        week.run("mark", NAME, "--split", 2, "-o", f"exercises/{NAME}")


@pytest.mark.parametrize("removal", [{"mark": None}, {"comment": ""}, {"flagged": False}])
def test_what_was_removed_after_a_merge_stays_removed(week, shares, server, removal):
    first = change(shares["ada"], "Sam", [1], comment="Hm.", flagged=True)
    merge(week, [first])
    state = Tab(server).mark("ada", **removal)["stored"]["state"]
    assert state == first["state"] | removal
    assert "Merged 0." in merge(week, [first])
    later = first | {"at": change(shares["ada"])["at"]}  # Sam has only pressed a key twice
    assert "Merged 0." in merge(week, [later])
    assert Tab(server).answer("ada")["state"] == state


def test_a_conflict_names_the_comment_that_it_leaves_out(week, shares):
    week.formgrader("ada", 1)
    output = merge(week, [change(shares["ada"], "Sam", [1], comment="Hm.")], status=1)
    assert "Sam gave 2 / 4 (items 1) and the comment “Hm.”" in output


def test_a_score_that_an_old_rubric_gave_is_refused(week, server):
    old = Tab(server)
    Tab(server).edit(lambda items: [items[0] | {"points": 3.5}, *items[1:]])
    made = change(old.answer("ada"), items=[1]) | {"shown_score": 2}
    assert "gives 3.5 in place of 2" in old.post("marks", marks_file([made]))[0]["refusal"]
    assert week.exported()["ada"] is None


def test_a_flag_is_for_one_answer_and_nbgraders_flag_follows(week):
    with week.serving(student="bob") as server:
        Tab(server).mark("bob", question=0, flagged=True)
        flags = [Tab(server).answer("bob", place)["state"]["flagged"] for place in (0, 1)]
        assert flags == [True, False]
        Tab(server).mark("bob", question=0, flagged=False)
    with week.course.gradebook() as gradebook:
        assert not gradebook.find_submission_notebook(NAME, NAME, "bob").flagged


def test_an_override_comes_back_when_the_check_improves_through_another_cell(week, server):
    for helper, score in [("twice = lambda x: x * x", 3), ("twice = lambda x: x + x", None)]:
        week.hand_in("bob", line="return twice(x)", added=[helper])
        week.grade()
        if score:
            week.formgrader("bob", score, cell="check_double")
        assert week.exported()["bob"] == score
    assert "now gives more" in Tab(server).answer("bob", 0)["review"]


def test_one_students_page_needs_their_graded_work(week):
    with pytest.raises(CourseError, match="no graded work of adda"):
        week.run("mark", NAME, "--student", "adda")
