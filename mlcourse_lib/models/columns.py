"""The mean and the size of each column, which many models begin by taking out."""

import numpy as np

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
