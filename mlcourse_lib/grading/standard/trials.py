"""Tries an exercise's check on right, wrong, memorised and borrowed answers."""

import io
from collections.abc import Iterator
from contextlib import redirect_stdout
from copy import deepcopy
from itertools import cycle
from typing import Any

from mlcourse_lib.checks import State, Verdict
from mlcourse_lib.grading.standard.answers import Answer
from mlcourse_lib.grading.standard.source import SourceExercise

RIGHT_ANSWERS, WRONG_ANSWERS = 2, 3


def trial_faults(exercise: SourceExercise, answers: list[Answer], seeds: int) -> list[str]:
    rights = {answer.source: answer.label for answer in answers if answer.is_right}
    wrongs = [answer for answer in answers if not answer.is_right]
    with redirect_stdout(io.StringIO()):
        return [
            *_right_faults(exercise, rights, seeds),
            *_wrong_faults(exercise, wrongs),
            *_shortcut_faults(exercise),
        ]


def _right_faults(exercise: SourceExercise, rights: dict[str, str], seeds: int) -> Iterator[str]:
    if len(rights) < RIGHT_ANSWERS:
        yield f"it needs {RIGHT_ANSWERS} differently written right answers, and has {len(rights)}."
    for source, label in {exercise.solution: "the solution", **rights}.items():
        namespace = exercise.namespace(source)
        for seed in range(seeds):
            verdict = exercise.full.judge(namespace, seed)
            if verdict.state is not State.PASSED:
                yield f"{label} is rejected (seed {seed}): {verdict}"
                break


def _wrong_faults(exercise: SourceExercise, wrongs: list[Answer]) -> Iterator[str]:
    diagnoses = set()
    for answer in wrongs:
        verdict = exercise.full.judge(exercise.namespace(answer.source))
        diagnoses.add(verdict.diagnosis)
        if verdict.state is not State.WRONG:
            yield f"the wrong answer {answer.label} is judged {verdict.state}."
        elif not answer.says or answer.says not in verdict.diagnosis:
            yield f"{answer.label} should be told '{answer.says}', but gets: {verdict}"
    if len(diagnoses) < WRONG_ANSWERS:
        yield (
            f"it needs {WRONG_ANSWERS} wrong answers, each with a diagnosis of its own, "
            f"and has {len(diagnoses)}."
        )


def _shortcut_faults(exercise: SourceExercise) -> Iterator[str]:
    name = exercise.full.name
    solution = exercise.namespace(exercise.solution)[name]
    outputs = []

    def recorded(*args: Any, **kwargs: Any) -> Any:
        result = solution(*args, **kwargs)
        outputs.append(deepcopy(result))
        return result

    exercise.visible.judge({name: recorded})
    if not outputs:
        yield "it has no visible case."
        return
    memory = cycle(outputs)
    if _passes(exercise.full.judge({name: lambda *_, **__: deepcopy(next(memory))})):
        yield "an answer that repeats the visible outputs from memory passes the hidden tests."

    library = exercise.namespace(exercise.solution, module="mlcourse_lib.models.borrowed")[name]
    if _passes(exercise.full.judge({name: lambda *args, **kwargs: library(*args, **kwargs)})):
        yield "an answer that calls the reference library passes."


def _passes(verdict: Verdict) -> bool:
    return verdict.state is State.PASSED
