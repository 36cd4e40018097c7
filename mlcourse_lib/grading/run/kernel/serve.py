"""Runs the cells that the grader sends, and then the calls that the judge sends."""

import ast
import builtins
import numbers
import os
import sys
import tracemalloc
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from mlcourse_lib.checks import State, Verdict
from mlcourse_lib.checks.calling import LocalAnswer, crash_of, warnings_cost_nothing
from mlcourse_lib.checks.standing import record
from mlcourse_lib.grading.assignment.code import DEFINING, parse_cell
from mlcourse_lib.grading.limits import Limits
from mlcourse_lib.grading.run.kernel.channel import Channel
from mlcourse_lib.grading.run.kernel.shell import Shell
from mlcourse_lib.grading.run.kernel.tampering import Originals
from mlcourse_lib.grading.run.wire.line import Broken, Line, Message
from mlcourse_lib.grading.run.wire.peer import Peer


def preload(imports: list[str]) -> None:
    """Run import statements ahead of the cells, so that no cell is charged for their time."""
    for statement in imports:
        with suppress(Exception):
            exec(statement, {})


class Kernel:
    def __init__(self) -> None:
        self.shell = Shell.start()
        self._originals = Originals()
        self._tools: dict[str, Any] = {}
        self._answers: dict[str, tuple[Peer, LocalAnswer]] = {}
        self._last_answer, self._quiet = "", ExitStack()

    def serve(self, line: Line, limits: Limits) -> NoReturn:
        self.connect(line, limits)
        sys.path.append(os.getcwd())  # noqa: PTH109
        np.random.seed(0)  # noqa: NPY002 - so that a regrade repeats an unseeded answer's luck
        line.send({"ready": True})
        while True:
            self.handle(*line.receive())

    def connect(self, line: Line, limits: Limits) -> None:
        self._line = line
        self._channel = self.shell.channel = Channel(line, limits)

    def handle(self, request: Message, raw: bytes) -> None:
        if "source" in request:
            self.run_cell(**request)
        elif "give_back" in request:
            for name in request["give_back"]:
                self.shell.user_ns[name] = self._tools.get(name, vars(builtins).get(name))
        elif "rules" in request:
            peer = Peer(self._line, request["answer"])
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
        only_definitions: bool = False,
        passed: Sequence[str] = (),
        remember: Sequence[str] = (),
    ) -> None:
        """Of a student's cell every statement runs, whatever became of the one before it."""
        shell, channel, value = self.shell, self._channel, None
        statements: list[ast.stmt] = []
        for exercise in passed:
            record(Verdict(exercise, State.PASSED))
        channel.open()
        shell.error = None
        try:
            python, statements = parse_cell(source)
            shell.execution_count += 1
            file = shell.compile.cache(python, shell.execution_count)
            channel.test_file = file if role == "test" else None
        except Exception:
            shell.showtraceback()
        for number, statement in enumerate(statements):
            if number in skip or (only_definitions and not _only_defines(statement)):
                continue
            channel.send(statement=number)
            try:
                value = shell.run_statement(statement, file)
                if statement is not statements[-1] or python.rstrip().endswith(";"):
                    value = None
                if value is not None:
                    shell.show_value(value)
            except BaseException:
                shell.showtraceback()
            channel.leave_if_forked()
            if isinstance(shell.error, MemoryError):
                shell.user_ns.clear()
                channel.send(out_of_memory=True)
                os._exit(1)
            for name in remember:
                if callable(tool := shell.user_ns.get(name)) or isinstance(tool, ModuleType):
                    self._tools[name] = tool
            if shell.error and role != "student":
                break
        replaced = self._originals.restore("" if role == "student" else source)
        ran = shell.error is None and not channel.test_has_complained
        if "matplotlib.pyplot" in sys.modules:
            self._draw(len(statements), only_definitions or len(statements) in skip or not ran)
        channel.close(ran=ran, replaced=replaced, value=_as_points(value))

    def _draw(self, number: int, is_skipped: bool) -> None:
        """The pictures at a cell's end count as one more statement."""
        if not is_skipped:
            self._channel.send(statement=number)
            self.shell.events.trigger("post_execute")
        with suppress(Exception):
            sys.modules["matplotlib.pyplot"].close("all")

    def _call(self, request: Message, raw: bytes) -> None:
        if self._last_answer != request["answer"]:
            self._last_answer = request["answer"]
            self._originals.restore()
            self._quiet.close()
            self._quiet.enter_context(warnings_cost_nothing())
        peer, answer = self._answers[request["answer"]]
        if "function" in request:
            return peer.serve(*peer.read(request, raw))
        peer.generators = []
        args, kwargs = peer.read(request, raw)[1]
        head: Message = {}
        try:
            if request["weigh"]:
                tracemalloc.start()
            reply = answer.call(args, kwargs)
            self._channel.leave_if_forked()
            head = {"changed": reply.changed_input, "offence": reply.offence}
            if request["weigh"]:
                head["peak"] = tracemalloc.get_traced_memory()[1]
                tracemalloc.stop()
            peer.send(head | ({"crash": vars(reply.crash)} if reply.crash else {}), reply.returned)
        except Broken:
            raise
        except BaseException as error:
            peer.send({"crash": vars(crash_of(error, self.shell.user_ns))}, None)


def _only_defines(statement: ast.stmt) -> bool:
    has_call = any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return isinstance(statement, DEFINING) or (isinstance(statement, ast.Assign) and not has_call)


def _as_points(value: Any) -> float | None:
    """nbgrader's partial credit. It would give full marks for False, and for a numpy 0."""
    if isinstance(value, bool | np.bool_):
        return None if value else 0.0
    with suppress(OverflowError):
        return float(value) if isinstance(value, numbers.Real) else None
    return None
