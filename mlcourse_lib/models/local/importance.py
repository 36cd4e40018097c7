"""Permutation importance: how much worse a fitted model does when one column is shuffled."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import Classifier
from mlcourse_lib.models.local.bagging import Ensemble, out_of_bag
from mlcourse_lib.models.selection.metrics import Scoring, evaluate
from mlcourse_lib.models.settings import check_settings
from mlcourse_lib.models.validation import Array, Seed, as_vector


class Importances(NamedTuple):
    importances_mean: Array  # one for each feature
    importances_std: Array
    importances: Array  # features by repeats, or by members


def shuffle_column(X: Any, j: int, rng: np.random.Generator) -> Any:
    """A copy of X in which column j keeps its values, but loses its link to the rows."""
    if hasattr(X, "iloc"):  # a DataFrame stays one, as a pipeline may pick its columns by name
        shuffled = X.copy()
        shuffled.isetitem(j, rng.permutation(X.iloc[:, j]))
    else:
        shuffled = np.array(X)
        shuffled[:, j] = rng.permutation(shuffled[:, j])
    return shuffled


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
    check_settings(n_repeats=n_repeats)
    baseline = evaluate(estimator, X, y, scoring)
    rng = np.random.default_rng(random_state)
    drops = np.empty((np.shape(X)[1], n_repeats))
    for j, repeat in np.ndindex(drops.shape):
        drops[j, repeat] = baseline - evaluate(estimator, shuffle_column(X, j, rng), y, scoring)
    return Importances(drops.mean(axis=1), drops.std(axis=1), drops)


def oob_permutation_importance(
    ensemble: Ensemble, X: ArrayLike, y: ArrayLike, *, random_state: Seed = None
) -> Importances:
    """E_j - E for each member of a fitted forest or bag, on the training rows that it never saw.

    X and y are the training data. E is the mean squared error, or for classes the error rate.

    >>> from mlcourse_lib.models import RandomForestRegressor
    >>> X = np.column_stack([np.arange(20), np.ones(20)])
    >>> forest = RandomForestRegressor(10, random_state=0).fit(X, X[:, 0])
    >>> oob_permutation_importance(forest, X, X[:, 0], random_state=0).importances_mean > 0
    array([ True, False])
    """
    X, rng = ensemble._query(X), np.random.default_rng(random_state)
    if len(X) != ensemble.estimators_samples_.shape[1]:
        raise ValueError("Out-of-bag rows are training rows: pass the X and y that fit was given.")
    y, scoring = as_vector(y, len(X)), "neg_mean_squared_error"
    if isinstance(ensemble, Classifier):
        y, scoring = ensemble.classes_.searchsorted(y), "accuracy"
    rises = []
    for member, rows in zip(ensemble.estimators_, ensemble.estimators_samples_, strict=True):
        if (unseen := out_of_bag(rows)).any():
            rises.append(rises_in_error(member, X[unseen], y[unseen], scoring, rng))
    return Importances(np.mean(rises, axis=0), np.std(rises, axis=0), np.transpose(rises))


def rises_in_error(
    model: Any, X: Array, y: Array, scoring: Scoring, rng: np.random.Generator
) -> list[float]:
    """E_j - E for each column j, from one shuffle of that column."""
    E, rises = -evaluate(model, X, y, scoring), []  # the error is minus the score
    for j in range(X.shape[1]):
        E_j = -evaluate(model, shuffle_column(X, j, rng), y, scoring)
        rises.append(E_j - E)
    return rises
