"""The ways to score predictions, and what each needs them to be."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

Kind = Literal["number", "probability", "label", "cluster"]
SUREST = 1e-6


@dataclass(frozen=True)
class Metric:
    of: Callable[[np.ndarray, np.ndarray], float]
    """From the truth and the predictions."""
    needs: Kind
    unit: str = ""

    @property
    def is_error(self) -> bool:
        return self.needs in ("number", "probability")

    def reaches(self, score: float, step: float) -> bool:
        return bool(score <= step if self.is_error else score >= step)

    def error(self, score: float) -> float:
        """Convert a score to an error, which is 0 for perfect predictions."""
        return score if self.is_error else 100 - score

    def show(self, score: float) -> str:
        return f"{score:,.0f}{self.unit}" if score >= 100 else f"{score:.3g}{self.unit}"


def log_loss(y: np.ndarray, p: np.ndarray) -> float:
    return -np.mean(np.log(np.clip(np.where(y == 1, p, 1 - p), SUREST, None)))


def quantile_loss(y: np.ndarray, predicted: np.ndarray) -> float:
    """The pinball loss that the 90% quantile minimises."""
    return np.mean(np.maximum(0.9 * (y - predicted), 0.1 * (predicted - y)))


def matched_accuracy(y: np.ndarray, clusters: np.ndarray) -> float:
    """Accuracy after the best one-to-one naming of the clusters."""
    counts = pd.crosstab(y, clusters).to_numpy()
    return 100 * counts[linear_sum_assignment(counts, maximize=True)].sum() / len(y)


def best_possible_accuracy(shares: Sequence[float], clusters: np.ndarray) -> float:
    """The highest matched accuracy that these clusters' sizes allow, given the classes' shares."""
    sizes = sorted(np.bincount(clusters) / len(clusters), reverse=True)
    return 100 * sum(map(min, sizes, sorted(shares, reverse=True)))


METRICS = {
    "mean absolute error": Metric(lambda y, a: np.mean(abs(y - a)), "number"),
    "root mean squared error": Metric(lambda y, a: np.sqrt(np.mean((y - a) ** 2)), "number"),
    "mean percentage error": Metric(lambda y, a: 100 * np.mean(abs((y - a) / y)), "number", "%"),
    "90% quantile loss": Metric(quantile_loss, "number"),
    "log loss": Metric(log_loss, "probability"),
    "accuracy": Metric(lambda y, a: 100 * np.mean(y == a), "label", "%"),
    "matched accuracy": Metric(matched_accuracy, "cluster", "%"),
}
