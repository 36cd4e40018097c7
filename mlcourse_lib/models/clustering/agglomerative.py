"""Bottom-up clustering: start from single rows, and keep merging the two closest clusters.

Each linkage returns its merges as (height, a, b), naming a cluster by one of its rows. A tree is an
(n - 1) by 4 array, as in scipy. Nodes 0 to n - 1 are the rows of X, and line t, (left, right,
height, size), merges two nodes into node n + t. Heights never decrease.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist, pdist, squareform

from mlcourse_lib.models.clustering.base import Clusterer, in_order_of_appearance, require_clusters
from mlcourse_lib.models.settings import check_settings, require_choice, require_count
from mlcourse_lib.models.validation import Array, as_matrix, require_few_rows

Merge: TypeAlias = tuple[float, int, int]
# All take n^2 steps, and complete linkage also stores n^2 distances.
MAX_ROWS = {"ward": 50_000, "complete": 10_000, "single": 50_000}
METRICS = {"euclidean": "euclidean", "manhattan": "cityblock", "cosine": "cosine"}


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
        a = int(cost.argmin())  # a and b are the closest pair,
        b = partner[a]
        if looked[a] >= max(changed[a], changed[b]):  # unless one has changed since a looked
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
        c[a] += n[b] / n[a] * (c[b] - c[a])  # the mean of the rows of both clusters
        c[b] = np.inf  # b is gone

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


def tree_of(merges: list[Merge]) -> Array:
    """Sort merges by height, and name each side by the node that holds its row at that time."""
    n = len(merges) + 1
    parent, sizes, lines = list(range(2 * n - 1)), [1] * n, []

    def top(node: int) -> int:
        while parent[node] != node:
            parent[node] = parent[parent[node]]
            node = parent[node]
        return node

    for node, (height, a, b) in enumerate(sorted(merges, key=lambda merge: merge[0]), start=n):
        left, right = sorted((top(a), top(b)))
        parent[left] = parent[right] = node
        sizes.append(sizes[left] + sizes[right])
        lines.append((left, right, height, sizes[node]))
    return np.array(lines, dtype=float).reshape(-1, 4)


def linkage_tree(X: ArrayLike, linkage: str = "ward", metric: str = "euclidean") -> Array:
    """The tree of all merges. The height at which clusters A and B merge is, by linkage:

    single     the distance between their closest rows
    complete   the distance between their farthest rows
    ward       sqrt(2 |A| |B| / (|A| + |B|)) times the distance between their means

    >>> linkage_tree([[0], [1], [5]], "complete")
    array([[0., 1., 1., 2.],
           [2., 3., 5., 3.]])
    """
    X = as_matrix(X)
    require_clusters("n_clusters", 1, X)
    check_settings(linkage=linkage, metric=metric)
    if linkage == "ward":
        require_choice("For Ward's linkage, metric", metric, ("euclidean",))
    if metric == "cosine" and not X.any(axis=1).all():
        raise ValueError("X has a row of zeros, which has no direction for the cosine metric.")
    require_few_rows(f"linkage={linkage!r}", len(X), MAX_ROWS[linkage], "Use Birch or KMeans.")
    if linkage == "ward":
        return tree_of(ward_merges(X))
    find_merges = single_merges if linkage == "single" else complete_merges
    return tree_of(find_merges(X, METRICS[metric]))


def cut_tree(tree: Array, n_clusters: int) -> Array:
    """Each row's cluster when the last n_clusters - 1 merges are undone.

    >>> cut_tree(linkage_tree([[0], [9], [1]]), 2)
    array([0, 1, 0])
    """
    n = len(tree) + 1
    require_count("n_clusters", n_clusters, high=n)
    cluster = list(range(2 * n - 1))
    children = tree[:, :2].astype(int).tolist()
    for t in reversed(range(n - n_clusters)):
        left, right = children[t]
        cluster[left] = cluster[right] = cluster[n + t]
    return in_order_of_appearance(np.array(cluster[:n]))


@dataclass(eq=False)
class AgglomerativeClustering(Clusterer):
    """Cuts `linkage_tree` into `n_clusters` or, if that is None, at `distance_threshold`.

    `metric` is "euclidean", "manhattan" or "cosine"; Ward's linkage is Euclidean only. Complete
    linkage takes at most 10,000 rows, the others 50,000.
    Learns `labels_`, `n_clusters_` and `tree_`.

    >>> AgglomerativeClustering(n_clusters=2).fit_predict([[0], [9], [1], [8]])
    array([0, 1, 0, 1])
    """

    n_clusters: int | None = 2
    linkage: str = "ward"
    metric: str = "euclidean"
    distance_threshold: float | None = None

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        X = self._start_fit(X)
        if self.n_clusters is None:
            check_settings(distance_threshold=self.distance_threshold)
        elif self.distance_threshold is None:
            require_clusters("n_clusters", self.n_clusters, X)
        else:
            raise ValueError("To cut at distance_threshold, also set n_clusters=None.")
        self.tree_ = linkage_tree(X, self.linkage, self.metric)
        heights = self.tree_[:, 2]
        self.n_clusters_ = self.n_clusters or 1 + int(np.sum(heights >= self.distance_threshold))
        self.labels_ = cut_tree(self.tree_, self.n_clusters_)
        return self
