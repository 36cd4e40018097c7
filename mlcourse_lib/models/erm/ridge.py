"""Least squares with a squared penalty: on the weights, or on differences between nearby ones."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import LinearRegressor, Regressor
from mlcourse_lib.models.columns import centre
from mlcourse_lib.models.erm.features import SplineTransformer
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
        if can_square(X, lam):
            w = np.linalg.solve(X.T @ X + n * lam * np.eye(d), X.T @ y)
        else:
            w = ridge_without_squaring(X, y, lam)
        self.coef_, self.intercept_ = w, float(y_mean - x_mean @ w)
        return self


def can_square(X: Array, lam: float) -> bool:
    """Is X'X no larger than X, and the penalty too large to be lost in its rounding?"""
    return X.shape[1] <= len(X) and len(X) * lam > 1e-9 * float(np.vdot(X, X))


def ridge_without_squaring(X: Array, y: Array, lam: float) -> Array:
    """The same w, by least squares: the penalty is the error on d more rows, whose y is 0."""
    n, d = X.shape
    if lam == 0:
        return least_squares(X, y)
    if d > n:  # w is a weighted sum of the n rows, as in `KernelRidge`
        return X.T @ least_squares(X @ X.T + n * lam * np.eye(n), y)
    return least_squares(np.vstack([X, np.sqrt(n * lam) * np.eye(d)]), np.append(y, np.zeros(d)))


@dataclass(eq=False)
class PenalisedSpline(Regressor):
    """Minimises mean (y - B w - b)^2 + lam |D w|^2, where B holds evenly spaced B-splines.

    D w lists the differences of neighbouring weights, taken `order` times. A large lam leaves a
    line if order=2, and a constant if order=1. Each feature gets a curve, and the curves are added.
    Learns `splines_`, `coef_` (w), `intercept_` (b, the mean of y) and `degrees_of_freedom_`, the
    trace of the matrix that turns y into the fitted values.

    >>> model = PenalisedSpline(lam=1e4).fit([[0], [1], [2]], [0, 3, 0])
    >>> model.predict([[1]]).round(2), round(model.degrees_of_freedom_, 2)
    (array([1.01]), 2.0)
    """

    lam: float = 0.01
    n_knots: int = 20
    degree: int = 3
    order: int = 2

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = self._training_data(X, y)
        (n, d), splines = X.shape, SplineTransformer(self.n_knots, self.degree)
        B = splines.fit_transform(X)
        D = np.diff(np.eye(B.shape[1] // d), self.order, axis=0)
        penalty = np.kron(np.eye(d), D.T @ D)  # one D'D for each feature
        # A pseudo-inverse, since a constant can move from one feature's curve to another's.
        inverse = np.linalg.pinv(B.T @ B + n * self.lam * penalty, rtol=1e-14, hermitian=True)
        self.splines_, self.intercept_ = splines, float(y.mean())
        self.coef_ = inverse @ (B.T @ (y - y.mean()))
        self.degrees_of_freedom_ = float(np.trace(inverse @ (B.T @ B)))
        return self

    def predict(self, X: ArrayLike) -> Array:
        X = self._query(X)
        return self.splines_.transform(X) @ self.coef_ + self.intercept_
