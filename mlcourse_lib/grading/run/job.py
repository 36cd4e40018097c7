"""What goes into a run of a notebook, and what comes out."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from mlcourse_lib.grading.limits import MB as MB
from mlcourse_lib.grading.limits import PICTURES as PICTURES
from mlcourse_lib.grading.limits import Limits as Limits
from mlcourse_lib.grading.limits import Ungradable as Ungradable

Output = dict[str, Any]


class Role(StrEnum):
    GIVEN = "given"
    STUDENT = "student"
    TEST = "test"
    PAYOFF = "payoff"


@dataclass(frozen=True)
class Cell:
    id: str
    role: Role
    source: str
    exercise: str | None = None
    """The name of the function that a test tries, or that an answer defines."""


@dataclass(frozen=True)
class Job:
    cells: list[Cell]
    limits: Limits = Limits()
    files: dict[str, bytes] = field(default_factory=dict)
    """What lies beside the notebook, by relative path."""
    private: tuple[str, ...] = ()
    """Paths that stay unreadable even if they lie inside a system folder."""
    allow_unconfined: bool = False


@dataclass
class CellResult:
    outputs: list[Output] = field(default_factory=list)
    ok: bool = False
    verdict: dict[str, Any] | None = None
    """For a test, a `checks.Verdict` as JSON."""
    notes: list[str] = field(default_factory=list)
    """What was put right, for the student and the instructor to read."""
