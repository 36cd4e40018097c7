"""Made-up right and wrong answers to an assignment, kept in tests/answers/NAME.py.

An answer is one self-contained function. It may use what the notebook's setup cell defines.
"""

import ast
import inspect
import runpy
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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


def right(exercise: str) -> Callable[[Callable[..., Any]], Answer]:
    return lambda function: _answer(function, exercise, None)


def wrong(exercise: str, says: str) -> Callable[[Callable[..., Any]], Answer]:
    return lambda function: _answer(function, exercise, says)


def answers_path(root: Path, name: str) -> Path:
    return root / "tests" / "answers" / f"{name}.py"


def load_answers(root: Path, name: str) -> list[Answer]:
    """The answers to assignment `name` of the course at `root`; none if it has no such file."""
    path = answers_path(root, name)
    if not path.is_file():
        return []
    try:
        defined = runpy.run_path(str(path))
    except Exception as error:
        raise CourseError(f"{path} does not run: {type(error).__name__}: {error}") from None
    return [value for value in defined.values() if isinstance(value, Answer)]


def _answer(function: Callable[..., Any], exercise: str, says: str | None) -> Answer:
    tree = ast.parse(inspect.getsource(function))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == function.__name__:
            node.name, node.decorator_list = exercise, []
        elif isinstance(node, ast.Name) and node.id == function.__name__:
            node.id = exercise
    return Answer(exercise, function.__name__, ast.unparse(tree), says)
