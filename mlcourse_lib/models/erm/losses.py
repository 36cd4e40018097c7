"""What one prediction costs. Each function gives one loss per example; their mean is the risk.

Regression losses take the residual y - prediction. Classification losses take the margin
y * score, with y either -1 or +1, so a positive margin is a right answer.
"""

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.validation import Array


def squared_loss(residual: ArrayLike) -> Array:
    """r^2. The best constant prediction is the mean.

    >>> squared_loss([-2.0, 3.0])
    array([4., 9.])
    """
    return np.square(np.asarray(residual, dtype=float))


def absolute_loss(residual: ArrayLike) -> Array:
    """|r|. The best constant prediction is the median.

    >>> absolute_loss([-2.0, 3.0])
    array([2., 3.])
    """
    return np.abs(np.asarray(residual, dtype=float))


def pinball_loss(residual: ArrayLike, quantile: float) -> Array:
    """r (quantile - 1{r < 0}). The best constant prediction is that quantile.

    At quantile 0.9, predicting too low costs nine times as much as predicting too high:

    >>> pinball_loss([10.0, -10.0], quantile=0.9)
    array([9., 1.])
    """
    if not 0 <= quantile <= 1:
        raise ValueError(f"quantile must be a number from 0 to 1, not {quantile!r}.")
    r = np.asarray(residual, dtype=float)
    return r * (quantile - (r < 0))


def zero_one_loss(margin: ArrayLike) -> Array:
    """1 for a mistake, else 0. A margin of exactly 0 takes no side, and counts as a mistake.

    >>> zero_one_loss([-1.0, 0.0, 0.5])
    array([1., 1., 0.])
    """
    return np.heaviside(-np.asarray(margin, dtype=float), 1.0)


def hinge_loss(margin: ArrayLike) -> Array:
    """max(0, 1 - m), the loss of the support vector machine.

    >>> hinge_loss([-1.0, 0.5, 3.0])
    array([2. , 0.5, 0. ])
    """
    return np.maximum(0.0, 1 - np.asarray(margin, dtype=float))


def logistic_loss(margin: ArrayLike) -> Array:
    """log(1 + exp(-m)), the loss of logistic regression, computed without overflow.

    >>> logistic_loss([-1000.0, 0.0]).round(3).tolist()
    [1000.0, 0.693]
    """
    m = np.asarray(margin, dtype=float)
    return np.maximum(-m, 0) + np.log1p(np.exp(-np.minimum(np.abs(m), 700)))
