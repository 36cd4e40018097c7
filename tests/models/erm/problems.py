"""Raw real data, and awkward variations on it."""

from functools import cache

import numpy as np

from mlcourse_lib import datasets


@cache
def real(name):
    data = getattr(datasets, f"load_{name}")()
    return data.X, data.y


def with_copies_and_a_constant(X):
    return np.column_stack([X, X[:, :2], np.full(len(X), 0.1)])


def wide(n=25, d=200):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, d))
    return X, X[:, :3] @ [3, -2, 1] + rng.normal(size=n)


def messy(seed):
    """Any shape, with correlated columns in very different units, ties, copies and a constant."""
    rng = np.random.default_rng(seed)
    n, d = rng.integers(4, 50), rng.integers(2, 25)
    X = rng.normal(size=(n, d)) + rng.uniform(0, 3) * rng.normal(size=(n, 1))
    X = X.round() if seed % 2 else X
    y = X[:, 0] - X[:, 1] + rng.normal(size=n)
    return with_copies_and_a_constant((X + 5) * 10 ** rng.uniform(-2, 3, size=d)), y
