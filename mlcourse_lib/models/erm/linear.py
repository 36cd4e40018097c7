"""What the linear classifiers share: both predict from the score X w + b."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import Classifier
from mlcourse_lib.models.columns import centre, column_scales
from mlcourse_lib.models.regression.descent import add_ones
from mlcourse_lib.models.validation import Array


class LinearClassifier(Classifier):
    """`coef_` has a row for each class, or for two classes a single row, for `classes_[1]`."""

    coef_: Array
    intercept_: Array

    def decision_function(self, X: ArrayLike) -> Array:
        """The scores: n for two classes, else n by K."""
        scores = self._query(X) @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> Array:
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(1)]

    def _training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        X, labels = super()._training_data(X, y)
        K, n = len(self.classes_), len(X)
        if K == 1:
            raise ValueError(
                f"y holds only one class, {self.classes_.item()!r}, and a boundary needs two. "
                "If you split sorted data, shuffle it first."
            )
        if max(100, n / 4) < K:
            raise ValueError(f"y holds {K} classes in {n} rows. For a quantity, use a regressor.")
        return X, labels


def fold_in_intercept(X: Array, lam: float) -> tuple[Array, Array, Callable[[Array], tuple]]:
    """The same problem on columns Z that suit a solver: ones, then X, centred and scaled.

    The score X w + b becomes Z v, and the penalty lam |w|^2 becomes sum_j lams[j] v[j]^2, where the
    intercept's lams[0] is 0. Returns Z, lams and the function that turns v back into (w, b).
    """
    X, mean = centre(X)
    # The best w is a weighted sum of the rows, so it lies in at most n directions.
    directions = np.linalg.qr(X.T)[0] if X.shape[1] > len(X) and lam > 0 else None
    X = X if directions is None else X @ directions
    scale = np.sqrt(column_scales(X) ** 2 + lam)

    def unfold(v: Array) -> tuple[Array, Array]:
        w = v[..., 1:] / scale
        w = w if directions is None else w @ directions.T
        return w, v[..., 0] - w @ mean

    return np.asfortranarray(add_ones(X / scale)), np.append(0, lam / scale**2), unfold
