"""The judge: the process that holds the checks and gives the verdicts. It runs no student's code.

A student's process can keep whatever it is sent, and can lie about anything. So the judge tries
the visible cases of all the checks first, and from the first hidden case on it keeps no text.
"""

import io
import os
import socket
import sys
import tracemalloc
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NoReturn

import msgspec
import numpy as np

from mlcourse_lib.checks import State, Verdict
from mlcourse_lib.checks.calling import Crash, Facts, Reply, read_file
from mlcourse_lib.checks.guard import UNWATCHED, offences
from mlcourse_lib.checks.runner import Exercise, declared_in
from mlcourse_lib.checks.verdict import Mistake
from mlcourse_lib.grading.run.wire.connection import Connection, ConnectionLost, Message
from mlcourse_lib.grading.run.wire.peer import Peer

_declared = lru_cache(256)(declared_in)


class RemoteAnswer(Peer):
    """A `checks.calling.Answer` whose function is in the student's process."""

    def __init__(
        self,
        connection: Connection,
        test_id: str,
        exercise: Exercise,
        sealed: dict[str, bytes],
        before_hiding: Callable[[], None],
    ) -> None:
        super().__init__(connection, test_id)
        self._sealed, self._before_hiding = sealed, before_hiding
        self._offences, self._is_hidden = offences(exercise.forbid), False
        self.raised: set[str] = set()
        """The names of the built-in exceptions that the answer has raised."""
        rules = {"name": exercise.name, "allow": exercise.allow, "forbid": exercise.forbid}
        head, _ = self.ask({"rules": rules}, None)
        try:
            self.facts = msgspec.convert(head["facts"], Facts)
        except (KeyError, ValueError, msgspec.ValidationError):
            raise ConnectionLost from None

    def call(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Reply:
        """Calls the student's function with these arguments, and returns what came back."""
        self.generators, self.interruption = [], None
        request = {"trace_memory": tracemalloc.is_tracing()}
        head, returned = self.ask(request, (list(args), kwargs))
        if self.interruption:
            raise self.interruption
        if request["trace_memory"]:
            # So that a check that traces its own memory sees the answer's. It is never touched.
            np.empty(min(head.get("peak", 0), 2**28), np.uint8)
        offence = head.get("offence")
        if offence is not None and offence not in self._offences:
            offence = UNWATCHED
        changed = head.get("changed") is not False
        if crash := self.crash_in(head):
            self.raised.add(crash.kind)
        return Reply(returned, changed, crash, offence)

    def hide(self) -> None:
        """Lets the other checks try their visible cases, and from then on keeps no text."""
        if not self._is_hidden:
            self._is_hidden = True
            self._before_hiding()

    def file(self, name: str) -> bytes:
        """Returns the instructor's copy of a sealed or a released file."""
        return self._sealed[name] if name in self._sealed else read_file(name)

    def received_text(self, sent: Any) -> str:
        """Returns a text that the student's process chose, or nothing on a hidden case."""
        return "" if self._is_hidden else super().received_text(sent)

    def error_for(self, crash: Crash) -> BaseException:
        """Rebuilds an exception from the student's process, as one that a check can catch."""
        error = super().error_for(crash)
        return error if isinstance(error, Exception) else RuntimeError(crash.text)

    def pack_unsendable(self, value: Any) -> NoReturn:
        """Fails the check, which has tried to hand over a value that cannot be sent."""
        raise Mistake(
            f"The check hands the answer a `{type(value).__name__}`. In grading it can only hand "
            "over data, tables, functions and default random generators.",
            is_fatal=True,
        )


class Judge:
    """Runs the checks that the grader sends, against one student's kernel after another."""

    def __init__(self, grader: Connection) -> None:
        self._grader = grader
        self._sealed: dict[str, bytes] = {}

    def serve(self, control: socket.socket | None) -> NoReturn:
        """Answers the grader's requests for ever.

        Over `control` it is handed each kernel's own socket. Without it, the grader relays.
        """
        sys.path.append(os.getcwd())  # noqa: PTH109
        sys.setrecursionlimit(5000)
        while True:
            self._grader.send({"ready": True})
            request, raw = self._grader.receive()
            sys.stdout = sys.stderr = io.StringIO()
            np.random.seed(0)  # noqa: NPY002
            if "sealed" in request:
                self._sealed[request["sealed"]] = raw
            elif control is None:
                self._try_all(request["tests"], self._grader)
            else:
                self._grader.send({"hand_over": True})
                _, [descriptor], *_ = socket.recv_fds(control, 1, 1)
                student = socket.socket(fileno=descriptor)
                with student, student.makefile("rb") as reader, student.makefile("wb") as writer:
                    self._try_all(request["tests"], Connection(reader, writer))

    def _try_all(self, waiting: list[Message], student: Connection) -> None:
        """Runs the waiting checks, all their visible cases before any hidden one."""
        while waiting:
            test = waiting.pop(0)

            def try_the_rest(test: Message = test) -> None:
                """Runs the checks that are still waiting, and then returns to this one."""
                self._try_all(waiting, student)
                self._grader.send({"trying": test["id"]})

            self._grader.send({"trying": test["id"]})
            try:
                exercise = _declared(test["source"])
            except Exception as error:
                fault = f"The test cell does not run on its own: {type(error).__name__}."
                verdict, raised = Verdict(test["id"], State.WRONG, fault), []
            else:
                answer = RemoteAnswer(student, test["id"], exercise, self._sealed, try_the_rest)
                verdict, raised = exercise.judge_answer(answer), list(answer.raised)
            self._grader.send({"verdict": vars(verdict), "raised": raised})
