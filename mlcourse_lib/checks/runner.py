"""Runs an exercise's check, away from the notebook's names, and shows the verdict."""

import builtins
import zlib
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from types import FunctionType
from typing import Any

import numpy as np
from IPython.display import display

from mlcourse_lib.checks.calling import Answer, LocalAnswer, warnings_cost_nothing
from mlcourse_lib.checks.cases import Check
from mlcourse_lib.checks.guard import CHECK
from mlcourse_lib.checks.standing import record
from mlcourse_lib.checks.verdict import CheckFailed, Mistake, State, Verdict

_BUILTINS = dict(vars(builtins))
_DECLARED = "__declared__"


@dataclass(frozen=True)
class Exercise:
    name: str
    body: Callable[[Check], None]
    section: str = ""
    allow: Sequence[str] = ()
    forbid: Sequence[str] = ()

    def judge(self, namespace: dict[str, Any], seed: int = 0) -> Verdict:
        """Try the function that `namespace` holds under this exercise's name."""
        return self.judge_answer(LocalAnswer(namespace, self.name, self.allow, self.forbid), seed)

    def judge_answer(self, answer: Answer, seed: int = 0) -> Verdict:
        if not answer.facts.is_defined:
            return self._verdict(
                State.NOT_ATTEMPTED,
                f"`{self.name}` is not defined. Run the cell that defines it, and keep its name.",
            )
        if not answer.facts.is_function:
            return self._verdict(
                State.WRONG,
                f"`{self.name}` is no longer a function: a line such as `{self.name} = ...` took "
                "its name. Rename that variable, and run the function's cell again.",
            )
        own_globals = {"__builtins__": dict(_BUILTINS), "__name__": CHECK, "np": np}
        rng = np.random.default_rng([zlib.crc32(self.name.encode()), seed])
        with warnings_cost_nothing(), ExitStack() as cleanup:
            check = Check(answer, rng, cleanup)
            try:
                FunctionType(self.body.__code__, own_globals)(check)
            except Mistake as mistake:
                return self._explain(mistake, check)
            except Exception as error:
                unusable = Mistake(
                    "The check could not use your result. Compare its type and shape with what "
                    "the exercise asks for.",
                    {"error": f"{type(error).__name__}: {error}"},
                )
                return self._explain(unusable, check)
        note = "" if check.is_hidden else "When it is graded, it will also meet new inputs."
        return self._verdict(State.PASSED, note)

    def _explain(self, mistake: Mistake, check: Check) -> Verdict:
        if check.is_hidden:
            diagnosis = f"It passes the visible cases but not a hidden one. {mistake.diagnosis}"
            return Verdict(self.name, State.WRONG, diagnosis, self.section, hidden=True)
        details = dict(mistake.details)
        if details and (names := check.answer.facts.notebook_arrays):
            details["note"] = (
                f"Your function reads {', '.join(names)} from the notebook, not from its arguments."
            )
        return Verdict(self.name, mistake.state, mistake.diagnosis, self.section, details)

    def _verdict(self, state: State, diagnosis: str) -> Verdict:
        return Verdict(self.name, state, diagnosis, self.section)


def exercise(
    name: str, *, section: str = "", allow: Sequence[str] = (), forbid: Sequence[str] = ()
) -> Callable[[Callable[[Check], None]], None]:
    """Run the decorated check at once on the notebook's function `name`.

    The check sees `np`, the built-ins and what it imports itself, and none of the notebook's names.
    `section` is the lesson heading to revisit. `allow` names the library's classes and functions
    that an answer may use, and `forbid` the numpy or scipy functions that it may not.
    """

    def run(body: Callable[[Check], None]) -> None:
        declared = Exercise(name, body, section, allow, forbid)
        if _DECLARED in body.__globals__:
            return body.__globals__[_DECLARED].append(declared)
        verdict = declared.judge(body.__globals__)
        record(verdict)
        display(verdict)
        if verdict.state is not State.PASSED:
            raise CheckFailed(f"{verdict.headline}. {verdict.diagnosis}") from None

    return run


def practise(name: str) -> Callable[[Callable[[Check], None]], None]:
    """Like `exercise`, for a lesson: it shows the verdict, and nothing is scored."""
    return lambda body: display(Exercise(name, body).judge(body.__globals__))


def declared_in(test_source: str) -> Exercise:
    """The exercise that a test cell declares, without running its check."""
    found: list[Exercise] = []
    exec(compile(test_source, "<test cell>", "exec"), {_DECLARED: found, "exercise": exercise})
    return found[0]
