"""The input and the output of a run of one submission's notebooks."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from mlcourse_lib.checks import Verdict
from mlcourse_lib.grading.assignment.model import Kind, Slot
from mlcourse_lib.grading.limits import Limits

Output = dict[str, Any]


class Role(StrEnum):
    """Whose code a cell is: the instructor's given code, the student's, or a test."""

    GIVEN = "given"
    STUDENT = "student"
    TEST = "test"


class Stop(StrEnum):
    """Why a kernel ended early. Each value completes the sentence "Your code ..."."""

    TIME = "ran for more than {seconds:g} seconds"
    NOTEBOOK_TIME = "was still running when the notebook's {notebook_seconds:g} seconds were over"
    MEMORY = "used more than {memory_mb} MB of memory"
    DISK = "wrote more than {disk_mb} MB of files"
    CRASH = "crashed Python, or made it exit"
    BUSY_MACHINE = "waited too long for a processor"

    def describe(self, limits: Limits, cell: "Cell") -> str:
        """Returns the words, with the limit that applied to the cell filled in."""
        return self.format(seconds=cell.seconds or limits.cell_seconds, **vars(limits))


@dataclass(frozen=True, eq=False)
class Cell:
    """A code cell to run, with its time limit and what the student's saved file says of it."""

    id: str
    role: Role
    source: str
    exercise: str | None = None
    """The function that a test tries in the judge. A plain test has none, and runs in the shell."""
    visible: str | None = None
    """A test's source without its hidden part, if it has one."""
    seconds: float | None = None
    points: float | None = None
    is_added_or_moved: bool = False
    """Whether the student added it, or moved it down."""
    saved_error: str | None = None
    """The error that it ended with for the student, "" if none, or None if they did not run it."""
    saved_verdict: Verdict | None = None

    @classmethod
    def of(
        cls, name: str, source: str, slot: Slot | None, is_added_or_moved: bool = False
    ) -> "Cell":
        """Makes the cell for a slot of the assignment or, with no slot, one that was added."""
        if slot is None:
            return cls(name, Role.STUDENT, source, is_added_or_moved=True)
        role = {Kind.GIVEN: Role.GIVEN, Kind.TEST: Role.TEST}.get(slot.kind, Role.STUDENT)
        is_secret = role is Role.TEST and source.split() != slot.released.split()
        visible = slot.released if is_secret else None
        return cls(
            name, role, source, slot.exercise, visible, slot.seconds, slot.points, is_added_or_moved
        )

    @property
    def public_source(self) -> str:
        """The source without any hidden tests."""
        return self.source if self.visible is None else self.visible


@dataclass(frozen=True)
class Job:
    """All that is needed to run one submission: its cells, files, limits and confinement."""

    notebooks: list[list[Cell]]
    """Each has a shell of its own, and finds the files that the ones before it wrote."""
    limits: Limits = Limits()
    files: dict[str, bytes] = field(default_factory=dict)
    """The files beside the notebooks, by relative path."""
    judges_files: dict[str, bytes] = field(default_factory=dict)
    """The instructor's own copies of the released files."""
    sealed: dict[str, bytes] = field(default_factory=dict)
    private: tuple[str, ...] = ()
    """Paths that stay unreadable even if they lie inside a system folder."""
    allow_unconfined: bool = False
    folder: Path | None = None
    """For a student's own check: run there, unconfined, with their own environment."""
    assignment: str = "NAME"
    shared_folders: tuple[str, ...] = ()


@dataclass
class CellResult:
    """What came of running one cell. Only a test has a verdict."""

    outputs: list[Output] = field(default_factory=list)
    verdict: Verdict | None = None
    points: float | None = None
    """The partial credit that a plain test returned."""
    notes: list[str] = field(default_factory=list)
    """What was put right, for the student and the instructor to read."""
    is_withheld: bool = False
    """Whether it ran in a shell that had seen a hidden test, which its outputs could spell out."""
    stop: Stop | None = None
    raised: set[str] = field(default_factory=set)
    """The names of the built-in exceptions that a test met, other than failed assertions."""
    packages: set[str] = field(default_factory=set)
    """The packages that are imported by the code that a failed test requires."""
