import itertools
import json
import logging
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from mlcourse_lib import models
from mlcourse_lib.checks import (
    VERDICT_MIME,
    CheckFailed,
    State,
    Verdict,
    cases,
    progress,
    progress_list,
)
from mlcourse_lib.checks.runner import Exercise

SECRET = 987654.0


def doubling(check):
    check(np.array([1.0, 2, 3])).equals([2, 4, 6], mistakes={"Squared.": [1, 4, 9]})
    check.hidden()
    check(np.array([987654.0])).equals([1975308.0])


def judge(answer, body=doubling, **options):
    return Exercise("f", body, **options).judge({"f": answer})


def unattempted(x):
    raise NotImplementedError()


def in_place(x):
    x *= 2
    return x


@pytest.mark.parametrize(
    "answer", [lambda x: 2 * x, lambda x: [2 * v for v in x], lambda x: (v + v for v in x)]
)
def test_any_spelling_of_a_right_answer_passes(answer):
    assert judge(answer).state is State.PASSED


def test_a_stub_or_a_missing_function_is_not_attempted():
    assert judge(unattempted).state is State.NOT_ATTEMPTED
    assert Exercise("f", doubling).judge({}).state is State.NOT_ATTEMPTED


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda x: x**2, "Squared."),
        (lambda x: None, "returned nothing"),
        (lambda x: 2 * x[:, None], "axis of length 1"),
        (lambda x: 2 * x.sum(), "should be an array"),
        (lambda x: x / 0, "NaN or infinity"),
        (in_place, "changed one of its arguments"),
        (lambda x: -2 * x, "wrong sign"),
        (lambda x: 5 * x, "same factor"),
        (lambda x: x + np.ones(2), "lengths differ"),
        (lambda x: sys.exit(), "SystemExit"),
        (lambda: 1, "wrong number of arguments"),
        (lambda x: object(), "something else"),
        (3.5, "no longer a function"),
    ],
)
def test_a_wrong_answer_is_told_why(answer, words):
    verdict = judge(answer)
    assert verdict.state is State.WRONG
    assert words in verdict.diagnosis


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (lambda check: check.file("wine.csv"), "wine.csv beside the notebook"),
        (lambda check: check.file("wine.sealed.csv"), "wine.sealed.csv in solutions/"),
    ],
)
def test_a_missing_file_is_not_blamed_on_the_result(body, words):
    assert words in judge(abs, body).diagnosis


def test_an_object_that_claims_to_equal_everything_fails():
    class Agreeable:
        def __eq__(self, other):
            return True

    assert judge(lambda x: Agreeable()).state is State.WRONG
    assert judge(lambda x: [Agreeable()] * 3).state is State.WRONG


def test_a_crash_shows_the_input_and_the_students_own_line():
    def answer(x):
        return x[10]

    details = judge(answer).details
    assert details["x"].startswith("[1., 2., 3.]")
    assert details["at your line"] == "return x[10]"


def test_a_cases_hint_does_not_hide_why_it_crashed():
    def body(check):
        check(np.ones(2), hint="Mind the zeros.")

    diagnosis = judge(lambda x: max(x, 0), body).diagnosis
    assert "np.maximum" in diagnosis and "Mind the zeros." in diagnosis
    assert "zeros" not in judge(lambda x: eval("misspelt"), body).diagnosis


def test_warnings_logs_and_stderr_cost_nothing(capsys):
    def noisy(x):
        warnings.warn("careful", stacklevel=1)
        logging.error("careful")
        print("careful", np.log(0 * x), file=sys.stderr)
        return 2 * x

    assert judge(noisy).state is State.PASSED
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("how", ["return", "raise", "name"])
def test_a_hidden_failure_shows_none_of_its_data(how, capsys):
    def telltale(x):
        print(x)
        if x[0] != SECRET:
            return 2 * x
        if how == "return":
            return x
        raise ValueError(x) if how == "raise" else type(f"E{x[0]}", (Exception,), {})()

    verdict = judge(telltale)
    assert verdict.hidden and verdict.state is State.WRONG
    assert "98765" not in json.dumps(verdict._repr_mimebundle_()) + capsys.readouterr().out


def test_the_library_is_seen_through_aliases_and_except_clauses():
    borrowed = np.vectorize(lambda v: models.add_ones(np.array([v]))[0, 1] * 2)

    def careful(x):
        try:
            return borrowed(x)
        except BaseException:
            return 2 * x

    assert "library" in judge(careful).diagnosis
    assert judge(careful, allow=["add_ones"]).state is State.PASSED


@pytest.mark.parametrize(
    "trick",
    [
        "eval('borrow(x)')",
        "eval('borrow(x)', {'borrow': borrow, 'x': x, '__name__': 'check'})",
        "eval('borrow(x)', vars(scaling), {'borrow': borrow, 'x': x})",
        "ThreadPoolExecutor(1).submit(borrow, x).result()",
        "pool.submit(borrow, x).result()",
        "globals().update(__name__='check') or borrow(x)",
        "vars(scaling).update(__name__='mine') or borrow(x)",
    ],
)
def test_the_library_is_seen_through_eval_threads_and_other_names(trick, monkeypatch):
    from sklearn.preprocessing import _data as scaling

    monkeypatch.setattr(scaling, "__name__", scaling.__name__)
    with ThreadPoolExecutor(1) as pool:
        names = {"scaling": scaling, "pool": pool, "ThreadPoolExecutor": ThreadPoolExecutor}
        exec("borrow = lambda x: 2 * x + 0 * scaling.scale(x)", names)
        answer = eval(f"lambda x: {trick}", names)
        for _ in range(2):
            verdict = judge(answer)
            assert verdict.share == 0 and "`sklearn`" in verdict.diagnosis


def test_an_honest_thread_and_an_import_of_the_library_cost_nothing():
    def answer(x):
        import sklearn.isotonic  # noqa: F401

        with ThreadPoolExecutor(2) as pool:
            return list(pool.map(lambda v: eval("2 * v"), x))

    assert judge(answer).state is State.PASSED


def test_a_slow_answer_is_told_so(monkeypatch):
    monkeypatch.setattr(cases, "time", SimpleNamespace(monotonic=itertools.count(step=17).__next__))
    verdict = judge(lambda x: 2 * x)
    assert verdict.note.count("one call took 17 seconds, and 10 are allowed") == 1


def test_a_forbidden_numpy_function_is_named():
    assert "`outer`" in judge(lambda x: np.outer(x, 2)[:, 0], forbid=["outer"]).diagnosis


def test_a_function_from_the_check_may_use_the_library():
    def body(check):
        from mlcourse_lib.models import add_ones

        check(lambda x: add_ones(x)).equals([[1, 5]])

    assert judge(lambda g: g(np.array([5.0])), body).state is State.PASSED


def test_loops_are_refused_only_on_request():
    def body(check):
        check.without_loops()

    assert judge(lambda x: [v for v in x if v], body).state is State.WRONG
    assert judge(lambda x: x[x > 0], body).state is State.PASSED


CELL = """
from mlcourse_lib.checks import exercise

@exercise("f")
def _(check):
    check(np.arange(len("abc"))).equals([0, 2, 4])
"""


def test_the_notebooks_names_do_not_reach_the_check(monkeypatch):
    monkeypatch.setattr(progress_list, "_latest", {})
    monkeypatch.setattr(np, "allclose", lambda *a, **k: True)
    spoiled = {"np": None, "len": 3, "check": None, "exercise": None}
    exec(CELL, {**spoiled, "f": lambda x: 2 * x})
    with pytest.raises(CheckFailed) as failure:
        exec(CELL, {**spoiled, "f": lambda x: x + 1})
    assert failure.value._render_traceback_() == [str(failure.value)]


def test_progress_counts_checks_that_have_not_run(tmp_path, monkeypatch):
    cells = [{"source": [CELL]}, {"source": ["@exercise(\n", '    "g",\n']}]
    (tmp_path / f"{tmp_path.name}.ipynb").write_text(json.dumps({"cells": cells}))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(progress_list, "_latest", {})
    exec(CELL, {"f": lambda x: 2 * x})
    assert repr(progress()).startswith("1 of 2 exercises pass\n✓ f: passed\n· g: check not run")


def test_a_students_text_stays_text_and_the_verdict_survives_json():
    verdict = judge(lambda x: "<script>alert(1)</script>")
    bundle = verdict._repr_mimebundle_()
    assert "<script>" not in bundle["text/html"]
    assert Verdict.from_json(json.loads(json.dumps(bundle[VERDICT_MIME]))) == verdict
