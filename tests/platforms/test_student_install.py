"""The README's install lines, and what a student then has."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from mlcourse_lib.publish.handout.bundle import make_handout, write_handout
from tests.browser.harness import open_notebook, serve
from tests.platforms.environments import need, run
from tests.publish.courses import ASSIGNMENT, LESSON, WEEK, answer, edit, small_course, text_in

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    """A terminal that has uv, and no environment activated."""
    need("uv")
    programs = tmp_path_factory.mktemp("bin")
    (programs / "uv").symlink_to(shutil.which("uv"))
    variables = {
        name: value
        for name, value in os.environ.items()
        if name not in ("VIRTUAL_ENV", "MLCOURSE_COMMAND", "PYTHONPATH")
    }
    variables["PATH"] = f"{programs}{os.pathsep}{os.defpath}"
    variables["UV_PYTHON"] = str(Path(shutil.which("python")).resolve())
    return lambda line, cwd, **options: run("sh", "-c", line, cwd=cwd, env=variables, **options)


def test_a_handout_installs_only_what_a_student_needs_and_that_is_enough(shell, tmp_path):
    root = small_course(tmp_path / "instructor", WEEK)
    write_handout(make_handout(root, [WEEK]).edition, tmp_path / "my course.zip")
    shutil.unpack_archive(tmp_path / "my course.zip", tmp_path)
    mine = tmp_path / "my course"
    shown = shell("uv run mlcourse --help", mine).stdout
    assert "restore" in shown and "collect" not in shown
    installed = shell("uv pip list --python .venv", mine).stdout.split()
    assert {"scikit-learn", "pandas", "jupyterlab"} <= set(installed)
    assert not {"nbgrader", "voila", "sqlalchemy", "notebook"} & set(installed)

    answer(mine / ASSIGNMENT, WEEK)
    edit(root / LESSON, "title", "# Corrected")
    write_handout(make_handout(root, [WEEK]).edition, tmp_path / "new.zip")
    shell("uv run --offline mlcourse update ../new.zip", mine)
    assert text_in(mine / LESSON, "title") == "# Corrected"
    shell("uv run --offline mlcourse check 0", mine)
    shell("uv run --offline mlcourse restore 0", mine)
    assert "extra `teach`" in shell("uv run mlcourse site", mine, check=False).stdout

    *_, cd, lab = shell("uv run mlcourse init '../second copy'", mine).stdout.splitlines()
    assert "JupyterLab" in shell(f"{cd} && {lab} --help", mine).stdout


def test_a_student_sees_nothing_of_nbgrader_even_where_it_is_installed(page, tmp_path):
    shutil.rmtree(small_course(tmp_path, WEEK) / "solutions")
    with serve(tmp_path, "lab") as server:
        open_notebook(page, server, ASSIGNMENT)
        menus = page.locator(".lm-MenuBar-itemLabel")
        expect(menus.get_by_text("Help")).to_be_visible()
        assert "Nbgrader" not in menus.all_inner_texts()
        expect(page.get_by_text("Validate")).to_have_count(0)
