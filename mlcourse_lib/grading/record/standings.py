"""Where each student stands on an assignment: what the report shows and the export gives out."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum

from nbgrader.api import Assignment, SubmittedAssignment
from sqlalchemy.orm import selectinload

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.intake.classlist import ClassList
from mlcourse_lib.grading.intake.ledger import Record
from mlcourse_lib.grading.intake.lms.people import Person
from mlcourse_lib.grading.record.deadlines import read_term
from mlcourse_lib.grading.record.gradebook import graded_cells
from mlcourse_lib.grading.record.late import mirror_deadlines
from mlcourse_lib.grading.record.marks import Mark, class_comments, class_marks, is_scored
from mlcourse_lib.grading.record.outcomes import Outcome, current_outcomes


class Status(StrEnum):
    GRADED = "graded"
    AWAITING_MARKS = "awaiting marks"
    NOT_GRADED = "not graded"
    UNGRADABLE = "ungradable"
    MISSING = "missing"


@dataclass
class Standing:
    student: str
    record: Record
    status: Status = Status.MISSING
    reason: str = ""
    outcome: Outcome | None = None
    points: float | None = None  # so far, before any penalty
    penalty: float = 0
    due: datetime | None = None  # this student's own, on the course's clock
    submitted: datetime | None = None
    lateness: str = ""
    rule: str = ""
    group: str = ""
    notes: list[str] = field(default_factory=list)
    marks: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)

    @property
    def person(self) -> Person:
        return self.record.person

    @property
    def name(self) -> str:
        return self.record.person.name or self.student

    @property
    def score(self) -> float | None:
        """The final score, once there is one."""
        if self.status is not Status.GRADED or self.points is None:
            return None
        return max(0, self.points - self.penalty)


@dataclass(frozen=True)
class Standings:
    name: str
    max_score: float
    students: list[Standing]
    unplaced: list[str]
    deadline_problems: list[str]

    def having(self, status: Status) -> list[Standing]:
        return [standing for standing in self.students if standing.status is status]


def read_standings(course: Course, name: str, students: Collection[str] | None = None) -> Standings:
    """Deadlines are applied first, since marks and extensions change after grading."""
    term, outcomes = read_term(course.root), current_outcomes(course, name)
    problems = mirror_deadlines(course, name)
    with course.gradebook() as gradebook:
        assignment = gradebook.db.query(Assignment).filter_by(name=name).one_or_none()
        if assignment is None:
            raise CourseError(f"{name} has not been graded. Run `mlcourse grade {name}` first.")
        maxima = {key: cell.max_score for key, cell in graded_cells(gradebook, name).items()}
        listed, marks = ClassList(course, gradebook, name), class_marks(gradebook, name, students)
        comments = class_comments(gradebook, name, students)
        submissions = {
            submission.student_id: submission
            for submission in gradebook.db.query(SubmittedAssignment)
            .filter_by(assignment_id=assignment.id)
            .options(selectinload(SubmittedAssignment.notebooks))
        }
        standings = []
        for student, record in listed.records.items():
            if students is not None and student not in students:
                continue
            standing = Standing(student, record, outcome=outcomes.get(student))
            standing.marks, standing.comments = marks.get(student, {}), comments.get(student, {})
            standing.status, standing.reason = _status(course, name, standing, student in outcomes)
            if standing.status in (Status.GRADED, Status.AWAITING_MARKS):
                submission = submissions[student]
                standing.points = sum(mark.score for mark in standing.marks.values())
                standing.penalty = sum(n.late_submission_penalty or 0 for n in submission.notebooks)
                standing.submitted = submission.timestamp and term.local(submission.timestamp)
                if name in term.due:
                    standing.due = term.local(submission.duedate)
                standing.lateness = _lateness(standing, submission)
            standings.append(standing)
    standings.sort(key=lambda standing: (standing.name.casefold(), standing.student))
    return Standings(name, sum(maxima.values()), standings, listed.unplaced, problems)


def _status(course: Course, name: str, standing: Standing, handed_in: bool) -> tuple[Status, str]:
    outcome, problem = standing.outcome, standing.record.problem
    if not handed_in:
        return (Status.UNGRADABLE, problem) if problem else (Status.MISSING, "Nothing handed in.")
    if outcome and outcome.ungradable:
        return Status.UNGRADABLE, outcome.ungradable
    if outcome is None or not is_scored(course, name, outcome, standing.marks):
        return Status.NOT_GRADED, "The notebook or the tests are new. Run `mlcourse grade`."
    if awaited := sorted(mark.cell for mark in standing.marks.values() if mark.awaited):
        return Status.AWAITING_MARKS, f"To mark with `mlcourse mark {name}`: {', '.join(awaited)}."
    return Status.GRADED, ""


def _lateness(standing: Standing, submission: SubmittedAssignment) -> str:
    if standing.submitted is None and standing.record.marked_late:
        return "marked late by Canvas, which gives no time, so no penalty is taken here"
    if standing.due is None or not submission.total_seconds_late:
        return ""
    late = timedelta(seconds=submission.total_seconds_late + 59)
    parts = {"d": late.days, "h": late.seconds // 3600, "min": late.seconds // 60 % 60}
    span = " ".join(f"{count} {unit}" for unit, count in parts.items() if count)
    cost = f"{round(standing.penalty, 2):g} points off" if standing.penalty else "no penalty"
    return f"{span} late, {cost}"
