"""A grown tree, stored as one table with a row for each node."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlcourse_lib.models.validation import Array

LEAF = -1
TIE = 1e-10  # gains closer than this, relatively, differ only by rounding


@dataclass(eq=False)
class Tree:
    """Nodes are numbered level by level from the root, 0. Each array has one entry per node."""

    feature: Array  # the column that the node asks about, or LEAF
    threshold: Array  # a row goes left if its value is at most this
    value: Array  # the mean target of the node's training rows: nodes by classes, or by 1
    size: Array  # the number of those rows
    loss: Array  # the sum of their squared distances from that mean
    depth: Array

    def __post_init__(self) -> None:
        self.value = self.value.reshape(len(self.feature), -1)

    @cached_property
    def splits(self) -> Array:
        """The nodes that are not leaves."""
        return np.flatnonzero(self.feature != LEAF)

    @cached_property
    def left(self) -> Array:
        """Each node's left child, or LEAF. The right child is the next node.

        Children are numbered in pairs, so those of the j-th split are 2j + 1 and 2j + 2.
        """
        left = np.full(len(self.feature), LEAF)
        left[self.splits] = 2 * np.arange(len(self.splits)) + 1
        return left

    @cached_property
    def gain(self) -> Array:
        """How much each of `splits` lowers the loss."""
        return self.loss[self.splits] - self.loss[1::2] - self.loss[2::2]

    def find_leaves(self, X: Array) -> Array:
        """The leaf of each row of X. All the rows step down together, one level at a time."""
        rows, nodes = np.arange(len(X)), np.zeros(len(X), dtype=int)
        # A row that has reached its leaf waits there: it always goes left, to the leaf itself.
        is_leaf = self.feature == LEAF
        left = np.where(is_leaf, np.arange(len(is_leaf)), self.left)
        threshold = np.where(is_leaf, np.inf, self.threshold)
        for _ in range(self.depth[-1]):
            nodes = left[nodes] + (X[rows, self.feature[nodes]] > threshold[nodes])
        return nodes

    def importances(self, d: int) -> Array:
        """Each of the d features' share of the loss that the splits remove."""
        gains = np.bincount(self.feature[self.splits], np.maximum(self.gain, 0), minlength=d)
        return gains / (gains.sum() or 1)
