import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import datasets, linear_model, neural_network

from mlcourse_lib.models import ConvergenceError, ConvergenceWarning, MLPClassifier

X, y = datasets.load_digits(return_X_y=True)
X = X / 16


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("activation", ["relu", "tanh", "logistic"])
def test_as_accurate_as_scikit_learn(activation):
    ours = MLPClassifier(32, activation, random_state=0)
    theirs = neural_network.MLPClassifier(
        (32,), activation, learning_rate_init=0.01, max_iter=50, random_state=0
    )
    scores = [model.fit(X[::2], y[::2]).score(X[1::2], y[1::2]) for model in (ours, theirs)]
    assert scores[0] > max(0.93, scores[1] - 0.02)


def test_with_no_hidden_layer_it_is_logistic_regression():
    ours = MLPClassifier((), lam=0.01, eta=0.05, epochs=300, random_state=0).fit(X[:200], y[:200])
    theirs = linear_model.LogisticRegression(C=1 / (2 * 200 * 0.01), tol=1e-8, max_iter=1000)
    assert_allclose(ours.predict_proba(X), theirs.fit(X[:200], y[:200]).predict_proba(X), atol=0.01)


def test_more_columns_than_rows_and_constant_columns():
    assert np.ptp(X[:20, 0]) == 0
    assert MLPClassifier(dropout=0.2, random_state=0).fit(X[:20], y[:20]).score(X[:20], y[:20]) == 1


@pytest.mark.parametrize(("scale", "eta"), [(1, 100), (1e6, 0.01)])
def test_a_fit_that_learns_nothing_warns(scale, eta):
    with pytest.warns(ConvergenceWarning, match="Standardise.*step size smaller"):
        MLPClassifier(eta=eta, epochs=3, random_state=0).fit(X * scale, y).predict(X)


def test_a_fit_that_overflows_raises():
    with pytest.raises(ConvergenceError, match="step size smaller"):
        MLPClassifier(eta=1e20, epochs=3, random_state=0).fit(X, y)


@pytest.mark.parametrize(
    "setting",
    [{"hidden_layer_sizes": (8, 0)}, {"activation": "swish"}, {"epochs": 0}, {"lam": -1}],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        MLPClassifier(**setting).fit(X, y)
