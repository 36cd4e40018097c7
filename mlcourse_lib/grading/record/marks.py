"""A whole class's marks in one query. nbgrader's totals cost a scan of the class per student."""

from collections import defaultdict
from dataclasses import dataclass

from nbgrader.api import (
    Assignment,
    BaseCell,
    Grade,
    Gradebook,
    SubmittedAssignment,
    SubmittedNotebook,
)


@dataclass(frozen=True)
class Mark:
    cell: str
    score: float
    by_hand: float | None
    awaited: bool


def class_marks(
    gradebook: Gradebook, name: str, student: str | None = None
) -> dict[str, list[Mark]]:
    query = (
        gradebook.db.query(
            SubmittedAssignment.student_id,
            BaseCell.name,
            Grade.score,
            Grade.manual_score,
            Grade.needs_manual_grade,
        )
        .select_from(Grade)
        .join(BaseCell, BaseCell.id == Grade.cell_id)
        .join(SubmittedNotebook, SubmittedNotebook.id == Grade.notebook_id)
        .join(SubmittedAssignment, SubmittedAssignment.id == SubmittedNotebook.assignment_id)
        .join(Assignment, Assignment.id == SubmittedAssignment.assignment_id)
        .filter(Assignment.name == name)
    )
    if student is not None:
        query = query.filter(SubmittedAssignment.student_id == student)
    marks = defaultdict(list)
    for owner, *mark in query:
        marks[owner].append(Mark(*mark))
    return dict(marks)
