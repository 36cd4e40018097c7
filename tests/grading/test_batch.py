"""Grading again: what is skipped, what is redone, and what survives."""

import copy
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.batch import grade_class
from mlcourse_lib.grading.record.class_grades import read_class_grades
from mlcourse_lib.grading.run import launcher, start
from tests.grading.classroom import EXERCISES, NAME, WRONG_COST, Classroom, Work

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grades with the default settings")
KEPT = ("title", "setup", "cost", "check_cost", "gradient", "check_gradient", "explain")


@pytest.fixture
def room(tmp_path):
    """No nbgrader_config.py, as with an installed package, and only two exercises."""
    room = Classroom(tmp_path)
    room.edit_source(lambda cells: [cells.remove(c) for c in list(cells) if c["id"] not in KEPT])
    room.hand_in("ada", short())
    room.hand_in("bo", short().write("cost", WRONG_COST))
    return room


def short():
    work = Work(EXERCISES[:2])
    return work.delete(*(cell["id"] for cell in list(work.cells) if cell["id"] not in KEPT))


def mark(room, student, points, comment):
    with room.course.gradebook() as gradebook:
        grade = gradebook.find_grade("explain", NAME, NAME, student)
        grade.manual_score, grade.needs_manual_grade = points, False
        gradebook.find_comment("explain", NAME, NAME, student).manual_comment = comment
        gradebook.db.commit()


def essay_mark(room, student):
    with room.course.gradebook() as gradebook:
        grade = gradebook.find_grade("explain", NAME, NAME, student)
        return grade.manual_score, grade.needs_manual_grade


def test_only_changed_or_lost_work_is_graded_again(room):
    assert "2 graded, 0 unchanged" in room.grade().output
    assert "0 graded, 2 unchanged" in room.grade().output
    room.hand_in("bo", short())
    assert "1 graded, 1 unchanged" in room.grade().output
    assert room.scores("bo")["check_cost"] == 1
    with room.course.gradebook() as gradebook:
        gradebook.remove_submission(NAME, "ada")
    assert "1 graded, 1 unchanged" in room.grade().output
    assert "1 graded, 0 unchanged" in room.grade("--force", "--student", "bo").output


def test_marks_survive_changed_tests_and_are_flagged_when_the_answer_changes(room):
    room.grade()
    mark(room, "ada", 3, "Good, but what of $\\beta$?")
    mark(room, "bo", 2, "Thin.")

    def add_one_test_and_remove_another(cells):
        extra = copy.deepcopy(next(cell for cell in cells if cell["id"] == "check_cost"))
        extra.update(id="plain", source="assert cost(np.eye(1), np.ones(1), np.ones(1)) == 0\n0.5")
        extra["metadata"]["nbgrader"]["grade_id"] = "plain"
        cells[:] = [*(cell for cell in cells if cell["id"] != "check_gradient"), extra]

    room.edit_source(add_one_test_and_remove_another)
    room.hand_in("bo", short().write("explain", "Second thoughts."))
    assert "2 graded" in room.grade().output
    assert room.scores("ada") == {"check_cost": 1, "plain": 0.5, "explain": None}
    assert essay_mark(room, "ada") == (3, False)
    assert essay_mark(room, "bo") == (2, True)
    assert "4.5 / 6<" in room.page("ada")
    assert "Good, but what of" in room.page("ada")
    assert list((room.root / "grading" / "backups").iterdir())


def test_a_damaged_resubmission_keeps_no_earlier_score(room):
    room.grade()
    mark(room, "ada", 3, "Good.")
    room.hand_in("ada", b"{")
    assert room.grade().exit_code == 1
    assert set(room.scores("ada").values()) == {None}
    assert not room.course.autograded("ada", NAME).exists()
    room.hand_in("ada", short())
    assert room.grade().exit_code == 0
    assert essay_mark(room, "ada") == (3, False)


def test_a_link_to_the_solution_is_not_followed(room):
    notebook = room.course.submitted("bo", NAME) / f"{NAME}.ipynb"
    notebook.unlink()
    notebook.symlink_to(room.course.source(NAME))
    assert "bo: No notebook" in room.grade().output


def test_an_answer_can_neither_read_the_solutions_nor_write_the_gradebook(room):
    gradebook = room.root / "grading" / "gradebook.db"
    room.hand_in("ada", short().begin("cost", f"open('{room.course.source(NAME)}').read()"))
    room.hand_in("bo", short().begin("cost", f"open('{gradebook}', 'wb').close()"))
    room.grade()
    for student in ("ada", "bo"):
        assert room.scores(student) == {"check_cost": None, "check_gradient": 1, "explain": None}
        assert "PermissionError" in room.outcome(student).exercises[0].diagnosis


def test_faulty_tests_do_not_pass_for_wrong_answers(room):
    def spoil(cell_id):
        room.edit_source(
            lambda cells: next(c for c in cells if c["id"] == cell_id).update(source="x")
        )

    room.grade()
    spoil("check_cost")
    with pytest.raises(CourseError, match="Nothing was graded(.|\n)*check_cost"):
        room.grade()
    assert [s.score for s in read_class_grades(room.course, NAME).students] == [None, None]
    assert room.scores("ada")["check_gradient"] == 1


def test_without_confinement_grading_stops_and_names_the_setting(room, monkeypatch):
    for module in (launcher, start):
        monkeypatch.setattr(module, "CAN_FORK", False)
    with pytest.raises(CourseError, match=r"c\.Grading\.allow_unconfined = True"):
        room.grade()
    config = room.root / "nbgrader_config.py"
    config.write_text("c.Grading.allow_unconfined = True", encoding="utf-8")
    room.hand_in("bo", short().begin("cost", "import os\nos._exit(0)"))
    room.grade("--student", "bo")
    assert room.scores("bo") == {"check_cost": 0, "check_gradient": 1, "explain": None}


@pytest.mark.parametrize(
    "line", ["c.Grading.cell_second = 3", "c.Grading.memory_mb = 'lots'", "c.("]
)
def test_a_mistyped_setting_is_refused(room, line):
    (room.root / "nbgrader_config.py").write_text(line, encoding="utf-8")
    with pytest.raises(CourseError, match="nbgrader_config.py"):
        room.grade()


def test_two_runs_at_once_grade_each_submission_once(room):
    with ThreadPoolExecutor(2) as pool:
        summaries = list(pool.map(lambda _: grade_class(room.course, NAME), range(2)))
    assert sorted(summary.skipped for summary in summaries) == [[], ["ada", "bo"]]
    assert [room.scores(student)["check_cost"] for student in ("ada", "bo")] == [1, 0]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_killed_run_leaves_nothing_running_and_resumes(room, tmp_path_factory):
    temporary = tmp_path_factory.mktemp("temporary")
    # Scores are committed every two seconds, so bo's pause makes sure that his are.
    room.hand_in("bo", short().add("import time\ncost.pause = time.sleep(2.5)"))
    waits = "import time\ncost.pause = open('last', 'w').close() or time.sleep(9999)"
    room.hand_in("cy", short().add(waits))
    command = [sys.executable, "-m", "mlcourse_lib", "grade", NAME, "--jobs", "1"]
    environment = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen(command, cwd=room.root, env=environment) as run:
        try:
            wait_until(lambda: list(temporary.glob("*/*/last")) and room.outcome("bo"))
            family = psutil.Process(run.pid).children(recursive=True)
        finally:
            run.kill()
    wait_until(lambda: all(map(has_ended, family)))
    room.hand_in("cy", short())
    assert list(temporary.glob("mlcourse-*")) == []
    assert "1 graded, 2 unchanged" in room.grade().output
    assert room.scores("cy") == room.scores("ada")


def test_a_cluster_that_loses_a_worker_gives_the_same_scores(room):
    distributed = pytest.importorskip("distributed")
    students = [f"student {number}" for number in range(6)]
    for number, student in enumerate(students):
        work = short().add("import time\ncost.pause = time.sleep(0.5)")
        room.hand_in(student, work.write("cost", WRONG_COST) if number % 2 else work)
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **options) as cluster:
        killed = []

        def lose_a_busy_worker(done, total):
            busy = [w.name for w in cluster.scheduler.workers.values() if w.processing]
            if done >= 2 and busy and not killed:
                killed.append(cluster.workers[busy[0]].pid)
                psutil.Process(killed[0]).kill()

        address = cluster.scheduler_address
        grade_class(room.course, NAME, scheduler=address, on_progress=lose_a_busy_worker)
    assert killed
    assert [room.scores(student)["check_cost"] for student in students] == [1, 0] * 3
    assert {room.scores(student)["check_gradient"] for student in students} == {1}
