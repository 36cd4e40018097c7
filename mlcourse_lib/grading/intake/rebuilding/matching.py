"""Works out which of a student's cells is which cell of the assignment."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

from mlcourse_lib.checks.notebook import EXERCISE_NAME
from mlcourse_lib.grading.assignment.code import additions, functions_in, statements_in
from mlcourse_lib.grading.assignment.model import Kind, Slot, flags_of
from mlcourse_lib.grading.intake.rebuilding.reading import HandedCell

BY_CONTENT = "Recognised by content, with no id"
ELSEWHERE = "Answered in another cell"
COLAB_SETUP = "colab_setup"
POINTER = "# The answer is in another exercise's cell."


@dataclass(eq=False)
class RebuiltCell:
    """A cell of the rebuilt notebook: one of the assignment's, or one that the student added."""

    source: str
    is_code: bool
    slot: Slot | None = None
    outputs: list[dict[str, str]] = field(default_factory=list)
    saved_error: str | None = None

    @classmethod
    def of(cls, slot: Slot, source: str | None = None) -> "RebuiltCell":
        """Makes the piece for a slot, with `source` or else with the instructor's text."""
        source = slot.cell["source"] if source is None else source
        return cls(source, slot.cell["cell_type"] == "code", slot)

    @property
    def is_answered(self) -> bool:
        """Whether this is an answer cell that the student has written in."""
        slot = self.slot
        return bool(
            slot
            and slot.is_students
            and normalised(self.source) not in ("", normalised(slot.released))
        )

    @property
    def is_own(self) -> bool:
        """Whether the student wrote it."""
        return not self.slot or self.is_answered


def identify(slots: list[Slot], cells: list[HandedCell]) -> list[Slot | None]:
    """Returns each cell's slot, by its id or else its content. Several may claim one slot."""
    claims = _by_id(slots, cells)
    taken = set(claims)
    for number, cell in enumerate(cells):
        claims[number] = claims[number] or _by_content(slots, cell, taken)
        taken.add(claims[number])
    return claims


def _by_id(slots: list[Slot], cells: list[HandedCell]) -> list[Slot | None]:
    """Returns the slot that each cell's grade id or cell id names, or None."""
    grade_ids, cell_ids = {s.id: s for s in slots}, {s.cell.get("id"): s for s in slots}
    named = [grade_ids.get(cell.grade_id) or cell_ids.get(cell.cell_id) for cell in cells]
    return [s if s and _may_be(s, cell) else None for s, cell in zip(named, cells, strict=True)]


def _may_be(slot: Slot, cell: HandedCell) -> bool:
    """Whether the cell may be this slot. Code that runs is never the instructor's prose."""
    return not (slot.kind is Kind.TEXT and cell.is_code and statements_in(cell.source))


def _by_content(slots: list[Slot], cell: HandedCell, taken: set[Slot | None]) -> Slot | None:
    """Returns the slot whose check a cell holds, or whose released text it starts with."""
    source = normalised(cell.source)
    checked = EXERCISE_NAME.findall(cell.source) if cell.is_code else []
    alike = [
        slot
        for slot in slots
        if slot.kind is not Kind.WRITTEN
        and source
        and (slot.exercise in checked or source.startswith(normalised(slot.released) or "\0"))
        and _may_be(slot, cell)
        and not (slot in taken and _is_coincidence(slot, source))
    ]
    # Of two cells with one text, each gets its own slot.
    return min(alike, key=lambda s: (normalised(s.released) != source, s in taken), default=None)


def _is_coincidence(slot: Slot, source: str) -> bool:
    """Whether a second cell that starts like this slot is the student's own, like an import."""
    if slot.kind is Kind.GIVEN:
        return source != normalised(slot.released)
    return slot.kind is Kind.ANSWER and not flags_of(slot.cell).get("solution")


def _is_untouched(slot: Slot, cell: HandedCell) -> bool:
    """Whether the cell is still as it was released."""
    return cell.is_as_released or normalised(cell.source) == normalised(slot.released)


class Matching:
    """A student's cells, matched to one notebook's slots.

    `pieces` follows the student's order, and lacks the slots for which no cell was found.
    """

    def __init__(self, slots: list[Slot], cells: list[HandedCell]) -> None:
        self._slots = slots
        self.repairs: dict[str, list[str]] = defaultdict(list)
        """By what was done, the ids of the cells to which it was done."""
        self.pieces: list[RebuiltCell] = []

        cells = [cell for cell in cells if cell.cell_id != COLAB_SETUP]
        claims = identify(slots, cells)
        copies: dict[Slot | None, list[HandedCell]] = defaultdict(list)
        for cell, slot, named in zip(cells, claims, _by_id(slots, cells), strict=True):
            copies[slot].append(cell)
            if slot and not named and flags_of(slot.cell).get("grade_id"):
                self.repairs[BY_CONTENT].append(slot.id)
        chosen = {best_copy(slot, copies[slot]) for slot in copies if slot}
        for cell, slot in zip(cells, claims, strict=True):
            count = len(self.pieces)
            self._add_pieces(cell, slot, cell in chosen)
            if len(self.pieces) > count:
                self.pieces[count].outputs = cell.outputs
                self.pieces[count].saved_error = cell.saved_error
        self._find_answers_elsewhere()

    @property
    def answers(self) -> int:
        """The number of answered cells or, in a notebook with only tasks, of added cells."""
        if any(slot.is_students for slot in self._slots):
            return len([piece for piece in self.pieces if piece.is_answered])
        return len([piece for piece in self.pieces if not piece.slot])

    def _add_pieces(self, cell: HandedCell, slot: Slot | None, is_chosen: bool) -> None:
        """Adds a cell to `pieces`. An instructor's cell is restored, and additions are kept."""
        if slot is None:
            stubs = {normalised(slot.released) for slot in self._slots if slot.kind is Kind.WRITTEN}
            if normalised(cell.source) not in {"", *stubs}:
                self.pieces.append(RebuiltCell(cell.source, cell.is_code))
            return
        is_edited = not _is_untouched(slot, cell)
        if not is_chosen:
            self.repairs["Found more than once"].append(slot.id)
        if slot.is_students:
            if is_chosen:
                self.pieces.append(RebuiltCell.of(slot, cell.source if is_edited else None))
            elif is_edited:
                self.pieces.append(RebuiltCell(cell.source, cell.is_code))
            return
        own = [RebuiltCell.of(slot)] if is_chosen else []
        if is_edited:
            self.repairs["Changed, and replaced by the instructor's version"].append(slot.id)
            if added := _additions(cell, slot):
                # What was typed into a check must run before it, and into the set-up, after it.
                place = 0 if slot.kind is Kind.TEST else 1
                own.insert(place, RebuiltCell(added, slot.kind is not Kind.TEXT))
        self.pieces += own

    def _find_answers_elsewhere(self) -> None:
        """Replaces each untouched answer cell by a student's cell that defines its function."""
        for slot in self._slots:
            own = next((piece for piece in self.pieces if piece.slot is slot), None)
            if not (slot.functions and flags_of(slot.cell)) or (own and own.is_answered):
                continue
            written = [p for p in self.pieces if p.is_code and p.is_own]
            defining = [p for p in written if slot.functions <= functions_in(p.source)]
            if not defining:
                continue
            self.repairs[ELSEWHERE if own else BY_CONTENT].append(slot.id)
            if defining[-1].slot is None:
                defining[-1].slot = slot
                self.pieces = [piece for piece in self.pieces if piece is not own]
            elif own:
                own.source = POINTER
            else:
                self.pieces.append(RebuiltCell(POINTER, True, slot))


def best_copy(slot: Slot, cells: list[HandedCell]) -> HandedCell:
    """Returns which of a slot's copies counts: for an answer, the last one with real work."""
    if not slot.is_students:
        return max(cells, key=lambda cell: _is_untouched(slot, cell))
    return max(
        reversed(cells),
        key=lambda cell: (
            bool(cell.source.strip()) and not _is_untouched(slot, cell),
            cell.is_code == (slot.kind is Kind.ANSWER),
            slot.functions <= functions_in(cell.source),
        ),
    )


def _additions(cell: HandedCell, slot: Slot) -> str:
    """Returns what the student typed into one of the instructor's cells."""
    if slot.kind is not Kind.TEXT:
        return additions(cell.source, slot.released)
    given = {line.strip() for line in slot.released.splitlines()} - {""}
    return "\n".join(line for line in cell.source.splitlines() if line.strip() not in given).strip()


@lru_cache(256)
def normalised(source: str) -> str:
    """Returns a cell's text without blank lines and trailing spaces, for comparing."""
    return "\n".join(line.rstrip() for line in source.strip().splitlines() if line.strip())
