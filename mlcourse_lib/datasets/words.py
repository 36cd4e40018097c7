"""Common English words as vectors, in which similar words point in similar directions."""

from collections.abc import Iterable
from difflib import get_close_matches

import numpy as np

from .credits import CREDITS
from .dataset import FILES


class WordVectors:
    """`vectors[i]` is the unit vector of `words[i]`. Look-ups ignore letter case."""

    def __init__(self, words: list[str], vectors: np.ndarray) -> None:
        self.words = words
        self.vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        self._rows = {word: row for row, word in enumerate(words)}

    def __contains__(self, word: str) -> bool:
        return word.strip().lower() in self._rows

    def __getitem__(self, word: str) -> np.ndarray:
        return self.vectors[self._row(word)].copy()

    def _row(self, word: str) -> int:
        plain = word.strip().lower()
        if plain not in self._rows:
            similar = get_close_matches(plain, self.words)
            advice = f" Similar spellings: {', '.join(similar)}." if similar else ""
            raise KeyError(f"{word!r} is not among these {len(self.words):,} words.{advice}")
        return self._rows[plain]

    def nearest(
        self, vector: np.ndarray, k: int = 5, exclude: Iterable[str] = ()
    ) -> dict[str, float]:
        """The k words closest in direction to `vector`, best first, each with its cosine."""
        length = np.linalg.norm(vector)
        if length == 0:
            raise ValueError("A vector of zeros has no direction, so no word is nearest to it.")
        cosines = self.vectors @ (vector / length).astype(self.vectors.dtype)
        excluded = {self._row(word) for word in exclude}
        best = [row for row in np.argsort(-cosines)[: k + len(excluded)] if row not in excluded]
        return {self.words[row]: round(float(cosines[row]), 3) for row in best[:k]}

    def analogy(self, a: str, b: str, c: str, k: int = 5) -> dict[str, float]:
        """a is to b as c is to what? The words nearest to b - a + c, other than those three."""
        return self.nearest(self[b] - self[a] + self[c], k, exclude=(a, b, c))

    def __repr__(self) -> str:
        n, d = self.vectors.shape
        return f"{n:,} words in {d} dimensions\n  {CREDITS['word_vectors']}"


def load_word_vectors() -> WordVectors:
    """8,000 common English words, in lower case and alphabetical order, each with 300 numbers.

    The vectors were learned from text on the web, and carry its stereotypes.
    """
    with np.load(FILES / "word_vectors.npz") as arrays:
        return WordVectors(arrays["words"].tolist(), arrays["vectors"].astype(np.float32))
