"""The `check` object that a test cell uses to try a student's function."""

import io
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np
from IPython.utils.capture import capture_output

from mlcourse_lib.checks.calling import Answer
from mlcourse_lib.checks.crashes import explain_crash
from mlcourse_lib.checks.describe import describe
from mlcourse_lib.checks.guard import explain_offence
from mlcourse_lib.checks.result import Result
from mlcourse_lib.checks.verdict import Mistake


class _Discard(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


@dataclass
class Check:
    answer: Answer
    rng: np.random.Generator
    cleanup: ExitStack
    is_hidden: bool = False

    def __call__(self, *args: Any, hint: str | None = None, **kwargs: Any) -> Result:
        """Call the function on fresh copies of the arguments.

        `hint` is the diagnosis if this case crashes or fails in a way that no mistake names.
        """
        # An answer that held `self.rng` could work out the hidden cases that it has drawn.
        given = [self.rng.spawn(1)[0] if v is self.rng else v for v in [*args, *kwargs.values()]]

        def inputs() -> dict[str, str]:
            names = [*self._parameter_names(len(args)), *kwargs]
            return dict(zip(names, map(describe, given), strict=True))

        keywords = dict(zip(kwargs, given[len(args) :], strict=True))
        reply = self.answer.call(given[: len(args)], keywords)
        if reply.crash:
            raise explain_crash(reply.crash, hint, inputs())
        if reply.offence:
            raise Mistake(explain_offence(reply.offence))
        if reply.returned is None:
            raise Mistake(
                "Your function returned nothing. End it with `return`: `print` only shows a value."
                + (f" About this case: {hint}" if hint else ""),
                inputs(),
            )
        return Result(reply.returned, inputs, reply.changed_input, hint)

    def hidden(self) -> None:
        """From here on, show no input, no output and nothing that the function prints."""
        self.answer.hide()
        self.is_hidden = True
        self.cleanup.enter_context(capture_output(stdout=False, stderr=False))
        self.cleanup.enter_context(redirect_stdout(_Discard()))
        self.cleanup.enter_context(redirect_stderr(_Discard()))

    def file(self, name: str) -> bytes:
        """The instructor's copy of a released or a sealed file. A sealed one implies `hidden()`."""
        if ".sealed" in name and not self.is_hidden:
            self.hidden()
        return self.answer.file(name)

    def without_loops(self) -> None:
        """For an exercise whose point is to vectorise, and whose statement says so."""
        if self.answer.facts.has_loop:
            raise Mistake(
                "The values are right, but this exercise asks for array operations in place of "
                "`for`, `while` and comprehensions."
            )

    def _parameter_names(self, count: int) -> list[str]:
        names = self.answer.facts.parameters
        return (names + [f"argument {i + 1}" for i in range(len(names), count)])[:count]
