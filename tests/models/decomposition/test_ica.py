import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import decomposition

from mlcourse_lib.datasets import load_voices
from mlcourse_lib.models import ConvergenceWarning, FastICA, fastica_step, whitening_matrix


def worst_match(A, B):
    """The correlation of the column of A that B matches least, whatever the order and sign."""
    k = A.shape[1]
    return np.abs(np.corrcoef(A.T, B.T)[:k, k:]).max(axis=1).min()


def mixture(seed, d=3):
    rng = np.random.default_rng(seed)
    S = np.column_stack([rng.laplace(size=3000), rng.uniform(size=3000), rng.normal(size=3000)])
    return S, S @ rng.normal(size=(3, d)) + 5


def test_two_voices_are_separated_from_every_start():
    voices = load_voices()[0][::10]
    mixed = voices @ [[1, 0.6], [0.7, 1]]
    for seed in range(200):
        assert worst_match(voices, FastICA(random_state=seed).fit_transform(mixed)) > 0.995


@pytest.mark.parametrize("seed", range(5))
def test_ica_agrees_with_scikit_learn(seed):
    S, X = mixture(seed)
    ica = FastICA(tol=1e-10, random_state=seed).fit(X)
    found = ica.transform(X)
    theirs = decomposition.FastICA(tol=1e-10, random_state=0).fit_transform(X)
    assert worst_match(theirs, found) > 1 - 1e-6
    assert worst_match(S, found) > 0.99
    assert_allclose(found.T @ found / len(X), np.eye(3), atol=1e-8)
    assert_allclose(ica.inverse_transform(found), X)


def test_a_step_equals_scikit_learns():
    _, X = mixture(0)
    X -= X.mean(axis=0)
    Z = X @ whitening_matrix(X).T
    theirs = decomposition.FastICA(whiten=False, w_init=np.eye(3), tol=2).fit(Z)
    assert_allclose(fastica_step(Z, np.eye(3)), theirs.components_)


def test_spare_constant_and_rescaled_columns_change_nothing():
    S, X = mixture(0, d=5)
    X = np.column_stack([X * [1e6, 1, 1, 1, 1], np.full(len(X), 0.1)])
    found = FastICA(random_state=0).fit_transform(X)
    assert found.shape[1] == 3 and worst_match(S, found) > 0.99
    with pytest.raises(ValueError, match="from 1 to 3"):
        FastICA(4).fit(X)


def test_more_columns_than_rows():
    X = np.random.default_rng(0).laplace(size=(6, 40))
    ica = FastICA(random_state=0).fit(X)
    assert ica.components_.shape == (5, 40)
    assert_allclose(ica.inverse_transform(ica.transform(X)), X, atol=1e-9)


def test_one_source_converges_at_once():
    assert FastICA(1, random_state=0).fit(mixture(0)[1]).n_iter_ <= 2


def test_gaussian_sources_that_never_settle_are_reported():
    with pytest.warns(ConvergenceWarning, match="Gaussian"):
        FastICA(random_state=0).fit(np.random.default_rng(0).normal(size=(500, 10)))
