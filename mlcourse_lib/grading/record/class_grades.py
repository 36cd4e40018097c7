"""Where each student stands on an assignment: what the report shows and the export gives out."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.intake.classlist import Student
from mlcourse_lib.grading.intake.entries import Entries, Entry
from mlcourse_lib.grading.record.gradebook import graded_cells
from mlcourse_lib.grading.record.marks import Mark, class_comments, class_marks, is_scored
from mlcourse_lib.grading.record.outcomes import Outcome, current_outcomes


class Status(StrEnum):
    GRADED = "graded"
    AWAITING_MARKS = "awaiting marks"
    NOT_GRADED = "not graded"
    UNGRADABLE = "ungradable"
    MISSING = "missing"


@dataclass
class StudentGrade:
    student: str  # under submitted/ and in the gradebook
    person: Student
    group: str = ""
    status: Status = Status.MISSING
    reason: str = ""
    notes: list[str] = field(default_factory=list)
    outcome: Outcome | None = None
    marks: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    points: float | None = None  # so far, before any penalty
    penalty: float = 0
    due: datetime | None = None  # this student's own, on the course's clock
    submitted: datetime | None = None
    rule: str = ""
    lateness: str = ""
    reply_prefix: str = ""

    @property
    def name(self) -> str:
        return self.person.name or self.student

    @property
    def score(self) -> float | None:
        """The final score, once there is one."""
        if self.status is not Status.GRADED or self.points is None:
            return None
        return max(0, self.points - self.penalty)


@dataclass(frozen=True)
class ClassGrades:
    name: str
    max_score: float
    students: list[StudentGrade]
    unplaced: list[str]
    deadline_problems: list[str]

    def having(self, status: Status) -> list[StudentGrade]:
        return [standing for standing in self.students if standing.status is status]


def read_class_grades(
    course: Course, name: str, students: Collection[str] | None = None
) -> ClassGrades:
    """Writes nothing. Penalties follow from today's marks and deadlines."""
    with course.gradebook() as gradebook:
        maxima = [cell.max_score for cell in graded_cells(gradebook, name).values()]
        marks = class_marks(gradebook, name, students)
        comments = class_comments(gradebook, name, students)
    if not maxima:
        raise CourseError(f"The gradebook has nothing of {name}. Run `mlcourse grade {name}`.")
    wanted = None if students is None else set(students)
    entries, outcomes = Entries(course, name), current_outcomes(course, name, wanted)
    standings = []
    for entry in (entries[s] for s in entries.ids if wanted is None or s in wanted):
        student = entry.student
        standing = StudentGrade(student, entry.person, entry.group)
        standing.outcome = outcomes.get(student) if entry.is_settled else None
        standing.marks, standing.comments = marks.get(student, {}), comments.get(student, {})
        standing.notes = [f"{note[0].upper()}{note[1:]}." for note in entry.notes]
        standing.status, standing.reason = _status(
            course, name, standing, entry, student in outcomes
        )
        if standing.status in (Status.GRADED, Status.AWAITING_MARKS):
            standing.points = sum(mark.score for mark in standing.marks.values())
            standing.penalty = penalty(entry, standing.marks.values())
            standing.due, standing.submitted, standing.rule = entry.due, entry.submitted, entry.rule
            standing.lateness = _lateness(entry, standing.penalty)
            prefixes = (version.attempt.reply_prefix for version in reversed(entry.versions))
            standing.reply_prefix = next(filter(None, prefixes), "")
        standings.append(standing)
    standings.sort(key=lambda standing: (standing.name.casefold(), standing.student))
    return ClassGrades(name, sum(maxima), standings, entries.unplaced, entries.problems)


def penalty(entry: Entry, marks: Collection[Mark]) -> float:
    return round(entry.share_lost * max(0, sum(mark.score for mark in marks)), 6)


def _status(
    course: Course, name: str, standing: StudentGrade, entry: Entry, is_filed: bool
) -> tuple[Status, str]:
    outcome, again = standing.outcome, f"Run `mlcourse grade {name}`."
    if entry.uncollected:
        return Status.NOT_GRADED, (
            f"Moodle has a later submission, of {entry.uncollected:%Y-%m-%d %H:%M}. "
            "Download the submissions again, and collect them."
        )
    if not entry.is_settled:
        return Status.NOT_GRADED, f"Another attempt may count now. {again}"
    if not is_filed:
        return (
            (Status.UNGRADABLE, entry.problem)
            if entry.problem
            else (Status.MISSING, "Nothing handed in.")
        )
    if outcome is None:
        return Status.NOT_GRADED, f"The work or the tests are newer than the grade. {again}"
    if outcome.ungradable:
        return Status.UNGRADABLE, outcome.ungradable
    if not is_scored(course, name, outcome, standing.marks):
        return (
            Status.NOT_GRADED,
            f"The gradebook is older than this grading, as a backup is. {again}",
        )
    if awaited := sorted((m.cell, m.review) for m in standing.marks.values() if m.awaited):
        cells = ", ".join(cell for cell, _ in awaited)
        reviews = "".join(f" {cell}: {review}" for cell, review in awaited if review)
        return Status.AWAITING_MARKS, f"To mark with `mlcourse mark {name}`: {cells}.{reviews}"
    return Status.GRADED, ""


def _lateness(entry: Entry, points_off: float) -> str:
    if not entry.is_late:
        return ""
    if not (entry.due and entry.submitted):
        return "marked late by Canvas, which gives no time, so no penalty is taken here"
    minutes = max(1, math.ceil((entry.submitted - entry.due).total_seconds() / 60))
    parts = {"d": minutes // 1440, "h": minutes // 60 % 24, "min": minutes % 60}
    span = " ".join(f"{count} {unit}" for unit, count in parts.items() if count)
    cost = f"{round(points_off, 2):g} points off" if points_off else "no penalty"
    return f"{span} late, {cost}"
