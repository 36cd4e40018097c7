"""A wrong gradient often still trains, only worse. So compare it with a slow, sure one."""

from collections.abc import Callable
from copy import deepcopy

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.neural.layers import Layer
from mlcourse_lib.models.validation import Array, as_numbers


def numerical_gradient(f: Callable[[], float], values: Array, h: float = 1e-6) -> Array:
    """(f(x + h) - f(x - h)) / 2h for each entry x of `values`, a float64 array that f reads.

    Each entry is nudged in place, and then put back.

    >>> w = np.array([1.0, 2.0])
    >>> numerical_gradient(lambda: w @ w, w).round(6)
    array([2., 4.])
    """
    if values.dtype != np.float64:
        raise ValueError(f"A nudge of {h:g} needs float64 values, but these are {values.dtype}.")
    gradient = np.zeros(values.shape)
    for index, x in np.ndenumerate(values):
        values[index] = x + h
        above = f()
        values[index] = x - h
        below = f()
        values[index] = x
        gradient[index] = (above - below) / (2 * h)
    return gradient


def gradient_error(layer: Layer, X: ArrayLike) -> float:
    """The worst relative error in `layer.backward`, over X and each parameter.

    Below 1e-6 is right. Use a few random inputs: each entry costs two forward passes, and at a
    kink (ReLU at 0, a tie in pooling) there is no gradient to find. The layer is not changed.

    >>> from mlcourse_lib.models import Dense
    >>> gradient_error(Dense(3, 2), [[1.0, -2.0, 0.5]]) < 1e-6
    True
    """
    layer, X = deepcopy(layer), as_numbers(X, "X").copy()
    for w in layer.parameters():
        w.value = w.value.astype(float)
    # Every pass runs on a fresh copy, so that dropout draws the same mask each time.
    trial = deepcopy(layer)
    # Not seed 0, which may have made X: a norm layer has no gradient to check if G equals X.
    G = np.random.default_rng(31415).normal(size=trial.forward(X, training=True).shape)
    claimed = [trial.backward(G), *(w.grad for w in trial.parameters())]

    def loss() -> float:
        """A loss whose gradient with respect to the output is G."""
        return float(np.sum(G * deepcopy(layer).forward(X, training=True)))

    inputs = [X, *(w.value for w in layer.parameters())]
    measured = [numerical_gradient(loss, values) for values in inputs]
    return float(np.max(list(map(_relative_error, claimed, measured))))


def _relative_error(claimed: Array, measured: Array) -> float:
    if claimed.shape != measured.shape:
        raise ValueError(
            f"backward gave a gradient of shape {claimed.shape} for values of shape "
            f"{measured.shape}. The two must match."
        )
    size = np.linalg.norm(claimed) + np.linalg.norm(measured)
    return float(np.linalg.norm(claimed - measured) / (size + 1e-12))
