"""What goes into a run of some notebooks, and what comes out."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from mlcourse_lib.checks import Verdict
from mlcourse_lib.grading.assignment.model import Kind, Slot
from mlcourse_lib.grading.limits import Limits

Output = dict[str, Any]


class Role(StrEnum):
    GIVEN = "given"
    STUDENT = "student"
    TEST = "test"


@dataclass(frozen=True, eq=False)
class Cell:
    id: str
    role: Role
    source: str
    exercise: str | None = None
    """The function that a test tries in the judge. Any other test runs in the student's shell."""
    visible: str | None = None
    """A test's source without its hidden part, if it has one."""
    seconds: float | None = None
    points: float | None = None
    is_late: bool = False
    """Whether the student added it, or moved it down."""

    @classmethod
    def of(cls, name: str, source: str, slot: Slot | None, is_late: bool = False) -> "Cell":
        if slot is None:
            return cls(name, Role.STUDENT, source, is_late=True)
        role = {Kind.GIVEN: Role.GIVEN, Kind.TEST: Role.TEST}.get(slot.kind, Role.STUDENT)
        is_secret = role is Role.TEST and source.split() != slot.released.split()
        visible = slot.released if is_secret else None
        return cls(name, role, source, slot.exercise, visible, slot.seconds, slot.points, is_late)


@dataclass(frozen=True)
class Job:
    notebooks: list[list[Cell]]
    """Each has a shell of its own, and finds the files that the ones before it wrote."""
    limits: Limits = Limits()
    files: dict[str, bytes] = field(default_factory=dict)
    """What lies beside the notebooks, by relative path."""
    judges_files: dict[str, bytes] = field(default_factory=dict)
    sealed: dict[str, bytes] = field(default_factory=dict)
    private: tuple[str, ...] = ()
    """Paths that stay unreadable even if they lie inside a system folder."""
    allow_unconfined: bool = False
    folder: Path | None = None
    """For a student's own check: run there, unconfined, with their own environment."""
    assignment: str = "NAME"


@dataclass
class CellResult:
    outputs: list[Output] = field(default_factory=list)
    verdict: Verdict | None = None
    points: float | None = None
    """The partial credit that a plain test returned."""
    notes: list[str] = field(default_factory=list)
    """What was put right, for the student and the instructor to read."""
    is_withheld: bool = False
    """Whether it ran in a shell that had seen a hidden test, which its outputs could spell out."""
    packages: set[str] = field(default_factory=set)
    """Those that the code behind a failed test imports."""
    missing: list[str] = field(default_factory=list)
    """Those of them that are not installed."""
