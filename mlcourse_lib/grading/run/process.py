"""A kernel's process and all that it starts, as the grader sees them."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

import psutil

from mlcourse_lib.grading.run.job import Limits

INLINE_PICTURES = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}


def python_module(name: str, *arguments: str) -> list[str]:
    return [sys.executable, "-P", "-m", f"{__package__}.{name}", *arguments]


def bare_environment(folder: str) -> dict[str, str]:
    """None of the instructor's variables, save those without which Python or matplotlib is lost."""
    needed = ("HOME", "USERPROFILE", "SYSTEMROOT", "LD_LIBRARY_PATH", "MPLCONFIGDIR")
    one_thread = ("OPENBLAS_NUM", "OMP_NUM", "MKL_NUM", "VECLIB_MAXIMUM")
    return {
        **{name: os.environ[name] for name in needed if name in os.environ},
        **{f"{library}_THREADS": "1" for library in one_thread},
        **INLINE_PICTURES,
        "PATH": os.environ.get("PATH", os.defpath),
        "PYTHONPATH": os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "IPYTHONDIR": folder,
        "MATPLOTLIBRC": os.devnull,
        "NBGRADER_EXECUTION": "autograde",
    }


class KernelProcess:
    def __init__(self, pid: int, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.pid, self.reader, self._writer = pid, reader, writer
        self.is_running_cell = self.test_is_starting = False

    def send(self, **request: Any) -> None:
        with suppress(OSError):  # A dead kernel shows at the next read.
            self._writer.write(json.dumps(request).encode() + b"\n")
            self._writer.flush()

    def members(self) -> list[psutil.Process]:
        """The kernel and its descendants."""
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
        count = 0
        for member in self.members():
            with suppress(psutil.Error):
                count += member.num_threads()
        return count

    def end_leftovers(self) -> None:
        """End the processes that a cell left running."""

    def kill(self) -> None:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
            return
        for member in self.members():
            with suppress(psutil.Error):
                member.kill()

    def close(self) -> None:
        for stream in (self.reader, self._writer):
            with suppress(OSError):
                stream.close()


class SpawnedKernel(KernelProcess):
    """A fresh Python, unconfined. This works on every system."""

    def __init__(
        self, folder: Path, limits: Limits, imports: list[str], environment: dict[str, str]
    ) -> None:
        self._process = subprocess.Popen(
            python_module("kernel"),
            cwd=folder,
            env=environment | INLINE_PICTURES,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert self._process.stdout and self._process.stdin
        super().__init__(self._process.pid, self._process.stdout, self._process.stdin)
        self.send(limits=asdict(limits), imports=imports)

    def close(self) -> None:
        self.kill()
        self._process.wait()
        super().close()
