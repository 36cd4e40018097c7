"""Stops a kernel that goes past its limit on time, memory or disk."""

import sys
import threading
import time
from collections import defaultdict
from collections.abc import Hashable
from contextlib import nullcontext, suppress
from typing import NamedTuple

import psutil

from mlcourse_lib.grading.limits import MB, Limits
from mlcourse_lib.grading.run.job import Stop
from mlcourse_lib.grading.run.process import Process

TICK = 0.2
# A disk fills faster than any other limit is passed.
DISK_TICK = 0.025
INTERPRETER_MB = 300
# A machine on which a cell takes this many times its limit is too busy to grade on.
BUSY_FACTOR = 20


class TimeLimit(NamedTuple):
    """The seconds that one statement or test may take, and the reason to give when it has."""

    task: Hashable
    seconds: float
    stop: Stop = Stop.TIME


# The kernel waits for the grader, which may be starting a judge. That is not the student's time.
WAITING = TimeLimit("waiting", Limits.cell_seconds)


class Watchdog:
    """Watches one kernel from a thread, and kills it and its judge when it passes a limit.

    A task is charged for computing and for sleeping, but not for waiting its turn on a core. Time
    counts only while the watchdog itself runs, so a suspended grader costs nobody a point.
    """

    def __init__(self, kernel: Process, limits: Limits) -> None:
        self._kernel, self._limits = kernel, limits
        self.judge: Process | None = None
        self.limit = WAITING
        self.stop: Stop | None = None
        self.seconds_used = 0.0
        self._cpu: dict[int, float] = {}
        self._charged: dict[Hashable, float] = defaultdict(float)
        self._waited: dict[Hashable, float] = defaultdict(float)
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def check_disk(self, pids: list[int]) -> Stop | None:
        """Returns Stop.DISK if these processes have written more than they may."""
        scratch = self._kernel.scratch
        return Stop.DISK if scratch and scratch.growth(pids) >= self._limits.disk_mb * MB else None

    def close(self) -> None:
        """Ends the watch. After this, `stop` no longer changes."""
        self._closed.set()
        self._thread.join()

    def _watch(self) -> None:
        """Checks the limits at every tick, until one is passed or the watch is closed."""
        last = time.monotonic()
        while not self.stop and not self._closed.wait(DISK_TICK):
            try:
                if (passed := time.monotonic() - last) < TICK:
                    self.stop = self.check_disk([self._kernel.pid])
                else:
                    last += passed
                    self.stop = self._check_all(self.limit, min(passed, 2 * TICK))
            except Exception:  # What cannot be watched, such as endless folders, must not run on.
                self.stop = Stop.CRASH
        for process in (self._kernel, self.judge):
            if process and self.stop:
                process.kill()

    def _check_all(self, limit: TimeLimit, passed: float) -> Stop | None:
        """Charges the current task for the seconds that have passed, and checks every limit."""
        members, states, computed = self._kernel.members(), {}, 0.0
        for member in members + (self.judge.members() if self.judge else []):
            with suppress(psutil.Error):
                states[member.pid] = member.status()
                cpu = sum(member.cpu_times()[:2])
                computed += cpu - self._cpu.get(member.pid, 0)
                self._cpu[member.pid] = cpu
        if states.get(self._kernel.pid, psutil.STATUS_ZOMBIE) == psutil.STATUS_ZOMBIE:
            return Stop.CRASH

        self._waited[limit.task] += passed
        if limit is not WAITING:
            wants_a_core = {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP} & set(states.values())
            # Only Linux tells a sleeping process from one that waits for a core.
            charged = min(computed, passed) if wants_a_core and sys.platform == "linux" else passed
            self._charged[limit.task] += charged
            self.seconds_used += charged
        if self._charged[limit.task] > limit.seconds:
            return limit.stop
        if self._waited[limit.task] > BUSY_FACTOR * max(limit.seconds, Limits.cell_seconds):
            return Stop.BUSY_MACHINE
        if self._uses_too_much_memory(members):
            return Stop.MEMORY
        return self.check_disk([member.pid for member in members])

    def _uses_too_much_memory(self, members: list[psutil.Process]) -> bool:
        """Whether these processes together hold more memory than a submission may."""
        most, scratch = (self._limits.memory_mb + INTERPRETER_MB) * MB, self._kernel.scratch
        with suppress(psutil.Error, OSError), scratch.as_owner() if scratch else nullcontext():
            # pss is slow to read, and counts once the pages that processes share.
            return sum(member.memory_info().rss for member in members) > most and (
                sys.platform != "linux" or sum(m.memory_full_info().pss for m in members) > most
            )
        return False
