"""The warm process: it imports the libraries once, and forks confined kernels and judges.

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
from pathlib import Path
from typing import Any, NoReturn

import psutil

from mlcourse_lib.grading.limits import MB, Limits
from mlcourse_lib.grading.run.judge import Judge
from mlcourse_lib.grading.run.kernel.serve import Kernel, preload
from mlcourse_lib.grading.run.linux.confinement import Confinement, best_confinement
from mlcourse_lib.grading.run.wire.line import Line

SET_CHILD_SUBREAPER = 36
# Drawing fills matplotlib's caches. A tight box around a picture would have it drawn twice.
DRAWING = """
import matplotlib.pyplot as _plt
_plt.close(_plt.figure())
%config InlineBackend.print_figure_kwargs = dict(bbox_inches=None, pil_kwargs={"compress_level": 2})
for _ in range(2):
    _plt.subplots(layout="constrained")[1].plot([1, 2], "o-", label="$x^2$")
    _plt.legend()
    _plt.show()
"""


class Warm:
    def __init__(self, folder: str) -> None:
        self.kernel = Kernel()
        self.groups: set[int] = set()
        self.confinement: Confinement | None = None
        self.greeting: dict[str, Any] = {"cannot_confine": None, "parent": folder}
        try:
            self.confinement = best_confinement(folder)
            self.greeting["parent"] = self.confinement.parent
            self.greeting["signalling"] = self.confinement.signalling
        except Exception as error:
            self.greeting["cannot_confine"] = str(error)
        self.kernel.connect(Line(io.BytesIO(), io.BytesIO()), Limits())
        self._has_drawn = False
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
        self,
        line: int,
        role: str,
        folder: str,
        limits: dict[str, Any],
        imports: list[str],
        private: list[str],
    ) -> int:
        preload(imports)
        if "matplotlib.pyplot" in sys.modules and not self._has_drawn:
            self._has_drawn = True
            self.kernel.run_cell(DRAWING)
        if self.confinement:
            self.confinement.prepare(tuple(private))
        gc.freeze()  # A collection in the child would otherwise copy every inherited page.
        if not (child := os.fork()):
            try:
                self._become(role, line, folder, Limits(**limits), tuple(private))
            finally:
                os._exit(1)
        os.close(line)
        with suppress(OSError):
            os.setpgid(child, child)
        self.groups.add(child)
        return child

    def _become(
        self, role: str, line: int, folder: str, limits: Limits, private: tuple[str, ...]
    ) -> NoReturn:
        os.setpgid(0, 0)
        os.chdir(folder)
        for limit, value in [
            (resource.RLIMIT_DATA, psutil.Process().memory_info().data + limits.memory_mb * MB),
            (resource.RLIMIT_FSIZE, limits.disk_mb * MB),
            (resource.RLIMIT_CORE, 0),
        ]:
            with suppress(ValueError):  # The system's own limit is lower already.
                resource.setrlimit(limit, (value, value))
        connection = socket.socket(fileno=line)
        connection.set_inheritable(False)
        listener = self.confinement.apply(folder, private, limits) if self.confinement else None
        tempfile.tempdir = os.environ["HOME"] = os.environ["TMPDIR"] = str(Path.cwd())
        socket.send_fds(connection, [b"."], [] if listener is None else [listener])
        os.dup2(1, 2)
        os.closerange(3, line)
        os.closerange(line + 1, os.sysconf("SC_OPEN_MAX"))
        grader = Line(connection.makefile("rb"), connection.makefile("wb"))
        if role == "judge":
            Judge(grader).serve(connection)
        self.kernel.serve(grader, limits)


def main(descriptor: str, folder: str) -> None:
    # Orphans come to this process, so that it can wait until the last of them has ended.
    ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    warm = Warm(folder)
    try:
        with suppress(ConnectionError):
            warm.serve(socket.socket(fileno=int(descriptor)))
    finally:
        for group in list(warm.groups):
            warm.end(group)
        for path in {folder, warm.greeting["parent"]}:
            shutil.rmtree(path, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
