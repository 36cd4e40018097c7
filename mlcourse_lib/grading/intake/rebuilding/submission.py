"""Chooses the notebook among a student's files, and rebuilds it on the instructor's."""

import re
from dataclasses import dataclass

from mlcourse_lib.checks.standing import EXERCISE_NAME
from mlcourse_lib.grading.assignment.template import Kind, Template
from mlcourse_lib.grading.intake.rebuilding.matching import Matching, Piece
from mlcourse_lib.grading.intake.rebuilding.ordering import arrange
from mlcourse_lib.grading.intake.rebuilding.reading import read_cells
from mlcourse_lib.grading.run.job import Cell, Role, Ungradable

EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")
NOTEBOOK_NAME = re.compile(r"\.ipynb\b", re.I)
ROLES = {Kind.GIVEN: Role.GIVEN, Kind.PAYOFF: Role.PAYOFF, Kind.TEST: Role.TEST}
MOST_IDS_SHOWN = 6


@dataclass
class Rebuilt:
    pieces: dict[str, Piece]
    """By cell id, in order."""
    repairs: list[str]
    files: dict[str, bytes]
    """What lies beside the notebook: the student's other files, then the instructor's."""

    @classmethod
    def of(cls, pieces: list[Piece], repairs: list[str], files: dict[str, bytes]) -> "Rebuilt":
        ids = [piece.slot.id if piece.slot else f"added-{i}" for i, piece in enumerate(pieces)]
        return cls(dict(zip(ids, pieces, strict=True)), repairs, files)

    @property
    def cells(self) -> list[Cell]:
        return [
            Cell(cell_id, ROLES.get(slot.kind, Role.STUDENT), piece.source, slot.exercise)
            if (slot := piece.slot)
            else Cell(cell_id, Role.STUDENT, piece.source)
            for cell_id, piece in self.pieces.items()
            if piece.is_code
        ]


def model_solution(template: Template) -> Rebuilt:
    pieces = [Piece(slot.solution, slot.cell.cell_type == "code", slot) for slot in template.slots]
    return Rebuilt.of(pieces, [], template.files)


def rebuild(template: Template, files: dict[str, bytes]) -> Rebuilt:
    expected = f"{template.name}.ipynb"
    names = [name for name in files if NOTEBOOK_NAME.search(name)]
    names = names or [name for name in files if name.endswith(".json") or "." not in name]
    if not names:
        others = ", ".join([name for name in files if name not in EXCHANGE_FILES][:3])
        raise Ungradable(f"No notebook was handed in{f', only {others}' if others else ''}.")

    usable: dict[str, Matching] = {}
    faults: dict[str, str] = {}
    for name in names:
        try:
            usable[name] = _match(template, name, files[name])
        except Ungradable as fault:
            faults[name] = str(fault)

    def answers(name: str) -> int:
        return sum(piece.is_answered for piece in usable[name].pieces)

    best = max(usable, key=lambda n: (answers(n), n == expected, len(n), n), default=None)
    # A blank copy beside a damaged notebook must not turn the damage into a 0.
    if best is None or (faults and not answers(best)):
        raise Ungradable(faults.get(expected) or next(iter(faults.values())))

    matching = usable[best]
    pieces = arrange(template, matching)
    repairs = list(faults.values())
    if len(usable) > 1:
        repairs.append(f"Of {len(usable)} notebooks, {best} was graded: none has more answers.")
    elif best != expected:
        repairs.append(f"{best} was graded as {expected}.")
    repairs += [f"{done}: {_some(ids)}." for done, ids in matching.repairs.items()]
    beside = {name: content for name, content in files.items() if name not in names}
    return Rebuilt.of(pieces, repairs, beside | template.files)


def _match(template: Template, name: str, content: bytes) -> Matching:
    cells = read_cells(name, content)
    matching = Matching(template, cells)
    found = [piece.slot for piece in matching.pieces if piece.slot]
    ours = sum(slot.is_students or slot.kind is Kind.TEST for slot in found)
    checked = {exercise for cell in cells for exercise in EXERCISE_NAME.findall(cell.source)}
    foreign = checked - {slot.exercise for slot in template.slots}
    if ours <= len(foreign):
        raise Ungradable(f"{name} does not hold the exercises of {template.name}.")
    return matching


def _some(ids: list[str]) -> str:
    ids = list(dict.fromkeys(ids))
    more = len(ids) - MOST_IDS_SHOWN
    shown = ", ".join(f"`{cell_id}`" for cell_id in ids[:MOST_IDS_SHOWN])
    return f"{shown} and {more} more" if more > 0 else shown
