"""Small tools for drawing a question's numbers and writing them into its text."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

Option = TypeVar("Option")


def pick(rng: np.random.Generator, options: Sequence[Option]) -> Option:
    """Draw one of the options. Unlike `rng.choice`, this keeps its Python type."""
    return options[int(rng.integers(len(options)))]


def show(value: float, decimals: int = 4) -> str:
    """Write a number with no trailing zeros: 2.0 as 2, and 0.1 + 0.2 as 0.3."""
    nudged = float(value) * (1 + 1e-12)  # By hand, 0.625 rounds to 0.63. Python would give 0.62.
    return np.format_float_positional(round(nudged, decimals) + 0.0, trim="-")


def bracket(value: float, decimals: int = 4) -> str:
    """Write a number that follows an operator, in brackets if it is negative."""
    written = show(value, decimals)
    return f"({written})" if written.startswith("-") else written


def vector(values: Iterable[float], decimals: int = 4) -> str:
    """Write numbers as (1, -2, 0.5)."""
    return f"({', '.join(show(value, decimals) for value in values)})"


def added(values: Iterable[float]) -> str:
    """Write a sum as 1 - 2 + 0.5."""
    return " + ".join(show(value) for value in values).replace("+ -", "- ")


def added_squares(values: Iterable[float]) -> str:
    """Write a sum of squares as 1^2 + (-2)^2."""
    return " + ".join(f"{bracket(value)}^2" for value in values)


def added_products(left: Iterable[float], right: Iterable[float]) -> str:
    """Write a dot product in LaTeX, one product after another."""
    pairs = zip(left, right, strict=True)
    return " + ".join(rf"{bracket(a)} \cdot {bracket(b)}" for a, b in pairs)


def table(*rows: Iterable[object]) -> str:
    """Write a markdown table, as a paragraph of its own. The first row is the header."""
    cells = [[_cell(value) for value in row] for row in rows]
    cells.insert(1, [":-:"] * len(cells[0]))
    return "\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in cells) + "\n\n"


def _cell(value: object) -> str:
    if isinstance(value, int | float | np.number):
        return show(float(value)).replace("-", "−")
    return str(value)
