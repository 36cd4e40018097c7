"""Three ways to say how far apart two clusters are, and the loop that merges the closest two.

A cluster is named by one of its rows. Each linkage returns its merges as (height, a, b).
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform

from mlcourse_lib.models.validation import Array

Merge: TypeAlias = tuple[float, int, int]


def merge_closest(
    n: int, costs_from: Callable[[int], Array], merge: Callable[[int, int], None]
) -> list[Merge]:
    """Start from n single rows, and keep merging the two closest clusters until one is left.

    `costs_from(a)` says how far a is from every cluster, and `merge(a, b)` pours b into a and
    puts b infinitely far away. Each cluster remembers its closest partner. No merge brings anything
    closer, so a cluster looks again only when its turn comes and its partner has changed.
    """
    partner, cost = [0] * n, np.zeros(n)
    looked, changed = [-1] * n, [0] * n  # after how many merges each last looked, and last changed
    merges: list[Merge] = []
    while len(merges) < n - 1:
        a = int(cost.argmin())
        b = partner[a]
        if looked[a] >= max(changed[a], changed[b]):
            merges.append((cost.item(a), a, b))
            merge(a, b)
            changed[a] = changed[b] = len(merges)
            cost[b] = np.inf
        costs = costs_from(a)
        costs[a] = np.inf
        partner[a] = closest = int(costs.argmin())
        cost[a], looked[a] = costs[closest], len(merges)
    return merges


def ward_cost(c: Array, n: Array, a: int) -> Array:
    """The inertia that merging cluster a with each cluster would add, from means c and sizes n.

    >>> ward_cost(np.array([[0.0], [3.0], [7.0]]), np.array([9, 9, 1]), a=1)
    array([40.5,  0. , 14.4])
    """
    squared_distances = cdist(c[a : a + 1], c, "sqeuclidean")[0]
    return n[a] * n / (n[a] + n) * squared_distances


def ward_merges(X: Array) -> list[Merge]:
    """Merge the pair that adds the least inertia, at the height sqrt(2 * added inertia)."""
    c, n = X.copy(), np.ones(len(X))  # each cluster's mean and size

    def merge(a: int, b: int) -> None:
        n[a] += n[b]
        c[a] += n[b] / n[a] * (c[b] - c[a])
        c[b] = np.inf

    merges = merge_closest(len(X), lambda a: ward_cost(c, n, a), merge)
    return [((2 * added) ** 0.5, a, b) for added, a, b in merges]


def complete_merges(X: Array, metric: str) -> list[Merge]:
    """Merge the pair whose farthest rows are closest."""
    D = squareform(pdist(X, metric))

    def merge(a: int, b: int) -> None:
        D[a] = D[:, a] = np.maximum(D[a], D[b])
        D[:, b] = np.inf

    return merge_closest(len(X), lambda a: D[a], merge)


def single_merges(X: Array, metric: str) -> list[Merge]:
    """Merge the pair whose closest rows are closest. Prim's algorithm finds them with no table.

    Grow one group by the row closest to it. Rows that join between two long jumps form a cluster,
    so each can merge with the one before.
    """
    outside, rows, gaps = X.copy(), list(range(len(X))), np.full(len(X), np.inf)
    merges, joining = [], 0
    for left in range(len(X) - 1, 0, -1):
        row = rows[joining]
        # The last row still outside takes the place of the one that joins.
        rows[joining], gaps[joining], outside[joining] = rows[left], gaps[left], outside[left]
        gaps = np.minimum(gaps[:left], cdist(X[row : row + 1], outside[:left], metric)[0])
        joining = int(gaps.argmin())
        merges.append((gaps.item(joining), row, rows[joining]))
    return merges
