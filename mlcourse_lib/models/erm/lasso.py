"""The lasso and the elastic net, by coordinate descent.

Both minimise mean (y - X w)^2 + l1 |w|_1 + l2 |w|^2. With G = X'X/n + l2 I and c = X'y/n, that
is w'Gw - 2c'w + l1 |w|_1 plus a constant.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.columns import centre, column_scales
from mlcourse_lib.models.erm.coordinates import compress
from mlcourse_lib.models.erm.linear import PenalisedLeastSquares
from mlcourse_lib.models.erm.ridge import ridge_weights
from mlcourse_lib.models.validation import (
    Array,
    as_matrix,
    as_numbers,
    as_targets,
    not_converged,
    require_count,
    require_number,
)

TOLERANCE = 1e-11
ADVICE = (
    "Columns may be nearly dependent, as raw powers are: standardise X before taking powers, "
    "or raise lam or max_iter."
)


def soft_threshold(z: float, threshold: float) -> float:
    """Move z towards 0 by `threshold`, and stop at 0.

    >>> soft_threshold(-3.0, 1.0), soft_threshold(0.5, 1.0)
    (-2.0, 0.0)
    """
    if abs(z) <= threshold:
        return 0.0
    return z - threshold if z > 0 else z + threshold


def sweep(G: Array, c: Array, w: Array, l1: float) -> Array:
    """Set each weight in turn to its best value, given the others."""
    w = w.copy()
    for j, row in enumerate(G):
        w[j] = 0.0
        w[j] = soft_threshold(c[j] - row.dot(w), l1 / 2) / row[j]
    return w


def damped_solve(H: Array, b: Array) -> Array:
    """H^-1 b. Where H is singular the answer is long but finite, and points downhill."""
    damped = H.copy()
    damped.flat[:: len(H) + 1] *= 1 + 1e-13
    return np.linalg.solve(damped, b)


def solve_on_support(G: Array, c: Array, w: Array, l1: float) -> Array:
    """Jump to the best weights that keep the signs of w.

    Sweeps soon find the signs, then crawl if columns are correlated. With the signs fixed the
    objective is a quadratic. Walk to its minimum; if a weight reaches 0 first, drop it and go on.
    """
    w = w.copy()
    while (S := w.nonzero()[0]).size:
        step = damped_solve(G.take(S, 0).take(S, 1), (c - G @ w - l1 / 2 * np.sign(w))[S])
        shrinkage = -step / w[S]
        first = shrinkage.argmax()
        if shrinkage[first] < 1:
            w[S] += step
            break
        w[S] += step / shrinkage[first]
        w[S[first]] = 0.0
    return w


def settle(G: Array, c: Array, w: Array, l1: float) -> Array:
    """Sweep and jump, a few times at most, until no weight of 0 wants to move."""
    for _ in range(10):
        for _ in range(4):  # a sweep is cheaper than a jump that a wrong sign cuts short
            w = sweep(G, c, w, l1)
        w = solve_on_support(G, c, w, l1)
        if (np.abs(c - G @ w)[w == 0] <= l1 / 2).all():
            break
    return w


def coordinate_descent(
    X: Array, y: Array, l1: float, l2: float, start: Array, max_iter: int
) -> tuple[Array, Array]:
    """The minimising w (d) for centred X and y, and the objective before and after each round.

    At the minimum, the pull of the data on each weight balances the penalty's: it is l1/2 times
    the weight's sign, or for a weight of 0, at most l1/2 in size.
    """
    n, w, history = len(X), start.copy(), []
    scales, y_scale = column_scales(X), np.sqrt(y @ y / n)
    for _ in range(max_iter + 1):
        residual = y - X @ w
        history.append(residual @ residual / n + l1 * np.abs(w).sum() + l2 * w @ w)
        pull = X.T @ residual / n - l2 * w
        excess = (np.abs(pull - l1 / 2 * np.sign(w)) - l1 / 2 * (w == 0)) / scales
        # On nearly dependent columns, a looser test would pass fits that are far from the best.
        if excess.max() <= TOLERANCE * y_scale:
            return w, np.array(history)
        # Work on the weights in use and the zeros that most want to move: d may be huge.
        urgency = np.where(w == 0, excess, np.inf)
        chosen = (-urgency).argsort(kind="stable")[: 2 * np.count_nonzero(w) + 20]
        chosen = chosen[urgency[chosen] > 0]
        columns = X[:, chosen]
        G, c = columns.T @ columns / n + l2 * np.eye(len(chosen)), columns.T @ y / n
        w[chosen] = settle(G, c, w[chosen], l1)
    raise not_converged("Coordinate descent", max_iter, ADVICE)


def elastic_net_weights(
    X: Array, y: Array, l1: float, l2: float, start: Array, max_iter: int
) -> tuple[Array, Array]:
    """As `coordinate_descent`, but with no L1 penalty the answer has a formula."""
    require_count("max_iter", max_iter)
    if l1 > 0:
        return coordinate_descent(X, y, l1, l2, start, max_iter)
    w = ridge_weights(X, y, l2)
    return w, np.array([np.mean((y - X @ w) ** 2) + l2 * w @ w])


def lasso_path(
    X: ArrayLike, y: ArrayLike, lams: ArrayLike | None = None, max_iter: int = 200
) -> tuple[Array, Array, Array]:
    """The lasso at m penalties: lams (m), weights (m by d) and intercepts (m).

    By default, 100 penalties fall from the smallest that zeroes every weight to a thousandth of
    it. Each fit starts from the one before.

    >>> lams, coefs, intercepts = lasso_path([[-1], [1]], [-2, 2], lams=[4, 2, 1])
    >>> coefs.ravel().round(9)
    array([0. , 1. , 1.5])
    """
    X, x_mean = centre(as_matrix(X))
    y, y_mean = centre(as_targets(y, len(X)))
    if lams is None:
        lams = 2 * np.abs(X.T @ y).max() / len(X) * np.geomspace(1, 1e-3, 100)
    lams = as_numbers(lams, "lams").flatten()
    require_number("each of lams", float(lams.min()))
    X, y = compress(X, y)
    w, coefs = np.zeros(X.shape[1]), np.empty((len(lams), X.shape[1]))
    for k in np.argsort(-lams):
        coefs[k] = w = elastic_net_weights(X, y, lams[k], 0.0, w, max_iter)[0]
    return lams, coefs, y_mean - coefs @ x_mean


@dataclass(eq=False)
class Lasso(PenalisedLeastSquares):
    """Minimises mean (y - X w - b)^2 + lam |w|_1. scikit-learn's alpha is lam / 2.

    Learns `coef_` (d, with exact zeros), `intercept_` and `history_` (the objective by round).

    >>> Lasso(lam=1.0).fit([[1, 0], [-1, 0], [0, 1], [0, -1]], [3, -3, 0.5, -0.5]).coef_.round(9)
    array([2., 0.])
    """

    lam: float = 0.01
    max_iter: int = 200

    def _weights(self, X: Array, y: Array) -> Array:
        start = np.zeros(X.shape[1])
        w, self.history_ = elastic_net_weights(X, y, self.lam, 0.0, start, self.max_iter)
        return w


@dataclass(eq=False)
class ElasticNet(PenalisedLeastSquares):
    """Minimises mean (y - X w - b)^2 + lam (l1_ratio |w|_1 + (1 - l1_ratio) |w|^2).

    l1_ratio=1 is `Lasso(lam)` and l1_ratio=0 is `Ridge(lam)`. It learns what `Lasso` does.
    With r = l1_ratio, scikit-learn's alpha is lam (1 - r/2) and its l1_ratio is r / (2 - r).

    Copies of a column share their weight:

    >>> ElasticNet(lam=2.0).fit([[-1, -1], [1, 1]], [-2, 2]).coef_.round(9)
    array([0.5, 0.5])
    """

    lam: float = 0.01
    l1_ratio: float = 0.5
    max_iter: int = 200

    def _weights(self, X: Array, y: Array) -> Array:
        require_number("l1_ratio", self.l1_ratio, 0, 1)
        l1, l2 = self.lam * self.l1_ratio, self.lam * (1 - self.l1_ratio)
        w, self.history_ = elastic_net_weights(X, y, l1, l2, np.zeros(X.shape[1]), self.max_iter)
        return w
