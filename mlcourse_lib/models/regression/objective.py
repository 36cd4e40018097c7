"""The least-squares cost and its gradient. Here X includes the column of ones, if any."""

import numpy as np

from mlcourse_lib.models.validation import Array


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
