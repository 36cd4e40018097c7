"""The standard that every question of the course meets."""

import inspect
import re
import runpy
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from mlcourse_lib.questions import Choice, Number, Problem
from mlcourse_lib.questions.bank import read_bank
from mlcourse_lib.questions.exam import Item
from mlcourse_lib.questions.paper import Printer
from mlcourse_lib.questions.practice import describe_variant
from tests.course import LESSONS, ROOT

BANK = read_bank(ROOT, LESSONS, with_kept=True)
DRAWN = [question for question in BANK.questions if question.is_drawn]
ASKED = sorted({question.lesson for question in BANK.questions})
FEW_AND_MANY = [5, pytest.param(200, marks=pytest.mark.slow)]
NUMBER = re.compile(r"\d+(?:\.\d+)?")
UNTIDY = re.compile(
    r"np\.(float|int)|array\(|\d\.\d{6}|\d\.0\b(?!\d)|[+-] -\d|\bnan\b|[\a\b\f\t\v\r]"
)


@cache
def keys(lesson):
    """Functions that compute the answers another way, each under its question's name."""
    return runpy.run_path(str(Path(__file__).with_name("keys") / f"{lesson}.py"))


def draw_with_variables(question, seed):
    """The variant, and the local variables with which the question's function returned it."""
    variables = {}

    def watch(frame, event, _):
        if event == "return" and frame.f_code is question.question.ask.__code__:
            variables.update(frame.f_locals)

    sys.setprofile(watch)
    try:
        return question.draw(seed), variables
    finally:
        sys.setprofile(None)


def texts(variant):
    extra = [*getattr(variant, "mistakes", ()), *getattr(variant, "rubric", ())]
    if isinstance(variant, Choice):
        extra = [variant.right, *variant.wrong, *variant.wrong.values()]
    return [variant.text, variant.solution, *extra]


def test_every_question_points_to_a_section_that_exists():
    assert BANK.left_out == []


@pytest.mark.parametrize("seeds", FEW_AND_MANY)
@pytest.mark.parametrize("question", DRAWN, ids=lambda question: question.id)
def test_a_drawn_question_agrees_with_an_independent_key_and_is_easy_by_hand(question, seeds):
    answers, different = Counter(), set()
    for seed in range(seeds):
        variant, variables = draw_with_variables(question, seed)
        different.add((variant.text, variant.solution))
        numbers = NUMBER.findall(variant.text)
        assert len(numbers) <= 60, seed
        assert all(len(number.replace(".", "").strip("0")) <= 4 for number in numbers), seed
        assert not [found[0] for text in texts(variant) if (found := UNTIDY.search(text))], seed
        if isinstance(variant, Problem):
            continue
        key = keys(question.lesson)[question.name]
        expected = key(*(variables[name] for name in inspect.signature(key).parameters))
        if isinstance(variant, Choice):
            assert variant.right == expected, seed
            answers[variant.right] += 1
            continue
        assert variant.answer == pytest.approx(expected, abs=max(variant.tolerance / 10, 1e-6)), (
            seed
        )
        assert all(abs(v - expected) > variant.tolerance for v in variant.mistakes.values()), seed
        assert abs(expected) > 4 * variant.tolerance or abs(expected) < 1e-6, "give more decimals"
        answers[round(expected, variant.decimals)] += 1
    if seeds == 200 and answers:
        assert len(different) >= 20
        reach = getattr(variant, "tolerance", None)
        if reach is None:
            assert max(answers.values()) <= seeds * (1 / (len(variant.wrong) + 1) + 0.15), answers
        else:
            wins = [sum(n for a, n in answers.items() if abs(a - g) <= reach) for g in answers]
            assert max(wins) <= seeds / 4, answers


@pytest.mark.parametrize("lesson", ASKED)
def test_each_question_names_its_mistakes_and_the_length_of_an_option_tells_nothing(lesson):
    longest_is_right, shortest_is_right = [], []
    for question in (question for question in BANK.questions if question.lesson == lesson):
        variant = question.draw(0)
        assert question.question.difficulty in (1, 2, 3), question.id
        assert len(variant.solution.split()) >= 8, question.id
        assert not re.search("[\a\b\f\t\v\r]", "".join(texts(variant))), question.id
        if isinstance(variant, Problem):
            assert len(variant.rubric) >= 3, question.id
            continue
        assert 1 <= question.question.minutes <= 5, question.id
        if isinstance(variant, Number):
            assert len(variant.mistakes) >= 2, question.id
        else:
            assert len(variant.wrong) >= 2, question.id
            longest_is_right.append(len(variant.right) > max(map(len, variant.wrong)))
            shortest_is_right.append(len(variant.right) < min(map(len, variant.wrong)))
    assert sum(longest_is_right) <= 0.4 * len(longest_is_right)
    assert sum(shortest_is_right) <= 0.4 * len(shortest_is_right)


@pytest.mark.parametrize("seeds", [1, pytest.param(6, marks=pytest.mark.slow)])
@pytest.mark.parametrize("lesson", ASKED)
def test_every_question_becomes_html_and_compiles_to_pdf(lesson, seeds, tmp_path):
    questions = [question for question in BANK.questions if question.lesson == lesson]
    items = [Item(question, seed) for question in questions for seed in question.variants(seeds)]
    for item in items:
        with item.question.blamed(item.seed):
            shown = str(describe_variant(item.question.draw(item.seed)))
        assert "$" not in shown and "**" not in re.sub("<code>.*?</code>", "", shown), item
    assert Printer(tmp_path, "Course").key(items, "All", "").startswith(b"%PDF")
