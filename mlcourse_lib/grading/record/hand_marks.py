"""Applies markers' changes to the gradebook, without overwriting what someone else has changed."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

import msgspec
from nbgrader import api
from nbgrader.api import Grade, Gradebook
from sqlalchemy import select

from mlcourse_lib.grading.record.attachments import TEXT_CHECKSUM_LENGTH
from mlcourse_lib.grading.record.marks import (
    Mark,
    MarkingState,
    class_marks,
    class_query,
    give_mark,
    graded_cells,
)
from mlcourse_lib.grading.record.rubrics import Rubric
from mlcourse_lib.grading.record.tables import AppliedChange, MarkerNote, TickedItems

FIELDS = MarkingState.__struct_fields__


class Change(msgspec.Struct, frozen=True):
    """A marker's edit of one answer. If they edit it further, a later version has the same `id`."""

    key: str
    """The Grade's id, which names no one."""
    answer: str
    """The checksum of the answer that the marker read. Its start covers only the typed text."""
    seen: Annotated[list[MarkingState], msgspec.Meta(min_length=1)]
    """The states that the change may replace. The first is the one that the marker started from."""
    state: MarkingState
    marker: Annotated[str, msgspec.Meta(max_length=128)]
    at: Annotated[datetime, msgspec.Meta(tz=True)]
    mates: list[str] = []
    """The keys of the same answer for the other members of a group."""
    id: str = ""
    shown_score: float | None = None
    """If given, the change is refused unless the present rubric gives this score too."""


@dataclass(frozen=True)
class ChangeResult:
    """What became of a Change: it was new, or known already, or refused for the reason given."""

    mark: Mark | None = None
    """As it was before the change."""
    is_new: bool = False
    refusal: str = ""
    is_conflict: bool = False


class HandMarks:
    """Edits one assignment's manual marks. The caller holds the course's lock, and commits."""

    def __init__(self, gradebook: Gradebook, name: str) -> None:
        self._gradebook, self._db, self._name = gradebook, gradebook.db, name
        self._cells = graded_cells(gradebook, name)
        self.rubrics = {key: Rubric(gradebook, cell) for key, cell in self._cells.items()}

    def marks(self, grade_ids: Collection[str] | None = None) -> dict[str, Mark]:
        """Returns by Grade id all marks of the students who have `grade_ids`, or of the class."""
        students = None
        if grade_ids is not None:
            owners = class_query(Grade, [cell.id for cell in self._cells.values()], None)
            students = set(self._db.scalars(owners.where(Grade.id.in_(grade_ids))))
        by_student = class_marks(self._gradebook, self._name, students)
        return {mark.id: mark for marks in by_student.values() for mark in marks.values()}

    def apply(self, change: Change) -> ChangeResult:
        """Writes the fields that the marker edited, for every member of the group or for none."""
        keys = [change.key, *change.mates]
        found = self.marks(keys)
        if not found.keys() >= set(keys):
            return ChangeResult(refusal="this gradebook has no such answer.")
        marks = [found[key] for key in keys]
        identity = f"{change.id or change.marker} {change.key} {change.answer}"
        log_id, seen = hashlib.sha256(identity.encode()).hexdigest(), change.seen
        if applied := self._db.get(AppliedChange, log_id):
            if change.at.timestamp() <= applied.at:
                return ChangeResult(marks[0])
            seen = [msgspec.convert(applied.state, MarkingState)]
        edited = [f for f in FIELDS if any(_differ(f, change.state, state) for state in seen)]
        updates = [[f for f in edited if _differ(f, change.state, mark.state)] for mark in marks]
        for mark, fields in zip(marks, updates, strict=True):
            if fields and (refusal := self._fault(mark, change, fields)):
                return ChangeResult(mark, refusal=refusal)
            if conflicts := [f for f in fields if all(_differ(f, mark.state, s) for s in seen)]:
                theirs = self._describe(mark, mark.state, conflicts)
                if mark.marker and "mark" in conflicts:
                    theirs += f" from {mark.marker}"
                mine = self._describe(mark, change.state, fields)
                refusal = f"it already has {theirs}. {change.marker} gave {mine}."
                return ChangeResult(mark, refusal=refusal, is_conflict=True)
        for mark, fields in zip(marks, updates, strict=True):
            if "mark" in fields:
                self._write_mark(mark, change)
            if "comment" in fields:
                self._write_comment(mark, change.state.comment)
            if "flagged" in fields:
                self._write_flag(mark, change.marker if change.state.flagged else None)
        state = msgspec.to_builtins(change.state)
        self._db.merge(AppliedChange(id=log_id, at=change.at.timestamp(), state=state))
        return ChangeResult(marks[0], is_new=any(updates))

    def _describe(self, mark: Mark, state: MarkingState, fields: Sequence[str]) -> str:
        """Puts the given fields of a state into words, such as "3 / 4 (items 1, 2) and a flag"."""
        given, rubric, score = state.mark, self.rubrics[mark.cell], "no mark"
        if given:
            score = f"{rubric.score(given.items, given.adjustment):g} / {mark.max_points:g}"
            if places := [str(p) for p, i in enumerate(rubric.items, 1) if i.id in given.items]:
                score += f" (items {', '.join(places)})"
        comment = f"the comment “{state.comment}”" if state.comment else "no comment"
        flag = "a flag" if state.flagged else "no flag"
        return " and ".join({"mark": score, "comment": comment, "flagged": flag}[f] for f in fields)

    def _fault(self, mark: Mark, change: Change, fields: Sequence[str]) -> str:
        """Says why a change does not fit today's answer or rubric, or returns "" if it fits."""
        checksum = mark.answer or ""
        if change.answer not in (checksum, checksum[:TEXT_CHECKSUM_LENGTH]):
            return "the answer has changed since it was read."
        given, rubric = change.state.mark, self.rubrics[mark.cell]
        if given is None or "mark" not in fields:
            return ""
        if not {item.id for item in rubric.items}.issuperset(given.items):
            return "it has a rubric item that has since been removed."
        score = rubric.score(given.items, given.adjustment)
        if change.shown_score is not None and abs(change.shown_score - score) > 1e-3:
            return (
                f"the rubric has changed, and gives {score:g} in place of {change.shown_score:g}."
            )
        if not 0 <= score <= mark.max_points:
            return f"{given.adjustment:g} is not a score from 0 to {mark.max_points:g}."
        return ""

    def _write_mark(self, mark: Mark, change: Change) -> None:
        """Stores the change's ticked items and score, or removes the manual mark."""
        given, score = change.state.mark, None
        if given:
            score = self.rubrics[mark.cell].score(given.items, given.adjustment)
        if mark.review and mark.by_hand is None and score == mark.auto:
            given, score = None, None  # keeping extra credit does not override the check
        if given:
            items, adjustment = list(given.items), given.adjustment
            self._db.merge(TickedItems(id=mark.id, items=items, adjustment=adjustment, score=score))
        else:
            self._db.query(TickedItems).filter_by(id=mark.id).delete()
        give_mark(self._gradebook, mark.id, score, change.marker, change.at)

    def _write_comment(self, mark: Mark, comment: str) -> None:
        """Stores a comment in nbgrader's Comment, or in our note for a check, which has none."""
        grade = self._gradebook.find_grade_by_id(mark.id)
        cell = grade.cell
        cells = select(api.BaseCell.id).filter_by(name=cell.name, notebook_id=cell.notebook_id)
        rows: Any = self._db.query(api.Comment).filter_by(notebook_id=grade.notebook_id)
        if not rows.filter(api.Comment.cell_id.in_(cells)).update(
            {"manual_comment": comment or None}
        ):
            self._db.merge(MarkerNote(id=mark.id, reason=comment))

    def _write_flag(self, mark: Mark, marker: str | None) -> None:
        """Flags an answer in the marker's name, or unflags it. nbgrader's flag follows."""
        notebook = self._gradebook.find_grade_by_id(mark.id).notebook
        grade_ids = [grade.id for grade in notebook.grades]
        notes = self._db.query(MarkerNote).filter(MarkerNote.id.in_(grade_ids))
        if not notebook.flagged:  # Formgrader may have cleared the flag
            notes.update({"flagged_by": None})
        self._db.merge(MarkerNote(id=mark.id, flagged_by=marker))
        notebook.flagged = any(note.flagged_by is not None for note in notes)


def _differ(field: str, first: MarkingState, second: MarkingState) -> bool:
    """Whether two states have different values in this field."""
    return getattr(first, field) != getattr(second, field)
