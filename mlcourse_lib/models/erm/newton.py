"""Two ways down a smooth convex risk. Both return the path of w, the start included."""

from typing import Protocol

import numpy as np

from mlcourse_lib.models.validation import Array, warn_unconverged


class Risk(Protocol):
    def value(self, w: Array) -> float: ...
    def gradient(self, w: Array) -> Array: ...
    def hessian(self, w: Array) -> Array: ...


def newton(risk: Risk, w: Array, max_iter: int = 200, tol: float = 1e-11) -> list[Array]:
    """Repeat w <- w - H^-1 g, a jump to the bottom of the local bowl, until it gains under tol."""
    path, value = [w], risk.value(w)
    for _ in range(max_iter):
        g, H = risk.gradient(w), risk.hessian(w)
        step = -damped_solve(H, g, floor=1e-18)
        w, value = halve_until_lower(risk, w, value, step)
        path.append(w)
        if -g @ step <= tol:
            return path
    warn_unconverged("Newton's method", max_iter, "Standardise X, or raise lam or max_iter.")
    return path


def descend(risk: Risk, w: Array, max_iter: int = 10_000, tol: float = 1e-9) -> list[Array]:
    """Repeat w <- w - eta g until |g| is under tol. eta is 1 over the curvature last met."""
    path, value, g, eta = [w], risk.value(w), risk.gradient(w), 1.0
    for _ in range(max_iter):
        if np.linalg.norm(g) <= tol:
            return path
        w, value = halve_until_lower(risk, w, value, -eta * g)
        previous, g = g, risk.gradient(w)
        step, change = w - path[-1], g - previous
        if step @ change > 0:
            eta = step @ change / (change @ change)
        path.append(w)
    advice = "Correlated or separable data slows it: use solver='newton', or raise lam or max_iter."
    warn_unconverged("Gradient descent", max_iter, advice)
    return path


def halve_until_lower(risk: Risk, w: Array, value: float, step: Array) -> tuple[Array, float]:
    """Shorten a step that overshoots, give or take rounding. Returns the new w and its risk."""
    while (new_value := risk.value(w + step)) > value * (1 + 1e-14):
        step = step / 2
    return w + step, new_value


def damped_solve(H: Array, g: Array, floor: float = 0.0) -> Array:
    """H^-1 g. A trace more on the diagonal keeps it finite if columns are repeated or constant."""
    return np.linalg.solve(H + np.diag(1e-14 * H.diagonal() + floor), g)
