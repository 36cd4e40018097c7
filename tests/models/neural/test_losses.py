import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special
from sklearn.metrics import log_loss

from mlcourse_lib.models import (
    numerical_gradient,
    softmax,
    softmax_cross_entropy,
    squared_distance_loss,
)

rng = np.random.default_rng(0)
Z, LABELS, TARGETS = rng.normal(size=(6, 3)), np.arange(6) % 3, rng.normal(size=(6, 3))


def test_values_agree_with_scipy_and_scikit_learn():
    P = special.softmax(Z, axis=1)
    assert_allclose(softmax(Z + 1000), P)
    assert softmax_cross_entropy(Z, LABELS)[0] == pytest.approx(log_loss(LABELS, P))


@pytest.mark.parametrize(
    ("loss", "y"), [(softmax_cross_entropy, LABELS), (squared_distance_loss, TARGETS)]
)
def test_gradient_matches_finite_differences(loss, y):
    assert_allclose(loss(Z, y)[1], numerical_gradient(lambda: loss(Z, y)[0], Z), atol=1e-8)


def test_a_confident_mistake_has_a_finite_loss():
    loss, G = softmax_cross_entropy(np.array([[5000, 0]], np.float32), np.array([1]))
    assert (loss, G.tolist()) == (5000, [[1, -1]])


@pytest.mark.parametrize("y", [LABELS + 1, LABELS - 1, LABELS / 2, np.eye(3, dtype=int)[LABELS]])
def test_labels_must_number_the_outputs(y):
    with pytest.raises(ValueError, match="from 0 to 2"):
        softmax_cross_entropy(Z, y)


def test_targets_are_never_broadcast():
    with pytest.raises(ValueError, match="reshape"):
        squared_distance_loss(np.ones((4, 1)), np.ones(4))
