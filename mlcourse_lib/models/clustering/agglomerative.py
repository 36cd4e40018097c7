"""Bottom-up clustering: start from single rows, and keep merging the two closest clusters.

A tree is an (n - 1) by 4 array, as in scipy. Nodes 0 to n - 1 are the rows of X, and line t,
(left, right, height, size), merges two nodes into node n + t. Heights never decrease.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist, pdist, squareform

from mlcourse_lib.models.clustering.base import (
    Clusterer,
    in_order_of_appearance,
    require_all_pairs,
    require_clusters,
)
from mlcourse_lib.models.validation import (
    Array,
    as_matrix,
    require_choice,
    require_count,
    require_number,
)

MAX_ROWS = 10_000
METRICS = {"euclidean": "euclidean", "manhattan": "cityblock", "cosine": "cosine"}

Merge: TypeAlias = tuple[float, int, int]  # the height, and one row from each of the two clusters
Rule: TypeAlias = Callable[[Array, Array, int, int], Array]


def complete_rule(D: Array, sizes: Array, a: int, b: int) -> Array:
    """The distance from each cluster to the union of a and b: that of their farthest rows."""
    return np.maximum(D[a], D[b])


def ward_rule(D: Array, sizes: Array, a: int, b: int) -> Array:
    """The same for Ward's method, where D holds twice the inertia that each merge would add."""
    with_a, with_b = sizes + sizes[a], sizes + sizes[b]
    return (with_a * D[a] + with_b * D[b] - sizes * D[a, b]) / (with_a + sizes[b])


def nearest_neighbour_chain(D: Array, rule: Rule) -> list[Merge]:
    """Walk from cluster to nearest cluster until two are each other's nearest, and merge those.

    No other merge could come between them, so the tree is the one that always merging the closest
    pair gives, in n^2 steps instead of n^3. The n by n distances D are used up.
    """
    np.fill_diagonal(D, np.inf)
    sizes = np.ones(len(D))
    merges: list[Merge] = []
    chain: list[int] = []
    while len(merges) < len(D) - 1:
        chain = chain or [0]
        nearest = int(D[chain[-1]].argmin())
        if nearest not in chain:
            chain.append(nearest)
            continue
        a, b = sorted([chain.pop(), chain.pop()])
        merges.append((D.item(a, b), a, b))
        D[a] = D[:, a] = rule(D, sizes, a, b)
        D[:, b] = np.inf
        sizes[a] += sizes[b]
    return merges


def single_linkage_merges(X: Array, metric: str) -> list[Merge]:
    """Prim's algorithm: grow one group by the row closest to it. It needs no n by n array.

    Rows that join between two long jumps form a cluster, so each can merge with the one before.
    """
    outside, rows, gaps = X.copy(), list(range(len(X))), np.full(len(X), np.inf)
    merges: list[Merge] = []
    joining = 0
    for left in range(len(X) - 1, 0, -1):
        row = rows[joining]
        outside[joining], rows[joining], gaps[joining] = outside[left], rows[left], gaps[left]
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
        left, right = sorted([top(a), top(b)])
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
    require_choice("linkage", linkage, ("ward", "complete", "single"))
    require_choice("metric", metric, ("euclidean",) if linkage == "ward" else tuple(METRICS))
    if metric == "cosine" and not X.any(axis=1).all():
        raise ValueError("X has a row of zeros, which has no direction for the cosine metric.")
    if linkage == "single":
        return tree_of(single_linkage_merges(X, METRICS[metric]))
    advice = "Cluster a sample, or use single linkage, Birch or KMeans."
    require_all_pairs(f"{linkage.capitalize()} linkage", len(X), MAX_ROWS, advice)
    if linkage == "complete":
        D = squareform(pdist(X, METRICS[metric]))
        return tree_of(nearest_neighbour_chain(D, complete_rule))
    tree = tree_of(nearest_neighbour_chain(squareform(pdist(X, "sqeuclidean")), ward_rule))
    tree[:, 2] = np.sqrt(tree[:, 2])
    return tree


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

    `metric` is "euclidean", "manhattan" or "cosine"; Ward's linkage is Euclidean only. Ward and
    complete linkage take at most 10,000 rows. Learns `labels_`, `n_clusters_` and `tree_`.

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
            require_number("distance_threshold", self.distance_threshold, strict=True)
        elif self.distance_threshold is None:
            require_clusters("n_clusters", self.n_clusters, X)
        else:
            raise ValueError("To cut at distance_threshold, also set n_clusters=None.")
        self.tree_ = linkage_tree(X, self.linkage, self.metric)
        heights = self.tree_[:, 2]
        self.n_clusters_ = self.n_clusters or 1 + int(np.sum(heights >= self.distance_threshold))
        self.labels_ = cut_tree(self.tree_, self.n_clusters_)
        return self
