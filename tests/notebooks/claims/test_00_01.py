import numpy as np
import pytest
from scipy import stats

from mlcourse_lib import models
from tests.notebooks.rerun import reruns, run


def test_ten_birds_give_over_80_per_cent_and_more_give_more():
    for r in reruns("00_welcome", "experience"):
        accuracy = dict(zip(r.sizes, r.accuracies, strict=True))
        assert accuracy[1] < accuracy[3] < 0.8 < accuracy[10] < 0.88 < accuracy[50]


def test_the_simulations_agree_with_the_probability_answers():
    for r in reruns("00_welcome", "experience probability_code"):
        assert r.rows == [[0.17], [pytest.approx(1 / 12, abs=0.01)]]


def test_noise_columns_lower_the_training_error_and_raise_the_test_error():
    for r in reruns("01_regression", "noise_columns", setup="opening summary"):
        train, test = np.transpose(r.errors)
        assert (np.diff(train) <= 1e-9).all()
        assert test[0] < test[25] < test[50]


def test_bedrooms_change_sign_when_the_area_is_held_fixed():
    r = run("01_regression", "opening summary")
    for seed in range(10):
        rows = np.random.default_rng(seed).permutation(len(r.y))[:1500]
        together = models.LinearRegression().fit(r.features[rows], r.y[rows]).coef_[1]
        alone = models.LinearRegression().fit(r.features[rows, 1:2], r.y[rows]).coef_[0]
        assert together < -5 and alone > 5


def test_qr_keeps_digits_that_the_normal_equation_loses():
    r = run("01_regression", "opening")
    for seed in range(10):
        area = np.random.default_rng(seed).choice(r.area, len(r.area))
        (normal,), (qr,) = run("01_regression", "qr_code", names=vars(r) | {"area": area}).rows
        assert qr < normal / 100


def test_the_suggested_rule_names_94_per_cent_of_the_penguins():
    r = run("00_welcome", "opening")
    assert np.mean(np.where(r.X[:, 1] > 206, 2, r.X[:, 0] > 44) == r.y) >= 0.94


def test_the_three_houses_give_the_numbers_that_are_worked_by_hand():
    x, y, guess = np.array([1.0, 2, 3]), np.array([3.0, 5, 13]), np.array([2.0, 3])
    X = models.add_ones(x)
    step = guess - 0.3 * models.cost_gradient(X, y, guess)
    assert step == pytest.approx([1.7, 2.8])
    assert [models.cost(X, y, w) for w in (guess, step)] == pytest.approx([2.83, 2.66], abs=0.005)
    likelihoods = [stats.norm.pdf(y, X @ w, 2).prod() for w in (guess, [-3, 5])]
    assert likelihoods == pytest.approx([0.00095, 0.0037], rel=0.015)

    line = stats.linregress(x, y)
    found = [line.intercept, line.slope, line.stderr, line.rvalue**2, line.pvalue]
    assert found == pytest.approx([-3, 5, 1.73, 0.89, 0.21], abs=0.005)


def test_area_keeps_its_unit_and_the_friends_intervals_are_as_quoted():
    r = run("01_regression", "opening summary intervals")
    assert np.array_equal(r.features[:, 0], r.area) and round(r.model.coef_[0]) == 77
    ((low, high),) = r.model.confidence_interval(r.friend)
    assert (high - low) / 2 / 1.96 == pytest.approx(1.1, abs=0.05)
    assert r.rows[0] == [250] and r.rows[2][1:] == [174, 327]


def test_the_two_intervals_of_the_three_houses():
    model = models.LinearRegression().fit([[1], [2], [3]], [3, 5, 13])
    assert model.confidence_interval([[3]])[0].round().tolist() == [12 - 28, 12 + 28]
    assert model.prediction_interval([[3]])[0].round().tolist() == [12 - 42, 12 + 42]
