"""Works out which of a student's cells is which cell of the assignment."""

from collections import defaultdict
from dataclasses import dataclass

from mlcourse_lib.checks.standing import EXERCISE_NAME
from mlcourse_lib.grading.assignment.template import Kind, Slot, Template
from mlcourse_lib.grading.intake.rebuilding.code import additions, functions_in, statements_in
from mlcourse_lib.grading.intake.rebuilding.reading import HandedCell

BY_CONTENT = "Recognised by content, with no id"
ELSEWHERE = "Answered in another cell"
POINTER = "# The answer is in another exercise's cell."


@dataclass
class Piece:
    """A cell of the rebuilt notebook: one of the assignment's, or one that the student added."""

    source: str
    is_code: bool
    slot: Slot | None = None

    @classmethod
    def of(cls, slot: Slot) -> "Piece":
        return cls(slot.cell.source, slot.cell.cell_type == "code", slot)

    @property
    def is_answered(self) -> bool:
        slot = self.slot
        return bool(
            slot and slot.is_students and _plain(self.source) not in ("", _plain(slot.released))
        )


class Matching:
    """`pieces` follows the student's order, and lacks the slots for which no cell was found."""

    def __init__(self, template: Template, cells: list[HandedCell]) -> None:
        self._slots = template.slots
        self.repairs: dict[str, list[str]] = defaultdict(list)
        """By what was done, the ids of the cells to which it was done."""
        self.pieces: list[Piece] = []

        claims = {cell: self._by_id(cell) for cell in cells}
        for cell in cells:
            if not claims[cell] and (slot := self._by_content(cell, set(claims.values()))):
                claims[cell] = slot
                self.repairs[BY_CONTENT].append(slot.id)
        rivals: dict[Slot | None, list[HandedCell]] = defaultdict(list)
        for cell, claimed in claims.items():
            rivals[claimed].append(cell)
        chosen = {_best(slot, rivals[slot]) for slot in rivals if slot}
        for cell, claimed in claims.items():
            self._place(cell, claimed, cell in chosen)
        self._find_answers_elsewhere()

    def _by_id(self, cell: HandedCell) -> Slot | None:
        named = [slot for slot in self._slots if slot.id == cell.grade_id]
        named += [slot for slot in self._slots if slot.cell.get("id") == cell.cell_id]
        if not named or (
            named[0].kind is Kind.TEXT and cell.is_code and statements_in(cell.source)
        ):
            return None
        return named[0]

    def _by_content(self, cell: HandedCell, taken: set[Slot | None]) -> Slot | None:
        source = _plain(cell.source)
        checked = EXERCISE_NAME.findall(cell.source) if cell.is_code else []
        alike = [
            slot
            for slot in self._slots
            if slot.kind is not Kind.WRITTEN
            and source
            and (slot.exercise in checked or source.startswith(_plain(slot.released) or "\0"))
        ]
        # Of two cells with one text, each gets its own slot.
        return min(alike, key=lambda slot: slot in taken, default=None)

    def _place(self, cell: HandedCell, slot: Slot | None, is_chosen: bool) -> None:
        if slot is None:
            stubs = {_plain(slot.released) for slot in self._slots if slot.kind is Kind.WRITTEN}
            if _plain(cell.source) not in {"", *stubs}:
                self.pieces.append(Piece(cell.source, cell.is_code))
            return
        is_edited = not cell.is_as_released and _plain(cell.source) != _plain(slot.released)
        if not is_chosen:
            self.repairs["Found more than once"].append(slot.id)
        if slot.is_students:
            if is_chosen:
                source = cell.source if is_edited else slot.cell.source
                self.pieces.append(Piece(source, slot.kind is Kind.ANSWER, slot))
            elif is_edited:
                self.pieces.append(Piece(cell.source, cell.is_code))
            return
        own = [Piece.of(slot)] if is_chosen else []
        if is_edited:
            self.repairs["Changed, and replaced by the instructor's version"].append(slot.id)
            if added := _additions(cell, slot):
                # What was typed into a check must run before it, and into the set-up, after it.
                place = 0 if slot.kind is Kind.TEST else 1
                own.insert(place, Piece(added, slot.kind is not Kind.TEXT))
        self.pieces += own

    def _find_answers_elsewhere(self) -> None:
        """An untouched stub gives way to an added cell that defines its function."""
        for slot in self._slots:
            own = next((piece for piece in self.pieces if piece.slot is slot), None)
            if not slot.functions or (own and own.is_answered):
                continue
            defining = [p for p in self.pieces if p.is_code and p is not own]
            defining = [p for p in defining if slot.functions <= functions_in(p.source)]
            if not defining:
                continue
            self.repairs[ELSEWHERE if own else BY_CONTENT].append(slot.id)
            if defining[-1].slot is None:
                defining[-1].slot = slot
                self.pieces = [piece for piece in self.pieces if piece is not own]
            elif own:
                own.source = POINTER
            else:
                self.pieces.append(Piece(POINTER, True, slot))


def _best(slot: Slot, cells: list[HandedCell]) -> HandedCell:
    """Of an answer's copies the last real one counts, as it did when the notebook ran."""

    def is_untouched(cell: HandedCell) -> bool:
        return cell.is_as_released or _plain(cell.source) == _plain(slot.released)

    if not slot.is_students:
        return max(cells, key=is_untouched)
    return max(
        reversed(cells),
        key=lambda cell: (
            bool(cell.source.strip()) and not is_untouched(cell),
            cell.is_code == (slot.kind is Kind.ANSWER),
            slot.functions <= functions_in(cell.source),
        ),
    )


def _additions(cell: HandedCell, slot: Slot) -> str:
    if slot.kind is not Kind.TEXT:
        return additions(cell.source, slot.released)
    given = {line.strip() for line in slot.released.splitlines()} - {""}
    return "\n".join(line for line in cell.source.splitlines() if line.strip() not in given).strip()


def _plain(source: str) -> str:
    return "\n".join(line.rstrip() for line in source.strip().splitlines() if line.strip())
