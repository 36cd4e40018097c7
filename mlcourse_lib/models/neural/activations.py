"""Activation functions. Each acts on every entry alone, so its backward step is one product."""

import numpy as np
from scipy.special import expit

from mlcourse_lib.models.neural.layers import Layer
from mlcourse_lib.models.validation import Array


class ReLU(Layer):
    """max(x, 0), whose slope is 1 where x > 0, and 0 elsewhere.

    >>> ReLU().forward(np.array([[-2.0, 3.0]]))
    array([[0., 3.]])
    """

    def forward(self, X: Array, training: bool = False) -> Array:
        self.active = X > 0
        return np.maximum(X, np.zeros_like(X))  # numpy is slower with a plain 0

    def backward(self, G: Array) -> Array:
        return G * self.active


class Tanh(Layer):
    """a = tanh(x), between -1 and 1, whose slope is 1 - a^2."""

    def forward(self, X: Array, training: bool = False) -> Array:
        self.A = np.tanh(X)
        return self.A

    def backward(self, G: Array) -> Array:
        return G * (1 - self.A**2)


class Sigmoid(Layer):
    """a = 1 / (1 + exp(-x)), between 0 and 1, whose slope is a (1 - a)."""

    def forward(self, X: Array, training: bool = False) -> Array:
        self.A = expit(X)
        return self.A

    def backward(self, G: Array) -> Array:
        return G * self.A * (1 - self.A)
