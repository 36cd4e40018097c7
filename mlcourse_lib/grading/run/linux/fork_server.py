"""The fork server: a process that imports the libraries once, and forks kernels and judges.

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
from mlcourse_lib.grading.run.linux.stand_ins import allow_copies, allow_pools
from mlcourse_lib.grading.run.wire.connection import Connection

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


class ForkServer:
    """Holds the preloaded libraries and a ready shell, and forks confined copies of itself."""

    def __init__(self, folder: str) -> None:
        self.kernel = Kernel()
        self.kernel.connect(Connection(io.BytesIO(), io.BytesIO()), Limits())
        self.groups: set[int] = set()
        self.confinement = None
        self.abilities: dict[str, Any] = {"cannot_confine": None, "scratch_parent": folder}
        try:
            # Even the import fails on a system without libseccomp.
            from mlcourse_lib.grading.run.linux.confinement import Confinement

            self.confinement = Confinement(folder)
            self.abilities["scratch_parent"] = self.confinement.scratch_parent
            self.abilities["signalling"] = self.confinement.signalling
        except Exception as error:
            self.abilities["cannot_confine"] = str(error)
        allow_pools()
        self._has_drawn = False
        gc.set_threshold(20_000)

    def serve(self, control: socket.socket) -> None:
        """Starts and ends processes as the grader asks, until the grader has gone."""
        control.send(json.dumps(self.abilities).encode())
        while True:
            message, descriptors, *_ = socket.recv_fds(control, MB // 16, 1)
            if not message:
                return
            request = json.loads(message)
            if descriptors:
                control.send(b"%d" % self._start(descriptors[0], request))
            else:
                self.end(request["end"])
                control.send(b"0")

    def end(self, group: int) -> None:
        """Kills a process group, and waits until all of its members have gone."""
        with suppress(ProcessLookupError):
            os.killpg(group, signal.SIGKILL)
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-group, 0)
        self.groups.discard(group)

    def _start(self, descriptor: int, request: dict[str, Any]) -> int:
        """Forks a kernel or a judge that talks over this socket, and returns its process id."""
        preload(request["imports"])
        if "matplotlib.pyplot" in sys.modules and not self._has_drawn:
            self._has_drawn = True
            self.kernel.run_cell(DRAWING)
        if self.confinement:
            self.confinement.prepare(tuple(request["private"]), tuple(request["shared"]))
        gc.freeze()  # A collection in the child would otherwise copy every inherited page.
        if not (child := os.fork()):
            try:
                limits = Limits(**request["limits"])
                self._serve_in_child(request["role"], descriptor, request["folder"], limits)
            finally:
                os._exit(1)
        os.close(descriptor)
        with suppress(OSError):
            os.setpgid(child, child)
        self.groups.add(child)
        return child

    def _serve_in_child(self, role: str, descriptor: int, folder: str, limits: Limits) -> NoReturn:
        """Limits and confines the new process, and then serves as a kernel or a judge."""
        os.setpgid(0, 0)
        os.chdir(folder)
        for limit, value in [
            (resource.RLIMIT_DATA, psutil.Process().memory_info().data + limits.memory_mb * MB),
            (resource.RLIMIT_FSIZE, limits.disk_mb * MB),
            (resource.RLIMIT_CORE, 0),
        ]:
            with suppress(ValueError):  # The system's own limit is lower already.
                resource.setrlimit(limit, (value, value))
        connection = socket.socket(fileno=descriptor)
        connection.set_inheritable(False)
        listeners = self.confinement.apply(folder, limits) if self.confinement else []
        tempfile.tempdir = os.environ["HOME"] = os.environ["TMPDIR"] = str(Path.cwd())
        socket.send_fds(connection, [b"."], listeners)
        os.dup2(1, 2)
        os.closerange(3, descriptor)
        os.closerange(descriptor + 1, os.sysconf("SC_OPEN_MAX"))
        grader = Connection(connection.makefile("rb"), connection.makefile("wb"))
        if role == "judge":
            Judge(grader).serve(connection)
        allow_copies()  # Not before the fork: the server copies files into the jail.
        self.kernel.serve(grader, limits)


def main(descriptor: str, folder: str) -> None:
    """Runs the fork server on this socket, and tidies up when the grader has gone."""
    # Orphans come to this process, so that it can wait until the last of them has ended.
    ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    server = ForkServer(folder)
    try:
        with suppress(ConnectionError):
            server.serve(socket.socket(fileno=int(descriptor)))
    finally:
        for group in list(server.groups):
            server.end(group)
        for path in {folder, server.abilities["scratch_parent"]}:
            shutil.rmtree(path, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
