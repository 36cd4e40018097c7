"""The one way in which a check reaches an answer.

In a notebook the answer is a function of this process. In grading it is a stand-in for a function
in another process, so all that a check may learn of an answer is declared here, as plain data.
"""

import builtins
import inspect
import logging
import sys
import traceback
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from mlcourse_lib.checks.bytecode import has_loop, notebook_arrays
from mlcourse_lib.checks.causes import find_cause
from mlcourse_lib.checks.causes.values import is_table
from mlcourse_lib.checks.guard import LibraryGuard

OTHER_PARAMETERS = (
    "Its `def` line has the wrong number of arguments. Keep that line as it was given."
)


@dataclass(frozen=True)
class Facts:
    """What is known of an answer before it has seen any input."""

    is_defined: bool = False
    is_function: bool = False
    parameters: list[str] = field(default_factory=list)
    has_loop: bool = False
    notebook_arrays: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Crash:
    """An exception that an answer raised. On a hidden case, grading keeps only its `kind`."""

    kind: str
    """A built-in exception's name: an answer's own class could spell out hidden data."""
    text: str = ""
    line: str = ""
    advice: str = ""
    values: str = ""
    """What the failing expression was applied to."""


@dataclass(frozen=True)
class Reply:
    """The result of one call of an answer."""

    returned: Any = None
    changed_input: bool = False
    crash: Crash | None = None
    offence: str | None = None
    """One of `guard.offences(forbid)`."""


class Answer(Protocol):
    """A student's function, as a check sees it."""

    facts: Facts

    def call(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Reply:
        """Call it on copies of the arguments."""

    def hide(self) -> None:
        """Treat all later calls as hidden cases."""

    def file(self, name: str) -> bytes:
        """The instructor's copy of a data file or a sealed file."""


class LocalAnswer:
    """The function that `namespace` holds under `name`. `files` take the place of those on disk."""

    def __init__(
        self,
        namespace: dict[str, Any],
        name: str,
        allow: Sequence[str],
        forbid: Sequence[str],
        files: Mapping[str, bytes] | None = None,
    ) -> None:
        self.files = files or {}
        function: Any = namespace.get(name)
        self.function = function
        self.guard = LibraryGuard(allow, forbid)
        code = getattr(self.function, "__code__", None)
        self.facts = Facts(
            name in namespace,
            callable(self.function),
            list(code.co_varnames[: code.co_argcount]) if code else [],
            has_loop(function),
            notebook_arrays(function),
        )

    def call(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Reply:
        given = [*args, *kwargs.values()]
        copies = [deepcopy(value) if _is_data(value) else value for value in given]
        keywords = dict(zip(kwargs, copies[len(args) :], strict=True))
        try:
            returned = self.guard.call(self.function, *copies[: len(args)], **keywords)
            if inspect.isgenerator(returned) or isinstance(returned, zip | map | range):
                returned = self.guard.call(list, returned)
        except (Exception, SystemExit) as error:
            own = getattr(inspect.unwrap(self.function), "__globals__", None)
            crash = crash_of(error, own, args)
            if isinstance(error, TypeError) and _does_not_take(self.function, args, kwargs):
                crash = replace(crash, advice=OTHER_PARAMETERS)
            return Reply(crash=crash)
        return Reply(returned, not _unchanged(given, copies), offence=self.guard.offence)

    def hide(self) -> None:
        pass

    def file(self, name: str) -> bytes:
        return self.files[name] if name in self.files else read_file(name)


def read_file(name: str) -> bytes:
    """Read from the working folder or, for a sealed file, from the nearest solutions/ above."""
    places = [Path(name), *(above / "solutions" / name for above in Path.cwd().parents)]
    return next((place for place in places if place.is_file()), places[0]).read_bytes()


def crash_of(
    error: BaseException, namespace: dict[str, Any] | None, arguments: Sequence[Any] = ()
) -> Crash:
    """Describe an exception. `namespace` is the globals of the code whose line is shown."""
    kind = next(c for c in type(error).__mro__ if getattr(builtins, c.__name__, None) is c)
    own = [
        step for step in traceback.walk_tb(error.__traceback__) if step[0].f_globals is namespace
    ]
    lines = [summary.line for summary in traceback.StackSummary.extract(iter(own)) if summary.line]
    text = f"{type(error).__name__}: {error}"[:400]
    # Evaluating anything again after an interrupt could run for ever.
    is_ordinary = isinstance(error, Exception) and not isinstance(error, MemoryError)
    advice, values = find_cause(error, namespace, arguments) if is_ordinary else ("", "")
    return Crash(kind.__name__, text, lines[-1] if lines else "", advice, values)


def _does_not_take(function: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> bool:
    """Whether the function's parameters do not fit these arguments."""
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except (TypeError, ValueError) as error:
        return isinstance(error, TypeError)
    return False


@contextmanager
def warnings_cost_nothing() -> Iterator[None]:
    """Silence warnings and logs, since nbgrader gives no points to a cell that writes to stderr."""
    level = logging.root.manager.disable
    logging.disable()
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
            redirect_stderr(sys.stdout),
        ):
            yield
    finally:
        logging.disable(level)


def _is_data(value: Any) -> bool:
    """Whether to pass a copy. A check can watch functions and generators, which are shared."""
    return isinstance(value, np.ndarray | list | tuple | dict | set) or is_table(value)


def _unchanged(before: Any, after: Any) -> bool:
    """Whether an argument is as it was. Tables may change: adding a column is usual in pandas."""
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
