"""Layers: each knows its own step forward, and the chain rule for that step.

`forward` takes a batch X, one example per row, and remembers what `backward` will need.
`backward` takes G, the gradient of the loss with respect to the layer's output. It stores the
gradient of each parameter, and returns the gradient with respect to X for the layer before.
"""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.settings import check_settings
from mlcourse_lib.models.validation import Array, Seed


class Parameter:
    """An array to be learned, and the gradient of the loss with respect to it."""

    def __init__(self, value: ArrayLike) -> None:
        # Single precision halves the time, and its rounding is tiny beside a mini-batch's noise.
        self.value: Array = np.array(value, dtype=np.float32)
        self.grad: Array = np.zeros_like(self.value)


class Layer(ABC):
    """Subclass this, with a `forward` and a `backward`, to add a layer of your own."""

    @abstractmethod
    def forward(self, X: Array, training: bool = False) -> Array: ...

    @abstractmethod
    def backward(self, G: Array) -> Array: ...

    def parameters(self) -> list[Parameter]:
        return [value for value in vars(self).values() if isinstance(value, Parameter)]


def random_weights(shape: tuple[int, ...], gain: float = 2.0, random_state: Seed = None) -> Array:
    """Normal weights of variance gain / (inputs to each unit); the last axis counts the units.

    The signal then keeps its size from layer to layer, with gain 2 for ReLU and 1 for tanh.
    """
    check_settings(gain=gain)
    n_inputs = np.prod(shape[:-1])
    return np.random.default_rng(random_state).normal(0, np.sqrt(gain / n_inputs), shape)


class Dense(Layer):
    """XW + b, from (n, n_in) to (n, n_out). Each column of W is one neuron.

    >>> layer = Dense(2, 1)
    >>> layer.W.value[:] = [[3], [-1]]
    >>> layer.forward(np.array([[1.0, 2.0]]))
    array([[1.]])
    >>> layer.backward(np.array([[1.0]]))
    array([[ 3., -1.]])
    """

    def __init__(self, n_in: int, n_out: int, gain: float = 2.0, random_state: Seed = None) -> None:
        check_settings(n_in=n_in, n_out=n_out)
        self.W = Parameter(random_weights((n_in, n_out), gain, random_state))
        self.b = Parameter(np.zeros(n_out))

    def forward(self, X: Array, training: bool = False) -> Array:
        if X.shape[1:] != self.W.value.shape[:1]:
            raise ValueError(
                f"This Dense layer takes shape (n, {len(self.W.value)}), but got {X.shape}. "
                "Its n_in must match the layer before it, and images need a Flatten layer first."
            )
        self.X = X
        return X @ self.W.value + self.b.value

    def backward(self, G: Array) -> Array:
        self.W.grad = self.X.T @ G
        self.b.grad = G.sum(axis=0)
        return G @ self.W.value.T


class Dropout(Layer):
    """In training, zero each value with probability p, and divide the rest by 1 - p.

    Every value keeps its mean, so at prediction time the layer does nothing.

    >>> Dropout(0.5, random_state=0).forward(np.ones((1, 4)), training=True)
    array([[2., 0., 0., 0.]])
    """

    def __init__(self, p: float = 0.5, random_state: Seed = None) -> None:
        check_settings(p=p)
        self.p = p
        self.rng = np.random.default_rng(random_state)

    def forward(self, X: Array, training: bool = False) -> Array:
        self.mask = np.ones(X.shape, np.float32)
        if training:
            self.mask *= (self.rng.random(X.shape) >= self.p) / (1 - self.p)
        return X * self.mask

    def backward(self, G: Array) -> Array:
        return G * self.mask


class Sequential(Layer):
    """A network: its layers in order going forward, and in reverse going back.

    >>> net = Sequential(Dense(3, 5), Dropout(0.2), Dense(5, 2))
    >>> net.forward(np.ones((10, 3))).shape
    (10, 2)
    >>> sum(parameter.value.size for parameter in net.parameters())
    32
    """

    def __init__(self, *layers: Layer) -> None:
        for layer in layers:
            if not isinstance(layer, Layer):
                raise ValueError(
                    f"{layer!r} is not a layer. Write Sequential(Dense(2, 8), ReLU(), ...)."
                )
        if len(set(layers)) < len(layers):
            raise ValueError(
                "A layer remembers only its last input, so it cannot appear twice. "
                "Make a new one for each place."
            )
        self.layers = layers

    def forward(self, X: Array, training: bool = False) -> Array:
        for layer in self.layers:
            X = layer.forward(X, training)
        return X

    def backward(self, G: Array) -> Array:
        for layer in reversed(self.layers):
            G = layer.backward(G)
        return G

    def parameters(self) -> list[Parameter]:
        return [parameter for layer in self.layers for parameter in layer.parameters()]
