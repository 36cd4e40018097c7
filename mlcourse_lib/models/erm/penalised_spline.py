"""Penalised splines: use plenty of knots, and charge for differences between nearby weights."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import Regressor
from mlcourse_lib.models.erm.features import SplineTransformer
from mlcourse_lib.models.validation import Array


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
