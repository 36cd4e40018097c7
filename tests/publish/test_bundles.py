"""What leaves the instructor's hands: the handout, the wheel, and a folder made by `init`."""

import os
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

from mlcourse_lib import layout
from tests.cli import mlcourse
from tests.course import ASSIGNMENTS, LESSONS, ROOT
from tests.secrets import secrets_in, secrets_in_archive, text_of

NOTEBOOKS = sorted(
    [f"course/{name}.ipynb" for name in LESSONS]
    + [f"exercises/{name}/{name}.ipynb" for name in ASSIGNMENTS]
)


@pytest.fixture(scope="module")
def untidy_course(tmp_path_factory):
    """The instructor has solved the exercises in place, and left copies about."""
    root = tmp_path_factory.mktemp("instructor")
    shutil.copytree(ROOT / "course", root / "course")
    for copy in ("solutions", "exercises", "course/answers", "course/.ipynb_checkpoints"):
        shutil.copytree(ROOT / "solutions", root / copy)
    return root


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    (path,) = WheelBuilder(str(ROOT)).build(
        directory=str(tmp_path_factory.mktemp("dist")), versions=["standard"]
    )
    with ZipFile(path) as archive:
        yield archive


def notebooks(archive, prefix):
    return sorted(n.removeprefix(prefix) for n in archive.namelist() if n.endswith(".ipynb"))


def run_from(package_folder, *arguments, cwd):
    command = [sys.executable, "-m", "mlcourse_lib", *arguments]
    environment = {**os.environ, "PYTHONPATH": str(package_folder)}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_search_finds_secrets_where_they_are(name):
    source = layout.source_notebook(ROOT, name)
    assert len(secrets_in(text_of(source.name, source.read_bytes()))) > 5


def test_the_handout_has_every_week_and_no_secret(untidy_course, tmp_path):
    assert mlcourse("handout", "-o", tmp_path / "all.zip", cwd=untidy_course).returncode == 0
    with ZipFile(tmp_path / "all.zip") as archive:
        assert notebooks(archive, "all/") == NOTEBOOKS
        assert secrets_in_archive(archive) == set()


def test_a_later_handout_adds_its_week_and_keeps_the_students_work(untidy_course, tmp_path):
    mlcourse("handout", "1", "-o", tmp_path / "week.zip", cwd=untidy_course)
    shutil.unpack_archive(tmp_path / "week.zip", tmp_path)
    mine = tmp_path / "mon cours é"
    work = layout.released_notebook(mine, "01_regression")
    work.parent.mkdir(parents=True)
    work.write_text("my work")
    assert run_from(tmp_path / "week", "init", mine, cwd=tmp_path).returncode == 0
    assert work.read_text() == "my work"
    assert layout.lesson_names(mine) == ["01_regression"]


def test_the_wheel_has_every_week_and_no_secret(wheel):
    assert notebooks(wheel, "mlcourse_lib/materials/") == NOTEBOOKS
    assert secrets_in_archive(wheel) == set()


def test_the_source_distribution_has_no_solutions_or_answers():
    files = [file.relative_path for file in SdistBuilder(str(ROOT)).recurse_included_files()]
    assert files and not [name for name in files if name.startswith(("solutions", "tests"))]


def test_a_folder_from_the_wheel_is_a_students(wheel, tmp_path):
    wheel.extractall(tmp_path / "site")
    mine = tmp_path / "mine"
    assert run_from(tmp_path / "site", "init", mine, cwd=tmp_path).returncode == 0
    assert sorted(p.relative_to(mine).as_posix() for p in mine.rglob("*.*")) == NOTEBOOKS
    refusal = run_from(tmp_path / "site", "release", cwd=mine)
    assert refusal.returncode == 1
    assert "solutions/" in refusal.stderr and "Traceback" not in refusal.stderr
