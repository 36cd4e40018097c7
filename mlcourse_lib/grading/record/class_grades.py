"""Each student's status and score on an assignment, which the report and the export both use."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.model import Assignment
from mlcourse_lib.grading.assignment.source import load_assignment
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.intake.classlist import Student
from mlcourse_lib.grading.intake.submissions import Submission, Submissions
from mlcourse_lib.grading.record.marks import Mark, class_comments, class_marks, graded_cells
from mlcourse_lib.grading.record.outcomes import Outcome, is_current, read_outcomes
from mlcourse_lib.grading.record.rubrics import Rubric, RubricItem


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
        """The student's name, or their id if no name is known."""
        return self.person.name or self.student

    @property
    def score(self) -> float | None:
        """The points less the late penalty, or None while the grade is not final."""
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
    rubrics: dict[str, list[RubricItem]]
    assignment: Assignment

    def having(self, status: Status) -> list[StudentGrade]:
        """Returns the students who have this status."""
        return [grade for grade in self.students if grade.status is status]


def read_class_grades(
    course: Course, name: str, students: Collection[str] | None = None
) -> ClassGrades:
    """Reads the status, marks and late penalty of `students`, or of everyone. Writes nothing."""
    with course.gradebook() as gradebook:
        cells = graded_cells(gradebook, name)
        maxima = [cell.max_score for cell in cells.values()]
        rubrics = {key: Rubric(gradebook, cell).items for key, cell in cells.items()}
        outcomes = read_outcomes(gradebook, name, students)
        marks = class_marks(gradebook, name, students)
        comments = class_comments(gradebook, name, students)
    if not maxima:
        raise CourseError(f"The gradebook has nothing of {name}. Run `mlcourse grade {name}`.")
    wanted = None if students is None else set(students)
    entries, assignment = Submissions(course, name), load_assignment(course, name)
    handed_in = set(course.students(name))
    grades = []
    for entry in (entries[s] for s in entries.ids if wanted is None or s in wanted):
        student = entry.student
        grade = StudentGrade(student, entry.person, entry.group)
        grade.marks, grade.comments = marks.get(student, {}), comments.get(student, {})
        outcome = outcomes.get(student) if entry.is_settled and student in handed_in else None
        if outcome and is_current(course, assignment, outcome, grade.marks):
            grade.outcome = outcome
        grade.notes = [f"{note[0].upper()}{note[1:]}." for note in entry.notes]
        grade.status, grade.reason = _status(name, grade, entry, student in handed_in)
        if grade.status in (Status.GRADED, Status.AWAITING_MARKS):
            grade.points = sum(mark.score for mark in grade.marks.values())
            grade.penalty = penalty(entry, grade.marks.values())
            grade.due, grade.submitted, grade.rule = entry.due, entry.submitted, entry.rule
            grade.lateness = _lateness(entry, grade.penalty)
            prefixes = (version.attempt.reply_prefix for version in reversed(entry.versions))
            grade.reply_prefix = next(filter(None, prefixes), "")
        grades.append(grade)
    grades.sort(key=lambda grade: (grade.name.casefold(), grade.student))
    return ClassGrades(
        name, sum(maxima), grades, entries.unplaced, entries.problems, rubrics, assignment
    )


def penalty(entry: Submission, marks: Collection[Mark]) -> float:
    """Returns the points that a submission with these marks loses for being late."""
    return round(entry.share_lost * max(0, sum(mark.score for mark in marks)), 6)


def _status(
    name: str, grade: StudentGrade, entry: Submission, is_filed: bool
) -> tuple[Status, str]:
    """Returns a student's status, and the reason if their grade is not final."""
    outcome, again = grade.outcome, f"Run `mlcourse grade {name}`."
    if entry.uncollected:
        return Status.NOT_GRADED, (
            f"Moodle has a later submission, of {entry.uncollected:%Y-%m-%d %H:%M}. "
            "Download the submissions and the worksheet again, and collect them together."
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
    if awaited := sorted(key for key, mark in grade.marks.items() if mark.awaited):
        cells, causes = ", ".join(awaited), {e.cell: e.review for e in outcome.exercises}
        whys = {key: grade.marks[key].review or causes.get(key) for key in awaited}
        reviews = "".join(f" {key}: {why}" for key, why in whys.items() if why)
        return Status.AWAITING_MARKS, f"To mark with `mlcourse mark {name}`: {cells}.{reviews}"
    return Status.GRADED, ""


def _lateness(entry: Submission, points_off: float) -> str:
    """Says how late a submission is and what that cost, or returns "" if it is on time."""
    if not entry.is_late:
        return ""
    if not (entry.due and entry.submitted):
        return "marked late by Canvas, which gives no time, so no penalty is taken here"
    minutes = max(1, math.ceil((entry.submitted - entry.due).total_seconds() / 60))
    parts = {"d": minutes // 1440, "h": minutes // 60 % 24, "min": minutes % 60}
    span = " ".join(f"{count} {unit}" for unit, count in parts.items() if count)
    cost = f"{round(points_off, 2):g} points off" if points_off else "no penalty"
    return f"{span} late, {cost}"
