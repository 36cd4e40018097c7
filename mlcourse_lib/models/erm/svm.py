"""The soft-margin support vector machine: the hinge loss with a ridge penalty.

Newton's method needs a smooth loss, so round off the hinge's corner over a width h:

    h log(1 + exp((1 - m) / h))        the logistic loss, shifted and sharpened.

Its slope is -alpha, with alpha = sigmoid((1 - m) / h): 1 for a margin m below 1, 0 for one
above 1, and in between near m = 1. As h shrinks to 0, this loss becomes the hinge.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit as sigmoid

from mlcourse_lib.models.erm.linear import LinearClassifier, fold_in_intercept
from mlcourse_lib.models.erm.losses import hinge_loss, logistic_loss
from mlcourse_lib.models.erm.newton import newton
from mlcourse_lib.models.validation import Array

WIDTHS = 0.3 * 0.2 ** np.arange(9)  # the last is under a millionth


@dataclass
class RoundedHingeRisk:
    """mean rounded hinge + sum_j lams[j] w[j]^2. Row i of A is y_i x_i, so the margins are A w."""

    A: Array
    lams: Array
    h: float

    def alpha(self, w: Array) -> Array:
        return sigmoid((1 - self.A @ w) / self.h)

    def value(self, w: Array) -> float:
        losses = self.h * logistic_loss((self.A @ w - 1) / self.h)
        return losses.sum() / len(self.A) + self.lams @ w**2

    def gradient(self, w: Array) -> Array:
        return 2 * self.lams * w - self.A.T @ self.alpha(w) / len(self.A)

    def hessian(self, w: Array) -> Array:
        alpha = self.alpha(w)
        curvature = alpha * (1 - alpha) / self.h
        on_edge = curvature > 1e-12  # the loss is straight at all other points
        A = self.A[on_edge]
        return (A.T * curvature[on_edge]) @ A / len(self.A) + np.diag(2 * self.lams + 1e-14)

    def tolerance(self, w: Array) -> float:
        """The gain at which Newton's method may stop. Only the last width needs an exact fit."""
        rough = self.h * self.value(w) / len(self.A)
        return rough if self.h > WIDTHS[-1] else 1e-8 * rough


def minimise_hinge(A: Array, lams: Array, max_iter: int = 200) -> tuple[Array, Array, Array]:
    """Run Newton's method on ever sharper hinges, each time from the previous solution.

    Returns w, alpha, and the objective at each width.
    """
    w, history = np.zeros(A.shape[1]), []
    for h in WIDTHS:
        risk = RoundedHingeRisk(A, lams, h)
        w = newton(risk, w, max_iter, risk.tolerance(w))[-1]
        history.append(hinge_loss(A @ w).mean() + lams @ w**2)
    return w, risk.alpha(w), np.array(history)


@dataclass(eq=False)
class LinearSVC(LinearClassifier):
    """Minimises mean max(0, 1 - y (X w + b)) + lam |w|^2, for lam above 0.

    For two classes this is scikit-learn's SVC(kernel="linear", C=1 / (2 n lam)). With more, each
    class is fitted against the rest.

    Learns `classes_`, `coef_`, `intercept_`, `history_` (each fit's objective as the hinge
    sharpens), `support_` (the rows that hold w in place), `support_vectors_` and `dual_coef_`,
    such that coef_ = dual_coef_ @ support_vectors_.

    >>> model = LinearSVC().fit([[-5], [-1], [1], [3]], ["no", "no", "yes", "yes"])
    >>> model.coef_.round(4), model.support_
    (array([[1.]]), array([1, 2]))
    """

    lam: float = 0.01
    max_iter: int = 200

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, labels = self._training_data(X, y)
        if self.lam == 0:
            raise ValueError("lam must be a number above 0: the penalty is what widens the margin.")
        Z, lams, unfold = fold_in_intercept(X, self.lam)
        K = len(self.classes_)
        # One fit for each class against the rest. Of two classes, the second is enough.
        signs = np.array([np.where(labels == k, 1.0, -1.0) for k in (range(K) if K > 2 else [1])])
        fits = [minimise_hinge(y[:, None] * Z, lams, self.max_iter) for y in signs]
        w, alpha, history = map(np.array, zip(*fits, strict=True))

        self.coef_, self.intercept_ = unfold(w)
        positive = alpha > 1e-5 * alpha.max(axis=1, keepdims=True)  # alpha > 0, but for rounding
        self.support_ = np.flatnonzero(positive.any(axis=0))
        self.support_vectors_, self.history_ = X[self.support_], list(history)
        # A gradient of zero says that w = sum_i alpha_i y_i x_i / (2 n lam).
        self.dual_coef_ = (alpha * signs)[:, self.support_] / (2 * len(X) * self.lam)
        return self
