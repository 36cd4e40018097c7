"""What grading found in each submission. The scores that count are the gradebook's."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

import msgspec

from mlcourse_lib.grading.assignment.model import Assignment, digest_of
from mlcourse_lib.grading.assignment.source import load_assignment
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import read_folder, write_whole
from mlcourse_lib.grading.limits import Ungradable
from mlcourse_lib.grading.run.grading import ExerciseOutcome
from mlcourse_lib.layout import PACKAGE

# `grader_digest()` as version 0.1.0 computed it. It was then a part of each fingerprint.
FIRST_GRADER = "bc447fa92cbe922f927d0196ca2b441a49346b67d9f5981327660be2e0ff20e6"


@dataclass(frozen=True)
class Outcome:
    student: str
    fingerprint: str
    """Of what the scores were given for: the student's files, the tests and the limits."""
    ungradable: str | None = None
    """The cause, if the submission could not be given a score."""
    exercises: list[ExerciseOutcome] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    grader: str = ""
    """Of the code that graded. After an upgrade the scores stand, until `grade` is next run."""


def read_outcome(course: Course, name: str, student: str) -> Outcome | None:
    try:
        outcome = msgspec.json.decode(_path(course, name, student).read_bytes(), type=Outcome)
    except (FileNotFoundError, msgspec.DecodeError):
        return None
    if outcome.grader:
        return outcome
    exercises = [replace(e, share=float(e.state == "passed")) for e in outcome.exercises]
    return replace(outcome, exercises=exercises)


def current_outcomes(
    course: Course, name: str, students: Collection[str] | None = None
) -> dict[str, Outcome | None]:
    """For everyone who handed in: their outcome, or None if it is missing or out of date."""
    fingerprints = Fingerprints(course, load_assignment(course, name))
    chosen = [s for s in course.students(name) if students is None or s in students]
    return {student: fingerprints.current_outcome(student) for student in chosen}


def write_outcome(course: Course, name: str, outcome: Outcome) -> None:
    content = msgspec.json.format(msgspec.json.encode(outcome), indent=1)
    write_whole(_path(course, name, outcome.student), content)


def _path(course: Course, name: str, student: str) -> Path:
    return course.root / "grading" / "outcomes" / name / f"{student}.json"


class Fingerprints:
    def __init__(self, course: Course, assignment: Assignment) -> None:
        self._course, self._assignment = course, assignment

    def read(self, student: str) -> tuple[str, dict[str, bytes] | Ungradable]:
        """A student's fingerprint, and the very files that it is of."""
        files = self._read(self._course.submitted(student, self._assignment.name))
        return _fingerprint(self._assignment.digest, files), files

    def current_outcome(self, student: str) -> Outcome | None:
        outcome = read_outcome(self._course, self._assignment.name, student)
        if outcome is None:
            return None
        fingerprint, files = self.read(student)
        if not outcome.grader:
            fingerprint = _fingerprint(self._first_tests, files)
        return outcome if outcome.fingerprint == fingerprint else None

    @cached_property
    def _first_tests(self) -> str:
        source = self._read(self._course.source(self._assignment.name).parent.resolve())
        return f"{_digest(source)} {self._assignment.limits} {FIRST_GRADER}"

    def _read(self, folder: Path) -> dict[str, bytes] | Ungradable:
        ignore, limits = self._course.directory.ignore, self._assignment.limits
        try:
            return read_folder(folder, ignore, limits.submission_mb)
        except Ungradable as error:
            return error


def _digest(files: dict[str, bytes] | Ungradable) -> str:
    return str(files) if isinstance(files, Ungradable) else digest_of(files)


def _fingerprint(tests: str, files: dict[str, bytes] | Ungradable) -> str:
    return hashlib.sha256(f"{tests} {_digest(files)}".encode()).hexdigest()


@cache
def grader_digest() -> str:
    folders = ("checks", "grading/assignment", "grading/run", "grading/intake/rebuilding")
    paths = [path for folder in folders for path in sorted((PACKAGE / folder).rglob("*.py"))]
    return digest_of({path.relative_to(PACKAGE).as_posix(): path.read_bytes() for path in paths})
