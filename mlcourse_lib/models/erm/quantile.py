"""Quantile regression: the pinball loss is piecewise linear, so its fit is a linear program."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mlcourse_lib.models.columns import centre, column_scales
from mlcourse_lib.models.erm.coordinates import whitening_basis
from mlcourse_lib.models.erm.linear import LinearRegressor
from mlcourse_lib.models.validation import Array, ConvergenceError, as_targets, require_number


def solve_program(A: Array, y: Array, slopes: Array) -> tuple[Array, Array]:
    """Minimise over w the sum of losses max(low r, high r), for the residuals r = y - A w.

    `slopes` has a row (low, high) for each residual. Each loss is the largest a r with a between
    them. Swapping that maximum with the minimum over w leaves a program with only d constraints:
    maximise y'a subject to A'a = 0. Their multipliers are the weights. Returns w and a.
    """
    basis = whitening_basis(A, 0.0)
    result = scipy.optimize.linprog(
        -y,
        A_eq=(A @ basis).T,
        b_eq=np.zeros(basis.shape[1]),
        bounds=slopes,
        method="highs-ds" if len(A) < 5000 else "highs-ipm",
        options={"presolve": False},
    )
    if not result.success:
        raise ConvergenceError(
            f"Quantile regression found no answer ({result.message}). "
            "Look for extreme values in y, or raise lam."
        )
    return basis @ -result.eqlin.marginals, result.x


def pinball_weights(X: Array, y: Array, quantile: float, lam: float) -> Array:
    """The weights w, then b, that minimise mean pinball(y - X w - b) + lam |w|_1."""
    (n, d), scales = X.shape, column_scales(X)
    # With a penalty most weights may stay at 0, so bring in columns only as they are needed.
    used = np.arange(0 if lam > 0 else d)
    while True:
        # The penalty on w[j] is the absolute loss of one more example, whose y is 0.
        extra = len(used) if lam > 0 else 0
        A = np.vstack([np.c_[X[:, used], np.ones(n)], n * lam * np.eye(extra, len(used) + 1)])
        slopes = np.repeat([[quantile - 1, quantile], [-1, 1]], [n, extra], axis=0)
        v, a = solve_program(A, np.append(y, np.zeros(extra)), slopes)
        w = np.zeros(d)
        w[used] = np.where(np.abs(v[:-1]) * scales[used] > 1e-12, v[:-1], 0.0)
        excess = (np.abs(X.T @ a[:n]) / n - lam) / scales
        excess[used] = 0
        wanted = np.argsort(-excess)[: min(np.count_nonzero(w) + 20, np.sum(excess > 1e-12))]
        if not wanted.size:
            return np.append(w, v[-1])
        used = np.append(used, wanted)


@dataclass(eq=False)
class QuantileRegressor(LinearRegressor):
    """Minimises mean pinball(y - X w - b) + lam |w|_1. scikit-learn's alpha is lam.

    About the fraction `quantile` of the examples lie below the fit. Where several fits are
    equally good, as several medians can be, it gives one. Learns `coef_` (d) and `intercept_`.

    >>> model = QuantileRegressor().fit([[0], [1], [2], [3], [4]], [0, 1, 200, 3, 4])
    >>> model.predict([[2]]).round(9)
    array([2.])
    """

    quantile: float = 0.5
    lam: float = 0.0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, x_mean = centre(self._start_fit(X))
        y = as_targets(y, len(X))
        require_number("quantile", self.quantile, 0, 1, strict=True)
        require_number("lam", self.lam)
        # The solver's tolerances suit numbers near 1. Medians keep outliers from setting the unit.
        y_middle = np.median(y)
        distances = np.abs(y - y_middle)
        y_scale = np.median(distances[distances > 0]) if distances.any() else 1.0
        v = y_scale * pinball_weights(X, (y - y_middle) / y_scale, self.quantile, self.lam)
        self.coef_ = v[:-1]
        self.intercept_ = float(y_middle + v[-1] - x_mean @ self.coef_)
        return self
