import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model

from mlcourse_lib.models import QuantileRegressor, pinball_loss
from tests.models.erm.problems import messy, real, wide


def oracle(X, y, quantile, lam):
    return linear_model.QuantileRegressor(quantile=quantile, alpha=lam).fit(X, y)


@pytest.mark.parametrize(("quantile", "lam"), [(0.5, 0), (0.1, 0), (0.9, 0.05)])
@pytest.mark.parametrize("name", ["engel", "diabetes"])
def test_matches_scikit_learn_on_raw_data(name, quantile, lam):
    X, y = real(name)
    ours, theirs = QuantileRegressor(quantile, lam).fit(X, y), oracle(X, y, quantile, lam)
    assert_allclose(ours.coef_, theirs.coef_, rtol=1e-7, atol=1e-10)
    assert ours.intercept_ == pytest.approx(theirs.intercept_)


@pytest.mark.parametrize("seed", range(16))
def test_reaches_the_same_objective_on_messy_data(seed):
    (X, y), quantile, lam = messy(seed), 0.3, 0.1 * (seed % 3)
    ours, theirs = (
        pinball_loss(y - model.predict(X), quantile).mean() + lam * np.abs(model.coef_).sum()
        for model in (QuantileRegressor(quantile, lam).fit(X, y), oracle(X, y, quantile, lam))
    )
    assert ours == pytest.approx(theirs, abs=1e-7)


@pytest.mark.parametrize("n", [300, 5000])
def test_the_stated_fraction_lies_below_the_fit(n):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(n, 2)), rng.exponential(size=n)
    residuals = y - QuantileRegressor(0.9).fit(X, y).predict(X)
    assert np.mean(residuals < -1e-9) <= 0.9 <= np.mean(residuals <= 1e-9)


def test_wide_data_matches_scikit_learn_with_exact_zeros():
    ours, theirs = QuantileRegressor(lam=0.1).fit(*wide()), oracle(*wide(), 0.5, 0.1)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-9)
    assert np.count_nonzero(ours.coef_) < 25


def test_raw_powers_fit_as_well_as_an_orthogonal_basis():
    X, y = real("motorcycle")
    powers, orthogonal = (
        X ** np.arange(15),
        np.polynomial.chebyshev.chebvander(X[:, 0] / 30 - 1, 14),
    )
    ours = np.abs(y - QuantileRegressor().fit(powers, y).predict(powers)).mean()
    theirs = np.abs(y - oracle(orthogonal, y, 0.5, 0).predict(orthogonal)).mean()
    assert ours == pytest.approx(theirs, rel=1e-6)


def test_units_and_a_wild_outlier_change_nothing():
    X, y = real("engel")
    model = QuantileRegressor().fit(X, y)
    wild = np.where(y == y.max(), 1e13, y)
    assert_allclose(QuantileRegressor().fit(X * 1e9, wild * 1e-9).coef_, model.coef_ * 1e-18)


@pytest.mark.parametrize("quantile", [0, 1, 90])
def test_the_quantile_must_lie_between_0_and_1(quantile):
    with pytest.raises(ValueError, match="quantile must be a number above 0 and below 1"):
        QuantileRegressor(quantile).fit([[0], [1]], [0, 1])
