"""Runs one notebook, so that each mishap costs only the exercise that caused it.

The cells run in order, plain tests among them. The judge then tries all its tests on the shell as
they left it. A test that fails where it may not be the answer's fault is tried again in a new one.
"""

import re
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from mlcourse_lib.checks import State
from mlcourse_lib.checks.unfinished import why_unfinished
from mlcourse_lib.grading.assignment.code import functions_in, parsing
from mlcourse_lib.grading.files import read_folder
from mlcourse_lib.grading.limits import MB
from mlcourse_lib.grading.run.bench import Bench
from mlcourse_lib.grading.run.job import Cell, CellResult, Role
from mlcourse_lib.grading.run.judging import cell_result, judged_result, listed, plain_result
from mlcourse_lib.grading.run.names import Names, statements_of
from mlcourse_lib.grading.run.outputs import Outputs, error
from mlcourse_lib.grading.run.session import Report, Session
from mlcourse_lib.grading.run.watchdog import CRASHED, FILES, IDLE, IDLE_SHARE, Allowance

MOST_SKIPS = 2
PRYING = re.compile(
    r"setprofile|_getframe|currentframe|f_back|tb_frame|gc\.get_|__code__ *=|mlcourse_lib\.grading"
    r"|checks\.\w*(guard|calling|bytecode)|checks import .*(guard|calling|bytecode)"
)
BELOW = "`{}` was graded with code that stands below its check."
CUT_SHORT = "Slow statements that no check depends on were not run. That cost nothing."


@dataclass
class _Mending:
    """What a new kernel leaves out of a cell that stopped an earlier one."""

    skip: list[int] = field(default_factory=list)
    only_definitions: bool = False
    is_dropped: bool = False
    causes: list[str] = field(default_factory=list)


class _Chance(NamedTuple):
    cells: list[Cell]
    give_back: list[str]
    note: str = ""
    wins_ties: bool = False


class NotebookRun:
    def __init__(
        self, bench: Bench, cells: list[Cell], files: dict[str, bytes], is_tainted: bool
    ) -> None:
        """`is_tainted`: whether `files` were written by a shell that had seen a hidden test."""
        self._bench, self._limits, self._cells = bench, bench.job.limits, cells
        self.files, self.is_tainted = files, is_tainted
        self._names = Names(cells)
        self._results: dict[Cell, CellResult] = {}
        self._mendings = {cell: _Mending() for cell in cells}
        self._allowance = Allowance(
            self._limits.notebook_seconds + sum(cell.seconds or 0 for cell in cells),
            IDLE_SHARE * self._limits.cell_seconds,
        )
        self._skips_idle = False
        self._picture_room = self._limits.pictures_mb * MB
        self._prying = [c for c in cells if c.role is Role.STUDENT and PRYING.search(c.source)]

    def run(self, keep_files: bool = False) -> dict[str, CellResult]:
        """With `keep_files`, `files` and `is_tainted` become those for the next notebook."""
        judged, files, is_tainted = [c for c in self._cells if c.exercise], None, False
        with closing(self._shell(self._cells, [], may_see_hidden=True)) as session:
            if keep_files and session.kernel.scratch:
                # The watchdog has kept the folder within its limit.
                files = read_folder(session.kernel.scratch.path, [], sys.maxsize)
                is_tainted = session.is_tainted
            if judged and not session.is_tainted:
                self._results |= self._judge(session, judged)
        waiting = [test for test in judged if test not in self._results]
        self._results |= self._judge_all(waiting, self._cells, [])
        for test in self._cells:
            if test.role is Role.TEST:
                self._review(test)
        self._add_notes()
        if files is not None and files != self.files:
            self.files, self.is_tainted = files, is_tainted
        return {cell.id: self._results.get(cell) or CellResult() for cell in self._cells}

    def _shell(self, cells: list[Cell], remember: list[str], may_see_hidden: bool) -> Session:
        """A live kernel that has run `cells`, less whatever stopped the kernels before it."""
        files = self.files if may_see_hidden or not self.is_tainted else self._bench.job.files
        while True:
            session = Session(self._bench.kernel(files), self._limits, self._allowance)
            session.is_tainted = self.is_tainted and may_see_hidden
            try:
                if all(self._replay(session, cell, remember, may_see_hidden) for cell in cells):
                    return session
            except BaseException:
                session.close()
                raise
            session.close()

    def _replay(
        self, session: Session, cell: Cell, remember: list[str], may_see_hidden: bool
    ) -> bool:
        """Whether the kernel lives on. A cell's result is that of the first run to its end."""
        mending = self._mendings[cell]
        if cell.exercise or mending.is_dropped:
            return True
        report = self._send(session, cell, mending, remember, may_see_hidden)
        if cell not in self._results and (cell.role is Role.TEST or not report.stopped):
            self._picture_room = report.outputs.picture_room
            make = partial(plain_result, cell) if cell.role is Role.TEST else cell_result
            self._results[cell] = make(report, session.is_tainted)
        if report.stopped == IDLE and not self._skips_idle:
            self._skips_idle = True
        elif report.stopped:
            mending.causes += [report.stopped] * (report.stopped != IDLE)
            statements, at = statements_of(cell.source), report.statement
            # A full disk is noticed late, perhaps during the very definition that is to be saved.
            is_bystander = FILES in report.stopped and any(
                s.is_definition for number, s in enumerate(statements) if number == at
            )
            if at is None or is_bystander or at in mending.skip or len(mending.skip) >= MOST_SKIPS:
                mending.is_dropped, mending.only_definitions = mending.only_definitions, True
            else:
                mending.skip += range(at, max(len(statements) * (cell.role is Role.TEST), at) + 1)
        return not report.stopped

    def _send(
        self,
        session: Session,
        cell: Cell,
        mending: _Mending,
        remember: list[str],
        may_see_hidden: bool,
    ) -> Report:
        is_idle, skip = partial(self._names.is_idle, cell), mending.skip
        if self._skips_idle:
            skip = [*skip, *filter(is_idle, range(len(statements_of(cell.source)) + 1))]
        session.is_tainted |= may_see_hidden and cell.visible is not None
        earlier = self._cells[: self._cells.index(cell)] if "passed" in cell.source else []
        request = {
            "source": cell.source if may_see_hidden or cell.visible is None else cell.visible,
            "role": cell.role,
            "skip": skip,
            "only_definitions": mending.only_definitions,
            # The verdicts come later, so a cell that waits for them is let through.
            "passed": [test.exercise for test in earlier if test.exercise],
            "remember": remember,
        }
        return session.run_cell(cell, request, Outputs(self._limits, self._picture_room), is_idle)

    def _judge_all(
        self, tests: list[Cell], cells: list[Cell], give_back: list[str]
    ) -> dict[Cell, CellResult]:
        """A kernel that has met a hidden case is never asked about a visible one."""
        results: dict[Cell, CellResult] = {}
        while waiting := [test for test in tests if test not in results]:
            with closing(self._shell(cells, give_back, may_see_hidden=False)) as session:
                session.give_back(give_back)
                results |= self._judge(session, waiting)
        return results

    def _judge(self, session: Session, tests: list[Cell]) -> dict[Cell, CellResult]:
        suspects = {
            test: "\n".join(statement.text for statement in self._names.behind(test))
            for test in (tests if self._prying else [])
        }
        verdicts = session.judge(self._bench.judge(), tests, suspects)
        return {test: judged_result(test, verdict) for test, verdict in verdicts.items()}

    def _review(self, test: Cell) -> None:
        result, later = self._results[test], self._cells[self._cells.index(test) :]
        if any(cell.is_late and test.exercise in functions_in(cell.source) for cell in later):
            result.notes.append(BELOW.format(test.exercise))
        chances = self._chances(test)
        while _rank(result)[0] < 1 and (chance := next(chances, None)):
            other = self._attempt(test, chance)
            if _rank(other) > _rank(result) or (chance.wins_ties and _rank(other) == _rank(result)):
                result = self._results[test] = other
                other.notes += [chance.note] * bool(chance.note)
        if test.exercise and not _rank(result)[1]:
            own = [cell.source for cell in self._cells if cell.role is Role.STUDENT]
            known = [cell.exercise for cell in self._cells if cell.exercise]
            with parsing():
                cause = why_unfinished(test.exercise, own, known)
            if cause:
                result = self._results[test] = judged_result(test, cause)
        if _rank(result)[0] < 1:
            result.packages = {p for s in self._names.behind(test) for p in s.packages}
            result.missing = self._bench.not_installed(result.packages)

    def _chances(self, test: Cell) -> Iterator[_Chance]:
        """Other shells in which to try a test that has failed."""
        verdict = self._results[test].verdict
        assert verdict
        name, above = test.exercise or test.id, self._cells[: self._cells.index(test)]
        others = [cell for cell in self._cells if cell is not test]
        displaced, below = self._names.displaced(test), self._names.below(test)
        reused = (
            f"The name {listed(displaced)} had been reused for a value. Its earlier meaning was "
            f"given back to grade `{name}`."
        )
        # Another answer may have left the shell in ruins, or the system may have ended it.
        is_in_doubt = any(
            sign in verdict.diagnosis for sign in (CRASHED, FILES, "MemoryError", "of memory")
        )
        if is_in_doubt or (test.exercise and below):
            yield _Chance(above, [], wins_ties=True)
        if displaced:
            yield _Chance(above, displaced, reused, name in displaced)
        if test.exercise and displaced and below:
            yield _Chance(others, displaced, reused)
        if not test.exercise and any(cell.is_late for cell in below):
            late = [cell for cell in others[len(above) :] if cell.is_late]
            yield _Chance(above + late, [], BELOW.format(name))

    def _attempt(self, test: Cell, chance: _Chance) -> CellResult:
        if test.exercise:
            return self._judge_all([test], chance.cells, chance.give_back)[test]
        with closing(self._shell(chance.cells, chance.give_back, may_see_hidden=True)) as session:
            session.give_back(chance.give_back)
            report = self._send(session, test, _Mending(), [], may_see_hidden=True)
            return plain_result(test, report, session.is_tainted)

    def _add_notes(self) -> None:
        for cell in self._cells:
            if cell.role is Role.TEST:
                continue
            result, mending = self._results.setdefault(cell, CellResult()), self._mendings[cell]
            for cause in mending.causes:
                result.outputs.append(error("Stopped", f"A statement of this cell {cause}."))
                result.notes.append(
                    f"A statement was stopped because it {cause}. The others ran as usual."
                )
            result.notes += [CUT_SHORT] * self._skips_idle
            if cell in self._prying:
                result.notes.append("A cell looks into the grader's workings. Please read it.")
            if cell.role is Role.STUDENT and "import" in cell.source:
                packages = {p for s in statements_of(cell.source) for p in s.packages}
                if missing := self._bench.not_installed(packages):
                    result.notes.append(f"{listed(missing)} is not installed where it was run.")


def _rank(result: CellResult) -> tuple[float, bool]:
    assert result.verdict
    return result.verdict.share, result.verdict.state is not State.NOT_ATTEMPTED
