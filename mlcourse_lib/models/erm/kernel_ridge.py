"""The kernel trick: ridge needs only dot products, and a kernel gives them without the features."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import cdist

from mlcourse_lib.models.base import Regressor
from mlcourse_lib.models.local.nearest import blocks
from mlcourse_lib.models.settings import require_choice
from mlcourse_lib.models.validation import Array, require_few_rows


def rbf_kernel(A: Array, B: Array, gamma: float = 1.0) -> Array:
    """exp(-gamma |a - b|^2) for each row a of A and b of B: len(A) by len(B).

    >>> rbf_kernel(np.array([[0.0]]), np.array([[0.0], [1.0]])).round(3)
    array([[1.   , 0.368]])
    """
    exponents = cdist(A, B, "sqeuclidean")
    exponents *= -gamma
    return np.exp(exponents, out=exponents)  # in place, as the table is large


def polynomial_kernel(
    A: Array, B: Array, degree: int = 3, gamma: float = 1.0, coef0: float = 1.0
) -> Array:
    """(gamma a'b + coef0)^degree, the dot product of all products of up to `degree` features.

    >>> polynomial_kernel(np.array([[1.0, 2.0]]), np.array([[3.0, 0.0]]), degree=2)
    array([[16.]])
    """
    return (gamma * A @ B.T + coef0) ** degree


def solve_positive(A: Array, y: Array) -> Array:
    """A^-1 y for a symmetric A with positive eigenvalues, by Cholesky's method. Spoils A."""
    try:
        return cho_solve(cho_factor(A.T, lower=True, overwrite_a=True), y, check_finite=False)
    except np.linalg.LinAlgError:
        raise ValueError(
            "The Gram matrix has a negative eigenvalue, so this kernel is not a dot product of any "
            "features. Use another kernel, or raise lam."
        ) from None


@dataclass(eq=False)
class KernelRidge(Regressor):
    """Ridge on features whose dot product is the kernel k. It predicts sum_i alpha_i k(x, x_i).

    `kernel` is "rbf", "polynomial", "linear", or a function of two matrices like `rbf_kernel`.
    `gamma` defaults to 1/d. There is no intercept, so centre y. scikit-learn's alpha is n * lam.
    Learns `dual_coef_` (alpha) and `X_fit_`, from at most 10,000 rows.

    >>> model = KernelRidge(1e-9, "polynomial", degree=2).fit([[-1], [0], [1]], [1, 0, 1])
    >>> model.predict([[3]]).round(3)
    array([9.])
    """

    lam: float = 0.01
    kernel: str | Callable[[Array, Array], Array] = "rbf"
    gamma: float | None = None
    degree: int = 3
    coef0: float = 1.0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = self._training_data(X, y)
        n, lam = len(X), self.lam
        require_few_rows("KernelRidge", n, 10_000, "Fit it on a sample, or use Ridge on features.")
        G = self._kernel(X, X)  # the Gram matrix
        if n * lam > 1e-14 * G.trace():
            alpha = solve_positive(G + n * lam * np.eye(n), y)
        else:  # the penalty is lost in rounding, and G alone may have no inverse
            alpha = np.linalg.lstsq(G, y)[0]
        self.X_fit_, self.dual_coef_ = X.copy(), alpha
        return self

    def predict(self, X: ArrayLike) -> Array:
        X = self._query(X)
        kernels = (self._kernel(X[rows], self.X_fit_) for rows in blocks(len(X), len(self.X_fit_)))
        return np.concatenate([G @ self.dual_coef_ for G in kernels])

    def _kernel(self, A: Array, B: Array) -> Array:
        if callable(self.kernel):
            return self.kernel(A, B)
        require_choice("kernel", self.kernel, ("rbf", "polynomial", "linear"))
        gamma = self.gamma or 1 / A.shape[1]
        if self.kernel == "rbf":
            return rbf_kernel(A, B, gamma)
        if self.kernel == "polynomial":
            return polynomial_kernel(A, B, self.degree, gamma, self.coef0)
        return A @ B.T
