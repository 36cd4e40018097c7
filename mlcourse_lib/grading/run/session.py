"""The grader's exchange of messages with one kernel, for as long as that kernel lives."""

from collections.abc import Callable
from typing import Any

from mlcourse_lib.checks import Verdict
from mlcourse_lib.grading.limits import MB, Limits, Postponed, safe_text
from mlcourse_lib.grading.run.job import Cell, CellResult, Stop
from mlcourse_lib.grading.run.outputs import Outputs, safe_exception_name
from mlcourse_lib.grading.run.process import Process
from mlcourse_lib.grading.run.results import CellReport, judged_result, shortened, stopped_result
from mlcourse_lib.grading.run.watchdog import WAITING, TimeLimit, Watchdog
from mlcourse_lib.grading.run.wire.connection import ConnectionLost

# What reading a message raises if the other process has ended, or sends nonsense.
BAD_MESSAGE = (ConnectionLost, LookupError, TypeError, ValueError, OverflowError)


class KernelSession:
    """Runs cells in one kernel under a watchdog, and then lets the judge call its functions."""

    def __init__(self, kernel: Process, limits: Limits) -> None:
        self.kernel, self._limits = kernel, limits
        self.has_seen_hidden = False
        """Whether the kernel has been sent anything that students must not see."""
        self.watchdog = Watchdog(kernel, limits)

    def close(self) -> None:
        """Ends the kernel and its watchdog."""
        self.watchdog.close()
        self.kernel.close()

    def run_cell(
        self, request: dict[str, Any], outputs: Outputs, limit_of: Callable[[int], TimeLimit]
    ) -> CellReport:
        """Has the kernel run a cell. `limit_of` gives the time limit of each statement's number."""
        report, watchdog = CellReport(outputs), self.watchdog
        watchdog.limit = limit_of(0)
        try:
            self.kernel.connection.send(request)
            while not report.stop:
                message, _ = self.kernel.connection.receive(20 * self._limits.pictures_mb * MB)
                if "output" in message:
                    outputs.add(message["output"])
                elif "raised" in message:
                    report.errors[report.statement or 0] = safe_exception_name(
                        str(message["raised"])
                    )
                elif "statement" in message:
                    report.statement = int(message["statement"])
                    watchdog.limit = limit_of(report.statement)
                elif "out_of_memory" in message:
                    report.stop = Stop.MEMORY
                else:
                    report.has_succeeded = message["has_succeeded"] is True
                    report.replaced = [safe_text(name, 100) for name in message["replaced"][:100]]
                    report.value = None if message["value"] is None else float(message["value"])
                    report.stop = watchdog.check_disk([self.kernel.pid])
                    if report.stop or watchdog.stop:
                        report.statement = None
                    break
        except BAD_MESSAGE:
            report.stop = self._why_stopped()
        if watchdog.stop:
            report.stop = self._why_stopped()
        watchdog.limit = WAITING
        return report

    def judge(self, judge: Process, tests: list[Cell]) -> dict[Cell, CellResult]:
        """Has the judge try these tests. If one is stopped, those not yet done are left out."""
        results: dict[Cell, CellResult] = {}
        by_id, current, watchdog = {test.id: test for test in tests}, None, self.watchdog
        watchdog.judge, self.has_seen_hidden = judge, True
        try:
            judge.connection.send({"tests": [{"id": t.id, "source": t.source} for t in tests]})
            while "ready" not in (received := judge.connection.receive())[0]:
                message = received[0]
                if "answer" in message:
                    self.kernel.connection.send(*received)
                    judge.connection.send(*self.kernel.connection.receive())
                elif "hand_over" in message:
                    judge.hand_over(self.kernel)
                elif "trying" in message:
                    current = by_id[message["trying"]]
                    seconds = current.seconds or self._limits.cell_seconds
                    watchdog.limit = TimeLimit(current, seconds)
                elif current:
                    verdict = shortened(Verdict.from_json(message["verdict"]))
                    results[current] = judged_result(verdict)
                    results[current].raised = set(message["raised"])
        except (*BAD_MESSAGE, OSError):
            stop = self._why_stopped()
            judge.close()
            if current is None:
                raise Postponed("The process that runs the checks has ended.") from None
            results.setdefault(current, stopped_result(current, stop, self._limits))
        watchdog.close()
        if watchdog.stop:
            judge.close()
        return results

    def _why_stopped(self) -> Stop:
        """Returns why the kernel has ended. Raises Postponed if this machine is to blame."""
        self.watchdog.close()
        if self.watchdog.stop is Stop.BUSY_MACHINE:
            raise Postponed("The machine was too busy to run it. Grade again.")
        return self.watchdog.stop or Stop.CRASH
