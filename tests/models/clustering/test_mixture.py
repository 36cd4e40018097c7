import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import mixture

from mlcourse_lib.datasets import load_faithful
from mlcourse_lib.models import ConvergenceError, ConvergenceWarning, GaussianMixture
from mlcourse_lib.models.clustering.mixture import m_step
from tests.models.clustering.partitions import assert_same_partition, clumps

WITH_A_SPIKE = np.vstack([clumps(0, k=1, d=2)[0], np.full((5, 2), 40.0)])


@pytest.mark.parametrize(("X", "k"), [(load_faithful().X, 2), (clumps(1)[0], 4), (WITH_A_SPIKE, 2)])
def test_agrees_with_scikit_learn(X, k):
    ours = GaussianMixture(k, n_init=3, tol=1e-12, random_state=0).fit(X)
    theirs = mixture.GaussianMixture(k, n_init=3, tol=1e-12, max_iter=999, random_state=0).fit(X)
    a, b = ours.means_[:, 0].argsort(), theirs.means_[:, 0].argsort()
    assert_allclose(ours.weights_[a], theirs.weights_[b], atol=1e-5)
    assert_allclose(ours.means_[a], theirs.means_[b], atol=1e-4)
    assert_allclose(ours.covariances_[a], theirs.covariances_[b], rtol=1e-3, atol=1e-12)
    assert_allclose(ours.predict_proba(X)[:, a], theirs.predict_proba(X)[:, b], atol=1e-4)
    assert_allclose(ours.score_samples(X), theirs.score_samples(X), atol=1e-3)
    assert ours.bic(X) == pytest.approx(theirs.bic(X))
    assert_same_partition(ours.labels_, theirs.predict(X))


@pytest.mark.parametrize("seed", range(6))
def test_the_likelihood_never_falls(seed):
    X, _ = clumps(seed, spread=1.5)
    model = GaussianMixture(3, reg_covar=0, means_init=X[:3]).fit(X)
    assert model.n_iter_ > 3
    assert np.all(np.diff(model.history_) >= -1e-12)
    assert model.history_[-1] == pytest.approx(model.score(X))


def test_a_collapsing_component_stops_at_the_floor():
    model = GaussianMixture(2, random_state=0).fit(WITH_A_SPIKE)
    assert_allclose(model.covariances_[model.weights_.argmin()], 1e-6 * np.eye(2), atol=1e-15)


def test_a_collapse_without_a_floor_is_explained():
    with pytest.raises(ConvergenceError, match="collapsed.*reg_covar"):
        GaussianMixture(2, reg_covar=0, random_state=0).fit(WITH_A_SPIKE)


def test_a_component_with_no_points_is_explained():
    with pytest.raises(ConvergenceError, match="fewer components"):
        m_step(np.eye(2), np.array([[1.0, 0.0], [1.0, 0.0]]))


def test_small_units_are_not_swamped_by_the_floor():
    X = load_faithful().X
    usual, small = (GaussianMixture(2, random_state=0).fit(X * unit) for unit in (1, 1e-6))
    assert_allclose(small.covariances_ * 1e12, usual.covariances_, rtol=1e-3)


def test_a_far_query_still_has_probabilities():
    model = GaussianMixture(2, random_state=0).fit(load_faithful().X)
    assert model.predict_proba([[1e6, -1e6]]).sum() == pytest.approx(1)


def test_running_out_of_steps_is_an_error():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        GaussianMixture(4, max_iter=2, random_state=0).fit(clumps(0, spread=1)[0])
