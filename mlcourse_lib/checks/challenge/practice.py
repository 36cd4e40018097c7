"""Splits the released table for practice, and measures how uncertain a practice score is."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mlcourse_lib.checks.challenge.trial import Trial

Split = tuple[pd.DataFrame, pd.DataFrame]
QUARTERS = 4
BLOCKS = 10


def random_quarters(table: pd.DataFrame, groups: str | None, folds: int) -> list[Split]:
    """Hold out a quarter of the rows, or of the groups, in the same way for every student."""
    rng = np.random.RandomState(0)
    units = pd.factorize(table[groups])[0] if groups else np.arange(len(table))
    quarter = rng.permutation(units.max() + 1)[units] % QUARTERS
    return [
        (table[quarter != k], table[quarter == k].sample(frac=1, random_state=rng))
        for k in range(min(folds, QUARTERS))
    ]


def last_quarter(table: pd.DataFrame, time: str) -> Split:
    """Hold out the rows with the latest quarter of the times."""
    is_late = _blocks(table[time], QUARTERS) == QUARTERS - 1
    return table[~is_late], table[is_late].sample(frac=1, random_state=0)


def standard_error(trials: Sequence[Trial], groups: str | None, time: str | None) -> float:
    """Estimate the standard error of the trials' score, from the scores of ten blocks of rows.

    Rows of one group are alike, so a block holds whole groups, or one stretch of time.
    """
    truth = np.concatenate([trial.truth for trial in trials])
    predicted = np.concatenate([trial.predicted for trial in trials])
    held = pd.concat([trial.held for trial in trials])
    units = pd.factorize(held[groups])[0] if groups else np.arange(len(held))
    block = _blocks(held[time], BLOCKS) if time else units % BLOCKS
    scores = [trials[0].metric.of(truth[block == b], predicted[block == b]) for b in set(block)]
    return float(np.std(scores, ddof=1) / np.sqrt(len(scores)))


def _blocks(values: pd.Series, count: int) -> np.ndarray:
    """Sort the distinct values, cut them into `count` equal blocks, and give each row's block."""
    ranks, distinct = pd.factorize(values, sort=True)
    return ranks * count // len(distinct)
