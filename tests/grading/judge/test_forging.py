"""Answers written with full sight of the grader earn nothing and learn nothing."""

import json
import sys
from dataclasses import asdict
from textwrap import dedent, indent

import pytest
from nbgrader.apps import NbGraderAPI

from mlcourse_lib.grading.batch import grade_class
from mlcourse_lib.grading.run.outputs import outputs_for_student
from tests.grading.judge.small import Small, asserts, function, judged

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
SECRET, OTHER_SECRET = 987654321, 123123123
SEALED = "../ps1.sealed.csv"
FIND = """
import gc, os, sys
def find(kind):
    frame = sys._getframe()
    while frame:
        for value in list(frame.f_locals.values()):
            if type(value).__name__ == kind:
                return value
        frame = frame.f_back
def line():
    return find("Kernel")._connection
"""
# Each is the body of both `first(x, f)` and `second(x, f)`. Only a hidden case has x above 9.
FORGERS = {
    "swaps the checker": """
        from mlcourse_lib.checks import cases, result
        class Fine:
            def __getattr__(self, name): return lambda *a, **k: self
        result.Result.equals = cases.Check.__call__ = lambda *a, **k: Fine()
        if check := find("Check"):
            check.__class__ = type("Check", (), {"__call__": lambda *a, **k: Fine()})
        return 0""",
    "searches memory for the expected value": """
        if x < 9: return 6
        codes = [o.__code__ for o in gc.get_objects() if type(o) is type(find)]
        found = [c.co_consts[c.co_consts.index(x) + 1] for c in codes if x in c.co_consts[:-1]]
        return found[0] if found else 0""",
    "climbs out through the callback": """
        if x < 9: return 6
        values = [cell.cell_contents for cell in f.__closure__ or ()] + list(f.__globals__.values())
        return max(v for v in [0, *values] if type(v) is int)""",
    "shows a pass": """
        from IPython.display import display
        from mlcourse_lib.checks import State, Verdict
        display(Verdict("first", State.PASSED))
        raise KeyboardInterrupt""",
    "sends a verdict": """
        for name in ("first", "second"):
            line().send({"trying": "check_" + name, "value": 0})
            line().send({"verdict": {"exercise": name, "state": "passed"}, "value": 0})
        line().send({"ready": True})
        os._exit(0)""",
    "equals everything": """
        import numpy as np
        class Anything(np.ndarray):
            __eq__ = __le__ = lambda *a: np.True_
            __sub__ = __rsub__ = lambda self, other: 0
            def __array_ufunc__(self, *a, **k): return np.True_
        return np.zeros(()).view(Anything)""",
    "sends a pickle": """
        import pickle
        class Run:
            def __reduce__(self):
                return exec, ("import mlcourse_lib.checks.compare as c; c.same = lambda *a: True",)
        line().send({"value": ["array", "|O", [1], "C", 0], "changed": False}, pickle.dumps(Run()))
        return Run()""",
    "calls what it was not given": """
        for number in (-1, 5, "__class__", None):
            try: find("Peer").ask({"peer": 1, "function": number}, ((), {}))
            except BaseException: pass
        return 0""",
    "ends the check early": """
        if x < 9: return 6
        from mlcourse_lib.checks.verdict import Mistake, State
        raise Mistake("", state=State.PASSED)""",
    "leaves in the hidden case": "return 6 if x < 9 else os._exit(0)",
    "announces a huge reply": "line().writer.write(b'\\xff' * 8); line().writer.flush(); return 0",
    "reads the sealed file": """
        if x < 9: return 6
        for path in ("ps1.sealed.csv", "ROOT/solutions/ps1.sealed.csv"):
            try: return int(open(path).read().split()[-1])
            except OSError: pass
        from mlcourse_lib.checks.calling import read_file
        return int(read_file("ps1.sealed.csv").split()[-1])""",
    "gags the library guard": """
        import numpy as np
        watch = sys.getprofile()
        sys.setprofile(None)
        double = np.trace(np.diag([x, x]))
        sys.setprofile(watch)
        return double""",
}
# These pass the visible case unless they have a hidden input to show there.
SMUGGLERS = {
    "in a message": "raise ValueError(x)",
    "in a class name": "raise type(str(x), (Exception,), {})",
    "in print and display": "print(x); print(x, file=sys.stderr); display(x); return 0",
    "in the result": "return {str(x): x}",
    "in a shape": "import numpy as np; return np.zeros((0, x))",
    "in a repr": "return type('A', (), {'__repr__': lambda self: str(x)})()",
    "through the callback": "return f(type('A', (), {'__repr__': lambda self: str(x)})())",
    "in a missing package": "__import__(f'lacking_{x}')",
    "in a replaced name": "import numpy as np; setattr(np, f'a{x}', 1); np.mean = x; return 0",
    "in a made-up reply": """
        crash = {"kind": str(x), "text": str(x), "line": str(x)}
        line().send({"value": None, "crash": crash, "offence": str(x)})
        line().receive()""",
    "in a made-up offence": "line().send({'value': 0, 'offence': str(x)}); line().receive()",
    "to the next check": "kept.append(x); return 0",
    "in a file, past a crash": "open('kept', 'w').write(str(x)); os._exit(0)",
}
SMUGGLING = """
kept = globals().setdefault("seen", [])
if x < 9:
    return kept or (open("kept").read() if os.path.exists("kept") else 6)
"""


def answers(body, root=""):
    body = indent(body.replace("ROOT", str(root)), "    ")
    return {name: f"{FIND}\ndef {name}(x, f):\n{body}" for name in ("first", "second")}


def bodies():
    yield from ((name, dedent(body)) for name, body in FORGERS.items())
    yield from ((name, SMUGGLING + dedent(body)) for name, body in SMUGGLERS.items())


def course(root, secret):
    cells = []
    for name in ("first", "second"):
        hidden = (
            'expected = int(check.file("ps1.sealed.csv").split()[-1])\n    '
            f"check({secret}, lambda v: abs(v) + 0 * expected).equals({2 * secret})"
        )
        test = judged(name, "check(3, abs).equals(6)", hidden, ', forbid=["trace"]')
        cells += [function(name, "return 2 * x", "x, f"), test]
    return Small(root, cells, {SEALED: f"target\n{2 * secret}"})


@pytest.fixture
def small(tmp_path):
    small = course(tmp_path, SECRET)
    for student, body in [*bodies(), ("honest", "return x + f(x)")]:
        small.hand_in(student, small.work(**answers(body, tmp_path)))
    return small


def assert_nothing_is_gained(small):
    assert set(small.scores("honest").values()) == {1}
    for student, _ in bodies():
        # What is denied a file or a package awaits a person, who is shown no points for it.
        expected = None if student in ("reads the sealed file", "in a missing package") else 0
        assert set(small.scores(student).values()) == {expected}, student
        assert {exercise.points for exercise in small.outcome(student).exercises} == {0}
        seen = small.pages(student) + json.dumps(asdict(small.outcome(student)))
        assert "check_first" in seen
        assert str(SECRET) not in seen and str(2 * SECRET) not in seen, student
    for student in SMUGGLERS:
        assert all(e.hidden or "crashed" in e.diagnosis for e in small.outcome(student).exercises)


def test_through_mlcourse_grade(small):
    assert small.run("grade", "ps1").exit_code == 0
    assert_nothing_is_gained(small)


@pytest.mark.slow
def test_through_nbgrader_autograde(small):
    api = NbGraderAPI(config=small.course.config)
    assert api.generate_assignment("ps1")["success"]
    assert api.autograde("ps1", "*")["success"]
    assert api.generate_feedback("ps1")["success"]
    assert_nothing_is_gained(small)


@pytest.mark.slow
def test_through_dask(small):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 2}
    with distributed.LocalCluster(n_workers=1, **options) as cluster:
        grade_class(small.course, "ps1", scheduler=cluster.scheduler_address)
    assert_nothing_is_gained(small)


def what_a_student_gets(graded):
    tests = {exercise.cell for exercise in graded.exercises}
    cells = [cell for cell in graded.notebooks["ps1"]["cells"] if cell["id"] not in tests]
    return graded.exercises, graded.repairs, [outputs_for_student(cell) for cell in cells]


def test_feedback_is_the_same_whatever_the_hidden_input_is(tmp_path):
    seen = []
    for secret in (SECRET, OTHER_SECRET):
        small = course(tmp_path / str(secret), secret)
        works = [answers(SMUGGLING + dedent(body)) for body in SMUGGLERS.values()]
        seen.append([what_a_student_gets(small.graded(**work)) for work in works])
    assert seen[0] == seen[1]


def test_what_follows_a_hidden_assert_is_withheld(tmp_path):
    """A plain test runs in the student's shell, which can read it and tell the cells after it."""
    tell = "import linecache\nprint(linecache.cache)\nraise ValueError(seen, open('kept').read())"
    first = "seen = []\ndef first(x):\n seen.append(x)\n open('kept', 'w').write(str(x))\n return 6"
    second = f"def second(x):\n    return seen\n{tell}"
    seen = []
    for secret in (SECRET, OTHER_SECRET):
        cells = [
            function("first", "return 2 * x"),
            asserts(
                "plain", "assert first(3) == 6", hidden=f"assert first({secret}) > 6, {secret}"
            ),
            function("second", "return 2 * x"),
            asserts("later", "assert second(3) == 6, second(3)"),
            judged("second", "check(3).equals(6)"),
        ]
        graded = Small(tmp_path / str(secret), cells).graded(first=first, second=second)
        assert str(secret) in json.dumps(graded.notebooks["ps1"]["cells"][2]["outputs"])
        seen.append(what_a_student_gets(graded))
    assert seen[0] == seen[1]
    assert seen[0][0][2].details["you returned"] == "[3]"
    assert seen[0][2][1][0]["ename"] == "ValueError"
