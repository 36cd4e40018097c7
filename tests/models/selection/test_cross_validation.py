import numpy as np
import pandas as pd
import pytest
from sklearn import datasets, linear_model, metrics
from sklearn import model_selection as oracle

from mlcourse_lib.models import (
    LeaveOneOut,
    LinearRegression,
    confusion_matrix,
    cross_val_score,
    learning_curve,
)
from mlcourse_lib.models.selection.metrics import SCORES

X, y = datasets.load_diabetes(return_X_y=True, scaled=False)


@pytest.mark.parametrize("scoring", [None, *sorted(set(SCORES) - {"accuracy"})])
def test_scores_are_scikit_learns(scoring):
    ours = cross_val_score(LinearRegression(), pd.DataFrame(X), pd.Series(y), scoring=scoring)
    theirs = oracle.cross_val_score(linear_model.LinearRegression(), X, y, scoring=scoring)
    np.testing.assert_allclose(ours, theirs)


def test_learning_curve_is_scikit_learns():
    ours = learning_curve(LinearRegression(), X, y, cv=4)
    theirs = oracle.learning_curve(linear_model.LinearRegression(), X, y, cv=4)
    for got, expected in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(got, expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cv": LeaveOneOut()}, "undefined on one row"),
        ({"cv": iter([])}, "no splits"),
        ({"cv": 2.5}, "whole number"),
        ({"scoring": "mse"}, "neg_mean_squared_error"),
    ],
)
def test_meaningless_requests_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        cross_val_score(LinearRegression(), X, y, **options)


@pytest.mark.parametrize("labels", [None, ["c", "a"], ["a", "z"]])
def test_confusion_matrix_is_scikit_learns(labels):
    rng = np.random.default_rng(0)
    truth, predicted = rng.choice(list("abc"), 50), rng.choice(list("abd"), 50)
    np.testing.assert_array_equal(
        confusion_matrix(truth, predicted, labels),
        metrics.confusion_matrix(truth, predicted, labels=labels),
    )


@pytest.mark.parametrize("predicted", [["0", "1"], [0.2, 0.9], [0]])
def test_confusion_matrix_refuses_what_are_not_matching_labels(predicted):
    with pytest.raises(ValueError, match="mixes types|fractions|one value for each"):
        confusion_matrix([0, 1], predicted)
