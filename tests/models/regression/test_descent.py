from functools import partial

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn import preprocessing

from mlcourse_lib import models


@pytest.fixture(params=range(5))
def problem(request):
    rng = np.random.default_rng(request.param)
    return models.add_ones(rng.normal(size=(40, 3))), rng.normal(size=40)


def test_gradient_matches_finite_differences(problem):
    w = np.arange(4.0)
    numeric = approx_fprime(w, partial(models.cost, *problem))
    np.testing.assert_allclose(models.cost_gradient(*problem, w), numeric, atol=1e-5)


def test_descent_converges_just_below_two_over_l_and_diverges_above(problem):
    gradient, limit = partial(models.cost_gradient, *problem), 2 / models.curvatures(problem[0])[-1]
    path = models.gradient_descent(gradient, np.zeros(4), 0.95 * limit, 10_000, tol=1e-10)
    assert len(path) < 1000
    np.testing.assert_allclose(path[-1], np.linalg.lstsq(*problem)[0], atol=1e-8)
    with pytest.raises(models.ConvergenceError, match="smaller than"):
        models.gradient_descent(gradient, np.zeros(4), 1.05 * limit, 10_000)


def test_one_batch_of_all_rows_is_plain_descent(problem):
    plain = models.gradient_descent(partial(models.cost_gradient, *problem), np.zeros(4), 0.1, 5)
    np.testing.assert_allclose(models.minibatch_descent(*problem, 0.1, 40, 5), plain, atol=1e-12)


def test_an_epoch_visits_every_row_once():
    path = models.minibatch_descent(np.eye(7), np.ones(7), 0.1, 3, epochs=1, random_state=0)
    assert (np.diff(path, axis=0) != 0).sum(axis=0).tolist() == [1] * 7


def test_scaler_agrees_with_scikit_learn_constant_columns_included(problem):
    X = problem[0] * [0.1, 1, 1e6, 1e-6]
    expected = preprocessing.StandardScaler().fit(X).transform(X + 1)
    np.testing.assert_allclose(models.StandardScaler().fit(X).transform(X + 1), expected)
