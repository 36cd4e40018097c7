"""CART's greedy growth, one whole level at a time.

Textbooks grow a tree by recursion, node by node. The tree comes out the same this way, with a few
array operations per level and no limit on depth. A level may as well hold the nodes of several
trees, which is how a forest grows quickly.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlcourse_lib.models.local.nodes import LEAF, Tree, goes_right
from mlcourse_lib.models.local.splitting import SortedColumns, best_cuts
from mlcourse_lib.models.validation import Array

LEVEL_CELLS = 2**18  # rows times features that a level of several trees may hold


def summarise(Y: Array, sizes: Array) -> tuple[Array, Array]:
    """Each node's mean and loss. Y holds the targets of the level's rows.

    >>> summarise(np.array([[1.0], [3.0], [7.0]]), sizes=np.array([2, 1]))[1]
    array([2., 0.])
    """
    starts = sizes.cumsum() - sizes
    # Measured from the node's first target, equal targets have a loss of exactly 0.
    first = Y.take(starts, axis=0)
    shifted = Y - first.repeat(sizes, axis=0)
    mean = np.add.reduceat(shifted, starts) / sizes[:, None]
    residuals = shifted - mean.repeat(sizes, axis=0)
    return first + mean, np.add.reduceat(residuals**2, starts).sum(axis=1)


def next_level(
    X: Array, rows: Array, sizes: Array, feature: Array, threshold: Array
) -> tuple[Array, Array]:
    """Drop the rows of leaves, and send each of the others to its node's left or right child."""
    is_split = feature != LEAF
    splits = is_split.nonzero()[0]
    rows, sizes = rows[is_split.repeat(sizes)], sizes[splits]
    right = goes_right(X, rows, feature[splits].repeat(sizes), threshold[splits].repeat(sizes))
    child = np.arange(0, 2 * len(splits), 2).repeat(sizes) + right
    return rows[child.argsort(kind="stable")], np.bincount(child)


@dataclass
class Grower:
    """Grows trees on samples of the rows of one data set."""

    columns: SortedColumns
    Y: Array
    max_depth: float
    min_split: int
    min_leaf: int
    max_features: int
    rng: np.random.Generator | None  # None tries the features in their own order

    def grow(self, samples: Array) -> Iterator[Tree]:
        """A tree for each row of `samples`, which lists row numbers and may repeat them."""
        together = max(1, LEVEL_CELLS // (samples.shape[1] * self.max_features))
        for start in range(0, len(samples), together):
            group = samples[start : start + together]
            owner, *table = map(np.concatenate, zip(*self.levels(group), strict=True))
            ends = np.bincount(owner).cumsum()
            for nodes in np.split(owner.argsort(kind="stable"), ends[:-1]):
                yield Tree(*(column[nodes] for column in table))

    def levels(self, samples: Array) -> Iterator[tuple[Array, ...]]:
        """For each level: the tree that owns each node, then the node's entries in a `Tree`."""
        rows, sizes = samples.ravel(), np.full(len(samples), samples.shape[1])
        owner, depth = np.arange(len(samples)), 0
        while len(sizes):
            value, loss = summarise(self.Y.take(rows, axis=0), sizes)
            may_split = (loss > 0) & (sizes >= self.min_split) & (depth < self.max_depth)
            feature, threshold = self.choose_cuts(rows, sizes, may_split.nonzero()[0])
            yield owner, feature, threshold, value, sizes, loss, np.full(len(sizes), depth)
            rows, sizes = next_level(self.columns.X, rows, sizes, feature, threshold)
            owner, depth = owner[feature != LEAF].repeat(2), depth + 1

    def choose_cuts(self, rows: Array, sizes: Array, nodes: Array) -> tuple[Array, Array]:
        """Try `max_features` features in each of `nodes`, and more only if none can be cut."""
        feature, threshold = np.full(len(sizes), LEAF), np.zeros(len(sizes))
        untried = np.arange(self.columns.X.shape[1])[:, None].repeat(len(nodes), axis=1)
        if self.rng is not None:
            self.rng.permuted(untried, axis=0, out=untried)
        # Of two classes, the second column only mirrors the first.
        Y = self.Y[:, :1] if self.Y.shape[1] == 2 else self.Y
        while untried.size:
            their_rows = rows[(np.bincount(nodes, minlength=len(sizes)) > 0).repeat(sizes)]
            feature[nodes], threshold[nodes] = best_cuts(
                self.columns,
                Y,
                their_rows,
                sizes[nodes],
                untried[: self.max_features],
                self.min_leaf,
            )
            stuck = feature[nodes] == LEAF
            nodes, untried = nodes[stuck], untried[self.max_features :, stuck]
        return feature, threshold
