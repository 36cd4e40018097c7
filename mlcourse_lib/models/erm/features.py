"""Feature maps: new columns on which a linear model draws curves."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb
from typing import Self

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import Transformer
from mlcourse_lib.models.validation import Array, require_room

MOST_COLUMNS = 500_000
ADVICE = "Use a lower degree, or fewer features or knots."


@dataclass(eq=False)
class PolynomialFeatures(Transformer):
    """Every product of at most `degree` features: (a, b) becomes (1, a, b, a^2, ab, b^2).

    `include_bias` keeps the column of ones, to which the course's models give weight 0.
    Learns `terms_`: for each new column, the features that are multiplied.

    >>> PolynomialFeatures(degree=2).fit_transform([[2, 3]])
    array([[1., 2., 3., 4., 6., 9.]])
    """

    degree: int = 2
    include_bias: bool = True

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        d = self._start_fit(X).shape[1]
        lowest, columns = 0 if self.include_bias else 1, comb(d + self.degree, d)
        if not lowest < columns <= MOST_COLUMNS:
            raise ValueError(
                f"degree={self.degree} gives {columns - lowest:,} columns. There must be from 1 "
                f"to {MOST_COLUMNS:,}. {ADVICE}"
            )
        self.terms_ = [
            term
            for degree in range(lowest, self.degree + 1)
            for term in combinations_with_replacement(range(d), degree)
        ]
        return self

    @property
    def powers_(self) -> Array:
        """Entry (k, j) is the power of feature j in new column k."""
        d = self.n_features_in_
        return np.array([np.bincount(np.array(t, dtype=int), minlength=d) for t in self.terms_])

    def transform(self, X: ArrayLike) -> Array:
        features = np.ascontiguousarray(self._query(X).T)
        d, n = features.shape
        require_room(n, len(self.terms_), ADVICE)
        products = np.empty((len(self.terms_) + (not self.include_bias), n))
        products[0], end = 1.0, 1
        try:
            with np.errstate(over="raise"):
                for lower in range(self.degree):
                    # A term that starts with feature j is feature j times a term one degree lower
                    # with no earlier feature. Those are the last `count` terms of their degree.
                    last = end
                    for j, feature in enumerate(features):
                        count = comb(d - j + lower - 1, lower)
                        factors = products[last - count : last]
                        np.multiply(feature, factors, out=products[end : end + count])
                        end += count
        except FloatingPointError:
            raise ValueError("The powers of X overflow. Standardise X first.") from None
        return products[-len(self.terms_) :].T


@dataclass(eq=False)
class SplineTransformer(Transformer):
    """Replaces each feature with n_knots + degree - 1 bumps (B-splines) that sum to 1.

    Their weighted sums are the polynomials of `degree` between knots that join with degree - 1
    continuous derivatives. `knots` is "uniform" or "quantile". Beyond the range seen in `fit`
    the columns stay constant, and a constant feature gives zeros. Learns `knots_`, a row a feature.

    >>> SplineTransformer(n_knots=3, degree=1).fit([[0], [4]]).transform([[1], [4]]).round(9)
    array([[0.5, 0.5, 0. ],
           [0. , 0. , 1. ]])
    """

    n_knots: int = 5
    degree: int = 3
    knots: str = "uniform"

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        X = self._start_fit(X)
        require_room(len(X), X.shape[1] * (self.n_knots + self.degree - 1), ADVICE)
        if self.knots == "uniform":
            inner = np.linspace(X.min(axis=0), X.max(axis=0), self.n_knots)
        else:
            inner = np.quantile(X, np.linspace(0, 1, self.n_knots), axis=0)
        steps = np.arange(1, self.degree + 1)[:, None]
        below = inner[0] - steps[::-1] * (inner[1] - inner[0])
        above = inner[-1] + steps * (inner[-1] - inner[-2])
        self.knots_ = np.vstack([below, inner, above]).T.copy()
        return self

    def transform(self, X: ArrayLike) -> Array:
        X = self._query(X)
        (n, d), p = X.shape, self.degree
        per_feature = self.knots_.shape[1] - p - 1
        require_room(n, d * per_feature, ADVICE)
        # Stay just below the last knot: if knots are tied there, the piece that it starts is empty.
        inside = np.clip(X, self.knots_[:, p], np.nextafter(self.knots_[:, -p - 1], -np.inf))
        spline, each_bump = scipy.interpolate.BSpline.construct_fast, np.eye(per_feature)
        return np.hstack([spline(self.knots_[j], each_bump, p)(inside[:, j]) for j in range(d)])
