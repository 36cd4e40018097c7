"""What leaves the instructor's hands: the handout, the wheel, and a folder made by `init`."""

import os
import shutil
import subprocess
import sys
import tomllib
from zipfile import ZipFile

import nbformat
import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder
from nbformat.v4 import new_markdown_cell, new_notebook

from mlcourse_lib import layout
from mlcourse_lib.publish.handout.bundle import make_handout
from mlcourse_lib.publish.materials.edition import ORIGINALS
from tests.cli import mlcourse
from tests.course import ASSIGNMENTS, LESSONS, ROOT
from tests.publish.courses import ASSIGNMENT, LESSON, WEEK, small_course
from tests.secrets import secrets_in, secrets_in_archive, text_of

NOTEBOOKS = sorted(
    [f"course/{name}.ipynb" for name in LESSONS]
    + ["course/questions/revision.ipynb"]
    + [f"exercises/{name}/{name}.ipynb" for name in ASSIGNMENTS]
)


@pytest.fixture(scope="module")
def untidy_course(tmp_path_factory):
    """The instructor has solved the exercises in place, and left copies about."""
    root = tmp_path_factory.mktemp("instructor")
    shutil.copytree(ROOT / "course", root / "course")
    for copy in ("solutions", "exercises", "course/answers", "course/.ipynb_checkpoints"):
        shutil.copytree(ROOT / "solutions", root / copy)
        (root / copy / f"{WEEK}.sealed.csv").write_text("target\n1\n")
    return root


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    (path,) = WheelBuilder(str(ROOT)).build(
        directory=str(tmp_path_factory.mktemp("dist")), versions=["standard"]
    )
    with ZipFile(path) as archive:
        yield archive


def notebooks(archive, prefix):
    assert not [name for name in archive.namelist() if ".sealed" in name]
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
        with ZipFile(archive.open(f"all/{ORIGINALS}")) as originals:
            for name in originals.namelist():
                assert originals.read(name) == archive.read(f"all/{name}")


def test_an_added_assignment_stays_out_until_it_is_named(tmp_path):
    root = small_course(tmp_path, WEEK)
    (root / "solutions/midterm").mkdir()
    shutil.copy(layout.source_notebook(root, WEEK), layout.source_notebook(root, "midterm"))
    for arguments, is_packed in [((), False), (("--also", "midterm"), True)]:
        done = mlcourse("handout", *arguments, cwd=root)
        with ZipFile(root / "handout.zip") as archive:
            assert any("midterm" in name for name in archive.namelist()) == is_packed
            assert f"handout/{ASSIGNMENT}" in archive.namelist()
        assert ("--also midterm" in done.stdout) != is_packed


def test_the_title_and_linked_pictures_go_along_and_broken_links_are_named(tmp_path):
    root = small_course(tmp_path, WEEK, "01_regression")
    (root / "course/title.txt").write_text("Apprentissage {été}\r\n", encoding="utf-8-sig")
    for name in ("my plot.png", "private.txt"):
        (root / "course" / name).touch()
    links = "![](my%20plot.png) [next](01_regression.ipynb#top) [x](gone.ipynb) `[y](code.ipynb)`"
    nbformat.write(new_notebook(cells=[new_markdown_cell(links)]), root / "course/intro.ipynb")
    (root / LESSON).unlink()
    made = make_handout(root, ["intro", WEEK])
    assert made.edition.files["README.md"].decode().startswith("# Apprentissage {été}\n")
    assert "course/my plot.png" in made.edition.files
    assert "course/private.txt" not in made.edition.files
    assert made.broken_links == [
        "course/intro.ipynb links to course/gone.ipynb",
        f"{ASSIGNMENT} links to {LESSON}",
    ]


@pytest.mark.slow
def test_a_handout_made_by_the_wheel_is_a_students_project(wheel, tmp_path):
    wheel.extractall(tmp_path / "site")
    assert {path.name.split("-")[0] for path in (tmp_path / "site").iterdir()} == {
        "mlcourse",
        "mlcourse_lib",
    }
    root = small_course(tmp_path / "course", WEEK)
    assert run_from(tmp_path / "site", "handout", cwd=root).returncode == 0
    with ZipFile(root / "handout.zip") as archive:
        assert "handout/docs/students.md" in archive.namelist()
        assert not [name for name in archive.namelist() if "/materials/course/" in name]
        project = tomllib.loads(archive.read("handout/pyproject.toml").decode())["project"]
    assert "jupyterlab" in str(project) and "nbgrader" not in str(project)


def test_the_wheel_has_every_week_and_no_secret(wheel):
    assert notebooks(wheel, "mlcourse_lib/materials/") == NOTEBOOKS
    assert secrets_in_archive(wheel) == set()


def test_the_source_distribution_has_no_solutions_or_answers():
    files = [file.relative_path for file in SdistBuilder(str(ROOT)).recurse_included_files()]
    assert "docs/challenges.md" not in files
    assert files and not [name for name in files if name.startswith(("solutions", "tests"))]


def test_a_folder_from_the_wheel_is_a_students(wheel, tmp_path):
    wheel.extractall(tmp_path / "site")
    mine = tmp_path / "mine"
    assert run_from(tmp_path / "site", "init", mine, cwd=tmp_path).returncode == 0
    assert sorted(p.relative_to(mine).as_posix() for p in mine.rglob("*.ipynb")) == NOTEBOOKS
    refusal = run_from(tmp_path / "site", "release", cwd=mine)
    assert refusal.returncode == 1
    assert "solutions/" in refusal.stderr and "Traceback" not in refusal.stderr
