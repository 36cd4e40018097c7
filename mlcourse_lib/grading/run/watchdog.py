"""Stops a kernel that goes past a limit."""

import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable
from contextlib import nullcontext, suppress
from dataclasses import dataclass

import psutil

from mlcourse_lib.grading.limits import MB, Limits
from mlcourse_lib.grading.run.process import Process

TICK = 0.2
# A disk fills faster than any other limit is passed.
DISK_TICK = 0.025
INTERPRETER_MB = 300
# A machine on which a cell takes this many times its limit is too busy to grade on.
PATIENCE = 20
# Of `cell_seconds`, what all the statements on which no point depends may take together.
IDLE_SHARE = 0.2
CRASHED = "crashed Python, or made it exit"
FILES = "MB of files"
IDLE, OVERDUE, STARVED = "idle", "overdue", "starved"


def out_of_memory(limits: Limits) -> str:
    return f"used more than {limits.memory_mb} MB of memory"


@dataclass
class Allowance:
    """The seconds that a notebook has left, through all its kernels."""

    in_all: float
    idle: float


@dataclass(frozen=True)
class Task:
    name: Hashable
    seconds: float
    is_idle: Callable[[], bool] = bool


# The kernel waits for the grader, which may be starting a judge. That is not the student's time.
WAITING = Task("waiting", Limits.cell_seconds)


class Watchdog:
    """A task is charged for computing and for sleeping, but not for waiting its turn on a core.

    Time counts only while the watchdog itself runs, so neither a busy machine, nor a grader that
    was suspended, nor a laptop asleep costs anybody a point.
    """

    def __init__(self, kernel: Process, limits: Limits, allowance: Allowance) -> None:
        self._kernel, self._limits, self._allowance = kernel, limits, allowance
        self.judge: Process | None = None
        self.task = WAITING
        self.cause: str | None = None
        self._cpu: dict[int, float] = {}
        self._charged: Counter[Hashable] = Counter()
        self._waited: Counter[Hashable] = Counter()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def disk_fault(self, pids: list[int]) -> str | None:
        limit, scratch = self._limits.disk_mb, self._kernel.scratch
        full = scratch and scratch.growth(pids) >= limit * MB
        return f"wrote more than {limit} {FILES}" if full else None

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _watch(self) -> None:
        last = time.monotonic()
        while not self.cause and not self._closed.wait(DISK_TICK):
            try:
                if (passed := time.monotonic() - last) < TICK:
                    self.cause = self.disk_fault([self._kernel.pid])
                else:
                    last += passed
                    self.cause = self._fault(self.task, min(passed, 2 * TICK))
            except Exception:  # What cannot be watched, such as endless folders, must not run on.
                self.cause = CRASHED
        for process in (self._kernel, self.judge):
            if process and self.cause:
                process.kill()

    def _fault(self, task: Task, passed: float) -> str | None:
        limits, members = self._limits, self._kernel.members()
        states, computed = {}, 0.0
        for member in members + (self.judge.members() if self.judge else []):
            with suppress(psutil.Error):
                states[member.pid] = member.status()
                cpu = sum(member.cpu_times()[:2])
                computed += cpu - self._cpu.get(member.pid, 0)
                self._cpu[member.pid] = cpu
        if states.get(self._kernel.pid, psutil.STATUS_ZOMBIE) == psutil.STATUS_ZOMBIE:
            return CRASHED

        wants_a_core = {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP} & set(states.values())
        # Only Linux tells a sleeping process from one that waits for a core.
        charged = min(computed, passed) if wants_a_core and sys.platform == "linux" else passed
        charged *= task is not WAITING
        self._charged[task.name] += charged  # type: ignore[assignment]
        self._waited[task.name] += passed  # type: ignore[assignment]
        self._allowance.in_all -= charged
        if task.is_idle():
            self._allowance.idle -= charged
            if self._allowance.idle < 0:
                return IDLE
        if self._charged[task.name] > task.seconds:
            return f"ran for more than {task.seconds:g} seconds"
        if self._allowance.in_all < 0:
            return OVERDUE
        if self._waited[task.name] > PATIENCE * max(task.seconds, Limits.cell_seconds):
            return STARVED
        if self._is_too_large(members):
            return out_of_memory(limits)
        return self.disk_fault([member.pid for member in members])

    def _is_too_large(self, members: list[psutil.Process]) -> bool:
        most = (self._limits.memory_mb + INTERPRETER_MB) * MB
        scratch = self._kernel.scratch
        with suppress(psutil.Error, OSError), scratch.as_owner() if scratch else nullcontext():
            # pss is slow to read, and counts once the pages that processes share.
            return sum(member.memory_info().rss for member in members) > most and (
                sys.platform != "linux" or sum(m.memory_full_info().pss for m in members) > most
            )
        return False
