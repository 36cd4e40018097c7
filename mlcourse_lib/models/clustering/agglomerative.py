"""Bottom-up clustering: start from single rows, and keep merging the two closest clusters.

A tree is an (n - 1) by 4 array, as in scipy. Nodes 0 to n - 1 are the rows of X, and line t,
(left, right, height, size), merges two nodes into node n + t. Heights never decrease.
"""

from dataclasses import dataclass
from operator import itemgetter
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.clustering.base import (
    Clusterer,
    in_order_of_appearance,
    require_clusters,
)
from mlcourse_lib.models.clustering.linkages import (
    Merge,
    complete_merges,
    single_merges,
    ward_merges,
)
from mlcourse_lib.models.settings import check_settings, require_choice, require_count
from mlcourse_lib.models.validation import Array, as_matrix, require_few_rows

# All take n^2 steps, and complete linkage also stores n^2 distances.
MAX_ROWS = {"ward": 50_000, "complete": 10_000, "single": 50_000}
METRICS = {"euclidean": "euclidean", "manhattan": "cityblock", "cosine": "cosine"}


def tree_of(merges: list[Merge]) -> Array:
    """Sort merges by height, and name each side by the node that holds its row at that time."""
    n = len(merges) + 1
    parent, sizes = list(range(2 * n - 1)), [1] * n
    lines: list[float] = []

    def top(node: int) -> int:
        while parent[node] != node:
            parent[node] = parent[parent[node]]
            node = parent[node]
        return node

    for node, (height, a, b) in enumerate(sorted(merges, key=itemgetter(0)), start=n):
        left, right = top(a), top(b)
        if left > right:
            left, right = right, left
        parent[left] = parent[right] = node
        sizes.append(sizes[left] + sizes[right])
        lines += left, right, height, sizes[node]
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
