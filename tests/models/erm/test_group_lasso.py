import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model

from mlcourse_lib.models import (
    ConvergenceWarning,
    GroupLasso,
    Lasso,
    SplineTransformer,
    StandardScaler,
)
from tests.models.erm.problems import messy, real, wide


@pytest.mark.parametrize("data", [real("diabetes"), real("tumours"), wide()])
def test_groups_of_one_are_the_lasso(data):
    assert_allclose(GroupLasso(0.2).fit(*data).coef_, Lasso(0.2).fit(*data).coef_, rtol=1e-4)


@pytest.mark.parametrize("alpha", [0.01, 30])
def test_matches_scikit_learns_multi_task_lasso(alpha):
    """Two targets stacked into one, with a group for each feature, are the same problem."""
    X, y = real("diabetes")
    X, Y = X[:, :9], np.column_stack([y, X[:, 9]])
    X, Y = X - X.mean(0), Y - Y.mean(0)
    theirs = linear_model.MultiTaskLasso(alpha, tol=1e-14, max_iter=100_000).fit(X, Y)
    ours = GroupLasso(alpha / np.sqrt(2), groups=np.tile(np.arange(9), 2))
    ours.fit(np.kron(np.eye(2), X), Y.T.ravel())
    assert_allclose(ours.coef_, theirs.coef_.ravel(), rtol=1e-4)


@pytest.mark.parametrize("seed", range(30))
def test_the_optimality_conditions_hold_on_messy_data(seed):
    X, y = messy(seed)
    X = StandardScaler().fit_transform(X)
    lam, groups = 0.4 ** (seed % 4), np.random.default_rng(seed).integers(6, size=X.shape[1])
    model = GroupLasso(lam, groups).fit(X, y)
    pulls = 2 * X.T @ (y - model.predict(X)) / len(y) / lam
    for g in np.unique(groups):
        w = model.coef_[groups == g]
        pull = pulls[groups == g] / np.sqrt(len(w))
        assert np.linalg.norm(pull) <= 1 + 1e-4
        if w.any():
            assert_allclose(pull, w / np.linalg.norm(w), atol=1e-4)


@pytest.mark.parametrize("groups", [[0, 1], [[0, 1], [2]], [[0], [1], [2, 3]], [0, None, 1], 3])
def test_groups_must_name_each_column(groups):
    with pytest.raises(ValueError, match="each of the 3 columns"):
        GroupLasso(groups=groups).fit(np.eye(3), [1, 2, 3])


@pytest.mark.parametrize("lam", [0.01, 0.1, 1])
def test_correlated_groups_take_few_sweeps_and_none_raises_the_objective(lam):
    X, y = real("diabetes")
    bumps = SplineTransformer(n_knots=3, degree=2).fit_transform(X)
    history = GroupLasso(lam, groups=np.repeat(range(10), 4)).fit(bumps, y).history_
    assert len(history) < 100
    assert np.all(np.diff(history) <= 1e-12 * history[0])


def test_an_unfinished_fit_warns():
    with pytest.warns(ConvergenceWarning):
        GroupLasso(max_iter=1).fit(*wide())
