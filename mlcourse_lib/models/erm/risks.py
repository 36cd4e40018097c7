"""The objectives of logistic regression, with their first and second derivatives.

X is n by d and includes any column of ones. `lams` holds one penalty per column, so that the
intercept's can be 0.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import scipy

from mlcourse_lib.models.erm.coordinates import weighted_gram
from mlcourse_lib.models.erm.losses import logistic_loss
from mlcourse_lib.models.neural.losses import log_softmax, softmax
from mlcourse_lib.models.validation import Array

LARGEST_HESSIAN = 1000


def sigmoid(scores: Array) -> Array:
    """1 / (1 + exp(-s)). Below s = -700 it is 0 for every purpose, and exp would overflow."""
    return 1 / (1 + np.exp(-np.maximum(scores, -700)))


@dataclass
class LogisticRisk:
    """J(w) = mean log(1 + exp(-y X w)) + sum_j lams[j] w[j]^2, with y either -1 or +1."""

    X: Array
    y: Array
    lams: Array

    def margins(self, w: Array) -> Array:
        return self.y * (self.X @ w)

    def value(self, w: Array) -> float:
        return float(logistic_loss(self.margins(w)).mean() + self.lams @ w**2)

    def gradient(self, w: Array) -> Array:
        p_wrong = sigmoid(-self.margins(w))
        return -(self.y * p_wrong) @ self.X / len(self.X) + 2 * self.lams * w

    def hessian(self, w: Array) -> Array:
        p = sigmoid(-np.abs(self.X @ w))
        return weighted_gram(self.X, p * (1 - p)) / len(self.X) + np.diag(2 * self.lams)

    def newton_step(self, w: Array, gradient: Array) -> Array:
        return np.linalg.solve(self.hessian(w), -gradient)


@dataclass
class SoftmaxRisk:
    """J(W) = mean -log p(true class) + sum_kj lams[j] W[k, j]^2, with p = softmax(W x).

    W is K by d. Y is K by n, and True where example i belongs to class k. Scores are K by n too,
    since numpy is much quicker at adding a few long rows than many short ones.
    """

    X: Array
    Y: Array
    lams: Array

    def margins(self, W: Array) -> Array:
        """How far each example's true class scores above each class."""
        scores = W @ self.X.T
        return np.sum(scores * self.Y, axis=0) - scores

    def probabilities(self, W: Array) -> Array:
        return softmax((W @ self.X.T).T).T

    def value(self, W: Array) -> float:
        log_likelihood = (self.Y.T * log_softmax((W @ self.X.T).T)).sum()
        return float(-log_likelihood / len(self.X) + (W**2 @ self.lams).sum())

    def gradient(self, W: Array) -> Array:
        # This is P - Y, with 1 - p found as the sum of the other classes, which rounds far less.
        wrong = self.probabilities(W) * ~self.Y
        errors = wrong - self.Y * wrong.sum(axis=0)
        return errors @ self.X / len(self.X) + 2 * self.lams * W

    def hessian(self, W: Array) -> Array:
        """K d by K d. Block (k, m) is X' diag(p_k (1{k = m} - p_m)) X / n, plus the penalty.

        As 1 - p_k is the sum of the other p_m, a diagonal block is minus the rest of its row.
        """
        (K, d), P = W.shape, self.probabilities(W)
        H = np.zeros((K, d, K, d))
        for k, m in combinations(range(K), 2):
            H[k, :, m] = H[m, :, k] = -weighted_gram(self.X, P[k] * P[m] / len(self.X))
        classes = np.arange(K)
        H[classes, :, classes] = np.diag(2 * self.lams) - H.sum(axis=2)
        return H.reshape(K * d, K * d)

    def newton_step(self, W: Array, gradient: Array) -> Array:
        if W.size > LARGEST_HESSIAN:
            return self._step_without_hessian(W, gradient)
        # Adding the same vector to every class changes no probability, so H is singular in those
        # directions. The gradient has no part along them: curvature added there moves nothing.
        (K, d), H = W.shape, self.hessian(W)
        blocks = H.reshape(K, d, K, d) + np.eye(d)[:, None] * (H.trace() / len(H))
        return np.linalg.solve(blocks.reshape(H.shape), -gradient.ravel()).reshape(K, d)

    def _step_without_hessian(self, W: Array, gradient: Array) -> Array:
        """Conjugate gradients need only products H v, and each costs as much as a gradient."""
        P = self.probabilities(W)

        def hessian_times(v: Array) -> Array:
            V = v.reshape(W.shape)
            change = P * (V @ self.X.T)
            change -= P * change.sum(axis=0)
            return (change @ self.X / len(self.X) + 2 * self.lams * V).ravel()

        H = scipy.sparse.linalg.LinearOperator((W.size, W.size), hessian_times, dtype=float)
        step, _ = scipy.sparse.linalg.cg(H, -gradient.ravel(), rtol=0.01, atol=1e-15, maxiter=1000)
        step = step.reshape(W.shape)
        return np.asarray(step - step.mean(axis=0))


Risk = LogisticRisk | SoftmaxRisk
