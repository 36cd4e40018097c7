"""Fit on some rows, score on the others, and repeat: to judge a model, or choose its settings."""

from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import clone
from mlcourse_lib.models.selection.metrics import Scoring, evaluate
from mlcourse_lib.models.selection.pipeline import Wrapper
from mlcourse_lib.models.selection.splits import Folds, make_splits, take_rows
from mlcourse_lib.models.settings import require_count
from mlcourse_lib.models.validation import Array, Seed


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
        unseen = take_rows(X, held_out), take_rows(y, held_out)
        for i, size in enumerate(sizes):
            seen = take_rows(X, train[:size]), take_rows(y, train[:size])
            model = clone(estimator).fit(*seen)
            scores[:, i, k] = evaluate(model, *seen, scoring), evaluate(model, *unseen, scoring)
    return sizes, scores[0], scores[1]


def parameter_grid(grid: dict[str, Any]) -> list[dict[str, Any]]:
    """Every combination of the listed values.

    >>> parameter_grid({"degree": [1, 3], "lam": [0.1]})
    [{'degree': 1, 'lam': 0.1}, {'degree': 3, 'lam': 0.1}]
    """
    names = sorted(grid)
    for name, values in grid.items():
        if isinstance(values, str) or not np.iterable(values) or len(grid[name]) == 0:
            raise ValueError(f"param_grid[{name!r}] must list the values to try, not {values!r}.")
    combinations = product(*(grid[name] for name in names))
    return [dict(zip(names, values, strict=True)) for values in combinations]


@dataclass(eq=False)
class GridSearchCV(Wrapper):
    """Cross-validate every combination of settings on the same folds, and refit the best.

    Learns `best_params_`, `best_score_`, `best_index_` (the first, in a tie), `best_estimator_`
    and `cv_results_`, a table with one row per combination: "params", "param_<name>",
    "mean_test_score", "std_test_score", "rank_test_score" and "split<k>_test_score" for each fold.
    `fold_scores_` holds those last columns as one array, combinations by folds.

    `best_score_` is optimistic, since it was picked for being the largest. For an honest figure,
    score the search on rows that it never saw, or pass the whole search to `cross_val_score`.
    """

    estimator: Any
    param_grid: dict[str, Any]
    cv: Folds = 5
    scoring: Scoring = None
    refit: bool = True

    def fit(self, X: Any, y: Any) -> Self:
        self._forget()
        candidates = parameter_grid(self.param_grid)
        splits = make_splits(self.cv, self.estimator, X, y)
        models = [clone(clone(self.estimator).set_params(**params)) for params in candidates]
        scores = np.array(
            [cross_val_score(model, X, y, cv=splits, scoring=self.scoring) for model in models]
        )
        means = scores.mean(axis=1)
        if np.isnan(means).any():
            raise ValueError(f"The score is NaN for {candidates[np.isnan(means).argmax()]}.")
        best = int(means.argmax())
        if self.refit:
            self.best_estimator_: Any = models[best].fit(X, y)
        self.best_index_, self.best_params_ = best, candidates[best]
        self.best_score_, self.fold_scores_ = float(means[best]), scores
        self.cv_results_: dict[str, Any] = {
            "params": candidates,
            **{f"param_{name}": [row[name] for row in candidates] for name in self.param_grid},
            **{f"split{k}_test_score": column for k, column in enumerate(scores.T)},
            "mean_test_score": means,
            "std_test_score": scores.std(axis=1),
            "rank_test_score": 1 + np.searchsorted(np.sort(-means), -means),
        }
        return self

    def score(self, X: Any, y: Any) -> float:
        """The refitted model's score, by the same measure that chose it."""
        return evaluate(self._best(), X, y, self.scoring)

    @property
    def n_features_in_(self) -> int:
        return self._inner().n_features_in_

    def _call(self, method: str, X: Any, *args: Any) -> Any:
        return getattr(self._best(), method)(X, *args)

    def _best(self) -> Any:
        self._require_fitted()
        if not hasattr(self, "best_estimator_"):
            raise ValueError("This search kept no model. Fit it with refit=True.")
        return self.best_estimator_

    def _inner(self) -> Any:
        return getattr(self, "best_estimator_", self.estimator)
