"""The group lasso, which keeps or drops whole groups of columns, by block coordinate descent.

It minimises mean (y - X w)^2 + sum_g penalty_g |w_g|, where |w_g| is the length of group g's
weights. The plan is the lasso's: sweep to find which groups are 0, then solve for the rest.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.columns import column_scales
from mlcourse_lib.models.erm.coordinates import compress
from mlcourse_lib.models.erm.lasso import ADVICE, TOLERANCE, damped_solve
from mlcourse_lib.models.erm.linear import PenalisedLeastSquares
from mlcourse_lib.models.erm.ridge import ridge_weights
from mlcourse_lib.models.validation import Array, not_converged, require_count


def best_block(X: Array, residual: Array, penalty: float) -> Array:
    """The v that minimises mean (residual - X v)^2 + penalty |v|.

    It is 0 if the pull c = X' residual / n is no longer than penalty/2. Otherwise it is ridge
    with lam = penalty / (2 |v|), and Newton's method finds that length |v|, from below.
    """
    c = X.T @ residual / len(X)
    if np.linalg.norm(c) <= penalty / 2:
        return np.zeros_like(c)
    _, spreads, axes = np.linalg.svd(X, full_matrices=False)
    variances, c, length = spreads**2 / len(X), axes @ c, 0.0
    for _ in range(100):
        denominators = variances * length + penalty / 2
        unit = c / denominators
        size = np.linalg.norm(unit)
        if size <= 1 + 1e-14:
            break
        length += (size - 1) * size**2 / np.sum(unit**2 * variances / denominators)
    return np.asarray(axes.T @ unit * length)


@dataclass
class GroupProblem:
    """`group` numbers each column's group from 0, and `penalties` has one entry per group."""

    X: Array
    y: Array
    group: Array
    penalties: Array

    def sums(self, values: Array) -> Array:
        return np.bincount(self.group, weights=values)

    def value(self, w: Array) -> float:
        lengths = np.sqrt(self.sums(w**2))
        return float(np.mean((self.y - self.X @ w) ** 2) + self.penalties @ lengths)

    def imbalance(self, w: Array) -> Array:
        """The pull of the data on each weight, less what the penalty holds: 0 at the minimum."""
        pull = self.X.T @ (self.y - self.X @ w) / len(self.X)
        in_use = (self.sums(w**2) > 0)[self.group]
        direction = np.where(in_use, w, pull)
        lengths = np.sqrt(self.sums(direction**2))[self.group]
        holds = self.penalties[self.group] / 2
        return pull - holds * direction / np.where(in_use, lengths, np.maximum(lengths, holds))

    def sweep(self, w: Array, groups: Array) -> Array:
        """Set each of these groups in turn to its best value, given the others."""
        w, residual = w.copy(), self.y - self.X @ w
        for g in groups:
            members = self.group == g
            block = self.X[:, members]
            residual += block @ w[members]
            w[members] = best_block(block, residual, self.penalties[g])
            residual -= block @ w[members]
        return w

    def newton_step(self, w: Array) -> Array:
        """Newton's step for the groups in use. Away from 0, the length |w_g| is smooth."""
        lengths = np.sqrt(self.sums(w**2))[self.group]
        S = np.flatnonzero(lengths)
        group, unit, columns = self.group[S], w[S] / lengths[S], self.X[:, S]
        across = np.eye(len(S)) - np.outer(unit, unit) * (group[:, None] == group)
        H = columns.T @ columns / len(columns) + across * self.penalties[group] / (2 * lengths[S])
        step = np.zeros_like(w)
        step[S] = damped_solve(H, self.imbalance(w)[S])
        return step

    def improve(self, w: Array) -> Array:
        """Take Newton's step, or a shorter one. A group that it would turn round is dropped."""
        step, worst = self.newton_step(w), self.value(w) * (1 + 1e-14)
        shrinkage = -self.sums(w * step) / np.maximum(self.sums(w**2), np.finfo(float).tiny)
        if shrinkage.max() >= 1:
            step /= shrinkage.max()
            dropped = np.where(self.group == shrinkage.argmax(), 0.0, w + step)
            if self.value(dropped) <= worst:
                return self.improve(dropped)
        while self.value(w + step) > worst:
            step /= 2
        return w + step


def block_descent(problem: GroupProblem, max_iter: int) -> tuple[Array, Array]:
    """The minimising w (d), and the objective before and after each round."""
    w, history = np.zeros(problem.X.shape[1]), []
    scales = column_scales(problem.X) * np.sqrt(np.mean(problem.y**2) or 1.0)
    for _ in range(max_iter + 1):
        history.append(problem.value(w))
        excess = np.abs(problem.imbalance(w)) / scales
        if excess.max() <= TOLERANCE:
            return w, np.array(history)
        in_use = problem.sums(w**2) > 0
        urgency = np.where(in_use, np.inf, problem.sums(excess**2))
        w = problem.improve(problem.sweep(w, np.argsort(-urgency)[: in_use.sum() + 20]))
    raise not_converged("Block coordinate descent", max_iter, ADVICE)


@dataclass(eq=False)
class GroupLasso(PenalisedLeastSquares):
    """Minimises mean (y - X w - b)^2 + lam sum_g sqrt(size of g) |w_g|.

    `groups` names each column's group. By default each column is its own, which is the lasso.
    Learns `coef_` (d), `intercept_` and `history_` (the objective by round).

    >>> X = np.vstack([np.eye(3), -np.eye(3)])
    >>> model = GroupLasso(lam=1.0, groups=["a", "a", "b"]).fit(X, X @ [4, 1, 1])
    >>> (model.coef_ != 0).tolist()
    [True, True, False]
    """

    lam: float = 0.01
    groups: ArrayLike | None = None
    max_iter: int = 500

    def _weights(self, X: Array, y: Array) -> Array:
        require_count("max_iter", self.max_iter)
        d = X.shape[1]
        names = np.arange(d) if self.groups is None else np.asarray(self.groups, dtype=object)
        if names.shape != (d,) or not all(np.isscalar(name) for name in names):
            raise ValueError(
                f"groups must name a group for each of the {d} columns of X, as [0, 0, 1] does "
                f"for three, not {self.groups!r}."
            )
        _, group, sizes = np.unique(names.astype(str), return_inverse=True, return_counts=True)
        problem = GroupProblem(*compress(X, y), group, self.lam * np.sqrt(sizes))
        if self.lam == 0:
            w = ridge_weights(X, y, 0.0)
            self.history_ = np.array([problem.value(w)])
        else:
            w, self.history_ = block_descent(problem, self.max_iter)
        return w
