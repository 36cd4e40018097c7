"""Turns the data that users pass into clean arrays, or into an error that says what to change."""

import warnings
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Seed: TypeAlias = int | np.random.Generator | None

LARGEST_VALUE = 1e100  # so that sums of squares cannot overflow
MOST_ENTRIES = 250_000_000  # 2 GB


class NotFittedError(AttributeError):
    """A model was used before `fit`."""


class ConvergenceError(RuntimeError):
    """A fit diverged or collapsed, and left nothing to predict with."""


class ConvergenceWarning(UserWarning):
    """A fit stopped short of the best answer. The model can still be used."""


def warn_unconverged(method: str, max_iter: int, advice: str = "Raise max_iter.") -> None:
    message = f"{method} did not converge in {max_iter} steps, so this fit is not the best one."
    warnings.warn(f"{message} {advice}", ConvergenceWarning, stacklevel=2)


def as_numbers(values: Any, name: str) -> Array:
    """Finite floats of any shape. The result may share memory with `values`: never write to it."""
    if hasattr(values, "toarray"):  # a sparse matrix, as scikit-learn's encoders make
        require_room(values.shape[0], values.shape[-1], f"Give {name} fewer columns.")
        values = values.toarray()
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must hold only numbers, in rows of equal length ({error}). "
            "Drop text columns or encode them as numbers, and drop or fill missing values."
        ) from None
    if array.size == 0:
        raise ValueError(f"{name} is empty: its shape is {array.shape}.")
    if array.min() >= -LARGEST_VALUE and array.max() <= LARGEST_VALUE:
        return array
    if np.isfinite(array).all():
        raise ValueError(f"{name} holds numbers too large to square, above 1e100. Rescale it.")
    row = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0, 0]
    raise ValueError(
        f"{name} holds NaN or infinity, first in row {row}. Drop or fill missing values first."
    )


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
    """One entry of any type for each of n examples, with none missing."""
    vector = np.asarray(y)
    if vector.shape not in [(n,), (n, 1)]:
        raise ValueError(
            f"y must have one value for each of the {n} rows of X, but its shape is {vector.shape}."
        )
    if vector.dtype.kind == "f":
        as_numbers(vector, "y")
    elif vector.dtype.kind in "OU":
        for row, value in enumerate(vector.ravel().tolist()):
            # Beside text, numpy turns NaN into the word "nan".
            if value is None or str(value) in ("nan", "<NA>"):
                raise ValueError(f"y has a missing value ({value}) in row {row}. Drop such rows.")
    return vector.ravel()


def as_targets(y: ArrayLike, n: int) -> Array:
    """n finite floats."""
    return as_numbers(as_vector(y, n), "y")


def as_labels(y: ArrayLike, n: int) -> tuple[Array, Array]:
    """The sorted classes, and each example's index among them."""
    labels = as_vector(y, n)
    if labels.dtype.kind == "f" and np.any(labels % 1):
        raise ValueError("y holds fractions, which are not class labels. Use a regressor.")
    try:
        return np.unique(labels, return_inverse=True)
    except TypeError:
        raise ValueError("y mixes types, such as numbers and text.") from None


def require_room(rows: int, columns: int, advice: str) -> None:
    """Refuse a table that would outgrow a laptop."""
    if rows * columns > MOST_ENTRIES:
        raise ValueError(
            f"This needs a table of {rows:,} by {columns:,} numbers, and the limit is "
            f"{MOST_ENTRIES:,} in all. {advice}"
        )


def require_few_rows(method: str, n: int, limit: int, advice: str) -> None:
    """Refuse work on all pairs of rows that would outgrow a laptop."""
    if n > limit:
        raise ValueError(
            f"{method} compares every pair of rows, so it takes at most {limit:,} rows, "
            f"not {n:,}. {advice}"
        )
