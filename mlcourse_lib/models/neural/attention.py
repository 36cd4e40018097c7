"""Attention: a kernel smoother whose idea of "near" is learned.

A batch of sequences has shape (n, T, d): n sequences, T positions, d numbers at each position.
"""

import numpy as np

from mlcourse_lib.models.neural.layers import Layer, Parameter, random_weights
from mlcourse_lib.models.neural.losses import softmax
from mlcourse_lib.models.settings import check_settings
from mlcourse_lib.models.validation import Array, Seed


def attention_weights(Q: Array, K: Array, causal: bool = False) -> Array:
    """A = softmax(Q K' / sqrt(d_k)): row t holds the weights that query t gives to the keys.

    Q and K have one row of d_k numbers for each position, and may have batch axes in front.
    If `causal`, no position gives weight to a later one. The output of attention is A @ V.

    >>> attention_weights(np.zeros((2, 4)), np.ones((2, 4)), causal=True)
    array([[1. , 0. ],
           [0.5, 0.5]])
    """
    S = Q @ K.mT / K.shape[-1] ** 0.5
    if causal:
        S = np.where(np.tri(S.shape[-2], S.shape[-1]) == 1, S, -np.inf)
    return softmax(S)


def attention_backward(G: Array, Q: Array, K: Array, V: Array, A: Array) -> tuple[Array, ...]:
    """The gradients at Q, K and V, from the gradient G at the output A @ V."""
    G_A = G @ V.mT  # .mT transposes the last two axes, and leaves batch axes alone
    G_S = A * (G_A - np.sum(A * G_A, axis=-1, keepdims=True))
    sqrt_d_k = K.shape[-1] ** 0.5
    return G_S @ K / sqrt_d_k, G_S.mT @ Q / sqrt_d_k, A.mT @ G


def split_heads(X: Array, n_heads: int) -> Array:
    """(n, T, d) to (n, n_heads, T, d / n_heads). Each head gets a block of adjacent columns."""
    n, T, d = X.shape
    return X.reshape(n, T, n_heads, d // n_heads).swapaxes(1, 2)


def join_heads(X: Array) -> Array:
    """The inverse of `split_heads`."""
    n, n_heads, T, d_k = X.shape
    return X.swapaxes(1, 2).reshape(n, T, n_heads * d_k)


class Projection(Layer):
    """XW at every position, for a square W: a `Dense` layer for sequences, with no bias."""

    def __init__(self, width: int, random_state: Seed = None) -> None:
        self.W = Parameter(random_weights((width, width), 0.3, random_state))

    def forward(self, X: Array, training: bool = False) -> Array:
        width = len(self.W.value)
        if X.shape[2:] != (width,):
            raise ValueError(f"This layer takes shape (n, T, {width}), but got {X.shape}.")
        self.X = X
        return X @ self.W.value

    def backward(self, G: Array) -> Array:
        self.W.grad = np.tensordot(self.X, G, axes=([0, 1], [0, 1]))  # X'G, over all positions
        return G @ self.W.value.T


class SelfAttention(Layer):
    """Each position takes weighted means over its own sequence, one for each head.

    From (n, T, width) to the same shape. After `forward`, `A` holds the weights, with shape
    (n, n_heads, T, T).

    >>> layer = SelfAttention(width=8, n_heads=2)
    >>> layer.forward(np.ones((5, 3, 8))).shape, layer.A.shape
    ((5, 3, 8), (5, 2, 3, 3))
    """

    def __init__(
        self, width: int, n_heads: int = 1, causal: bool = True, random_state: Seed = None
    ) -> None:
        check_settings(width=width, n_heads=n_heads)
        if width % n_heads:
            raise ValueError(f"n_heads={n_heads} must divide width={width}: the heads share it.")
        rng = np.random.default_rng(random_state)
        self.n_heads, self.causal = n_heads, causal
        self.query, self.key, self.value, self.mix = (Projection(width, rng) for _ in range(4))

    def forward(self, X: Array, training: bool = False) -> Array:
        self.Q = split_heads(self.query.forward(X), self.n_heads)
        self.K = split_heads(self.key.forward(X), self.n_heads)
        self.V = split_heads(self.value.forward(X), self.n_heads)
        self.A = attention_weights(self.Q, self.K, self.causal)
        return self.mix.forward(join_heads(self.A @ self.V))

    def backward(self, G: Array) -> Array:
        G = split_heads(self.mix.backward(G), self.n_heads)
        G_Q, G_K, G_V = map(join_heads, attention_backward(G, self.Q, self.K, self.V, self.A))
        return self.query.backward(G_Q) + self.key.backward(G_K) + self.value.backward(G_V)

    def parameters(self) -> list[Parameter]:
        return [self.query.W, self.key.W, self.value.W, self.mix.W]
