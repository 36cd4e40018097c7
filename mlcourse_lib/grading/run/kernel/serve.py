"""Runs the cells that the grader sends, and then the calls that the judge sends."""

import ast
import numbers
import os
import sys
import tracemalloc
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any, NoReturn

import numpy as np

from mlcourse_lib.checks import State, Verdict
from mlcourse_lib.checks.calling import LocalAnswer, crash_of, warnings_cost_nothing
from mlcourse_lib.checks.progress_list import record
from mlcourse_lib.grading.assignment.code import parse_cell
from mlcourse_lib.grading.limits import Limits
from mlcourse_lib.grading.run.kernel.output import OutputSender
from mlcourse_lib.grading.run.kernel.shell import Shell
from mlcourse_lib.grading.run.kernel.tampering import LibrarySnapshot
from mlcourse_lib.grading.run.wire.connection import Connection, ConnectionLost, Message
from mlcourse_lib.grading.run.wire.peer import Peer


def preload(imports: list[str]) -> None:
    """Runs import statements ahead of the cells, so that no cell is charged for their time."""
    for statement in imports:
        with suppress(Exception):
            exec(statement, {})


class Kernel:
    """An IPython shell that runs one student's cells and functions on request."""

    def __init__(self) -> None:
        self.shell = Shell.start()
        self._libraries = LibrarySnapshot()
        self._answers: dict[str, tuple[Peer, LocalAnswer]] = {}
        self._last_answer, self._quiet = "", ExitStack()
        self._has_run_students_code = False

    def connect(self, connection: Connection, limits: Limits) -> None:
        """Sends all that cells show from now on over this connection."""
        self._connection = connection
        self._output = self.shell.output = OutputSender(connection, limits)

    def serve(self, connection: Connection, limits: Limits) -> NoReturn:
        """Answers the grader's and the judge's requests for ever."""
        self.connect(connection, limits)
        self.shell.forget_history()
        sys.path.append(os.getcwd())  # noqa: PTH109
        np.random.seed(0)  # noqa: NPY002 - so that a regrade repeats an unseeded answer's luck
        connection.send({"ready": True})
        while True:
            request, raw = connection.receive()
            if "source" in request:
                self.run_cell(**request)
            elif "rules" in request:
                peer = Peer(connection, request["answer"])
                answer = LocalAnswer(self.shell.user_ns, **request["rules"])
                self._answers[request["answer"]] = peer, answer
                peer.send({"facts": vars(answer.facts)}, None)
            else:
                self._call(request, raw)

    def run_cell(
        self,
        source: str,
        role: str = "given",
        skip: Sequence[int] = (),
        passed: Sequence[str] = (),
        trusted_modules: Sequence[str] = (),
    ) -> None:
        """Runs a cell, less the statements in `skip`, and reports how it went.

        A student's cell goes on after an error. The `passed` exercises count as passed meanwhile.
        """
        shell, output, value = self.shell, self._output, None
        statements: list[ast.stmt] = []
        for exercise in passed:
            record(Verdict(exercise, State.PASSED))
        output.open()
        shell.error = None
        try:
            python, statements = parse_cell(source)
            file = shell.add_to_history(python, source)
            output.test_file = file if role == "test" else None
        except Exception:
            shell.showtraceback()
        for number, statement in enumerate(statements):
            if number in skip:
                continue
            output.send(statement=number)
            try:
                value = shell.run_statement(statement, file)
                if statement is not statements[-1] or python.rstrip().endswith(";"):
                    value = None
                if value is not None:
                    shell.show_value(value)
            except BaseException:
                shell.showtraceback()
            output.exit_if_forked()
            if isinstance(shell.error, MemoryError):
                shell.user_ns.clear()
                output.send(out_of_memory=True)
                os._exit(1)
            if shell.error and role != "student":
                break
        self._has_run_students_code |= role == "student"
        if role == "given" and not self._has_run_students_code:
            self._libraries.accept_changes()
        replaced = self._libraries.restore("" if role == "student" else source, trusted_modules)
        has_succeeded = shell.error is None and not output.test_wrote_to_stderr
        if "matplotlib.pyplot" in sys.modules:
            self._draw(len(statements), len(statements) in skip or not has_succeeded)
        output.close(has_succeeded=has_succeeded, replaced=replaced, value=_as_points(value))

    def _draw(self, number: int, is_skipped: bool) -> None:
        """Shows and closes the cell's open figures. That counts as one more statement."""
        if not is_skipped:
            self._output.send(statement=number)
            self.shell.events.trigger("post_execute")
        with suppress(Exception):
            sys.modules["matplotlib.pyplot"].close("all")

    def _call(self, request: Message, raw: bytes) -> None:
        """Calls an answer, or a function that it returned, and sends the judge the result."""
        if self._last_answer != request["answer"]:
            self._last_answer = request["answer"]
            self._libraries.restore()
            self._quiet.close()
            self._quiet.enter_context(warnings_cost_nothing())
        peer, answer = self._answers[request["answer"]]
        if "function" in request:
            return peer.serve(*peer.read(request, raw))
        peer.generators = []
        args, kwargs = peer.read(request, raw)[1]
        head: Message = {}
        try:
            if request["trace_memory"]:
                tracemalloc.start()
            reply = answer.call(args, kwargs)
            self._output.exit_if_forked()
            head = {"changed": reply.changed_input, "offence": reply.offence}
            if request["trace_memory"]:
                head["peak"] = tracemalloc.get_traced_memory()[1]
                tracemalloc.stop()
            peer.send(head | ({"crash": vars(reply.crash)} if reply.crash else {}), reply.returned)
        except ConnectionLost:
            raise
        except BaseException as error:
            peer.send({"crash": vars(crash_of(error, self.shell.user_ns))}, None)


def _as_points(value: Any) -> float | None:
    """Reads a test's last value as partial credit, or returns None if it is no number.

    Unlike nbgrader, this gives nothing for False or for a numpy 0.
    """
    if isinstance(value, bool | np.bool_):
        return None if value else 0.0
    with suppress(OverflowError):
        return float(value) if isinstance(value, numbers.Real) else None
    return None
