"""An assignment as every later stage sees it. Students' commands use it too: no nbgrader here."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any

from mlcourse_lib.checks.notebook import EXERCISE_NAME
from mlcourse_lib.grading.assignment.code import functions_in, is_declaration
from mlcourse_lib.grading.limits import Limits

# What JupyterLab's Duplicate and New buttons leave behind.
SCRAP = re.compile(r"-Copy\d+$|^Untitled\d*$")
Node = dict[str, Any]
"""A notebook or a cell, as in the file but with its source as one string."""


class Kind(Enum):
    """What a cell of an assignment is for."""

    TEXT = auto()  # the instructor's prose
    GIVEN = auto()  # the instructor's code, such as the setup
    PAYOFF = auto()  # code that shows the student's answers at work, and is not graded
    TEST = auto()  # an autograded test
    ANSWER = auto()  # code that the student writes
    WRITTEN = auto()  # prose that the student writes


def flags_of(cell: Node) -> dict[str, Any]:
    """Returns a cell's nbgrader metadata, such as `grade`, `solution` and `points`."""
    return cell.get("metadata", {}).get("nbgrader", {})


def points_of(cell: Node) -> float | None:
    """Returns a cell's points, or None if it is not graded."""
    flags = flags_of(cell)
    return float(flags.get("points", 0)) if flags.get("grade") or flags.get("task") else None


def kind_of(cell: Node) -> Kind:
    """Classifies a cell by its metadata. Code that is not locked counts as an answer."""
    flags, is_code = flags_of(cell), cell["cell_type"] == "code"
    if flags.get("solution"):
        return Kind.ANSWER if is_code else Kind.WRITTEN
    if not is_code:
        return Kind.TEXT
    if flags.get("grade"):
        return Kind.TEST
    if {"payoff", "skip-execution"} & set(cell.get("metadata", {}).get("tags", [])):
        return Kind.PAYOFF
    return Kind.GIVEN if flags.get("locked") or flags.get("task") else Kind.ANSWER


def cell_key(assignment: str, notebook: str, cell_id: str) -> str:
    """Returns a cell's name within its assignment. An id is unique only within its notebook."""
    return cell_id if notebook == assignment else f"{notebook}/{cell_id}"


@dataclass(frozen=True, eq=False)
class Slot:
    """One cell of the assignment, to which a student's cell can be matched."""

    id: str
    key: str
    kind: Kind
    cell: Node
    """As it is graded: hidden tests and mark scheme in, solutions out."""
    released: str
    """Its source as students got it."""
    solution: str
    """Its source as the instructor wrote it."""

    @property
    def is_students(self) -> bool:
        """Whether the student writes an answer in this cell, in code or in prose."""
        return self.kind in (Kind.ANSWER, Kind.WRITTEN)

    @property
    def points(self) -> float | None:
        """The cell's points, or None if it is not graded."""
        return points_of(self.cell)

    @property
    def is_manual(self) -> bool:
        """Whether a person gives this cell's points."""
        return self.points is not None and self.kind is not Kind.TEST

    @property
    def seconds(self) -> float | None:
        """This cell's own time limit, if it has one."""
        seconds = self.cell.get("metadata", {}).get("mlcourse", {}).get("seconds")
        return float(seconds) if seconds else None

    @cached_property
    def exercise(self) -> str | None:
        """The name of the function that this cell checks, if the judge can run it."""
        return exercise_in(self.cell["source"]) if self.kind is Kind.TEST else None

    @cached_property
    def functions(self) -> set[str]:
        """The names of the functions and classes that this answer cell's stub defines."""
        return functions_in(self.released) if self.kind is Kind.ANSWER else set()


def exercise_in(source: str) -> str | None:
    """Returns the function that a test cell checks, if the judge can run that cell on its own."""
    names = EXERCISE_NAME.findall(source)
    return names[0] if len(names) == 1 and is_declaration(source) else None


@dataclass(frozen=True, eq=False)
class Notebook:
    """One of an assignment's notebooks, as it is graded and as it is released."""

    name: str
    """The file's name, less `.ipynb`."""
    node: Node
    """As it is graded."""
    released: Node
    slots: list[Slot]

    @property
    def has_points(self) -> bool:
        """Whether any of its cells is graded."""
        return any(slot.points is not None for slot in self.slots)

    @classmethod
    def of(cls, assignment: str, name: str, source: Node, node: Node, released: Node) -> "Notebook":
        """Builds the model from a notebook's three forms: as written, as graded and as released."""
        slots = []
        versions = zip(source["cells"], node["cells"], released["cells"], strict=True)
        for number, (written, cell, given) in enumerate(versions):
            cell_id = flags_of(cell).get("grade_id") or cell.get("id") or f"cell-{number}"
            key = cell_key(assignment, name, cell_id)
            slots.append(
                Slot(cell_id, key, kind_of(cell), cell, given["source"], written["source"])
            )
        return cls(name, node, released, slots)


def released_notebook(name: str, saved: Node) -> Notebook:
    """Builds the model of a notebook as students have it, from its parsed JSON."""
    cells = [cell | {"source": "".join(cell["source"])} for cell in saved["cells"]]
    node = saved | {"cells": cells}
    return Notebook.of(name, name, node, node, node)


@dataclass(frozen=True, eq=False)
class Assignment:
    """An assignment's notebooks, the files beside them, and its limits."""

    name: str
    notebooks: list[Notebook]
    limits: Limits = Limits()
    files: dict[str, bytes] = field(default_factory=dict)
    """What is released beside the notebooks, by relative path."""
    editable: dict[str, bytes] = field(default_factory=dict)
    """The files of which a student's own copy counts, as the instructor wrote them."""
    sealed: dict[str, bytes] = field(default_factory=dict)
    """`solutions/NAME.sealed*`, which only the judge reads."""
    shared_folders: tuple[str, ...] = ()
    """The folders of data that students' code may read where they are."""

    @property
    def slots(self) -> list[Slot]:
        """The cells of all its notebooks, in order."""
        return [slot for notebook in self.notebooks for slot in notebook.slots]

    @property
    def points(self) -> float:
        """The most points that a student can earn."""
        return sum(slot.points or 0 for slot in self.slots)

    @cached_property
    def digest(self) -> str:
        """A checksum of all that a score depends on: not prose, rubrics, outputs or metadata."""
        cells = [
            (slot.key if slot.points is not None else "", slot.kind.name, slot.points, slot.seconds)
            + (slot.cell["source"] if slot.cell["cell_type"] == "code" else "",)
            for slot in self.slots
            if slot.points is not None or slot.kind in (Kind.GIVEN, Kind.ANSWER)
        ]
        files = [digest_of_files(self.files), digest_of_files(self.sealed), sorted(self.editable)]
        return hashlib.sha256(json.dumps([cells, files, repr(self.limits)]).encode()).hexdigest()


def digest_of_files(files: dict[str, bytes]) -> str:
    """Returns a checksum of these files' names and contents."""
    digests = [(name, hashlib.sha256(content).hexdigest()) for name, content in files.items()]
    return hashlib.sha256(json.dumps(digests).encode()).hexdigest()
