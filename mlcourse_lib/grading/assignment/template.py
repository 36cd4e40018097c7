"""The instructor's notebook as grading needs it: hidden tests in, solutions out."""

import copy
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors, utils

from mlcourse_lib.checks.standing import EXERCISE_NAME
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import read_folder
from mlcourse_lib.grading.intake.rebuilding.code import functions_in

SECRET_MARKERS = (b"BEGIN SOLUTION", b"BEGIN HIDDEN TESTS")


class Kind(Enum):
    TEXT = auto()
    GIVEN = auto()
    PAYOFF = auto()
    TEST = auto()
    ANSWER = auto()
    WRITTEN = auto()


@dataclass(frozen=True, eq=False)
class Slot:
    """One cell of the assignment."""

    id: str
    kind: Kind
    cell: NotebookNode
    released: str
    """Its source as students got it."""
    solution: str

    @property
    def is_students(self) -> bool:
        return self.kind in (Kind.ANSWER, Kind.WRITTEN)

    @cached_property
    def exercise(self) -> str | None:
        found = EXERCISE_NAME.search(self.cell.source) if self.kind is Kind.TEST else None
        return found[1] if found else None

    @cached_property
    def functions(self) -> set[str]:
        return functions_in(self.released) if self.kind is Kind.ANSWER else set()


@dataclass(frozen=True)
class Template:
    name: str
    notebook: NotebookNode
    slots: list[Slot]
    files: dict[str, bytes]


def load_template(course: Course, name: str) -> Template:
    path = course.source(name)

    def after(notebook: NotebookNode, steps: str) -> NotebookNode:
        notebook = copy.deepcopy(notebook)
        for step in steps.split():
            notebook, _ = getattr(preprocessors, step)(config=course.config)(notebook, {})
        return notebook

    try:
        source = nbformat.read(path, as_version=4)
        tests = after(
            source, "LockCells ClearSolutions ClearOutput CheckCellMetadata ComputeChecksums"
        )
        released = after(tests, "ClearHiddenTests ClearMarkScheme")
    except Exception as error:
        raise CourseError(f"{path} is not a usable assignment: {error}") from error

    slots = [
        Slot(
            cell.metadata.get("nbgrader", {}).get("grade_id") or cell.get("id") or f"cell-{i}",
            _kind(cell),
            cell,
            released.cells[i].source,
            source.cells[i].source,
        )
        for i, cell in enumerate(tests.cells)
    ]
    beside = read_folder(
        path.parent.resolve(), course.directory.ignore, course.settings.submission_mb
    )
    files = {
        file: content
        for file, content in beside.items()
        if not file.endswith(".ipynb") and not any(marker in content for marker in SECRET_MARKERS)
    }
    return Template(name, tests, slots, files)


def _kind(cell: NotebookNode) -> Kind:
    if cell.cell_type != "code":
        return Kind.WRITTEN if utils.is_solution(cell) else Kind.TEXT
    if not utils.is_locked(cell):
        return Kind.ANSWER
    if utils.is_grade(cell):
        return Kind.TEST
    return Kind.PAYOFF if "payoff" in cell.metadata.get("tags", []) else Kind.GIVEN
