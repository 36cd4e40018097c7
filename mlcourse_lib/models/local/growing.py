"""CART: make the cut that most lowers the squared error, and repeat on both sides.

The targets form a matrix Y. In regression it has one column, y. In classification it has a column
of zeros and ones for each class: their means are the classes' shares, and their squared error is
the node's size times its Gini impurity. So one algorithm serves both tasks.
"""

from collections import deque

import numpy as np

from mlcourse_lib.models.local.nodes import LEAF, TIE, Tree
from mlcourse_lib.models.validation import Array


def best_cut(X: Array, residuals: Array, min_leaf: int = 1) -> tuple[int, float] | None:
    """The feature j and threshold t of the best question "x_j <= t?", or None if none is allowed.

    `residuals` is Y minus its mean. If those left of a cut sum to s, those right of it sum to -s,
    and giving each side its own mean lowers the squared error by s^2 / n_left + s^2 / n_right.
    Of equally good cuts, the one with the fewest rows on its left wins, then the first feature.

    >>> best_cut(np.array([[1, 5], [2, 9], [3, 6]]), np.array([[-1.0], [2.0], [-1.0]]))
    (1, 7.5)
    """
    n, d = X.shape
    order, x = X.argsort(axis=0), np.sort(X, axis=0)
    n_left = np.arange(1.0, n)[:, None]
    n_right = n_left[::-1]
    gain = np.zeros((n - 1, d))  # for each cut (row) of each feature (column)
    for c in range(residuals.shape[1]):
        s = residuals[:, c][order[:-1]].cumsum(axis=0)
        gain += s * s
    gain *= n / (n_left * n_right)  # which is 1 / n_left + 1 / n_right
    gain[x[:-1] == x[1:]] = -1  # no threshold parts equal values
    if min_leaf > 1:
        gain[: min_leaf - 1] = gain[-(min_leaf - 1) :] = -1
    best = gain.max()
    if best < 0:
        return None
    i, j = divmod(int((gain >= best * (1 - TIE)).argmax()), d)
    below, above = x.item(i, j), x.item(i + 1, j)
    halfway = (below + above) / 2  # between adjacent floats, this can round up to `above`
    return j, halfway if halfway < above else below


def grow_tree(
    X: Array,
    Y: Array,
    max_depth: float = np.inf,
    min_split: int = 2,
    min_leaf: int = 1,
    max_features: int | None = None,
    rng: np.random.Generator | None = None,
) -> Tree:
    """Cut each node in turn, from the root down. With `rng`, each draws `max_features` features."""
    nodes, waiting = [], deque([(X, Y, 0)])
    while waiting:
        X, Y, depth = waiting.popleft()
        mean, residuals, loss = summarise(Y)
        cut = None
        if loss > 0 and len(X) >= min_split and depth < max_depth:
            if rng is None:
                cut = best_cut(X, residuals, min_leaf)
            else:
                cut = best_of_a_few(X, residuals, min_leaf, max_features or X.shape[1], rng)
        j, t = cut or (LEAF, 0.0)
        nodes.append((j, t, mean, len(X), loss, depth))
        if cut:
            left = X[:, j] <= t
            for side in (left, ~left):
                waiting.append((X.compress(side, axis=0), Y.compress(side, axis=0), depth + 1))
    return Tree(*map(np.array, zip(*nodes, strict=True)))


def summarise(Y: Array) -> tuple[Array, Array, float]:
    """The mean of Y, the residuals from it, and their sum of squares."""
    shifted = Y - Y[0]
    if not np.count_nonzero(shifted):  # equal targets, whose mean might be off by rounding
        return Y[0], shifted, 0.0
    offset = shifted.sum(axis=0) / len(Y)
    residuals = shifted - offset
    return Y[0] + offset, residuals, np.vdot(residuals, residuals)


def best_of_a_few(
    X: Array, residuals: Array, min_leaf: int, max_features: int, rng: np.random.Generator
) -> tuple[int, float] | None:
    """The best cut on `max_features` random features. It draws more only if none can be cut."""
    shuffled = rng.permutation(X.shape[1])
    for start in range(0, len(shuffled), max_features):
        drawn = shuffled[start : start + max_features]
        if cut := best_cut(X.take(drawn, axis=1), residuals, min_leaf):
            return drawn[cut[0]], cut[1]
    return None
