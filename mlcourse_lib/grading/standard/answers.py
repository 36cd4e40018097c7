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

import nbformat

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError


@dataclass(frozen=True)
class Answer:
    """`source` defines the exercise's function. `says` is part of a wrong answer's diagnosis."""

    exercise: str
    label: str
    source: str
    says: str | None

    @property
    def is_right(self) -> bool:
        return self.says is None


@dataclass(frozen=True)
class Equivalent:
    """Changes to the right answers that leave them right, and why."""

    exercise: str
    why: str
    changes: tuple[str, ...]


@dataclass(frozen=True)
class Slip:
    exercise: str
    says: str
    edits: tuple[str, ...]

    def answer(self, solution: str) -> Answer:
        source = solution
        for old, new in zip(self.edits[::2], self.edits[1::2], strict=True):
            if old not in source:
                raise CourseError(f"The solution of {self.exercise} has no `{old}` to change.")
            source = source.replace(old, new)
        return Answer(self.exercise, f"with `{self.edits[1]}`", source, self.says)


_declared: list[Equivalent | Slip] = []


def slip(exercise: str, says: str, *edits: str) -> None:
    """A wrong answer made from the solution. `edits` are old text, new text, and so on."""
    _declared.append(Slip(exercise, says, edits))


def equivalent(exercise: str, why: str, *changes: str) -> None:
    """Record mutants that no check could reject, as `mlcourse verify` prints them.

    With no `changes`, it stands for all: for an exercise that is judged only by its outcome.
    """
    _declared.append(Equivalent(exercise, why, changes))


def right(exercise: str) -> Callable[[Callable[..., Any]], Answer]:
    return lambda function: _answer(function, exercise, None)


def wrong(exercise: str, says: str) -> Callable[[Callable[..., Any]], Answer]:
    return lambda function: _answer(function, exercise, says)


def answers_path(root: Path, name: str) -> Path:
    return root / "tests" / "answers" / f"{name}.py"


def load_answers(root: Path, name: str) -> list[Answer]:
    """The answers to assignment `name` of the course at `root`; none if it has no such file."""
    defined = _run(answers_path(root, name))
    answers = [value for value in defined if isinstance(value, Answer)]
    if slips := [value for value in defined if isinstance(value, Slip)]:
        cells = nbformat.read(layout.source_notebook(root, name), 4).cells
        sources = {c.metadata.get("nbgrader", {}).get("grade_id"): c.source for c in cells}
        answers += [s.answer(_without_markers(sources.get(s.exercise, ""))) for s in slips]
    return answers


def load_equivalents(root: Path, name: str) -> list[Equivalent]:
    return [value for value in _run(answers_path(root, name)) if isinstance(value, Equivalent)]


def _without_markers(source: str) -> str:
    return re.sub(r".*(BEGIN|END) SOLUTION.*\n?", "", source)


def _run(path: Path) -> list[Any]:
    if not path.is_file():
        return []
    _declared.clear()
    try:
        return [*runpy.run_path(str(path)).values(), *_declared]
    except Exception as error:
        raise CourseError(f"{path} does not run: {type(error).__name__}: {error}") from None


def _answer(function: Callable[..., Any], exercise: str, says: str | None) -> Answer:
    tree = ast.parse(inspect.getsource(function))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == function.__name__:
            node.name, node.decorator_list = exercise, []
        elif isinstance(node, ast.Name) and node.id == function.__name__:
            node.id = exercise
    return Answer(exercise, function.__name__, ast.unparse(tree), says)
