"""Answers the grader's requests: run this cell, run this test."""

import ast
import builtins
import os
import sys
from contextlib import suppress
from typing import Any, NoReturn

import numpy as np

from mlcourse_lib.checks import CheckFailed, State, Verdict
from mlcourse_lib.checks.standing import record
from mlcourse_lib.grading.run.kernel.channel import Channel, Stream
from mlcourse_lib.grading.run.kernel.names import Names
from mlcourse_lib.grading.run.kernel.shell import Shell
from mlcourse_lib.grading.run.kernel.tampering import Originals


def preload(imports: list[str]) -> None:
    """Run import statements ahead of the cells, so that no cell is charged for their time."""
    for statement in imports:
        with suppress(Exception):
            exec(statement, {})


class Kernel:
    def __init__(self) -> None:
        self.shell = Shell.start()
        self.shell.after_statement = self._after_statement
        self._originals = Originals()
        self._names = Names(self.shell.user_ns)
        self._replaced: list[str] = []
        self._bound: list[str] = []

    def serve(self, channel: Channel, *, fork_tests: bool) -> NoReturn:
        self._channel = self.shell.channel = channel
        sys.path.append(os.getcwd())  # noqa: PTH109
        np.random.seed(0)  # noqa: NPY002 - so that a regrade repeats an unseeded answer's luck
        channel.send(ready=True)
        while True:
            request = channel.receive()
            sys.stdout, sys.stderr = Stream(channel, "stdout"), Stream(channel, "stderr")
            self._replaced, self._bound = [], []
            if "source" in request:
                self._run_cell(**request)
                continue
            if not fork_tests:
                self._run_test(**request)
            elif child := os.fork():
                os.waitpid(child, 0)
            else:
                # Only this copy is sent the test, and what the test leaves in memory ends with it.
                try:
                    channel.claim()
                    self._run_test(**request)
                finally:
                    os._exit(0)
            channel.send(resumed=True)

    def _run_cell(self, source: str, statements: int | None, standing: dict[str, str]) -> None:
        for exercise, state in standing.items():
            record(Verdict(exercise, State(state)))
        error = self.shell.run_notebook_cell(source, statements)
        if not self._channel.is_ours:
            os._exit(0)
        if isinstance(error, MemoryError):
            self.shell.user_ns.clear()
            self._channel.send(out_of_memory=True)
            os._exit(1)
        self._channel.send(
            ran=error is None,
            bound=self._bound,
            replaced=self._replaced,
            missing=self.shell.missing_packages,
        )

    def _run_test(self, exercise: str | None, give_back: list[str]) -> None:
        namespace, displaced = self.shell.user_ns, self._names.displaced
        self._undo_tampering()
        self._replaced = []
        needed = self._names.needed_by(exercise) if exercise else set()
        self._channel.send(needs=sorted(needed), displaced=sorted(needed & displaced.keys()))
        test = self._channel.receive()

        taken = {name: namespace[name] for name in give_back if name in namespace}
        namespace.update({name: displaced[name] for name in give_back}, __builtins__=builtins)
        sys.settrace(None)
        sys.setprofile(None)
        ran = self._execute(test["source"], namespace)
        namespace.update(taken)
        self._undo_tampering()
        if "matplotlib.pyplot" in sys.modules:
            sys.modules["matplotlib.pyplot"].close("all")
        self._channel.send(ran=ran, token=test["token"], replaced=self._replaced)

    def _execute(self, source: str, namespace: dict[str, Any]) -> bool:
        """Not through IPython, whose history keeps a cell and whose hooks can rewrite it."""
        try:
            module = ast.parse(source)
            ends_in_value = module.body and isinstance(module.body[-1], ast.Expr)
            last: Any = module.body.pop() if ends_in_value else ast.parse("None").body[0]
            exec(compile(module, "<test>", "exec"), namespace)
            value = eval(compile(ast.Expression(last.value), "<test>", "eval"), namespace)
        except BaseException as error:
            self._undo_tampering()
            if not isinstance(error, CheckFailed):
                self.shell.show_error(type(error).__name__, str(error), [])
            return False
        if isinstance(value, int | float | np.number):
            self._channel.show("execute_result", {"text/plain": str(float(value))})
        return True

    def _after_statement(self, statement: ast.stmt) -> None:
        # Looking is slow after a fork, and each test looks anyway.
        if not isinstance(statement, ast.FunctionDef):
            self._undo_tampering()
        self._bound += self._names.update()

    def _undo_tampering(self) -> None:
        self._replaced += self._originals.restore()
