"""Stops a kernel whose cell goes past a limit."""

import sys
import threading
import time
from contextlib import suppress

import psutil

from mlcourse_lib.grading.run.job import MB, Limits
from mlcourse_lib.grading.run.process import KernelProcess
from mlcourse_lib.grading.run.scratch import Scratch

TICK = 0.2
INTERPRETER_MB = 300
# However busy the machine is, a cell ends after this many times its limit.
PATIENCE = 20
CRASHED = "crashed Python, or made it exit"


def out_of_memory(limits: Limits) -> str:
    return f"used more than {limits.memory_mb} MB of memory"


class Watchdog:
    """A cell is charged for computing and for sleeping, but not for waiting its turn on a core.

    A busy machine therefore costs nobody a point.
    """

    def __init__(self, process: KernelProcess, limits: Limits, scratch: Scratch | None) -> None:
        self._process, self._limits, self._scratch = process, limits, scratch
        self.cause: str | None = None
        self.seconds_in_all = 0.0
        self._cpu: dict[int, float] = {}
        self._lock, self._closed = threading.Lock(), threading.Event()
        self.begin_cell()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def begin_cell(self) -> None:
        with self._lock:
            self._began = self._last = time.monotonic()
            self._seconds = 0.0

    def disk_fault(self) -> str | None:
        limit = self._limits.disk_mb
        full = self._scratch and self._scratch.growth() >= limit * MB
        return f"wrote more than {limit} MB of files" if full else None

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _watch(self) -> None:
        while not self._closed.wait(TICK):
            with self._lock:
                if time.monotonic() - self._began > TICK and (fault := self._fault()):
                    self.cause = fault
                    self._process.kill()
                    return

    def _fault(self) -> str | None:
        states, computed, memory = {}, 0.0, 0
        for member in self._process.members():
            with suppress(psutil.Error):
                states[member.pid] = member.status()
                cpu = sum(member.cpu_times()[:2])
                computed += cpu - self._cpu.get(member.pid, 0)
                self._cpu[member.pid] = cpu
                # pss counts once the pages that a kernel shares with its test.
                linux = sys.platform == "linux"
                memory += member.memory_full_info().pss if linux else member.memory_info().rss

        now = time.monotonic()
        passed, self._last = now - self._last, now
        wants_a_core = {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP} & set(states.values())
        # Only Linux tells a sleeping process from one that waits for a core.
        charged = min(computed, passed) if wants_a_core and sys.platform == "linux" else passed
        self._seconds += charged
        self.seconds_in_all += charged

        limits = self._limits
        if states.get(self._process.pid, psutil.STATUS_ZOMBIE) == psutil.STATUS_ZOMBIE:
            return CRASHED
        if max(self._seconds, (now - self._began) / PATIENCE) > limits.cell_seconds:
            return f"ran for more than {limits.cell_seconds:g} seconds"
        if memory > (limits.memory_mb + INTERPRETER_MB) * MB:
            return out_of_memory(limits)
        return self.disk_fault()
