"""An assignment's source notebook, read as exercises that can be tried in this process."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode

from mlcourse_lib.checks.runner import Exercise
from mlcourse_lib.checks.standing import EXERCISE_NAME
from mlcourse_lib.grading.standard.secrets import without_secrets


@dataclass(frozen=True)
class SourceExercise:
    """`full` has the hidden cases too. `preamble` is the code that runs before the answer."""

    full: Exercise
    visible: Exercise
    preamble: list[str]
    solution: str

    def namespace(self, answer: str, module: str = "__main__") -> dict[str, Any]:
        namespace: dict[str, Any] = {"__name__": module}
        for code in [*self.preamble, answer]:
            exec(code, namespace)
        return namespace


def role(cell: NotebookNode) -> str:
    """One of: test, answer, written, payoff, code, text."""
    flags = cell.metadata.get("nbgrader", {})
    if cell.cell_type != "code":
        return "written" if flags.get("grade") and flags.get("solution") else "text"
    if flags.get("solution"):
        return "answer"
    if flags.get("grade"):
        return "test"
    return "payoff" if "payoff" in cell.metadata.get("tags", []) else "code"


def read_exercises(notebook: NotebookNode) -> list[SourceExercise]:
    """Each exercise is given the shared cells but no other answer: it must stand on its own."""
    exercises, preamble, solution = [], [], ""
    for cell in notebook.cells:
        if role(cell) == "code":
            preamble.append(cell.source)
        elif role(cell) == "answer":
            solution = cell.source
        elif role(cell) == "test" and EXERCISE_NAME.search(cell.source):
            full, visible = _declared(cell.source), _declared(without_secrets(cell.source))
            exercises.append(SourceExercise(full, visible, list(preamble), solution))
    return exercises


def _declared(test_source: str) -> Exercise:
    """The exercise that a test cell declares, without running its check."""
    found = []

    def declare(name: str, **options: Any) -> Callable[[Any], None]:
        return lambda body: found.append(Exercise(name, body, **options))

    tree = ast.parse(test_source)
    tree.body = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    exec(compile(tree, "<test cell>", "exec"), {"exercise": declare})
    return found[0]
