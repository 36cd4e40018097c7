"""What grading found in each submission. The scores that count are the gradebook's."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import read_folder, write_whole
from mlcourse_lib.grading.run.job import Ungradable

PACKAGE = Path(__file__).parents[2]


@dataclass(frozen=True)
class ExerciseOutcome:
    cell: str
    """The test cell's grade id, which names its Grade in the gradebook."""
    exercise: str
    points: float
    max_points: float
    state: str
    """The value of a `checks.State`: passed, wrong or not_attempted."""
    diagnosis: str = ""
    section: str = ""
    details: dict[str, str] = field(default_factory=dict)
    """The visible case that failed: inputs, result and expected value."""
    share: float = 0.0
    note: str = ""
    measures: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    student: str
    fingerprint: str
    ungradable: str | None = None
    """The cause, if the submission could not be given a score."""
    exercises: list[ExerciseOutcome] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    """By graded cell, a checksum of the answer, to tell whether a mark still belongs to it."""


def read_outcome(course: Course, name: str, student: str) -> Outcome | None:
    try:
        saved = json.loads(_path(course, name, student).read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    return Outcome(**saved | {"exercises": [ExerciseOutcome(**e) for e in saved["exercises"]]})


def current_outcomes(course: Course, name: str) -> dict[str, Outcome | None]:
    """For everyone who handed in: their outcome, or None if it is missing or out of date."""
    fingerprints = Fingerprints(course, name)
    outcomes = {student: read_outcome(course, name, student) for student in course.students(name)}
    return {
        student: outcome if outcome and outcome.fingerprint == fingerprints.of(student) else None
        for student, outcome in outcomes.items()
    }


def write_outcome(course: Course, name: str, outcome: Outcome) -> None:
    text = json.dumps(asdict(outcome), indent=1)
    write_whole(_path(course, name, outcome.student), text.encode())


def _path(course: Course, name: str, student: str) -> Path:
    return course.root / "grading" / "outcomes" / name / f"{student}.json"


class Fingerprints:
    """Digests of all that decides a score: the files, the tests, the limits and the checker."""

    def __init__(self, course: Course, name: str) -> None:
        self._course, self._name = course, name
        source = self._folder_digest(course.source(name).parent.resolve())
        self._shared = f"{source} {course.settings.limits} {_checker_digest()}"

    def of(self, student: str) -> str:
        files = self._folder_digest(self._course.submitted(student, self._name))
        return hashlib.sha256(f"{self._shared} {files}".encode()).hexdigest()

    def _folder_digest(self, folder: Path) -> str:
        course = self._course
        try:
            return _digest(
                read_folder(folder, course.directory.ignore, course.settings.submission_mb)
            )
        except Ungradable as error:
            return str(error)


@cache
def _checker_digest() -> str:
    folders = ("checks", "grading/run", "grading/intake/rebuilding")
    paths = [path for folder in folders for path in sorted((PACKAGE / folder).rglob("*.py"))]
    return _digest({path.relative_to(PACKAGE).as_posix(): path.read_bytes() for path in paths})


def _digest(files: dict[str, bytes]) -> str:
    digests = [(name, hashlib.sha256(content).hexdigest()) for name, content in files.items()]
    return hashlib.sha256(json.dumps(digests).encode()).hexdigest()
