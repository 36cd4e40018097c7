"""Finding groups in data that has no labels (lesson 06)."""

from mlcourse_lib.models.clustering.agglomerative import (
    AgglomerativeClustering,
    cut_tree,
    linkage_tree,
)
from mlcourse_lib.models.clustering.birch import Birch
from mlcourse_lib.models.clustering.divisive import BisectingKMeans
from mlcourse_lib.models.clustering.kmeans import KMeans, kmeans_plus_plus, lloyd, nearest_centre
from mlcourse_lib.models.clustering.linkages import merge_closest, ward_cost, ward_merges
from mlcourse_lib.models.clustering.mixture import (
    GaussianMixture,
    Mixture,
    expectation_maximisation,
)
from mlcourse_lib.models.clustering.spectral import (
    SpectralClustering,
    neighbour_graph,
    spectral_embedding,
)

__all__ = [
    "AgglomerativeClustering",
    "Birch",
    "BisectingKMeans",
    "GaussianMixture",
    "KMeans",
    "Mixture",
    "SpectralClustering",
    "cut_tree",
    "expectation_maximisation",
    "kmeans_plus_plus",
    "linkage_tree",
    "lloyd",
    "merge_closest",
    "nearest_centre",
    "neighbour_graph",
    "spectral_embedding",
    "ward_cost",
    "ward_merges",
]
