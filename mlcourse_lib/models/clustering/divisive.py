"""Top-down clustering: start from one cluster, and keep splitting the most spread out in two."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.clustering.base import Clusterer, require_clusters
from mlcourse_lib.models.clustering.kmeans import KMeans, cluster_means, nearest_centre
from mlcourse_lib.models.validation import Array, Seed


def scatter(X: Array) -> float:
    """The sum of squared distances from the mean.

    >>> scatter(np.array([[0.0], [4.0]]))
    8.0
    """
    offsets = X - X[0]  # so that a cluster of duplicates has exactly none
    offsets -= offsets.mean(axis=0)
    return float(np.vdot(offsets, offsets))


@dataclass(eq=False)
class BisectingKMeans(Clusterer):
    """Divisive clustering: 2-means, from `n_init` starts, on the cluster with the most scatter.

    Learns `labels_`, `cluster_centers_`, `inertia_` and `splits_`. Split t is a pair (cluster,
    2 by d centres): that cluster's rows nearer the second centre leave to form cluster t + 1.

    >>> model = BisectingKMeans(n_clusters=3, random_state=0).fit([[0], [1], [20], [30]])
    >>> np.sort(model.cluster_centers_.ravel())
    array([ 0.5, 20. , 30. ])
    """

    n_clusters: int = 8
    n_init: int = 10
    random_state: Seed = None

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        X = self._start_fit(X)
        require_clusters("n_clusters", self.n_clusters, X)
        rng = np.random.default_rng(self.random_state)
        two_means = KMeans(2, n_init=self.n_init, tol=1e-4, random_state=rng)
        labels, scatters, splits = np.zeros(len(X), dtype=int), [scatter(X)], []
        for new in range(1, self.n_clusters):
            widest = int(np.argmax(scatters))
            rows = np.flatnonzero(labels == widest)
            leaving = two_means.fit_predict(X[rows]) == 1
            labels[rows[leaving]] = new
            scatters[widest] = scatter(X[rows[~leaving]])
            scatters.append(scatter(X[rows[leaving]]))
            splits.append((widest, two_means.cluster_centers_))
        self.labels_, self.inertia_, self.splits_ = labels, sum(scatters), splits
        self.cluster_centers_ = cluster_means(X, labels, self.n_clusters)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Send each row down the splits. It may not end at its nearest centre."""
        X = self._query(X)
        labels = np.zeros(len(X), dtype=int)
        for new, (cluster, centres) in enumerate(self.splits_, start=1):
            rows = np.flatnonzero(labels == cluster)
            labels[rows[nearest_centre(X[rows], centres)[0] == 1]] = new
        return labels
