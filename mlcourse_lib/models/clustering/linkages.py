"""Three ways to say how far apart two clusters are, each with a quick way to find its merges.

All give the merges that always joining the closest pair would, in about n^2 steps instead of n^3.
Two clusters that are each other's nearest may merge out of turn: nothing can come between them.
"""

from typing import TypeAlias

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform

from mlcourse_lib.models.local.nearest import blocks
from mlcourse_lib.models.validation import Array

Merge: TypeAlias = tuple[float, int, int]  # the height, and one row from each of the two clusters
SMALL_TABLE = 1000  # for more rows, single linkage measures distances only as it needs them


def single_merges(X: Array, metric: str) -> list[Merge]:
    """Prim's algorithm: grow one group by the row closest to it.

    Rows that join between two long jumps form a cluster, so each can merge with the one before.
    """
    table = squareform(pdist(X, metric)) if len(X) <= SMALL_TABLE else None
    outside, rows, gaps = X.copy(), np.arange(len(X)), np.full(len(X), np.inf)
    merges: list[Merge] = []
    joining = 0
    for left in range(len(X) - 1, 0, -1):
        row = rows.item(joining)
        rows[joining], gaps[joining] = rows[left], gaps[left]
        if table is None:
            outside[joining] = outside[left]
            distances = cdist(X[row : row + 1], outside[:left], metric)[0]
        else:
            distances = table[row][rows[:left]]
        gaps = np.minimum(gaps[:left], distances)
        joining = int(gaps.argmin())
        merges.append((gaps.item(joining), row, rows.item(joining)))
    return merges


def complete_merges(X: Array, metric: str) -> list[Merge]:
    """Walk from cluster to nearest cluster until the chain turns back, and merge its last two."""
    D = squareform(pdist(X, metric))
    np.fill_diagonal(D, np.inf)
    merges: list[Merge] = []
    chain: list[int] = []
    while len(merges) < len(X) - 1:
        chain = chain or [0]
        nearest = int(D[chain[-1]].argmin())
        if nearest not in chain:
            chain.append(nearest)
            continue
        a, b = sorted([chain.pop(), chain.pop()])
        merges.append((D.item(a, b), a, b))
        D[a] = D[:, a] = np.maximum(D[a], D[b])
        D[:, b] = np.inf
    return merges


def ward_partners(means: Array, sizes: Array, asking: Array) -> tuple[Array, Array]:
    """For each cluster in `asking`, the other that adds least inertia on merging, and how much.

    Merging A and B adds |mean_A - mean_B|^2 / (1/|A| + 1/|B|).

    >>> ward_partners(np.array([[0.0], [3.0], [7.0]]), np.array([9, 9, 1]), np.array([1]))
    (array([2]), array([14.4]))
    """
    partners, costs = np.empty(len(asking), dtype=int), np.empty(len(asking))
    inverse = 1 / sizes
    for block in blocks(len(asking), len(means), cells=2**16):
        a = asking[block]
        added = cdist(means[a], means, "sqeuclidean")
        added /= inverse[a, None] + inverse
        each = np.arange(len(a))
        added[each, a] = np.inf
        partners[block] = added.argmin(axis=1)
        costs[block] = added[each, partners[block]]
    return partners, costs


def ward_merges(X: Array) -> list[Merge]:
    """In each round, merge all pairs that choose each other. Only means and sizes are kept."""
    merges, rows, sizes = merge_duplicates(X)
    means, partner, cost = X[rows], np.zeros(len(rows), dtype=int), np.zeros(len(rows))
    stale = np.ones(len(rows), dtype=bool)
    while (m := len(rows)) > 1:
        partner[stale], cost[stale] = ward_partners(means, sizes, np.flatnonzero(stale))
        mutual = partner[partner] == np.arange(m)
        a = np.flatnonzero(mutual & (np.arange(m) < partner))
        b = partner[a]
        merges += zip(
            np.sqrt(2 * cost[a]).tolist(), rows[a].tolist(), rows[b].tolist(), strict=True
        )
        sizes[a] += sizes[b]
        means[a] += (means[b] - means[a]) * (sizes[b] / sizes[a])[:, None]
        # Only those who lost their partner choose again, unless ties have left no pair at all.
        stale = mutual[partner] | (len(a) == 0)
        keep = np.ones(m, dtype=bool)
        keep[b] = False
        partner = (keep.cumsum() - 1)[partner[keep]]
        rows, means, sizes, cost, stale = (v[keep] for v in (rows, means, sizes, cost, stale))
    return merges


def merge_duplicates(X: Array) -> tuple[list[Merge], Array, Array]:
    """Merges at height 0, the rows that remain, and how many each stands for.

    Copies would all choose the same partner, and so take a round each.
    """
    first_seen: dict[bytes, int] = {}
    original = [first_seen.setdefault(x.tobytes(), i) for i, x in enumerate(X)]
    merges = [(0.0, first, i) for i, first in enumerate(original) if first != i]
    rows, sizes = np.unique(original, return_counts=True)
    return merges, rows, sizes
