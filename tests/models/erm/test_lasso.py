import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model

from mlcourse_lib.models import ConvergenceWarning, ElasticNet, Lasso, Ridge, lasso_path
from tests.models.erm.problems import messy, real, wide, with_copies_and_a_constant

PRECISE = {"tol": 1e-13, "max_iter": 200_000, "precompute": True}


@pytest.mark.parametrize("lam", [Lasso().lam, 5, 200])
@pytest.mark.parametrize("name", ["diabetes", "ames"])
def test_lasso_matches_scikit_learn_on_raw_data(name, lam):
    X, y = real(name)
    ours, theirs = Lasso(lam).fit(X, y), linear_model.Lasso(lam / 2, **PRECISE).fit(X, y)
    assert_allclose(ours.coef_, theirs.coef_, rtol=1e-7)
    assert ours.intercept_ == pytest.approx(theirs.intercept_)
    assert np.diff(ours.history_).max() <= 1e-9


@pytest.mark.parametrize(("lam", "r"), [(0.01, 0.5), (3, 0.9)])
@pytest.mark.parametrize("data", [real("diabetes"), real("tumours")])
def test_elastic_net_matches_scikit_learn_on_raw_data(data, lam, r):
    theirs = linear_model.ElasticNet(lam * (1 - r / 2), l1_ratio=r / (2 - r), **PRECISE).fit(*data)
    assert_allclose(ElasticNet(lam, r).fit(*data).coef_, theirs.coef_, rtol=1e-6)


def test_elastic_net_runs_from_ridge_to_lasso():
    X, y = real("diabetes")
    assert_allclose(ElasticNet(2, l1_ratio=0).fit(X, y).coef_, Ridge(2).fit(X, y).coef_)
    assert_allclose(ElasticNet(2, l1_ratio=1).fit(X, y).coef_, Lasso(2).fit(X, y).coef_)


@pytest.mark.parametrize("lam", [1e-3, 0.5])
def test_wide_data_matches_least_angle_regression(lam):
    X, y = wide()
    ours = Lasso(lam).fit(X, y)
    assert_allclose(ours.coef_, linear_model.LassoLars(lam / 2).fit(X, y).coef_, atol=1e-8)
    assert np.count_nonzero(ours.coef_) < len(y)


def test_copies_and_constants_change_no_prediction():
    X, y = real("diabetes")
    more = with_copies_and_a_constant(X)
    assert_allclose(Lasso(1).fit(more, y).predict(more), Lasso(1).fit(X, y).predict(X))


@pytest.mark.parametrize("seed", range(40))
def test_the_optimality_conditions_hold_on_messy_data(seed):
    X, y = messy(seed)
    lam = 10.0 ** (seed % 4 - 2)
    model = Lasso(lam).fit(X, y)
    pull = 2 * X.T @ (y - model.predict(X)) / len(y) / lam
    used = model.coef_ != 0
    assert_allclose(pull[used], np.sign(model.coef_[used]), atol=1e-4)
    assert np.abs(pull).max() <= 1 + 1e-4


def test_the_path_matches_scikit_learn_and_starts_where_the_first_weight_enters():
    X, y = real("diabetes")
    lams, coefs, intercepts = lasso_path(X, y)
    alphas, theirs, _ = linear_model.lasso_path(X - X.mean(0), y - y.mean(), **PRECISE)
    assert_allclose(lams, 2 * alphas)
    assert_allclose(coefs, theirs.T, atol=1e-7)
    assert not coefs[0].any() and coefs[1].any()
    assert intercepts[50] == pytest.approx(Lasso(lams[50]).fit(X, y).intercept_)


def test_the_path_keeps_the_order_of_the_given_penalties():
    X, y = real("diabetes")
    lams, coefs, _ = lasso_path(X, y, [1, 100, 0])
    assert_array_equal(lams, [1, 100, 0])
    assert_allclose(coefs, [Lasso(lam).fit(X, y).coef_ for lam in lams])
    with pytest.raises(ValueError, match="lam must be"):
        lasso_path(X, y, [1, -1])


def test_an_unfinished_fit_warns():
    model = Lasso(max_iter=1)
    with pytest.warns(ConvergenceWarning, match="did not converge in 1 steps"):
        model.fit(*wide())
    assert model.score(*wide()) > 0.5


@pytest.mark.parametrize("model", [Lasso(1e-3), ElasticNet(1e-3)])
def test_raw_powers_of_years_warn_with_advice_that_works(model):
    years = np.arange(1871.0, 1971.0)[:, None]
    y, powers = 10 * np.sin(years[:, 0] / 10), np.arange(1, 11)
    with pytest.warns(ConvergenceWarning, match="standardise X before taking powers"):
        model.fit(years**powers, y)
    X = ((years - years.mean()) / years.std()) ** powers
    assert model.fit(X, y).score(X, y) > 0.95
