"""BIRCH: one pass squeezes the rows into small subclusters, and only those are then clustered.

A subcluster is kept as its clustering feature, the vector (count, sum of x, sum of |x|^2) of
length d + 2. Merging two subclusters adds their features, so the rows are never needed again.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from mlcourse_lib.models.clustering.agglomerative import MAX_ROWS, cut_tree, linkage_tree
from mlcourse_lib.models.clustering.base import Clusterer, require_clusters
from mlcourse_lib.models.clustering.kmeans import nearest_centre
from mlcourse_lib.models.validation import Array, ConvergenceWarning


def clustering_features(X: Array) -> Array:
    """Each row as a subcluster of its own, n by (d + 2)."""
    return np.column_stack([np.ones(len(X)), X, np.sum(X**2, axis=1)])


def centroids(features: Array) -> Array:
    return features[:, 1:-1] / features[:, :1]


def squared_radius(feature: Array) -> float:
    """The mean squared distance of a subcluster's rows from its centroid.

    >>> squared_radius(clustering_features(np.array([[1.0], [5.0]])).sum(axis=0))
    4.0
    """
    count, total, squares = feature.item(0), feature[1:-1], feature.item(-1)
    return squares / count - float(total.dot(total)) / count**2


@dataclass
class Node:
    """A leaf's features are subclusters. In a branch, feature j sums all that is under child j."""

    features: Array
    children: list["Node"] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.centres = centroids(self.features)

    def insert(self, row: Array, threshold: float, branching_factor: int) -> None:
        """Pass a row's feature down to the closest subcluster, which takes it if it fits."""
        x = row[None, 1:-1]
        closest = int(cdist(x, self.centres, "sqeuclidean").argmin())
        merged = self.features[closest] + row
        if self.children or squared_radius(merged) <= threshold**2:
            self.features[closest], self.centres[closest] = merged, merged[1:-1] / merged[0]
        else:
            self.features = np.concatenate([self.features, row[None]])
            self.centres = np.concatenate([self.centres, x])
        if self.children:
            self.children[closest].insert(row, threshold, branching_factor)
            self.split_child_if_full(closest, branching_factor)

    def split_child_if_full(self, j: int, branching_factor: int) -> None:
        """Share out a full child's entries between the two that are farthest apart."""
        child = self.children[j]
        if len(child.features) <= branching_factor:
            return
        squared = cdist(child.centres, child.centres, "sqeuclidean")
        a, b = np.unravel_index(squared.argmax(), squared.shape)
        with_a = squared[a] < squared[b]
        with_a[a] = True
        self.children[j : j + 1] = child.part(with_a), child.part(~with_a)
        self.features = np.array([node.features.sum(axis=0) for node in self.children])
        self.centres = centroids(self.features)

    def part(self, keep: Array) -> "Node":
        children = [child for j, child in enumerate(self.children) if keep[j]]
        return Node(self.features[keep], children)

    def subclusters(self) -> Iterator[Array]:
        if not self.children:
            yield from self.features
        for child in self.children:
            yield from child.subclusters()


def summarise(X: Array, threshold: float, branching_factor: int = 50) -> tuple[Array, Array]:
    """The centres (m by d) and sizes of subclusters whose radius is at most threshold.

    >>> summarise(np.array([[0.0], [9.0], [1.0], [10.0]]), threshold=1)
    (array([[0.5],
           [9.5]]), array([2, 2]))
    """
    origin = X[0]  # a radius is a difference of squares, which rounding ruins far from the origin
    rows = clustering_features(X - origin)
    root = Node(rows[:1].copy())
    for row in rows[1:]:
        root.insert(row, threshold, branching_factor)
        if len(root.features) > branching_factor:
            root = Node(root.features.sum(axis=0, keepdims=True), [root])
            root.split_child_if_full(0, branching_factor)
    features = np.array(list(root.subclusters()))
    return origin + centroids(features), features[:, 0].astype(int)


@dataclass(eq=False)
class Birch(Clusterer):
    """`summarise`, then Ward's linkage on the centres, unless `n_clusters` is None.

    `threshold` is in the units of X. Learns `subcluster_centers_`, `subcluster_sizes_`,
    `subcluster_labels_` and `labels_`: each row takes the label of its nearest subcluster.

    >>> Birch(threshold=1, n_clusters=2).fit_predict([[0], [9], [1], [12]])
    array([0, 1, 0, 1])
    """

    threshold: float = 0.5
    branching_factor: int = 50
    n_clusters: int | None = 3

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        X = self._start_fit(X)
        require_clusters("n_clusters", 1 if self.n_clusters is None else self.n_clusters, X)
        centres, sizes = summarise(X, self.threshold, self.branching_factor)
        self.subcluster_labels_ = self._group(centres)
        self.subcluster_centers_, self.subcluster_sizes_ = centres, sizes
        self.labels_ = self.predict(X)
        return self

    def predict(self, X: ArrayLike) -> Array:
        nearest, _ = nearest_centre(self._query(X), self.subcluster_centers_)
        return self.subcluster_labels_[nearest]

    def _group(self, centres: Array) -> Array:
        if self.n_clusters is None:
            return np.arange(len(centres))
        leaves = f"threshold={self.threshold:g} leaves {len(centres):,} subclusters"
        if len(centres) > MAX_ROWS["ward"]:
            raise ValueError(f"{leaves}, too many to group. Raise threshold, or standardise X.")
        if len(centres) < self.n_clusters:
            message = f"{leaves}, so there are only that many clusters. Lower threshold."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return cut_tree(linkage_tree(centres), min(self.n_clusters, len(centres)))
