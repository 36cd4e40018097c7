"""The lasso and the elastic net, by coordinate descent."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import LinearRegressor
from mlcourse_lib.models.columns import centre
from mlcourse_lib.models.erm.newton import damped_solve
from mlcourse_lib.models.settings import check_settings
from mlcourse_lib.models.validation import (
    Array,
    as_matrix,
    as_numbers,
    as_targets,
    warn_unconverged,
)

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


def coordinate_sweep(X: Array, y: Array, w: Array, l1: float, l2: float = 0.0) -> Array:
    """Give each weight in turn its best value, with the other weights held fixed.

    >>> coordinate_sweep(np.array([[1.0], [-1.0]]), np.array([3.0, -3.0]), np.zeros(1), l1=2)
    array([2.])
    """
    n, w, residual = len(X), w.copy(), y - X @ w
    for j, x in enumerate(X.T):
        residual += w[j] * x  # what the other weights leave unexplained
        w[j] = soft_threshold(x @ residual / n, l1 / 2) / (x @ x / n + l2)
        residual -= w[j] * x
    return w


def coordinate_descent(
    X: Array, y: Array, l1: float, l2: float = 0.0, start: Array | None = None, max_iter: int = 1000
) -> tuple[Array, Array]:
    """Minimise mean (y - X w)^2 + l1 |w|_1 + l2 |w|^2 on centred data, by repeated sweeps.

    Returns w, and the objective at the start and after each sweep.
    """
    path = [np.zeros(X.shape[1]) if start is None else start.copy()]
    while (improvable := can_improve(X, y, path[-1], l1, l2)).any() and len(path) <= max_iter:
        w = path[-1].copy()
        moving = improvable | (w != 0)  # the others, such as constant columns, would stay at 0
        w[moving] = coordinate_sweep(X[:, moving], y, w[moving], l1, l2)
        path.append(solve_on_support(X, y, w, l1, l2))
    if improvable.any():
        warn_unconverged("Coordinate descent", max_iter, ADVICE)
    return path[-1], np.array([objective(X, y, w, l1, l2) for w in path])


def objective(X: Array, y: Array, w: Array, l1: float, l2: float) -> float:
    return np.mean((y - X @ w) ** 2) + l1 * np.abs(w).sum() + l2 * (w @ w)


def can_improve(X: Array, y: Array, w: Array, l1: float, l2: float) -> Array:
    """Mark each weight that could lower the objective by moving on its own.

    `slope` is the derivative of the objective without its l1 term. At the minimum it equals
    -l1 sign(w_j) for a weight that is not 0, and lies between -l1 and l1 for a weight of 0.
    """
    slope = 2 * X.T @ (X @ w - y) / len(X) + 2 * l2 * w
    rounding = 2e-11 * np.sqrt(np.vecdot(X.T, X.T)) * np.linalg.norm(y) / len(X)
    return np.where(w == 0, np.abs(slope) - l1, np.abs(slope + l1 * np.sign(w))) > rounding


def solve_on_support(X: Array, y: Array, w: Array, l1: float, l2: float) -> Array:
    """Find the best values of the weights that are not 0, without changing their signs.

    On correlated columns, sweeps alone do not converge within `max_iter`. With the signs fixed,
    |w|_1 is linear, so a gradient of zero is a linear equation. Move towards its solution. If a
    weight reaches 0 on the way, leave it there and solve again.
    """
    used, w = np.flatnonzero(w), w.copy()
    X, v = X[:, used], w[used]
    H, c = X.T @ X / len(X) + l2 * np.eye(len(v)), X.T @ y / len(X)
    while (S := np.flatnonzero(v)).size:
        step = damped_solve(H[S][:, S], (c - H @ v - l1 / 2 * np.sign(v))[S])
        shrinkage = -step / v[S]
        v[S] += step / max(1, shrinkage.max())
        if shrinkage.max() < 1:
            break
        v[S[shrinkage.argmax()]] = 0.0
    w[used] = v
    return w


@dataclass(eq=False)
class Lasso(LinearRegressor):
    """Minimises mean (y - X w - b)^2 + lam |w|_1. scikit-learn's alpha is lam / 2.

    Learns `coef_` (w, with exact zeros), `intercept_` (b) and `history_` (the objective by sweep).

    >>> Lasso(lam=1.0).fit([[1, 0], [-1, 0], [0, 1], [0, -1]], [3, -3, 0.5, -0.5]).coef_.round(9)
    array([2., 0.])
    """

    lam: float = 0.01
    max_iter: int = 1000

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = self._training_data(X, y)
        (X, x_mean), (y, y_mean) = centre(np.asfortranarray(X)), centre(y)
        w, self.history_ = coordinate_descent(X, y, l1=self.lam, max_iter=self.max_iter)
        self.coef_, self.intercept_ = w, float(y_mean - x_mean @ w)
        return self


@dataclass(eq=False)
class ElasticNet(LinearRegressor):
    """Minimises mean (y - X w - b)^2 + lam (l1_ratio |w|_1 + (1 - l1_ratio) |w|^2).

    l1_ratio=1 is `Lasso(lam)` and l1_ratio=0 is `Ridge(lam)`. It learns what `Lasso` does.
    With r = l1_ratio, scikit-learn's alpha is lam (1 - r/2) and its l1_ratio is r / (2 - r).

    Copies of a column share their weight:

    >>> ElasticNet(lam=2.0).fit([[-1, -1], [1, 1]], [-2, 2]).coef_.round(9)
    array([0.5, 0.5])
    """

    lam: float = 0.01
    l1_ratio: float = 0.5
    max_iter: int = 1000

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = self._training_data(X, y)
        (X, x_mean), (y, y_mean) = centre(np.asfortranarray(X)), centre(y)
        l1, l2 = self.lam * self.l1_ratio, self.lam * (1 - self.l1_ratio)
        w, self.history_ = coordinate_descent(X, y, l1, l2, max_iter=self.max_iter)
        self.coef_, self.intercept_ = w, float(y_mean - x_mean @ w)
        return self


def lasso_path(
    X: ArrayLike, y: ArrayLike, lams: ArrayLike | None = None, max_iter: int = 1000
) -> tuple[Array, Array, Array]:
    """The lasso at m penalties: lams (m), weights (m by d) and intercepts (m).

    By default, 100 penalties fall from the smallest that zeroes every weight to a thousandth of
    it. Each fit starts from the one before.

    >>> lams, coefs, intercepts = lasso_path([[-1], [1]], [-2, 2], lams=[4, 2, 1])
    >>> coefs.ravel().round(9)
    array([0. , 1. , 1.5])
    """
    X, x_mean = centre(np.asfortranarray(as_matrix(X)))
    y, y_mean = centre(as_targets(y, len(X)))
    if lams is None:
        lams = 2 * np.abs(X.T @ y).max() / len(X) * np.geomspace(1, 1e-3, 100)
    lams = as_numbers(lams, "lams").flatten()
    check_settings(lam=float(lams.min()), max_iter=max_iter)
    w, coefs = np.zeros(X.shape[1]), np.empty((len(lams), X.shape[1]))
    for k in np.argsort(-lams):
        coefs[k] = w = coordinate_descent(X, y, lams[k], start=w, max_iter=max_iter)[0]
    return lams, coefs, y_mean - coefs @ x_mean
