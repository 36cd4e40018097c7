"""Tries an exercise's check on right, wrong, memorised and borrowed answers."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from types import CodeType
from typing import Any

from mlcourse_lib import layout
from mlcourse_lib.checks import State
from mlcourse_lib.checks.slips import match
from mlcourse_lib.grading.standard.answers import Equivalent, MadeUpAnswer
from mlcourse_lib.grading.verification.exercise import SourceExercise
from mlcourse_lib.grading.verification.mutants import COUNT_ROUND, compile_with_loop_count, mutants
from mlcourse_lib.grading.verification.recording import new_diagnosis

RIGHT_ANSWERS, WRONG_ANSWERS = 2, 3
IN_THE_LIBRARY = layout.PACKAGE / "models" / "borrowed.py"


def trial_faults(exercise: SourceExercise, answers: list[MadeUpAnswer], seeds: int) -> list[str]:
    """List what goes wrong when the check is run on the solution and the made-up answers."""
    rights = {answer.source: answer.label for answer in answers if answer.is_right}
    wrongs = [answer for answer in answers if not answer.is_right]
    with redirect_stdout(io.StringIO()):
        return list(_table_faults(exercise, wrongs)) or [
            *_right_faults(exercise, rights, seeds),
            *_wrong_faults(exercise, wrongs),
            *_shortcut_faults(exercise),
        ]


def _table_faults(exercise: SourceExercise, wrongs: list[MadeUpAnswer]) -> Iterator[str]:
    """Check that the recorded diagnoses are those of the wrong answers, each with a fingerprint."""
    slips = exercise.slips(exercise.solution)
    if slips and slips.is_inline and (slips.right is None or ... in slips.known.values()):
        yield "move each diagnosis from `check.slips` to its wrong answer, then use `--record`."
    if not slips or slips.is_inline:
        return
    if slips.right is None or set(slips.known) != set(map(new_diagnosis, wrongs)) - {None}:
        yield "its diagnoses are not recorded in checks.json: run `mlcourse verify --record`."
        return
    for diagnosis, fingerprints in slips.known.items():
        if not fingerprints:
            yield (
                f"on the inputs of `check.slips`, the wrong answer for '{diagnosis}' crashes or is "
                "right. Change those inputs, or give it a case with a `hint`, and use `expect`."
            )


def _right_faults(exercise: SourceExercise, rights: dict[str, str], seeds: int) -> Iterator[str]:
    """Check that there are enough right answers, and that each passes on every seed."""
    if len(rights) < RIGHT_ANSWERS:
        yield f"it needs {RIGHT_ANSWERS} differently written right answers, and has {len(rights)}."
    slips = exercise.slips(exercise.solution)
    for source, label in {exercise.solution: "the solution", **rights}.items():
        namespace = exercise.namespace(source)
        for seed in range(seeds):
            verdict = exercise.full.judge(namespace, seed, exercise.files)
            if verdict.state is not State.PASSED:
                yield f"{label} is rejected (seed {seed}): {verdict}"
                break
        if slips and not match(exercise.fingerprint(source), slips.right):
            yield (
                f"{label} has another fingerprint than the recorded one. Use `--record`, "
                "or give `check.slips` inputs or a `view` on which right answers agree."
            )


def _wrong_faults(exercise: SourceExercise, wrongs: list[MadeUpAnswer]) -> Iterator[str]:
    """Check that there are enough wrong answers, and that each gets its own diagnosis."""
    diagnoses = set()
    for answer in wrongs:
        verdict = exercise.full.judge(exercise.namespace(answer.source), files=exercise.files)
        diagnoses.add(verdict.diagnosis)
        if verdict.state is not State.WRONG:
            yield f"the wrong answer {answer.label} is judged {verdict.state}."
        elif not answer.diagnosis or answer.diagnosis not in verdict.diagnosis:
            yield f"{answer.label} should be told '{answer.diagnosis}', but gets: {verdict}"
    if len(diagnoses) < WRONG_ANSWERS:
        yield (
            f"it needs {WRONG_ANSWERS} wrong answers, each with a diagnosis of its own, "
            f"and has {len(diagnoses)}."
        )


def mutant_faults(
    exercise: SourceExercise, answers: list[MadeUpAnswer], equivalents: list[Equivalent]
) -> list[str]:
    """List the mutants that pass with no record, and the records that match no such mutant."""
    if any(not record.changes for record in equivalents):
        return []
    excused = {change for record in equivalents for change in record.changes}
    survivors = surviving_mutants(exercise, answers)
    return [
        *(
            f"a mutant of {label} passes. Add a case, or record it as equivalent: {change}"
            for change, label in survivors.items()
            if change not in excused
        ),
        *(
            f"no mutant that passes is like this, so delete its record: {change}"
            for change in sorted(excused - survivors.keys())
        ),
    ]


def surviving_mutants(exercise: SourceExercise, answers: list[MadeUpAnswer]) -> dict[str, str]:
    """Find the changes that still earn full marks, each with the answer that it was made to."""
    rights = {exercise.solution: "the solution"}
    rights |= {answer.source: answer.label for answer in answers if answer.is_right}
    survivors: dict[str, str] = {}
    with _without_stdout():
        for source, label in rights.items():
            unlimited = _LoopBudget(float("inf"))
            _survives(exercise, compile_with_loop_count(source), unlimited)
            for mutant in mutants(source):
                if _survives(exercise, mutant.code, _LoopBudget(3 * unlimited.spent + 100)):
                    survivors.setdefault(mutant.change, label)
    return survivors


@contextmanager
def _without_stdout() -> Iterator[None]:
    """Discard standard output, including what LAPACK writes straight to the terminal."""
    sys.stdout.flush()
    terminal = os.dup(1)
    try:
        with Path(os.devnull).open("w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
            os.dup2(nowhere.fileno(), 1)
            yield
    finally:
        os.dup2(terminal, 1)
        os.close(terminal)


@dataclass
class _LoopBudget:
    """Counts the rounds of a mutant's loops, and raises TimeoutError after `rounds`."""

    rounds: float
    spent: int = 0

    def __call__(self) -> None:
        self.spent += 1
        if self.spent > self.rounds:
            raise TimeoutError


def _survives(exercise: SourceExercise, code: CodeType, budget: _LoopBudget) -> bool:
    """Whether a mutant passes every case of the check, within its budget of loop rounds."""
    try:
        namespace = exercise.namespace(code)
    except Exception:
        return False
    namespace[COUNT_ROUND] = budget
    return not exercise.full.run(exercise.unwatched(namespace), explain=False).failures


def _shortcut_faults(exercise: SourceExercise) -> Iterator[str]:
    """Check that memorising the visible outputs, or calling the library, earns nothing."""
    name = exercise.full.name
    solution = exercise.namespace(exercise.solution)[name]
    outputs = []

    def recorded(*args: Any, **kwargs: Any) -> Any:
        """Call the solution, and keep a copy of its result."""
        result = solution(*args, **kwargs)
        outputs.append(deepcopy(result))
        return result

    exercise.visible.judge({name: recorded})
    if not outputs:
        yield "it has no visible case."
        return
    memory = cycle(outputs)
    if exercise.full.judge({name: lambda *_, **__: deepcopy(next(memory))}).share:
        yield "an answer that repeats the visible outputs from memory earns points."

    library = exercise.namespace(compile(exercise.solution, str(IN_THE_LIBRARY), "exec"))[name]
    borrowed = exercise.full.judge({name: lambda *args, **kwargs: library(*args, **kwargs)})
    if borrowed.share and exercise.full.allow != "all":
        yield "an answer that calls the reference library earns points."
