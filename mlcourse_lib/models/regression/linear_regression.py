"""Ordinary least squares. Its tests and intervals assume independent normal errors of one size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular
from scipy.special import fdtrc, stdtr, stdtrit

from mlcourse_lib.models.base import LinearRegressor
from mlcourse_lib.models.columns import centre, column_scales
from mlcourse_lib.models.regression.qr import drop_dependent, solve_triangle, triangularise
from mlcourse_lib.models.settings import check_settings
from mlcourse_lib.models.validation import Array


@dataclass(frozen=True, repr=False)
class RegressionSummary:
    """A fit's weights, the intercept first, and how far they can be trusted."""

    names: list[str]
    coef: Array
    stderr: Array
    rss: float
    tss: float
    dof: int

    @property
    def t(self) -> Array:
        """How many standard errors each weight lies from zero."""
        return self.coef / self.stderr

    @property
    def p(self) -> Array:
        """The chance of so large a |t| if the true weight were zero."""
        return 2 * stdtr(self.dof, -np.abs(self.t))

    @property
    def r2(self) -> float:
        return 1 - self.rss / self.tss

    @property
    def sigma(self) -> float:
        """The estimated standard deviation of the noise."""
        return float(np.sqrt(self.rss / self.dof))

    @property
    def f(self) -> float:
        """Variance explained per feature, over the variance of the noise."""
        return (self.tss - self.rss) / (len(self.coef) - 1) / self.sigma**2

    @property
    def f_p(self) -> float:
        """The chance of so large an F if all the features were useless."""
        return float(fdtrc(len(self.coef) - 1, self.dof, self.f))

    def __repr__(self) -> str:
        width = max(map(len, self.names))
        lines = [f"{'':{width}} {'weight':>11} {'std error':>11} {'t':>8} {'p':>8}"]
        rows = zip(self.names, self.coef, self.stderr, self.t, self.p, strict=True)
        for name, weight, stderr, t, p in rows:
            lines.append(f"{name:{width}} {weight:11.4g} {stderr:11.4g} {t:8.2f} {_p_text(p):>8}")
        lines.append(
            f"\nR² {self.r2:.3f}   sigma {self.sigma:.4g}   F {self.f:.1f} (p {_p_text(self.f_p)})"
        )
        return "\n".join(lines)


def _p_text(p: float) -> str:
    return "<0.0001" if p < 1e-4 else f"{p:.4f}"


@dataclass(eq=False)
class LinearRegression(LinearRegressor):
    """Minimises the mean of (x'w + b - y)^2. Learns `coef_` (w), `intercept_` (b) and `rank_`.

    >>> model = LinearRegression().fit([[0], [1], [2]], [1, 3, 5])
    >>> model.predict([[10]]).round(9).tolist()
    [21.0]
    """

    fit_intercept: bool = True

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = self._training_data(X, y)
        # The best line passes through the means, so centring removes b from the problem.
        centred, x_mean = centre(X) if self.fit_intercept else (X, np.zeros(X.shape[1]))
        level = y.mean() if self.fit_intercept else 0.0
        self._centre, target = x_mean, y - level

        R, projected = triangularise(centred, target)
        self._R, projected, self._order = drop_dependent(R, projected, column_scales(X), len(X))
        self.coef_ = solve_triangle(self._R, projected, self._order)
        self.intercept_ = float(level - self._centre @ self.coef_)
        self.rank_ = len(self._R)

        errors = centred @ self.coef_ - target
        self._n, self._rss, self._tss = len(y), float(errors @ errors), float(target @ target)
        return self

    def summary(self, names: Sequence[str] | None = None) -> RegressionSummary:
        """Weights, standard errors, t and p (the intercept first), with R^2 and the F test."""
        variance, dof = self._noise()
        d = self.n_features_in_
        labels = list(names) if names is not None else self._columns or [f"x{j}" for j in range(d)]
        if len(labels) != d:
            raise ValueError(f"Give one name for each of the {d} features, not {len(labels)}.")
        spread = np.r_[
            1 / self._n + self._variance_factor(self._centre[None]),
            self._variance_factor(np.eye(d)),
        ]
        return RegressionSummary(
            names=["intercept", *map(str, labels)],
            coef=np.r_[self.intercept_, self.coef_],
            stderr=np.sqrt(variance * spread),
            rss=self._rss,
            tss=self._tss,
            dof=dof,
        )

    def confidence_interval(self, X: ArrayLike, level: float = 0.95) -> Array:
        """Bounds on the mean of y at each row of X. Shape (n, 2)."""
        return self._interval(X, level, own_noise=0)

    def prediction_interval(self, X: ArrayLike, level: float = 0.95) -> Array:
        """Bounds on one new y at each row of X: wider, as it has its own noise. Shape (n, 2)."""
        return self._interval(X, level, own_noise=1)

    def _interval(self, X: ArrayLike, level: float, own_noise: int) -> Array:
        check_settings(level=level)
        variance, dof = self._noise()
        spread = own_noise + 1 / self._n + self._variance_factor(self._query(X) - self._centre)
        half_width = stdtrit(dof, (1 + level) / 2) * np.sqrt(variance * spread)
        return self.predict(X)[:, None] + np.outer(half_width, [-1, 1])

    def _variance_factor(self, rows: Array) -> Array:
        """v'(X'X)^-1 v for each row v, where X is the centred training data and X'X = R'R."""
        return np.sum(solve_triangular(self._R.T, rows.T[self._order], lower=True) ** 2, axis=0)

    def _noise(self) -> tuple[float, int]:
        """The estimated variance of the noise, and its degrees of freedom."""
        self._require_fitted()
        dof = self._n - self.n_features_in_ - 1
        if not self.fit_intercept:
            raise ValueError("Standard errors are worked out only with fit_intercept=True.")
        if dof < 1 or self._rss == 0:
            raise ValueError("The fit is exact, so no errors are left to estimate the noise from.")
        if self.rank_ < self.n_features_in_:
            raise ValueError(
                f"Columns {sorted(self._order[self.rank_ :].tolist())} are constant or follow from "
                "the others, so the weights have no standard errors. Drop them and fit again."
            )
        return self._rss / dof, dof
