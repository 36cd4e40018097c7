"""The mean and the size of each column, which many models begin by taking out."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import Transformer
from mlcourse_lib.models.validation import Array


def centre(values: Array) -> tuple[Array, Array]:
    """The values minus their column means, and those means. A constant column becomes exactly 0.

    >>> centre(np.array([[1.0, 0.1], [3.0, 0.1]]))[0].tolist()
    [[-1.0, 0.0], [1.0, 0.0]]
    """
    shifted = values - values[0]
    mean = np.ones(len(values)) @ shifted / len(values)
    shifted -= mean
    return shifted, values[0] + mean


def column_scales(X: Array) -> Array:
    """The root mean square of each column, or 1 for a column of zeros."""
    scales = np.sqrt(np.einsum("ij,ij->j", X, X) / len(X))
    return np.where(scales > 0, scales, 1.0)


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
