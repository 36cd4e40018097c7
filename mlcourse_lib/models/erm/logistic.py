"""Logistic regression. In the risks, X includes the column of ones, whose penalty lams[0] is 0."""

import warnings
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
import scipy
from numpy.typing import ArrayLike
from scipy.special import expit as sigmoid

from mlcourse_lib.models.erm.linear import LinearClassifier, fold_in_intercept
from mlcourse_lib.models.erm.losses import logistic_loss
from mlcourse_lib.models.erm.newton import Risk, damped_solve, descend, newton
from mlcourse_lib.models.neural.losses import log_softmax, softmax
from mlcourse_lib.models.validation import Array, ConvergenceWarning, warn_unconverged

LARGEST_HESSIAN = 1000
SEPARABLE = (
    "The classes are separable, wholly or in part: once a boundary makes no mistakes, doubling w "
    "always lowers the loss, so with lam=0 the weights grow without limit. The fit was stopped. "
    "Its predictions are usable, but its weights are arbitrary and its probabilities too sure. "
    "Use a penalty, such as lam=0.001."
)


@dataclass
class LogisticRisk:
    """mean log(1 + exp(-m)) + sum_j lams[j] w[j]^2, for margins m = y X w and y either -1 or +1."""

    X: Array
    y: Array
    lams: Array

    def margins(self, w: Array) -> Array:
        return self.y * (self.X @ w)

    def value(self, w: Array) -> float:
        return logistic_loss(self.margins(w)).sum() / len(self.X) + self.lams @ w**2

    def gradient(self, w: Array) -> Array:
        p_wrong = sigmoid(-self.margins(w))
        return -(p_wrong * self.y) @ self.X / len(self.X) + 2 * self.lams * w

    def hessian(self, w: Array) -> Array:
        p_wrong = sigmoid(-self.margins(w))
        curvature = p_wrong * (1 - p_wrong)
        return (self.X.T * curvature) @ self.X / len(self.X) + np.diag(2 * self.lams)


@dataclass
class SoftmaxRisk:
    """The same for K classes: the mean of -log p(true class), with p the softmax of K scores.

    w is the K rows of weights laid end to end. Y is K by n, and True for each example's class.
    """

    X: Array
    Y: Array
    lams: Array

    def scores(self, w: Array) -> Array:
        return w.reshape(len(self.Y), -1) @ self.X.T

    def margins(self, w: Array) -> Array:
        """How far each example's true class scores above each wrong one."""
        scores = self.scores(w)
        return (np.sum(scores * self.Y, axis=0) - scores)[~self.Y]

    def value(self, w: Array) -> float:
        log_likelihood = np.sum(self.Y * log_softmax(self.scores(w).T).T)
        return -log_likelihood / len(self.X) + np.sum(w.reshape(len(self.Y), -1) ** 2 @ self.lams)

    def gradient(self, w: Array) -> Array:
        P, W = softmax(self.scores(w).T).T, w.reshape(len(self.Y), -1)
        return ((P - self.Y) @ self.X / len(self.X) + 2 * self.lams * W).ravel()

    def hessian(self, w: Array) -> Array:
        """Block (k, m) is -X' diag(p_k p_m) X / n. Block (k, k) is minus the rest of its row."""
        P, K, (n, d) = softmax(self.scores(w).T).T, len(self.Y), self.X.shape
        H = np.zeros((K, d, K, d))
        for k, m in combinations(range(K), 2):
            H[k, :, m] = H[m, :, k] = -(self.X.T * (P[k] * P[m])) @ self.X / n
        H[range(K), :, range(K)] = np.diag(2 * self.lams) - H.sum(axis=2)
        return H.reshape(K * d, K * d)


@dataclass(eq=False)
class LogisticRegression(LinearClassifier):
    """Minimises mean log(1 + exp(-y (X w + b))) + lam |w|^2. scikit-learn's C is 1 / (2 n lam).

    Three or more classes get a row of weights each, and softmax probabilities. With lam=0,
    separable classes have no best fit: `fit` stops at a usable one, and warns.

    `solver` is "newton" or "descent"; `max_iter` defaults to 200 and 10,000 steps for them.
    Learns `classes_`, `coef_`, `intercept_`, `n_iter_`, and from the start to the last step
    `history_` (the objective), `coef_history_` and `intercept_history_`.

    >>> model = LogisticRegression().fit([[0], [0], [1], [1], [1], [1]], list("nynyyy"))
    >>> model.predict_proba([[0], [1]]).round(6)
    array([[0.5 , 0.5 ],
           [0.25, 0.75]])
    """

    lam: float = 0.0
    solver: str = "newton"
    max_iter: int | None = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, labels = self._training_data(X, y)
        X, lams, unfold = fold_in_intercept(X, self.lam)  # b becomes the weight of a column of ones
        risk, start = risk_and_start(X, labels, lams)
        path = self._minimise(risk, start)
        self.coef_history_, self.intercept_history_ = unfold(weights_by_class(path, X.shape[1]))
        self.coef_ = self.coef_history_[-1].copy()
        self.intercept_ = self.intercept_history_[-1].copy()
        self.history_, self.n_iter_ = np.array([risk.value(w) for w in path]), len(path) - 1
        return self

    def _minimise(self, risk: LogisticRisk | SoftmaxRisk, start: Array) -> list[Array]:
        """Run the solver and return its path. Warn if the risk has no minimum."""
        if self.solver == "descent":
            path = descend(risk, start, self.max_iter or 10_000)
        elif len(start) <= LARGEST_HESSIAN:
            path = newton(risk, start, self.max_iter or 200)
        else:
            path = quasi_newton(risk, start, self.max_iter or 1000)
        if self.lam == 0 and runs_away(risk, path[-1]):
            warnings.warn(SEPARABLE, ConvergenceWarning, stacklevel=3)
        return path

    def predict_proba(self, X: ArrayLike) -> Array:
        """n by K probabilities, with columns in the order of `classes_`."""
        s = self.decision_function(X)
        return np.column_stack([sigmoid(-s), sigmoid(s)]) if s.ndim == 1 else softmax(s)


def risk_and_start(
    X: Array, labels: Array, lams: Array
) -> tuple[LogisticRisk | SoftmaxRisk, Array]:
    """The risk for labels 0 to K - 1, and as many zero weights as it takes."""
    K, d = labels.max() + 1, X.shape[1]
    if K == 2:
        return LogisticRisk(X, np.where(labels == 1, 1.0, -1.0), lams), np.zeros(d)
    return SoftmaxRisk(X, labels == np.arange(K)[:, None], lams), np.zeros(K * d)


def weights_by_class(path: list[Array], d: int) -> Array:
    """Reshape a solver's path to steps by classes by d. Two classes share one row."""
    W = np.reshape(path, (len(path), -1, d))
    if W.shape[1] > 1:  # adding the same to every class changes no probability
        W -= W.mean(axis=1, keepdims=True)
    return W


def runs_away(risk: LogisticRisk | SoftmaxRisk, w: Array) -> bool:
    """Is every margin positive, or would Newton's step still widen one, for almost no gain?"""
    margins = risk.margins(w)
    if margins.min() > 0 or len(w) > LARGEST_HESSIAN:
        return bool(margins.min() > 0)
    g = risk.gradient(w)
    step = -damped_solve(risk.hessian(w), g, floor=1e-18)
    return bool(-g @ step < 1e-6 and np.any(risk.margins(step) > 0.01 * (1 + np.abs(margins))))


def quasi_newton(risk: Risk, w: Array, max_iter: int) -> list[Array]:
    """For too many weights to solve with H: scipy's L-BFGS infers curvature from the gradients."""
    path, options = [w], {"maxiter": max_iter, "ftol": 0, "gtol": 1e-7}
    result = scipy.optimize.minimize(
        risk.value, w, method="L-BFGS-B", jac=risk.gradient, callback=path.append, options=options
    )
    if result.status == 1:
        warn_unconverged("L-BFGS", max_iter, "Standardise X, or raise lam or max_iter.")
    return path
