"""What grading found in each submission, and whether that is still up to date."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache

import msgspec
from nbgrader.api import Gradebook
from sqlalchemy import select

from mlcourse_lib.grading.assignment.model import Assignment, digest_of_files
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import read_folder
from mlcourse_lib.grading.limits import Ungradable
from mlcourse_lib.grading.record.marks import Mark
from mlcourse_lib.grading.record.tables import StoredOutcome
from mlcourse_lib.grading.run.grading import ExerciseOutcome
from mlcourse_lib.layout import PACKAGE


@dataclass(frozen=True)
class Outcome:
    """The verdicts and repairs of one graded submission. The scores that count are in `Mark`."""

    student: str
    fingerprint: str
    """A digest of what was graded: the student's files, the tests and the limits."""
    ungradable: str | None = None
    """The cause, if the submission could not be given a score."""
    exercises: list[ExerciseOutcome] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    grader: str = ""
    """A digest of the code that graded. After an upgrade, scores stand until the next `grade`."""


def read_outcomes(
    gradebook: Gradebook, name: str, students: Collection[str] | None = None
) -> dict[str, Outcome]:
    """Reads an assignment's stored outcomes by student, whether or not they are up to date."""
    query = select(StoredOutcome.student, StoredOutcome.content).filter_by(assignment=name)
    wanted = None if students is None else set(students)
    return {
        student: msgspec.json.decode(content, type=Outcome)
        for student, content in gradebook.db.execute(query)
        if wanted is None or student in wanted
    }


def store_outcome(gradebook: Gradebook, name: str, outcome: Outcome) -> None:
    """Stores an outcome in place of the student's earlier one. The caller commits."""
    content = msgspec.json.encode(outcome)
    gradebook.db.merge(StoredOutcome(assignment=name, student=outcome.student, content=content))


def is_current(
    course: Course, assignment: Assignment, outcome: Outcome, marks: dict[str, Mark]
) -> bool:
    """Whether an outcome is for today's files and tests, and the gradebook still has its scores."""
    has_scores = bool(marks) and all(mark.answer is not None for mark in marks.values())
    if not (has_scores or outcome.ungradable):
        return False
    files = read_submission(course, assignment, outcome.student)
    return outcome.fingerprint == fingerprint(assignment.digest, files)


def read_submission(
    course: Course, assignment: Assignment, student: str
) -> dict[str, bytes] | Ungradable:
    """Returns a student's submitted files by name, or the error if they cannot be read."""
    folder = course.submitted(student, assignment.name)
    try:
        return read_folder(folder, course.directory.ignore, assignment.limits.submission_mb)
    except Ungradable as error:
        return error


def fingerprint(tests_digest: str, files: dict[str, bytes] | Ungradable) -> str:
    """Returns one digest of an assignment's tests and a submission's files."""
    files_digest = str(files) if isinstance(files, Ungradable) else digest_of_files(files)
    return hashlib.sha256(f"{tests_digest} {files_digest}".encode()).hexdigest()


@cache
def grader_digest() -> str:
    """Returns a digest of our source code that decides scores, so that an upgrade regrades."""
    folders = ("checks", "grading/assignment", "grading/run", "grading/intake/rebuilding")
    paths = [path for folder in folders for path in sorted((PACKAGE / folder).rglob("*.py"))]
    return digest_of_files(
        {path.relative_to(PACKAGE).as_posix(): path.read_bytes() for path in paths}
    )
