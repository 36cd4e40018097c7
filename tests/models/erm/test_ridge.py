import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model

from mlcourse_lib.models import ElasticNet, GroupLasso, Lasso, QuantileRegressor, Ridge
from tests.models.erm.problems import messy, real, wide, with_copies_and_a_constant


@pytest.mark.parametrize("lam", [0, 1e-9, Ridge().lam, 100])
@pytest.mark.parametrize("name", ["diabetes", "ames", "tumours"])
def test_matches_scikit_learn_on_raw_data(name, lam):
    X, y = real(name)
    ours, theirs = Ridge(lam).fit(X, y), linear_model.Ridge(len(y) * lam, solver="svd").fit(X, y)
    assert_allclose(ours.coef_, theirs.coef_, rtol=1e-7)
    assert ours.intercept_ == pytest.approx(theirs.intercept_, rel=1e-7)


@pytest.mark.parametrize("seed", range(20))
def test_matches_scikit_learn_on_messy_data(seed):
    X, y = messy(seed)
    theirs = linear_model.Ridge(len(y) * 0.01, solver="svd").fit(X, y)
    assert_allclose(Ridge(0.01).fit(X, y).coef_, theirs.coef_, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("lam", [0, 1e-8, 1])
def test_copies_share_their_weight_and_a_constant_gets_none(lam):
    X, y = real("diabetes")
    w = Ridge(lam).fit(with_copies_and_a_constant(X), y).coef_
    assert_allclose(w[:2], w[10:12], rtol=1e-3)  # at lam = 1e-8, rounding alone gives up to 4e-4
    assert w[-1] == 0


def test_with_no_penalty_wide_data_gets_the_shortest_exact_fit():
    X, y = wide()
    assert_allclose(Ridge(0).fit(X, y).coef_, linear_model.LinearRegression().fit(X, y).coef_)


def test_raw_powers_fit_as_well_as_an_orthogonal_basis():
    X, y = real("motorcycle")
    powers = X ** np.arange(15)
    expected = np.polynomial.Chebyshev.fit(X[:, 0], y, 14)(X[:, 0])
    assert_allclose(Ridge(0).fit(powers, y).predict(powers), expected, atol=0.01)


@pytest.mark.parametrize("lam", [0, 0.1])
@pytest.mark.parametrize("kind", [Ridge, Lasso, ElasticNet, GroupLasso, QuantileRegressor])
def test_with_nothing_to_learn_each_regressor_predicts_a_constant(kind, lam):
    X, _ = real("diabetes")
    for rows, y in [(X, np.full(442, 3.0)), (X[:1], [3]), (np.full((3, 10), 0.1), [2, 3, 4])]:
        assert_allclose(kind(lam=lam).fit(rows, y).predict(rows), 3)


@pytest.mark.parametrize("kind", [Ridge, Lasso, ElasticNet, GroupLasso, QuantileRegressor])
def test_each_regressor_refuses_a_negative_penalty_and_overflowing_data(kind):
    with pytest.raises(ValueError, match="lam must be a number of at least 0"):
        kind(lam=-1).fit([[0], [1]], [0, 1])
    with pytest.raises(ValueError, match="too large"):
        kind().fit([[0], [1e200]], [0, 1])
