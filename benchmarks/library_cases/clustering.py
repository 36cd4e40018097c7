from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn import cluster, mixture

from library_cases import Case, Data
from mlcourse_lib import models
from mlcourse_lib.models.clustering import agglomerative, spectral
from mlcourse_lib.models.clustering.kmeans import scatter


def cases(data: Data) -> Iterator[Case]:
    """Methods that need an n by n array are timed on as many rows as they accept."""
    X, n = data.clustered, len(data.clustered)

    def case(name: str, variant: str = "", rows: int = n, **settings: Any) -> Case:
        ours, theirs = (getattr(library, name)(5, **settings) for library in (models, cluster))
        label = " ".join([name.removesuffix("Clustering"), variant, f"n={rows}" * (rows < n)])
        then = "predict" if hasattr(ours, "predict") else None
        return Case(label, ours, theirs, X[:rows], then=then, quality=variance_explained)

    def variance_explained(model: Any) -> float:
        labels = model.labels_
        seen = X[: len(labels)]
        return 1 - sum(scatter(seen[labels == k]) for k in np.unique(labels)) / scatter(seen)

    yield case("KMeans", n_init=10, random_state=0)
    yield case("BisectingKMeans", n_init=10, random_state=0)
    # With one start, either side can be unlucky, and the accuracies differ by chance.
    yield Case(
        "GaussianMixture",
        models.GaussianMixture(5, n_init=3, random_state=0),
        mixture.GaussianMixture(5, n_init=3, tol=1e-5, random_state=0),
        X,
    )
    for linkage, limit in agglomerative.MAX_ROWS.items():
        yield case("AgglomerativeClustering", linkage, limit, linkage=linkage)
    yield case("SpectralClustering", "rbf", spectral.MAX_ROWS, gamma=0.02, random_state=0)
    yield case("SpectralClustering", "neighbours", affinity="nearest_neighbors", random_state=0)
    birches = (library.Birch(threshold=4.0, n_clusters=5) for library in (models, cluster))
    yield Case("Birch", next(birches), next(birches), X, quality=variance_explained)
