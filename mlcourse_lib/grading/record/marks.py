"""Reads a class's scores and manual marks, and tracks which answer each mark was given for.

A class is read in one query, because nbgrader's own totals scan the class for each student.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import UTC, datetime
from typing import Annotated, Any, NamedTuple

import msgspec
from nbgrader import api
from nbgrader.api import Comment, Grade, Gradebook
from sqlalchemy import Select, select

from mlcourse_lib.grading.assignment.model import cell_key
from mlcourse_lib.grading.record.tables import MarkerNote, Provenance, TickedItems

STUDENTS_PER_QUERY = 500
# Stored in place of `Provenance.marked_answer`, so that the mark awaits review.
CHECK_IMPROVED = "the check improved"


class ManualMark(msgspec.Struct, frozen=True):
    """A person's mark: ticked items plus an adjustment. A typed score alone is an adjustment."""

    items: tuple[int, ...] = ()
    adjustment: Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)] = 0
    stale: bool = False
    """Whether the mark awaits review."""


class MarkingState(msgspec.Struct, frozen=True):
    """Everything that a marker can change on one answer."""

    mark: ManualMark | None = None
    comment: str = ""
    flagged: bool = False


class Mark(NamedTuple):
    """What the gradebook holds on one student's answer in one graded cell."""

    id: str  # the Grade's
    student: str
    cell_id: str
    cell: str  # the cell's key
    max_points: float
    auto: float | None
    by_hand: float | None
    extra: float | None
    awaited: bool  # a person must give or confirm the mark
    review: str  # why a mark that was given must be confirmed
    answer: str | None  # a checksum. None until the cell has been graded
    marker: str
    marked_at: datetime | None  # in UTC
    state: MarkingState
    is_itemised: bool  # the score follows from rubric items, and was not simply typed
    flagged_by: str

    @property
    def score(self) -> float:
        """The manual score, or else the automatic score, plus extra credit."""
        return ((self.auto or 0) if self.by_hand is None else self.by_hand) + (self.extra or 0)


def cell_keys(gradebook: Gradebook, name: str) -> dict[str, tuple[str, Any]]:
    """Maps the database id of each of an assignment's cells to the cell's key and its row."""
    notebooks = gradebook.db.query(api.Notebook).join(api.Assignment).filter_by(name=name)
    return {
        cell.id: (cell_key(name, notebook.name, cell.name), cell)
        for notebook in notebooks
        for cell in (*notebook.grade_cells, *notebook.task_cells, *notebook.solution_cells)
    }


def graded_cells(gradebook: Gradebook, name: str) -> dict[str, Any]:
    """Returns the gradebook's rows for an assignment's cells that have points, by cell key."""
    cells = cell_keys(gradebook, name).values()
    return {key: cell for key, cell in cells if not isinstance(cell, api.SolutionCell)}


def class_query(table: Any, cell_ids: Collection[str], students: Collection[str] | None) -> Select:
    """Selects the student of each Grade or Comment (`table`) in these cells. Callers add columns.

    A long list of students is not put into the query, so the result may include other students.
    """
    query: Select = (
        select(api.SubmittedAssignment.student_id)
        .select_from(table)
        .join(api.SubmittedNotebook, api.SubmittedNotebook.id == table.notebook_id)
        .join(api.SubmittedAssignment)
        .where(table.cell_id.in_(cell_ids))
    )
    if students is not None and len(students) <= STUDENTS_PER_QUERY:
        query = query.where(api.SubmittedAssignment.student_id.in_(students))
    return query


def class_comments(
    gradebook: Gradebook, name: str, students: Collection[str] | None = None
) -> dict[str, dict[str, str]]:
    """Reads the markers' comments, and their reasons for overriding checks, by student and cell."""
    cells = cell_keys(gradebook, name)
    comments = class_query(Comment, cells, students).where(Comment.manual_comment != "")
    reasons = class_query(Grade, cells, students).join(MarkerNote, MarkerNote.id == Grade.id)
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for query in (
        comments.add_columns(Comment.cell_id, Comment.manual_comment),
        reasons.add_columns(Grade.cell_id, MarkerNote.reason).where(MarkerNote.reason != ""),
    ):
        for student, cell_id, text in gradebook.db.execute(query):
            found[student][cells[cell_id][0]] = text
    return dict(found)


def class_marks(
    gradebook: Gradebook, name: str, students: Collection[str] | None = None
) -> dict[str, dict[str, Mark]]:
    """Reads an assignment's marks by student and cell key, at least those of `students`."""
    cells, comments = cell_keys(gradebook, name), class_comments(gradebook, name, students)
    query = class_query(Grade, cells, students).add_columns(
        *Grade.__table__.columns, api.SubmittedNotebook.flagged
    )
    for table in (Provenance, TickedItems, MarkerNote):
        columns = [column for column in table.__table__.columns if column.name != "id"]
        query = query.outerjoin(table, table.id == Grade.id).add_columns(*columns)
    rows = gradebook.db.execute(query).all()
    with_named_flag = {row.notebook_id for row in rows if row.flagged_by}
    marks: dict[str, dict[str, Mark]] = defaultdict(dict)
    for row in rows:
        key, cell = cells[row.cell_id]
        # nbgrader flags a whole notebook. A flag from the marking page names one answer.
        is_flagged = bool(
            row.flagged and (row.flagged_by or row.notebook_id not in with_named_flag)
        )
        comment = comments.get(row.student_id, {}).get(key, "")
        marks[row.student_id][key] = _mark_from_row(row, key, cell, comment, is_flagged)
    return dict(marks)


def _mark_from_row(row: Any, key: str, cell: Any, comment: str, is_flagged: bool) -> Mark:
    """Builds a Mark from one row of the query in `class_marks`."""
    by_hand, auto, extra = row.manual_score, row.auto_score, row.extra_credit
    awaited, review, manual = row.needs_manual_grade, "", None
    if awaited and (by_hand is not None or (extra and auto is not None)):
        review = _review_reason(row, cell) or "The answer has changed since it was marked."
    elif by_hand is not None and by_hand > cell.max_score:
        awaited, review = True, f"It has {by_hand:g} points, and is out of {cell.max_score:g}."
    has_ticks = row.items is not None and row.score == by_hand and (by_hand is not None or awaited)
    if has_ticks:
        manual = ManualMark(tuple(row.items), row.adjustment, awaited)
        if awaited and not review:
            review = "The rubric has changed since it was marked."
    elif by_hand is not None or review:  # with extra credit alone, the automatic score is reviewed
        manual = ManualMark((), auto if by_hand is None else by_hand, awaited)
    marker, marked_at = "", None
    if by_hand is not None and row.marked_score == by_hand:  # otherwise Formgrader gave the mark
        marker, marked_at = row.marker or "", row.marked_at
    return Mark(
        *(row.id, row.student_id, row.cell_id, key, cell.max_score, auto, by_hand, extra),
        *(awaited, review, row.answer, marker, marked_at),
        state=MarkingState(manual, comment, is_flagged),
        is_itemised=has_ticks and bool(row.items or not row.adjustment),
        flagged_by=row.flagged_by or "",
    )


def give_mark(
    gradebook: Gradebook,
    grade_id: str,
    points: float | None,
    marker: str = "",
    at: datetime | None = None,
) -> None:
    """Sets a Grade's manual score and records the marker. None removes it. The caller commits."""
    grade = gradebook.find_grade_by_id(grade_id)
    grade.manual_score = points
    grade.needs_manual_grade = points is None and grade.auto_score is None
    at = (at or datetime.now(UTC)).astimezone(UTC).replace(tzinfo=None)
    gradebook.db.merge(Provenance(id=grade_id, marked_score=points, marker=marker, marked_at=at))


def remember_what_was_marked(grade: Grade, provenance: Provenance, cell: Any) -> None:
    """Records the answer, cell name and maximum that a mark is valid for, before one changes.

    A mark that does not await review is valid for the present ones, even if Formgrader gave it.
    """
    if not grade.needs_manual_grade:
        provenance.marked_answer, provenance.marked_cell = provenance.answer, cell.name
        provenance.marked_out_of = cell.max_score


def update_review_flag(grade: Grade, provenance: Provenance, cell: Any) -> None:
    """Sets `needs_manual_grade` to whether there is no score, or what was marked has changed."""
    is_marked = grade.manual_score is not None or bool(grade.extra_credit)
    is_empty = grade.manual_score is None and grade.auto_score is None
    grade.needs_manual_grade = is_empty or (is_marked and bool(_review_reason(provenance, cell)))


def _review_reason(provenance: Any, cell: Any) -> str:
    """Says what has changed since a mark was given, or returns "" if nothing has."""
    if provenance.marked_cell not in (None, cell.name):
        return f"It was marked as `{provenance.marked_cell}`."
    if provenance.marked_out_of not in (None, cell.max_score):
        return f"It was marked out of {provenance.marked_out_of:g}, not {cell.max_score:g}."
    if provenance.marked_answer == CHECK_IMPROVED:
        return "The check now gives more than the mark."
    if provenance.marked_cell is None or provenance.marked_answer != provenance.answer:
        return "The answer has changed since it was marked."
    return ""
