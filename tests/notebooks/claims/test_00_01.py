import numpy as np
import pytest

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
