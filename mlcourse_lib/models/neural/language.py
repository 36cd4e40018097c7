"""Text as examples for a network, and a network as a writer of text."""

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.neural.losses import softmax, softmax_cross_entropy
from mlcourse_lib.models.neural.transformer import LanguageModel
from mlcourse_lib.models.settings import check_settings
from mlcourse_lib.models.validation import Array, Seed


class Alphabet:
    """Numbers the characters of a text, in sorted order.

    >>> alphabet = Alphabet("banana")
    >>> alphabet.encode("nab"), alphabet.decode([1, 0, 2])
    (array([2, 0, 1]), 'ban')
    """

    def __init__(self, text: str) -> None:
        self.characters = "".join(sorted(set(text)))

    def __len__(self) -> int:
        return len(self.characters)

    def encode(self, text: str) -> Array:
        if unknown := set(text) - set(self.characters):
            raise ValueError(f"{min(unknown)!r} is not in the alphabet, {self.characters!r}.")
        return np.array([self.characters.index(character) for character in text], dtype=int)

    def decode(self, tokens: ArrayLike) -> str:
        return "".join(self.characters[token] for token in np.ravel(tokens))


def windows(tokens: Array, context: int) -> tuple[Array, Array]:
    """Cut a sequence into rows X of `context` tokens. y[i, t] is the token after X[i, t].

    >>> windows(np.arange(8), 3)
    (array([[0, 1, 2],
           [3, 4, 5]]), array([[1, 2, 3],
           [4, 5, 6]]))
    """
    check_settings(context=context)
    n = (len(tokens) - 1) // context
    if n < 1:
        raise ValueError(f"One window needs {context + 1} tokens, but there are {len(tokens)}.")
    X, y = tokens[: n * context], tokens[1 : n * context + 1]
    return X.reshape(n, context).copy(), y.reshape(n, context).copy()


def next_token_loss(Z: Array, y: Array) -> tuple[float, Array]:
    """`softmax_cross_entropy` with each position as an example. Z is (n, T, tokens), y (n, T)."""
    loss, G = softmax_cross_entropy(Z.reshape(-1, Z.shape[-1]), y.ravel())
    return loss, G.reshape(Z.shape)


def generate(
    net: LanguageModel,
    prompt: ArrayLike,
    length: int,
    temperature: float = 1.0,
    random_state: Seed = None,
) -> Array:
    """The `prompt` and `length` more tokens, each drawn from softmax(logits / temperature)."""
    check_settings(length=length, temperature=temperature)
    rng, tokens = np.random.default_rng(random_state), _as_tokens(prompt)
    for _ in range(length):
        logits = net.forward(np.array([tokens[-net.context :]]))[0, -1]
        p = softmax(logits.astype(float) / temperature)
        tokens.append(rng.choice(len(p), p=p))
    return np.array(tokens)


def _as_tokens(prompt: ArrayLike) -> list[int]:
    if isinstance(prompt, str) or np.size(prompt) == 0:
        raise ValueError("The prompt needs at least one token, as from alphabet.encode(text).")
    return list(np.ravel(prompt))
