"""Logistic regression, by Newton's method or by gradient descent."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.erm.coordinates import whiten
from mlcourse_lib.models.erm.linear import LinearClassifier, two_or_more_classes
from mlcourse_lib.models.erm.risks import LogisticRisk, Risk, SoftmaxRisk
from mlcourse_lib.models.neural.losses import softmax
from mlcourse_lib.models.validation import (
    Array,
    ConvergenceError,
    not_converged,
    require_choice,
    require_count,
    require_number,
)

History = list[tuple[Array, float]]


def backtrack(risk: Risk, w: Array, value: float, step: Array) -> tuple[Array, float]:
    """Halve the step until it lowers the objective, give or take rounding. Return where it ends."""
    rounding = 1e-14 + 1e-15 * np.abs(w).max()
    while (new_value := risk.value(w + step)) > value + rounding:
        step = step / 2
    return w + step, new_value


def refuse_if_separating(risk: Risk, direction: Array) -> None:
    """With no penalty, a direction that raises some margins and lowers none never stops paying."""
    if risk.lams.any():
        return
    margins = risk.margins(direction)
    if margins.min() > -1e-9 * margins.max() and margins.max() > 0:
        raise ConvergenceError(
            "The classes are separable, wholly or in part: larger weights always fit better, so "
            "with lam=0 there is no best fit. Use a penalty, such as lam=0.001."
        )


def is_settled(risk: Risk, w: Array, newton_step: Array) -> bool:
    """Would Newton's step leave every margin as it is?

    A small gradient would not do as a test: it also vanishes as weights run off to infinity.
    """
    moves = np.abs(risk.margins(newton_step))
    return bool(np.all(moves <= 1e-6 * (1 + np.abs(risk.margins(w)))))


def newton(risk: Risk, w: Array, max_iter: int) -> History:
    """Repeat w <- w - H^-1 gradient until w settles. Return each (w, J(w)) on the way."""
    history = [(w, risk.value(w))]
    with suppress(np.linalg.LinAlgError):
        for _ in range(max_iter):
            step = risk.newton_step(w, risk.gradient(w))
            w, value = backtrack(risk, *history[-1], step)
            history.append((w, value))
            if history[-2][1] - value < 1e-9 and is_settled(risk, w, step):
                return history
            refuse_if_separating(risk, w)
            refuse_if_separating(risk, step)
    advice = "The classes may be nearly separable: raise lam. Otherwise raise max_iter."
    raise not_converged("Newton's method", len(history) - 1, advice)


def descend(risk: Risk, w: Array, max_iter: int) -> History:
    """Repeat w <- w - eta gradient until w settles. Return each (w, J(w)) on the way.

    eta is one over the curvature met in the last step (the Barzilai-Borwein rule).
    """
    history, gradient, eta, small = [(w, risk.value(w))], risk.gradient(w), 1.0, 1e-8
    with suppress(np.linalg.LinAlgError):
        for _ in range(max_iter):
            if np.abs(gradient).max() <= small:
                remaining, small = risk.newton_step(w, gradient), small / 10
                if is_settled(risk, w, remaining):
                    return history
                refuse_if_separating(risk, remaining)
            history.append(backtrack(risk, *history[-1], -eta * gradient))
            step, w = history[-1][0] - w, history[-1][0]
            refuse_if_separating(risk, w)
            previous, gradient = gradient, risk.gradient(w)
            change = gradient - previous
            if np.vdot(step, change) > 0:
                eta = float(np.vdot(step, change) / np.vdot(change, change))
    advice = "Use solver='newton', or raise lam or max_iter."
    raise not_converged("Gradient descent", len(history) - 1, advice)


SOLVERS = {"newton": (newton, 200), "descent": (descend, 10_000)}


@dataclass(eq=False)
class LogisticRegression(LinearClassifier):
    """Minimises mean log(1 + exp(-y (X w + b))) + lam |w|^2. scikit-learn's C is 1 / (2 n lam).

    Three or more classes get a row of weights each, and softmax probabilities. With lam=0,
    separable classes have no best fit, and `fit` says so.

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
        X = self._start_fit(X)
        classes, labels = two_or_more_classes(y, len(X))
        require_number("lam", self.lam)
        require_choice("solver", self.solver, tuple(SOLVERS))
        solve, usual_steps = SOLVERS[self.solver]
        max_iter = usual_steps if self.max_iter is None else self.max_iter
        require_count("max_iter", max_iter)

        data = whiten(X, self.lam)
        K, d = len(classes), data.Z.shape[1]
        if K == 2:
            history = solve(
                LogisticRisk(data.Z, 2.0 * labels - 1, data.lams), np.zeros(d), max_iter
            )
        else:
            Y = labels == np.arange(K)[:, None]
            history = solve(SoftmaxRisk(data.Z, Y, data.lams), np.zeros((K, d)), max_iter)

        weights, values = zip(*history, strict=True)
        self.coef_history_, self.intercept_history_ = data.original(
            np.reshape(weights, (len(history), -1, d))
        )
        self.coef_, self.intercept_ = self.coef_history_[-1], self.intercept_history_[-1]
        self.classes_, self.history_, self.n_iter_ = classes, np.array(values), len(history) - 1
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """n by K probabilities, with columns in the order of `classes_`."""
        scores = self.decision_function(X).T
        if scores.ndim == 1:
            scores = np.stack([np.zeros_like(scores), scores])
        return softmax(scores.T)
