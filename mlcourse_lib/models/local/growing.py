"""CART: make the cut that most lowers the squared error, and repeat on both sides.

In classification the targets y have a column of zeros and ones for each class. Their means are the
classes' shares, and their squared error is the node's size times its Gini impurity. So one
algorithm serves both tasks.
"""

from collections import deque

import numpy as np

from mlcourse_lib.models.local.nodes import LEAF, TIE, Tree
from mlcourse_lib.models.validation import Array


def best_cut(X: Array, residuals: Array, min_leaf: int = 1) -> tuple[int, float] | None:
    """The feature j and threshold t of the best question "x_j <= t?", or None if none is allowed.

    `residuals` is y minus its mean. If those left of a cut sum to s, those right of it sum to -s,
    and giving each side its own mean lowers the squared error by s^2 / n_left + s^2 / n_right.
    Of equally good cuts, the one with the fewest rows on its left wins, then the first feature.

    >>> best_cut(np.array([[1, 5], [2, 9], [3, 6]]), np.array([-1.0, 2.0, -1.0]))
    (1, 7.5)
    """
    n, d = X.shape
    order, x = X.argsort(axis=0), np.sort(X, axis=0)
    if residuals.ndim == 1:  # s has a row for each cut, and a column for each feature
        s_squared = residuals[order[:-1]].cumsum(axis=0) ** 2
    else:
        s_squared = sum(r[order[:-1]].cumsum(axis=0) ** 2 for r in residuals.T)  # over the classes
    n_left = np.arange(1.0, n)[:, None]
    n_right = n_left[::-1]
    gain = s_squared * (1 / n_left + 1 / n_right)
    gain[x[:-1] == x[1:]] = -1  # no threshold parts equal values
    if min_leaf > 1:
        gain[: min_leaf - 1] = gain[-(min_leaf - 1) :] = -1
    best = gain.item(gain.argmax())
    if best < 0:
        return None
    i, j = divmod(int((gain >= best * (1 - TIE)).argmax()), d)  # the first cut that is as good
    below, above = x.item(i, j), x.item(i + 1, j)
    halfway = (below + above) / 2  # between adjacent floats, this can round up to `above`
    return j, halfway if halfway < above else below


def grow_tree(
    X: Array,
    y: Array,
    max_depth: float = np.inf,
    min_split: int = 2,
    min_leaf: int = 1,
    max_features: int | None = None,
    rng: np.random.Generator | None = None,
) -> Tree:
    """Cut each node in turn, from the root down. With `rng`, each draws `max_features` features."""
    nodes, waiting = [], deque([(X, y, 0)])
    while waiting:
        X, y, depth = waiting.popleft()
        n, mean, loss, cut = len(y), y[0], 0.0, None
        if n > 1 and np.count_nonzero(y != y[0]):  # equal targets have nothing left to explain
            mean = y.sum(axis=0) / n
            residuals = y - mean
            loss = np.vdot(residuals, residuals)
            if n >= min_split and depth < max_depth:
                if rng is None:
                    cut = best_cut(X, residuals, min_leaf)
                else:
                    cut = best_of_a_few(X, residuals, min_leaf, max_features or X.shape[1], rng)
        j, t = cut or (LEAF, 0.0)
        nodes.append((j, t, mean, n, loss, depth))
        if cut:
            left = X[:, j] <= t
            for side in (left, ~left):
                waiting.append((X.compress(side, axis=0), y[side], depth + 1))
    return Tree(*map(np.array, zip(*nodes, strict=True)))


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
