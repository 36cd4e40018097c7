"""The judge: the process that holds the checks and gives the verdicts. It runs no student's code.

A student's process can keep whatever it is sent, and can lie about anything. So the judge tries
the visible cases of all the checks first, and from the first hidden case on it keeps no words.
"""

import io
import os
import re
import socket
import sys
import tracemalloc
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NoReturn

import msgspec
import numpy as np

from mlcourse_lib.checks import State, Verdict
from mlcourse_lib.checks.calling import Crash, Facts, Reply, read_file
from mlcourse_lib.checks.guard import LIBRARIES, UNWATCHED, offences
from mlcourse_lib.checks.runner import Exercise, declared_in
from mlcourse_lib.checks.verdict import Mistake
from mlcourse_lib.grading.run.wire.line import Broken, Line, Message
from mlcourse_lib.grading.run.wire.peer import Peer

_declared = lru_cache(256)(declared_in)


class StandIn(Peer):
    """A `checks.calling.Answer` whose function is in the student's process."""

    def __init__(
        self,
        line: Line,
        exercise: Exercise,
        test: Message,
        judge: "Judge",
        pause: Callable[[], None],
    ) -> None:
        super().__init__(line, test["id"])
        self._judge, self._pause = judge, pause
        self._offences, self._is_hidden = offences(exercise.forbid), False
        rules = {"name": exercise.name, "allow": exercise.allow, "forbid": exercise.forbid}
        head, _ = self.ask({"rules": rules}, None)
        try:
            self.facts = msgspec.convert(head["facts"], Facts)
        except (KeyError, ValueError, msgspec.ValidationError):
            raise Broken from None
        self._offence: str | None = None
        if test["suspect"]:
            self._read_source(exercise, test["suspect"])

    def call(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Reply:
        self.generators, self.interruption = [], None
        request = {"weigh": tracemalloc.is_tracing()}
        head, returned = self.ask(request, (list(args), kwargs))
        if self.interruption:
            raise self.interruption
        if request["weigh"]:
            # So that a check that traces its own memory sees the answer's. It is never touched.
            np.empty(min(head.get("peak", 0), 2**28), np.uint8)
        offence = head.get("offence")
        if offence is not None and offence not in self._offences:
            offence = UNWATCHED
        changed = head.get("changed") is not False
        return Reply(returned, changed, self.crash_in(head), offence or self._offence)

    def hide(self) -> None:
        if not self._is_hidden:
            self._is_hidden = True
            self._pause()

    def file(self, name: str) -> bytes:
        return self._judge.sealed[name] if name in self._judge.sealed else read_file(name)

    def words(self, sent: Any) -> str:
        return "" if self._is_hidden else super().words(sent)

    def error_for(self, crash: Crash) -> BaseException:
        error = super().error_for(crash)
        return error if isinstance(error, Exception) else RuntimeError(crash.text)

    def cannot_cross(self, value: Any) -> NoReturn:
        raise Mistake(
            f"The check hands the answer a `{type(value).__name__}`. In grading it can only hand "
            "over data, tables, functions and default random generators.",
            is_fatal=True,
        )

    def _read_source(self, exercise: Exercise, source: str) -> None:
        """The student's process reports on loops and libraries, but this notebook may gag it."""
        libraries = [] if exercise.allow else [library.rstrip(".") for library in LIBRARIES]
        words = set(re.findall(r"\w+", source))
        banned = [ban for ban in (*exercise.forbid, *libraries) if ban.split(".")[-1] in words]
        self._offence = banned[0] if banned else None
        if words & {"for", "while"}:
            self.facts = replace(self.facts, has_loop=True)


class Judge:
    def __init__(self, grader: Line) -> None:
        self._grader = grader
        self.sealed: dict[str, bytes] = {}

    def serve(self, connection: socket.socket | None) -> NoReturn:
        """With a connection, it is handed each student's line. Without, the grader relays."""
        sys.path.append(os.getcwd())  # noqa: PTH109
        sys.setrecursionlimit(5000)
        while True:
            self._grader.send({"ready": True})
            request, raw = self._grader.receive()
            sys.stdout = sys.stderr = io.StringIO()
            np.random.seed(0)  # noqa: NPY002
            if "sealed" in request:
                self.sealed[request["sealed"]] = raw
            elif connection is None:
                self._try_all(request["tests"], self._grader)
            else:
                self._grader.send({"hand_over": True})
                _, [descriptor], *_ = socket.recv_fds(connection, 1, 1)
                student = socket.socket(fileno=descriptor)
                with student, student.makefile("rb") as reader, student.makefile("wb") as writer:
                    self._try_all(request["tests"], Line(reader, writer))

    def _try_all(self, waiting: list[Message], student: Line) -> None:
        """A check that comes to its hidden cases first has the remaining checks run inside it."""
        while waiting:
            test = waiting.pop(0)

            def pause(test: Message = test) -> None:
                self._try_all(waiting, student)
                self._grader.send({"trying": test["id"]})

            self._grader.send({"trying": test["id"]})
            try:
                exercise = _declared(test["source"])
            except Exception as error:
                fault = f"The test cell does not run on its own: {type(error).__name__}."
                verdict = Verdict(test["id"], State.WRONG, fault)
            else:
                verdict = exercise.judge_answer(StandIn(student, exercise, test, self, pause))
            self._grader.send({"verdict": vars(verdict)})
