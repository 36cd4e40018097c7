"""The warm process: it imports the libraries once, and forks a confined kernel for each student.

It starts with an empty environment and is never sent a notebook, so a kernel inherits no secret.
When the grader goes away, however abruptly, it ends every kernel and removes their folders.
"""

import ctypes
import gc
import io
import json
import os
import resource
import shutil
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

import psutil
from IPython.display import display

from mlcourse_lib.checks.cases import Check
from mlcourse_lib.checks.runner import Exercise
from mlcourse_lib.grading.run.job import MB, Limits
from mlcourse_lib.grading.run.kernel.channel import Channel
from mlcourse_lib.grading.run.kernel.serve import Kernel, preload

SET_CHILD_SUBREAPER = 36
# Drawing fills matplotlib's caches. A tight box around a picture would have it drawn twice.
REHEARSAL = """
import matplotlib.pyplot as _plt
_plt.close(_plt.figure())
%config InlineBackend.print_figure_kwargs = dict(bbox_inches=None, pil_kwargs={"compress_level": 2})
for _ in range(2):
    _plt.subplots(layout="constrained")[1].plot([1, 2], "o-", label="$x^2$")
    _plt.legend()
    _plt.show()
"""


def _rehearse_check(check: Check) -> None:
    """Python adapts code as it first runs it, which each test's process would otherwise repeat."""
    x = check.rng.normal(size=(3, 2))
    check(x).equals(x + 1)
    check.hidden()
    check(x).equals(x)


class Confinement:
    """Raises if this system cannot confine."""

    def __init__(self) -> None:
        from mlcourse_lib.grading.run.linux import filesystem, gate, syscalls

        self._filesystem, self._syscalls = filesystem, syscalls
        self._filter = syscalls.compile_filter()
        self.readable = cache(filesystem.readable_paths)
        self.signalling = syscalls.call_numbers(gate.SIGNALLING)
        self._try()

    def apply(self, readable: list[Path], scratch: str) -> int:
        self._filesystem.restrict(readable, scratch)
        return self._syscalls.restrict(self._filter)

    def _try(self) -> None:
        reader, writer = os.pipe()
        if not (child := os.fork()):
            try:
                self.apply([], "/")
            except Exception as error:
                os.write(writer, f"{getattr(error, 'reason', None) or error}".encode())
            finally:
                os._exit(0)
        os.close(writer)
        with os.fdopen(reader) as report:
            fault = report.read()
        if os.waitpid(child, 0)[1] or fault:
            raise OSError(fault or "a confined process cannot run")


class Warm:
    def __init__(self) -> None:
        self.kernel = Kernel()
        self.groups: set[int] = set()
        self.confinement: Confinement | None = None
        self.greeting: dict[str, Any] = {"cannot_confine": None}
        try:
            self.confinement = Confinement()
            self.greeting["signalling"] = self.confinement.signalling
        except Exception as error:
            self.greeting["cannot_confine"] = str(error)
        shell = self.kernel.shell
        shell.channel = Channel(io.BytesIO(), io.BytesIO(), Limits())
        shell.run_notebook_cell(REHEARSAL, None)
        for _ in range(20):
            display(Exercise("rehearsal", _rehearse_check).judge({"rehearsal": lambda x: x + 1}))
        gc.set_threshold(20_000)

    def serve(self, control: socket.socket) -> None:
        control.send(json.dumps(self.greeting).encode())
        while True:
            message, descriptors, *_ = socket.recv_fds(control, MB // 16, 1)
            if not message:
                return
            request = json.loads(message)
            if descriptors:
                control.send(b"%d" % self._start(descriptors[0], **request))
            else:
                self.end(request["end"])
                control.send(b"0")

    def end(self, group: int) -> None:
        with suppress(ProcessLookupError):
            os.killpg(group, signal.SIGKILL)
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-group, 0)
        self.groups.discard(group)

    def _start(
        self, line: int, folder: str, limits: dict[str, Any], imports: list[str], private: list[str]
    ) -> int:
        preload(imports)
        readable = self.confinement.readable(tuple(private)) if self.confinement else []
        gc.freeze()  # A collection in the kernel would otherwise copy every inherited page.
        if not (child := os.fork()):
            try:
                self._become_kernel(line, folder, Limits(**limits), readable)
            finally:
                os._exit(1)
        os.close(line)
        with suppress(OSError):
            os.setpgid(child, child)
        self.groups.add(child)
        return child

    def _become_kernel(
        self, line: int, folder: str, limits: Limits, readable: list[Path]
    ) -> NoReturn:
        os.setpgid(0, 0)
        os.chdir(folder)
        os.environ.update(HOME=folder, TMPDIR=folder)
        tempfile.tempdir = folder
        for limit, value in [
            (resource.RLIMIT_DATA, psutil.Process().memory_info().data + limits.memory_mb * MB),
            (resource.RLIMIT_FSIZE, limits.disk_mb * MB),
            (resource.RLIMIT_CPU, int(2 * limits.notebook_seconds)),
            (resource.RLIMIT_CORE, 0),
        ]:
            with suppress(ValueError):  # The system's own limit is lower already.
                resource.setrlimit(limit, (value, value))
        connection = socket.socket(fileno=line)
        connection.set_inheritable(False)
        listeners = [self.confinement.apply(readable, folder)] if self.confinement else []
        socket.send_fds(connection, [b"."], listeners)
        os.dup2(1, 2)
        os.closerange(3, line)
        os.closerange(line + 1, os.sysconf("SC_OPEN_MAX"))
        channel = Channel(connection.makefile("rb"), connection.makefile("wb"), limits)
        self.kernel.serve(channel, fork_tests=True)


def main(descriptor: str, folder: str) -> None:
    # Orphans come to this process, so that it can wait until the last of them has ended.
    ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    warm = Warm()
    try:
        with suppress(ConnectionError):
            warm.serve(socket.socket(fileno=int(descriptor)))
    finally:
        for group in list(warm.groups):
            warm.end(group)
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
