"""The classical tests of a regression. They assume independent normal errors of equal variance."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc, stdtr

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
