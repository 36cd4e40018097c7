"""The two ways to confine a kernel or a judge: by Landlock, or as a user of its own in a chroot."""

import os
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from mlcourse_lib.grading.limits import Limits
from mlcourse_lib.grading.run.linux import filesystem, jail, supervisor, syscalls

readable_paths = cache(filesystem.readable_paths)


class Confinement:
    """The better of the two ways that works here. Creating it raises if neither does."""

    def __init__(self, scratch_parent: str) -> None:
        self.signalling = syscalls.call_numbers(supervisor.SIGNALLING)
        self._readable: list[Path] = readable_paths((), ())
        self._in_jail: list[Path] = []
        try:
            self._choose(scratch_parent, uses_landlock=True)
        except Exception:
            if os.geteuid() != 0:
                raise
            parent = jail.make_parent()
            try:
                self._choose(parent, uses_landlock=False)
            except Exception:
                with suppress(OSError):
                    Path(parent).rmdir()
                raise

    def prepare(self, private: tuple[str, ...], shared: tuple[str, ...]) -> None:
        """Settles what the next process may read. The fork server calls this before it forks."""
        self._readable = readable_paths(private, shared)
        if not self._uses_landlock and self._readable != self._in_jail:
            jail.populate(self._readable)
            self._in_jail = self._readable

    def apply(self, folder: str, limits: Limits) -> list[int]:
        """Confines this process. Returns the descriptor that a supervisor must answer, if any."""
        if self._uses_landlock:
            filesystem.restrict(self._readable, folder)
            return [syscalls.restrict(self._filter)]
        # The system counts a user's processes and keeps their signals among them.
        jail.enter(folder, limits.processes)
        syscalls.restrict(self._filter, is_supervised=False)
        return []

    def _choose(self, scratch_parent: str, uses_landlock: bool) -> None:
        """Takes one of the two ways, and raises OSError unless it confines a trial process."""
        self.scratch_parent, self._uses_landlock = scratch_parent, uses_landlock
        self._filter = syscalls.compile_filter(is_supervised=uses_landlock)
        reader, writer = os.pipe()
        with tempfile.TemporaryDirectory(dir=scratch_parent) as folder:
            if not (child := os.fork()):
                try:
                    self.apply(folder, Limits())
                except Exception as error:
                    os.write(writer, f"{getattr(error, 'reason', None) or error}".encode())
                finally:
                    os._exit(0)
            os.close(writer)
            with os.fdopen(reader) as report:
                fault = report.read()
            if os.waitpid(child, 0)[1] or fault:
                raise OSError(fault or "a confined process cannot run")
