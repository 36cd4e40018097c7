import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.ndimage import maximum_filter
from scipy.signal import correlate

from mlcourse_lib.models import Conv2D, Dense, Dropout, MaxPool2D, ReLU, Sequential, dense_network


@pytest.mark.parametrize("size", [1, 2, 5])
def test_convolution_agrees_with_scipy(size):
    X = np.random.default_rng(size).normal(size=(2, 6, 7, 3))
    layer = Conv2D(3, 4, size, random_state=0)
    layer.b.value[:] = [1, 2, 3, 4]
    Z = layer.forward(X)
    for i, k in np.ndindex(2, 4):
        expected = correlate(X[i], layer.W.value[..., k].astype(float), "valid")[..., 0] + k + 1
        assert_allclose(Z[i, ..., k], expected, atol=1e-10)


def test_pooling_agrees_with_scipy_and_drops_the_remainder():
    X = np.random.default_rng(0).normal(size=(2, 7, 11, 3))
    assert_array_equal(MaxPool2D(3).forward(X), maximum_filter(X, (1, 3, 3, 1))[:, 1:6:3, 1:9:3])


def test_tied_pixels_pass_the_gradient_on_once():
    pool = MaxPool2D()
    pool.forward(np.array([0.0, 1, 1, 1]).reshape(1, 2, 2, 1))
    assert_array_equal(pool.backward(np.full((1, 1, 1, 1), 5.0)).ravel(), [0, 5, 0, 0])


def test_dropout_keeps_the_mean_and_rests_at_prediction_time():
    layer, X = Dropout(0.3, random_state=0), np.ones((300, 300))
    first = layer.forward(X, training=True)
    assert np.mean(first == 0) == pytest.approx(0.3, abs=0.01)
    assert first.mean() == pytest.approx(1, abs=0.01)
    assert not np.array_equal(first, layer.forward(X, training=True))
    assert_array_equal(layer.forward(X), X)


def test_starting_weights_keep_the_size_of_the_signal():
    X = np.random.default_rng(0).normal(size=(100, 200))
    assert 0.4 < dense_network([200] * 11, random_state=0).forward(X).std() < 2.5
    assert Conv2D(8, 50, 5, random_state=0).W.value.var() == pytest.approx(2 / 200, rel=0.05)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Dense(3, 2).forward(np.ones((5, 4))), r"takes shape \(n, 3\)"),
        (lambda: Dense(3, 2).forward(np.ones((5, 3, 3, 3))), "Flatten"),
        (lambda: Dense(3, 0), "n_out"),
        (lambda: Conv2D(1, 2).forward(np.ones((5, 784))), "reshape"),
        (lambda: Conv2D(1, 2).forward(np.ones((5, 4, 4, 3))), "1 channels"),
        (lambda: Conv2D(1, 2, 5).forward(np.ones((5, 4, 4, 1))), "does not fit"),
        (lambda: MaxPool2D().forward(np.ones((5, 1, 4, 1))), "does not fit"),
        (lambda: Dropout(1), "below 1"),
        (lambda: Dropout(50), "below 1"),
        (lambda: Sequential(Dense(1, 1), ReLU), "not a layer"),
        (lambda: Sequential([Dense(1, 1)]), "not a layer"),
        (lambda: Sequential(*[ReLU()] * 2), "twice"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
