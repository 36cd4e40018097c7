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
    R, projected = triangularise(X, y)
    return solve_triangle(*drop_dependent(R, projected, column_scales(X), len(X)))


def triangularise(X: Array, y: Array) -> tuple[Array, Array]:
    """Factor X = QR, which reduces least squares to R w = Q'y. Returns R and Q'y."""
    Q, R = np.linalg.qr(X)
    return R, Q.T @ y


def drop_dependent(R: Array, projected: Array, sizes: Array, n: int) -> tuple[Array, Array, Array]:
    """Reorder the columns of R w = projected, and keep one equation for each independent column.

    Returns the new R, the new right side, and the order of the columns. `sizes` holds the root mean
    square of each column over the n rows of data. A column is compared with its own size, so that
    units do not matter.
    """
    lengths = sizes * np.sqrt(n)
    projected, R, order = qr_multiply(R / lengths, projected, pivoting=True)
    rank = np.sum(np.abs(np.diag(R)) > max(n, len(sizes), 10) * np.finfo(float).eps)
    return R[:rank] * lengths[order], projected[:rank], order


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
