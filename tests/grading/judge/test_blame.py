"""A student is never charged for what is not their mistake."""

import copy
import csv
import json
import sys
from itertools import count
from types import SimpleNamespace

import pytest

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.record.class_grades import read_class_grades
from mlcourse_lib.grading.run import watchdog
from mlcourse_lib.grading.run.scratch import ScratchFolder
from tests.grading.judge.small import Small, asserts, function, judged, run_in
from tests.grading.term.stored import stored_course

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grades with the default settings")
RIGHT = "def double(x):\n    return 2 * x"
SETTINGS = "c.Grading.disk_mb = 20"
KINDS = {
    "judged": judged("double", "check(3).equals(6)", "check(50).equals(100)"),
    "plain": asserts("check_double", "assert double(3) == 6", hidden="assert double(50) == 100"),
}


@pytest.fixture(scope="module", params=KINDS)
def either(request, tmp_path_factory):
    cells = [function("double", "return x + x"), KINDS[request.param]]
    return Small(tmp_path_factory.mktemp("course"), cells, settings=SETTINGS)


@pytest.fixture
def small(tmp_path):
    return Small(tmp_path, [function("double", "return x + x"), KINDS["judged"]], settings=SETTINGS)


@pytest.mark.parametrize(
    "above",
    [
        "n = int(input())",
        "data = open('C:/Users/me/mine.csv').read()",
        "print(double(1))",
        "raise NotImplementedError()",
        "exit()",
        "import os\n" + "os.abort()\n" * 4,
        "import not_a_package\nnot_a_package.go()",
        "from tqdm.auto import tqdm\nfor _ in tqdm(range(3)): pass",
    ],
)
def test_the_rest_of_a_cell_still_runs(either, above):
    assert either.points(double=f"two = 2\n{above}\ndef double(x):\n    return two * x") == [1]


@pytest.mark.parametrize("module", ["tqdm", "tqdm.notebook"])
def test_an_answer_may_show_its_progress(either, module):
    code = f"from {module} import tqdm\ndef double(x):\n    return sum(2 for _ in tqdm(range(x)))"
    assert either.points(double=code) == [1]


@pytest.mark.parametrize("kind", KINDS)
def test_an_endless_statement_is_left_out(tmp_path, kind):
    test = copy.deepcopy(KINDS[kind])
    test.metadata["mlcourse"] = {"seconds": 600}
    cells = [function("double", "return x + x"), test]
    small = Small(tmp_path, cells, settings="c.Grading.cell_seconds = 0.5")
    assert small.points(double=f"while True: pass\n{RIGHT}") == [1]


def test_the_instructor_is_asked_to_look(small):
    small.hand_in("ada", small.work(double="import lacking\ndouble = lambda x: lacking.f(x)"))
    assert "`lacking`" in small.run("grade", "ps1").output.partition("To mark by hand")[2]
    assert [s.status for s in read_class_grades(small.course, "ps1").students] == ["awaiting marks"]
    assert "lacking" in small.pages("ada")


@pytest.mark.parametrize(
    "below", ["settings['n'] = 3", "settings = None", "def twice(x): return 0", "del double"]
)
def test_later_cells_do_not_undo_an_answer(either, below):
    code = (
        "settings = {'n': 2}\ndef twice(x): return settings['n'] * x\ndouble = lambda x: twice(x)"
    )
    assert either.points([("check_double", below)], double=code) == [1]


@pytest.mark.parametrize("place", ["notebook", "cell", "config"])
def test_one_assignment_or_test_may_have_limits_of_its_own(tmp_path, place):
    test = judged("double", "check(3).equals(6)")
    options = {"settings": "c.Grading.cell_seconds = 0.1\n"}
    if place == "notebook":
        options["mlcourse"] = {"limits": {"cell_seconds": 600}}
    elif place == "cell":
        test.metadata["mlcourse"] = {"seconds": 600}
    else:
        options["settings"] += "c.Grading.assignments = {'ps1': {'cell_seconds': 600}}"
    small = Small(tmp_path, [function("double", "return x + x"), test], **options)
    assert small.points(double="import time\ndouble = lambda x: time.sleep(0.6) or 2 * x") == [1]


def test_a_mistyped_limit_is_refused(tmp_path):
    with pytest.raises(CourseError, match="seconds is not one of"):
        Small(tmp_path, [KINDS["judged"]], mlcourse={"limits": {"seconds": 9}})


def test_files_that_were_deleted_but_are_held_open_count(tmp_path):
    small = Small(tmp_path, [function("double", "return x + x"), KINDS["plain"]], settings=SETTINGS)
    hoard = (
        "import tempfile\nheld = [tempfile.TemporaryFile() for _ in range(6)]\n"
        "for file in held: file.write(bytes(10**7))"
    )
    graded = small.graded(double=f"{hoard}\n{RIGHT}")
    assert graded.points == {"check_double": 1}
    assert "more than 20 MB of files" in graded.repairs[0]


def test_so_do_those_that_a_function_holds(either):
    hoard = """
def double(x):
    import tempfile, time
    held = [tempfile.TemporaryFile() for _ in range(6)]
    for file in held:
        file.write(bytes(10**7))
    time.sleep(99)
    return 2 * x
"""
    [exercise] = either.graded(double=hoard).exercises
    assert "more than 20 MB of files" in exercise.diagnosis


def test_a_full_disk_gives_no_lasting_zero(small, monkeypatch):
    small.hand_in("ada", small.work(double="def double(x):\n    raise OSError(28, 'No space')"))
    monkeypatch.setattr(ScratchFolder, "free", lambda self: 1000)
    assert "nearly full" in small.run("grade", "ps1").output
    assert [s.status for s in read_class_grades(small.course, "ps1").students] == ["not graded"]
    monkeypatch.undo()
    assert "1 graded" in small.run("grade", "ps1").output


def test_time_during_which_the_grader_is_suspended_costs_nothing(tmp_path, monkeypatch):
    cells = [function("double", "return x + x"), KINDS["judged"]]
    small = Small(tmp_path, cells, settings="c.Grading.cell_seconds = 600")
    an_hour_at_each_look = SimpleNamespace(monotonic=count(0, 3600).__next__)
    monkeypatch.setattr(watchdog, "time", an_hour_at_each_look)
    assert small.points(double="import time\ndouble = lambda x: time.sleep(0.1) or 2 * x") == [1]


def test_grades_stay_current_until_something_that_decides_them_changes(small):
    small.hand_in("ada", small.work(double=RIGHT))
    small.run("grade", "ps1")
    path = small.folder / "ps1.ipynb"

    def score_after(edit):
        notebook = json.loads(path.read_bytes())
        edit(notebook)
        path.write_text(json.dumps(notebook, indent=3), encoding="utf-8")
        return read_class_grades(small.course, "ps1").students[0].score

    def open_and_run(notebook):
        notebook["metadata"]["language_info"] = {"name": "python", "version": "3.13.1"}
        for cell in notebook["cells"]:
            cell["metadata"]["tags"], cell["execution_count"] = [], 4
            cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "ran"}]
        notebook["cells"].append(
            {"cell_type": "markdown", "id": "x", "metadata": {}, "source": "Hi"}
        )

    assert score_after(open_and_run) == 1
    (small.folder.parent / "ps1.sealed.csv").touch()
    assert score_after(len) is None
    (small.folder.parent / "ps1.sealed.csv").unlink()
    assert score_after(len) == 1
    assert score_after(lambda notebook: notebook["cells"][1]["source"].append("\n    pass")) is None


@pytest.mark.parametrize("is_graded_again", [False, True])
def test_a_class_that_the_first_version_stored_exports_the_same(tmp_path, is_graded_again):
    stored_course(tmp_path)

    def rows(path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return {r["student_id"]: (r["score"], r["status"]) for r in csv.DictReader(file)}

    for name in ("01_doubling", "02_halving"):
        if is_graded_again:
            run_in(tmp_path, "grade", name)
        run_in(tmp_path, "export", name, "-o", "now.csv")
        assert rows(tmp_path / "now.csv") == rows(tmp_path / "exported" / f"{name}.csv")
