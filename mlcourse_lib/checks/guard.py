"""Notices an answer that hands its work to a library."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import FrameType
from typing import Any

LIBRARIES = ("mlcourse_lib.models.", "sklearn.", "statsmodels.")
# The `__name__` of a check's own code, which may call anything.
CHECK = "check"
UNWATCHED = "the profiler"


def offences(forbid: Sequence[str]) -> list[str]:
    """All that the guard can report. A hidden case must not echo text that an answer chose."""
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
    """Watches calls as they happen, so that an alias or a wrapper makes no difference.

    `allow` may be "all", which opens the libraries. With nothing forbidden, watching then stops.
    """

    allow: Sequence[str] = ()
    forbid: Sequence[str] = ()
    offence: str | None = None

    def call(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        self.offence = None
        if self.allow == "all" and not self.forbid:
            return function(*args, **kwargs)
        previous, watch = sys.getprofile(), self._watch
        sys.setprofile(watch)
        try:
            return function(*args, **kwargs)
        finally:
            watched = sys.getprofile() is watch
            sys.setprofile(previous)
            if not watched:
                self.offence = self.offence or UNWATCHED

    def ban_on(self, module: str, name: str) -> str | None:
        """The offence that a call of this function is, unless it is excused."""
        if name in self.forbid and module.startswith(("numpy.", "scipy.")):
            return name
        if module.startswith(LIBRARIES) and self.allow != "all":
            return next(library for library in LIBRARIES if module.startswith(library)).rstrip(".")
        return None

    def _watch(self, frame: FrameType, event: str, callee: object) -> None:
        if callee is sys.setprofile and frame.f_globals.get("__name__") == "__main__":
            self.offence = self.offence or UNWATCHED
        elif event == "call" and not self.offence:
            ban = self.ban_on(str(frame.f_globals.get("__name__")), frame.f_code.co_name)
            if ban and not self._excused(frame):
                self.offence = ban

    def _excused(self, innermost: FrameType) -> bool:
        frame: FrameType | None = innermost
        while frame and frame.f_code is not LibraryGuard.call.__code__:
            module = str(frame.f_globals.get("__name__"))
            if module == CHECK or frame.f_code.co_name == "<module>":
                return True
            if module.startswith(LIBRARIES) and (
                self.allow == "all" or {frame.f_code.co_name, _owner(frame)} & set(self.allow)
            ):
                return True
            frame = frame.f_back
        return False


def _owner(frame: FrameType) -> str:
    return type(frame.f_locals.get("self")).__name__
