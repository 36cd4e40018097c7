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


def coordinate_descent(
    X: Array, y: Array, l1: float, l2: float = 0.0, start: Array | None = None, max_iter: int = 1000
) -> tuple[Array, Array]:
    """Minimise mean (y - X w)^2 + l1 |w|_1 + l2 |w|^2 on centred data, one weight at a time.

    Returns w, and the objective before and after each sweep.
    """
    n, d = X.shape
    w, history = np.zeros(d) if start is None else start.copy(), []
    variances = np.vecdot(X.T, X.T) / n  # 1 for a standardised column
    rounding = 1e-11 * np.sqrt(variances) * np.sqrt(y @ y / n)
    for sweep in range(max_iter + 1):
        residual, signs = y - X @ w, np.sign(w)
        history.append(residual @ residual / n + l1 * (signs @ w) + l2 * (w @ w))
        # When to stop: each pull is l1/2 times its weight's sign, or at 0, no larger than l1/2.
        pull = X.T @ residual / n - l2 * w
        unsettled = np.abs(pull - l1 / 2 * signs) > l1 / 2 * (w == 0) + rounding
        if not unsettled.any() or sweep == max_iter:
            break
        # The sweep: give each weight in turn its best value, with the others held still.
        for j in np.flatnonzero(unsettled | (w != 0)).tolist():  # the others would stay at 0
            x, old = X[:, j], w[j]
            z = x.dot(residual) / n + variances[j] * old  # fit what the other weights leave
            w[j] = soft_threshold(z, l1 / 2) / (variances[j] + l2)
            residual -= (w[j] - old) * x
        if np.count_nonzero(np.sign(w) != signs) <= np.count_nonzero(w) / 4:  # few signs changed
            w = skip_ahead(X, y, w, l1, l2)
    if unsettled.any():
        warn_unconverged("Coordinate descent", max_iter, ADVICE)
    return w, np.array(history)


def skip_ahead(X: Array, y: Array, w: Array, l1: float, l2: float) -> Array:
    """Where the sweeps are heading once the signs have settled. This only saves time.

    With the signs fixed, |w|_1 is linear, and a slope of zero is a linear equation. Walk to its
    solution. If a weight reaches 0 on the way, leave it there and solve again.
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
