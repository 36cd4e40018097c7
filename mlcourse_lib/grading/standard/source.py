"""An assignment's source notebook, read as exercises that can be tried in this process."""

import io
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from types import CodeType
from typing import Any

from nbformat import NotebookNode

from mlcourse_lib.checks.calling import LocalAnswer
from mlcourse_lib.checks.notebook import EXERCISE_NAME
from mlcourse_lib.checks.runner import Exercise, declared_in
from mlcourse_lib.checks.slips import Slips
from mlcourse_lib.grading.assignment.model import Kind, flags_of, kind_of
from mlcourse_lib.grading.assignment.secrets import without_secrets

# It has no single right answer, and so a standard of its own.
CHALLENGE = "challenge"


@dataclass(frozen=True)
class SourceExercise:
    """`full` has the hidden cases too. `preamble` is the code that runs before the answer."""

    full: Exercise
    visible: Exercise
    preamble: list[str]
    solution: str
    cell: NotebookNode

    @cached_property
    def _shared(self) -> dict[str, Any]:
        namespace: dict[str, Any] = {"__name__": "__main__"}
        for code in self.preamble:
            exec(code, namespace)
        return namespace

    def namespace(self, answer: str | CodeType, module: str = "__main__") -> dict[str, Any]:
        namespace = {**self._shared, "__name__": module}
        exec(answer, namespace)
        return namespace

    def unwatched(self, namespace: dict[str, Any]) -> LocalAnswer:
        """An answer that is known to call no library, and so runs faster."""
        return LocalAnswer(namespace, self.full.name, "all", ())

    def slips(self, answer: str) -> Slips | None:
        with redirect_stdout(io.StringIO()):
            return self.visible.run(self.unwatched(self.namespace(answer))).known_slips


def read_exercises(notebook: NotebookNode) -> list[SourceExercise]:
    """Each exercise is given the shared cells but no other answer: it must stand on its own."""
    exercises, preamble, solution = [], [], ""
    for cell in notebook.cells:
        kind = kind_of(cell)
        if kind is Kind.ANSWER and flags_of(cell).get("solution"):
            solution = cell.source
        elif kind in (Kind.ANSWER, Kind.GIVEN):
            preamble.append(cell.source)
        elif kind is Kind.TEST and (name := EXERCISE_NAME.search(cell.source)):
            if name[1] == CHALLENGE:
                continue
            full, visible = declared_in(cell.source), declared_in(without_secrets(cell.source))
            exercises.append(SourceExercise(full, visible, list(preamble), solution, cell))
    return exercises
