"""Chooses the notebooks among a student's files, and rebuilds each on the instructor's."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from mlcourse_lib.checks.notebook import EXERCISE_NAME
from mlcourse_lib.grading.assignment.model import Assignment, Notebook
from mlcourse_lib.grading.intake.rebuilding.matching import Matching, Piece, plain
from mlcourse_lib.grading.intake.rebuilding.ordering import arrange
from mlcourse_lib.grading.intake.rebuilding.reading import HandedCell, read_cells
from mlcourse_lib.grading.limits import Ungradable

EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")
NOTEBOOK_NAME = re.compile(r"\.ipynb\b", re.I)
MOST_IDS_SHOWN = 6
DOCUMENTS = (".pdf", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic")


@dataclass
class Rebuilt:
    notebooks: dict[Notebook, list[Piece]]
    files: dict[str, bytes]
    """What lies beside them: the student's other files, and the instructor's."""
    repairs: list[str] = field(default_factory=list)


def model_solution(assignment: Assignment) -> Rebuilt:
    notebooks = {
        notebook: [Piece.of(slot, slot.solution) for slot in notebook.slots]
        for notebook in assignment.notebooks
    }
    return Rebuilt(notebooks, assignment.files | assignment.editable)


def is_document(path: str) -> bool:
    """Whether a file is a PDF or a picture, which may hold the answer to a written question."""
    return path.casefold().endswith(DOCUMENTS)


def rebuild(assignment: Assignment, files: dict[str, bytes]) -> Rebuilt:
    names = [name for name in files if NOTEBOOK_NAME.search(name)]
    names = names or [name for name in files if name.endswith(".json") or "." not in name]
    documents = [name for name in files if is_document(name) and name not in assignment.files]
    if not names and documents and any(slot.is_manual for slot in assignment.slots):
        blank = {n: [Piece.of(slot) for slot in n.slots] for n in assignment.notebooks}
        note = f"No notebook was handed in, only {', '.join(documents[:3])}."
        return Rebuilt(blank, files | assignment.files, [note])
    if not names:
        others = ", ".join([name for name in files if name not in EXCHANGE_FILES][:3])
        raise Ungradable(f"No notebook was handed in{f', only {others}' if others else ''}.")

    usable: dict[Notebook, dict[str, Matching]] = {n: {} for n in assignment.notebooks}
    damaged, foreign = [], []
    for name in sorted(names, key=lambda name: name != f"{assignment.name}.ipynb"):
        try:
            cells = read_cells(name, files[name])
        except Ungradable as fault:
            damaged.append(str(fault))
            continue
        notebook = _likeliest(assignment, name, cells)
        matching = Matching(notebook.slots, cells)
        if _holds(notebook, matching, cells):
            usable[notebook][name] = matching
        elif notebook.has_points:
            foreign.append(f"{name} does not hold the exercises of {assignment.name}.")

    faults = damaged + foreign
    beside = {name: content for name, content in files.items() if name not in names}
    rebuilt = Rebuilt({}, beside | assignment.files, list(faults))
    for notebook, matchings in usable.items():
        # A blank copy, or none, beside a damaged notebook must not turn the damage into a 0.
        is_blank = not any(matching.answers for matching in matchings.values())
        if faults and notebook.has_points and is_blank and (damaged or not matchings):
            raise Ungradable(faults[0])
        if matchings:
            prefix = f"In {notebook.name}.ipynb: " if len(usable) > 1 else ""
            rebuilt.notebooks[notebook] = _best(notebook, matchings, prefix, rebuilt.repairs)
        else:
            rebuilt.notebooks[notebook] = [Piece.of(slot) for slot in notebook.slots]
            rebuilt.repairs += [f"{notebook.name}.ipynb was not handed in."] * notebook.has_points
    if not any(usable.values()):
        raise Ungradable(f"{names[0]} does not hold the exercises of {assignment.name}.")
    _take_own_copies(assignment, beside, rebuilt)
    return rebuilt


def _likeliest(assignment: Assignment, file: str, cells: list[HandedCell]) -> Notebook:
    """By its content before its name. Two notebooks may well use the same grade ids."""
    texts, ids = {plain(cell.source) for cell in cells}, {cell.grade_id for cell in cells}
    return max(
        assignment.notebooks,
        key=lambda notebook: (
            sum(plain(slot.released) in texts for slot in notebook.slots)
            / (len(notebook.slots) or 1),
            PurePosixPath(file).stem == notebook.name,
            sum(slot.id in ids for slot in notebook.slots),
        ),
    )


def _holds(notebook: Notebook, matching: Matching, cells: list[HandedCell]) -> bool:
    found = [piece.slot for piece in matching.pieces if piece.slot]
    ours = sum(slot.is_students or slot.points is not None for slot in found)
    checked = {exercise for cell in cells for exercise in EXERCISE_NAME.findall(cell.source)}
    own = {name for slot in notebook.slots for name in EXERCISE_NAME.findall(slot.released)}
    return ours > len(checked - own)


def _best(
    notebook: Notebook, matchings: dict[str, Matching], prefix: str, repairs: list[str]
) -> list[Piece]:
    expected = f"{notebook.name}.ipynb"
    best = max(matchings, key=lambda n: (matchings[n].answers, n == expected, len(n), n))
    pieces = arrange(notebook.slots, matchings[best])
    if len(matchings) > 1:
        repairs.append(f"Of {len(matchings)} notebooks, {best} was graded: none has more answers.")
    elif best != expected:
        repairs.append(f"{best} was graded as {expected}.")
    repairs += [f"{prefix}{done}: {_some(ids)}." for done, ids in matchings[best].repairs.items()]
    return pieces


def _take_own_copies(assignment: Assignment, handed: dict[str, bytes], rebuilt: Rebuilt) -> None:
    """An LMS drops a file's folder, so an edited module is also known by its bare name."""
    for path, released in assignment.files.items():
        if path in assignment.editable:
            bare = PurePosixPath(path).name
            copies = [handed[name] for name in (path, bare) if name in handed]
            rebuilt.files[path] = next((own for own in copies if own != released), released)
        elif path.endswith(".py") and handed.get(path, released).split() != released.split():
            rebuilt.repairs.append(f"{path} was changed, and the instructor's version was used.")


def _some(ids: list[str]) -> str:
    ids = list(dict.fromkeys(ids))
    more = len(ids) - MOST_IDS_SHOWN
    shown = ", ".join(f"`{cell_id}`" for cell_id in ids[:MOST_IDS_SHOWN])
    return f"{shown} and {more} more" if more > 0 else shown
