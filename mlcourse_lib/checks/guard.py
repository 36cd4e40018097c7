"""Notices an answer that hands its work to a library."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import FrameType
from typing import Any

from mlcourse_lib.checks.verdict import Mistake

LIBRARIES = ("mlcourse_lib.models.", "sklearn.", "statsmodels.")


@dataclass
class LibraryGuard:
    """Watches calls as they happen, so that an alias or a wrapper makes no difference.

    Code that the check itself supplies (its globals are `trusted`) may call anything.
    """

    trusted: Mapping[str, Any]
    allow: tuple[str, ...] = ()
    forbid: tuple[str, ...] = ()
    offence: str | None = None

    def call(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        previous, watch = sys.getprofile(), self._watch
        sys.setprofile(watch)
        try:
            result = function(*args, **kwargs)
        finally:
            watched = sys.getprofile() is watch
            sys.setprofile(previous)
        if self.offence:
            raise Mistake(
                f"This hands the work to a library (`{self.offence}`), which earns no points. "
                "Write the steps yourself."
            )
        if not watched:
            raise Mistake("The check could not follow your function: leave the profiler alone.")
        return result

    def _watch(self, frame: FrameType, event: str, _: object) -> None:
        if event != "call" or self.offence:
            return
        module, name = str(frame.f_globals.get("__name__")), frame.f_code.co_name
        banned = name in self.forbid and module.startswith(("numpy.", "scipy."))
        if (banned or module.startswith(LIBRARIES)) and not self._excused(frame):
            self.offence = name if banned else _package(module)

    def _excused(self, innermost: FrameType) -> bool:
        frame: FrameType | None = innermost
        while frame and frame.f_code is not LibraryGuard.call.__code__:
            if frame.f_globals is self.trusted or frame.f_code.co_name == "<module>":
                return True
            in_library = str(frame.f_globals.get("__name__")).startswith(LIBRARIES)
            if in_library and {frame.f_code.co_name, _owner(frame)} & set(self.allow):
                return True
            frame = frame.f_back
        return False


def _owner(frame: FrameType) -> str:
    return type(frame.f_locals.get("self")).__name__


def _package(module: str) -> str:
    """The package alone: a hidden case must not echo any text that an answer could choose."""
    return next(library for library in LIBRARIES if module.startswith(library)).rstrip(".")
