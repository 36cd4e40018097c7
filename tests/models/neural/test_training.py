import numpy as np
import pytest
from numpy.testing import assert_allclose

from mlcourse_lib.models import (
    SGD,
    ConvergenceError,
    Dense,
    backpropagate,
    dense_network,
    network_output,
    numerical_gradient,
    squared_distance_loss,
    train_epoch,
)

X = np.random.default_rng(0).normal(size=(10, 3))
Y = X[:, :2] ** 2


def test_the_penalised_gradient_matches_finite_differences_and_spares_biases():
    net = dense_network([3, 4, 2], "tanh", random_state=0)
    for w in net.parameters():
        w.value = w.value.astype(float) + 0.1

    def objective(lam=0.3):
        return backpropagate(net, squared_distance_loss, X, Y, lam)

    squares = sum(np.sum(layer.W.value**2) for layer in net.layers[::2])
    assert objective() - objective(0) == pytest.approx(0.3 * squares)
    for w in net.parameters():
        expected = numerical_gradient(objective, w.value)
        objective()
        assert_allclose(w.grad, expected, atol=1e-7)


def test_an_epoch_uses_each_example_once():
    seen = []

    def recording(output, y):
        seen.append(y.tolist())
        return float(y.mean()), np.zeros_like(output)

    net = Dense(3, 1)
    mean = train_epoch(net, recording, SGD(net.parameters()), X, range(10), 4, random_state=0)
    order = sum(seen, [])
    assert [len(batch) for batch in seen] == [4, 4, 2]
    assert order != sorted(order) == list(range(10))
    assert mean == pytest.approx(4.5)


@pytest.mark.filterwarnings("error")
def test_a_diverging_network_gets_advice_and_no_warnings():
    net = dense_network([3, 20, 2], "tanh", random_state=0)
    with pytest.raises(ConvergenceError, match="smaller than eta=50"):
        for _ in range(5):
            train_epoch(net, squared_distance_loss, SGD(net.parameters(), 50), X, Y, 1)


@pytest.mark.parametrize(
    ("inputs", "targets", "message"),
    [(X, Y[:5], "y has 5"), (X * np.nan, Y, "X holds NaN"), (X, Y * np.nan, "y holds NaN")],
)
def test_bad_data_is_named(inputs, targets, message):
    net = Dense(3, 2)
    with pytest.raises(ValueError, match=message):
        train_epoch(net, squared_distance_loss, SGD(net.parameters()), inputs, targets)


def test_an_optimiser_left_over_from_an_earlier_network_is_refused():
    with pytest.raises(ValueError, match="another network"):
        train_epoch(Dense(3, 2), squared_distance_loss, SGD(Dense(3, 2).parameters()), X, Y)


def test_output_is_the_same_in_batches_and_has_no_dropout():
    net = dense_network([3, 8, 2], dropout=0.5, random_state=0)
    assert_allclose(network_output(net, X, batch_size=3), net.forward(X), atol=1e-5)
