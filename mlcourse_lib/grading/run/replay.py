"""Runs a notebook's cells in a kernel, and starts again without a statement that ends it."""

import sys
from collections import defaultdict
from collections.abc import Collection
from contextlib import closing
from functools import partial

from mlcourse_lib.grading.files import read_folder
from mlcourse_lib.grading.limits import MB, Ungradable
from mlcourse_lib.grading.run.dependencies import Place, statements_of
from mlcourse_lib.grading.run.job import Cell, CellResult, Role, Stop
from mlcourse_lib.grading.run.launcher import Launcher, WorkingFiles
from mlcourse_lib.grading.run.outputs import Outputs, error
from mlcourse_lib.grading.run.results import cell_result, plain_result, stopped_result
from mlcourse_lib.grading.run.session import KernelSession
from mlcourse_lib.grading.run.watchdog import TimeLimit

MOST_STOPS_PER_CELL = 2


class Replay:
    """Runs cells and tests as often as it is asked, and remembers which statements failed.

    The `slow` statements may take all of `notebook_seconds` together. Any other has `cell_seconds`.
    The `unneeded` ones are left out once that time is over, or from the start with `is_quick`.
    """

    def __init__(
        self,
        launcher: Launcher,
        files: WorkingFiles,
        slow: Collection[Place],
        unneeded: set[Place],
        is_quick: bool = False,
    ) -> None:
        self._launcher, self._limits, self._files = launcher, launcher.job.limits, files
        self._slow, self._unneeded = slow, unneeded
        self.left_out = set(unneeded) if is_quick else set()
        self.is_complete = not self.left_out
        """Whether every statement was run, and none was stopped for lack of time."""
        self.is_out_of_time = self.has_hit_process_limit = False
        self.stops: dict[Cell, list[tuple[int, Stop]]] = defaultdict(list)
        self.errors: dict[Place, str] = {}
        self.files_written = files
        self._dropped: set[Cell] = set()
        self._seconds_left = 0.0

    def run(
        self, cells: list[Cell], without: Collection[Place] = (), keep_files: bool = False
    ) -> dict[Cell, CellResult]:
        """Runs the cells in order, plain tests among them, and then judges the other tests."""
        results: dict[Cell, CellResult] = {}
        judged = [cell for cell in cells if cell.exercise]
        is_first = True
        while is_first or (judged := [test for test in judged if test not in results]):
            with closing(self._start(cells, without, results, may_see_hidden=is_first)) as session:
                if is_first and keep_files and session.kernel.scratch:
                    # The watchdog has kept the folder within its limit.
                    written = read_folder(session.kernel.scratch.path, [], sys.maxsize)
                    if written != self._files.contents:
                        self.files_written = WorkingFiles(written, session.has_seen_hidden)
                # A kernel that has met a hidden case is never asked about a visible one.
                if judged and not session.has_seen_hidden:
                    results |= session.judge(self._launcher.judge(), judged)
                self.has_hit_process_limit |= session.kernel.has_hit_process_limit
            is_first = False
        for cell in cells:
            result = results.setdefault(cell, CellResult())
            for _, stop in self.stops[cell] if cell.role is not Role.TEST else []:
                words = stop.describe(self._limits, cell)
                result.outputs.append(error("Stopped", f"A statement of this cell {words}."))
                result.notes.append(f"A statement was stopped because it {words}.")
        return results

    def retry(self, before: list[Cell], test: Cell, without: Collection[Place]) -> CellResult:
        """Runs all of one test again after the cells `before`, and records no new errors."""
        self.left_out = {place for place in self.left_out if place[0] is not test}
        self._dropped.discard(test)
        errors = dict(self.errors)
        result = self.run([*before, test], without)[test]
        self.errors = errors
        return result

    def _start(
        self,
        cells: list[Cell],
        without: Collection[Place],
        results: dict[Cell, CellResult],
        may_see_hidden: bool,
    ) -> KernelSession:
        """Returns a live kernel that has run the cells. Each cell's first result is recorded."""
        files = self._files
        if files.has_seen_hidden and not may_see_hidden:
            files = WorkingFiles(self._launcher.job.files)
        all_seconds = self._limits.notebook_seconds + sum(cell.seconds or 0 for cell in cells)
        self._seconds_left = all_seconds
        while True:
            session = KernelSession(self._launcher.kernel(files.contents), self._limits)
            session.has_seen_hidden = files.has_seen_hidden
            try:
                stop = self._run_cells(session, cells, without, results, may_see_hidden)
            except BaseException:
                session.close()
                raise
            if not stop:
                return session
            session.close()
            self._seconds_left -= session.watchdog.seconds_used
            if stop is Stop.NOTEBOOK_TIME:
                if self.is_out_of_time:
                    raise Ungradable(
                        f"The notebook ran for more than {self._limits.notebook_seconds:g} "
                        "seconds (c.Grading.notebook_seconds)."
                    )
                self.is_out_of_time, self._slow, self._seconds_left = True, (), all_seconds
                self.left_out |= self._unneeded

    def _run_cells(
        self,
        session: KernelSession,
        cells: list[Cell],
        without: Collection[Place],
        results: dict[Cell, CellResult],
        may_see_hidden: bool,
    ) -> Stop | None:
        """Runs the cells in one kernel. Returns why the kernel ended, if it did."""
        picture_room, checked = self._limits.pictures_mb * MB, []
        for cell in cells:
            if cell.exercise:
                checked.append(cell.exercise)
            if cell.exercise or cell in self._dropped:
                continue
            session.has_seen_hidden |= may_see_hidden and cell.visible is not None
            request = {
                "source": cell.source if may_see_hidden else cell.public_source,
                "role": cell.role,
                "skip": [number for own, number in (*self.left_out, *without) if own is cell],
                # The verdicts come later, so a cell that waits for them is let through.
                "passed": checked if "passed" in cell.source else [],
                "trusted_modules": self._launcher.instructors_modules,
            }
            outputs = Outputs(self._limits, picture_room)
            report = session.run_cell(request, outputs, partial(self._time_limit, session, cell))
            picture_room = outputs.picture_room
            if cell.role is not Role.TEST:
                self.errors |= {(cell, number): kind for number, kind in report.errors.items()}
            if report.stop:
                if cell.role is Role.TEST:
                    results.setdefault(cell, stopped_result(cell, report.stop, self._limits))
                self._leave_out(cell, report.statement, report.stop)
                return report.stop
            if cell.role is Role.TEST:
                results.setdefault(cell, plain_result(cell, report, session.has_seen_hidden))
            else:
                results.setdefault(cell, cell_result(report, session.has_seen_hidden))
        return None

    def _time_limit(self, session: KernelSession, cell: Cell, number: int) -> TimeLimit:
        """Returns the limit on a statement. All the statements of a test share one limit."""
        left = self._seconds_left - session.watchdog.seconds_used
        seconds = cell.seconds or self._limits.cell_seconds
        if cell.role is Role.TEST:
            return TimeLimit(cell, seconds)
        if (cell, number) in self._slow or left < seconds:
            return TimeLimit((cell, number), left, Stop.NOTEBOOK_TIME)
        return TimeLimit((cell, number), seconds)

    def _leave_out(self, cell: Cell, number: int | None, stop: Stop) -> None:
        """Records that a statement ended the kernel, and decides what later kernels leave out."""
        statements = statements_of(cell.source)
        everything = range(len(statements) + 1)  # Drawing the cell's figures is one more step.
        definitions = {n for n, statement in enumerate(statements) if statement.is_definition}
        self.stops[cell].append((number or 0, stop))
        if cell.role is not Role.TEST and stop in (Stop.TIME, Stop.NOTEBOOK_TIME):
            self.is_complete = False
        # A full disk is noticed late, perhaps during an innocent definition.
        is_unknown = number is None or (stop is Stop.DISK and number in definitions)
        if is_unknown or len(self.stops[cell]) > MOST_STOPS_PER_CELL:
            constants = {n for n, s in enumerate(statements) if s.binds and not s.uses}
            numbers = set(everything) - definitions - constants
        elif cell.role is Role.TEST:
            numbers = set(everything[number:])
        else:
            numbers = {number or 0}
        places = {(cell, n) for n in numbers}
        if places <= self.left_out:
            self._dropped.add(cell)
        self.left_out |= places
