"""What a student's function returned for one case, and the demands that a check can make of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from mlcourse_lib.checks import compare
from mlcourse_lib.checks.compare import Freedom, Tolerance
from mlcourse_lib.checks.crashes import kind_and_advice
from mlcourse_lib.checks.describe import describe
from mlcourse_lib.checks.slips import SAME_FACTOR, Slips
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
IN_GENERAL = "It fails on other, ordinary inputs too. Compare each step with the statement."
GUESS = "A guess, from this case alone:"


@dataclass
class Result:
    """One return value of an answer. Its methods raise `Mistake` if a demand is not met."""

    returned: Any
    inputs: Callable[[], dict[str, str]]
    changed_input: bool
    hint: str | None
    slips: Slips | None = None

    @property
    def value(self) -> Any:
        """Return the result, after checking that it is finite and that no input was changed."""
        if not compare.is_finite(self.returned):
            self.fail(self._with_hint(NOT_FINITE))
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
        details = {**self._details(), "expected": describe(_as_shown(expected))}
        if place := compare.where_wrong(self.returned, expected, tolerance):
            details["it differs"] = place
        raise Mistake(self._why_not(expected, mistakes or {}, tolerance), details)

    def _why_not(self, expected: Any, mistakes: Mapping[str, Any], tolerance: Tolerance) -> str:
        """Choose the diagnosis of a wrong value. Confirmed causes come before guesses."""
        got = self.returned
        if confirmed := self.slips and self.slips.recognised():
            return confirmed
        roughly = Tolerance(max(tolerance.rtol, ROUGHLY), tolerance.atol, tolerance.up_to)
        guesses = (
            f"{GUESS} {diagnosis}"
            for diagnosis, sign in mistakes.items()
            if (self._holds(sign) if callable(sign) else compare.same(got, sign, roughly))
        )
        guess = next(guesses, None)
        if fault := compare.form_fault(got, expected):
            return f"{fault} {guess}" if guess else self._with_hint(fault)
        if not compare.is_finite(got):
            return f"{NOT_FINITE} {guess}" if guess else self._with_hint(NOT_FINITE)
        factor = compare.common_factor(got, expected, tolerance)
        if confirmed := self.slips and self.slips.pattern(factor):
            return confirmed
        if guess or self.changed_input:
            return guess or CHANGED_INPUT
        seen = compare.value_fault(got, expected, tolerance)
        if factor and not self.slips:
            if abs(factor + 1) < ROUGHLY:
                seen = "The result has the right size but the wrong sign."
            elif np.count_nonzero(expected) > 1:
                seen = SAME_FACTOR
        if seen and not self.hint:
            return f"{GUESS} {seen}"
        return self._with_hint("The result is not the expected one.")

    def _with_hint(self, diagnosis: str) -> str:
        """Add the case's hint, unless the answer also fails on ordinary inputs."""
        if self.slips and self.slips.fingerprint() is not None and self.slips.is_wrong_in_general():
            return f"{diagnosis} {IN_GENERAL}"
        if self.hint:
            return f"{diagnosis} About this case: {self.hint}"
        if crash := self.slips and self.slips.crash:
            return f"{diagnosis} On other, ordinary inputs it stops with {kind_and_advice(crash)}"
        return diagnosis

    def has_shape(self, *shape: int) -> "Result":
        """Demand an array of this shape. From here on, the result is a numpy array."""
        if fault := compare.form_fault(self.returned, np.zeros(shape)):
            details = {**self._details(), "expected": f"shape {shape}"}
            raise Mistake((self.slips and self.slips.recognised()) or fault, details)
        self.returned = np.asarray(self.returned)
        return self

    def satisfies(self, predicate: Callable[[Any], Any], diagnosis: str) -> "Result":
        """Demand a property. A predicate that raises counts as not met."""
        _ = self.value
        if not self._holds(predicate):
            self.fail(diagnosis)
        return self

    def fail(self, diagnosis: str, expected: Any = None) -> NoReturn:
        """Fail with this diagnosis, unless a known mistake explains the answer better."""
        details = self._details()
        if expected is not None:
            details["expected"] = describe(_as_shown(expected))
        raise Mistake((self.slips and self.slips.recognised()) or diagnosis, details)

    def _holds(self, predicate: Callable[[Any], Any]) -> bool:
        try:
            return bool(np.asarray(predicate(self.returned)).all())
        except Exception:
            return False

    def _details(self) -> dict[str, str]:
        return {**self.inputs(), "you returned": describe(self.returned)}


def _as_shown(expected: Any) -> Any:
    """Turn lists into arrays, so that the expected value is shown with its shape."""
    if isinstance(expected, tuple):
        return tuple(map(_as_shown, expected))
    is_array = isinstance(expected, list) and not compare.has_parts(expected)
    return np.array(expected) if is_array else expected
