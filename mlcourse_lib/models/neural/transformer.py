"""The layers around attention, and the transformer that they make."""

import numpy as np

from mlcourse_lib.models.neural.activations import ReLU
from mlcourse_lib.models.neural.attention import SelfAttention
from mlcourse_lib.models.neural.layers import Dense, Layer, Parameter, Sequential
from mlcourse_lib.models.settings import check_settings
from mlcourse_lib.models.validation import Array, Seed


class Embedding(Layer):
    """A learned row of E for each token, from (n, T) whole numbers to (n, T, width).

    >>> Embedding(n_tokens=35, width=8).forward(np.array([[3, 0, 3]])).shape
    (1, 3, 8)
    """

    def __init__(self, n_tokens: int, width: int, random_state: Seed = None) -> None:
        check_settings(n_tokens=n_tokens, width=width)
        self.E = Parameter(np.random.default_rng(random_state).normal(0, 0.3, (n_tokens, width)))

    def forward(self, X: Array, training: bool = False) -> Array:
        if X.ndim != 2 or X.size == 0 or X.min() <= -0.5 or X.max() >= len(self.E.value) - 0.5:
            raise ValueError(
                f"This layer takes tokens from 0 to {len(self.E.value) - 1}, with shape (n, T). "
                "For one sequence, use tokens[None]."
            )
        self.tokens = np.rint(X).astype(int)  # `train_epoch` hands every input over as floats
        return self.E.value[self.tokens]

    def backward(self, G: Array) -> Array:
        one_hot = np.equal.outer(self.tokens, np.arange(len(self.E.value)))
        self.E.grad = np.tensordot(one_hot, G, axes=([0, 1], [0, 1]))
        return np.zeros(self.tokens.shape, G.dtype)  # a token cannot be nudged


class Positions(Layer):
    """Adds a learned vector P[t] at position t, in sequences of up to `context` positions."""

    def __init__(self, context: int, width: int, random_state: Seed = None) -> None:
        check_settings(context=context, width=width)
        self.P = Parameter(np.random.default_rng(random_state).normal(0, 0.3, (context, width)))

    def forward(self, X: Array, training: bool = False) -> Array:
        T, context = X.shape[1], len(self.P.value)
        if context < T:
            raise ValueError(f"This network reads at most {context} tokens at once, but got {T}.")
        return X + self.P.value[:T]

    def backward(self, G: Array) -> Array:
        self.P.grad = np.zeros_like(self.P.value)
        self.P.grad[: G.shape[1]] = G.sum(axis=0)
        return G


class LayerNorm(Layer):
    """Standardise each position's own vector, then apply a learned scale gamma and shift beta.

    >>> LayerNorm(width=2).forward(np.array([[[1.0, 7.0]]])).round(3)
    array([[[-1.,  1.]]])
    """

    def __init__(self, width: int) -> None:
        check_settings(width=width)
        self.gamma, self.beta = Parameter(np.ones(width)), Parameter(np.zeros(width))

    def forward(self, X: Array, training: bool = False) -> Array:
        centred = X - X.mean(axis=-1, keepdims=True)
        self.sigma = np.sqrt(np.mean(centred**2, axis=-1, keepdims=True) + 1e-5)
        self.X_hat = centred / self.sigma
        return self.gamma.value * self.X_hat + self.beta.value

    def backward(self, G: Array) -> Array:
        leading = tuple(range(G.ndim - 1))
        self.gamma.grad, self.beta.grad = np.sum(G * self.X_hat, leading), G.sum(leading)
        G = G * self.gamma.value
        through_mean = G.mean(axis=-1, keepdims=True)
        through_sigma = self.X_hat * np.mean(G * self.X_hat, axis=-1, keepdims=True)
        return (G - through_mean - through_sigma) / self.sigma


class Residual(Sequential):
    """X + f(X), where f is the given layers in order. They learn a correction to X."""

    def forward(self, X: Array, training: bool = False) -> Array:
        return X + super().forward(X, training)

    def backward(self, G: Array) -> Array:
        return G + super().backward(G)


class EachPosition(Sequential):
    """Runs layers that expect a table on sequences, with each position as a row of its own."""

    def forward(self, X: Array, training: bool = False) -> Array:
        n, T, _ = X.shape
        return super().forward(X.reshape(n * T, -1), training).reshape(n, T, -1)

    def backward(self, G: Array) -> Array:
        n, T, _ = G.shape
        return super().backward(G.reshape(n * T, -1)).reshape(n, T, -1)


def transformer_block(width: int, n_heads: int, causal: bool, rng: Seed) -> Sequential:
    """Self-attention, then a feed-forward network, each in a pre-norm residual connection."""
    attention = SelfAttention(width, n_heads, causal, rng)
    widen = Dense(width, 4 * width, random_state=rng)
    narrow = Dense(4 * width, width, gain=0.1, random_state=rng)
    return Sequential(
        Residual(LayerNorm(width), attention),
        Residual(LayerNorm(width), EachPosition(widen, ReLU(), narrow)),
    )


class LanguageModel(Sequential):
    """A transformer, from (n, T) tokens to (n, T, n_tokens) scores for the token after each.

    T may be anything up to `context`. Train it with `train_epoch` and `next_token_loss`.

    >>> net = LanguageModel(n_tokens=35, context=16, width=8, n_heads=2, n_blocks=1)
    >>> net.forward(np.array([[4, 0, 7]])).shape
    (1, 3, 35)
    """

    def __init__(
        self,
        n_tokens: int,
        context: int = 32,
        width: int = 64,
        n_heads: int = 4,
        n_blocks: int = 2,
        causal: bool = True,
        random_state: Seed = None,
    ) -> None:
        check_settings(n_blocks=n_blocks)
        rng = np.random.default_rng(random_state)
        self.context = context
        super().__init__(
            Embedding(n_tokens, width, rng),
            Positions(context, width, rng),
            *(transformer_block(width, n_heads, causal, rng) for _ in range(n_blocks)),
            LayerNorm(width),
            EachPosition(Dense(width, n_tokens, gain=0.1, random_state=rng)),
        )
