"""A kernel's or a judge's process and all that it starts, as the grader sees them."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import psutil

from mlcourse_lib.grading.limits import Limits
from mlcourse_lib.grading.run.scratch import ScratchFolder
from mlcourse_lib.grading.run.wire.connection import Connection, ConnectionLost

CAN_FORK = sys.platform == "linux"
INLINE_PICTURES = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}


def python_module(name: str, *arguments: str) -> list[str]:
    """Returns the command line that runs a module of this package in a fresh Python."""
    return [sys.executable, "-P", "-m", f"{__package__}.{name}", *arguments]


def bare_environment(folder: str) -> dict[str, str]:
    """Returns the environment variables for students' code, with almost none of the user's."""
    needed = ["HOME", "USERPROFILE", "SYSTEMROOT", "LD_LIBRARY_PATH", "MPLCONFIGDIR"]
    # These choose the numerical kernels, and so the rounding.
    needed += ["OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "NPY_DISABLE_CPU_FEATURES"]
    one_thread = ("OPENBLAS_NUM", "OMP_NUM", "MKL_NUM", "VECLIB_MAXIMUM")
    return {
        **{name: os.environ[name] for name in needed if name in os.environ},
        **{f"{library}_THREADS": "1" for library in one_thread},
        **INLINE_PICTURES,
        # Submissions already run side by side, so scikit-learn's `n_jobs` would gain nothing.
        "JOBLIB_MULTIPROCESSING": "0",
        "PATH": os.environ.get("PATH", os.defpath),
        "PYTHONPATH": os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "IPYTHONDIR": folder,
        "MATPLOTLIBRC": os.devnull,
        "NBGRADER_EXECUTION": "autograde",
    }


class Process:
    """The grader's handle on a kernel or a judge: its process id, connection and folder."""

    def __init__(self, pid: int, connection: Connection) -> None:
        self.pid, self.connection = pid, connection
        self.scratch: ScratchFolder | None = None
        self.is_ready = self.is_closed = self.has_hit_process_limit = False

    def is_alive(self) -> bool:
        """Whether the process is still running."""
        with suppress(psutil.Error):
            return psutil.Process(self.pid).status() != psutil.STATUS_ZOMBIE
        return False

    def hand_over(self, other: "Process") -> None:
        """Lets this process talk directly to `other`, by sending it the grader's socket."""
        raise NotImplementedError

    def members(self) -> list[psutil.Process]:
        """Returns the process and its descendants."""
        found = []
        if sys.platform == "win32":
            with suppress(psutil.Error):
                found.append(psutil.Process(self.pid))
                found += found[0].children(recursive=True)
            return found
        for pid in psutil.pids():
            try:
                if os.getpgid(pid) == self.pid:
                    found.append(psutil.Process(pid))
            except (OSError, psutil.Error):
                continue
        return found

    def count_threads(self) -> int:
        """Counts the threads of the process and its descendants."""
        count = 0
        for member in self.members():
            with suppress(psutil.Error):
                count += member.num_threads()
        return count

    def kill(self) -> None:
        """Kills the process and its descendants, without waiting for them."""
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
            return
        for member in self.members():
            with suppress(psutil.Error):
                member.kill()

    def close(self) -> None:
        """Kills the process, waits for it, and removes its folder."""
        if self.is_closed:
            return
        self.is_closed = True
        self.kill()
        try:
            self._reap()
        finally:
            for stream in (self.connection.reader, self.connection.writer):
                with suppress(OSError):
                    stream.close()
            if self.scratch:
                self.scratch.remove()

    def _reap(self) -> None:
        """Waits until the killed process has gone."""
        raise NotImplementedError


class SpawnedProcess(Process):
    """A fresh Python, unconfined. This works on every system."""

    def __init__(
        self, role: str, folder: Path, limits: Limits, imports: list[str], env: dict[str, str]
    ) -> None:
        self._process = subprocess.Popen(
            python_module("__main__", role),
            cwd=folder,
            env=env | INLINE_PICTURES,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert self._process.stdout and self._process.stdin
        super().__init__(self._process.pid, Connection(self._process.stdout, self._process.stdin))
        with suppress(ConnectionLost):  # That shows at the first read.
            self.connection.send({"limits": asdict(limits), "imports": imports})

    def _reap(self) -> None:
        """Waits until the killed process has gone."""
        self._process.wait()
