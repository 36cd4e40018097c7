"""Runs a notebook's cells in order, so that each mishap costs only the exercise that caused it."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from mlcourse_lib.checks import State
from mlcourse_lib.grading.run.job import MB, Cell, CellResult, Limits, Role, Ungradable
from mlcourse_lib.grading.run.judging import judge_cell, judge_test, listed, state_of
from mlcourse_lib.grading.run.outputs import Outputs
from mlcourse_lib.grading.run.process import KernelProcess
from mlcourse_lib.grading.run.scratch import Scratch
from mlcourse_lib.grading.run.session import Session

IMPORT = re.compile(r"^\s*(import [\w.]+|from [\w.]+ import (?:\([\w\s,]+\)|\w+(?:, \w+)*))", re.M)


def imports_of(cells: list[Cell]) -> list[str]:
    """The import statements of the instructor's cells."""
    sources = [cell.source for cell in cells if cell.role is not Role.STUDENT]
    return list(dict.fromkeys(found for source in sources for found in IMPORT.findall(source)))


@dataclass
class _Step:
    """A cell that a new kernel must run to get back to where a dead one was."""

    source: str
    statements: int | None


class NotebookRun:
    def __init__(
        self, start: Callable[[], KernelProcess], limits: Limits, scratch: Scratch | None = None
    ) -> None:
        self._start, self._limits, self._scratch = start, limits, scratch
        self._session: Session | None = None
        self._history: list[_Step] = []
        self._results: dict[str, CellResult] = {}
        self._standing: dict[str, str] = {}
        self._needs: dict[Cell, set[str]] = {}
        self._seconds_in_dead_kernels = 0.0
        self._picture_room = limits.pictures_mb * MB

    def run(self, cells: list[Cell]) -> dict[str, CellResult]:
        try:
            second_chance: set[Cell] = set()
            for cell in cells:
                if cell.role is Role.TEST:
                    self._keep(cell, self._test(cell))
                elif (bound := self._cell(cell)) and cell.role is Role.STUDENT:
                    second_chance |= {test for test, needs in self._needs.items() if needs & bound}
            self._try_again([cell for cell in cells if cell in second_chance], cells)
            return self._results
        finally:
            if self._session:
                self._session.close()

    def _try_again(self, tests: list[Cell], cells: list[Cell]) -> None:
        """An answer, or a helper that it needs, may stand anywhere below its test."""
        before = dict(self._standing)
        for test in tests:
            result = self._test(test)
            if result.ok or state_of(self._results[test.id]) is State.NOT_ATTEMPTED:
                result.notes.append(
                    f"`{test.exercise}` was graded with code that stands below its check."
                )
                self._keep(test, result)
        if self._standing != before:
            last_test = max(i for i, cell in enumerate(cells) if cell.role is Role.TEST)
            for i, cell in enumerate(cells):
                if cell.role is Role.PAYOFF or (cell.role is Role.GIVEN and i > last_test):
                    self._cell(cell)

    def _keep(self, test: Cell, result: CellResult) -> None:
        self._results[test.id] = result
        if test.exercise:
            self._standing[test.exercise] = state_of(result)

    def _cell(self, cell: Cell) -> set[str]:
        outputs = Outputs(self._limits, self._picture_room)
        report = self._kernel().run_cell(cell.source, None, self._standing, outputs)
        self._picture_room = outputs.picture_room
        self._results[cell.id] = judge_cell(report)
        if cell.role is not Role.PAYOFF:
            self._history.append(_Step(cell.source, report.statements if report.stopped else None))
        if report.stopped:
            return set(re.findall(r"^(?:def|class) (\w+)", cell.source, re.M))
        return set(report["bound"])

    def _test(self, test: Cell) -> CellResult:
        result, displaced = self._attempt(test, [])
        if displaced and not result.ok:
            second, _ = self._attempt(test, displaced)
            if second.ok or test.exercise in displaced:
                result = second
                result.notes.append(
                    f"The name {listed(displaced)} had been reused for a value. Its earlier "
                    f"meaning was given back to grade `{test.exercise}`."
                )
        if result.ok:
            self._needs.pop(test, None)
        return result

    def _attempt(self, test: Cell, give_back: list[str]) -> tuple[CellResult, list[str]]:
        kernel = self._kernel()
        files = self._scratch.listing() if self._scratch else {}
        report = kernel.run_test(test.source, test.exercise, give_back, Outputs(self._limits, 0))
        if self._scratch:
            # An answer could have saved the hidden inputs, for a later cell to show.
            with suppress(OSError):
                self._scratch.go_back_to(files)
        self._needs[test] = set(report["needs"])
        return judge_test(test, report), report["displaced"]

    def _kernel(self) -> Session:
        """A live kernel in which the cells so far have run."""
        while True:
            session = self._session
            spent = self._seconds_in_dead_kernels + (
                session.watchdog.seconds_in_all if session else 0
            )
            if spent > self._limits.notebook_seconds:
                raise Ungradable(
                    f"The notebook ran for more than {self._limits.notebook_seconds:g} seconds "
                    "(c.Grading.notebook_seconds)."
                )
            if session and session.is_alive:
                return session
            self._seconds_in_dead_kernels = spent
            if session and self._scratch:
                self._scratch.go_back_to({})
            self._session = Session(self._start(), self._limits, self._scratch)
            self._replay(self._session)

    def _replay(self, session: Session) -> None:
        for step in self._history:
            outputs = Outputs(self._limits, 0)
            if session.run_cell(step.source, step.statements, self._standing, outputs).stopped:
                self._history.remove(step)
                return
