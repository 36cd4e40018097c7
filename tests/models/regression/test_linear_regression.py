from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn import linear_model

from mlcourse_lib.datasets import load_ames
from mlcourse_lib.models import LinearRegression, least_squares


def exact_least_squares(X, y):
    """The normal equation in rational arithmetic, by Gauss-Jordan elimination."""
    A = np.vectorize(Fraction, otypes=[object])(np.column_stack([np.ones(len(y)), X, y]))
    system = A[:, :-1].T @ A
    for i in range(len(system)):
        system[i] = system[i] / system[i, i]
        for other in set(range(len(system))) - {i}:
            system[other] = system[other] - system[other, i] * system[i]
    return system[:, -1].astype(float)


def test_tests_and_intervals_agree_with_statsmodels_on_raw_houses():
    houses = load_ames()
    model = LinearRegression().fit(houses.X, houses.y)
    ours, theirs = model.summary(), sm.OLS(houses.y, sm.add_constant(houses.X)).fit()
    np.testing.assert_allclose(ours.coef, theirs.params, rtol=1e-7)
    np.testing.assert_allclose(ours.stderr, theirs.bse, rtol=1e-7)
    np.testing.assert_allclose(ours.t, theirs.tvalues, rtol=1e-7)
    np.testing.assert_allclose(ours.p, theirs.pvalues, atol=1e-9)
    np.testing.assert_allclose([ours.r2, ours.f], [theirs.rsquared, theirs.fvalue])
    bounds = theirs.get_prediction(sm.add_constant(houses.X)[:9])
    np.testing.assert_allclose(model.confidence_interval(houses.X[:9]), bounds.conf_int())
    np.testing.assert_allclose(
        model.prediction_interval(houses.X[:9], 0.8), bounds.conf_int(obs=True, alpha=0.2)
    )


def test_f_test_on_useless_features_agrees_with_statsmodels():
    noise = np.random.default_rng(0).normal(size=(30, 4))
    X, y = noise[:, :3], noise[:, 3]
    expected = sm.OLS(y, sm.add_constant(X)).fit().f_pvalue
    assert LinearRegression().fit(X, y).summary().f_p == pytest.approx(expected)


def test_a_raw_polynomial_of_degree_ten_keeps_six_digits():
    rng = np.random.default_rng(0)
    x = rng.uniform(-9, -3, size=80)
    X, y = x[:, None] ** np.arange(1, 11), np.sin(x) + rng.normal(0, 0.01, size=80)
    model = LinearRegression().fit(X, y)
    np.testing.assert_allclose(model.summary().coef, exact_least_squares(X, y), rtol=1e-6)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("n", [4, 50])
def test_dependent_columns_give_the_shortest_least_squares_fit(seed, n):
    rng = np.random.default_rng(seed)
    base, y = rng.normal(size=(n, 5)), rng.normal(size=n)
    X = np.column_stack([base, base[:, 0], 1.8 * base[:, 1] + 32, np.full(n, 0.1), np.zeros(n)])
    shortest = np.linalg.pinv(X - X.mean(axis=0), rcond=1e-10) @ (y - y.mean())
    np.testing.assert_allclose(LinearRegression().fit(X, y).coef_, shortest, atol=1e-8)
    np.testing.assert_allclose(least_squares(X, y), np.linalg.pinv(X, rcond=1e-10) @ y, atol=1e-8)


def test_a_spare_column_among_columns_of_very_different_sizes_changes_no_prediction():
    rng = np.random.default_rng(0)
    x, y = rng.uniform(2, 60, size=100), rng.normal(size=100)
    X = x[:, None] ** np.arange(13)
    expected = np.polynomial.Legendre.fit(x, y, 12)(x)
    np.testing.assert_allclose(LinearRegression().fit(X, y).predict(X), expected, atol=1e-5)


def test_only_constant_features_predict_the_mean():
    assert LinearRegression().fit([[0.1]] * 3, [1, 2, 6]).predict([[5]]) == pytest.approx([3])


def test_without_an_intercept_it_agrees_with_scikit_learn():
    houses = load_ames()
    X = houses.columns("area", "bedrooms")
    expected = linear_model.LinearRegression(fit_intercept=False).fit(X, houses.y).coef_
    np.testing.assert_allclose(
        LinearRegression(fit_intercept=False).fit(X, houses.y).coef_, expected
    )


@pytest.mark.parametrize(
    ("X", "cause"), [([[0, 0], [1, 1], [2, 2], [4, 4]], "follow from"), (np.eye(4), "exact")]
)
def test_undefined_standard_errors_are_refused(X, cause):
    with pytest.raises(ValueError, match=cause):
        LinearRegression().fit(X, [1, 0, 3, 2]).summary()
