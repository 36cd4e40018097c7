"""Ridge regression: least squares with a penalty on the squared weights."""

from dataclasses import dataclass

import numpy as np

from mlcourse_lib.models.erm.coordinates import whitening_basis
from mlcourse_lib.models.erm.linear import PenalisedLeastSquares
from mlcourse_lib.models.regression import least_squares
from mlcourse_lib.models.validation import Array


def ridge_weights(X: Array, y: Array, lam: float) -> Array:
    """The w that minimises mean (y - X w)^2 + lam |w|^2. It solves (X'X + n lam I) w = X'y.

    >>> ridge_weights(np.array([[-1.0], [1.0]]), np.array([-2.0, 2.0]), lam=1.0).round(9)
    array([1.])
    """
    if lam == 0:
        return least_squares(X, y)
    n = len(X)
    B = whitening_basis(X, lam)  # B B' is the inverse of X'X/n + lam I
    w = B @ (B.T @ (X.T @ y / n))
    # Solve again for what rounding left over: this matters when columns are nearly dependent.
    leftover = X.T @ (y - X @ w) / n - lam * w
    return np.asarray(w + B @ (B.T @ leftover))


@dataclass(eq=False)
class Ridge(PenalisedLeastSquares):
    """Minimises mean (y - X w - b)^2 + lam |w|^2. scikit-learn's alpha is n * lam.

    Learns `coef_` (d) and `intercept_`.

    >>> model = Ridge(lam=1.0).fit([[0], [2]], [1, 5])
    >>> model.predict([[0], [2]]).round(9)
    array([2., 4.])
    """

    lam: float = 0.01

    def _weights(self, X: Array, y: Array) -> Array:
        return ridge_weights(X, y, self.lam)
