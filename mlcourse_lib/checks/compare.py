"""Compares a result with the expected one, and describes how they differ."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

Freedom = Literal["column signs", "row signs", "labels", "order"]


@dataclass(frozen=True)
class Tolerance:
    """How close two values must be, and which differences are ignored."""

    rtol: float = 1e-5
    atol: float = 1e-8
    up_to: Freedom | None = None


def as_array(value: Any) -> np.ndarray | None:
    """Convert to an array of floats or of strings. Returns None if that is not possible."""
    try:
        array = np.asarray(value)
        if array.dtype.kind == "c" and not array.imag.any():
            array = array.real
        if array.dtype.kind == "O":
            array = np.asarray(array.tolist())
    except (TypeError, ValueError):
        return None
    if array.dtype.kind in "biuf":
        return array.astype(float)
    return array if array.dtype.kind == "U" else None


def parts(got: Any, expected: Any) -> list[tuple[Any, Any]] | None:
    """Pair the parts of two tuples, dicts or ragged lists. None if they do not correspond."""
    if isinstance(expected, dict):
        if not isinstance(got, dict) or got.keys() != expected.keys():
            return None
        return [(got[key], expected[key]) for key in expected]
    is_sequence = isinstance(got, tuple | list) or (isinstance(got, np.ndarray) and got.ndim > 0)
    if not is_sequence or len(got) != len(expected):
        return None
    return list(zip(got, expected, strict=True))


def has_parts(expected: Any) -> bool:
    """Whether it is a tuple, a dict or a ragged list, and so is compared part by part."""
    return isinstance(expected, tuple | dict) or (
        isinstance(expected, list) and as_array(expected) is None
    )


def same(got: Any, expected: Any, tolerance: Tolerance) -> bool:
    """Whether a result equals the expected one within the tolerance."""
    if has_parts(expected):
        pairs = parts(got, expected)
        return pairs is not None and all(same(*pair, tolerance) for pair in pairs)
    if expected is None:
        return got is None
    a, b = as_array(got), as_array(expected)
    if a is None or b is None or a.shape != b.shape:
        return False
    if tolerance.up_to == "labels":
        pairings = set(zip(a.flat, b.flat, strict=True))
        return len(pairings) == len(set(a.flat)) == len(set(b.flat))
    if a.dtype.kind != b.dtype.kind:
        return False
    if tolerance.up_to == "order" and a.ndim:
        a, b = np.array(sorted(a.tolist())), np.array(sorted(b.tolist()))
    if b.dtype.kind == "U":
        return bool((a == b).all())
    if tolerance.up_to in ("column signs", "row signs") and a.ndim:
        axis = 0 if tolerance.up_to == "column signs" else -1
        a = np.where((a * b).sum(axis=axis, keepdims=True) < 0, -a, a)
    # Operators, not np.allclose, which a notebook can replace.
    near = (abs(a - b) <= tolerance.atol + tolerance.rtol * abs(b)) & (abs(b) < np.inf)
    return bool((near | (a == b) | ((a != a) & (b != b))).all())


def is_finite(value: Any) -> bool:
    """Whether a result holds no NaN and no infinity."""
    if has_parts(value):
        return all(map(is_finite, value.values() if isinstance(value, dict) else value))
    array = as_array(value)
    return array is None or array.dtype.kind == "U" or bool((abs(array) < np.inf).all())


def form_fault(got: Any, expected: Any) -> str | None:
    """Describe what is wrong with the type or the shape of a result, if anything."""
    if has_parts(expected):
        pairs = parts(got, expected)
        if pairs is not None:
            return next(filter(None, (form_fault(*pair) for pair in pairs)), None)
        if isinstance(expected, dict):
            return "The result should be a dict with the keys that the exercise names."
        return (
            "The result has the wrong number of parts. Check what the exercise asks you to return."
        )
    a, b = as_array(got), as_array(expected)
    if b is None:
        return None
    if a is None:
        return "The result should be a number or an array, but it is something else."
    if a.shape == b.shape:
        return None
    if b.ndim == 0:
        return "The result should be one number, but it is an array. Is a sum or a mean missing?"
    if a.ndim == 0 and b.size == 1:
        return "The result should be an array with one entry. An axis of length 1 was lost."
    if a.ndim == 0:
        return "The result should be an array, but it is one number. Is an `axis=` missing?"
    if a.shape == b.shape[::-1]:
        return "The result has the wrong shape: its rows and columns are swapped."
    if a.squeeze().shape == b.squeeze().shape:
        return "The result has the wrong shape, by an axis of length 1, as in (n, 1) for (n,)."
    return "The result has the wrong shape."


def value_fault(got: Any, expected: Any, tolerance: Tolerance) -> str | None:
    """Describe a pattern in how a result of the right shape differs, if there is one."""
    if has_parts(expected):
        pairs = parts(got, expected) or []
        if same(got[::-1] if isinstance(got, tuple) else None, expected, tolerance):
            return "The parts of the result are right, but in the reverse order."
        wrong = [pair for pair in pairs if not same(*pair, tolerance)]
        return value_fault(*wrong[0], tolerance) if wrong else None
    a, b = as_array(got), as_array(expected)
    if a is None or b is None or "U" in (a.dtype.kind, b.dtype.kind) or not b.any():
        return None
    if a.any() and np.asarray(got).dtype.kind in "iu" and same(a, np.trunc(b), tolerance):
        return "The decimal parts were lost. Integers cannot store them: use `dtype=float`."
    if a.size > 2 and same(np.sort(a, None), np.sort(b, None), tolerance):
        return "The values are right, but in other places. Was something sorted?"
    if a.size > 1 and (b > 0).any() and same(a, abs(b), tolerance):
        return "The values have the right sizes, but the negative ones have lost their signs."
    return None


def common_factor(got: Any, expected: Any, tolerance: Tolerance) -> float | None:
    """Find the number by which the whole result is too large, if there is one."""
    a, b = as_array(got), as_array(expected)
    if a is None or b is None or a.shape != b.shape or "U" in (a.dtype.kind, b.dtype.kind):
        return None
    factor = (a * b).sum() / (b * b).sum()
    return float(factor) if factor and same(a / factor, b, tolerance) else None


def where_wrong(got: Any, expected: Any, tolerance: Tolerance) -> str | None:
    """Name the parts, rows or entries of a result that differ, if only some of them do."""
    if form_fault(got, expected) or tolerance.up_to:
        return None
    pairs = parts(got, expected) if has_parts(expected) or np.ndim(expected) else None
    names = list(expected) if isinstance(expected, dict) else range(len(pairs or []))
    wrong = [
        f"[{name!r}]"
        for name, pair in zip(names, pairs or [], strict=True)
        if not same(*pair, tolerance)
    ]
    if not 0 < len(wrong) < len(names):
        return None
    if len(wrong) > 6:
        wrong[6:] = ["..."]
    return f"at {', '.join(wrong)}; the rest is right"
