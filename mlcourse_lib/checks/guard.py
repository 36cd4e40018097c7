"""Notices an answer that hands its work to a library, by watching every call that it makes."""

import importlib.util
import os
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

LIBRARIES = ("mlcourse_lib.models.", "sklearn.", "statsmodels.")
UNWATCHED = "the profiler"
# Only this package's own code may pause the watching.
_OURS = str(Path(__file__).parents[1]) + os.sep


class _CheckName(str):
    """A string that a notebook cannot make by typing the same letters."""


CHECK = _CheckName("check")
"""The `__name__` of a check's own code, which may call anything. It is compared by identity."""


def offences(forbid: Sequence[str]) -> list[str]:
    """List all that the guard can report. A hidden case must not echo text that an answer chose."""
    return [UNWATCHED, *forbid, *(library.rstrip(".") for library in LIBRARIES)]


def explain_offence(offence: str) -> str:
    if offence == UNWATCHED:
        return "The check could not follow your function: leave the profiler alone."
    return (
        f"This hands the work to a library (`{offence}`), which earns no points. "
        "Write the steps yourself."
    )


@dataclass
class LibraryGuard:
    """Watches calls as they happen, so that an alias, `eval` or a thread makes no difference.

    `allow` may be "all", which opens the libraries. With nothing forbidden, watching then stops.
    """

    allow: Sequence[str] = ()
    forbid: Sequence[str] = ()
    offence: str | None = None

    def call(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Call `function`, and set `offence` if it uses something that it may not."""
        self.offence = None
        if self.allow == "all" and not self.forbid:
            return function(*args, **kwargs)
        previous, for_threads, watch = sys.getprofile(), threading.getprofile(), self._watch
        # An allowed library may start threads of its own, whose stacks do not show who called it.
        if not self.allow:
            _watching.append(self)
            threading.setprofile(_watch_thread)
        sys.setprofile(watch)
        try:
            return function(*args, **kwargs)
        finally:
            watched = sys.getprofile() is watch
            sys.setprofile(previous)
            if not self.allow:
                _watching.pop()
                threading.setprofile(for_threads)
            if not watched:
                self.offence = self.offence or UNWATCHED

    def _watch(self, frame: FrameType, event: str, callee: object) -> None:
        """The profile function: note the first call that is not allowed."""
        if self.offence:
            return
        if callee is sys.setprofile and not frame.f_code.co_filename.startswith(_OURS):
            self.offence = UNWATCHED
        elif event == "call" and (ban := self._ban_on(frame)) and not self._is_excused(frame):
            self.offence = ban

    def _ban_on(self, frame: FrameType) -> str | None:
        """The offence that this call is, unless it is excused."""
        package, name = _package_of(frame.f_code.co_filename), frame.f_code.co_name
        if package in ("numpy", "scipy"):
            return name if name in self.forbid else None
        return package if self.allow != "all" else None

    def _is_excused(self, innermost: FrameType) -> bool:
        """Whether the call comes from the check, a library's import, or an allowed name."""
        frame: FrameType | None = innermost
        while frame and frame.f_code is not LibraryGuard.call.__code__:
            code = frame.f_code
            if frame.f_globals.get("__name__") is CHECK:
                return True
            package = _package_of(code.co_filename)
            if package and code.co_name == "<module>":
                return True
            if f"{package}." in LIBRARIES:
                owner = type(frame.f_locals.get("self")).__name__
                if self.allow == "all" or {code.co_name, owner} & set(self.allow):
                    return True
            frame = frame.f_back
        return False


_watching: list[LibraryGuard] = []


def _watch_thread(frame: FrameType, event: str, callee: object) -> None:
    """Report to the guard that is watching now, since a pool's thread outlives a single call."""
    for guard in _watching[-1:]:
        guard._watch(frame, event, callee)


@cache
def _package_of(filename: str) -> str | None:
    """The watched package that a source file belongs to. A module's `__name__` can be changed."""
    return next((name for name, folder in _folders().items() if filename.startswith(folder)), None)


@cache
def _folders() -> dict[str, str]:
    """The folder of each watched package that is installed."""
    names = ["numpy", "scipy", *(library.rstrip(".") for library in LIBRARIES)]
    specs = {name: importlib.util.find_spec(name) for name in names}
    return {
        name: spec.submodule_search_locations[0] + os.sep
        for name, spec in specs.items()
        if spec and spec.submodule_search_locations
    }
