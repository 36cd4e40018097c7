"""Verifies a challenge with the made-up answers in tests/answers/challenges/."""

import ast
import io
import runpy
from collections.abc import Callable, Iterator
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mlcourse_lib.checks.calling import LocalAnswer, warnings_cost_nothing
from mlcourse_lib.checks.cases import Check
from mlcourse_lib.checks.challenge import Challenge, solves
from mlcourse_lib.checks.challenge.task import HINDSIGHT, STEPS, TOO_LOW
from mlcourse_lib.checks.runner import declared_in
from mlcourse_lib.checks.verdict import Mistake, Verdict
from mlcourse_lib.grading.assignment.model import Slot
from mlcourse_lib.grading.assignment.source import read_assignment
from mlcourse_lib.grading.verification.exercise import CHALLENGE

Function = Callable[..., Any]
KEPT_BY_A_SEED = 0.9


@dataclass(frozen=True)
class MadeUpAnswer:
    """An answer that must earn exactly `steps`. If it has a mistake, it must be told `says`."""

    function: Function
    steps: int
    says: str | None = None
    table: str | None = None


def lands(
    steps: int, says: str | None = None, table: str | None = None
) -> Callable[[Function], MadeUpAnswer]:
    """Declare a made-up answer. `table` names its challenge, where there is a choice."""
    return lambda function: MadeUpAnswer(function, steps, says, table)


@dataclass(frozen=True)
class ChallengeRunner:
    """Tries functions on one challenge of the assignment in `folder`."""

    challenge: Challenge
    folder: Path
    test_cell: Slot
    files: dict[str, bytes]

    def _answer(self, function: Function) -> LocalAnswer:
        return LocalAnswer({CHALLENGE: function}, CHALLENGE, "all", (), self.files)

    def verdict(self, function: Function, sealed: bool = True) -> Verdict:
        exercise = declared_in(self.test_cell.solution if sealed else self.test_cell.released)
        np.random.seed(0)  # noqa: NPY002
        return exercise.judge_answer(self._answer(solves(self.challenge.table)(function)))

    def scores(self, function: Function, seeds: int) -> list[float]:
        """Score it on the sealed rows, each time with other training rows and random numbers."""
        table = pd.read_csv(self.folder / self.challenge.table)
        sealed = pd.read_csv(self.folder.parent / str(self.challenge.sealed))
        scores = []
        for seed in range(seeds):
            np.random.seed(seed)  # noqa: NPY002
            train = table.sample(frac=KEPT_BY_A_SEED, random_state=seed).sort_index()
            with warnings_cost_nothing(), ExitStack() as cleanup:
                check = Check(self._answer(function), np.random.default_rng(seed), cleanup)
                scores.append(self.challenge.trial(check, train, sealed).score)
        return scores


def read_challenges(root: Path, name: str) -> Iterator[tuple[ChallengeRunner, list[MadeUpAnswer]]]:
    """Yield each challenge of an assignment with its made-up answers, the solution first."""
    folder = root / "solutions" / name
    assignment = read_assignment(folder)
    cells, files = (
        {slot.id: slot for slot in assignment.slots},
        assignment.files | assignment.sealed,
    )
    if not (test_cell := cells.get(f"check_{CHALLENGE}")):
        return
    offered = [
        eval(ast.unparse(node), {"Challenge": Challenge, "np": np})
        for node in ast.walk(ast.parse(test_cell.solution))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "Challenge"
    ]
    namespace: dict[str, Any] = {"np": np, "pd": pd}
    exec(cells[CHALLENGE].solution, namespace)
    solved = namespace[CHALLENGE]() if len(offered) > 1 else None
    answers = [MadeUpAnswer(namespace[CHALLENGE], len(STEPS), table=solved)]
    if (path := root / "tests" / "answers" / "challenges" / f"{name}.py").is_file():
        answers += [v for v in runpy.run_path(str(path)).values() if isinstance(v, MadeUpAnswer)]
    for challenge in offered:
        own = [answer for answer in answers if answer.table in (None, challenge.table)]
        yield ChallengeRunner(challenge, folder, test_cell, files), own


def challenge_faults(root: Path, name: str, seeds: int) -> list[str]:
    with redirect_stdout(io.StringIO()):
        return [
            f"{CHALLENGE} on {runner.challenge.table}: {fault}"
            for runner, answers in read_challenges(root, name)
            for fault in _faults(runner, answers, seeds)
        ]


def _faults(runner: ChallengeRunner, answers: list[MadeUpAnswer], seeds: int) -> Iterator[str]:
    challenge = runner.challenge
    if not challenge.sealed or not (runner.folder.parent / challenge.sealed).is_file():
        yield f'between HIDDEN TESTS markers, give `sealed="{runner.folder.name}.sealed.csv"`.'
        return
    honest = [answer for answer in answers if not answer.says]
    for steps, step in enumerate(STEPS, start=1):
        if not any(answer.steps == steps for answer in honest):
            yield f"no made-up answer lands on the {step} step, with `@lands({steps})`."
    for answer in answers:
        yield from (
            f"{answer.function.__name__} {f}" for f in _answer_faults(runner, answer, seeds)
        )
    told = [answer.says for answer in answers if answer.says]
    traps = list(challenge.traps)
    if challenge.afterwards:
        traps.append(HINDSIGHT)
    if challenge.estimate:
        traps.append(TOO_LOW)
    for trap in traps:
        if not any(words in trap for words in told):
            yield f"no made-up answer falls into the trap: {trap}"
    if runner.verdict(_memoriser(runner)).share:
        yield "an answer that memorises the training rows earns points."


def _answer_faults(runner: ChallengeRunner, answer: MadeUpAnswer, seeds: int) -> Iterator[str]:
    for rows, sealed in {"practice": False, "sealed": True}.items():
        verdict = runner.verdict(answer.function, sealed)
        earned = round(verdict.share * len(STEPS))
        trap = next((t for t in runner.challenge.traps if t in verdict.diagnosis), None)
        if earned != answer.steps or (answer.says or "") not in verdict.diagnosis:
            score = verdict.measures.get("score", np.nan)
            yield f"scores {score:.4g} and earns {earned} on the {rows} rows: {verdict.diagnosis}"
        elif trap and not answer.says:
            yield f"is told of a trap that it did not fall into: {trap}"
    if answer.says:
        return
    try:
        scores = runner.scores(answer.function, seeds)
    except Mistake as mistake:
        yield f"fails on another seed: {mistake.diagnosis}"
        return
    if {runner.challenge.reached(score) for score in scores} - {answer.steps}:
        yield f"leaves its step by luck: it scores from {min(scores):.4g} to {max(scores):.4g}."


def _memoriser(runner: ChallengeRunner) -> Function:
    """Make an answer that looks up each released row, and predicts a constant for any other."""
    challenge, table = runner.challenge, pd.read_csv(runner.folder / runner.challenge.table)
    target = table[challenge.target]
    usual = target.mean() if challenge.scale.is_error else target.mode()[0]
    columns = list(table.columns.drop([challenge.target, *challenge.afterwards]))

    def memoriser(train: pd.DataFrame, new: pd.DataFrame) -> Any:
        known = new[columns].merge(table.drop_duplicates(columns), how="left")[challenge.target]
        return (known.fillna(usual), 0.0) if challenge.estimate else known.fillna(usual)

    return memoriser
