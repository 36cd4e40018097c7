"""Fit on some rows, score on the others, and repeat."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import clone, task_of
from mlcourse_lib.models.selection.metrics import Scoring, evaluate
from mlcourse_lib.models.selection.splits import (
    KFold,
    LeaveOneOut,
    Split,
    StratifiedKFold,
    count_rows,
    take_rows,
)
from mlcourse_lib.models.settings import require_count
from mlcourse_lib.models.validation import Array, Seed

Folds = int | KFold | LeaveOneOut | Iterable[Split]


def make_splits(cv: Any, model: Any, X: Any, y: Any) -> list[Split]:
    """`cv` is a number of folds (stratified for a classifier), a splitter, or ready-made splits."""
    count_rows(X, y)
    if isinstance(cv, int | float | np.number | str):
        require_count("cv", cv, 2, len(X))
        cv = (StratifiedKFold if task_of(model) == "classifier" else KFold)(int(cv))
    splits = list(cv.split(X, y) if hasattr(cv, "split") else cv)
    if not splits:
        raise ValueError("cv holds no splits. A generator can be used only once: pass a list.")
    return splits


def cross_val_score(
    estimator: Any, X: Any, y: Any, *, cv: Folds = 5, scoring: Scoring = None
) -> Array:
    """The score on each held-out fold of a fresh model fitted on the other folds.

    >>> from mlcourse_lib.models import LinearRegression
    >>> X = np.arange(9).reshape(-1, 1)
    >>> cross_val_score(LinearRegression(), X, 2 * X[:, 0] + 1, cv=3).round(6)
    array([1., 1., 1.])
    """
    scores = []
    for train, held_out in make_splits(cv, estimator, X, y):
        model = clone(estimator).fit(take_rows(X, train), take_rows(y, train))
        scores.append(evaluate(model, take_rows(X, held_out), take_rows(y, held_out), scoring))
    return np.array(scores)


def learning_curve(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    train_sizes: ArrayLike = (0.1, 0.325, 0.55, 0.775, 1.0),
    cv: Folds = 5,
    scoring: Scoring = None,
    shuffle: bool = False,
    random_state: Seed = None,
) -> tuple[Array, Array, Array]:
    """How the scores change as the model is given more of each fold's training rows.

    `train_sizes` holds whole numbers of rows, or shares of the training rows. Returns the sizes,
    the training scores and the validation scores; the last two are sizes by folds.
    """
    splits = make_splits(cv, estimator, X, y)
    available = min(len(train) for train, _ in splits)
    sizes = np.asarray(train_sizes)
    sizes = np.unique((sizes * available).astype(int) if sizes.dtype.kind == "f" else sizes)
    for size in sizes.tolist():
        require_count("Each training size", size, 1, available)
    rng = np.random.default_rng(random_state)
    scores = np.empty((2, len(sizes), len(splits)))
    for k, (train, held_out) in enumerate(splits):
        train = rng.permutation(train) if shuffle else train
        for i, size in enumerate(sizes):
            seen = take_rows(X, train[:size]), take_rows(y, train[:size])
            model = clone(estimator).fit(*seen)
            scores[0, i, k] = evaluate(model, *seen, scoring)
            scores[1, i, k] = evaluate(
                model, take_rows(X, held_out), take_rows(y, held_out), scoring
            )
    return sizes, scores[0], scores[1]
