"""The `check` object that a test cell uses to try a student's function."""

import inspect
import io
from collections.abc import Callable
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from IPython.utils.capture import capture_output

from mlcourse_lib.checks.bytecode import has_loop
from mlcourse_lib.checks.crashes import explain_crash
from mlcourse_lib.checks.describe import describe
from mlcourse_lib.checks.guard import LibraryGuard
from mlcourse_lib.checks.result import Result
from mlcourse_lib.checks.verdict import Mistake


class _Discard(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


@dataclass
class Check:
    function: Callable[..., Any]
    guard: LibraryGuard
    rng: np.random.Generator
    cleanup: ExitStack
    is_hidden: bool = False

    def __call__(self, *args: Any, hint: str | None = None, **kwargs: Any) -> Result:
        """Call the function on fresh copies of the arguments.

        `hint` is the diagnosis if this case crashes or fails in a way that no mistake names.
        """
        given = [*args, *kwargs.values()]
        copies = [deepcopy(value) if _is_data(value) else value for value in given]
        keywords = dict(zip(kwargs, copies[len(args) :], strict=True))

        def inputs() -> dict[str, str]:
            names = [*self._parameter_names(len(args)), *kwargs]
            return dict(zip(names, map(describe, given), strict=True))

        try:
            returned = self.guard.call(self.function, *copies[: len(args)], **keywords)
            if inspect.isgenerator(returned) or isinstance(returned, zip | map | range):
                returned = self.guard.call(list, returned)
        except (Exception, SystemExit) as error:
            raise explain_crash(error, self.function, hint, inputs()) from None
        if returned is None:
            raise Mistake(
                "Your function returned nothing. End it with `return`: `print` only shows a value."
                + (f" About this case: {hint}" if hint else ""),
                inputs(),
            )
        return Result(returned, inputs, not _unchanged(given, copies), hint)

    def hidden(self) -> None:
        """From here on, show no input, no output and nothing that the function prints."""
        self.is_hidden = True
        self.cleanup.enter_context(capture_output(stdout=False, stderr=False))
        self.cleanup.enter_context(redirect_stdout(_Discard()))
        self.cleanup.enter_context(redirect_stderr(_Discard()))

    def without_loops(self) -> None:
        """For an exercise whose point is to vectorise, and whose statement says so."""
        if has_loop(self.function):
            raise Mistake(
                "The values are right, but this exercise asks for array operations in place of "
                "`for`, `while` and comprehensions."
            )

    def _parameter_names(self, count: int) -> list[str]:
        code = getattr(self.function, "__code__", None)
        names = list(code.co_varnames[: code.co_argcount]) if code else []
        return (names + [f"argument {i + 1}" for i in range(len(names), count)])[:count]


def _is_data(value: Any) -> bool:
    """Functions, generators and models are passed as they are, so that a check can watch them."""
    return isinstance(value, np.ndarray | list | tuple | dict | set)


def _unchanged(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        return (
            isinstance(after, np.ndarray)
            and before.shape == after.shape
            and before.tobytes() == after.tobytes()
        )
    if isinstance(before, dict):
        return isinstance(after, dict) and _unchanged(list(before.items()), list(after.items()))
    if isinstance(before, list | tuple):
        same_size = isinstance(after, list | tuple) and len(before) == len(after)
        return same_size and all(map(_unchanged, before, after))
    if isinstance(before, int | float | str | set | np.generic):
        return before is after or bool(np.asarray(before == after).all())
    return True
