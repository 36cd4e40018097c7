"""Finding the k training rows nearest to each query, without ever holding all the distances.

`nearest_exactly` is the definition. The two searches after it are much faster, but cannot be
trusted with a tie for the last place, so `nearest` passes such queries back to the definition.
"""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from mlcourse_lib.models.settings import require_count
from mlcourse_lib.models.validation import Array

BLOCK_CELLS = 2**19  # distances held at once: 4 MB
KD_TREE_FEATURES = 8  # with more features, a k-d tree has to look at most of the rows anyway


def blocks(n_queries: int, n: int) -> list[slice]:
    """Runs of queries so short that their distances to n rows take little memory."""
    step = max(1, BLOCK_CELLS // n)
    return [slice(start, start + step) for start in range(0, n_queries, step)]


def nearest_exactly(X: Array, queries: Array, k: int) -> Array:
    """The k nearest rows of X to each query, in row order. Of equally far rows, the first count.

    >>> nearest_exactly(np.array([[0], [2], [4], [3]]), np.array([[3]]), k=2)
    array([[1, 3]])
    """
    distances = cdist(queries, X, "sqeuclidean")
    kth = np.partition(distances, k - 1)[:, [k - 1]]
    chosen, tied = distances < kth, distances == kth
    places_left = k - chosen.sum(axis=1, keepdims=True)
    chosen |= tied & (tied.cumsum(axis=1) <= places_left)
    return np.flatnonzero(chosen).reshape(-1, k) % len(X)


def smallest(table: Array, k: int) -> tuple[Array, Array]:
    """The k smallest values in each row, the k-th last, and their columns. Spoils the table."""
    if k > 12:
        columns = np.argpartition(table, k - 1)[:, :k]
        columns = np.take_along_axis(columns, np.take_along_axis(table, columns, 1).argsort(), 1)
        return np.take_along_axis(table, columns, 1), columns
    rows = np.arange(len(table))
    values, columns = np.empty((len(table), k)), np.empty((len(table), k), dtype=int)
    for j in range(k):
        columns[:, j] = least = table.argmin(axis=1)
        values[:, j] = table[rows, least]
        table[rows, least] = np.inf
    return values, columns


def search_by_products(X: Array, queries: Array, k: int) -> tuple[Array, Array]:
    """Squared distances to the k nearest rows, and those rows, from one matrix product a block.

    |q - x|^2 = |q|^2 + (q, 1) . (-2x, |x|^2), and the first term does not affect the order.
    """
    left = np.column_stack([queries, np.ones(len(queries))])
    right = np.vstack([-2 * X.T, np.vecdot(X, X)])
    found = [smallest(left[block] @ right, k) for block in blocks(len(queries), len(X))]
    partial, rows = map(np.vstack, zip(*found, strict=True))
    return partial + np.vecdot(queries, queries)[:, None], rows


def nearest(X: Array, queries: Array, k: int) -> Array:
    """The rows that `nearest_exactly` picks, in no special order: len(queries) by k."""
    require_count("n_neighbors", k, high=len(X))
    if k == len(X):
        return np.tile(np.arange(k), (len(queries), 1))
    # Rounding errors grow with the distance from the origin, so put it amid the data.
    centre = X.mean(axis=0)
    centred = queries - centre
    if X.shape[1] <= KD_TREE_FEATURES:  # sort the rows into boxes, and skip boxes that are too far
        distances, rows = KDTree(X - centre, balanced_tree=False).query(centred, k + 1)
        squared = distances**2
    else:
        squared, rows = search_by_products(X - centre, centred, k + 1)
    rounding = 1e-12 * (np.vecdot(centred, centred) + squared[:, k])
    close_calls = np.flatnonzero(squared[:, k] - squared[:, k - 1] <= rounding)
    if len(close_calls):
        # Data that ties a lot, such as whole numbers, also repeats its queries.
        distinct, which = np.unique(queries[close_calls], axis=0, return_inverse=True)
        exact = [nearest_exactly(X, distinct[block], k) for block in blocks(len(distinct), len(X))]
        rows[close_calls, :k] = np.vstack(exact)[which.ravel()]
    return rows[:, :k]
