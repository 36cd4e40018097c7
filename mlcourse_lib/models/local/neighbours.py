"""Average the targets near the query: of the k closest rows, or of all with fading weights."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from mlcourse_lib.models.base import Classifier, Estimator, Regressor
from mlcourse_lib.models.local.nearest import blocks, nearest
from mlcourse_lib.models.settings import require_count
from mlcourse_lib.models.validation import Array


@dataclass(eq=False)
class KNeighbors(Estimator):
    n_neighbors: int = 5

    def kneighbors(self, X: ArrayLike) -> tuple[Array, Array]:
        """The distances to each query's neighbours and their row numbers, nearest first."""
        X = self._query(X)
        rows = nearest(self.X_, X, self.n_neighbors)
        distances = np.column_stack([np.linalg.norm(self.X_[row] - X, axis=1) for row in rows.T])
        order = np.lexsort((rows, distances))
        return np.take_along_axis(distances, order, 1), np.take_along_axis(rows, order, 1)

    def _store(self, X: Array, Y: Array) -> Self:
        require_count("n_neighbors", self.n_neighbors, high=len(X))
        self.X_, self.Y_ = X.copy(), Y.copy()
        return self

    def _mean_of_neighbours(self, X: ArrayLike) -> Array:
        X, k = self._query(X), self.n_neighbors
        parts = (X[rows] for rows in blocks(len(X), k * self.Y_[0].size))
        return np.concatenate([self.Y_[nearest(self.X_, part, k)].mean(axis=1) for part in parts])


class KNeighborsRegressor(KNeighbors, Regressor):
    """The mean target of the `n_neighbors` nearest rows, by Euclidean distance.

    Of rows that are equally far away, the earlier ones count.

    >>> KNeighborsRegressor(2).fit([[0], [1], [5]], [10, 20, 90]).predict([[0.2], [4]])
    array([15., 55.])
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        return self._store(*self._training_data(X, y))

    def predict(self, X: ArrayLike) -> Array:
        return self._mean_of_neighbours(X)


class KNeighborsClassifier(KNeighbors, Classifier):
    """The commonest class among the same rows. A class's share is the mean of its 0-or-1 target.

    >>> model = KNeighborsClassifier(3).fit([[0], [1], [2], [9]], ["a", "b", "b", "a"])
    >>> model.predict([[0]]).tolist(), model.predict_proba([[0]]).round(2)
    (['b'], array([[0.33, 0.67]]))
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, labels = self._training_data(X, y)
        return self._store(X, np.eye(len(self.classes_))[labels])

    def predict_proba(self, X: ArrayLike) -> Array:
        return self._mean_of_neighbours(X)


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
