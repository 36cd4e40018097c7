"""Reads what an answer returned as one prediction for each new row, or says why it cannot."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from mlcourse_lib.checks.challenge.metrics import Kind
from mlcourse_lib.checks.verdict import Mistake


def split_estimate(returned: Any) -> tuple[Any, float]:
    """Split a returned pair into the predictions and the estimate of their error."""
    if not isinstance(returned, tuple | list) or len(returned) != 2:
        raise Mistake("Return two things: `return predictions, estimate`.")
    predictions, estimate = returned
    if not isinstance(estimate, Real) or not 0 <= float(estimate) < np.inf:
        raise Mistake(
            "The estimate should be one number, zero or more. Average the folds' errors, and "
            "mind that scikit-learn's `neg_...` scores are negative."
        )
    return predictions, float(estimate)


def read_predictions(returned: Any, count: int, kind: Kind, known: pd.Series | None) -> np.ndarray:
    """Convert a result to `count` predictions. `known` is the training rows' target column."""
    if isinstance(returned, pd.Series) and set(returned.index) == set(range(count)):
        returned = returned.sort_index()  # Its index says which row of `new` each value is for.
    try:
        values = np.asarray(returned)
    except ValueError:
        raise Mistake("Return the predictions alone, as an array, a list or a Series.") from None
    if values.shape == (count, 1):
        values = values[:, 0]
    if values.shape != (count,):
        raise Mistake(_shape_fault(values, count, kind), {"you returned": f"shape {values.shape}"})
    if pd.isna(values).any():
        raise Mistake(
            "Some predictions are missing (NaN). Look for a missing value in `new`, a category "
            "that `train` lacks, or the log of a number that is not positive."
        )
    if kind == "cluster":
        return pd.factorize(values)[0]
    if kind == "label":
        if not pd.Series(values).isin(known).any():
            raise Mistake("Return labels as the target column spells them, not their positions.")
        return values
    return _numbers(values, kind)


def _shape_fault(values: np.ndarray, count: int, kind: Kind) -> str:
    if values.ndim == 2 and len(values) == count:
        return "Return one value for each row of `new`, not several." + {
            "probability": " `predict_proba` gives a column for each class: take `[:, 1]`.",
            "number": "",
        }.get(kind, " Choose each row's best column.")
    return (
        "Return one prediction for each row of `new`, in its order. Drop no row, and predict "
        "for the argument `new`, not for `train` or a table of the notebook."
    )


def _numbers(values: np.ndarray, kind: Kind) -> np.ndarray:
    try:
        numbers = values.astype(float)
    except (TypeError, ValueError):
        raise Mistake("The predictions should be numbers.") from None
    if not np.isfinite(numbers).all():
        raise Mistake("Some predictions are infinite. Did a fit diverge, or an `exp` overflow?")
    if kind == "probability" and not (abs(numbers - 0.5) <= 0.5 + 1e-9).all():
        raise Mistake("Return probabilities, between 0 and 1, not scores.")
    return numbers
