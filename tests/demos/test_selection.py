"""What lesson 03 tells the reader to see in each demo."""

import re

import numpy as np
import pytest
from sklearn import feature_selection, linear_model, model_selection, pipeline, preprocessing

from mlcourse_lib import datasets, models
from mlcourse_lib.demos import selection


def numbers(ax):
    return [float(text) for text in re.findall(r"\d+\.?\d*", ax.get_title().replace(",", ""))]


def test_a_small_test_set_is_noisy_and_a_small_training_set_is_worse():
    live, patients = selection.reshuffle(), datasets.load_diabetes()
    shuffle, share = live.controls
    for shuffle.value in (8, 18):
        X, X_test, y, y_test = models.train_test_split(
            patients.X, patients.y, test_size=0.3, random_state=shuffle.value
        )
        misses = linear_model.LinearRegression().fit(X, y).predict(X_test) - y_test
        assert numbers(live.axes[0]) == [133, round(np.mean(misses**2))]
    mean, spread = numbers(live.axes[1])
    share.value = 5
    assert numbers(live.axes[1])[1] > 2 * spread
    share.value = 90
    assert numbers(live.axes[1])[0] > 1.2 * mean


def test_the_winner_claims_too_much_unless_it_had_no_rivals():
    live = selection.winners_curse()
    claimed, real = live.axes[1].lines[:2]
    for live.controls[1].value, last_gap in [(30, 8.7), (1000, 0.5)]:
        gap = claimed.get_ydata() - real.get_ydata()
        assert abs(gap[0]) < 1
        assert gap[-1] == pytest.approx(last_gap, abs=0.3)


def test_folds_hold_out_every_reading_once_and_suffer_without_a_shuffle():
    live = selection.folds()
    fold, shuffled = live.controls
    held = []
    for fold.value in range(1, 6):
        held.extend(live.axes[0].lines[1].get_ydata())
    assert sorted(held) == sorted(datasets.load_motorcycle().y)
    assert numbers(live.axes[1]) == [541]
    shuffled.value = False
    assert numbers(live.axes[1]) == [709]


def test_the_leak_grows_with_the_noise_and_both_scores_match_scikit_learn():
    live = selection.leakage()
    leaky, honest = (line.get_ydata() for line in live.axes[1].lines[1:3])
    assert leaky[0] == honest[0] and leaky[-1] > 85
    assert np.mean(honest) == pytest.approx(50, abs=4)

    X, y = np.random.default_rng(0).normal(size=(50, 5000))[:, :2000], np.tile([-1, 1], 25)
    keep = feature_selection.SelectKBest(lambda X, y: abs(y @ X), k=20)
    ridge = linear_model.RidgeClassifier(alpha=4, fit_intercept=False)
    trials = [(ridge, keep.fit_transform(X, y)), (pipeline.make_pipeline(keep, ridge), X)]
    cv = model_selection.KFold(5)
    scores = [model_selection.cross_val_score(*trial, y, cv=cv).mean() for trial in trials]
    assert numbers(live.axes[0]) == pytest.approx(100 * np.array(scores))


def test_one_standard_error_halves_the_features_and_the_curve_matches_scikit_learn():
    live, patients = selection.validation_curve(), datasets.load_diabetes()
    X, _, y, _ = models.train_test_split(patients.X, patients.y, test_size=0.3, random_state=0)
    lam, error = live.axes[0].lines[1].get_xydata()[16]
    lasso = pipeline.make_pipeline(preprocessing.StandardScaler(), linear_model.Lasso(lam / 2))
    cv = models.KFold(10, shuffle=True, random_state=0).split(X)
    scores = model_selection.cross_val_score(lasso, X, y, cv=cv, scoring="neg_mean_squared_error")
    assert error == pytest.approx(-scores.mean(), rel=1e-4)
    allowance, shuffle = live.controls
    for shuffle.value in range(5):
        for allowance.value, features in [(0, 9), (1, 4)]:
            assert numbers(live.axes[1]) == [features]
