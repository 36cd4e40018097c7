"""What the linear models share: all predict from the score X w + b."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import Classifier, Regressor
from mlcourse_lib.models.columns import centre
from mlcourse_lib.models.validation import Array, as_labels, as_targets, require_number


class LinearRegressor(Regressor):
    coef_: Array
    intercept_: float

    def predict(self, X: ArrayLike) -> Array:
        return self._query(X) @ self.coef_ + self.intercept_


class PenalisedLeastSquares(LinearRegressor):
    """Minimises mean (y - X w - b)^2 + lam * penalty(w).

    For any w the best b is mean(y) - mean(X) w, so w is found on centred data, with no intercept.
    """

    lam: float

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, x_mean = centre(self._start_fit(X))
        y, y_mean = centre(as_targets(y, len(X)))
        require_number("lam", self.lam)
        self.coef_ = self._weights(X, y)
        self.intercept_ = float(y_mean - x_mean @ self.coef_)
        return self

    def _weights(self, X: Array, y: Array) -> Array:
        raise NotImplementedError


class LinearClassifier(Classifier):
    """`coef_` has a row for each class, or for two classes a single row, for `classes_[1]`."""

    classes_: Array
    coef_: Array
    intercept_: Array

    def decision_function(self, X: ArrayLike) -> Array:
        """The scores: n for two classes, else n by K."""
        scores = self._query(X) @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> Array:
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(1)]


def two_or_more_classes(y: ArrayLike, n: int) -> tuple[Array, Array]:
    """The sorted classes, and each example's index among them."""
    classes, labels = as_labels(y, n)
    if len(classes) == 1:
        raise ValueError(
            f"y holds only one class, {classes.tolist()[0]!r}, and a boundary needs two. "
            "If you split sorted data, shuffle it first."
        )
    if len(classes) > max(100, n / 4):
        raise ValueError(
            f"y holds {len(classes)} classes in {n} rows. If it is a quantity, use a regressor."
        )
    return classes, np.asarray(labels)
