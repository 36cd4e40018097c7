"""One answer on one split of the rows, and the experiments that tell how it behaves."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from mlcourse_lib.checks.challenge.metrics import Metric
from mlcourse_lib.checks.verdict import Mistake

NOTICEABLE = 0.05


class Prediction(NamedTuple):
    values: np.ndarray
    estimate: float | None


@dataclass
class Trial:
    """Runs an answer on one split. `predict` removes the target from the `held` rows."""

    predict: Callable[..., Prediction]
    metric: Metric
    target: str
    train: pd.DataFrame
    held: pd.DataFrame
    afterwards: list[str]
    rng: np.random.Generator

    @cached_property
    def new(self) -> pd.DataFrame:
        """The held-out rows, with the columns that are only known afterwards shuffled."""
        return self._shuffled(self.held, self.afterwards)

    @cached_property
    def prediction(self) -> Prediction:
        return self.predict(self.train, self.new)

    @property
    def predicted(self) -> np.ndarray:
        return self.prediction.values

    @property
    def truth(self) -> np.ndarray:
        return self.held[self.target].to_numpy()

    @property
    def score(self) -> float:
        return self.metric.of(self.truth, self.predicted)

    def reliance(self, *columns: str) -> float:
        """How much the predictions change, from 0 to about 1, when these columns are shuffled."""
        other = self.predict(self.train, self._shuffled(self.new, list(columns)))
        return self._change(self.predicted, other.values)

    def uses_target(self) -> bool:
        """Whether the target is among its features: it repeats a made-up target column in `new`."""
        if self.metric.needs == "cluster":
            return False
        made_up = self.train[self.target].sample(len(self.new), replace=True, random_state=0)
        new = self.new.assign(**{self.target: made_up.to_numpy()})
        told = self._experiment(self.train, new, keep_target=True)
        if told is None or same(told, self.prediction):
            return False
        if self.metric.needs == "label":
            return bool(
                np.mean(told.values == made_up) > max(0.9, np.mean(self.predicted == made_up))
            )
        return bool(np.corrcoef(told.values, made_up.to_numpy(float))[0, 1] > 0.7)

    def uses_hindsight(self) -> bool:
        """Whether it does far better when it is told what only becomes known afterwards."""
        told = self._experiment(self.train, self.held) if self.afterwards else None
        if told is None:
            return False
        errors = np.array([self.metric.of(self.truth, told.values), self.score])
        with_hindsight, without = errors if self.metric.is_error else 100 - errors
        return bool(with_hindsight < 0.8 * without)

    def depends_on_other_rows(self) -> bool:
        """Whether its predictions for some rows change when the others are taken away."""
        lopsided = np.sort(np.argsort(self.truth, kind="stable")[: len(self.new) // 2 + 1])
        alone = self._experiment(self.train, self.new.iloc[lopsided])
        if alone is None or self._change(self.predicted[lopsided], alone.values) < NOTICEABLE:
            return False
        return self.is_repeatable  # An answer with no seed changes by itself, which shows nothing.

    @cached_property
    def is_repeatable(self) -> bool:
        """Whether a second call gives the same predictions."""
        return same(self._experiment(self.train, self.new), self.prediction)

    @cached_property
    def untaught(self) -> Prediction | None:
        """The predictions after training on a table that holds nothing to learn."""
        if self.metric.needs == "cluster":
            labels = self.train[self.target]
            return self._experiment(self.train[labels == labels.iloc[0]], self.new)
        spoilt = self._shuffled(self.train, [self.target])
        if self.metric.needs == "number":
            spoilt[self.target] *= 2  # Or an answer that learns only a mean would not notice.
        return self._experiment(spoilt, self.new)

    def _experiment(
        self, train: pd.DataFrame, new: pd.DataFrame, **options: bool
    ) -> Prediction | None:
        """Predict on altered tables. A crash gives None, since the statement promises others."""
        try:
            return self.predict(train, new, **options)
        except Mistake as mistake:
            if mistake.is_fatal:
                raise
            return None

    def _change(self, before: np.ndarray, after: np.ndarray) -> float:
        """Measure how much two sets of predictions differ, from 0 to about 1."""
        if self.metric.is_error:
            return float(np.mean(abs(before - after)) / (np.std(self.predicted) or 1))
        return 1 - self.metric.of(before, after) / 100

    def _shuffled(self, table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
        order = self.rng.permutation(len(table))
        return table.assign(**{name: table[name].to_numpy()[order] for name in columns})


def same(first: Prediction | None, second: Prediction) -> bool:
    if first is None:
        return False
    if first.values.dtype.kind == second.values.dtype.kind == "f":
        return bool(np.allclose(first.values, second.values))
    return bool(np.array_equal(first.values, second.values))
