import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn import cluster

from mlcourse_lib.models import AgglomerativeClustering, linkage_tree
from tests.models.clustering.partitions import assert_same_partition, clumps

DEFINITIONS = {
    "single": lambda A, B: cdist(A, B).min(),
    "complete": lambda A, B: cdist(A, B).max(),
    "ward": lambda A, B: np.sqrt(
        2 / (1 / len(A) + 1 / len(B)) * np.sum((A.mean(0) - B.mean(0)) ** 2)
    ),
}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("linkage", "metric"),
    [(name, "euclidean") for name in DEFINITIONS]
    + [("single", "cosine"), ("complete", "manhattan")],
)
def test_the_tree_is_scipys(linkage, metric, seed):
    X, _ = clumps(seed)
    expected = hierarchy.linkage(X, linkage, metric.replace("manhattan", "cityblock"))
    assert_allclose(linkage_tree(X, linkage, metric), expected)


@pytest.mark.parametrize("linkage", ["single", "ward"])
def test_the_tree_is_scipys_on_too_many_rows_for_one_table(linkage):
    X = np.random.default_rng(0).normal(size=(1100, 3))
    assert_allclose(linkage_tree(X, linkage), hierarchy.linkage(X, linkage))


@pytest.mark.parametrize("linkage", DEFINITIONS)
@pytest.mark.parametrize(
    "cut", [{"n_clusters": 5}, {"n_clusters": None, "distance_threshold": 1.9}]
)
def test_the_cut_is_scikit_learns(linkage, cut):
    X, _ = clumps(5)
    ours = AgglomerativeClustering(linkage=linkage, **cut).fit(X)
    theirs = cluster.AgglomerativeClustering(linkage=linkage, **cut).fit(X)
    assert ours.n_clusters_ == theirs.n_clusters_
    assert_same_partition(ours.labels_, theirs.labels_)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("linkage", DEFINITIONS)
def test_among_ties_and_duplicates_each_merge_is_of_a_closest_pair(linkage, seed):
    X = 0.1 * np.random.default_rng(seed).integers(5, size=(18, 2))
    between, clusters = DEFINITIONS[linkage], dict(enumerate(X[:, None]))
    for node, (left, right, height, _) in enumerate(linkage_tree(X, linkage), start=len(X)):
        least = min(between(clusters[i], clusters[j]) for i in clusters for j in clusters if i < j)
        A, B = clusters.pop(left), clusters.pop(right)
        assert_allclose([between(A, B), least], height, atol=1e-12)
        clusters[node] = np.vstack([A, B])


@pytest.mark.parametrize(
    ("settings", "X", "message"),
    [
        ({}, np.arange(50_001)[:, None], "at most 50,000 rows"),
        ({"linkage": "complete"}, np.arange(10_001)[:, None], "at most 10,000 rows"),
        ({"metric": "cosine"}, np.eye(3), "'euclidean', not 'cosine'"),
        ({"metric": "cosine", "linkage": "single"}, [[0, 0], [1, 2]], "row of zeros"),
        ({"distance_threshold": 1}, np.eye(3), "n_clusters=None"),
        ({"n_clusters": None}, np.eye(3), "distance_threshold"),
    ],
)
def test_refusals(settings, X, message):
    with pytest.raises(ValueError, match=message):
        AgglomerativeClustering(**settings).fit(X)
