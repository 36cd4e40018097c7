"""Finds answers that are nearly identical. A person judges them: no score depends on this.

An answer is cut into n-grams of words, or of code tokens with the names taken out. Two answers are
similar when they share most of their n-grams, and those are too many for chance. N-grams from the
question, the lesson or the model solution do not count, and common ones count for less.
"""

import builtins
import keyword
import re
from collections.abc import Callable, Hashable, Mapping, Sequence, Set
from dataclasses import dataclass

import numpy as np
from scipy import sparse

WORD = re.compile(r"\w+")
PICTURE = re.compile(r"!\[[^\[\]\n]*\]\([^()\n]*\)|<img\s[^<>]*>")
CODE_TOKEN = re.compile(
    r"""\#.*|\"\"\"(?s:.*?)\"\"\"|'''(?s:.*?)'''"""  # comments and docstrings, which are dropped
    r"""|("[^"\n]*"|'[^'\n]*'|\.?\w+|\S)"""
)
FIXED_NAMES = {*keyword.kwlist, *dir(builtins), "np", "pd", "plt"}
RARE = 5  # students. An n-gram that more of them have counts for less, in proportion,
LEAST_WEIGHT = 0.4  # but never for less than this: a long program can be all common idioms.
ROWS_AT_ONCE = 500


def words(text: str) -> Sequence[Hashable]:
    """Splits prose into lower-case words, without its pictures."""
    return WORD.findall(PICTURE.sub("", text).casefold())


def code_tokens(code: str) -> Sequence[Hashable]:
    """Splits code into tokens. A variable becomes the distance to its last use, so names vanish."""
    tokens: list[Hashable] = []
    last_use: dict[str, int] = {}
    for token in filter(None, CODE_TOKEN.findall(code)):
        if token.isidentifier() and token not in FIXED_NAMES:
            distance = len(tokens) - last_use.get(token, -CODE.n)
            last_use[token] = len(tokens)
            tokens.append(distance if distance < CODE.n else 0)
        else:
            tokens.append("''" if token[0] in "'\"" else token)
    return tokens


@dataclass(frozen=True)
class SimilarityMeasure:
    """How to cut one kind of text into n-grams, and how many two answers must share."""

    split: Callable[[str], Sequence[Hashable]]
    n: int
    least_share: float
    """Of the longer answer's n-grams, the share that the other must have too."""
    least_ngrams: int

    def ngrams(self, text: str) -> set[int]:
        """Returns the hashes of a text's n-grams: all runs of `n` consecutive words or tokens."""
        parts = self.split(text)
        return set(map(hash, zip(*(parts[start:] for start in range(self.n)), strict=False)))


PROSE = SimilarityMeasure(words, n=3, least_share=0.55, least_ngrams=20)
CODE = SimilarityMeasure(code_tokens, n=8, least_share=0.75, least_ngrams=80)


@dataclass(frozen=True)
class SimilarPair:
    first: str
    second: str
    share: float


def find_similar(
    answers: Mapping[str, str], measure: SimilarityMeasure, known: Set[int] = frozenset()
) -> list[SimilarPair]:
    """Pairs each student with their closest match, if close enough. `known` n-grams are ignored."""
    columns: dict[int, int] = {}
    students: list[str] = []
    rows: list[list[int]] = []
    for student, text in sorted(answers.items()):
        if len(own := measure.ngrams(text) - known) >= measure.least_ngrams:
            students.append(student)
            rows.append([columns.setdefault(ngram, len(columns)) for ngram in own])
    if len(rows) < 2:
        return []
    sizes = np.array([len(row) for row in rows])
    has = sparse.csr_array((np.ones(sizes.sum()), np.concatenate(rows), np.r_[0, sizes.cumsum()]))
    rarity = sparse.diags_array(np.clip(RARE / has.sum(axis=0), LEAST_WEIGHT, 1))

    pairs = {}
    for start in range(0, len(rows), ROWS_AT_ONCE):
        some = slice(start, start + ROWS_AT_ONCE)
        share = (has[some] @ has.T).toarray() / np.maximum(sizes[some, None], sizes)
        share[(has[some] @ rarity @ has.T).toarray() < measure.least_ngrams] = 0
        np.fill_diagonal(share[:, some], 0)
        for row, closest in enumerate(share.argmax(axis=1)):
            if share[row, closest] >= measure.least_share:
                first, second = sorted((start + row, closest))
                pairs[first, second] = float(share[row, closest])
    return [SimilarPair(students[a], students[b], share) for (a, b), share in sorted(pairs.items())]
