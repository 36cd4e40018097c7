"""A table of numbers that knows the names of its columns."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

FILES = Path(__file__).parent / "files"

Target = TypeVar("Target", np.ndarray, None)


def abridge(names: list[str], limit: int = 14) -> str:
    """Join names with commas, leaving out the middle of a long list."""
    return ", ".join(names if len(names) <= limit else [*names[: limit - 2], "...", names[-1]])


@dataclass(eq=False, repr=False)
class Dataset(Generic[Target]):
    """Features X (n by d floats, none missing) and a target y (n,), or None if there is none.

    In a classification set, y holds whole numbers and `class_names[k]` names class k.
    """

    title: str
    X: np.ndarray
    y: Target
    feature_names: list[str]
    target_name: str | None
    class_names: list[str] | None
    credit: str

    def column(self, name: str) -> np.ndarray:
        """A copy of one feature, or of the target, with shape (n,)."""
        if self.y is not None and name == self.target_name:
            return self.y.copy()
        if name not in self.feature_names:
            raise ValueError(
                f"There is no column {name!r}. Give each name as an argument of its own, "
                f"from: {abridge(self.feature_names, limit=60)}."
            )
        return self.X[:, self.feature_names.index(name)].copy()

    def columns(self, *names: str) -> np.ndarray:
        """A copy of the k named columns, in the order given, with shape (n, k)."""
        return np.column_stack([self.column(name) for name in names])

    def frame(self) -> "pd.DataFrame":
        """The features and the target as a pandas table, with classes shown by name."""
        import pandas as pd  # Slow to import, and most notebooks never need it.

        table = pd.DataFrame(self.X, columns=self.feature_names, copy=True)
        if self.class_names is not None:
            table[self.target_name] = pd.Categorical.from_codes(self.y, self.class_names)
        elif self.y is not None:
            table[self.target_name] = self.y
        return table

    def __repr__(self) -> str:
        n, d = self.X.shape
        lines: list[str] = [self.title, f"  X: {n:,} by {d} ({abridge(self.feature_names)})"]
        if self.class_names is not None:
            classes = ", ".join(f"{k} = {name}" for k, name in enumerate(self.class_names))
            lines.append(f"  y: {self.target_name} ({classes})")
        elif self.y is not None:
            lines.append(f"  y: {self.target_name} ({self.y.min():g} to {self.y.max():g})")
        return "\n".join([*lines, f"  {self.credit}"])
