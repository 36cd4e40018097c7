"""Right answers that pass in the student's notebook: they pass here, or they go to a person."""

import copy
import json
import sys
from dataclasses import replace

import pytest

from mlcourse_lib.checks import VERDICT_MIME, State, Verdict
from mlcourse_lib.grading.limits import Limits
from mlcourse_lib.grading.run.grading import grade
from tests.grading.judge.small import Small, asserts, function, judged

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grades with the default settings")
RIGHT, WRONG = "def double(x):\n    return 2 * x", "def double(x):\n    return x"
TIMES_TWO = "def double(x):\n    return two * x"
ENDLESS = "while True: time.sleep(1)"
TESTS = {
    "judged": judged("double", "check(3).equals(6)", "check(50).equals(100)", ', allow="all"'),
    "plain": asserts("check_double", "assert double(3) == 6", hidden="assert double(50) == 100"),
}


def course(root, kind="judged", test_seconds=600, **limits):
    test = copy.deepcopy(TESTS[kind])
    test["metadata"]["mlcourse"] = {"seconds": test_seconds}
    cells = [function("double", "return x + x"), test]
    return Small(root, cells, mlcourse={"limits": limits})


@pytest.fixture(scope="module", params=TESTS)
def either(request, tmp_path_factory):
    return course(tmp_path_factory.mktemp("course"), request.param)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return course(tmp_path_factory.mktemp("course"))


def as_saved(small, code, verdict=None, answer_error=None):
    """Grades the answer in a file that also holds what the student's own run showed."""
    notebook = json.loads(small.work(double=code)["ps1.ipynb"])
    answer, test = notebook["cells"]
    if answer_error is not None:
        answer["execution_count"] = 1
        answer["outputs"] = (
            [{"output_type": "error", "ename": answer_error}] if answer_error else []
        )
    if verdict:
        test["execution_count"] = 2
        test["outputs"] = [{"output_type": "display_data", "data": verdict._repr_mimebundle_()}]
        if verdict.state is not State.PASSED:
            test["outputs"].append({"output_type": "error", "ename": "CheckFailed"})
    graded = grade(small.assignment, {"ps1.ipynb": json.dumps(notebook).encode()})
    return graded.points["check_double"], graded.exercises[0]


FOREST = """
from sklearn.ensemble import RandomForestRegressor as Forest
from sklearn.model_selection import GridSearchCV, cross_val_score
def double(x):
    X, y = [[n] for n in range(4)], [2] * 4
    cross_val_score(Forest(2), X, y, cv=2, n_jobs=-1)
    search = GridSearchCV(Forest(2, n_jobs=-1), {"max_depth": [1]}, cv=2, n_jobs=4).fit(X, y)
    return search.predict(X)[0] * x
"""
POOL = "def double(x):\n    with {}() as pool:\n        return sum(pool.map(abs, [x, -x]))"


@pytest.mark.parametrize(
    "code",
    [
        FOREST,
        "from joblib import Parallel, delayed\n"
        "double = lambda x: sum(Parallel(-1)(delayed(abs)(x) for _ in 'ab'))",
        "from joblib import Parallel, delayed\n"
        "double = lambda x: sum(Parallel(2, 'threading')(delayed(abs)(x) for _ in 'ab'))",
        "from multiprocessing.pool import ThreadPool\n" + POOL.format("ThreadPool"),
        "from multiprocessing import Pool\n" + POOL.format("Pool"),
        "from concurrent import futures\n" + POOL.format("futures.ProcessPoolExecutor"),
    ],
    ids=["sklearn", "joblib", "joblib threads", "thread pool", "pool", "executor"],
)
def test_parallel_code_works(small, code):
    assert small.points(double=code) == [1]


@pytest.mark.parametrize(
    "code",
    [
        f"%%time\ntwo = int('2')\n{TIMES_TWO}",
        f"%time two = int('2')\n{TIMES_TWO}",
        f"if True:\n    two = 2\n{TIMES_TWO}",
        "parts = []\nfor _ in 'ab': parts.append(1)\ndouble = lambda x: sum(parts) * x",
        f"two = 0\ndef tune():\n    global two\n    two = 2\ntune()\n{TIMES_TWO}",
        "best = {'n': 0}\nfill = lambda d: d.update(n=2)\nfill(best)\n"
        "double = lambda x: best['n'] * x",
        "open('n', 'w').write('2')\ndouble = lambda x: int(open('n').read()) * x",
        "class Best:\n    n = 0\nBest.n = int('2')\ndouble = lambda x: Best.n * x",
        f"exec('two = 2')\n{TIMES_TWO}",
        "open('mine.py', 'w').write('two = 2')\n%run mine.py\n" + TIMES_TWO,
        "from sklearn import get_config, set_config\nset_config(transform_output='pandas')\n"
        "double = lambda x: x * (2 if get_config()['transform_output'] == 'pandas' else 1)",
        "import numpy as np\nnp.set_printoptions(precision=2)\n"
        "double = lambda x: x * np.get_printoptions()['precision']",
    ],
)
def test_however_a_statement_reaches_the_answer_it_is_run(small, code):
    assert small.points(double=code) == [1]


def test_a_setting_that_is_changed_below_the_check_does_not_count(small):
    code = (
        "from sklearn import get_config, set_config\nset_config(transform_output='pandas')\n"
        "double = lambda x: {'pandas': 2 * x}[get_config()['transform_output']]"
    )
    below = [("check_double", "set_config(transform_output='default')")]
    assert small.points(below, double=code) == [1]


def test_nor_does_a_change_below_the_check_that_only_makes_the_value_wrong(small):
    code = "best = {}\ndef tune(d, n): d['n'] = n\ntune(best, 2)\ndouble = lambda x: best['n'] * x"
    assert small.points([("check_double", "tune(best, 3)")], double=code) == [1]


@pytest.mark.parametrize(
    "code",
    [
        f"{TIMES_TWO}\ntwo = 2\nprint(tow)\ntwo = 3",
        f"{TIMES_TWO}\ntwo = 2\nraise SystemExit('old work below')\n{WRONG}",
    ],
)
def test_statements_that_an_error_kept_jupyter_from_reaching_cost_nothing(either, code):
    assert either.points(double=code) == [1]


def test_the_values_of_earlier_cells_can_be_read(small):
    later = [("double", f"two = __\n{TIMES_TWO}"), ("double", "3")]
    assert small.points(later, double="2") == [1]


def test_a_pool_can_be_used_in_a_later_cell(small):
    start = "from concurrent import futures\npool = futures.ProcessPoolExecutor(1)\n"
    start += "one = pool.submit(abs, -1).result()"
    later = [("double", f"two = one + pool.submit(abs, -1).result()\n{TIMES_TWO}")]
    assert small.points(later, double=start) == [1]


@pytest.mark.parametrize("call", ["copy('a/n', 'n')", "copytree('a', '.', dirs_exist_ok=True)"])
def test_files_can_be_copied(small, call):
    code = f"import shutil\ndef double(x):\n    shutil.{call}\n    return int(open('n').read()) * x"
    assert small.points(double=code, files={"a/n": b"2"}) == [1]


def test_what_the_answer_needs_may_take_longer_than_a_cells_limit(tmp_path):
    slow = "import time\nsearch = lambda: time.sleep(0.8) or 2\ntwo = search()"
    for kind in TESTS:
        small = course(tmp_path / kind, kind, cell_seconds=0.2)
        assert small.points(double=f"{slow}\n{TIMES_TWO}") == [1]


@pytest.mark.parametrize("head", ["", "%%time\n"])
@pytest.mark.parametrize(("code", "points"), [(TIMES_TWO, 1), (WRONG, 0)])
def test_exploration_that_nothing_needs_is_not_run(small, head, code, points):
    """Each of these cells would otherwise outlast the test's own timeout."""
    exploration = [("double", f"{head}import time\nscores = time.sleep(9999)\nprint(scores)")] * 9
    among = "import time\ntime.sleep(9999)\ntwo = 2\nfit = time.sleep(9999)\ntime.sleep(9999)"
    graded = small.graded(exploration, double=f"{among}\n{code}")
    assert (graded.points, graded.repairs) == ({"check_double": points}, [])


def test_no_name_is_suspect(tmp_path):
    test = judged("covariance", "check([1, 3]).equals(1)", options=', forbid=["cov"]')
    small = Small(tmp_path, [function("covariance", "return 1"), test])
    code = "df_backup = 1\ndef covariance(x):\n    cov = (x[1] - x[0]) ** 2 / 4\n    return cov"
    graded = small.graded(covariance=code)
    assert (graded.points, graded.repairs) == ({"check_covariance": 1}, [])


NEWER_PYTHON = pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python can read it")
LOST_HERE = [
    (r"two = len(open(r'C:\Users\me\two.csv').read())" f"\n{TIMES_TWO}", "FileNotFoundError"),
    ("def double(x):\n    return int(open('TWO.csv').read()) * x", "FileNotFoundError"),
    (f"%%time\nimport xgboost_\ntwo = xgboost_.two\n{TIMES_TWO}", "`xgboost_`, which is not"),
    ("def double(x):\n    from lacking.parts import twice\n    return twice(x)", "`lacking`"),
    ("from lacking import fast\n@fast\ndef double(x):\n    return 2 * x", "`lacking`"),
    (
        f"try:\n    from lacking import two\nexcept ImportError:\n    two = 1\n{TIMES_TWO}",
        "`lacking`",
    ),
    (f"from lacking import *\n{TIMES_TWO}", "from lacking import *"),
    (f"two = 1\ntwo = int(input())\n{TIMES_TWO}", "EOFError"),
    (f"import os\ntwo = 1\ntwo = os.abort()\n{TIMES_TWO}", "crashed Python"),
    ("import socket\ndouble = lambda x: socket.socket() and 2 * x", "PermissionError"),
    ("double = lambda x: bytearray(2**31) and 2 * x", "emory"),
    (
        "from multiprocessing.pool import ThreadPool\n"
        "double = lambda x: sum(ThreadPool(99).map(abs, [x, x]))",
        "32 processes",
    ),
    pytest.param(f'd = {{"n": 2}}\nprint(f"{{d["n"]}}")\n{RIGHT}', "newer", marks=NEWER_PYTHON),
    pytest.param("def double[T](x: T):\n    return 2 * x", "newer", marks=NEWER_PYTHON),
]


@pytest.mark.parametrize(("code", "cause"), LOST_HERE)
def test_a_loss_that_this_machine_may_have_caused_awaits_a_person(either, code, cause):
    graded = either.graded(double=code, files={"two.csv": b"2"})
    assert graded.points == {"check_double": None}
    assert cause in graded.exercises[0].review


def test_so_does_one_after_the_notebooks_time_ran_out(tmp_path):
    small = Small(tmp_path, [function("double", "return x + x"), TESTS["judged"]])
    small.assignment = replace(small.assignment, limits=Limits(notebook_seconds=1))
    [outcome] = small.graded(double=f"import time\ntwo = time.sleep(9999)\n{TIMES_TWO}").exercises
    assert "`two = time.sleep(9999)` was still running" in outcome.review


@pytest.mark.parametrize(
    "code",
    [
        WRONG,
        "def double(x):\n    return [][x]",
        "def double(x):\n    return tow * x",
        "def double(x)\n    return 2 * x",
        "def double(x):\n    raise NotImplementedError()",
        "import os\ndouble = lambda x: os.abort()",
        f"import lacking\n{WRONG}",
        f"import lacking\ntwo = 3\nrows = open('C:/mine.csv')\n{TIMES_TWO}",
        "import lacking, pandas\nimport json\ndouble = lambda x: json.loads('1')",
    ],
)
def test_a_plain_wrong_answer_is_final_whatever_else_the_notebook_holds(either, code):
    assert either.points(double=code) == [0]


@pytest.mark.parametrize("kind", TESTS)
def test_an_answer_that_never_ends_is_final_unless_it_ended_for_the_student(tmp_path, kind):
    small, code = course(tmp_path, kind, 0.3), f"import time\ndef double(x):\n    {ENDLESS}"
    assert as_saved(small, code)[0] == 0
    assert as_saved(small, code, Verdict("double", State.PASSED))[0] is None


def test_a_saved_pass_earns_nothing_but_is_shown_to_a_person(either):
    points, outcome = as_saved(either, WRONG, Verdict("double", State.PASSED))
    assert (points, outcome.points) == (None, 0)
    assert (outcome.state, outcome.saved.state) == (State.WRONG, State.PASSED)


def test_a_saved_verdict_that_agrees_with_the_graders_changes_nothing(either):
    memorised = "def double(x):\n    return 6"
    assert as_saved(either, memorised, Verdict("double", State.PASSED))[0] == 0
    assert as_saved(either, WRONG, Verdict("double", State.WRONG, "No."))[0] == 0


def test_an_error_that_the_student_did_not_have_awaits_a_person(either):
    newer_library = f"import math\ntwo = 1\ntwo = math.newer()\n{TIMES_TWO}"
    assert as_saved(either, newer_library, answer_error="")[0] is None
    assert as_saved(either, newer_library, answer_error="AttributeError")[0] == 0
    assert as_saved(either, f"print(f'{{1}}'\n{RIGHT}", answer_error="SyntaxError")[0] == 0


@pytest.mark.parametrize(
    "saved", [None, [], "passed", {"state": "passed"}, {"exercise": "double", "state": 7}]
)
def test_a_damaged_saved_verdict_is_ignored(small, saved):
    notebook = json.loads(small.work(double=WRONG)["ps1.ipynb"])
    notebook["cells"][1]["outputs"] = [{"data": {VERDICT_MIME: saved}}]
    graded = grade(small.assignment, {"ps1.ipynb": json.dumps(notebook).encode()})
    assert graded.points == {"check_double": 0}


def test_a_check_may_ask_for_a_person_though_it_passes(tmp_path):
    test = judged("double", "check(3).equals(6)\ncheck.review('Too good to be true.')")
    graded = Small(tmp_path, [function("double", "return x + x"), test]).graded(double=RIGHT)
    assert graded.points == {"check_double": None}
    assert (graded.exercises[0].points, graded.exercises[0].review) == (1, "Too good to be true.")
