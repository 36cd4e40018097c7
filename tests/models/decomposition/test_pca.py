import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import decomposition

from mlcourse_lib.datasets import load_ames, load_digits, load_penguins
from mlcourse_lib.models import PCA, ConvergenceWarning, FastICA, NotFittedError, power_iteration

TABLES = {
    "penguins": lambda: load_penguins().X,
    "unequal scales": lambda: load_ames().X,
    "constant columns": lambda: load_digits().X,
    "more columns than rows": lambda: load_digits().X[:20],
    "far from the origin": lambda: load_penguins().X + 1e8,
    "duplicate rows": lambda: np.repeat(load_penguins().X[:9], 5, axis=0),
}


@pytest.mark.parametrize("table", TABLES)
def test_pca_agrees_with_scikit_learn(table):
    X = TABLES[table]()
    ours, theirs = PCA(4).fit(X), decomposition.PCA(4, svd_solver="full").fit(X)
    for name in ["mean_", "components_", "explained_variance_", "explained_variance_ratio_"]:
        assert_allclose(getattr(ours, name), getattr(theirs, name), rtol=1e-6, atol=1e-7)
    Z = ours.transform(X)
    assert_allclose(Z, theirs.transform(X), atol=1e-4)
    assert_allclose(ours.inverse_transform(Z), theirs.inverse_transform(Z), atol=1e-4)


@pytest.mark.parametrize("table", TABLES)
def test_all_components_are_orthonormal_and_lose_nothing(table):
    X = TABLES[table]()
    pca = PCA().fit(X)
    assert_allclose(pca.components_ @ pca.components_.T, np.eye(min(X.shape)), atol=1e-9)
    assert_allclose(pca.inverse_transform(pca.transform(X)), X, atol=1e-6)
    assert pca.explained_variance_.min() >= 0
    assert pca.explained_variance_ratio_.sum() == pytest.approx(1)


@pytest.mark.parametrize("seed", range(10))
def test_the_error_is_the_variance_left_out_and_no_other_subspace_beats_it(seed):
    rng = np.random.default_rng(seed)
    n, d = rng.integers(5, 30, size=2)
    X = rng.normal(size=(n, d)) @ rng.normal(size=(d, d))
    pca = PCA(2).fit(X)
    error = np.sum((X - pca.inverse_transform(pca.transform(X))) ** 2)
    assert error / (n - 1) == pytest.approx(PCA().fit(X).explained_variance_[2:].sum())
    nearby, _ = np.linalg.qr(pca.components_.T + 0.01 * rng.normal(size=(d, 2)))
    centred = X - X.mean(axis=0)
    assert np.sum((centred - centred @ nearby @ nearby.T) ** 2) > error


def test_a_very_wide_table_needs_no_d_by_d_matrix():
    X = np.random.default_rng(0).normal(size=(4, 200_000))
    assert PCA(3).fit(X).explained_variance_ratio_.sum() == pytest.approx(1)


@pytest.mark.parametrize("cls", [PCA, FastICA])
def test_misuse_is_explained(cls):
    X = np.random.default_rng(0).laplace(size=(500, 2))
    for k in [0, 3, 0.95]:
        with pytest.raises(ValueError, match="whole number from 1 to 2"):
            cls(k).fit(X)
    for flat in [X[:1], np.full((7, 2), 0.1)]:
        with pytest.raises(ValueError, match="two different rows"):
            cls().fit(flat)
    with pytest.raises(NotFittedError):
        cls().inverse_transform(X)
    with pytest.raises(ValueError, match="what transform returned"):
        cls(1).fit(X).inverse_transform(X)


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_power_iteration_finds_the_leading_eigenvector_at_the_stated_rate(scale):
    C = scale * np.corrcoef(load_penguins().X.T)
    values, vectors = np.linalg.eigh(C)
    path = power_iteration(C, start=[1, 2, 3, 4])
    errors = np.linalg.norm(path @ vectors[:, :-1], axis=1)
    assert errors[-1] < 1e-7
    assert errors[-1] / errors[-2] == pytest.approx(values[-2] / values[-1], rel=0.01)


def test_power_iteration_on_awkward_input():
    for tied in [np.eye(2), np.zeros((2, 2))]:
        assert_allclose(power_iteration(tied, [3, 4]), [[0.6, 0.8]])
    with pytest.warns(ConvergenceWarning, match="close"):
        power_iteration(np.diag([1, 0.999]), [1, 1], max_iter=50)
    for start in [[0, 0], [1, 2, 3]]:
        with pytest.raises(ValueError, match="start must hold"):
            power_iteration(np.eye(2), start)
