import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import preprocessing

from mlcourse_lib.models import PolynomialFeatures, Ridge, SplineTransformer
from tests.models.erm.problems import real


@pytest.mark.parametrize("settings", [{}, {"degree": 3, "include_bias": False}, {"degree": 0}])
def test_polynomials_match_scikit_learn(settings):
    X, _ = real("diabetes")
    ours, theirs = PolynomialFeatures(**settings), preprocessing.PolynomialFeatures(**settings)
    assert_allclose(ours.fit_transform(X), theirs.fit_transform(X), rtol=1e-14)
    assert_array_equal(ours.powers_, theirs.powers_)


@pytest.mark.parametrize(
    "settings", [{}, {"degree": 1, "n_knots": 2}, {"degree": 2, "n_knots": 7, "knots": "quantile"}]
)
def test_splines_match_scikit_learn_inside_and_outside_the_range(settings):
    X = real("tumours")[0][:, :5]
    queries = np.vstack([X, X[:9] * 5, -X[:9]])
    ours = SplineTransformer(**settings).fit(X).transform(queries)
    theirs = preprocessing.SplineTransformer(**settings).fit(X).transform(queries)
    assert_allclose(ours, theirs, atol=1e-12)


@pytest.mark.parametrize("degree", [0, 1, 3])
@pytest.mark.parametrize("sign", [1, -1])
def test_splines_on_tied_knots_still_sum_to_one(degree, sign):
    mostly_zero = sign * real("spam")[0][:, :1]
    basis = SplineTransformer(degree=degree, knots="quantile").fit_transform(mostly_zero)
    assert basis.min() >= -1e-15
    assert_allclose(basis.sum(axis=1), 1)


def test_splines_of_a_constant_are_zero():
    assert not SplineTransformer().fit(np.full((5, 1), 0.1)).transform([[0.1], [7]]).any()


def test_cubic_splines_reproduce_a_cubic():
    x = np.linspace(-2, 3, 40)
    basis = SplineTransformer().fit_transform(x[:, None])
    assert_allclose(Ridge(lam=0).fit(basis, x**3 - x).predict(basis), x**3 - x, atol=1e-10)


@pytest.mark.parametrize(
    ("model", "X", "message"),
    [
        (PolynomialFeatures(degree=10), np.ones((2, 100)), "lower degree"),
        (PolynomialFeatures(degree=40), [[1e10]], "overflow"),
        (PolynomialFeatures(degree=1.5), [[1]], "degree must be a whole number"),
        (SplineTransformer(n_knots=1), [[1]], "n_knots"),
        (SplineTransformer(n_knots=10**9), [[1]], "fewer features or knots"),
        (SplineTransformer(knots="even"), [[1]], "'uniform', 'quantile'"),
    ],
)
def test_impossible_requests_are_refused(model, X, message):
    with pytest.raises(ValueError, match=message):
        model.fit_transform(X)
