"""Least squares through a QR factorisation, which never forms X'X."""

import numpy as np
from scipy.linalg import qr, qr_multiply, solve_triangular

from mlcourse_lib.models.columns import column_scales
from mlcourse_lib.models.validation import Array


def least_squares(X: Array, y: Array) -> Array:
    """The w that minimises |Xw - y|; the shortest such w if the columns of X are dependent.

    >>> least_squares(np.array([[1.0, 0.0], [1.0, 1.0]]), np.array([1.0, 3.0])).round(9).tolist()
    [1.0, 2.0]
    """
    return solve_triangle(*triangularise(X, y, column_scales(X)))


def triangularise(X: Array, y: Array, sizes: Array) -> tuple[Array, Array, Array]:
    """Factor X[:, order] = QR, which reduces the problem to R w[order] = Q'y.

    Returns R, Q'y and order. R has one row for each independent column. Independence is judged
    against each column's own size, so that units do not matter.
    """
    sizes = sizes * np.sqrt(len(X))  # from root mean squares to lengths
    projected, R, order = qr_multiply(X / sizes, y, pivoting=True)
    rank = np.sum(np.abs(np.diag(R)) > max(*X.shape, 10) * np.finfo(float).eps)
    return R[:rank] * sizes[order], projected[:rank], order


def solve_triangle(R: Array, projected: Array, order: Array) -> Array:
    """The shortest w with R w[order] = projected."""
    rank, d = R.shape
    w = np.zeros(d)
    if rank == d:
        w[order] = solve_triangular(R, projected)
    elif rank > 0:
        # The shortest solution is a combination of the rows of R. Taking the largest columns first
        # keeps the small ones from being lost to rounding.
        largest = np.argsort(-np.abs(R).max(axis=0))
        basis, T, rows = qr(R.T[largest], mode="economic", pivoting=True)
        w[order[largest]] = basis @ solve_triangular(T.T, projected[rows], lower=True)
    return w
