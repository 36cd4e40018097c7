"""Changes of coordinates that make a linear fit easier to compute and leave its answer alone.

They are why the solvers cope with raw columns in any units, repeated columns and d > n.
"""

from dataclasses import dataclass

import numpy as np

from mlcourse_lib.models.columns import centre
from mlcourse_lib.models.validation import Array


def weighted_gram(X: Array, weights: Array) -> Array:
    """X' diag(weights) X, for weights of at least 0. Written as R'R, it takes half the work.

    >>> weighted_gram(np.array([[1.0], [2.0]]), np.array([4.0, 1.0]))
    array([[8.]])
    """
    R = X * np.sqrt(weights)[:, None]
    return R.T @ R


def row_space(X: Array) -> Array:
    """Orthonormal columns, d by min(n, d), whose span holds every row of X.

    Any part of w outside this span changes no prediction and only adds to a ridge penalty.
    """
    return np.linalg.qr(X.T)[0]


def compress(X: Array, y: Array) -> tuple[Array, Array]:
    """At most d + 1 rows on which every w has the same mean squared error as on (X, y)."""
    R = np.linalg.qr(np.column_stack([X, y]), mode="r")
    R *= np.sqrt(len(R) / len(X))
    return R[:, :-1], R[:, -1]


def whitening_basis(X: Array, lam: float) -> Array:
    """B such that B'(X'X/n + lam I)B = I. Columns of zeros are left out, as is any null space."""
    n, d = X.shape
    squares = np.einsum("ij,ij->j", X, X) / n
    if not (varies := squares > 0).all():
        inner = whitening_basis(X[:, varies], lam) if varies.any() else np.zeros((0, 0))
        basis = np.zeros((d, inner.shape[1]))
        basis[varies] = inner
        return basis
    if d > n and lam > 0:
        span = row_space(X)
        return span @ whitening_basis(X @ span, lam)
    scales = np.sqrt(squares + lam)
    if d <= n:
        gram = (X.T @ X / n + lam * np.eye(d)) / (scales * scales[:, None])
        if lam > 1e-6 * d * scales.max() ** 2:  # the penalty keeps every eigenvalue well above 0
            return np.linalg.inv(np.linalg.cholesky(gram)).T / scales[:, None]
        variances, axes = np.linalg.eigh(gram)
        if variances[0] > 1e-6 * variances[-1]:
            return axes / np.sqrt(variances) / scales[:, None]
    # Forming X'X halves the number of correct digits, too many for nearly dependent columns.
    root = np.linalg.qr(X, mode="r") / np.sqrt(n)
    if lam > 0:
        root = np.vstack([root, np.sqrt(lam) * np.eye(d)])
    _, spreads, axes = np.linalg.svd(root / scales, full_matrices=False)
    keep = spreads > 1e-13 * spreads[0]
    return axes[keep].T / spreads[keep] / scales[:, None]


@dataclass
class Whitened:
    """X w + b with penalty lam |w|^2, rewritten as Z v with penalty sum_j lams[j] v[j]^2.

    Z has uncorrelated columns of moderate size, then a column of ones whose penalty is 0.
    """

    Z: Array
    lams: Array
    basis: Array
    mean: Array

    def original(self, v: Array) -> tuple[Array, Array]:
        """(w, b) for weights v on Z. The last axis of v runs over the columns of Z."""
        w = v[..., :-1] @ self.basis.T
        return w, v[..., -1] - w @ self.mean


def whiten(X: Array, lam: float) -> Whitened:
    X, mean = centre(X)
    basis = whitening_basis(X, lam)
    lams = np.zeros(basis.shape[1] + 1)
    if lam > 0:
        # Turn the basis until its columns are orthogonal: the penalty then has no cross terms.
        basis = basis @ np.linalg.svd(basis, full_matrices=False)[2].T
        lams[:-1] = lam * np.sum(basis**2, axis=0)
    Z = np.ones((len(lams), len(X)))
    np.matmul(basis.T, X.T, out=Z[:-1])
    return Whitened(Z.T, lams, basis, mean)
