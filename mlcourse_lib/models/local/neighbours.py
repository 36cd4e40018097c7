"""k nearest neighbours: average the targets of the k training rows closest to the query."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.local.averaging import Averaging, AveragingClassifier, AveragingRegressor
from mlcourse_lib.models.local.nearest import blocks, nearest, require_measurable
from mlcourse_lib.models.validation import Array, require_count


@dataclass(eq=False)
class KNeighbors(Averaging):
    n_neighbors: int = 5

    def _learn(self, X: Array, Y: Array) -> None:
        require_count("n_neighbors", self.n_neighbors, 1, len(X))
        require_measurable(X)
        self.X_, self.Y_ = X.copy(), Y

    def _nearest(self, queries: Array) -> Array:
        require_count("n_neighbors", self.n_neighbors, 1, len(self.X_))
        require_measurable(queries)
        return nearest(self.X_, queries, self.n_neighbors)

    def _average(self, X: Array) -> Array:
        parts = blocks(len(X), self.n_neighbors * self.Y_.shape[1])
        return np.vstack([self.Y_[self._nearest(X[part])].mean(axis=1) for part in parts])

    def kneighbors(self, X: ArrayLike) -> tuple[Array, Array]:
        """The distances to each query's neighbours and their row numbers, nearest first."""
        X = self._query(X)
        rows = self._nearest(X)
        distances = np.column_stack([np.linalg.norm(self.X_[row] - X, axis=1) for row in rows.T])
        order = np.lexsort((rows, distances))
        return np.take_along_axis(distances, order, 1), np.take_along_axis(rows, order, 1)


class KNeighborsRegressor(KNeighbors, AveragingRegressor):
    """The mean target of the `n_neighbors` nearest rows, by Euclidean distance.

    Of rows that are equally far away, the earlier ones count.

    >>> KNeighborsRegressor(2).fit([[0], [1], [5]], [10, 20, 90]).predict([[0.2], [4]])
    array([15., 55.])
    """


class KNeighborsClassifier(KNeighbors, AveragingClassifier):
    """The commonest class among the `n_neighbors` nearest rows, by Euclidean distance.

    Of rows that are equally far away, the earlier ones count.

    >>> model = KNeighborsClassifier(3).fit([[0], [1], [2], [9]], ["a", "b", "b", "a"])
    >>> model.predict([[0]]).tolist(), model.predict_proba([[0]]).round(2)
    (['b'], array([[0.33, 0.67]]))
    """
