"""Recognises a known mistake (a slip) by an answer's outputs on further inputs.

Many mistakes give the same output on one small case. So a failing answer is run on further inputs,
and its outputs are reduced to one number, their fingerprint. checks.json stores the fingerprint of
each known mistake, which gives away no code.
"""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlcourse_lib.checks import compare
from mlcourse_lib.checks.calling import Crash, Reply

Change = Callable[[np.ndarray, Sequence[Any]], np.ndarray]
# A fingerprint counts in millionths, and rounding may move it by one.
UNIT, SLACK = 1e-6, 2


@dataclass
class Slips:
    """Runs one answer on the further inputs, when first needed, and interprets its outputs."""

    call: Callable[..., Reply]
    make_arguments: Callable[[np.random.RandomState], Sequence[Any]]
    known: Mapping[str, Any]
    right: int | None
    view: Callable[[Any], Any]
    times: int
    is_inline: bool = False
    """Whether the fingerprints stand in the check's own cell."""

    @cached_property
    def _replies(self) -> list[tuple[Sequence[Any], Reply]]:
        # Unlike a Generator, RandomState promises the same numbers in every numpy.
        inputs = [self.make_arguments(np.random.RandomState(seed)) for seed in range(self.times)]
        return [(arguments, self.call(*arguments)) for arguments in inputs]

    @cached_property
    def _trials(self) -> list[tuple[Sequence[Any], list[np.ndarray]]]:
        return [(arguments, self._outputs(reply.returned)) for arguments, reply in self._replies]

    @property
    def crash(self) -> Crash | None:
        """The first crash on the further inputs, if there is one."""
        return next((reply.crash for _, reply in self._replies if reply.crash), None)

    @property
    def always_crashes(self) -> bool:
        return all(reply.crash for _, reply in self._replies)

    def _outputs(self, returned: Any) -> list[np.ndarray]:
        """List the arrays in a result. Empty if it is not finite, which many mistakes share."""
        try:
            leaves = [] if returned is None else list(_arrays_in(self.view(returned)))
        except Exception:
            return []
        return leaves if all(map(compare.is_finite, leaves)) else []

    def fingerprint(self, change: Change = lambda values, _: values) -> int | None:
        """Reduce the outputs, each after `change`, to one number. None if fewer than two exist."""
        if sum(bool(leaves) for _, leaves in self._trials) < 2:
            return None
        outputs = [change(leaf, given) for given, leaves in self._trials for leaf in leaves]
        numbers = [part for one in outputs for part in (np.ravel(one), np.squeeze(one).shape)]
        values = np.arcsinh(np.concatenate(numbers))
        total = values @ (1.5 + np.sin(np.arange(len(values)) ** 2 + 1.0)) / UNIT
        return round(total) if abs(total) < np.inf else None

    def recognised(self) -> str | None:
        """Return the diagnosis whose fingerprint matches the answer's, if there is one."""
        mine = self.fingerprint()
        matching = (
            diagnosis
            for diagnosis, stored in self.known.items()
            if any(match(mine, one) for one in np.ravel(stored).tolist())
        )
        return next(matching, None)

    def is_wrong_in_general(self) -> bool:
        """Whether the answer differs from the solution on the further inputs."""
        return self.right is not None and not match(self.fingerprint(), self.right)

    def pattern(self, factor: float | None) -> str | None:
        """Describe a simple way in which all results differ from the right ones, such as the sign.

        `factor` is the ratio of result to expected value on the case that failed, if it has one.
        """
        if not self.is_wrong_in_general():
            return None
        patterns = dict(_PATTERNS)
        if factor:
            patterns[SAME_FACTOR] = lambda values, _: values / factor
        fitting = (
            words
            for words, undo in patterns.items()
            if match(self.fingerprint(undo), self.right)  # fmt: skip
        )
        return next(fitting, None)


def match(fingerprint: int | None, stored: object) -> bool:
    """Whether a fingerprint equals a stored one, apart from rounding."""
    return (
        fingerprint is not None and isinstance(stored, int) and abs(fingerprint - stored) <= SLACK
    )


def _arrays_in(value: Any) -> Iterator[np.ndarray]:
    """Yield the numeric arrays in a nested result. Strings are hashed to numbers."""
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value)]
    array = compare.as_array(value)
    if array is None:
        for part in value:
            yield from _arrays_in(part)
    elif array.dtype.kind == "U":
        yield np.array([zlib.crc32(text.encode()) / 2**32 for text in array.flat])
    else:
        yield array


def _size(arguments: Sequence[Any], axis: int) -> float:
    """The length of an axis of the first array among the arguments."""
    first = next((value for value in arguments if isinstance(value, np.ndarray)), np.array(0))
    return first.shape[axis] if first.ndim > axis else np.nan


SAME_FACTOR = "Every value is off by the same factor. Look for a missing or extra constant."
_PATTERNS: dict[str, Change] = {
    "The result has the right size but the wrong sign. Look at the order of a subtraction, or for "
    "a lost minus.": lambda v, _: -v,
    "The result is always twice the right one: a factor 2 too many, or a ½ too few.": (
        lambda v, _: v / 2
    ),
    "The result is always half the right one: a factor 2 too few, or a ½ too many.": (
        lambda v, _: v * 2
    ),
    "The result is too large by a factor of the number of rows. Is there a sum in place of a "
    "mean?": lambda v, a: v / _size(a, 0),
    "The result is too small by a factor of the number of rows. Is there a mean in place of a "
    "sum, or one division too many?": lambda v, a: v * _size(a, 0),
    "The result is too large by a factor of the number of columns. Is there a sum in place of a "
    "mean?": lambda v, a: v / _size(a, 1),
    "The result is too small by a factor of the number of columns. Is there a mean in place of a "
    "sum?": lambda v, a: v * _size(a, 1),
    "The result is off by the ratio of rows to columns: it divides by the length of the wrong "
    "axis.": lambda v, a: v * _size(a, 1) / _size(a, 0),
    "The result is too large by n / (n - 1): it divides by n - 1 in place of n.": (
        lambda v, a: v * (1 - 1 / _size(a, 0))
    ),
    "The result is too small by (n - 1) / n: it divides by n in place of n - 1.": (
        lambda v, a: v / (1 - 1 / np.float64(_size(a, 0)))
    ),
    "The result is 100 times too large. Return a fraction, not a percentage.": lambda v, _: v / 100,
    "The result is the square of the right one. Is a square root missing?": lambda v, _: np.sqrt(v),
    "The result is the square root of the right one: an extra square root, or no square.": (
        lambda v, _: v**2
    ),
    "The result is always 1 too large.": lambda v, _: v - 1,
    "The result is always 1 too small.": lambda v, _: v + 1,
    "The result is 1 minus the right one: it measures the opposite.": lambda v, _: 1 - v,
    "The result is 1 over the right one: a ratio is upside down.": lambda v, _: 1 / v,
    "The values are right, but their rows and columns are swapped.": lambda v, _: v.T,
    "The values are right, but in the reverse order.": lambda v, _: v[::-1] if v.ndim else v,
}
