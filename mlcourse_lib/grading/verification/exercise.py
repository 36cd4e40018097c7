"""An exercise of a source notebook, ready to be tried on any answer in this process."""

import io
from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from types import CodeType
from typing import Any

from IPython.core.compilerop import CachingCompiler

from mlcourse_lib.checks.calling import LocalAnswer, warnings_cost_nothing
from mlcourse_lib.checks.runner import Exercise, declared_in
from mlcourse_lib.checks.slips import Slips
from mlcourse_lib.grading.assignment.model import Assignment, Kind, flags_of

# A challenge has no single right answer, so it is verified in another way.
CHALLENGE = "challenge"


@dataclass(frozen=True)
class SourceExercise:
    """`full` has the hidden cases too. `preamble` is the code that runs before the answer."""

    full: Exercise
    visible: Exercise
    preamble: list[str]
    solution: str
    files: Mapping[str, bytes]

    @cached_property
    def _shared(self) -> dict[str, Any]:
        """The globals after the preamble has run, which all answers start from."""
        namespace: dict[str, Any] = {"__name__": "__main__"}
        for code in self.preamble:
            exec(code, namespace)
        return namespace

    def namespace(self, answer: str | CodeType) -> dict[str, Any]:
        """Run an answer's code after the preamble, and return the resulting globals."""
        namespace = {**self._shared, "__name__": "__main__"}
        exec(compile_answer(answer) if isinstance(answer, str) else answer, namespace)
        return namespace

    def unwatched(self, namespace: dict[str, Any]) -> LocalAnswer:
        """Wrap an answer without the library guard, which makes it faster."""
        return LocalAnswer(namespace, self.full.name, "all", (), self.files)

    def slips(self, answer: str) -> Slips | None:
        """Run the check on an answer, and return what its `check.slips` call sets up, if any."""
        with redirect_stdout(io.StringIO()):
            return self.visible.run(self.unwatched(self.namespace(answer))).known_slips

    def fingerprint(self, answer: str) -> int | None:
        """Summarise an answer's outputs on the inputs of `check.slips` as a number, if it can."""
        slips = self.slips(answer)
        with warnings_cost_nothing():
            return slips.fingerprint() if slips else None


def compile_answer(source: str) -> CodeType:
    """Compile as a notebook does, which keeps the source for the advice on a crash."""
    return compile(source, CachingCompiler().cache(source), "exec")


def read_exercises(assignment: Assignment) -> list[SourceExercise]:
    """List the exercises. Each gets the shared cells above it, but no other exercise's answer."""
    exercises, preamble, solution = [], [], ""
    for slot in assignment.slots:
        if slot.kind is Kind.ANSWER and flags_of(slot.cell).get("solution"):
            solution = slot.solution
        elif slot.kind in (Kind.ANSWER, Kind.GIVEN):
            preamble.append(slot.solution)
        elif slot.exercise and slot.exercise != CHALLENGE:
            checks = declared_in(slot.solution), declared_in(slot.released)
            exercises.append(SourceExercise(*checks, list(preamble), solution, assignment.files))
    return exercises
