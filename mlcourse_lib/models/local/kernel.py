"""Kernel smoothing: average all the targets, with weights that fade with distance."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from mlcourse_lib.models.base import Regressor
from mlcourse_lib.models.local.nearest import blocks
from mlcourse_lib.models.validation import Array


def kernel_weights(X: Array, queries: Array, bandwidth: float) -> Array:
    """Weights proportional to exp(-|q - x|^2 / (2 h^2)): queries by n, and each row sums to 1.

    >>> kernel_weights(np.array([[0], [1]]), np.array([[0.5], [1000]]), bandwidth=1)
    array([[0.5, 0.5],
           [0. , 1. ]])
    """
    squared = cdist(queries, X, "sqeuclidean")
    # The shift cancels in the ratio. Without it, far from the data every weight rounds to 0.
    squared -= squared.min(axis=1, keepdims=True)
    weights = np.exp(-squared / bandwidth / (2 * bandwidth))
    return weights / weights.sum(axis=1, keepdims=True)


@dataclass(eq=False)
class NadarayaWatson(Regressor):
    """A mean of y weighted by a Gaussian bump around the query, of standard deviation `bandwidth`.

    >>> NadarayaWatson(bandwidth=1).fit([[0], [2]], [10, 20]).predict([[0], [1]]).round(2)
    array([11.19, 15.  ])
    """

    bandwidth: float = 1.0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = self._training_data(X, y)
        self.X_, self.y_ = X.copy(), y.copy()
        return self

    def predict(self, X: ArrayLike) -> Array:
        X = self._query(X)
        parts = (X[rows] for rows in blocks(len(X), len(self.X_)))
        return np.concatenate([kernel_weights(self.X_, q, self.bandwidth) @ self.y_ for q in parts])
