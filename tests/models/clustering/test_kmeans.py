import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import cluster

from mlcourse_lib.datasets import load_penguins
from mlcourse_lib.models import ConvergenceWarning, KMeans, kmeans_plus_plus, nearest_centre
from tests.models.clustering.partitions import assert_same_partition, clumps


@pytest.mark.parametrize("seed", range(8))
def test_follows_scikit_learn_from_the_same_start(seed):
    X, _ = clumps(seed, spread=1.5)
    ours = KMeans(6, init=X[:6], tol=0).fit(X)
    theirs = cluster.KMeans(6, init=X[:6], tol=0).fit(X)
    assert_array_equal(ours.labels_, theirs.labels_)
    assert_array_equal(ours.predict(X + 0.5), theirs.predict(X + 0.5))
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert np.all(np.diff(ours.history_) <= 0)


@pytest.mark.parametrize("init", ["k-means++", "random"])
def test_finds_scikit_learns_penguins(init):
    X = load_penguins().X
    X = X / X.std(axis=0)
    expected = cluster.KMeans(3, n_init=20, random_state=0).fit_predict(X)
    assert_same_partition(KMeans(3, init, n_init=30, random_state=0).fit_predict(X), expected)


def test_plus_plus_keeps_the_better_of_two_draws_by_squared_distance():
    X = np.array([[0.0], [1.0], [3.0]])
    rng = np.random.default_rng(0)
    pairs = np.array([kmeans_plus_plus(X, 2, rng).ravel() for _ in range(4000)])
    assert np.all(pairs[:, 0] != pairs[:, 1])
    # From 1, the worse choice 0 has probability 1/5 and must be drawn both times.
    assert np.mean(pairs[pairs[:, 0] == 1, 1] == 0) == pytest.approx(1 / 25, abs=0.015)


def test_an_empty_cluster_moves_to_the_worst_served_row():
    start = np.array([[0.0], [500.0], [500.0]])
    model = KMeans(3, init=start).fit([[0], [1], [10], [11], [20], [21]])
    assert_allclose(np.sort(model.cluster_centers_.ravel()), [0.5, 10.5, 20.5])
    assert_array_equal(start.ravel(), [0, 500, 500])


def test_a_wild_value_does_not_blur_the_other_clusters():
    model = KMeans(3, random_state=0).fit([[0], [1], [10], [11], [999_999_999_999]])
    assert_same_partition(model.labels_, [0, 0, 1, 1, 2])


def test_nearest_centre_over_several_blocks():
    X = np.random.default_rng(0).uniform(0, 999, size=(700, 1))
    labels, costs = nearest_centre(X, np.arange(1000.0)[:, None])
    assert_array_equal(labels, X.round().ravel())
    assert_allclose(costs, (X - X.round()).ravel() ** 2)


def test_a_start_of_the_wrong_shape_is_refused():
    with pytest.raises(ValueError, match=r"one row per cluster.*\(3, 3\)"):
        KMeans(3, init=np.zeros((2, 3))).fit(clumps(0)[0])


def test_running_out_of_steps_warns():
    X, _ = clumps(0, spread=1)
    steps = KMeans(6, init=X[:6]).fit(X).n_iter_
    KMeans(6, init=X[:6], max_iter=steps).fit(X)
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        KMeans(6, init=X[:6], max_iter=steps - 1).fit(X)
