"""What a student's function returned for one case, and the demands that a check can make of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from mlcourse_lib.checks import compare
from mlcourse_lib.checks.compare import Freedom, Tolerance
from mlcourse_lib.checks.describe import describe
from mlcourse_lib.checks.verdict import Mistake

NOT_FINITE = (
    "The result holds NaN or infinity. Look for a division by zero, a log of zero, or an overflow."
)
CHANGED_INPUT = (
    "Your function changed one of its arguments. `a -= b` and `a[i] = b` write into the caller's "
    "array: use `a = a - b`, or work on a copy."
)
# A stored wrong output only has to be recognised, so an author may round it.
ROUGHLY = 1e-3


@dataclass
class Result:
    returned: Any
    inputs: Callable[[], dict[str, str]]
    changed_input: bool
    hint: str | None

    @property
    def value(self) -> Any:
        """The result, once it is known to be finite and to have left its inputs alone."""
        if not compare.is_finite(self.returned):
            self.fail(self.hint or NOT_FINITE)
        if self.changed_input:
            self.fail(CHANGED_INPUT)
        return self.returned

    def equals(
        self,
        expected: Any,
        mistakes: Mapping[str, Any] | None = None,
        *,
        rtol: float = Tolerance.rtol,
        atol: float = Tolerance.atol,
        up_to: Freedom | None = None,
    ) -> "Result":
        """Demand a value. `mistakes` maps a diagnosis to the output it gives, or to a predicate."""
        tolerance = Tolerance(rtol, atol, up_to)
        if compare.same(self.returned, expected, tolerance):
            if self.changed_input:
                self.fail(CHANGED_INPUT)
            return self
        roughly = Tolerance(max(rtol, ROUGHLY), atol, up_to)
        known = (
            diagnosis
            for diagnosis, sign in (mistakes or {}).items()
            if (self._holds(sign) if callable(sign) else compare.same(self.returned, sign, roughly))
        )
        self.fail(
            next(known, None)
            or compare.form_fault(self.returned, expected)
            or (not compare.is_finite(self.returned) and (self.hint or NOT_FINITE))
            or (self.changed_input and CHANGED_INPUT)
            or self.hint
            or compare.value_fault(self.returned, expected, tolerance)
            or "The result is not the expected value. Work this case by hand, and compare steps.",
            expected,
        )

    def has_shape(self, *shape: int) -> "Result":
        """Demand an array of this shape. From here on, the result is a numpy array."""
        if fault := compare.form_fault(self.returned, np.zeros(shape)):
            raise Mistake(fault, {**self._details(), "expected": f"shape {shape}"})
        self.returned = np.asarray(self.returned)
        return self

    def satisfies(self, predicate: Callable[[Any], Any], diagnosis: str) -> "Result":
        """Demand a property. A predicate that raises counts as not met."""
        _ = self.value
        if not self._holds(predicate):
            self.fail(diagnosis)
        return self

    def fail(self, diagnosis: str, expected: Any = None) -> NoReturn:
        details = self._details()
        if expected is not None:
            details["expected"] = describe(_as_shown(expected))
        raise Mistake(diagnosis, details)

    def _holds(self, predicate: Callable[[Any], Any]) -> bool:
        try:
            return bool(np.asarray(predicate(self.returned)).all())
        except Exception:
            return False

    def _details(self) -> dict[str, str]:
        return {**self.inputs(), "you returned": describe(self.returned)}


def _as_shown(expected: Any) -> Any:
    if isinstance(expected, tuple):
        return tuple(map(_as_shown, expected))
    is_array = isinstance(expected, list) and not compare.has_parts(expected)
    return np.array(expected) if is_array else expected
