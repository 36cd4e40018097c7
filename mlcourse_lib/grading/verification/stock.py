"""Puts an assignment through nbgrader's own commands, with none of this course's settings."""

import json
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
from mlcourse_lib.checks.generated import CHECKS_FILE
from mlcourse_lib.errors import CourseError

BARE_CONFIG = """\
c = get_config()
c.CourseDirectory.course_id = "standard"
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "exercises"
"""


def stock_faults(root: Path, name: str) -> Iterator[str]:
    """Release the assignment, then grade its solution and its blank release."""
    with TemporaryDirectory() as scratch:
        course = Path(scratch)
        (course / "nbgrader_config.py").write_text(BARE_CONFIG, encoding="utf-8")
        source = layout.source_notebook(course, name)
        shutil.copytree(layout.source_notebook(root, name).parent, source.parent)
        for sealed in (root / "solutions").glob(f"{name}.sealed*"):
            shutil.copy(sealed, course / "solutions")
        _nbgrader(course, "generate_assignment", name)
        fresh = layout.released_notebook(course, name)
        if _content(fresh) != _content(layout.released_notebook(root, name)):
            yield f"exercises/ differs from a fresh release: run `mlcourse release {name}`."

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


def _content(notebook: Path) -> list[object]:
    """Parse a released notebook and the checks.json beside it."""
    files = [file for file in (notebook, notebook.with_name(CHECKS_FILE)) if file.is_file()]
    return [json.loads(file.read_bytes()) for file in files]


def _nbgrader(course: Path, *arguments: str) -> None:
    """Run an nbgrader command in `course`, and raise a CourseError if it fails."""
    run = subprocess.run(
        [sys.executable, "-m", "nbgrader", *arguments],
        cwd=course,
        env={**os.environ, "JUPYTER_CONFIG_DIR": str(course), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    if run.returncode:
        raise CourseError(f"`nbgrader {arguments[0]}` failed:\n{run.stderr[-1500:]}")
