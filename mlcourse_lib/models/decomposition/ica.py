"""Independent component analysis: recovering sources from mixtures of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.decomposition.pca import LinearProjection
from mlcourse_lib.models.settings import require_count
from mlcourse_lib.models.validation import Array, Seed, warn_unconverged


def whitening_matrix(X: Array) -> Array:
    """K (r by d) such that the columns of X K' are uncorrelated, with variance 1. X is centred.

    Its rows are the principal axes, each divided by the standard deviation along it. Axes with
    no variance are left out, so r is the rank of X.

    >>> abs(whitening_matrix(np.array([[4, 0], [-4, 0]]))).round(2).tolist()
    [[0.25, 0.0]]
    """
    # R has the singular values and axes of X, in at most d rows. X'X would square the rounding.
    _, singular_values, axes = np.linalg.svd(np.linalg.qr(X, mode="r"), full_matrices=False)
    varies = singular_values > 1e-10 * singular_values[0]
    return axes[varies] * np.sqrt(len(X)) / singular_values[varies, None]


def nearest_orthogonal(W: Array) -> Array:
    """The matrix closest to W whose rows are perpendicular unit vectors: U V', if W = U S V'."""
    U, _, Vt = np.linalg.svd(W)
    return U @ Vt


def fastica_step(Z: Array, W: Array) -> Array:
    """Turn the rows w of W (k by k) towards directions in which white Z (n by k) is least Gaussian.

    An approximate Newton step to an extreme of the mean of log cosh(w'z), whose derivative is
    g = tanh: w <- mean(z g(w'z)) - mean(g'(w'z)) w.
    """
    g = np.tanh(W @ Z.T)
    mean_slope = 1 - np.vecdot(g, g) / len(Z)
    return nearest_orthogonal(g @ Z / len(Z) - mean_slope[:, None] * W)


@dataclass(eq=False)
class FastICA(LinearProjection):
    """Given X = S A' + mean, finds the independent sources S (n by k) and the mixing A (d by k).

    It whitens X, then rotates it until the columns are as far from Gaussian as they can be. The
    order, sign and scale of the sources cannot be known: each comes out with variance 1. At most
    one source may be Gaussian. `n_components=None` finds as many as the rank of centred X.

    Learns `mean_` (d,), `components_` (k by d), which unmixes, `mixing_` (d by k) and `n_iter_`.

    >>> S = np.random.default_rng(0).uniform(-1, 1, size=(1000, 2))
    >>> found = FastICA(random_state=0).fit_transform(S @ [[1, 2], [1, 1]])
    >>> abs(np.corrcoef(S.T, found.T)[:2, 2:]).max(axis=1).round(2).tolist()
    [1.0, 1.0]
    """

    n_components: int | None = None
    max_iter: int = 200
    tol: float = 1e-4
    random_state: Seed = None

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        mean, X = self._centre(X)
        K = whitening_matrix(X)
        k = len(K) if self.n_components is None else self.n_components
        require_count("n_components", k, high=len(K))
        W, self.n_iter_ = self._rotation(X @ K[:k].T)
        self.mean_, self.components_ = mean, W @ K[:k]
        # The rows of K are perpendicular, and so are those of W: each is undone by its transpose.
        self.mixing_ = (K[:k].T / np.vecdot(K[:k], K[:k])) @ W.T
        self._patterns = self.mixing_.T
        return self

    def _rotation(self, Z: Array) -> tuple[Array, int]:
        k = Z.shape[1]
        W = nearest_orthogonal(np.random.default_rng(self.random_state).normal(size=(k, k)))
        last_turn = 0.0
        for step in range(1, self.max_iter + 1):
            previous, W = W, fastica_step(Z, W)
            # A row may flip its sign at every step without changing its direction.
            turn = np.max(1 - np.abs(np.vecdot(W, previous)))
            # Steps are also small near the worst rotation, but there they grow.
            if turn < self.tol and turn <= last_turn:
                return W, step
            last_turn = turn
        advice = "Nearly Gaussian sources look alike. Lower n_components, or raise max_iter."
        warn_unconverged("FastICA", self.max_iter, advice)
        return W, self.max_iter
