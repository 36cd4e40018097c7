"""Runs the visible checks of a student's own notebook, from the top, in a fresh Python."""

import json
import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from mlcourse_lib.checks.standing import EXERCISE_NAME
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.code import functions_in
from mlcourse_lib.grading.run.job import Cell, CellResult, Limits, Role
from mlcourse_lib.grading.run.notebook_run import NotebookRun, imports_of
from mlcourse_lib.grading.run.process import SpawnedKernel


@dataclass(frozen=True)
class SelfCheck:
    results: dict[Cell, CellResult]
    unchecked: list[str]
    """The exercises whose check is no longer in the notebook."""


def check_notebook(path: Path, limits: Limits) -> SelfCheck:
    """Cells run as they do in grading, but with the student's own files and settings."""
    cells = _cells(path)
    checked = {cell.exercise for cell in cells if cell.role is Role.TEST}
    if not checked:
        raise CourseError(f"{path} has no checks. Give an assignment from exercises/.")
    start = partial(SpawnedKernel, path.parent, limits, imports_of(cells), dict(os.environ))
    results = NotebookRun(start, limits).run(cells)
    unchecked = [cell.exercise for cell in cells if cell.exercise and cell.exercise not in checked]
    return SelfCheck({cell: results[cell.id] for cell in cells}, unchecked)


def _cells(path: Path) -> list[Cell]:
    try:
        found = json.loads(path.read_bytes())["cells"]
        code = [(i, cell) for i, cell in enumerate(found, 1) if cell["cell_type"] == "code"]
        cells = [_cell(number, cell) for number, cell in code]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise CourseError(f"{path} is not a notebook, or is damaged.") from None
    return [cell for cell in cells if cell.role is not Role.PAYOFF]


def _cell(number: int, cell: dict[str, Any]) -> Cell:
    source, metadata = "".join(cell["source"]), cell.get("metadata", {})
    marks, checked = metadata.get("nbgrader", {}), EXERCISE_NAME.search(source)
    if checked or (marks.get("grade") and not marks.get("solution")):
        return Cell(f"cell {number}", Role.TEST, source, checked[1] if checked else None)
    if "payoff" in metadata.get("tags", []):
        return Cell(f"cell {number}", Role.PAYOFF, source)
    if marks.get("solution") and (name := marks.get("grade_id")) in functions_in(source):
        return Cell(f"cell {number}", Role.STUDENT, source, None if marks.get("grade") else name)
    return Cell(f"cell {number}", Role.GIVEN if marks.get("locked") else Role.STUDENT, source)
