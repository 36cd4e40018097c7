"""The grader's side of the warm process."""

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

import psutil

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.limits import Limits
from mlcourse_lib.grading.run.linux.gate import Gate
from mlcourse_lib.grading.run.process import Process, bare_environment, python_module
from mlcourse_lib.grading.run.wire.line import Line


class WarmProcess:
    _starting = threading.Lock()
    _shared: "WarmProcess | None" = None

    @classmethod
    def shared(cls) -> "WarmProcess":
        """This process's warm process. It is started if need be, and warms up in the background."""
        with cls._starting:
            if cls._shared is None or cls._shared._process.poll() is not None:
                cls._shared = cls()
            return cls._shared

    def __init__(self) -> None:
        self.folder = tempfile.mkdtemp(prefix="mlcourse-")
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._lock = threading.RLock()
        self._greeting: dict[str, Any] = {}
        with theirs:
            self._process = subprocess.Popen(
                python_module("linux.warm", str(theirs.fileno()), self.folder),
                env=bare_environment(self.folder),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        atexit.register(self._close)

    @property
    def greeting(self) -> dict[str, Any]:
        with self._lock:
            self._greeting = self._greeting or self._receive()
        return self._greeting

    def ask(self, request: dict[str, Any], descriptors: Sequence[int] = ()) -> Any:
        with self._lock:
            assert self.greeting
            with suppress(OSError):
                socket.send_fds(self._control, [json.dumps(request).encode()], descriptors)
            return self._receive()

    def _receive(self) -> Any:
        with suppress(OSError):
            if reply := self._control.recv(4096):
                return json.loads(reply)
        raise CourseError("The process that runs the notebooks has ended. Run the command again.")

    def _close(self) -> None:
        self._control.close()
        self._process.wait()


class ForkedProcess(Process):
    def __init__(
        self, role: str, folder: Path, limits: Limits, imports: list[str], private: Sequence[str]
    ) -> None:
        self._warm = WarmProcess.shared()
        request = {
            "role": role,
            "folder": str(folder),
            "limits": asdict(limits),
            "imports": imports,
            "private": [*private, str(Path.home()), self._warm.folder],
        }
        self._socket, theirs = socket.socketpair()
        with theirs:
            pid = self._warm.ask(request, [theirs.fileno()])
        _, listeners, *_ = socket.recv_fds(self._socket, 1, 1)
        super().__init__(pid, Line(self._socket.makefile("rb"), self._socket.makefile("wb")))
        self._most, self._tasks_at_most = limits.processes, 1
        self._started_any = False
        self._gates = [
            Gate(listener, pid, self._warm.greeting["signalling"], self._may_start)
            for listener in listeners
        ]

    def hand_over(self, other: Process) -> None:
        socket.send_fds(self._socket, [b"."], [other.line.reader.fileno()])

    def end_leftovers(self) -> None:
        if self._gates and not self._started_any:
            return
        self._started_any = False
        for member in self.members():
            if member.pid != self.pid:
                with suppress(psutil.Error):
                    member.kill()

    def _reap(self) -> None:
        try:
            with suppress(CourseError):
                self._warm.ask({"end": self.pid})
        finally:
            for gate in self._gates:
                gate.close()
            self._socket.close()

    def _may_start(self) -> bool:
        if self._tasks_at_most >= self._most:
            self._tasks_at_most = self.count_threads()
        self._tasks_at_most += 1
        self._started_any = True
        return self._tasks_at_most <= self._most
