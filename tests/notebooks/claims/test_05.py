import numpy as np
import pytest

from mlcourse_lib import models
from mlcourse_lib.datasets import synthetic
from tests.notebooks.rerun import reruns, run

LESSON = "05_deep_learning"


def test_only_a_network_with_activation_functions_finds_the_ring():
    for r in reruns(LESSON, "rings"):
        straight, bent = (int(ax.get_title().split()[3].rstrip("%")) for ax in r.axes)
        assert straight < 72 and bent > 98


def test_the_engine_agrees_with_finite_differences():
    r = run(LESSON, "value_class value_backward value_example")
    assert r.rows == [[13, 22, 6]]

    def f(u, v):
        shared = (u * v + u).relu()
        return shared * shared * v + shared

    for point in np.random.default_rng(0).normal(size=(20, 2)):
        u, v = map(r.Value, point)
        r.backward(f(u, v))
        measured = models.numerical_gradient(lambda p=point: f(*map(r.Value, p)).number, point)
        assert [u.grad, v.grad] == pytest.approx(measured, abs=1e-6)


def test_batch_normalisation_needs_its_running_means_for_one_row():
    r = run(LESSON, "batch_norm_class batch_norm_modes", names={"np": np})
    assert [row[1] for row in r.rows] == [-1.34, 1.34, 0, 0]


def test_zero_weights_learn_nothing():
    for r in reruns(LESSON, "cross_entropy two_layers gradient_check zero_start"):
        assert r.rows[0][1] == 2.3 and r.rows[1][1] < 0.1


@pytest.mark.slow
def test_dropout_narrows_the_gap_from_both_sides_and_barely_helps_accuracy():
    lesson = run(LESSON, "opening cross_entropy dropout_run")
    assert lesson.axes[0].lines[1].get_ydata().argmin() + 1 == 5
    gains = []
    for r in reruns(LESSON, "opening cross_entropy dropout_run", setup=None):
        (train, valid), (train_p, valid_p) = (
            [line.get_ydata() for line in ax.lines] for ax in r.axes
        )
        assert train_p[-1] > train[-1] and valid_p[-1] < valid[-1] and valid.argmin() < 15
        assert 0.4 < (valid_p[-1] - train_p[-1]) / (valid[-1] - train[-1]) < 0.72
        plain, dropped = (float(ax.get_title().split()[-1].rstrip("%")) for ax in r.axes)
        gains.append(dropped - plain)
    assert 0 < np.mean(gains) < 2


@pytest.mark.slow
def test_a_dense_network_ignores_the_order_of_pixels_and_loses_to_the_cnn():
    gaps = []
    cells, setup = "opening shuffled cnn_build cnn_train", "opening cross_entropy dropout_run"
    for r in reruns(LESSON, cells, setup=setup):
        gaps.append(r.accuracies["as written"] - r.accuracies["shuffled"])
        (cnn,) = r.rows[-1]
        assert cnn > 96.5 and cnn > 100 * r.accuracies["as written"] + 2.5
    assert abs(np.mean(gaps)) < 0.007


@pytest.mark.slow
def test_the_autoencoder_repairs_noise_and_holes():
    for r in reruns(LESSON, "opening autoencoder_build autoencoder_train", setup=None):
        for damaged in (r.noisy, r.holed):
            repaired = models.network_output(r.autoencoder, damaged)
            assert np.sum((repaired - r.X_valid) ** 2) < 0.8 * np.sum((damaged - r.X_valid) ** 2)


def epochs_to_learn(shape, sizes, activation, optimiser, seed, eta=0.01):
    """As in the playground: epochs until 97% of the validation points are right."""
    X, y = shape(600, random_state=seed)
    X, rng = models.StandardScaler().fit_transform(X), np.random.default_rng(seed)
    net = models.dense_network(sizes, activation, random_state=seed)
    rule = optimiser(net.parameters(), eta)
    for epoch in range(300):
        models.train_epoch(
            net, models.softmax_cross_entropy, rule, X[:300], y[:300], 30, random_state=rng
        )
        if np.mean(net.forward(X[300:]).argmax(axis=1) == y[300:]) >= 0.97:
            return epoch
    return np.inf


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 11))
def test_the_playgrounds_order_of_finishing(seed):
    def spiral(activation, optimiser, eta=0.01):
        return epochs_to_learn(synthetic.spirals, [2, 16, 16, 2], activation, optimiser, seed, eta)

    adam = spiral("tanh", models.Adam)
    assert spiral("relu", models.Adam) < adam < spiral("logistic", models.Adam)
    assert adam < spiral("tanh", models.Momentum) < spiral("tanh", models.SGD) == np.inf
    assert spiral("tanh", models.SGD, eta=0.1) < np.inf
    two, three = (
        epochs_to_learn(synthetic.circles, [2, width, 2], "tanh", models.Adam, seed)
        for width in (2, 3)
    )
    assert three < two == np.inf
