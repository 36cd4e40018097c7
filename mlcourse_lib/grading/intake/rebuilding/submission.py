"""Rebuilds a submission: the student's own cells, among fresh copies of the instructor's."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from mlcourse_lib.grading.assignment.model import Assignment, Notebook
from mlcourse_lib.grading.intake.rebuilding.choosing import choose_notebooks
from mlcourse_lib.grading.intake.rebuilding.matching import RebuiltCell
from mlcourse_lib.grading.intake.rebuilding.ordering import put_in_order
from mlcourse_lib.grading.intake.rebuilding.reading import is_notebook
from mlcourse_lib.grading.limits import Ungradable

EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")
DOCUMENTS = (".pdf", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic")
MOST_IDS_SHOWN = 6


@dataclass
class Rebuilt:
    """A submission that is ready to run, with a sentence on each repair that was made."""

    notebooks: dict[Notebook, list[RebuiltCell]]
    files: dict[str, bytes]
    """What lies beside them: the student's other files, and the instructor's."""
    repairs: list[str] = field(default_factory=list)


def model_solution(assignment: Assignment) -> Rebuilt:
    """Returns the instructor's own answers, in the form of a rebuilt submission."""
    notebooks = {
        notebook: [RebuiltCell.of(slot, slot.solution) for slot in notebook.slots]
        for notebook in assignment.notebooks
    }
    return Rebuilt(notebooks, assignment.files | assignment.editable)


def is_document(path: str) -> bool:
    """Whether a file is a PDF or a picture, which may hold the answer to a written question."""
    return path.casefold().endswith(DOCUMENTS)


def can_be_marked(assignment: Assignment, paths: list[str]) -> bool:
    """Whether files with no notebook count as work: a student's document, for written questions."""
    has_document = any(is_document(path) and path not in assignment.files for path in paths)
    return has_document and any(slot.is_manual for slot in assignment.slots)


def rebuild(assignment: Assignment, files: dict[str, bytes]) -> Rebuilt:
    """Rebuilds each of the assignment's notebooks from a student's files. Raises Ungradable."""
    notebooks = {name: data for name, data in files.items() if is_notebook(name, data)}
    beside = {name: data for name, data in files.items() if name not in notebooks}
    chosen, faults = choose_notebooks(assignment, notebooks)
    if notebooks and not chosen:
        raise Ungradable(f"{min(notebooks)} does not hold the exercises of {assignment.name}.")
    if not notebooks and not can_be_marked(assignment, list(beside)):
        others = ", ".join([name for name in files if name not in EXCHANGE_FILES][:3])
        raise Ungradable(f"No notebook was handed in{f', only {others}' if others else ''}.")

    rebuilt = Rebuilt({}, beside | assignment.files, faults)
    for notebook in assignment.notebooks:
        expected = f"{notebook.name}.ipynb"
        if notebook not in chosen:
            rebuilt.notebooks[notebook] = [RebuiltCell.of(slot) for slot in notebook.slots]
            if notebook.has_points:
                rebuilt.repairs.append(f"{expected} was not handed in.")
            continue
        file, matching, remark = chosen[notebook]
        if matching is None:
            raise Ungradable(remark)
        rebuilt.notebooks[notebook] = put_in_order(notebook.slots, matching)
        if remark or file != expected:
            rebuilt.repairs.append(remark or f"{file} was graded as {expected}.")
        prefix = f"In {expected}: " if len(assignment.notebooks) > 1 else ""
        for repair, ids in matching.repairs.items():
            rebuilt.repairs.append(f"{prefix}{repair}: {_short_list(ids)}.")
    _use_edited_modules(assignment, beside, rebuilt)
    return rebuilt


def _use_edited_modules(assignment: Assignment, handed: dict[str, bytes], rebuilt: Rebuilt) -> None:
    """Puts the student's copy of each editable file in `rebuilt`, and notes other changed ones."""
    for path, released in assignment.files.items():
        if path in assignment.editable:
            bare = PurePosixPath(path).name  # an LMS drops a file's folder
            copies = [handed[name] for name in (path, bare) if name in handed]
            rebuilt.files[path] = next((own for own in copies if own != released), released)
        elif path.endswith(".py") and handed.get(path, released).split() != released.split():
            rebuilt.repairs.append(f"{path} was changed, and the instructor's version was used.")


def _short_list(ids: list[str]) -> str:
    """Formats the first few cell ids, and says how many more there are."""
    ids = list(dict.fromkeys(ids))
    more = len(ids) - MOST_IDS_SHOWN
    shown = ", ".join(f"`{cell_id}`" for cell_id in ids[:MOST_IDS_SHOWN])
    return f"{shown} and {more} more" if more > 0 else shown
