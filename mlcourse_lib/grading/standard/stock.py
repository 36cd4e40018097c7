"""Puts an assignment through nbgrader's own commands, with none of this course's settings."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbgrader.api import Gradebook

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.secrets import leaks

BARE_CONFIG = """\
c = get_config()
c.CourseDirectory.course_id = "standard"
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "exercises"
"""


def stock_faults(root: Path, name: str) -> Iterator[str]:
    with TemporaryDirectory() as scratch:
        course = Path(scratch)
        (course / "nbgrader_config.py").write_text(BARE_CONFIG, encoding="utf-8")
        source = layout.source_notebook(course, name)
        shutil.copytree(layout.source_notebook(root, name).parent, source.parent)
        for sealed in (root / "solutions").glob(f"{name}.sealed*"):
            shutil.copy(sealed, course / "solutions")
        _nbgrader(course, "generate_assignment", name)
        fresh = layout.released_notebook(course, name)
        yield from _release_faults(source, fresh, layout.released_notebook(root, name))

        for student, notebook in {"solution": source, "blank": fresh}.items():
            shutil.copytree(notebook.parent, course / "submitted" / student / name)
        _nbgrader(course, "autograde", name)
        with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "standard") as gradebook:
            solved, blank = (gradebook.find_submission(name, s) for s in ("solution", "blank"))
            if solved.code_score != solved.max_code_score:
                yield f"The solution scores {solved.code_score} of {solved.max_code_score}."
            if blank.score != 0:
                yield f"The blank release scores {blank.score}."
        for cell in nbformat.read(course / "autograded/solution" / name / source.name, 4).cells:
            for output in cell.get("outputs", []):
                if output.output_type == "error":
                    yield f"{cell.id}: with the solution, it stops with {output.ename}."


def _release_faults(source: Path, fresh: Path, committed: Path) -> Iterator[str]:
    if not committed.is_file():
        yield f"It is not released yet: run `mlcourse release {source.stem}`."
        return
    released = nbformat.read(committed, 4)
    if released != nbformat.read(fresh, 4):
        yield f"exercises/ differs from a fresh release: run `mlcourse release {source.stem}`."
    text = "\n".join(cell.source for cell in released.cells)
    for line in leaks(nbformat.read(source, 4), text):
        yield f"The release gives away: {line}"


def _nbgrader(course: Path, *arguments: str) -> None:
    run = subprocess.run(
        [sys.executable, "-m", "nbgrader", *arguments],
        cwd=course,
        env={**os.environ, "JUPYTER_CONFIG_DIR": str(course), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    if run.returncode:
        raise CourseError(f"`nbgrader {arguments[0]}` failed:\n{run.stderr[-1500:]}")
