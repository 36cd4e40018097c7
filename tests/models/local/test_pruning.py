import numpy as np
import pytest
from sklearn import tree as oracle

from mlcourse_lib.datasets import load_diabetes, load_motorcycle, load_penguins
from mlcourse_lib.models import DecisionTreeClassifier, DecisionTreeRegressor


def test_the_path_is_scikit_learns():
    data = load_diabetes()
    ours, theirs = (
        kind(min_samples_leaf=5).cost_complexity_pruning_path(data.X, data.y)
        for kind in (DecisionTreeRegressor, oracle.DecisionTreeRegressor)
    )
    np.testing.assert_allclose(ours.lams, theirs.ccp_alphas)
    np.testing.assert_allclose(ours.losses, theirs.impurities)


@pytest.mark.parametrize("lam", [0.005, 0.02, 0.3, 1])
def test_lam_is_scikit_learns_ccp_alpha(lam):
    data = load_penguins()
    ours = DecisionTreeClassifier(lam=lam).fit(data.X, data.y)
    theirs = oracle.DecisionTreeClassifier(ccp_alpha=lam, random_state=0).fit(data.X, data.y)
    np.testing.assert_allclose(ours.predict_proba(data.X), theirs.predict_proba(data.X))


def test_each_lam_on_the_path_gives_the_tree_that_the_path_describes():
    data = load_motorcycle()
    path = DecisionTreeRegressor().cost_complexity_pruning_path(data.X, data.y)
    assert path.n_leaves[-1] == 1
    for lam, loss, n_leaves in zip(*path, strict=True):
        model = DecisionTreeRegressor(lam=lam).fit(data.X, data.y)
        assert model.get_n_leaves() == n_leaves
        assert np.mean((model.predict(data.X) - data.y) ** 2) == pytest.approx(loss)


def test_a_useless_cut_stays_if_the_cuts_below_pay_for_it():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    path = DecisionTreeClassifier().cost_complexity_pruning_path(X, y)
    assert path.n_leaves.tolist() == [4, 1]
    assert path.lams[1] == pytest.approx(0.5 / 3)
    assert DecisionTreeClassifier(lam=0.16).fit(X, y).get_n_leaves() == 4
