"""Scores and marks, with what each was given for. nbgrader's totals scan the class per student."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from nbgrader import api
from nbgrader.api import Grade, Gradebook
from sqlalchemy import Column, DateTime, Float, Select, String, select

from mlcourse_lib.grading.assignment.model import cell_key
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.record.outcomes import Outcome

STUDENTS_PER_QUERY = 500


class Provenance(api.Base):
    """What a Grade is about. It lives in the gradebook, so that a backup restores both as one."""

    __tablename__ = "mlcourse_basis"
    id: Any = Column(String(32), primary_key=True)  # the Grade's
    fingerprint: Any = Column(String(64))  # of all that the automatic score came from
    answer: Any = Column(String(64))  # a checksum of the answer that was graded last
    # What the manual mark was given for, and by whom.
    marked_answer: Any = Column(String(64))
    marked_cell: Any = Column(String(128))
    marked_out_of: Any = Column(Float())
    marked_score: Any = Column(Float())
    marker: Any = Column(String(128))
    marked_at: Any = Column(DateTime())


class Mark(NamedTuple):
    id: str
    cell_id: str
    cell: str
    max_points: float
    auto: float | None
    by_hand: float | None
    extra: float | None
    awaited: bool
    review: str  # why a manual mark, which is kept, must be confirmed
    answer: str | None
    fingerprint: str | None
    marker: str
    marked_at: datetime | None  # in UTC

    @property
    def score(self) -> float:
        return ((self.auto or 0) if self.by_hand is None else self.by_hand) + (self.extra or 0)


def cell_keys(gradebook: Gradebook, name: str) -> dict[str, tuple[str, Any]]:
    """By the id of each cell's row: its key, and the row."""
    notebooks = gradebook.db.query(api.Notebook).join(api.Assignment).filter_by(name=name)
    return {
        cell.id: (cell_key(name, notebook.name, cell.name), cell)
        for notebook in notebooks
        for cell in (*notebook.grade_cells, *notebook.task_cells, *notebook.solution_cells)
    }


def class_rows(
    gradebook: Gradebook, name: str, students: Collection[str] | None, kind: Any, *columns: Any
) -> Iterator[Any]:
    """For each Grade or Comment of an assignment: the student, the cell's row id, the columns."""
    query: Select = (
        select(api.SubmittedAssignment.student_id, kind.cell_id, *columns)
        .select_from(kind)
        .join(api.SubmittedNotebook, api.SubmittedNotebook.id == kind.notebook_id)
        .join(api.SubmittedAssignment)
        .join(api.Assignment)
        .outerjoin(Provenance, Provenance.id == kind.id)
        # The only index starts with the cell. Without it, each query would read the whole table.
        .where(api.Assignment.name == name, kind.cell_id.in_(cell_keys(gradebook, name)))
    )
    if students is not None and len(students) <= STUDENTS_PER_QUERY:
        query = query.where(api.SubmittedAssignment.student_id.in_(students))
    wanted = None if students is None else set(students)
    return (row for row in gradebook.db.execute(query).all() if wanted is None or row[0] in wanted)


def class_marks(
    gradebook: Gradebook, name: str, students: Collection[str] | None = None
) -> dict[str, dict[str, Mark]]:
    cells = cell_keys(gradebook, name)
    scores = (Grade.id, Grade.auto_score, Grade.manual_score, Grade.extra_credit)
    columns = (*scores, Grade.needs_manual_grade, *list(Provenance.__table__.columns)[1:])
    marks: dict[str, dict[str, Mark]] = defaultdict(dict)
    for row in class_rows(gradebook, name, students, Grade, *columns):
        student, cell_id, grade_id, auto, by_hand, extra, flagged, fingerprint, answer = row[:9]
        key, cell = cells[cell_id]
        review, who = "", ("", None)
        if by_hand is not None or extra:
            if flagged and (by_hand, auto) != (None, None):
                review = _change(row, cell) or "The answer has changed since it was marked."
            elif (by_hand or 0) > cell.max_score:
                review = f"It has {by_hand:g} points, and is out of {cell.max_score:g}."
            if row.marker is not None and row.marked_score == by_hand:  # or Formgrader gave it
                who = (row.marker, row.marked_at)
        awaited = flagged or bool(review)
        marks[student][key] = Mark(
            *(grade_id, cell_id, key, cell.max_score, auto, by_hand, extra, awaited, review),
            *(answer, fingerprint, *who),
        )
    return dict(marks)


def class_comments(
    gradebook: Gradebook, name: str, students: Collection[str] | None = None
) -> dict[str, dict[str, str]]:
    cells = cell_keys(gradebook, name)
    comments: dict[str, dict[str, str]] = defaultdict(dict)
    rows = class_rows(gradebook, name, students, api.Comment, api.Comment.manual_comment)
    for student, cell_id, comment in rows:
        if comment:
            comments[student][cells[cell_id][0]] = comment
    return dict(comments)


def give_mark(
    gradebook: Gradebook,
    grade_id: str,
    points: float | None,
    marker: str = "",
    at: datetime | None = None,
) -> None:
    """Marks the answer as it is now, or with None takes the mark back. The caller commits."""
    grade = gradebook.find_grade_by_id(grade_id)
    provenance = gradebook.db.get(Provenance, grade_id) or Provenance(id=grade_id)
    grade.manual_score = provenance.marked_score = points
    grade.needs_manual_grade = points is None and grade.auto_score is None
    at = at or datetime.now(UTC)
    provenance.marker = marker
    provenance.marked_at = at.astimezone(UTC).replace(tzinfo=None) if at.tzinfo else at
    gradebook.db.add(provenance)


def before_change(grade: Grade, provenance: Provenance, cell: Any) -> None:
    """A mark that is not flagged, whoever gave it and however, is for things as they stand."""
    if not grade.needs_manual_grade:
        provenance.marked_answer, provenance.marked_cell = provenance.answer, cell.name
        provenance.marked_out_of = cell.max_score


def after_change(grade: Grade, provenance: Provenance, cell: Any) -> None:
    """Flags a mark that was given for something else, and lifts the flag if that is back."""
    is_marked = grade.manual_score is not None or bool(grade.extra_credit)
    is_empty = grade.manual_score is None and grade.auto_score is None
    grade.needs_manual_grade = is_empty or (is_marked and bool(_change(provenance, cell)))


def _change(provenance: Any, cell: Any) -> str:
    if provenance.marked_cell not in (None, cell.name):
        return f"It was marked as `{provenance.marked_cell}`."
    if provenance.marked_out_of not in (None, cell.max_score):
        return f"It was marked out of {provenance.marked_out_of:g}, not {cell.max_score:g}."
    if provenance.marked_cell is None or provenance.marked_answer != provenance.answer:
        return "The answer has changed since it was marked."
    return ""


def is_scored(course: Course, name: str, outcome: Outcome, marks: dict[str, Mark] | None) -> bool:
    """Whether the gradebook holds this outcome's scores, which a restored backup may not."""
    if not marks:
        return False
    fingerprints = {mark.fingerprint for mark in marks.values()}
    if fingerprints == {None} and first_format_answers(course, name, outcome.student):
        return all(e.cell in marks and marks[e.cell].auto == e.points for e in outcome.exercises)
    return fingerprints == {outcome.fingerprint}


def first_format_answers(course: Course, name: str, student: str) -> dict[str, str]:
    """Version 0.1.0 kept the answers' checksums in the outcome, and none in the gradebook."""
    path = course.root / "grading" / "outcomes" / name / f"{student}.json"
    try:
        return json.loads(path.read_bytes()).get("answers", {})
    except (FileNotFoundError, ValueError):
        return {}
