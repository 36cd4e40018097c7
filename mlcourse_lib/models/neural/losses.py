"""Where the backward pass starts: each loss returns its value, and its gradient."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from mlcourse_lib.models.validation import Array

NetworkLoss: TypeAlias = Callable[[Array, Array], tuple[float, Array]]


def log_softmax(Z: Array) -> Array:
    """The logarithm of `softmax`, finite even where the probability rounds to 0."""
    shifted = Z - Z.max(axis=-1, keepdims=True)  # changes no probability, and exp cannot overflow
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def softmax(Z: Array) -> Array:
    """Turn each row of scores into probabilities, exp(z_k) / sum_j exp(z_j).

    >>> softmax(np.array([[1000.0, 1000.0], [0.0, np.log(3)]]))
    array([[0.5 , 0.5 ],
           [0.25, 0.75]])
    """
    return np.exp(log_softmax(Z))


def softmax_cross_entropy(Z: Array, y: Array) -> tuple[float, Array]:
    """The mean of -log P[i, y_i] for P = softmax(Z), and its gradient, (P - one_hot(y)) / n.

    Z is n by K, and y holds n whole numbers from 0 to K - 1.

    >>> loss, G = softmax_cross_entropy(np.zeros((1, 2)), np.array([1]))
    >>> round(loss, 3), G
    (0.693, array([[ 0.5, -0.5]]))
    """
    n, K = Z.shape
    if y.shape != (n,) or y.dtype.kind not in "iu" or y.min() < 0 or y.max() >= K:
        raise ValueError(
            f"The network has {K} outputs, so y must hold one integer from 0 to {K - 1} for each "
            "example. np.unique(y, return_inverse=True)[1] numbers the classes."
        )
    log_P = log_softmax(Z)
    one_hot = y[:, None] == np.arange(K)
    return float(-log_P[one_hot].sum() / n), (np.exp(log_P) - one_hot) / n


def squared_distance_loss(output: Array, target: Array) -> tuple[float, Array]:
    """The mean over examples of ||output - target||^2, and its gradient, 2 (output - target) / n.

    >>> squared_distance_loss(np.array([[1.0, 2.0]]), np.zeros((1, 2)))
    (5.0, array([[2., 4.]]))
    """
    if output.shape != target.shape:
        raise ValueError(
            f"The targets must have the shape of the network's output, {output.shape}, but they "
            f"have {target.shape}. For a single output, use y.reshape(-1, 1)."
        )
    error = np.subtract(output, target, dtype=output.dtype)
    return float(np.sum(error**2) / len(error)), 2 * error / len(error)
