"""The least-squares cost, and descent on it. Here X includes the column of ones, if any."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.settings import check_settings
from mlcourse_lib.models.validation import Array, ConvergenceError, Seed


def add_ones(X: Array) -> Array:
    """Put a column of ones before the features, so that w[0] is the intercept.

    >>> add_ones(np.array([5.0, 7.0])).tolist()
    [[1.0, 5.0], [1.0, 7.0]]
    """
    return np.column_stack([np.ones(len(X)), X])


def cost(X: Array, y: Array, w: Array) -> float:
    """J(w) = |Xw - y|^2 / (2n), for X (n, d), y (n,) and w (d,).

    >>> cost(np.eye(2), np.array([1.0, 3.0]), np.zeros(2))
    2.5
    """
    errors = X @ w - y
    return float(errors @ errors / (2 * len(y)))


def cost_gradient(X: Array, y: Array, w: Array) -> Array:
    """The gradient of J at w: X'(Xw - y) / n, of shape (d,).

    >>> cost_gradient(np.eye(2), np.array([1.0, 3.0]), np.zeros(2)).tolist()
    [-0.5, -1.5]
    """
    return X.T @ (X @ w - y) / len(y)


def curvatures(X: Array) -> Array:
    """The eigenvalues of X'X / n, smallest first. Descent needs eta < 2 / (the largest)."""
    return np.linalg.eigvalsh(X.T @ X / len(X))


def gradient_descent(
    gradient: Callable[[Array], Array], start: ArrayLike, eta: float, steps: int, tol: float = 0.0
) -> Array:
    """Repeat w <- w - eta * gradient(w). Returns the path: one row per w, the start included.

    Takes `steps` steps, or fewer if the gradient's norm falls below `tol`.

    >>> gradient_descent(lambda w: 2 * w, [8.0], eta=0.25, steps=3).ravel().tolist()
    [8.0, 4.0, 2.0, 1.0]
    """
    path = [np.array(start, dtype=float)]
    with np.errstate(over="ignore", invalid="ignore"):
        for step in range(1, steps + 1):
            slope = gradient(path[-1])
            steepness = np.linalg.norm(slope)
            if not np.isfinite(steepness):
                raise ConvergenceError(
                    f"The fit diverged at step {step}: the loss grows without bound. "
                    f"Use a step size smaller than eta={eta:g}, or standardise the features."
                )
            if steepness < tol:
                break
            path.append(path[-1] - eta * slope)
    return np.array(path)


def minibatch_descent(
    X: Array, y: Array, eta: float, batch_size: int, epochs: int, random_state: Seed = None
) -> Array:
    """Descend J from w = 0, each step on `batch_size` rows. Returns the path of w.

    An epoch shuffles the rows and visits each once. With batch_size=1 this is stochastic descent.
    """
    check_settings(batch_size=batch_size)
    rng = np.random.default_rng(random_state)
    cuts = range(batch_size, len(y), batch_size)
    batches = [rows for _ in range(epochs) for rows in np.split(rng.permutation(len(y)), cuts)]
    upcoming = iter(batches)

    def batch_gradient(w: Array) -> Array:
        rows = next(upcoming)
        return cost_gradient(X[rows], y[rows], w)

    return gradient_descent(batch_gradient, np.zeros(X.shape[1]), eta, steps=len(batches))
