"""Quantile regression: the pinball loss is piecewise linear, so its fit is a linear program."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mlcourse_lib.models.erm.coordinates import centre, column_scales
from mlcourse_lib.models.erm.linear import LinearRegressor
from mlcourse_lib.models.validation import Array, ConvergenceError, as_targets, require_number


def pinball_weights(X: Array, y: Array, quantile: float, lams: Array) -> Array:
    """The w that minimises mean pinball(y - X w) + sum_j lams[j] |w[j]|.

    The loss of a residual r is the largest a r over slopes a from quantile - 1 to quantile.
    Swapping that maximum with the minimum over w leaves a program with only d constraints:
    maximise y'a subject to X'a = s, where |s| <= n lams. Their multipliers are the weights.
    """
    n, d = X.shape
    slopes = np.tile([quantile - 1, quantile], (n, 1))
    result = scipy.optimize.linprog(
        np.concatenate([-y, np.zeros(d)]),
        A_eq=scipy.sparse.hstack([scipy.sparse.csc_array(X.T), -scipy.sparse.eye_array(d)]),
        b_eq=np.zeros(d),
        bounds=np.vstack([slopes, np.outer(n * lams, [-1, 1])]),
        method="highs-ds" if n < 5000 else "highs-ipm",
        options={"presolve": False},
    )
    if not result.success:
        raise ConvergenceError(
            f"Quantile regression found no answer ({result.message}). "
            "Columns may be nearly dependent: drop some, or raise lam."
        )
    return np.asarray(0.0 - result.eqlin.marginals)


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
        x_scales = column_scales(X)
        v = y_scale * pinball_weights(
            np.column_stack([X / x_scales, np.ones(len(X))]),
            (y - y_middle) / y_scale,
            self.quantile,
            np.append(self.lam / x_scales, 0.0),
        )
        self.coef_ = v[:-1] / x_scales
        self.intercept_ = float(y_middle + v[-1] - x_mean @ self.coef_)
        return self
