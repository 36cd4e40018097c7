"""Permutation importance: how much worse a fitted model does when one column is shuffled."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.selection.metrics import Scoring, evaluate
from mlcourse_lib.models.validation import Array, Seed, as_matrix, require_count


class Importances(NamedTuple):
    importances_mean: Array  # one for each feature
    importances_std: Array
    importances: Array  # features by repeats


def permutation_importance(
    estimator: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    n_repeats: int = 5,
    scoring: Scoring = None,
    random_state: Seed = None,
) -> Importances:
    """The score on (X, y), minus the score with column j shuffled. Use rows held out of the fit.

    >>> from mlcourse_lib.models import DecisionTreeRegressor
    >>> X = np.column_stack([np.arange(20), np.ones(20)])
    >>> model = DecisionTreeRegressor().fit(X, X[:, 0])
    >>> permutation_importance(model, X, X[:, 0], random_state=0).importances_mean > 0
    array([ True, False])
    """
    require_count("n_repeats", n_repeats)
    baseline = evaluate(estimator, X, y, scoring)
    X = as_matrix(X)
    rng = np.random.default_rng(random_state)
    shuffled, drops = X.copy(), np.empty((X.shape[1], n_repeats))
    for j, column in enumerate(X.T):
        for repeat in range(n_repeats):
            shuffled[:, j] = rng.permutation(column)
            drops[j, repeat] = baseline - evaluate(estimator, shuffled, y, scoring)
        shuffled[:, j] = column
    return Importances(drops.mean(axis=1), drops.std(axis=1), drops)
