"""Verifies a challenge with the made-up answers in tests/answers/challenges/."""

import ast
import io
import runpy
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mlcourse_lib.checks.calling import LocalAnswer, warnings_cost_nothing
from mlcourse_lib.checks.cases import Check
from mlcourse_lib.checks.challenge import Challenge, solves
from mlcourse_lib.checks.challenge.task import (
    HINDSIGHT,
    STEPS,
    TOO_LOW,
    is_honest,
    mean_estimate,
    mean_score,
)
from mlcourse_lib.checks.challenge.trial import Trial
from mlcourse_lib.checks.runner import declared_in
from mlcourse_lib.checks.verdict import Mistake, Verdict
from mlcourse_lib.grading.assignment.model import Slot
from mlcourse_lib.grading.assignment.source import read_assignment
from mlcourse_lib.grading.standard.challenges import ChallengeAnswer, Function
from mlcourse_lib.grading.verification.default_models import default_answers
from mlcourse_lib.grading.verification.exercise import CHALLENGE

KEPT_BY_A_SEED = 0.9


@dataclass(frozen=True)
class ChallengeRunner:
    """Tries functions on one challenge of the assignment in `folder`."""

    challenge: Challenge
    folder: Path
    test_cell: Slot
    files: dict[str, bytes]

    def _answer(self, function: Function) -> LocalAnswer:
        """Wrap a function as an answer that may call any library."""
        return LocalAnswer({CHALLENGE: function}, CHALLENGE, "all", (), self.files)

    def verdict(self, function: Function, sealed: bool = True) -> Verdict:
        """Judge a function with the test cell, on the sealed rows or else the practice rows."""
        exercise = declared_in(self.test_cell.solution if sealed else self.test_cell.released)
        np.random.seed(0)  # noqa: NPY002
        return exercise.judge_answer(self._answer(solves(self.challenge.table)(function)))

    @property
    def released(self) -> pd.DataFrame:
        """The table that students get."""
        return pd.read_csv(self.folder / self.challenge.table)

    @property
    def sealed(self) -> pd.DataFrame:
        """The rows that only grading reads."""
        return pd.read_csv(self.folder.parent / str(self.challenge.sealed))

    @contextmanager
    def check_of(self, function: Function, seed: int = 0) -> Iterator[Check]:
        """Yield a `check` that calls this function, with the random generators seeded."""
        np.random.seed(seed)  # noqa: NPY002
        with warnings_cost_nothing(), ExitStack() as cleanup:
            yield Check(self._answer(function), np.random.default_rng(seed), cleanup)

    def scores(self, function: Function, seeds: int) -> list[float]:
        """Score it on the sealed rows, each time with other training rows and random numbers."""
        table, sealed, scores = self.released, self.sealed, []
        for seed in range(seeds):
            train = table.sample(frac=KEPT_BY_A_SEED, random_state=seed).sort_index()
            with self.check_of(function, seed) as check:
                scores.append(self.challenge.trial(check, train, sealed).score)
        return scores


def read_challenges(
    root: Path, name: str
) -> Iterator[tuple[ChallengeRunner, list[ChallengeAnswer]]]:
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
    answers = [ChallengeAnswer(namespace[CHALLENGE], len(STEPS), table=solved)]
    if (path := root / "tests" / "answers" / "challenges" / f"{name}.py").is_file():
        answers += [v for v in runpy.run_path(str(path)).values() if isinstance(v, ChallengeAnswer)]
    for challenge in offered:
        own = [answer for answer in answers if answer.table in (None, challenge.table)]
        yield ChallengeRunner(challenge, folder, test_cell, files), own


def challenge_faults(root: Path, name: str, seeds: int) -> list[str]:
    """List what is wrong with an assignment's challenges, trying `seeds` random seeds."""
    with redirect_stdout(io.StringIO()):
        return [
            f"{CHALLENGE} on {runner.challenge.table}: {fault}"
            for runner, answers in read_challenges(root, name)
            for fault in _faults_of_challenge(runner, answers, seeds)
        ]


def _faults_of_challenge(
    runner: ChallengeRunner, answers: list[ChallengeAnswer], seeds: int
) -> Iterator[str]:
    """Check that answers cover each step and trap, and that no shortcut earns points."""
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
    if challenge.scale.needs == "cluster" and challenge.target in runner.released:
        yield f"students can read `{challenge.target}`. Delete that column, and give `shares=`."
    elif not challenge.shares and runner.verdict(_memoriser(runner)).share:
        yield "an answer that memorises the training rows earns points."
    yield from default_model_faults(runner)


def default_model_faults(runner: ChallengeRunner) -> Iterator[str]:
    """Find default models that reach the top step, or whose practice score misleads."""
    challenge, table, sealed = runner.challenge, runner.released, runner.sealed
    for name, function in default_answers(challenge, sealed[challenge.target].nunique()).items():
        with runner.check_of(function) as check:
            trials = challenge.practice_trials(check, table)
            final = [challenge.trial(check, table, sealed)]
            practice, graded = _steps_earned(challenge, trials), _steps_earned(challenge, final)
        scored = (
            f"a default {name} scores {mean_score(trials):.4g} on the practice rows and "
            f"{mean_score(final):.4g} on the sealed rows"
        )
        is_upper_bound = bool(challenge.shares)
        if len(STEPS) in (practice, graded):
            yield f"{scored}, so the {STEPS[-1]} step needs no thought."
        elif practice != graded and not is_upper_bound and not challenge.close_step(trials):
            yield f"{scored}, which are different steps, and the check does not warn of it."


def _steps_earned(challenge: Challenge, trials: list[Trial]) -> int:
    """Count the steps of an answer that keeps the rules, so that no experiment is needed."""
    score = mean_score(trials)
    if challenge.estimate and not is_honest(mean_estimate(trials), score):
        return min(challenge.reached(score), 1)
    return challenge.reached(score)


def _answer_faults(runner: ChallengeRunner, answer: ChallengeAnswer, seeds: int) -> Iterator[str]:
    """Check that an answer earns its declared steps and diagnosis, on every seed."""
    for rows, sealed in {"practice": False, "sealed": True}.items():
        verdict = runner.verdict(answer.function, sealed)
        earned = round(verdict.share * len(STEPS))
        trap = next((t for t in runner.challenge.traps if t in verdict.diagnosis), None)
        is_upper_bound = bool(runner.challenge.shares) and not sealed
        is_on_its_step = earned >= answer.steps if is_upper_bound else earned == answer.steps
        if not is_on_its_step or (answer.says or "") not in verdict.diagnosis:
            score = verdict.measures.get("score", np.nan)
            yield f"scores {score:.4g} and earns {earned} on the {rows} rows: {verdict.diagnosis}"
        elif trap and not answer.says:
            yield f"is told of a trap that it did not fall into: {trap}"
        elif verdict.review and not answer.says:
            yield f"would wait for a person to mark it: {verdict.review}"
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
    challenge, table = runner.challenge, runner.released
    target = table[challenge.target]
    usual = target.mean() if challenge.scale.is_error else target.mode()[0]
    columns = list(table.columns.drop([challenge.target, *challenge.afterwards]))

    def memoriser(train: pd.DataFrame, new: pd.DataFrame) -> Any:
        """Predict each known row's own target, and the usual value for any other row."""
        known = new[columns].merge(table.drop_duplicates(columns), how="left")[challenge.target]
        return (known.fillna(usual), 0.0) if challenge.estimate else known.fillna(usual)

    return memoriser
