"""Layers for images. A batch of images has shape (n, height, width, channels)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mlcourse_lib.models.neural.layers import Layer, Parameter, random_weights
from mlcourse_lib.models.settings import check_settings
from mlcourse_lib.models.validation import Array, Seed


def image_patches(X: Array, size: int) -> Array:
    """Every size by size patch, unrolled, so that a convolution is one matrix product.

    The shape is (n, height - size + 1, width - size + 1, size * size * channels).

    >>> image_patches(np.arange(6).reshape(1, 2, 3, 1), 2)[0, 0]
    array([[0, 1, 3, 4],
           [1, 2, 4, 5]])
    """
    windows = sliding_window_view(X, (size, size, X.shape[3]), axis=(1, 2, 3))
    return windows.reshape(*windows.shape[:3], -1)


class Conv2D(Layer):
    """One small dense layer, applied to every patch of the image, with stride 1 and no padding.

    W is (size, size, n_in, n_out), and each side of the image shrinks by size - 1. As in other
    deep-learning libraries, the filter is not flipped.

    >>> Conv2D(1, 8, size=5).forward(np.ones((10, 28, 28, 1))).shape
    (10, 24, 24, 8)
    """

    def __init__(
        self, n_in: int, n_out: int, size: int = 3, gain: float = 2.0, random_state: Seed = None
    ) -> None:
        check_settings(n_in=n_in, n_out=n_out, size=size)
        self.W = Parameter(random_weights((size, size, n_in, n_out), gain, random_state))
        self.b = Parameter(np.zeros(n_out))

    def forward(self, X: Array, training: bool = False) -> Array:
        size, _, n_in, n_out = self.W.value.shape
        _require_images(X, size)
        if X.shape[3] != n_in:
            raise ValueError(f"This Conv2D takes {n_in} channels, but got shape {X.shape}.")
        patches = image_patches(X, size)
        self.shape, self.rows = X.shape, patches.reshape(-1, patches.shape[3])
        Z = self.rows @ self.W.value.reshape(-1, n_out) + self.b.value
        return Z.reshape(*patches.shape[:3], n_out)

    def backward(self, G: Array) -> Array:
        n, height, width, n_out = G.shape
        G = G.reshape(-1, n_out)
        self.W.grad = (self.rows.T @ G).reshape(self.W.value.shape)
        self.b.grad = G.sum(axis=0)
        # A pixel lies in many patches, and collects a gradient from each.
        dX = np.zeros(self.shape, G.dtype)
        for i, j in np.ndindex(self.W.value.shape[:2]):
            share = G @ self.W.value[i, j].T
            dX[:, i : i + height, j : j + width] += share.reshape(n, height, width, -1)
        return dX


class MaxPool2D(Layer):
    """Keep the largest value in each size by size block. Its gradient goes back to that pixel.

    Rows and columns that do not fill a block are dropped. The first of tied pixels wins.

    >>> MaxPool2D().forward(np.arange(8.0).reshape(1, 2, 4, 1)).ravel()
    array([5., 7.])
    """

    def __init__(self, size: int = 2) -> None:
        check_settings(size=size)
        self.size = size

    def forward(self, X: Array, training: bool = False) -> Array:
        _require_images(X, self.size)
        self.shape, self.candidates = X.shape, np.stack(self._positions(X))
        self.largest = self.candidates.max(axis=0)
        return self.largest

    def backward(self, G: Array) -> Array:
        dX = np.zeros(self.shape, G.dtype)
        for values, gradient in zip(self.candidates, self._positions(dX), strict=True):
            won = G * (values == self.largest)
            gradient[...] = won
            G = G - won
        return dX

    def _positions(self, X: Array) -> list[Array]:
        """For each position within a block, a view of that pixel in all the blocks."""
        k = self.size
        height, width = X.shape[1] // k * k, X.shape[2] // k * k
        return [X[:, i:height:k, j:width:k] for i, j in np.ndindex(k, k)]


class Flatten(Layer):
    """Unroll each image into one row, ready for a Dense layer."""

    def forward(self, X: Array, training: bool = False) -> Array:
        self.shape = X.shape
        return X.reshape(len(X), -1)

    def backward(self, G: Array) -> Array:
        return G.reshape(self.shape)


def _require_images(X: Array, size: int) -> None:
    if X.ndim != 4:
        raise ValueError(
            f"Images must have shape (n, height, width, channels), but got {X.shape}. "
            "For rows of 784 grey pixels, use X.reshape(-1, 28, 28, 1)."
        )
    if min(X.shape[1:3]) < size:
        raise ValueError(
            f"A {size} by {size} window does not fit in images of {X.shape[1]} by {X.shape[2]}."
        )
