"""Tells what kind of value an expression had."""

import inspect
import numbers
import sys
from typing import Any

import numpy as np


def is_table(value: Any) -> bool:
    """Whether it is a DataFrame or a Series. Most assignments never import pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def is_array(value: Any) -> bool:
    """Whether it is a numpy array with at least one axis, or a pandas table."""
    return (isinstance(value, np.ndarray) or is_table(value)) and value.ndim > 0


def is_number(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim == 0 and value.dtype.kind in "biuf"
    return isinstance(value, numbers.Number | np.bool_)


def is_function(value: Any) -> bool:
    """Whether it is a function or a method. pandas' `.iloc` can be called too, but is neither."""
    return callable(value) and hasattr(value, "__name__") and not inspect.isclass(value)


def is_float(value: Any) -> bool:
    """Whether it is a float, or an array or a list of floats."""
    is_numeric = is_number(value) or is_array(value) or isinstance(value, list)
    return is_numeric and np.asarray(value).dtype.kind == "f"


def has_text(value: Any) -> bool:
    """Whether it is a string, or an array or a table that holds one."""
    if is_array(value):
        return any(isinstance(entry, str) for entry in np.asarray(value[:20]).flat)
    return isinstance(value, str)


def summary(value: Any) -> str:
    """Describe a value in a few words, such as "an array of shape (3, 2)"."""
    if is_table(value):
        return f"a {type(value).__name__} of shape {value.shape}"
    if is_array(value):
        kinds = {"b": " of booleans,", "i": " of integers,", "O": " of objects,", "U": " of text,"}
        return f"an array{kinds.get(value.dtype.kind, '')} of shape {value.shape}"
    if is_number(value):
        return f"the number {value}"
    if isinstance(value, list | dict | set) or (isinstance(value, tuple) and len(repr(value)) > 30):
        return f"a {type(value).__name__} of length {len(value)}"
    if value is None or isinstance(value, str | tuple):
        return repr(value)[:40]
    return "a function" if is_function(value) else f"of type {type(value).__name__}"
