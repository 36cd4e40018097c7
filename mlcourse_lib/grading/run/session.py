"""The grader's conversation with one kernel, for as long as that kernel lives."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.run.job import MB, Limits
from mlcourse_lib.grading.run.outputs import Outputs, text
from mlcourse_lib.grading.run.process import KernelProcess
from mlcourse_lib.grading.run.scratch import Scratch
from mlcourse_lib.grading.run.watchdog import CRASHED, Watchdog, out_of_memory


@dataclass
class Report:
    """How one cell or one test went."""

    outputs: Outputs
    ran: bool = False
    stopped: str | None = None
    statements: int = 0
    names: dict[str, list[str]] = field(default_factory=dict)
    """Those that it bound, replaced, needs, found displaced or could not import (missing)."""

    def __getitem__(self, kind: str) -> list[str]:
        return self.names.get(kind, [])


class _Stopped(Exception):
    pass


class Session:
    def __init__(self, process: KernelProcess, limits: Limits, scratch: Scratch | None) -> None:
        self._process, self._limits = process, limits
        try:
            if not process.reader.readline():
                raise CourseError("Python could not be started to run the notebook.")
        except BaseException:
            process.close()
            raise
        self.watchdog = Watchdog(process, limits, scratch)
        self.is_alive = True

    def run_cell(
        self, source: str, statements: int | None, standing: dict[str, str], outputs: Outputs
    ) -> Report:
        with self._reporting(outputs) as report:
            self._process.send(source=source, statements=statements, standing=standing)
            report.ran = self._read_until("ran", report)["ran"] is True
        return report

    def run_test(
        self, source: str, exercise: str | None, give_back: list[str], outputs: Outputs
    ) -> Report:
        """Only a reply that repeats the test's own token shows that the test ran to its end."""
        token = secrets.token_hex()
        with self._reporting(outputs) as report:
            self._process.test_is_starting = True
            self._process.send(exercise=exercise, give_back=give_back)
            self._read_until("needs", report)
            self._process.send(source=source, token=token)
            reply = self._read_until("ran", report)
            self._read_until("resumed", report)
            report.ran = reply["ran"] is True and reply["token"] == token
        return report

    def close(self) -> None:
        if self.is_alive:
            self.is_alive = False
            self.watchdog.close()
            self._process.close()

    @contextmanager
    def _reporting(self, outputs: Outputs) -> Iterator[Report]:
        report = Report(outputs)
        self.watchdog.begin_cell()
        self._process.is_running_cell = True
        try:
            yield report
            self._process.is_running_cell = False
            self._process.end_leftovers()
            self.watchdog.begin_cell()
            report.stopped = self.watchdog.cause or self.watchdog.disk_fault()
        except _Stopped as stop:
            report.stopped = str(stop)
        except (OSError, LookupError, TypeError, ValueError, RecursionError):
            report.stopped = self.watchdog.cause or CRASHED
        if report.stopped:
            report.ran = False
            self.close()

    def _read_until(self, key: str, report: Report) -> dict[str, Any]:
        longest = 20 * self._limits.pictures_mb * MB + 12 * self._limits.output_characters
        while True:
            message = dict(json.loads(self._process.reader.readline(longest)))
            if "output" in message:
                report.outputs.add(message["output"])
            report.statements += "finished_statement" in message
            for kind in message.keys() & {"bound", "replaced", "needs", "displaced", "missing"}:
                report.names[kind] = [text(name, 100) for name in message[kind][:10_000]]
            if key in message:
                return message
            if "out_of_memory" in message:
                raise _Stopped(out_of_memory(self._limits))
            if "resumed" in message:
                raise _Stopped(CRASHED)
