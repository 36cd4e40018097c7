"""Principal component analysis: the directions along which the data varies most."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import Transformer
from mlcourse_lib.models.columns import centre
from mlcourse_lib.models.settings import require_count
from mlcourse_lib.models.validation import Array, as_matrix, as_numbers, warn_unconverged


def principal_axes(X: Array) -> tuple[Array, Array]:
    """The variances (r,) and unit directions (r by d) of centred X, largest variance first.

    They are the r = min(n, d) leading eigenvalues and eigenvectors of C = X'X / n. With more
    columns than rows C is needlessly large, and the SVD X = U S V' gives the same without it.

    >>> variances, axes = principal_axes(np.array([[0, 3], [0, -3], [1, 0], [-1, 0]]))
    >>> variances.tolist(), abs(axes).tolist()
    ([4.5, 0.5], [[0.0, 1.0], [1.0, 0.0]])
    """
    n, d = X.shape
    if d > n:
        _, singular_values, axes = np.linalg.svd(X, full_matrices=False)
        return singular_values**2 / n, axes
    e, V = np.linalg.eigh(X.T @ X / n)  # smallest first, with a direction in each column of V
    return np.maximum(e[::-1], 0), V.T[::-1]  # rounding can leave a zero slightly negative


def orient(axes: Array) -> Array:
    """v and -v are the same axis. Choose, for each row, the one whose largest entry is positive.

    >>> orient(np.array([[0.6, -0.8]])).tolist()
    [[-0.6, 0.8]]
    """
    largest = axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)]
    return axes * np.sign(largest)[:, None]


class LinearProjection(Transformer):
    """Describes a row x by k numbers, z = components_ (x - mean_). The base of PCA and ICA."""

    mean_: Array
    components_: Array
    _patterns: Array  # what one unit of each coordinate adds to a row (k by d)

    def transform(self, X: ArrayLike) -> Array:
        """The coordinates Z (n by k) of the rows of X."""
        return (self._query(X) - self.mean_) @ self.components_.T

    def inverse_transform(self, Z: ArrayLike) -> Array:
        """The rows (n by d) that the coordinates Z describe."""
        self._require_fitted()
        Z = as_matrix(Z, "Z")
        if Z.shape[1] != len(self.components_):
            raise ValueError(
                f"Z has {Z.shape[1]} columns, but the model has {len(self.components_)} "
                "components. Pass what transform returned."
            )
        return self.mean_ + Z @ self._patterns

    def _centre(self, X: ArrayLike) -> tuple[Array, Array]:
        """Start a fit, and return the mean of X and X minus its mean."""
        X = self._start_fit(X)
        if (X[0] == X[-1]).all() and (X[0] == X).all():
            raise ValueError("X needs at least two different rows, or it has no variance.")
        centred, mean = centre(X)
        return mean, centred


@dataclass(eq=False)
class PCA(LinearProjection):
    """Finds the k perpendicular unit vectors v that maximise the variance |Xv|^2 / n of centred X.

    They also minimise the squared error of rebuilding X from k numbers per row. Columns are
    centred but not scaled. `n_components=None` keeps all min(n, d).

    Learns `mean_` (d,), `components_` (k by d), `explained_variance_` (k,), which divides by
    n - 1 as scikit-learn's does, and `explained_variance_ratio_` (k,), shares of the total.

    >>> pca = PCA(n_components=1).fit([[0, 0], [3, 4], [6, 8]])
    >>> pca.components_.round(2).tolist(), pca.transform([[6, 8]]).round(2).tolist()
    ([[0.6, 0.8]], [[5.0]])
    """

    n_components: int | None = None

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        mean, X = self._centre(X)
        k = min(X.shape) if self.n_components is None else self.n_components
        require_count("n_components", k, high=min(X.shape))
        variances, axes = principal_axes(X)
        self.mean_, self.n_components_ = mean, k
        self.components_ = self._patterns = orient(axes[:k])
        self.explained_variance_ = variances[:k] * len(X) / (len(X) - 1)
        self.explained_variance_ratio_ = variances[:k] / variances.sum()
        return self


def power_iteration(
    C: ArrayLike, start: ArrayLike, tol: float = 1e-8, max_iter: int = 10_000
) -> Array:
    """Repeat v <- Cv / |Cv| until Cv = (v'Cv) v, and return every v visited (steps by d).

    For a covariance matrix C (d by d) the last row is the first principal direction, provided
    that `start` (d,) is not perpendicular to it; a random start never is. Each step multiplies
    the error by about (second eigenvalue) / (first eigenvalue).

    >>> power_iteration([[2, 1], [1, 2]], start=[1, 0])[-1].round(3).tolist()
    [0.707, 0.707]
    """
    C, v = as_matrix(C, "C"), as_numbers(start, "start")
    if C.shape != 2 * v.shape or not v.any():
        raise ValueError(
            "C must be d by d, and start must hold d numbers that are not all zero. "
            f"Their shapes are {C.shape} and {v.shape}."
        )
    path = [v / np.linalg.norm(v)]
    for _ in range(max_iter):
        v = path[-1]
        stretched = C @ v
        length = np.linalg.norm(stretched)
        if np.linalg.norm(stretched - (v @ stretched) * v) <= tol * length:
            return np.array(path)
        path.append(stretched / length)
    advice = "The two largest eigenvalues are close: raise max_iter."
    warn_unconverged("Power iteration", max_iter, advice)
    return np.array(path)
