"""Cost-complexity pruning: among the subtrees, minimise mean training loss + lam * leaves."""

from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from mlcourse_lib.models.local.nodes import LEAF, TIE, Tree
from mlcourse_lib.models.validation import Array


class PruningPath(NamedTuple):
    """From lams[i] up to the next, the best subtree has n_leaves[i] and mean loss losses[i]."""

    lams: Array
    losses: Array
    n_leaves: Array


def prune(tree: Tree, lam: float) -> Tree:
    """The smallest best subtree. From the bottom up, a split stays if it costs less than a leaf."""
    cost = tree.loss / tree.size[0] + lam * (1 + TIE)
    is_split = np.zeros(len(cost), dtype=bool)
    for node in tree.splits[::-1]:
        children = cost[tree.left[node]] + cost[tree.left[node] + 1]
        is_split[node] = children < cost[node]
        cost[node] = min(children, cost[node])
    kept = np.arange(len(cost)) == 0
    for node in tree.splits:
        kept[tree.left[node] : tree.left[node] + 2] = kept[node] and is_split[node]
    feature = np.where(is_split, tree.feature, LEAF)
    table = feature, tree.threshold, tree.value, tree.size, tree.loss, tree.depth
    return Tree(*(column[kept] for column in table))


def weakest_links(tree: Tree) -> list[tuple[float, int]]:
    """Groups of splits that are pruned together, weakest first: (gain per split, splits).

    A split goes when lam passes its gain. But it cannot go before the splits below it, so it joins
    with those that are stronger than itself, and they go together at their mean gain.
    """
    heaps: list[list[tuple[float, int]]] = [[] for _ in tree.feature]  # strongest first
    for node, gain in zip(tree.splits[::-1], tree.gain[::-1] / tree.size[0], strict=True):
        smaller, below = sorted(heaps[tree.left[node] : tree.left[node] + 2], key=len)
        while smaller:
            heappush(below, smaller.pop())
        count = 1
        while below and -below[0][0] >= gain / count:
            negated, joining = heappop(below)
            gain, count = gain - negated * joining, count + joining
        heappush(below, (-gain / count, count))
        heaps[node] = below
    return sorted((max(-negated, 0), count) for negated, count in heaps[0])


def pruning_path(tree: Tree) -> PruningPath:
    """Every lam at which the best subtree shrinks, from 0 until only the root is left."""
    lams, counts = np.array([(0.0, 0), *weakest_links(tree)]).T
    losses = tree.loss[tree.feature == LEAF].sum() / tree.size[0] + np.cumsum(lams * counts)
    n_leaves = len(tree.splits) + 1 - counts.cumsum().astype(int)
    last_of_equals = np.append(lams[1:] > lams[:-1] * (1 + TIE), True)
    return PruningPath(lams[last_of_equals], losses[last_of_equals], n_leaves[last_of_equals])
