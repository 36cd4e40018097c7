"""k nearest neighbours: average the targets of the k training rows closest to the query."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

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
