"""Kernel smoothing: average all the targets, with weights that fade with distance."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from mlcourse_lib.models.local.averaging import AveragingRegressor
from mlcourse_lib.models.local.nearest import blocks, require_measurable
from mlcourse_lib.models.validation import Array, require_number


def kernel_weights(X: Array, queries: Array, bandwidth: float) -> Array:
    """Weights proportional to exp(-|q - x|^2 / (2 h^2)): queries by n, and each row sums to 1.

    >>> kernel_weights(np.array([[0], [1]]), np.array([[0.5], [1000]]), bandwidth=1)
    array([[0.5, 0.5],
           [0. , 1. ]])
    """
    squared = cdist(queries, X, "sqeuclidean")
    # The shift cancels in the ratio. Without it, far from the data every weight rounds to 0.
    squared -= squared.min(axis=1, keepdims=True)
    weights = np.exp(squared / (-2 * bandwidth**2))
    return weights / weights.sum(axis=1, keepdims=True)


@dataclass(eq=False)
class NadarayaWatson(AveragingRegressor):
    """A mean of y weighted by a Gaussian bump around the query, of standard deviation `bandwidth`.

    >>> NadarayaWatson(bandwidth=1).fit([[0], [2]], [10, 20]).predict([[0], [1]]).round(2)
    array([11.19, 15.  ])
    """

    bandwidth: float = 1.0

    def _learn(self, X: Array, Y: Array) -> None:
        require_number("bandwidth", self.bandwidth, 1e-150, 1e150, strict=True)
        require_measurable(X)
        self.X_, self.Y_ = X.copy(), Y

    def _average(self, X: Array) -> Array:
        require_measurable(X)
        parts = blocks(len(X), len(self.X_))
        return np.vstack([kernel_weights(self.X_, X[p], self.bandwidth) @ self.Y_ for p in parts])
