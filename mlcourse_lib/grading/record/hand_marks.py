"""Takes a marker's changes into the gradebook, and never over what someone else has done since."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

import msgspec
from nbgrader import api
from nbgrader.api import Grade, Gradebook
from sqlalchemy import select

from mlcourse_lib.grading.record.gradebook import graded_cells
from mlcourse_lib.grading.record.marks import Mark, class_comments, class_marks, give_mark
from mlcourse_lib.grading.record.rubric_store import Rubric, Ticks

LONGEST_COMMENT = 20_000


class Given(msgspec.Struct, frozen=True):
    """A score that was typed, here or in Formgrader, is an adjustment to no items."""

    items: tuple[int, ...] = ()
    adjustment: Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)] = 0
    stale: bool = False


class State(msgspec.Struct, frozen=True):
    mark: Given | None = None
    comment: str = ""
    flagged: bool = False


class Change(msgspec.Struct, frozen=True):
    key: str
    """The Grade's id, which names no one."""
    answer: str
    seen: Annotated[list[State], msgspec.Meta(min_length=1)]
    """The state that the marker started from, then each that they have sent before."""
    state: State
    marker: Annotated[str, msgspec.Meta(max_length=128)]
    at: Annotated[datetime, msgspec.Meta(tz=True)]
    mates: list[str] = []
    """The keys of the same answer for the other members of a group."""


@dataclass(frozen=True)
class Entry:
    """What the gradebook holds on one student's answer to one question."""

    student: str
    mark: Mark
    state: State
    is_itemised: bool

    @classmethod
    def of(
        cls,
        student: str,
        mark: Mark,
        ticks: dict[str, Any],
        comment: str = "",
        flagged: bool = False,
    ) -> "Entry":
        given, is_itemised = None, False
        row = ticks.get(mark.id)
        if row and row.score == mark.by_hand and (row.score is not None or mark.awaited):
            given = Given(tuple(row.items), row.adjustment, mark.awaited)
            is_itemised = bool(row.items) or not row.adjustment
        elif mark.by_hand is not None:
            given = Given((), mark.by_hand, mark.awaited)
        return cls(student, mark, State(given, comment, flagged), is_itemised)

    @property
    def review(self) -> str:
        is_stale = self.state.mark and self.state.mark.stale
        return (self.mark.review or "The rubric has changed since.") if is_stale else ""


@dataclass(frozen=True)
class Applied:
    entry: Entry | None = None
    """As it was before the change."""
    is_new: bool = False
    refusal: str = ""
    is_conflict: bool = False


class HandMarks:
    """One assignment's marks by hand. To write, hold the course's lock, then commit."""

    def __init__(self, gradebook: Gradebook, name: str) -> None:
        self._gradebook, self._name = gradebook, name
        self._cells = graded_cells(gradebook, name)
        self.rubrics = {key: Rubric(gradebook, cell) for key, cell in self._cells.items()}

    def ticks(self, grade_ids: Sequence[str] | None = None) -> dict[str, Any]:
        query = select(Ticks.id, Ticks.items, Ticks.adjustment, Ticks.score)
        query = query.join(Grade, Grade.id == Ticks.id).where(self._among(grade_ids))
        return {row.id: row for row in self._gradebook.db.execute(query)}

    def flagged(self, grade_ids: Sequence[str] | None = None) -> set[str]:
        """The Grades of the notebooks that a marker has flagged."""
        query = select(Grade.id).join(api.SubmittedNotebook).where(self._among(grade_ids))
        return set(self._gradebook.db.scalars(query.where(api.SubmittedNotebook.flagged)))

    def entries(self, grade_ids: Sequence[str] | None = None) -> dict[str, Entry]:
        """By Grade id: those asked for, or the whole class's."""
        gradebook = self._gradebook
        owners = select(Grade.id, api.SubmittedAssignment.student_id).select_from(Grade)
        owners = owners.join(api.SubmittedNotebook).join(api.SubmittedAssignment)
        found = {
            row[0]: row[1] for row in gradebook.db.execute(owners.where(self._among(grade_ids)))
        }
        students = set(found.values())
        comments = class_comments(gradebook, self._name, students)
        ticks, flagged = self.ticks(grade_ids), self.flagged(grade_ids)
        return {
            mark.id: Entry.of(
                student, mark, ticks, comments.get(student, {}).get(key, ""), mark.id in flagged
            )
            for student, marks in class_marks(gradebook, self._name, students).items()
            for key, mark in marks.items()
            if mark.id in found
        }

    def _among(self, grade_ids: Sequence[str] | None) -> Any:
        is_ours = Grade.cell_id.in_([cell.id for cell in self._cells.values()])
        return is_ours if grade_ids is None else is_ours & Grade.id.in_(grade_ids)

    def apply(self, changes: Sequence[Change]) -> list[Applied]:
        """`changes` are to different answers."""
        entries = self.entries([key for change in changes for key in (change.key, *change.mates)])
        return [self._apply(change, entries) for change in changes]

    def _describe(self, entry: Entry, state: State, fields: Sequence[str]) -> str:
        given, rubric = state.mark, self.rubrics[entry.mark.cell]
        mark = "no mark"
        if given:
            places = [str(p) for p, item in enumerate(rubric.items, 1) if item.id in given.items]
            mark = f"{rubric.score(given.items, given.adjustment):g} / {entry.mark.max_points:g}"
            mark += f" (items {', '.join(places)})" if places else ""
        comment = f"the comment “{state.comment}”" if state.comment else "no comment"
        return " and ".join({"mark": mark, "comment": comment}[field] for field in fields)

    def _apply(self, change: Change, entries: dict[str, Entry]) -> Applied:
        """To the whole group, or to none of it."""
        if any(key not in entries for key in (change.key, *change.mates)):
            return Applied(refusal="this gradebook has no such answer.")
        members = [entries[key] for key in (change.key, *change.mates)]
        merges = [(entry, *_merge(change, entry)) for entry in members]
        for entry, updates, conflicts in merges:
            if (updates or conflicts) and change.answer != (entry.mark.answer or ""):
                return Applied(entry, refusal="the answer has changed since it was read.")
            if conflicts:
                theirs = self._describe(entry, entry.state, conflicts)
                mine = self._describe(entry, change.state, conflicts)
                marker = entry.mark.marker if "mark" in conflicts else ""
                refusal = f"it already has {theirs}{f' from {marker}' if marker else ''}. "
                refusal += f"{change.marker} gave {mine}."
                return Applied(entry, refusal=refusal, is_conflict=True)
            if (given := updates.get("mark")) and (fault := self._fault(entry.mark, given)):
                return Applied(entry, refusal=fault)
        for entry, updates, _ in merges:
            self._write(entry.mark, updates, change)
        return Applied(members[0], is_new=any(updates for _, updates, _ in merges))

    def _fault(self, mark: Mark, given: Given) -> str:
        rubric = self.rubrics[mark.cell]
        if not {item.id for item in rubric.items}.issuperset(given.items):
            return "it has a rubric item that has since been removed."
        if not 0 <= rubric.score(given.items, given.adjustment) <= mark.max_points:
            return f"{given.adjustment:g} is not a score from 0 to {mark.max_points:g}."
        return ""

    def _write(self, mark: Mark, updates: dict[str, Any], change: Change) -> None:
        gradebook, db = self._gradebook, self._gradebook.db
        grade = gradebook.find_grade_by_id(mark.id)
        if "mark" in updates:
            given, score = updates["mark"], None
            if given:
                score = self.rubrics[mark.cell].score(given.items, given.adjustment)
                fields = {"items": list(given.items), "adjustment": given.adjustment}
                db.merge(Ticks(id=mark.id, score=score, **fields))
            else:
                db.query(Ticks).filter_by(id=mark.id).delete()
            give_mark(gradebook, mark.id, score, change.marker, change.at)
        if "comment" in updates:
            cells = select(api.BaseCell.id).filter_by(
                name=grade.cell.name, notebook_id=grade.cell.notebook_id
            )
            db.query(api.Comment).filter(
                api.Comment.cell_id.in_(cells), api.Comment.notebook_id == grade.notebook_id
            ).update({"manual_comment": updates["comment"] or None})
        if "flagged" in updates:
            grade.notebook.flagged = updates["flagged"]


def _merge(change: Change, entry: Entry) -> tuple[dict[str, Any], list[str]]:
    """Field by field: what to write, and where two people disagree."""
    updates, conflicts = {}, []
    for field in State.__struct_fields__:
        mine, now = getattr(change.state, field), getattr(entry.state, field)
        seen = [getattr(state, field) for state in change.seen]
        if mine == now or all(mine == value for value in seen):
            continue
        is_own = field != "mark" or entry.mark.marker == change.marker
        if now == seen[0] or (now in seen and is_own):
            updates[field] = mine
        else:
            conflicts.append(field)
    return updates, conflicts
