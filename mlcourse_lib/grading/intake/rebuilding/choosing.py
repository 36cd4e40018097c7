"""Chooses which of a student's files is graded as each of the assignment's notebooks."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from mlcourse_lib.checks.notebook import EXERCISE_NAME
from mlcourse_lib.grading.assignment.model import Assignment, Kind, Notebook
from mlcourse_lib.grading.intake.rebuilding.matching import Matching, normalised
from mlcourse_lib.grading.intake.rebuilding.reading import HandedCell, read_cells
from mlcourse_lib.grading.limits import Ungradable


class ChosenFile(NamedTuple):
    """The student's file that stands for one of the assignment's notebooks."""

    file: str
    matching: Matching | None  # None if the file cannot be graded
    remark: str  # why it cannot be graded, or that there were several to choose from


def choose_notebooks(
    assignment: Assignment, files: Mapping[str, bytes], upload_order: Mapping[str, int] = {}
) -> tuple[dict[Notebook, ChosenFile], list[str]]:
    """Picks, by content, the file with the most answers for each of the assignment's notebooks.

    Also returns a sentence on each file that is damaged, or is of another assignment.
    """

    def rank(notebook: Notebook, name: str) -> tuple[object, ...]:
        """Ties go to the later upload, the most tests saved as passed, and last to the name."""
        copy, is_named = usable[notebook][name], PurePosixPath(name).stem == notebook.name
        tests = [piece for piece in copy.pieces if piece.slot and piece.slot.kind is Kind.TEST]
        passed = [piece for piece in tests if piece.saved_error == ""]
        return copy.answers, upload_order.get(name, 0), len(passed), is_named, len(name), name

    usable: dict[Notebook, dict[str, Matching]] = defaultdict(dict)
    damaged, foreign = [], []
    for name in sorted(files, key=lambda name: name != f"{assignment.name}.ipynb"):
        try:
            cells = read_cells(name, files[name])
        except Ungradable as fault:
            damaged.append(ChosenFile(name, None, str(fault)))
            continue
        notebook = _most_similar(assignment, name, cells)
        matching = Matching(notebook.slots, cells)
        if _holds_exercises(notebook, matching, cells):
            usable[notebook][name] = matching
        elif notebook.has_points:
            fault_text = f"{name} does not hold the exercises of {assignment.name}."
            foreign.append(ChosenFile(name, None, fault_text))

    chosen = {}
    for notebook in assignment.notebooks:
        copies = usable[notebook]
        is_blank = not any(matching.answers for matching in copies.values())
        # A blank copy, or none, beside a damaged notebook must not turn the damage into a 0.
        if notebook.has_points and is_blank and (damaged or (foreign and not copies)):
            chosen[notebook] = (damaged + foreign)[0]
        elif copies:
            best = max(copies, key=partial(rank, notebook))
            count = len({files[name] for name in copies})
            remark = f"Of {count} notebooks, {best} counts: none has more answers."
            chosen[notebook] = ChosenFile(best, copies[best], remark if count > 1 else "")
    return chosen, [choice.remark for choice in damaged + foreign]


def _most_similar(assignment: Assignment, file: str, cells: list[HandedCell]) -> Notebook:
    """Returns the assignment's notebook that a file is most like: by text, then name, then ids."""
    texts, ids = {normalised(cell.source) for cell in cells}, {cell.grade_id for cell in cells}

    def similarity(notebook: Notebook) -> tuple[float, bool, int]:
        """Returns the share of cells with the same text, whether names agree, and shared ids."""
        same_text = [slot for slot in notebook.slots if normalised(slot.released) in texts]
        same_id = [slot for slot in notebook.slots if slot.id in ids]
        share = len(same_text) / (len(notebook.slots) or 1)
        return share, PurePosixPath(file).stem == notebook.name, len(same_id)

    return max(assignment.notebooks, key=similarity)


def _holds_exercises(notebook: Notebook, matching: Matching, cells: list[HandedCell]) -> bool:
    """Whether the cells hold more of this notebook's answers and tests than of other checks."""
    found = [piece.slot for piece in matching.pieces if piece.slot]
    ours = [slot for slot in found if slot.is_students or slot.points is not None]
    checked = {exercise for cell in cells for exercise in EXERCISE_NAME.findall(cell.source)}
    own = {name for slot in notebook.slots for name in EXERCISE_NAME.findall(slot.released)}
    return len(ours) > len(checked - own)
