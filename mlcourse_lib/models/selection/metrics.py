"""Numbers that say how good predictions are. A score is always better when larger."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import r2_score, task_of
from mlcourse_lib.models.settings import require_choice
from mlcourse_lib.models.validation import Array, as_labels, as_targets, as_vector

Scoring = str | Callable[[Any, Any, Any], float] | None

SCORES: dict[str, Callable[[Array, Array], float]] = {
    "accuracy": lambda y, predicted: np.mean(y == predicted),
    "r2": r2_score,
    "neg_mean_squared_error": lambda y, predicted: -np.mean((y - predicted) ** 2),
    "neg_root_mean_squared_error": lambda y, predicted: -np.sqrt(np.mean((y - predicted) ** 2)),
    "neg_mean_absolute_error": lambda y, predicted: -np.mean(np.abs(y - predicted)),
}


def evaluate(model: Any, X: Any, y: Any, scoring: Scoring = None) -> float:
    """Score a fitted model: by its own `score`, a name in SCORES, or a function (model, X, y)."""
    if callable(scoring):
        return float(scoring(model, X, y))
    require_choice("scoring", scoring, (None, *SCORES))
    uses_r2 = scoring == "r2" or (scoring is None and task_of(model) == "regressor")
    if uses_r2 and len(X) < 2:
        raise ValueError('R^2 is undefined on one row. Pass scoring="neg_mean_squared_error".')
    if scoring is None:
        return float(model.score(X, y))
    truth = as_vector(y, len(X)) if scoring == "accuracy" else as_targets(y, len(X))
    return float(SCORES[scoring](truth, model.predict(X)))


def confusion_matrix(y_true: ArrayLike, y_pred: ArrayLike, labels: Any = None) -> Array:
    """Entry [i, j] counts the examples of class i that were predicted to be of class j.

    The classes are in sorted order, unless `labels` lists the ones to show.

    >>> confusion_matrix(["ham", "ham", "spam"], ["ham", "spam", "spam"])
    array([[1, 1],
           [0, 1]])
    """
    n = len(np.atleast_1d(y_true))
    true_classes, truth = as_labels(y_true, n)
    predicted_classes, predicted = as_labels(y_pred, n)
    if labels is None:
        # As objects, so that numbers beside text are refused and not turned into text.
        seen = np.concatenate([true_classes, predicted_classes], dtype=object)
        labels = as_labels(seen, len(seen))[0]
    is_true = (true_classes[:, None] == np.asarray(labels))[truth]
    is_predicted = (predicted_classes[:, None] == np.asarray(labels))[predicted]
    return is_true.T.astype(int) @ is_predicted
