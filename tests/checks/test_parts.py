"""Partial credit, and diagnoses that need more than one case."""

import numpy as np
import pytest

from mlcourse_lib import models
from mlcourse_lib.checks import State
from mlcourse_lib.checks.calling import LocalAnswer
from mlcourse_lib.checks.runner import Exercise


def judge(answer, body, **options):
    return Exercise("f", body, **options).judge({"f": answer})


def sizes(check):
    check(np.array([3.0])).equals([3])
    with check.edges():
        check.trying("a zero")
        check(np.array([0.0])).equals([0])
    with check.part("negatives", 0.5):
        check(np.array([-2.0])).equals([2])
    check.note("Three cases ran.")
    check.hidden("a long array")
    check.note("A note from behind the curtain.")
    check.measure(length=9, broken=np.nan)
    check(np.arange(1.0, 10)).equals(np.arange(1, 10))
    with check.edges():
        check.trying("two zeros")
        check(np.zeros(2)).equals([0, 0])


def in_place(x):
    x[:] = abs(x)
    return x


def borrowing_for_negatives(x):
    return abs(models.add_ones(x)[:, 1] if x[0] < 0 else x)


@pytest.mark.parametrize(
    ("answer", "share", "words"),
    [
        (abs, 1, ""),
        (lambda x: x**2 / abs(x), 0.75, "This case tries a zero. The result holds NaN"),
        (lambda x: x, 0.5, "wrong sign"),
        (lambda x: x**2 / x, 0.25, "This case tries a zero."),
        (lambda x: abs(x) + (len(x) == 2), 0.75, "not a hidden one, which tries two zeros."),
        (lambda x: x[:1], 0, "It fails a hidden case, which tries a long array."),
        (in_place, 0.75, "changed one of its arguments"),
        (borrowing_for_negatives, 0, "library"),
    ],
)
def test_each_failed_part_costs_its_share_once(answer, share, words):
    verdict = judge(answer, sizes, points=2)
    assert (verdict.share, verdict.points_out_of(2)) == (share, 2 * share)
    assert (verdict.state is State.PASSED) == (share == 1)
    assert ("partly right" in verdict.headline) == (0 < share < 1)
    assert words in verdict.diagnosis


def test_without_points_a_changed_argument_still_costs_everything():
    assert judge(in_place, lambda check: check(np.array([-1.0])).equals([1])).share == 0


def test_notes_stop_at_the_hidden_cases_and_measures_stay_out_of_sight():
    verdict = judge(abs, sizes)
    assert verdict.note == "Three cases ran."
    assert verdict.measures == {"length": 9}
    assert "length" not in str(verdict) + verdict._repr_mimebundle_()["text/html"]


def mean_check(right, summed):
    """On [0, 4], the sum, the maximum and twice the mean are all 4."""
    source = f"""
def body(check):
    check.slips(lambda r: (r.randn(7),), {{"This is the sum.": {summed}}}, right={right})
    check(np.array([0.0, 4])).equals(2)
    check(np.array([5.0]), hint="One value is its own mean.").equals(5)
"""
    exec(source, names := {})
    return names["body"]


def fingerprint(function):
    answer = LocalAnswer({"f": function}, "f", (), ())
    return Exercise("f", mean_check(None, None)).run(answer).known_slips.fingerprint()


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda x: sum(x.tolist()), "This is the sum."),
        (lambda x: 2 * x.mean(), "always twice"),
        (lambda x: 5 * x.mean(), "same factor"),
        (np.max, "The result is not the expected one."),
        (lambda x: x.mean() * (len(x) > 1), "About this case: One value"),
        (lambda x: x @ np.ones(2), "ordinary inputs it stops with ValueError. A dot product"),
        (lambda x: np.ptp(x) / 2, "ordinary inputs too"),
    ],
)
def test_a_diagnosis_needs_further_inputs_to_agree(answer, words):
    assert words in judge(answer, mean_check(fingerprint(np.mean), fingerprint(np.sum))).diagnosis


def test_a_match_on_one_case_is_worded_as_a_guess():
    def body(check):
        check(np.array([0.0, 4])).equals(2, {"This is the sum.": 4})

    assert judge(np.max, body).diagnosis == "A guess, from this case alone: This is the sum."
