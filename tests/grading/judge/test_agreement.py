"""The judge gives the verdict that the same check gives inside a notebook."""

import io
import sys
from contextlib import redirect_stdout
from itertools import zip_longest

import pytest

from mlcourse_lib.checks.runner import declared_in
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.model import Kind
from mlcourse_lib.grading.assignment.source import read_assignment
from mlcourse_lib.grading.run.execute import execute
from mlcourse_lib.grading.run.grading import try_model_solution
from mlcourse_lib.grading.run.job import Cell, Job, Role
from mlcourse_lib.grading.standard.answers import load_answers
from mlcourse_lib.grading.verification.exercise import compile_answer
from tests.course import ASSIGNMENTS, ROOT
from tests.grading.judge.small import Small, function, judged

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grades with the default settings")


@pytest.mark.parametrize(
    "name",
    [n if n == "01_regression" else pytest.param(n, marks=pytest.mark.slow) for n in ASSIGNMENTS],
)
def test_on_every_made_up_answer(name):
    assignment = read_assignment(ROOT / "solutions" / name)
    try_model_solution(assignment)
    setup = next(slot.solution for slot in assignment.slots if slot.kind is Kind.GIVEN)
    tests = {slot.exercise: slot.solution for slot in assignment.slots if slot.exercise}
    answers = load_answers(ROOT, name)
    for row in zip_longest(*([a for a in answers if a.exercise == e] for e in tests)):
        cells, expected = [Cell("setup", Role.GIVEN, setup)], {}
        for answer in filter(None, row):
            exercise, namespace = answer.exercise, {"__name__": "__main__"}
            cells += [
                Cell(f"answer {exercise}", Role.STUDENT, answer.source),
                Cell(exercise, Role.TEST, tests[exercise], exercise),
            ]
            with redirect_stdout(io.StringIO()):
                exec(compile_answer(f"{setup}\n{answer.source}"), namespace)
                verdict = declared_in(tests[exercise]).judge(namespace, files=assignment.files)
                expected[exercise] = answer.label, verdict
        [results] = execute(Job([cells], files=assignment.files, judges_files=assignment.files))
        for exercise, (label, verdict) in expected.items():
            got = results[exercise].verdict
            assert (got.state, got.share) == (verdict.state, verdict.share), (exercise, label)
            # The advice on a crash comes from its values, which a hidden case does not keep.
            if not (got.hidden and "stopped with" in got.diagnosis):
                assert got.diagnosis == verdict.diagnosis, (exercise, label)


@pytest.mark.parametrize(
    ("check", "right", "wrong"),
    [
        (
            "check(lambda g: lambda v: g(v) + 1).equals(7)",
            "return x(lambda v: 2 * v)(3)",
            "return 6",
        ),
        ("check(2).satisfies(lambda f: f(4) == 8, 'No.')", "return lambda v: x * v", "return abs"),
        (
            "r = np.random.default_rng(1); check(r).equals(np.random.default_rng(1).random())\n"
            "check(r).equals(np.random.default_rng(1).random(2)[1])",
            "return x.random()",
            "import copy; return copy.deepcopy(x).random()",
        ),
        (
            "check(lambda v: 1 / v).equals(-1)",
            "try: return x(0)\n    except ZeroDivisionError: return -1",
            "return x(0)",
        ),
        (
            "check(lambda v: v or check.fail('Not with 0.')).equals(1)",
            "return x(1)",
            "try: x(0)\n    except BaseException: return 1",
        ),
        (
            "import pandas as pd\nt = pd.read_csv(__import__('io').BytesIO(check.file('t.csv')))\n"
            "check(t).satisfies(lambda s: s.to_dict() == {'a': 4, 'b': 2}, 'No.')",
            "x['n'] += 0; return x.groupby('k').n.sum()",
            "return x.n",
        ),
    ],
)
def test_functions_generators_and_tables_go_both_ways(tmp_path, check, right, wrong):
    files = {"t.csv": "k,n\na,1\nb,2\na,3"}
    small = Small(tmp_path, [function("f", right), judged("f", check)], files)
    assert small.points(f=f"def f(x):\n    {right}", files={"t.csv": b"k,n\na,0"}) == [1]
    assert small.points(f=f"def f(x):\n    {wrong}") == [0]


def test_shares_and_measures_reach_the_outcome(tmp_path):
    check = (
        "check.measure(score=check(1).value)\nwith check.part('two', 0.25):\n    check(2).equals(4)"
    )
    small = Small(tmp_path, [function("f", "return 2 * x"), judged("f", check)])
    [exercise] = small.graded(f="def f(x):\n    return 7").exercises
    assert (exercise.points, exercise.share, exercise.measures) == (0.75, 0.75, {"score": 7})


def test_a_check_that_hands_over_an_object_is_told_so(tmp_path):
    small = Small(tmp_path, [function("f", "return 1"), judged("f", "check(object()).equals(1)")])
    with pytest.raises(CourseError, match="hands the answer a `object`"):
        try_model_solution(small.assignment)
