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
    """How far a student's work is from a final grade. Only GRADED is final."""

    GRADED = "graded"
    AWAITING_MARKS = "awaiting marks"
    NOT_GRADED = "not graded"
    UNGRADABLE = "ungradable"
    MISSING = "missing"


@dataclass
class StudentGrade:
    """One student's status, marks and late penalty on one assignment."""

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
    """The grades of a class on one assignment, with the problems that need attention."""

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
    submissions, assignment = Submissions(course, name), load_assignment(course, name)
    grades = []
    for submission in (submissions[s] for s in submissions.ids if wanted is None or s in wanted):
        student = submission.student
        grade = StudentGrade(student, submission.person, submission.group)
        grade.marks, grade.comments = marks.get(student, {}), comments.get(student, {})
        is_filed = student in submissions.folders
        outcome = outcomes.get(student) if submission.is_settled and is_filed else None
        if outcome and is_current(course, assignment, outcome, grade.marks):
            grade.outcome = outcome
        grade.notes = [f"{note[0].upper()}{note[1:]}." for note in submission.notes]
        grade.status, grade.reason = _status(name, grade, submission, is_filed)
        if grade.status in (Status.GRADED, Status.AWAITING_MARKS):
            grade.points = sum(mark.score for mark in grade.marks.values())
            grade.penalty = penalty(submission, grade.marks.values())
            grade.due, grade.submitted = submission.due, submission.submitted
            grade.rule = submission.rule
            grade.lateness = _lateness(submission, grade.penalty)
            prefixes = (version.attempt.reply_prefix for version in reversed(submission.versions))
            grade.reply_prefix = next(filter(None, prefixes), "")
        grades.append(grade)
    grades.sort(key=lambda grade: (grade.name.casefold(), grade.student))
    return ClassGrades(
        name, sum(maxima), grades, submissions.unplaced, submissions.problems, rubrics, assignment
    )


def penalty(submission: Submission, marks: Collection[Mark]) -> float:
    """Returns the points that a submission with these marks loses for being late."""
    return round(submission.share_lost * max(0, sum(mark.score for mark in marks)), 6)


def _status(
    name: str, grade: StudentGrade, submission: Submission, is_filed: bool
) -> tuple[Status, str]:
    """Returns a student's status, and the reason if their grade is not final."""
    outcome, again = grade.outcome, f"Run `mlcourse grade {name}`."
    if submission.uncollected:
        return Status.NOT_GRADED, (
            f"Moodle has a later submission, of {submission.uncollected:%Y-%m-%d %H:%M}. "
            "Download the submissions and the worksheet again, and collect them together."
        )
    if not submission.is_settled:
        return Status.NOT_GRADED, f"Another attempt may count now. {again}"
    if not is_filed:
        if submission.problem:
            return Status.UNGRADABLE, submission.problem
        return Status.MISSING, "Nothing handed in."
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


def _lateness(submission: Submission, points_off: float) -> str:
    """Says how late a submission is and what that cost, or returns "" if it is on time."""
    if not submission.is_late:
        return ""
    if not (submission.due and submission.submitted):
        return "marked late by Canvas, which gives no time, so no penalty is taken here"
    minutes = max(1, math.ceil((submission.submitted - submission.due).total_seconds() / 60))
    parts = {"d": minutes // 1440, "h": minutes // 60 % 24, "min": minutes % 60}
    span = " ".join(f"{count} {unit}" for unit, count in parts.items() if count)
    cost = f"{round(points_off, 2):g} points off" if points_off else "no penalty"
    return f"{span} late, {cost}"
