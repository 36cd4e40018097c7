"""What benchmarks/library.py times. Each module here has `cases(data)`, which yields `Case`s."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.metrics import accuracy_score, r2_score

from mlcourse_lib.models import Classifier
from mlcourse_lib.models.validation import Array

UNTIMED = {
    "GroupLasso": "scikit-learn has no penalty on groups of columns.",
    "NadarayaWatson": "scikit-learn has no kernel-weighted mean (KernelRidge is another method).",
}


@dataclass(frozen=True)
class Data:
    X: Array
    target: Array
    labels: Array
    clustered: Array


@dataclass(frozen=True)
class Case:
    """Two unfitted models with equal settings. Timed: `fit(X, y)`, then the method `then(X)`.

    `quality(fitted)` is higher for a better fit; ours must come within `slack` of theirs.
    """

    name: str
    ours: Any
    theirs: Any
    X: Array
    y: Array | None = None
    then: str | None = "predict"
    quality: Callable[[Any], float] | None = None
    slack: float = 1e-3

    def quality_of(self, model: Any, output: Any) -> float:
        """By default the score. With a y it is found from the timed predictions, to save time."""
        if self.quality:
            return float(self.quality(model))
        if self.y is None:
            return float(model.score(self.X))
        score = accuracy_score if isinstance(self.ours, Classifier) else r2_score
        return float(score(self.y, output))


def make_data(n: int, d: int, seed: int) -> Data:
    """Correlated features, a noisy target with a bend in it, two classes, and five clusters."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d)) @ (np.eye(d) + rng.normal(size=(d, d)) / (2 * np.sqrt(d)))
    w = rng.normal(size=d) * (np.arange(d) % 2 == 0)
    target = X @ w + np.sin(2 * X[:, 0]) + rng.normal(size=n)
    clustered = X + 2 * rng.normal(size=(5, d))[rng.integers(5, size=n)]
    return Data(X, target, (target > 0).astype(int), clustered)
