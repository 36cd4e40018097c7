"""A grown tree, as a table of nodes, and its pruning to the least mean loss + lam * leaves."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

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

    @classmethod
    def from_nodes(cls, nodes: list[tuple]) -> Self:
        """Make a tree from one tuple for each node, with its fields in the order above."""
        return cls(*map(np.array, zip(*nodes, strict=True)))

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

    def subtree(self, is_split: Array) -> "Tree":
        """Turn each node that is not marked into a leaf, and drop the nodes below it."""
        kept = np.arange(len(is_split)) == 0
        for node in self.splits:
            kept[self.left[node] : self.left[node] + 2] = kept[node] and is_split[node]
        feature = np.where(is_split, self.feature, LEAF)
        table = feature, self.threshold, self.value, self.size, self.loss, self.depth
        return Tree(*(column[kept] for column in table))

    def importances(self, d: int) -> Array:
        """Each of the d features' share of the loss that the splits remove."""
        gains = np.bincount(self.feature[self.splits], np.maximum(self.gain, 0), minlength=d)
        return gains / (gains.sum() or 1)


class PruningPath(NamedTuple):
    """From lams[i] up to the next, the best subtree has n_leaves[i] and mean loss losses[i]."""

    lams: Array
    losses: Array
    n_leaves: Array


def prune(tree: Tree, lam: float) -> Tree:
    """The smallest best subtree. From the bottom up, a split stays if it costs less than a leaf."""
    cost = tree.loss / tree.size[0] + lam * (1 + TIE)  # of each node as a leaf, which wins a tie
    is_split = np.zeros(len(cost), dtype=bool)
    for node in tree.splits[::-1]:  # from the bottom up
        children = cost[tree.left[node]] + cost[tree.left[node] + 1]
        is_split[node] = children < cost[node]
        cost[node] = min(children, cost[node])
    return tree.subtree(is_split)


def weakest_links(tree: Tree) -> list[tuple[float, int]]:
    """Groups of splits that are pruned together, weakest first: (gain per split, splits).

    A split goes when lam passes its gain. But it cannot go before the splits below it, so it joins
    with those that are stronger than itself, and they go together at their mean gain.
    """
    groups: dict[int, list[tuple[float, int]]] = {}  # for the subtree under each split
    for node, gain in zip(tree.splits[::-1], tree.gain[::-1] / tree.size[0], strict=True):
        left, count = tree.left[node], 1
        below = sorted(groups.pop(left, []) + groups.pop(left + 1, []))
        while below and below[-1][0] >= gain / count:
            strength, joining = below.pop()
            gain, count = gain + strength * joining, count + joining
        groups[node] = [*below, (max(gain / count, 0), count)]
    return groups.get(0, [])


def pruning_path(tree: Tree) -> PruningPath:
    """Every lam at which the best subtree shrinks, from 0 until only the root is left."""
    lams, counts = np.array([(0.0, 0), *weakest_links(tree)]).T
    losses = tree.loss[tree.feature == LEAF].sum() / tree.size[0] + np.cumsum(lams * counts)
    n_leaves = len(tree.splits) + 1 - counts.cumsum().astype(int)
    last_of_equals = np.append(lams[1:] > lams[:-1] * (1 + TIE), True)
    return PruningPath(lams[last_of_equals], losses[last_of_equals], n_leaves[last_of_equals])
