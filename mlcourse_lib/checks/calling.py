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
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from mlcourse_lib.checks.bytecode import has_loop, notebook_arrays
from mlcourse_lib.checks.guard import LibraryGuard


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
    """In grading, `text` and `line` are empty on a hidden case."""

    kind: str
    """A built-in exception's name: an answer's own class could spell out hidden data."""
    text: str = ""
    line: str = ""


@dataclass(frozen=True)
class Reply:
    returned: Any = None
    changed_input: bool = False
    crash: Crash | None = None
    offence: str | None = None
    """One of `guard.offences(forbid)`."""


class Answer(Protocol):
    facts: Facts

    def call(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Reply:
        """Call it on copies of the arguments."""

    def hide(self) -> None:
        """All later calls are hidden cases. There is no way back."""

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
            return Reply(crash=crash_of(error, own))
        return Reply(returned, not _unchanged(given, copies), offence=self.guard.offence)

    def hide(self) -> None:
        pass

    def file(self, name: str) -> bytes:
        return self.files[name] if name in self.files else read_file(name)


def read_file(name: str) -> bytes:
    """From the working folder or, for a sealed file, from the nearest solutions/ above it."""
    places = [Path(name), *(above / "solutions" / name for above in Path.cwd().parents)]
    return next((place for place in places if place.is_file()), places[0]).read_bytes()


def crash_of(error: BaseException, namespace: dict[str, Any] | None) -> Crash:
    kind = next(c for c in type(error).__mro__ if getattr(builtins, c.__name__, None) is c)
    own = [
        step for step in traceback.walk_tb(error.__traceback__) if step[0].f_globals is namespace
    ]
    lines = [summary.line for summary in traceback.StackSummary.extract(iter(own)) if summary.line]
    return Crash(
        kind.__name__, f"{type(error).__name__}: {error}"[:400], lines[-1] if lines else ""
    )


@contextmanager
def warnings_cost_nothing() -> Iterator[None]:
    """nbgrader gives no points to a test cell that writes to stderr."""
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
    """Functions and random generators are passed as they are, so that a check can watch them."""
    return isinstance(value, np.ndarray | list | tuple | dict | set) or is_table(value)


def is_table(value: Any) -> bool:
    """A DataFrame or a Series. Most assignments never import pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def _unchanged(before: Any, after: Any) -> bool:
    """A table may be changed: adding a column to the one that is given is ordinary pandas."""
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
