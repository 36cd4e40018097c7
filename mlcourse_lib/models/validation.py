"""Turns what users pass into clean arrays, or into an error that says what to change."""

from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Seed: TypeAlias = int | np.random.Generator | None


class NotFittedError(AttributeError):
    """A model was used before `fit`."""


class ConvergenceError(RuntimeError):
    """An iterative fit diverged, or stopped short of the answer."""


def as_numbers(values: ArrayLike, name: str) -> Array:
    """Finite floats of any shape. The result may share memory with `values`: never write to it."""
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must hold only numbers, in rows of equal length ({error}). "
            "Drop text columns or encode them as numbers, and drop or fill missing values."
        ) from None
    if array.size == 0:
        raise ValueError(f"{name} is empty: its shape is {array.shape}.")
    if not np.isfinite(array).all():
        row = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0, 0]
        raise ValueError(
            f"{name} holds NaN or infinity, first in row {row}. Drop or fill missing values first."
        )
    return array


def as_matrix(X: ArrayLike, name: str = "X") -> Array:
    """An n by d array of finite floats."""
    matrix = as_numbers(X, name)
    if matrix.ndim != 2:
        raise ValueError(
            f"{name} must have one row per example and one column per feature, but its shape is "
            f"{matrix.shape}. For one feature use {name}.reshape(-1, 1); for one example, "
            f"{name}.reshape(1, -1)."
        )
    return matrix


def as_vector(y: ArrayLike, n: int) -> Array:
    """One entry of any type for each of n examples."""
    vector = np.asarray(y)
    if vector.ndim == 2 and vector.shape[1] == 1:
        vector = vector[:, 0]
    if vector.shape != (n,):
        raise ValueError(
            f"y must have one value for each of the {n} rows of X, but its shape is {vector.shape}."
        )
    return vector


def as_targets(y: ArrayLike, n: int) -> Array:
    """n finite floats."""
    return as_numbers(as_vector(y, n), "y")


def as_labels(y: ArrayLike, n: int) -> tuple[Array, Array]:
    """The sorted classes, and each example's index among them."""
    labels = as_vector(y, n)
    if labels.dtype.kind == "f" and np.any(as_numbers(labels, "y") % 1):
        raise ValueError("y holds fractions, which are not class labels. Use a regressor.")
    try:
        return np.unique(labels, return_inverse=True)
    except TypeError:
        raise ValueError("y mixes types, or has missing labels (NaN or None).") from None


def require_count(name: str, value: object, low: int = 1, high: float = np.inf) -> None:
    """Refuse a setting that is not a whole number from low to high."""
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        allowed = f"of at least {low}" if high == np.inf else f"from {low} to {high} on this data"
        raise ValueError(f"{name} must be a whole number {allowed}, not {value!r}.")


def require_number(
    name: str, value: object, low: float = 0, high: float = np.inf, *, strict: bool = False
) -> None:
    """Refuse a setting outside [low, high], or outside (low, high) if strict."""
    number = float(value) if isinstance(value, Real) else np.nan
    if not (np.isfinite(number) and (low < number < high if strict else low <= number <= high)):
        allowed = f"above {low}" if strict else f"of at least {low}"
        if high < np.inf:
            allowed += f" and below {high}" if strict else f" and at most {high}"
        raise ValueError(f"{name} must be a number {allowed}, not {value!r}.")


def require_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def diverged(step: int, eta: float) -> ConvergenceError:
    return ConvergenceError(
        f"The fit diverged at step {step}: the loss grows without bound. "
        f"Use a step size smaller than eta={eta:g}, or standardise the features."
    )


def not_converged(method: str, max_iter: int, advice: str = "Raise max_iter.") -> ConvergenceError:
    return ConvergenceError(f"{method} did not converge in {max_iter} steps. {advice}")
