import shutil
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from functools import cache

import pytest
from typer.testing import CliRunner

from mlcourse_lib.cli import build_app
from mlcourse_lib.grading import batch
from mlcourse_lib.grading.batch import grade_class
from mlcourse_lib.grading.course import open_course
from mlcourse_lib.grading.demo.made_up import zipped
from mlcourse_lib.grading.intake.collecting.collect import collect
from mlcourse_lib.grading.releasing import release
from tests.grading.term.tiny import NAME, OTHER, SQUARES, work, write_course

CONFIG = "c = get_config()\nc.Grading.allow_unconfined = True\n"


@pytest.fixture(scope="session")
def released_root(tmp_path_factory):
    root = tmp_path_factory.mktemp("released")
    write_course(root)
    (root / "nbgrader_config.py").write_text(CONFIG, encoding="utf-8")
    release(open_course(root), [NAME, OTHER])
    return root


@pytest.fixture(scope="session")
def graded_root(released_root, tmp_path_factory):
    """Ada is right and wrote an answer; Bob and Cy square; Di's file is cut short; Ed is absent."""
    root = shutil.copytree(released_root, tmp_path_factory.mktemp("graded") / "course")
    course = open_course(root)
    files = {
        "Week 1_ada_attempt_2027-03-27-23-59-10_a.ipynb": work(course, essay="It just does."),
        "Week 1_bob_attempt_2027-03-27-12-00-00_a.ipynb": work(course, SQUARES),
        "Week 1_007_attempt_2027-03-27-12-00-00_a.ipynb": work(course, SQUARES),
        "Week 1_di_attempt_2027-03-27-12-00-00_a.ipynb": work(course)[:200],
    }
    (root / "download.zip").write_bytes(zipped(files))
    (root / "roster.csv").write_text(
        'id,name\nada,"King, Jr."\nbob,=1+1\n007,<script>Cy</script>\ndi,Di\ned,Ed\n',
        encoding="utf-8",
    )
    collect(course, NAME, root / "download.zip", root / "roster.csv")
    grade_class(course, NAME, jobs=1)
    return root


class RememberingPool:
    """Runs each distinct submission once, for real. These tests are about all that comes after."""

    results = {}

    def __init__(self, start):
        self.start = cache(start)

    def width(self):
        return 1

    def submit(self, function, assignment, *files, **options):
        own = [sorted(item for item in f.items() if item[0] != "timestamp.txt") for f in files]
        key = (function, assignment.digest, repr(own))
        if key not in self.results:
            self.results[key] = self.start().submit(function, assignment, *files, **options)
        future, done = Future(), self.results[key]
        if error := done.exception():
            future.set_exception(error)
        else:
            future.set_result(done.result())
        return future


@pytest.fixture(autouse=True)
def remembered_runs(monkeypatch):
    real = batch.local_pool

    @contextmanager
    def local_pool(*arguments, **options):
        with ExitStack() as stack:
            yield RememberingPool(lambda: stack.enter_context(real(*arguments, **options)))

    monkeypatch.setattr(batch, "local_pool", local_pool)


def _enter(root, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(root, tmp_path / "course"))
    return open_course(tmp_path / "course")


@pytest.fixture
def course(released_root, tmp_path, monkeypatch):
    return _enter(released_root, tmp_path, monkeypatch)


@pytest.fixture
def graded(graded_root, tmp_path, monkeypatch):
    return _enter(graded_root, tmp_path, monkeypatch)


@pytest.fixture(scope="session")
def mlcourse():
    app = build_app()

    def run(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output

    return run
