"""The best cut for every node of a level, all at once.

A level is two arrays: `rows` lists the training rows of the first node, then those of the second,
and so on, and `sizes` says how many each node has. Then `np.add.reduceat(a, starts)` sums within
each node, and `a.repeat(sizes)` hands one value per node back to its rows.

The loss is the squared distance of Y from its mean in the node. When Y holds class indicators,
that is the node's size times its Gini impurity, so one formula serves both tasks.
"""

from functools import reduce

import numpy as np

from mlcourse_lib.models.local.nodes import LEAF
from mlcourse_lib.models.validation import Array

CACHE_CELLS = 2**16  # a forest's level with more rows times features is quicker in halves
TIE = 1e-10  # gains closer than this, relatively, differ only by rounding
NO_GAIN = 1e-290  # a useless cut still beats none: on XOR, only the second cut gains


class SortedColumns:
    """The columns of X, sorted once for all levels and all trees. Each array is d by n."""

    def __init__(self, X: Array) -> None:
        self.X = np.ascontiguousarray(X)
        self.rows = np.argsort(X.T.copy(), axis=1)
        self.values = np.take_along_axis(X.T, self.rows, axis=1)
        self.ranks = np.empty(self.rows.shape, dtype=np.int32)
        np.put_along_axis(self.ranks, self.rows, np.arange(len(X)), axis=1)

    def sort_within_nodes(self, rows: Array, sizes: Array, features: Array) -> tuple[Array, Array]:
        """Each node's rows in the order of each of its features (f by nodes), and their values.

        Sorting the number node * n + rank sorts by node first, and by rank within it.
        """
        n = len(self.X)
        integer = np.int32 if len(sizes) * n < 2**31 else np.int64  # short ones sort faster
        node = (np.arange(len(sizes), dtype=integer) * n).repeat(sizes)
        cells = (features * n).repeat(sizes, axis=1)  # where each feature starts in our arrays
        keys = self.ranks.take(cells + rows).astype(integer, copy=False)
        keys += node
        keys.sort(axis=1)
        keys -= node
        cells += keys
        return self.rows.take(cells), self.values.take(cells)


def left_sums(y: Array, ordered: Array, sizes: Array) -> Array:
    """Running sums of y minus its node's mean, along each ordering, afresh in each node."""
    starts = sizes.cumsum() - sizes
    sums = y.take(ordered)
    sums -= (np.add.reduceat(sums[0], starts) / sizes).repeat(sizes)
    first = sums.take(starts, axis=1)
    sums.cumsum(axis=1, out=sums)
    sums -= (sums.take(starts, axis=1) - first).repeat(sizes, axis=1)
    return sums


def cut_gains(Y: Array, ordered: Array, x: Array, sizes: Array, min_leaf: int) -> Array:
    """The fall in loss from cutting after each row of each ordering; 0 where no cut is allowed.

    If the residuals left of a cut sum to s, those right of it sum to -s, and giving each side its
    own mean lowers the loss by |s|^2 / n_left + |s|^2 / n_right.
    """
    n_right = sizes.cumsum().repeat(sizes) - np.arange(1, ordered.shape[1] + 1)
    n_left = sizes.repeat(sizes) - n_right
    squares = (np.square(left_sums(y, ordered, sizes)) for y in Y.T)
    gains = reduce(np.add, squares)
    gains += NO_GAIN
    gains *= (np.minimum(n_left, n_right) >= min_leaf) * (1 / n_left + 1 / np.maximum(n_right, 1))
    gains[:, :-1] *= x[:, :-1] < x[:, 1:]  # no threshold parts equal values
    return gains


def best_cuts(
    columns: SortedColumns, Y: Array, rows: Array, sizes: Array, features: Array, min_leaf: int
) -> tuple[Array, Array]:
    """Each node's best feature (LEAF if none can be cut) and threshold.

    Of equally good cuts, the one with the fewest rows on its left wins, then the first feature.
    """
    several_trees = len(rows) > len(columns.X) and len(sizes) > 1
    if several_trees and len(rows) * len(features) > CACHE_CELLS:
        half = len(sizes) // 2
        middle = sizes[:half].sum()
        first = best_cuts(columns, Y, rows[:middle], sizes[:half], features[:, :half], min_leaf)
        second = best_cuts(columns, Y, rows[middle:], sizes[half:], features[:, half:], min_leaf)
        return np.append(first[0], second[0]), np.append(first[1], second[1])
    ordered, x = columns.sort_within_nodes(rows, sizes, features)
    gains = cut_gains(Y, ordered, x, sizes, min_leaf)
    starts = sizes.cumsum() - sizes
    best_here = gains.max(axis=0)
    best = np.maximum.reduceat(best_here, starts)
    good_enough = best * (1 - TIE)
    winners = (best_here >= good_enough.repeat(sizes)).nonzero()[0]
    cut = winners[winners.searchsorted(starts)]
    choice = (gains.take(cut, axis=1) >= good_enough).argmax(axis=0)
    below, above = x[choice, cut], x[choice, cut + 1]
    halfway = below / 2 + above / 2  # between adjacent floats, this can round up to `above`
    feature = np.where(best == 0, LEAF, features[choice, np.arange(len(sizes))])
    return feature, np.where(halfway < above, halfway, below)
