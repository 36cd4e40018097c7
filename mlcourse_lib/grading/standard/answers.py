"""Made-up right and wrong answers to an assignment, kept in tests/answers/NAME.py.

An answer is one self-contained function. It may use what the notebook's setup cell defines.
"""

import ast
import inspect
import re
import runpy
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlcourse_lib import layout, outline
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.model import flags_of


class expect(str):
    """Words of a message that the check already has, given in place of a new diagnosis."""


@dataclass(frozen=True)
class MadeUpAnswer:
    """`source` defines the exercise's function. A right answer has no `diagnosis`."""

    exercise: str
    label: str
    source: str
    diagnosis: str | None

    @property
    def is_right(self) -> bool:
        """Whether the check should pass this answer."""
        return self.diagnosis is None


@dataclass(frozen=True)
class Equivalent:
    """Changes to the right answers that leave them right, and why."""

    exercise: str
    why: str
    changes: tuple[str, ...]


@dataclass(frozen=True)
class Slip:
    """A wrong answer that is the solution with some text replaced."""

    exercise: str
    diagnosis: str
    edits: tuple[str, ...]

    def also(self, *edits: str) -> "Slip":
        """Declare another wrong answer with the same diagnosis."""
        return slip(self.exercise, self.diagnosis, *edits)

    def applied_to(self, solution: str) -> MadeUpAnswer:
        """Make the wrong answer by applying the edits to the solution's source."""
        source = re.sub(r".*(BEGIN|END) SOLUTION.*\n?", "", solution)
        for old, new in zip(self.edits[::2], self.edits[1::2], strict=True):
            if old not in source:
                raise CourseError(f"The solution of {self.exercise} has no `{old}` to change.")
            source = source.replace(old, new)
        return MadeUpAnswer(self.exercise, f"with `{self.edits[1]}`", source, self.diagnosis)


_declared: list[MadeUpAnswer | Equivalent | Slip] = []


def right(exercise: str) -> Callable[[Callable[..., Any]], MadeUpAnswer]:
    """Declare the decorated function a right answer."""
    return lambda function: _declare_function(function, exercise, None)


def wrong(exercise: str, diagnosis: str) -> Callable[[Callable[..., Any]], MadeUpAnswer]:
    """Declare the decorated function a wrong answer, with what a student who writes it is told."""
    return lambda function: _declare_function(function, exercise, diagnosis)


def slip(exercise: str, diagnosis: str, *edits: str) -> Slip:
    """Declare a wrong answer made from the solution. `edits` are old text, new text, and so on."""
    _declared.append(declared := Slip(exercise, diagnosis, edits))
    return declared


def equivalent(exercise: str, why: str, *changes: str) -> None:
    """Record mutants that no check could reject, as `mlcourse verify` prints them.

    With no `changes`, it stands for all: for an exercise that is judged only by its outcome.
    """
    _declared.append(Equivalent(exercise, why, changes))


def answers_path(root: Path, name: str) -> Path:
    """Return the path of an assignment's file of made-up answers."""
    return root / "tests" / "answers" / f"{name}.py"


def load_answers(root: Path, name: str) -> list[MadeUpAnswer]:
    """Read the made-up answers to an assignment. Slips of a deleted exercise are left out."""
    cells = outline.read_cells(layout.source_notebook(root, name))
    solutions = {flags_of(cell).get("grade_id"): outline.source_of(cell) for cell in cells}
    answers = []
    for item in read_declarations(root, name):
        if isinstance(item, MadeUpAnswer):
            answers.append(item)
        elif isinstance(item, Slip) and item.exercise in solutions:
            answers.append(item.applied_to(solutions[item.exercise]))
    return answers


def read_declarations(root: Path, name: str) -> list[MadeUpAnswer | Equivalent | Slip]:
    """Run the assignment's file of made-up answers, if it has one, and list what it declares."""
    path = answers_path(root, name)
    _declared.clear()
    try:
        if path.is_file():
            runpy.run_path(str(path))
    except Exception as error:
        raise CourseError(f"{path} does not run: {type(error).__name__}: {error}") from None
    return list(_declared)


def _declare_function(
    function: Callable[..., Any], exercise: str, diagnosis: str | None
) -> MadeUpAnswer:
    """Store the function's source under the exercise's name, as a student would write it."""
    tree = ast.parse(inspect.getsource(function))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == function.__name__:
            node.name, node.decorator_list = exercise, []
        elif isinstance(node, ast.Name) and node.id == function.__name__:
            node.id = exercise
    _declared.append(
        answer := MadeUpAnswer(exercise, function.__name__, ast.unparse(tree), diagnosis)
    )
    return answer
