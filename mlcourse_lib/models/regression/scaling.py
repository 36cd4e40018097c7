"""Putting features on one scale."""

from dataclasses import dataclass
from typing import Self

from numpy.typing import ArrayLike

from mlcourse_lib.models.base import Transformer
from mlcourse_lib.models.columns import centre, column_scales
from mlcourse_lib.models.validation import Array


@dataclass(eq=False)
class StandardScaler(Transformer):
    """Maps each column to (x - mean) / std, with the mean and std of the data given to `fit`.

    A constant column is only centred.

    >>> StandardScaler().fit([[0], [4]]).transform([[2], [8]]).tolist()
    [[0.0], [3.0]]
    """

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        X = self._start_fit(X)
        centred, self.mean_ = centre(X)
        self.scale_ = column_scales(centred)
        return self

    def transform(self, X: ArrayLike) -> Array:
        return (self._query(X) - self.mean_) / self.scale_

    def inverse_transform(self, X: ArrayLike) -> Array:
        return self._query(X) * self.scale_ + self.mean_
