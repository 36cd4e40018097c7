"""Choosing settings by cross-validation."""

from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np

from mlcourse_lib.models.base import clone
from mlcourse_lib.models.selection.cross_validation import Folds, cross_val_score, make_splits
from mlcourse_lib.models.selection.metrics import Scoring, evaluate
from mlcourse_lib.models.selection.wrapping import Wrapper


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
