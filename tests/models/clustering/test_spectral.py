import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import laplacian
from sklearn import cluster

from mlcourse_lib.datasets import synthetic
from mlcourse_lib.models import SpectralClustering, neighbour_graph, spectral_embedding
from tests.models.clustering.partitions import assert_same_partition, clumps

GRAPHS = [{"gamma": 1.0}, {"affinity": "nearest_neighbors", "n_neighbors": 10}]


@pytest.mark.parametrize("n", [120, 300])
@pytest.mark.parametrize("graph", [{"gamma": 0.2}, {"affinity": "nearest_neighbors"}])
def test_agrees_with_scikit_learn(graph, n):
    X, groups = clumps(0, n, d=2, k=3, spread=0)
    X[:, 0] += 4 * groups
    ours = SpectralClustering(3, random_state=0, **graph).fit_predict(X)
    assert_same_partition(
        ours, cluster.SpectralClustering(3, random_state=0, **graph).fit_predict(X)
    )


@pytest.mark.parametrize("shape", [synthetic.moons, synthetic.circles])
def test_follows_curved_clusters(shape):
    X, y = shape(300, 0.04)
    assert_same_partition(SpectralClustering(2, "nearest_neighbors").fit_predict(X), y)


@pytest.mark.parametrize("spread", [1, 100])
def test_the_eigenvalues_are_the_normalised_laplacians(spread):
    W = neighbour_graph(clumps(0, n=630, k=3, spread=spread)[0], 8)
    expected = np.linalg.eigvalsh(laplacian(W.toarray(), normed=True))[:6]
    values, F = spectral_embedding(W, 6)
    assert_allclose(values, expected, atol=1e-7)
    assert_allclose(laplacian(W) @ F, W.sum(axis=1)[:, None] * F * values, atol=1e-6)


@pytest.mark.parametrize("graph", GRAPHS)
def test_a_disconnected_graph(graph):
    X, groups = clumps(0, spread=100)
    assert_same_partition(SpectralClustering(4, **graph).fit_predict(X), groups)
    finer = SpectralClustering(6, random_state=0, **graph).fit_predict(X)
    assert len(set(zip(finer, groups, strict=True))) == 6
    with pytest.raises(ValueError, match="disconnected.*more than n_clusters=3 pieces"):
        SpectralClustering(3, **graph).fit(X)


def test_a_row_with_no_links_is_a_cluster():
    labels = SpectralClustering(3, gamma=1).fit_predict([[0], [1], [4], [5], [1000]])
    assert_same_partition(labels, [0, 0, 1, 1, 2])


def test_the_default_graph_does_not_depend_on_a_common_unit():
    X, _ = clumps(0)
    X = X / X.std(axis=0)
    expected = cluster.SpectralClustering(4, random_state=0).fit(X)
    model = SpectralClustering(4, random_state=0).fit(1000 * X)
    assert_allclose(model.affinity_matrix_ + np.eye(len(X)), expected.affinity_matrix_)
    assert_same_partition(model.labels_, expected.labels_)


def test_too_many_rows_for_a_dense_graph():
    with pytest.raises(ValueError, match="at most 5,000 rows.*nearest_neighbors"):
        SpectralClustering().fit(np.arange(5001)[:, None])
