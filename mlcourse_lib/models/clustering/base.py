"""What the clustering estimators share."""

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import Estimator
from mlcourse_lib.models.settings import require_count
from mlcourse_lib.models.validation import LARGEST_VALUE, Array


class Clusterer(Estimator):
    """`fit` learns `labels_`, which numbers each row's cluster from 0."""

    labels_: Array
    _task = "clusterer"

    def fit_predict(self, X: ArrayLike, y: ArrayLike | None = None) -> Array:
        return self.fit(X).labels_


def require_clusters(name: str, count: int, X: Array) -> None:
    """Refuse to look for `count` clusters where X cannot have them."""
    require_count(name, count, high=len(X))
    largest = max(X.max(), -X.min())
    if 0 < largest < 1 / LARGEST_VALUE:
        raise ValueError(f"X has values of size {largest:g}, too extreme to square. Rescale it.")
    distinct = set()
    for row in X:
        distinct.add(tuple(row.tolist()))
        if len(distinct) == count:
            return
    raise ValueError(
        f"{name}={count} asks for more clusters than X has distinct rows ({len(distinct)}): "
        f"the others are duplicates. Lower {name}."
    )


def in_order_of_appearance(labels: Array) -> Array:
    """The same clusters, numbered 0, 1, 2, ... as they are first met.

    >>> in_order_of_appearance(np.array([7, 7, 2, 9, 2]))
    array([0, 0, 1, 2, 1])
    """
    _, first_row, cluster = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first_row))[cluster]
