"""The group lasso, which keeps or drops whole groups of columns, by block coordinate descent."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import LinearRegressor
from mlcourse_lib.models.columns import centre
from mlcourse_lib.models.erm.lasso import ADVICE
from mlcourse_lib.models.erm.newton import damped_solve
from mlcourse_lib.models.validation import Array, warn_unconverged


def group_threshold(z: Array, variances: Array, threshold: float) -> Array:
    """The soft threshold for a group of uncorrelated columns, where z = X' residual / n.

    The weights v are all 0 if z is no longer than the threshold. Otherwise they are ridge's, with
    lam = threshold / |v|, and Newton's method finds that length |v|, from below.

    >>> group_threshold(np.array([3.0, 4.0]), np.ones(2), threshold=2.5)
    array([1.5, 2. ])
    """
    if threshold == 0:
        return z / variances
    length = 0.0
    while True:
        denominators = variances * length + threshold
        direction = z / denominators
        size = np.sqrt(direction @ direction)
        if size <= 1 + 1e-12:
            return length * direction
        length += (size - 1) * size**2 / (direction**2 @ (variances / denominators))


def uncorrelate(X: Array) -> tuple[Array, Array, Array]:
    """X turned until its columns are uncorrelated, their variances, and the turn back."""
    U, s, axes = np.linalg.svd(X, full_matrices=False)
    varies = s > 1e-13 * s[0]
    return (U * s)[:, varies], s[varies] ** 2 / len(X), axes[varies]


def ridge_step(X: Array, y: Array, w: Array, group_of: Array, penalties: Array) -> Array:
    """A step for all the groups in use at once. It only saves time, where groups are correlated.

    |u| <= |u|^2 / (2 |w_g|) + |w_g| / 2, with equality at u = w_g. So the best fit under that ridge
    penalty, which is one linear solve away, cannot raise the objective.
    """
    lengths, step = np.sqrt(np.bincount(group_of, w**2))[group_of], np.zeros(len(w))
    used = np.flatnonzero(lengths)
    if 0 < len(used) <= len(X):  # with more columns than rows, the solve costs more than it saves
        X, lams = X[:, used], penalties[group_of[used]] / (2 * lengths[used])
        descent = X.T @ (y - X @ w[used]) / len(X) - lams * w[used]
        step[used] = damped_solve(X.T @ X / len(X) + np.diag(lams), descent)
    return step


@dataclass(eq=False)
class GroupLasso(LinearRegressor):
    """Minimises mean (y - X w - b)^2 + lam sum_g sqrt(size of g) |w_g|, one group at a time.

    `groups` names each column's group. By default each column is its own, which is the lasso.
    Learns `coef_` (w), `intercept_` (b) and `history_` (the objective by sweep).

    >>> X = np.vstack([np.eye(3), -np.eye(3)])
    >>> model = GroupLasso(lam=1.0, groups=["a", "a", "b"]).fit(X, X @ [4, 1, 1])
    >>> (model.coef_ != 0).tolist()
    [True, True, False]
    """

    lam: float = 0.01
    groups: ArrayLike | None = None
    max_iter: int = 5000

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = self._training_data(X, y)
        (X, x_mean), (y, y_mean) = centre(X), centre(y)
        (n, d), groups = X.shape, self._columns_by_group()
        penalties = self.lam * np.sqrt([len(group) for group in groups])
        # Turning a group's weights changes neither their length nor the problem.
        blocks, variances, axes = zip(*(uncorrelate(X[:, group]) for group in groups), strict=True)
        Z, sizes = np.hstack(blocks), [len(axis) for axis in axes]
        V, group_of = np.zeros(Z.shape[1]), np.repeat(range(len(sizes)), sizes)
        v, history = np.split(V, np.cumsum(sizes)[:-1]), [y @ y / n]  # v[g] is group g's part of V
        for _ in range(self.max_iter):
            V += ridge_step(Z, y, V, group_of, penalties)
            residual, moved = y - Z @ V, 0.0
            for g, block in enumerate(blocks):
                z = block.T @ residual / n + variances[g] * v[g]  # fit what the others leave
                change = group_threshold(z, variances[g], penalties[g] / 2) - v[g]
                v[g] += change
                residual -= block @ change
                moved += variances[g] @ change**2
            history.append(residual @ residual / n + penalties @ np.sqrt([u @ u for u in v]))
            if moved <= 1e-18 * history[0]:
                break
        else:
            warn_unconverged("Block coordinate descent", self.max_iter, ADVICE)
        w, self.history_ = np.zeros(d), np.array(history)
        for g, group in enumerate(groups):
            w[group] = v[g] @ axes[g]
        self.coef_, self.intercept_ = w, float(y_mean - x_mean @ w)
        return self

    def _columns_by_group(self) -> list[Array]:
        d = self.n_features_in_
        names = np.arange(d) if self.groups is None else np.asarray(self.groups, dtype=object)
        if names.shape != (d,) or not all(np.isscalar(name) for name in names):
            raise ValueError(
                f"groups must name a group for each of the {d} columns of X, as [0, 0, 1] does "
                f"for three, not {self.groups!r}."
            )
        return [np.flatnonzero(names == name) for name in dict.fromkeys(names)]
