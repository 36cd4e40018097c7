"""The grader's talk with one kernel, for as long as that kernel lives."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from mlcourse_lib.checks import Verdict
from mlcourse_lib.grading.limits import MB, Limits, Postponed, Ungradable, text
from mlcourse_lib.grading.run.job import Cell, Role
from mlcourse_lib.grading.run.outputs import Outputs
from mlcourse_lib.grading.run.process import Process
from mlcourse_lib.grading.run.watchdog import (
    CRASHED,
    OVERDUE,
    STARVED,
    WAITING,
    Allowance,
    Task,
    Watchdog,
    out_of_memory,
)
from mlcourse_lib.grading.run.wire.line import Broken

NONSENSE = (Broken, LookupError, TypeError, ValueError, OverflowError)


@dataclass
class Report:
    """How one cell went, by its kernel's own account."""

    outputs: Outputs
    ran: bool = False
    stopped: str | None = None
    statement: int | None = None
    """The last one that began, unless the cell was stopped after its end."""
    replaced: list[str] = field(default_factory=list)
    value: float | None = None


class Session:
    def __init__(self, kernel: Process, limits: Limits, allowance: Allowance) -> None:
        self.kernel, self._limits = kernel, limits
        self.is_tainted = False
        """Whether the kernel has been sent anything that students must not see."""
        self._watchdog = Watchdog(kernel, limits, allowance)

    def close(self) -> None:
        self._watchdog.close()
        self.kernel.close()

    def run_cell(
        self, cell: Cell, request: dict[str, Any], outputs: Outputs, is_idle: Callable[[int], bool]
    ) -> Report:
        """A test has one time limit. In any other cell each statement has its own."""
        report, watchdog = Report(outputs), self._watchdog
        seconds = cell.seconds or self._limits.cell_seconds
        watchdog.task = Task(cell, seconds)
        try:
            self.kernel.line.send(request)
            while not report.stopped:
                message, _ = self.kernel.line.receive(20 * self._limits.pictures_mb * MB)
                if "output" in message:
                    outputs.add(message["output"])
                elif "statement" in message:
                    report.statement = number = int(message["statement"])
                    if cell.role is not Role.TEST:
                        watchdog.task = Task((cell, number), seconds, partial(is_idle, number))
                elif "out_of_memory" in message:
                    report.stopped = out_of_memory(self._limits)
                else:
                    report.ran = message["ran"] is True
                    report.replaced = [text(name, 100) for name in message["replaced"][:100]]
                    report.value = None if message["value"] is None else float(message["value"])
                    self.kernel.end_leftovers()
                    report.stopped = watchdog.disk_fault([self.kernel.pid])
                    if report.stopped or watchdog.cause:
                        report.statement = None
                    break
        except NONSENSE:
            report.stopped = self._cause()
        if watchdog.cause:
            report.stopped = self._cause()
        watchdog.task = WAITING
        return report

    def give_back(self, names: list[str]) -> None:
        with suppress(Broken):
            self.kernel.line.send({"give_back": names})

    def judge(
        self, judge: Process, tests: list[Cell], suspects: dict[Cell, str]
    ) -> dict[Cell, Verdict | str]:
        """Each test's verdict. If one is stopped, then why, and those not yet done are left out."""
        found: dict[Cell, Verdict | str] = {}
        by_id, current, watchdog = {test.id: test for test in tests}, None, self._watchdog
        sent = [{"id": t.id, "source": t.source, "suspect": suspects.get(t)} for t in tests]
        watchdog.judge, self.is_tainted = judge, True
        try:
            judge.line.send({"tests": sent})
            while "ready" not in (received := judge.line.receive())[0]:
                message = received[0]
                if "answer" in message:
                    self.kernel.line.send(*received)
                    judge.line.send(*self.kernel.line.receive())
                elif "hand_over" in message:
                    judge.hand_over(self.kernel)
                elif "trying" in message:
                    current = by_id[message["trying"]]
                    watchdog.task = Task(current, current.seconds or self._limits.cell_seconds)
                elif current:
                    found[current] = _bounded(Verdict.from_json(message["verdict"]))
        except (*NONSENSE, OSError):
            cause = self._cause()
            judge.close()
            if current is None:
                raise Postponed("The process that runs the checks has ended.") from None
            found.setdefault(current, cause)
        watchdog.close()
        if watchdog.cause:
            judge.close()
        return found

    def _cause(self) -> str:
        self._watchdog.close()
        if self._watchdog.cause == OVERDUE:
            raise Ungradable(
                f"The notebook ran for more than {self._limits.notebook_seconds:g} seconds "
                "(c.Grading.notebook_seconds)."
            )
        if self._watchdog.cause == STARVED:
            raise Postponed("The machine was too busy to run it. Grade again.")
        return self._watchdog.cause or CRASHED


def _bounded(verdict: Verdict) -> Verdict:
    details = {text(label, 80): text(value) for label, value in verdict.details.items()}
    return replace(
        verdict, diagnosis=text(verdict.diagnosis), note=text(verdict.note), details=details
    )
