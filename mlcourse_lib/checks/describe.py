"""Formats inputs and results as short text for a verdict."""

from typing import Any

import numpy as np

MOST_ITEMS, MOST_CHARACTERS = 12, 300


def describe(value: Any) -> str:
    """Format a value: an array with its shape, a tuple of arrays on several lines, or one line."""
    if isinstance(value, np.ndarray) and value.ndim:
        if value.ndim > 2 and value.size > 40:
            return f"{_inline(value.ravel())} when flattened   shape {value.shape}"
        text = np.array2string(value, precision=6, threshold=40, edgeitems=3, separator=", ")
        return f"{text}   shape {value.shape}"
    if isinstance(value, tuple) and any(isinstance(part, np.ndarray) for part in value):
        return "\n".join(map(describe, value[:MOST_ITEMS]))
    text = _inline(value)
    return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + " ..."


def _inline(value: Any, depth: int = 0) -> str:
    """Format a value on one line, cutting long and deeply nested lists."""
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, float):
        return f"{value:.7g}"
    if isinstance(value, list | tuple | np.ndarray):
        shown = value[:MOST_ITEMS] if depth < 4 else []
        items = [_inline(item, depth + 1) for item in shown]
        if len(value) > len(shown):
            items.append("...")
        return ("({})" if isinstance(value, tuple) else "[{}]").format(", ".join(items))
    if isinstance(value, np.random.Generator):
        return "a random generator"
    if callable(value) and hasattr(value, "__name__"):
        return (value.__doc__ or "a function").strip().splitlines()[0]
    return repr(value)
