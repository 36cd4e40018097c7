"""Runs the visible checks of a student's own notebook, from the top, in a fresh Python."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from mlcourse_lib.checks.notebook import written_answers
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.model import (
    SCRAP,
    Assignment,
    Kind,
    exercise_in,
    flags_of,
    released_notebook,
)
from mlcourse_lib.grading.run.execute import execute
from mlcourse_lib.grading.run.job import Cell, CellResult, Job, Role
from mlcourse_lib.grading.settings import Grading
from mlcourse_lib.layout import OLD_COPY


@dataclass(frozen=True)
class SelfCheck:
    """What `mlcourse check` found in one notebook."""

    results: dict[Cell, CellResult]
    unchecked: list[str]
    """The exercises whose check is no longer in the notebook."""
    has_tasks: bool
    """Whether a person marks some of it."""
    blank: list[str]
    """The written answers that are still to write."""


def notebooks_in(folder: Path) -> list[Path]:
    """Lists an assignment's notebooks, less the copies that a student has made of them."""
    paths = sorted(folder.glob("[!.]*.ipynb"))
    if (only := folder / f"{folder.name}.ipynb") in paths:
        paths = [path for path in paths if path == only or not path.stem.startswith(only.stem)]
    return [p for p in paths if not (SCRAP.search(p.stem) or OLD_COPY.search(p.stem))] or paths


def check_notebook(
    path: Path, seconds: float | None = None, source: Assignment | None = None
) -> SelfCheck:
    """Runs a notebook's checks as grading does, but in its own folder and unconfined.

    With the assignment's `source`, they include the hidden cases and the sealed rows.
    """
    try:
        notebook = released_notebook(path.stem, json.loads(path.read_bytes()))
        has_tasks = any(slot.is_manual for slot in notebook.slots)
        written = written_answers([slot.cell for slot in notebook.slots])
    except (ValueError, LookupError, TypeError, AttributeError):
        raise CourseError(f"{path} is not a notebook, or is damaged.") from None
    with_hidden = {slot.exercise: slot for slot in source.slots if slot.exercise} if source else {}
    cells, blank = [], [name for name, is_written in written.items() if not is_written]
    for number, slot in enumerate(notebook.slots, start=1):
        if slot.cell["cell_type"] == "code" and slot.kind is not Kind.PAYOFF:
            cell = Cell.of(f"cell {number}", slot.released, slot, not flags_of(slot.cell))
            # An editor may have stripped the metadata that marks a check.
            exercise = exercise_in(slot.released)
            if exercise and (whole := with_hidden.get(exercise)):
                cell = Cell.of(cell.id, whole.cell["source"], whole)
            cells.append(replace(cell, role=Role.TEST, exercise=exercise) if exercise else cell)
    if not any(cell.role is Role.TEST for cell in cells):
        return SelfCheck({}, [], has_tasks, blank)

    limits = Grading().limits_for(path.stem, [{"metadata": {}} | notebook.node])
    limits = replace(limits, cell_seconds=seconds or limits.cell_seconds)
    sealed = source.sealed if source else {}
    [results] = execute(Job([cells], limits, sealed=sealed, folder=path.resolve().parent))
    checked = {cell.exercise for cell in cells}
    answers = [s.id for s in notebook.slots if s.id in s.functions and s.points is None]
    # Only a check of ours names its function. A plain test's absence cannot be told.
    is_ours = all(cell.exercise for cell in cells if cell.role is Role.TEST)
    unchecked = [name for name in answers if is_ours and name not in checked]
    by_cell = {cell: results[cell.id] for cell in cells if cell.id in results}
    return SelfCheck(by_cell, unchecked, has_tasks, blank)
