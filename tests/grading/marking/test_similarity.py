import pytest
from bs4 import BeautifulSoup

from mlcourse_lib.grading.present.report.similarity import CODE, PROSE, find_similar
from tests.grading.marking.independent import (
    ESSAYS,
    PROGRAMS,
    QUESTION,
    SHORT,
    disguised,
    reworded,
)

ASKED = PROSE.ngrams(QUESTION)


def pairs(texts, measure, known=frozenset(), **more):
    answers = {str(number): text for number, text in enumerate(texts)} | more
    return {(found.first, found.second) for found in find_similar(answers, measure, known)}


def test_independent_answers_are_not_listed():
    assert pairs(ESSAYS, PROSE, ASKED) == set()
    assert pairs(PROGRAMS, CODE) == set()


def test_a_short_function_does_not_count_even_when_identical():
    assert pairs([SHORT, SHORT, disguised(SHORT)], CODE) == set()


@pytest.mark.parametrize("number", range(8))
def test_a_copy_with_a_few_changed_words_is_found(number):
    own = ESSAYS[number].removeprefix(QUESTION)
    for seed in range(20):
        copy = reworded(own, len(own.split()) // 12, seed)
        assert pairs(ESSAYS, PROSE, ASKED, copy=copy) == {(str(number), "copy")}


def test_a_copy_with_its_halves_swapped_and_a_sentence_added_is_found():
    first, _, second = ESSAYS[0].partition("With beta")
    copy = f"With beta{second} {first} That is what the two figures show, at any rate."
    assert pairs(ESSAYS, PROSE, ASKED, copy=copy) == {("0", "copy")}


@pytest.mark.parametrize("number", range(len(PROGRAMS)))
def test_a_copy_with_renamed_variables_is_found(number):
    assert pairs(PROGRAMS, CODE, copy=disguised(PROGRAMS[number])) == {(str(number), "copy")}


def test_code_from_the_lesson_or_from_half_the_class_does_not_count():
    assert pairs([PROGRAMS[0]] * 2, CODE, CODE.ngrams(PROGRAMS[0])) == set()
    assert pairs([PROGRAMS[3]] * 50, CODE) == set()


def test_a_ring_is_listed_once_for_each_member():
    assert len(pairs([ESSAYS[0]] * 12, PROSE)) == 11


def test_the_report_lays_a_pair_side_by_side_and_changes_no_score(week):
    for student, essay in {"ada": ESSAYS[0], "cy": f"{ESSAYS[0]} <b>Indeed"}.items():
        week.hand_in(student, essay, added=[f"program = 1\n{PROGRAMS[2]}"])
        week.formgrader(student, None)
    week.grade()
    week.formgrader("cy", 4)
    [pair] = BeautifulSoup(week.report.read_bytes(), "html.parser").select("#similar details")
    assert pair.summary.text.split()[:4] == ["ada", "and", "cy:", "explain"]
    assert "code in added cells 100%" in pair.summary.text
    assert "".join(mark.text for mark in pair.select("mark")) == "<b>Indeed"
    assert week.exported()["cy"] == 10
