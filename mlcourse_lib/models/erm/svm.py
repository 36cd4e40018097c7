"""The soft-margin support vector machine: the hinge loss with a ridge penalty.

With A = y * X, so that A w holds the margins, and a multiplier alpha per example, w is best when

    2 n lam w = A' alpha            w is a weighted sum of examples,
    A w = 1 + room - hinge          each margin is beyond 1 or short of it,
    alpha * room = 0                examples beyond the margin have alpha = 0,
    (1 - alpha) * hinge = 0         and those short of it have alpha = 1,

with alpha, 1 - alpha, room and hinge all at least 0. An interior-point method keeps these four
positive, and runs Newton's method with the two products aimed at a target that shrinks to 0.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.erm.coordinates import weighted_gram, whiten
from mlcourse_lib.models.erm.linear import LinearClassifier, two_or_more_classes
from mlcourse_lib.models.erm.losses import hinge_loss
from mlcourse_lib.models.validation import Array, not_converged, require_count, require_number


def longest_step(state: Array, change: Array) -> float:
    """The largest t, up to 1, that keeps state + t * change at least 0."""
    return 1 / max(1.0, -(change / state).min())


def interior_step(A: Array, ridge: Array, w: Array, state: Array) -> tuple[Array, Array]:
    """The changes to w and to state, whose rows are alpha, 1 - alpha, room and hinge."""
    multipliers, slacks = state[:2], state[2:]
    ratios = slacks / multipliers
    weights = 1 / (ratios[0] + ratios[1])
    H = weighted_gram(A, weights) + np.diag(ridge)
    imbalance = A.T @ multipliers[0] - ridge * w

    def aim_at(target: Array) -> tuple[Array, Array]:
        wanted = target / multipliers - slacks
        push = wanted[0] - wanted[1]
        dw = np.linalg.solve(H, imbalance + A.T @ (weights * push))
        d_alpha = weights * (push - A @ dw)
        d_multipliers = np.array([d_alpha, -d_alpha])
        return dw, np.concatenate([d_multipliers, wanted - ratios * d_multipliers])

    # Mehrotra's rule: try for 0, and let the progress that this would make set the real target.
    _, trial = aim_at(np.zeros(1))
    reached = state + longest_step(state, trial) * trial
    gap = np.vdot(multipliers, slacks)
    target = gap / slacks.size * (np.vdot(reached[:2], reached[2:]) / gap) ** 3
    return aim_at(target - trial[:2] * trial[2:])


def solve_svm(A: Array, lams: Array, max_iter: int) -> tuple[Array, Array, Array]:
    """Minimise mean hinge(A w) + sum_j lams[j] w[j]^2. Return w, alpha and the history."""
    n, d = A.shape
    w, state = np.zeros(d), np.outer([0.5, 0.5, 1.0, 2.0], np.ones(n))
    history: list[float] = []
    with suppress(np.linalg.LinAlgError):
        while len(history) <= max_iter:
            history.append(hinge_loss(A @ w).mean() + lams @ w**2)
            alpha, _, room, _ = state
            # The products add up to a bound on how far the objective is above its minimum.
            if np.vdot(state[:2], state[2:]) / n <= 1e-11 * history[-1]:
                return w, np.where(alpha / alpha.max() > room, alpha, 0.0), np.array(history)
            dw, change = interior_step(A, 2 * n * lams, w, state)
            t = 0.995 * longest_step(state, change)
            w, state = w + t * dw, state + t * change
    raise not_converged("The SVM solver", len(history) - 1, "Raise lam or max_iter.")


@dataclass(eq=False)
class LinearSVC(LinearClassifier):
    """Minimises mean max(0, 1 - y (X w + b)) + lam |w|^2, for lam above 0.

    For two classes this is scikit-learn's SVC(kernel="linear", C=1 / (2 n lam)). With more, each
    class is fitted against the rest.

    Learns `classes_`, `coef_`, `intercept_`, `history_` (each fit's objective by step),
    `support_` (the rows that hold w in place), `support_vectors_` and `dual_coef_`, such that
    coef_ = dual_coef_ @ support_vectors_.

    >>> model = LinearSVC().fit([[-5], [-1], [1], [3]], ["no", "no", "yes", "yes"])
    >>> model.coef_.round(6), model.support_
    (array([[1.]]), array([1, 2]))
    """

    lam: float = 0.01
    max_iter: int = 200

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = self._start_fit(X)
        classes, labels = two_or_more_classes(y, len(X))
        require_number("lam", self.lam, strict=True)
        require_count("max_iter", self.max_iter)
        data = whiten(X, self.lam)
        positives = np.arange(len(classes)) if len(classes) > 2 else np.array([1])
        signs = np.where(labels == positives[:, None], 1.0, -1.0)
        fits = [solve_svm(data.Z * sign[:, None], data.lams, self.max_iter) for sign in signs]
        weights, alphas, histories = zip(*fits, strict=True)

        self.classes_, self.history_ = classes, list(histories)
        self.coef_, self.intercept_ = data.original(np.array(weights))
        self.support_ = np.flatnonzero(np.any(alphas, axis=0))
        self.support_vectors_ = X[self.support_]
        self.dual_coef_ = (signs * alphas)[:, self.support_] / (2 * len(X) * self.lam)
        return self
