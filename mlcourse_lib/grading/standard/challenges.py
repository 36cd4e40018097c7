"""Holds a challenge to its standard, with the made-up answers in tests/answers/challenges/."""

import ast
import io
import runpy
from collections.abc import Callable, Iterator
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
import pandas as pd

from mlcourse_lib import layout
from mlcourse_lib.checks.calling import LocalAnswer, warnings_cost_nothing
from mlcourse_lib.checks.cases import Check
from mlcourse_lib.checks.challenge import Challenge, solves
from mlcourse_lib.checks.challenge.task import HINDSIGHT, STEPS, TOO_LOW
from mlcourse_lib.checks.runner import declared_in
from mlcourse_lib.checks.verdict import Mistake, Verdict
from mlcourse_lib.grading.assignment.secrets import without_secrets
from mlcourse_lib.grading.standard.source import CHALLENGE

Function = Callable[..., Any]
KEPT_BY_A_SEED = 0.9


@dataclass(frozen=True)
class Attempt:
    """It earns exactly `steps`. One with `says` has made a mistake, and is told those words."""

    function: Function
    steps: int
    says: str | None = None
    table: str | None = None


def lands(
    steps: int, says: str | None = None, table: str | None = None
) -> Callable[[Function], Attempt]:
    """`table` says which challenge it answers, where there is a choice."""
    return lambda function: Attempt(function, steps, says, table)


class _InFolder(LocalAnswer):
    def __init__(self, function: Function, folder: Path) -> None:
        super().__init__({CHALLENGE: function}, CHALLENGE, "all", ())
        self.folder = folder

    def file(self, name: str) -> bytes:
        return ((self.folder.parent if ".sealed" in name else self.folder) / name).read_bytes()


@dataclass(frozen=True)
class Bench:
    """Tries functions on one challenge of the assignment in `folder`."""

    challenge: Challenge
    folder: Path
    test_cell: str

    def verdict(self, function: Function, sealed: bool = True) -> Verdict:
        exercise = declared_in(self.test_cell if sealed else without_secrets(self.test_cell))
        np.random.seed(0)  # noqa: NPY002
        return exercise.judge_answer(_InFolder(solves(self.challenge.table)(function), self.folder))

    def scores(self, function: Function, seeds: int) -> list[float]:
        """On the sealed rows. A seed redraws the training rows, and scikit-learn's randomness."""
        table = pd.read_csv(self.folder / self.challenge.table)
        sealed = pd.read_csv(self.folder.parent / str(self.challenge.sealed))
        scores = []
        for seed in range(seeds):
            np.random.seed(seed)  # noqa: NPY002
            train = table.sample(frac=KEPT_BY_A_SEED, random_state=seed).sort_index()
            with warnings_cost_nothing(), ExitStack() as cleanup:
                check = Check(
                    _InFolder(function, self.folder), np.random.default_rng(seed), cleanup
                )
                scores.append(self.challenge.trial(check, train, sealed).score)
        return scores


def read_challenges(root: Path, name: str) -> Iterator[tuple[Bench, list[Attempt]]]:
    """Each challenge that the assignment offers, with its attempts: the solution comes first."""
    source = layout.source_notebook(root, name)
    cells = {
        cell.metadata.get("nbgrader", {}).get("grade_id"): cell.source
        for cell in nbformat.read(source, 4).cells
    }
    if not (test_cell := cells.get(f"check_{CHALLENGE}")):
        return
    offered = [
        eval(ast.unparse(node), {"Challenge": Challenge, "np": np})
        for node in ast.walk(ast.parse(test_cell))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "Challenge"
    ]
    namespace: dict[str, Any] = {"np": np, "pd": pd}
    exec(cells[CHALLENGE], namespace)
    solved = namespace[CHALLENGE]() if len(offered) > 1 else None
    attempts = [Attempt(namespace[CHALLENGE], len(STEPS), table=solved)]
    if (path := root / "tests" / "answers" / "challenges" / f"{name}.py").is_file():
        attempts += [v for v in runpy.run_path(str(path)).values() if isinstance(v, Attempt)]
    for challenge in offered:
        own = [attempt for attempt in attempts if attempt.table in (None, challenge.table)]
        yield Bench(challenge, source.parent, test_cell), own


def challenge_faults(root: Path, name: str, seeds: int) -> list[str]:
    with redirect_stdout(io.StringIO()):
        return [
            f"{CHALLENGE} on {bench.challenge.table}: {fault}"
            for bench, attempts in read_challenges(root, name)
            for fault in _faults(bench, attempts, seeds)
        ]


def _faults(bench: Bench, attempts: list[Attempt], seeds: int) -> Iterator[str]:
    challenge = bench.challenge
    if not challenge.sealed or not (bench.folder.parent / challenge.sealed).is_file():
        yield f'between HIDDEN TESTS markers, give `sealed="{bench.folder.name}.sealed.csv"`.'
        return
    honest = [attempt for attempt in attempts if not attempt.says]
    for steps, step in enumerate(STEPS, start=1):
        if not any(attempt.steps == steps for attempt in honest):
            yield f"no made-up answer lands on the {step} step, with `@lands({steps})`."
    for attempt in attempts:
        yield from (f"{attempt.function.__name__} {f}" for f in _misses(bench, attempt, seeds))
    told = [attempt.says for attempt in attempts if attempt.says]
    built_in = [HINDSIGHT] * bool(challenge.afterwards) + [TOO_LOW] * challenge.estimate
    for trap in [*challenge.traps, *built_in]:
        if not any(words in trap for words in told):
            yield f"no made-up answer falls into the trap: {trap}"
    if bench.verdict(_memoriser(bench)).share:
        yield "an answer that memorises the training rows earns points."


def _misses(bench: Bench, attempt: Attempt, seeds: int) -> Iterator[str]:
    for rows, sealed in {"practice": False, "sealed": True}.items():
        verdict = bench.verdict(attempt.function, sealed)
        earned = round(verdict.share * len(STEPS))
        trap = next((t for t in bench.challenge.traps if t in verdict.diagnosis), None)
        if earned != attempt.steps or (attempt.says or "") not in verdict.diagnosis:
            score = verdict.measures.get("score", np.nan)
            yield f"scores {score:.4g} and earns {earned} on the {rows} rows: {verdict.diagnosis}"
        elif trap and not attempt.says:
            yield f"is told of a trap that it did not fall into: {trap}"
    if attempt.says:
        return
    try:
        scores = bench.scores(attempt.function, seeds)
    except Mistake as mistake:
        yield f"fails on another seed: {mistake.diagnosis}"
        return
    if {bench.challenge.reached(score) for score in scores} - {attempt.steps}:
        yield f"leaves its step by luck: it scores from {min(scores):.4g} to {max(scores):.4g}."


def _memoriser(bench: Bench) -> Function:
    """Knows each row of the released table, and gives any other the usual value."""
    challenge, table = bench.challenge, pd.read_csv(bench.folder / bench.challenge.table)
    target = table[challenge.target]
    usual = target.mean() if challenge.scale.is_error else target.mode()[0]
    columns = list(table.columns.drop([challenge.target, *challenge.afterwards]))

    def memoriser(train: pd.DataFrame, new: pd.DataFrame) -> Any:
        known = new[columns].merge(table.drop_duplicates(columns), how="left")[challenge.target]
        return (known.fillna(usual), 0.0) if challenge.estimate else known.fillna(usual)

    return memoriser
