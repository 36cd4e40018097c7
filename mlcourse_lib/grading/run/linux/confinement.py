"""How a kernel or a judge is shut in."""

import os
import tempfile
from abc import ABC, abstractmethod
from contextlib import suppress
from functools import cache
from pathlib import Path

from mlcourse_lib.grading.limits import Limits
from mlcourse_lib.grading.run.linux import jail


def best_confinement(parent: str) -> "Confinement":
    """Raises if this system has none. `parent` is where scratch folders would usually go."""
    try:
        return ByLandlock(parent)
    except Exception:
        if os.geteuid() != 0:
            raise
    return ByUser()


class Confinement(ABC):
    has_gate: bool

    def __init__(self, parent: str) -> None:
        from mlcourse_lib.grading.run.linux import filesystem, gate, syscalls

        self.parent = parent
        """Of the scratch folders."""
        self._filesystem, self._syscalls = filesystem, syscalls
        self._filter = syscalls.compile_filter(self.has_gate)
        self._readable = cache(filesystem.readable_paths)
        self.signalling = syscalls.call_numbers(gate.SIGNALLING)
        self._try()

    def prepare(self, private: tuple[str, ...]) -> None:
        """In the warm process, before each fork."""
        self._readable(private)

    @abstractmethod
    def apply(self, folder: str, private: tuple[str, ...], limits: Limits) -> int | None:
        """In the new process. Returns the descriptor on which a gate must answer, if one must."""

    def _try(self) -> None:
        reader, writer = os.pipe()
        with tempfile.TemporaryDirectory(dir=self.parent) as folder:
            if not (child := os.fork()):
                try:
                    self.apply(folder, (), Limits())
                except Exception as error:
                    os.write(writer, f"{getattr(error, 'reason', None) or error}".encode())
                finally:
                    os._exit(0)
            os.close(writer)
            with os.fdopen(reader) as report:
                fault = report.read()
            if os.waitpid(child, 0)[1] or fault:
                raise OSError(fault or "a confined process cannot run")


class ByLandlock(Confinement):
    has_gate = True

    def apply(self, folder: str, private: tuple[str, ...], limits: Limits) -> int:
        self._filesystem.restrict(self._readable(private), folder)
        return self._syscalls.restrict(self._filter)


class ByUser(Confinement):
    """The system counts a user's processes and keeps their signals to them, so it needs no gate."""

    has_gate = False

    def __init__(self) -> None:
        self._furnished: set[Path] = set()
        own = jail.make_parent()
        try:
            super().__init__(own)
        except Exception:
            with suppress(OSError):
                Path(own).rmdir()
            raise

    def prepare(self, private: tuple[str, ...]) -> None:
        if (readable := set(self._readable(private))) != self._furnished:
            jail.furnish(readable)
            self._furnished = readable

    def apply(self, folder: str, private: tuple[str, ...], limits: Limits) -> None:
        jail.enter(folder, limits.processes)
        self._syscalls.restrict(self._filter, has_gate=False)
