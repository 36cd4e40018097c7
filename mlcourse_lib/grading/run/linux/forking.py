"""The grader's side of the fork server."""

import atexit
import json
import socket
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.limits import Limits
from mlcourse_lib.grading.run.linux.supervisor import SyscallSupervisor
from mlcourse_lib.grading.run.process import Process, bare_environment, python_module
from mlcourse_lib.grading.run.wire.connection import Connection


class ForkClient:
    """Starts the fork server, and sends it requests."""

    _starting = threading.Lock()
    _shared: "ForkClient | None" = None

    @classmethod
    def shared(cls) -> "ForkClient":
        """Returns this process's one client. Its server is started if need be."""
        with cls._starting:
            if cls._shared is None or cls._shared._process.poll() is not None:
                cls._shared = cls()
            return cls._shared

    def __init__(self) -> None:
        self.folder = tempfile.mkdtemp(prefix="mlcourse-")
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._lock = threading.RLock()
        self._abilities: dict[str, Any] = {}
        with theirs:
            self._process = subprocess.Popen(
                python_module("linux.fork_server", str(theirs.fileno()), self.folder),
                env=bare_environment(self.folder),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        atexit.register(self._close)

    @property
    def abilities(self) -> dict[str, Any]:
        """What the server found out on starting: whether it can confine, and where folders go."""
        with self._lock:
            self._abilities = self._abilities or self._receive()
        return self._abilities

    def ask(self, request: dict[str, Any], descriptors: Sequence[int] = ()) -> Any:
        """Sends the server a request with these file descriptors, and returns its reply."""
        with self._lock:
            assert self.abilities
            with suppress(OSError):
                socket.send_fds(self._control, [json.dumps(request).encode()], descriptors)
            return self._receive()

    def _receive(self) -> Any:
        """Waits for the server's next message."""
        with suppress(OSError):
            if reply := self._control.recv(4096):
                return json.loads(reply)
        raise CourseError("The process that runs the notebooks has ended. Run the command again.")

    def _close(self) -> None:
        """Tells the server to end, and waits until it has tidied up."""
        self._control.close()
        self._process.wait()


class ForkedProcess(Process):
    """A kernel or a judge that the fork server has forked and confined."""

    def __init__(
        self,
        role: str,
        folder: Path,
        limits: Limits,
        imports: list[str],
        private: Sequence[str],
        shared: Sequence[str],
    ) -> None:
        self._server = ForkClient.shared()
        request = {
            "role": role,
            "folder": str(folder),
            "limits": asdict(limits),
            "imports": imports,
            "private": [*private, str(Path.home()), self._server.folder],
            "shared": shared,
        }
        self._socket, theirs = socket.socketpair()
        with theirs:
            pid = self._server.ask(request, [theirs.fileno()])
        _, listeners, *_ = socket.recv_fds(self._socket, 1, 1)
        super().__init__(pid, Connection(self._socket.makefile("rb"), self._socket.makefile("wb")))
        self._most, self._tasks_at_most = limits.processes, 1
        self._supervisors = [
            SyscallSupervisor(listener, pid, self._server.abilities["signalling"], self._may_start)
            for listener in listeners
        ]

    def hand_over(self, other: Process) -> None:
        """Lets this process talk directly to `other`, by sending it the grader's socket."""
        socket.send_fds(self._socket, [b"."], [other.connection.reader.fileno()])

    def _reap(self) -> None:
        """Has the server wait until the killed process has gone."""
        try:
            with suppress(CourseError):
                self._server.ask({"end": self.pid})
        finally:
            for supervisor in self._supervisors:
                supervisor.close()
            self._socket.close()

    def _may_start(self) -> bool:
        """Whether one more process or thread fits the limit. They are recounted only near it."""
        if self._tasks_at_most >= self._most:
            self._tasks_at_most = self.count_threads()
        self._tasks_at_most += 1
        self.has_hit_process_limit |= self._tasks_at_most > self._most
        return self._tasks_at_most <= self._most
