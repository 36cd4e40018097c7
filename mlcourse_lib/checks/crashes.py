"""Explains an exception raised by a student's function, with no traceback through the checker."""

import builtins
import traceback
from collections.abc import Callable
from typing import Any

from mlcourse_lib.checks.verdict import Mistake, State

ADVICE = [
    ("broadcast", "Two arrays have shapes that do not fit. Print their `.shape`."),
    ("mismatch in its core dim", "The shapes in a matrix product do not fit. Is a `.T` missing?"),
    ("not aligned", "The shapes in a matrix product do not fit. Is a `.T` missing?"),
    (
        "truth value of an array",
        "`if`, `and`, `or`, `max` and `min` compare single values. For arrays use `np.where`, "
        "`np.maximum` or `np.minimum`.",
    ),
    ("Cannot cast ufunc", "`+=` or `-=` cannot put fractions into an array of integers."),
    ("is not defined", "It uses a name that does not exist. Check its spelling, or run its cell."),
    ("out of bounds", "An index runs past the end. The last one is n - 1."),
    ("out of range", "An index runs past the end. The last one is n - 1."),
    ("positional argument", "A call has the wrong number of arguments. Keep the `def` as given."),
    ("Singular matrix", "It solves a system that has no single solution."),
    ("is not callable", "It calls something that is not a function. Was that name reused?"),
]


def explain_crash(
    error: BaseException, function: Callable[..., Any], hint: str | None, inputs: dict[str, str]
) -> Mistake:
    if isinstance(error, NotImplementedError):
        return Mistake(
            "Replace `raise NotImplementedError()` with your code, run that cell, then this one.",
            state=State.NOT_ATTEMPTED,
        )
    # Only a built-in name: an answer's own exception class could spell out hidden data.
    kind = next(c for c in type(error).__mro__ if getattr(builtins, c.__name__, None) is c)
    advice = next((words for sign, words in ADVICE if sign in str(error)), "")
    diagnosis = f"Your function stopped with {kind.__name__}. {advice}".strip()
    if hint and not isinstance(error, NameError):
        diagnosis += f" About this case: {hint}"
    details = {**inputs, "error": f"{type(error).__name__}: {error}"[:400]}
    own_lines = [
        summary.line
        for (frame, _), summary in zip(
            traceback.walk_tb(error.__traceback__),
            traceback.extract_tb(error.__traceback__),
            strict=False,
        )
        if frame.f_globals is getattr(function, "__globals__", None) and summary.line
    ]
    if own_lines:
        details["at your line"] = own_lines[-1]
    return Mistake(diagnosis, details)
