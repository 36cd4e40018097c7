"""One answer on one split of the rows, and the experiments that tell how it behaves."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from mlcourse_lib.checks.challenge.metrics import Metric, matched_accuracy
from mlcourse_lib.checks.verdict import Mistake

NOTICEABLE = 0.05
FEW_ROWS = 500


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
    crashes: list[str] = field(default_factory=list)
    """The experiments on which the answer failed, each as what was done to the tables."""

    @cached_property
    def new(self) -> pd.DataFrame:
        """The held-out rows, with the columns that are only known afterwards made useless.

        Their values come from random training rows. A shuffle of the true values could be undone.
        """
        rows = self.rng.integers(len(self.train), size=len(self.held))
        return self.held.assign(**{c: self.train[c].to_numpy()[rows] for c in self.afterwards})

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

    def look_for_a_crash(self) -> None:
        """Raise the mistake of an answer that crashes. To save time, try a few rows first."""
        few = self.train.sample(min(FEW_ROWS, len(self.train)), random_state=0).sort_index()
        if self._experiment(few, self.new) is None:
            _ = self.prediction  # An answer may need more rows, so only this call counts.

    def reliance(self, *columns: str) -> float:
        """How much the predictions change, from 0 to about 1, when these columns are shuffled."""
        other = self.predict(self.train, self._shuffled(self.new, list(columns)))
        return self._change(self.predicted, other.values)

    def uses_target(self) -> bool:
        """Whether the target is among its features: it repeats a made-up target column in `new`."""
        if self.metric.needs == "cluster":
            return False
        made_up = self.train[self.target].sample(len(self.new), replace=True, random_state=0)
        told = self._with_target(made_up.to_numpy())
        if told is None or same(told, self.prediction):
            return False
        if self.metric.needs == "label":
            repeats = np.mean(told.values == made_up) > max(0.9, np.mean(self.predicted == made_up))
        else:
            repeats = np.corrcoef(told.values, made_up.to_numpy(float))[0, 1] > 0.7
        # An answer that takes `train[new.columns]` repeats it too, but only while `new` has it.
        # The mistaken answer fills the missing column with zeros, so a blank one changes nothing.
        blank = 0 if made_up.dtype.kind in "biuf" else ""
        return bool(repeats) and same(self._with_target(blank), self.prediction)

    def _with_target(self, values: np.ndarray | float | str) -> Prediction | None:
        new = self.new.assign(**{self.target: values})
        return self._experiment(self.train, new, keep_target=True)

    def uses_hindsight(self) -> bool:
        """Whether it does far better when it is told what only becomes known afterwards."""
        told = self._experiment(self.train, self.held) if self.afterwards else None
        if told is None:
            return False
        with_hindsight = self.metric.error(self.metric.of(self.truth, told.values))
        return bool(with_hindsight < 0.8 * self.metric.error(self.score))

    def depends_on_other_rows(self) -> bool:
        """Whether its predictions for some rows change when the others are taken away."""
        if (
            self.half is None
            or self._change(self.predicted[self._kept], self.half.values) < NOTICEABLE
        ):
            return False
        return self.is_repeatable  # An answer with no seed changes by itself, which shows nothing.

    @property
    def _kept(self) -> np.ndarray:
        """The half of the new rows with the lowest predictions, so that its means differ."""
        return np.sort(np.argsort(self.predicted, kind="stable")[: len(self.new) // 2 + 1])

    @cached_property
    def half(self) -> Prediction | None:
        """The predictions when `new` holds only half of its rows."""
        new = self.new.iloc[self._kept]
        return self._required("`new` had only half of its rows", self.train, new)

    @cached_property
    def is_repeatable(self) -> bool:
        """Whether a second call gives the same predictions."""
        if same(self.half, Prediction(self.predicted[self._kept], None)):
            return True
        again = self._required("it was called a second time", self.train, self.new)
        return same(again, self.prediction)

    @cached_property
    def untaught(self) -> Prediction | None:
        """The predictions after training on a table that holds nothing to learn."""
        # The numbers are also doubled, or an answer that learns only a mean would not notice.
        if self.metric.needs == "cluster":
            spoilt, what = self.train, "each numeric column"
            for name in self.train.select_dtypes("number"):
                spoilt = self._shuffled(spoilt, [name])
                spoilt[name] *= 2
        else:
            spoilt, what = self._shuffled(self.train, [self.target]), "the target column"
            if self.metric.needs == "number":
                spoilt[self.target] *= 2
        return self._required(f"{what} of `train` was shuffled", spoilt, self.new)

    def _required(self, what: str, train: pd.DataFrame, new: pd.DataFrame) -> Prediction | None:
        """Run an experiment that the score depends on, and record it if the answer fails."""
        prediction = self._experiment(train, new)
        if prediction is None:
            self.crashes.append(what)
        return prediction

    def _experiment(
        self, train: pd.DataFrame, new: pd.DataFrame, **options: bool
    ) -> Prediction | None:
        """Predict on altered tables. A crash or an unusable result gives None."""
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
        agreement = matched_accuracy if self.metric.needs == "cluster" else self.metric.of
        return 1 - agreement(before, after) / 100

    def _shuffled(self, table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
        order = self.rng.permutation(len(table))
        return table.assign(**{name: table[name].to_numpy()[order] for name in columns})


def same(first: Prediction | None, second: Prediction) -> bool:
    if first is None:
        return False
    if first.values.dtype.kind == second.values.dtype.kind == "f":
        return bool(np.allclose(first.values, second.values))
    return bool(np.array_equal(first.values, second.values))
