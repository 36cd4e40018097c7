"""Quantile regression: the pinball loss is piecewise linear, so its fit is a linear program."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy
from numpy.typing import ArrayLike
from scipy import sparse

from mlcourse_lib.models.base import LinearRegressor
from mlcourse_lib.models.columns import centre, column_scales
from mlcourse_lib.models.regression.descent import add_ones
from mlcourse_lib.models.regression.qr import least_squares
from mlcourse_lib.models.validation import Array, ConvergenceError


def pinball_weights(X: Array, y: Array, quantile: float, lams: Array) -> Array:
    """The w that minimises mean pinball(y - X w) + sum_j lams[j] |w[j]|.

    The pinball loss of r is the largest a r with a from quantile - 1 to quantile. Swap that maximum
    with the minimum over w: maximise y'a, where each pull (X'a)[j] is at most n lams[j] in size.
    The multipliers of those d constraints are the weights.
    """
    n, d = X.shape
    result = scipy.optimize.linprog(
        np.append(-y, np.zeros(d)),  # the unknowns are a, and then the pulls
        A_eq=sparse.hstack([sparse.csc_array(X.T), -sparse.eye_array(d, format="csc")]),
        b_eq=np.zeros(d),
        bounds=np.vstack([np.tile([quantile - 1, quantile], (n, 1)), np.outer(lams, [-n, n])]),
        method="highs-ds" if n < 5000 else "highs-ipm",
        options={"presolve": False},
    )
    if not result.success:
        raise ConvergenceError(
            f"Quantile regression found no answer ({result.message}). "
            "Look for extreme values in y, or raise lam."
        )
    w = -result.eqlin.marginals
    return np.where(np.abs(w) > 1e-12, w, 0.0)


@dataclass(eq=False)
class QuantileRegressor(LinearRegressor):
    """Minimises mean pinball(y - X w - b) + lam |w|_1. scikit-learn's alpha is lam.

    About the fraction `quantile` of the examples lie below the fit. Where several fits are
    equally good, as several medians can be, it gives one. Learns `coef_` (w) and `intercept_` (b).

    >>> model = QuantileRegressor().fit([[0], [1], [2], [3], [4]], [0, 1, 200, 3, 4])
    >>> model.predict([[2]]).round(9)
    array([2.])
    """

    quantile: float = 0.5
    lam: float = 0.0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = self._training_data(X, y)
        # The solver's tolerances suit numbers near 1. Medians keep outliers from setting the unit.
        (X, x_mean), middle = centre(X), np.median(y)
        x_scale, distances = column_scales(X), np.abs(y - middle)
        y_scale = np.median(distances[distances > 0]) if distances.any() else 1.0
        Z, y = add_ones(X / x_scale), (y - middle) / y_scale
        if self.lam > 0:
            v = pinball_weights(Z, y, self.quantile, np.append(0, self.lam / x_scale))
        else:  # only the span of the columns matters, and perpendicular ones are easier
            Q = scipy.linalg.orth(Z) * np.sqrt(len(Z))
            v = least_squares(Z, Q @ pinball_weights(Q, y, self.quantile, np.zeros(Q.shape[1])))
        self.coef_ = y_scale * v[1:] / x_scale
        self.intercept_ = float(middle + y_scale * v[0] - x_mean @ self.coef_)
        return self
