"""What benchmarks/library.py times. Each module here has `cases(data)`, which yields `Case`s."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlcourse_lib.models import Classifier
from mlcourse_lib.models.validation import Array

HELD_OUT = 5000
UNTIMED = {
    "GroupLasso": "scikit-learn has no penalty on groups of columns.",
    "PenalisedSpline": "scikit-learn has no penalty on differences of weights.",
    "NadarayaWatson": "scikit-learn has no kernel-weighted mean (KernelRidge is another method).",
}


@dataclass(frozen=True)
class Sample:
    X: Array
    target: Array
    labels: Array
    clustered: Array


@dataclass(frozen=True)
class Data(Sample):
    """Rows to fit on, and more from the same source to score on."""

    held_out: Sample


@dataclass(frozen=True)
class Case:
    """Two unfitted models with equal settings. Timed: `fit(X, y)`, then the method `then(X)`.

    `quality(fitted)` is higher for a better fit; ours must come within `slack` of theirs. By
    default it is the model's score on rows that it was not fitted on.
    """

    name: str
    ours: Any
    theirs: Any
    X: Array
    y: Array | None = None
    then: str | None = "predict"
    quality: Callable[[Any], float] | None = None
    slack: float = 1e-3

    def quality_of(self, model: Any, held_out: Sample) -> float:
        if self.quality:
            return float(self.quality(model))
        if self.y is None:
            return float(model.score(held_out.clustered))
        y = held_out.labels if isinstance(self.ours, Classifier) else held_out.target
        return float(model.score(held_out.X, y))


def make_data(n: int, d: int, seed: int) -> Data:
    """Correlated features, a noisy target with a bend in it, two classes, and five clusters."""
    rng, kept = np.random.default_rng(seed), n
    n += HELD_OUT
    X = rng.normal(size=(n, d)) @ (np.eye(d) + rng.normal(size=(d, d)) / (2 * np.sqrt(d)))
    w = rng.normal(size=d) * (np.arange(d) % 2 == 0)
    target = X @ w + np.sin(2 * X[:, 0]) + rng.normal(size=n)
    clustered = X + 2 * rng.normal(size=(5, d))[rng.integers(5, size=n)]
    columns = X, target, (target > 0).astype(int), clustered
    return Data(*(c[:kept] for c in columns), Sample(*(c[kept:] for c in columns)))
