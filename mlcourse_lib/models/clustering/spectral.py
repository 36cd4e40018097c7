"""Spectral clustering: link similar rows in a graph W, and cut it where the links are weakest."""

from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh
from scipy.sparse import csr_array, eye_array, issparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh

from mlcourse_lib.models.clustering.base import Clusterer, in_order_of_appearance, require_clusters
from mlcourse_lib.models.clustering.kmeans import KMeans
from mlcourse_lib.models.erm.kernel_ridge import rbf_kernel
from mlcourse_lib.models.local.nearest import nearest
from mlcourse_lib.models.settings import require_count
from mlcourse_lib.models.validation import Array, Seed, require_few_rows

MAX_ROWS = 5_000
SMALL_GRAPH = 200
SELF_LINK = 1e-8  # gives a row with no links a degree to divide by, as a piece of its own
ROUNDING = 1e-12

Graph: TypeAlias = Array | csr_array


def neighbour_graph(X: Array, n_neighbors: int) -> csr_array:
    """A sparse W: 1 where two rows are each among the other's nearest, 1/2 where only one is.

    A row counts as the first of its own n_neighbors, but is not linked to itself.

    >>> neighbour_graph(np.array([[0.0], [1.0], [5.0]]), 2).toarray()
    array([[0. , 1. , 0. ],
           [1. , 0. , 0.5],
           [0. , 0.5, 0. ]])
    """
    rows = np.repeat(np.arange(len(X)), n_neighbors)
    neighbours = nearest(X, X, n_neighbors).ravel()
    links = csr_array((0.5 * (rows != neighbours), (rows, neighbours)), shape=(len(X), len(X)))
    return links + links.T


def smoothest_vectors(W: Graph, count: int) -> tuple[Array, Array]:
    """The `count` least eigenvalues, ascending, and vectors of (D - W) f = lambda D f.

    D holds the degrees, the row sums of W. With u = D^1/2 f this asks for the greatest eigenvalues,
    1 - lambda, of the symmetric matrix D^-1/2 W D^-1/2.
    """
    n = W.shape[0]
    scale = 1 / np.sqrt(W.sum(axis=1) + SELF_LINK)
    if isinstance(W, csr_array) and n > max(SMALL_GRAPH, 2 * count):
        S = (W + SELF_LINK * eye_array(n)) * scale * scale[:, None]
        start = np.random.default_rng(0).normal(size=n)
        values, U = eigsh(S.tocsr(), count, which="LA", v0=start, ncv=count + 30, tol=1e-10)
    else:
        S = (W.toarray() if isinstance(W, csr_array) else W) * scale
        S.flat[:: n + 1] += SELF_LINK * scale
        S *= scale[:, None]
        values, U = eigh(S, subset_by_index=(n - count, n - 1))
    return 1 - values[::-1], scale[:, None] * U[:, ::-1]


def spectral_embedding(W: Graph, count: int) -> tuple[Array, Array]:
    """`smoothest_vectors` of a graph that may be in pieces: count values, and n by count vectors.

    Each piece adds an eigenvalue 0. The sparse solver misses repeats, so it gets a piece at a time.

    >>> two_pairs = neighbour_graph(np.array([[0.0], [1.0], [8.0], [9.0]]), 2)
    >>> spectral_embedding(two_pairs, 3)[0].round(6) + 0
    array([0., 0., 2.])
    """
    if not issparse(W):
        return smoothest_vectors(W, count)
    n_pieces, piece = connected_components(W, directed=False)
    wanted = max(1, count - n_pieces + 1)
    found: list[tuple[float, Array]] = []
    for p in range(min(n_pieces, count)):
        rows = np.flatnonzero(piece == p)
        values, F = smoothest_vectors(W[rows][:, rows], min(wanted, len(rows)))
        embedded = np.zeros((len(values), len(piece)))
        embedded[:, rows] = F.T
        found += zip(values, embedded, strict=True)
    least, vectors = zip(*sorted(found, key=lambda pair: pair[0])[:count], strict=True)
    return np.array(least), np.column_stack(vectors)


@dataclass(eq=False)
class SpectralClustering(Clusterer):
    """k-means on the K smoothest vectors of a graph: a relaxation of the least normalised cut.

    `affinity` is "rbf" (set by `gamma`; at most 5,000 rows) or "nearest_neighbors" (set by
    `n_neighbors`). By default gamma is 1 over the columns' mean variance, so 1 on standardised
    data. A graph in more than K pieces is refused. Learns `labels_`, `affinity_matrix_`,
    `embedding_` (n by K) and `eigenvalues_`, the least K + 1.

    >>> SpectralClustering(n_clusters=2, random_state=0).fit_predict([[0], [1], [4], [5]])
    array([0, 0, 1, 1])
    """

    n_clusters: int = 8
    affinity: str = "rbf"
    gamma: float | None = None
    n_neighbors: int = 10
    n_init: int = 10
    random_state: Seed = None

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        X, K = self._start_fit(X), self.n_clusters
        require_clusters("n_clusters", K, X)
        W = self._graph(X)
        eigenvalues, vectors = spectral_embedding(W, min(K + 1, len(X)))
        if 1 < K < len(X) and eigenvalues[K] < ROUNDING:
            remedy = "Lower gamma" if self.affinity == "rbf" else "Raise n_neighbors"
            raise ValueError(
                f"The graph is disconnected: it has more than n_clusters={K} pieces, and nothing "
                f"says which belong together. {remedy}, standardise X, or raise n_clusters."
            )
        kmeans = KMeans(K, n_init=self.n_init, random_state=self.random_state)
        self.labels_ = in_order_of_appearance(kmeans.fit_predict(vectors[:, :K]))
        self.affinity_matrix_, self.embedding_, self.eigenvalues_ = W, vectors[:, :K], eigenvalues
        return self

    def _graph(self, X: Array) -> Graph:
        """W: links to neighbours, or exp(-gamma |x_i - x_j|^2). No row is linked to itself."""
        if self.affinity == "nearest_neighbors":
            require_count("n_neighbors", self.n_neighbors, low=2, high=len(X))
            return neighbour_graph(X, self.n_neighbors)
        require_few_rows("affinity='rbf'", len(X), MAX_ROWS, "Use affinity='nearest_neighbors'.")
        W = rbf_kernel(X, X, self.gamma or 1 / (X.var(axis=0).mean() or 1))
        np.fill_diagonal(W, 0)
        return W
