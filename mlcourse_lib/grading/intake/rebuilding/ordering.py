"""Puts the instructor's cells in the instructor's order, around the student's in the student's."""

from difflib import SequenceMatcher

from mlcourse_lib.grading.assignment.code import statements_in
from mlcourse_lib.grading.assignment.model import Kind, Slot
from mlcourse_lib.grading.intake.rebuilding.matching import ELSEWHERE, Matching, RebuiltCell


def put_in_order(slots: list[Slot], matching: Matching) -> list[RebuiltCell]:
    """Returns the notebook's cells in the order to run, with any missing cell put back."""
    pieces = matching.pieces
    present = {piece.slot for piece in pieces}
    compared = SequenceMatcher(None, slots, [piece.slot for piece in pieces], autojunk=False)
    arranged: list[RebuiltCell] = []
    for change, first, last, start, end in compared.get_opcodes():
        if change == "equal":
            arranged += pieces[start:end]
            continue
        for slot in slots[first:last]:
            done = "Out of order" if slot in present else "Missing, and put back"
            if slot.released.strip() and (slot in present or slot.kind is not Kind.WRITTEN):
                matching.repairs[done].append(slot.id)
        wanted = [
            RebuiltCell.of(s) for s in slots[first:last] if not (s.is_students and s in present)
        ]
        own = [piece for piece in pieces[start:end] if not piece.slot or piece.slot.is_students]
        # The student's cells come after the set-up and the statement, and before the check.
        split = next(
            (i for i, piece in enumerate(wanted) if _follows_answers(piece.slot)), len(wanted)
        )
        arranged += wanted[:split] + own + wanted[split:]
    return _gather_written_answers(arranged, matching)


def _follows_answers(slot: Slot | None) -> bool:
    """Whether this slot is a test, a payoff or a written answer, which come after the code."""
    return slot is not None and slot.kind in (Kind.TEST, Kind.PAYOFF, Kind.WRITTEN)


def _gather_written_answers(pieces: list[RebuiltCell], matching: Matching) -> list[RebuiltCell]:
    """Moves prose that was added beside an empty written answer into that answer."""
    for blank in list(pieces):
        if not blank.slot or blank.slot.kind is not Kind.WRITTEN or blank.is_answered:
            continue
        start = end = pieces.index(blank)
        while start > 0 and pieces[start - 1].slot is None:
            start -= 1
        while end + 1 < len(pieces) and pieces[end + 1].slot is None:
            end += 1
        prose = [piece for piece in pieces[start : end + 1] if _is_prose(piece)]
        if prose:
            blank.source = "\n\n".join(piece.source for piece in prose)
            pieces = [piece for piece in pieces if piece not in prose]
            matching.repairs[ELSEWHERE].append(blank.slot.id)
    return pieces


def _is_prose(piece: RebuiltCell) -> bool:
    """Whether this is an added cell that is markdown, or code with nothing to run."""
    return piece.slot is None and not (piece.is_code and statements_in(piece.source))
