"""Ridge regression: least squares with a penalty on the squared weights."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.columns import centre
from mlcourse_lib.models.erm.linear import LinearRegressor
from mlcourse_lib.models.regression.qr import least_squares
from mlcourse_lib.models.validation import Array


@dataclass(eq=False)
class Ridge(LinearRegressor):
    """Minimises mean (y - X w - b)^2 + lam |w|^2. scikit-learn's alpha is n * lam.

    Learns `coef_` (w) and `intercept_` (b).

    >>> model = Ridge(lam=1.0).fit([[0], [2]], [1, 5])
    >>> model.predict([[0], [2]]).round(9)
    array([2., 4.])
    """

    lam: float = 0.01

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = self._training_data(X, y)
        (X, x_mean), (y, y_mean) = centre(X), centre(y)
        (n, d), lam = X.shape, self.lam
        if d <= n and n * lam > 1e-9 * np.vdot(X, X):
            w = np.linalg.solve(X.T @ X + n * lam * np.eye(d), X.T @ y)
        else:  # X'X would be too large, or rounding in it would drown the penalty
            w = ridge_without_squaring(X, y, lam)
        self.coef_, self.intercept_ = w, float(y_mean - x_mean @ w)
        return self


def ridge_without_squaring(X: Array, y: Array, lam: float) -> Array:
    """The same w, by least squares: the penalty is the error on d more rows, whose y is 0."""
    n, d = X.shape
    if lam == 0:
        return least_squares(X, y)
    if d > n:  # w is a weighted sum of the n rows, as in `KernelRidge`
        return X.T @ least_squares(X @ X.T + n * lam * np.eye(n), y)
    return least_squares(np.vstack([X, np.sqrt(n * lam) * np.eye(d)]), np.append(y, np.zeros(d)))
