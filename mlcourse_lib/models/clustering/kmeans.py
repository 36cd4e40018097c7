"""k-means: choose K centres to minimise the inertia, sum_i min_k |x_i - c_k|^2."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from mlcourse_lib.models.clustering.base import Clusterer, require_clusters
from mlcourse_lib.models.local.nearest import BLOCK_CELLS, blocks
from mlcourse_lib.models.settings import require_choice
from mlcourse_lib.models.validation import Array, Seed, as_matrix, warn_unconverged


class Partition(NamedTuple):
    """K by d centres, each row's nearest centre, and the sum of the squared distances to them."""

    centres: Array
    labels: Array
    inertia: float


def nearest_centre(X: Array, centres: Array) -> tuple[Array, Array]:
    """Each row's nearest centre (the first, in a tie) and its squared distance from it.

    >>> nearest_centre(np.array([[0.0], [4.0], [9.0]]), np.array([[1.0], [6.0]]))
    (array([0, 1, 1]), array([1., 4., 9.]))
    """
    if len(X) > 1 and len(X) * len(centres) > BLOCK_CELLS:
        parts = [nearest_centre(X[rows], centres) for rows in blocks(len(X), len(centres))]
        labels, costs = map(np.concatenate, zip(*parts, strict=True))
        return labels, costs
    squared = cdist(centres, X, "sqeuclidean")
    return squared.argmin(axis=0), squared.min(axis=0)


def assign_step(X: Array, centres: Array) -> Partition:
    """Give each row to its nearest centre. A centre that gets none moves to the worst-served row.

    >>> assign_step(np.array([[0.0], [1.0], [5.0]]), np.array([[0.0], [99.0]]))
    Partition(centres=array([[0.],
           [5.]]), labels=array([0, 0, 1]), inertia=1.0)
    """
    centres = centres.copy()
    while True:
        labels, costs = nearest_centre(X, centres)
        sizes = np.bincount(labels, minlength=len(centres))
        if sizes.all() or not costs.max() > 0:
            return Partition(centres, labels, float(costs.sum()))
        centres[sizes.argmin()] = X[costs.argmax()]


def cluster_means(X: Array, labels: Array, n_clusters: int) -> Array:
    """The mean of each cluster, K by d. No cluster may be empty.

    >>> cluster_means(np.array([[0.0], [4.0], [9.0]]), np.array([0, 0, 1]), 2)
    array([[2.],
           [9.]])
    """
    members = labels == np.arange(n_clusters)[:, None]
    return members.astype(float) @ X / np.bincount(labels)[:, None]


def lloyd(X: Array, centres: Array, tol: float = 0.0) -> Iterator[Partition]:
    """Assign and average in turn, yielding each partition. Neither step can raise the inertia.

    It ends when no row changes cluster, or the inertia falls by no more than a fraction tol.

    >>> X = np.array([[0.0], [2.0], [10.0], [12.0]])
    >>> [round(step.inertia) for step in lloyd(X, X[:2])]
    [164, 24, 4]
    """
    new = assign_step(X, centres)
    yield new
    while True:
        old, new = new, assign_step(X, cluster_means(X, new.labels, len(centres)))
        yield new
        if (new.labels == old.labels).all() or new.inertia >= (1 - tol) * old.inertia:
            return


def kmeans_plus_plus(X: Array, n_clusters: int, random_state: Seed = None) -> Array:
    """K rows of X, each drawn with probability proportional to its squared distance from the
    nearest row already chosen. Each turn draws a few, and keeps the one that helps most.

    >>> X = np.array([[0.0], [0.0], [0.0], [7.0]])
    >>> np.sort(kmeans_plus_plus(X, 2).ravel())
    array([0., 7.])
    """
    rng = np.random.default_rng(random_state)
    draws = 2 + int(np.log(n_clusters))
    chosen = [rng.integers(len(X))]
    costs = cdist(X[chosen], X, "sqeuclidean")[0]
    for _ in range(n_clusters - 1):
        cumulative = costs.cumsum()
        candidates = cumulative.searchsorted(rng.random(draws) * cumulative[-1])
        costs_if_chosen = np.minimum(costs, cdist(X.take(candidates, axis=0), X, "sqeuclidean"))
        best = costs_if_chosen.sum(axis=1).argmin()
        chosen.append(candidates[best])
        costs = costs_if_chosen[best]
    return X[chosen]


@dataclass(eq=False)
class KMeans(Clusterer):
    """Lloyd's algorithm from `n_init` starts, keeping the run with the least inertia.

    `init` is "k-means++", "random" (K rows of X), or a K by d array, which is run once.
    Learns `cluster_centers_` (K by d), `labels_`, `inertia_`, `n_iter_` and `history_`, the
    inertia at each step of the run that was kept.

    >>> model = KMeans(n_clusters=2, random_state=0).fit([[0], [2], [10], [12]])
    >>> np.sort(model.cluster_centers_.ravel()), model.inertia_
    (array([ 1., 11.]), 4.0)
    """

    n_clusters: int = 8
    init: str | ArrayLike = "k-means++"
    n_init: int = 10
    max_iter: int = 1000
    tol: float = 1e-6
    random_state: Seed = None

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        X = np.ascontiguousarray(self._start_fit(X))
        require_clusters("n_clusters", self.n_clusters, X)
        runs = (self._run(X, centres) for centres in self._starts(X))
        best, history = min(runs, key=lambda run: run[0].inertia)
        self.cluster_centers_, self.labels_, self.inertia_ = best
        self.history_ = np.array(history)
        self.n_iter_ = len(history) - 1
        return self

    def predict(self, X: ArrayLike) -> Array:
        """The number of each row's nearest centre."""
        return nearest_centre(self._query(X), self.cluster_centers_)[0]

    def _starts(self, X: Array) -> list[Array]:
        if not isinstance(self.init, str):
            return [as_start("init", self.init, self.n_clusters, X)]
        require_choice("init", self.init, ("k-means++", "random"))
        rng = np.random.default_rng(self.random_state)
        if self.init == "random":
            return [rng.choice(X, self.n_clusters, replace=False) for _ in range(self.n_init)]
        return [kmeans_plus_plus(X, self.n_clusters, rng) for _ in range(self.n_init)]

    def _run(self, X: Array, centres: Array) -> tuple[Partition, list[float]]:
        history: list[float] = []
        steps = lloyd(X, centres, self.tol)
        for partition in islice(steps, self.max_iter + 1):
            history.append(partition.inertia)
        if next(steps, None):
            warn_unconverged("k-means", self.max_iter)
        return partition, history


def as_start(name: str, centres: ArrayLike, n_clusters: int, X: Array) -> Array:
    """Starting centres that a user gave, as a K by d array."""
    start = as_matrix(centres, name)
    if start.shape != (n_clusters, X.shape[1]):
        raise ValueError(
            f"{name} must have one row per cluster and one column per feature, "
            f"{(n_clusters, X.shape[1])}, but its shape is {start.shape}."
        )
    return start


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
