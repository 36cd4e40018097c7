"""Runs an exercise's check, away from the notebook's names, and gives the verdict."""

import builtins
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any

import numpy as np

from mlcourse_lib.checks.calling import Answer, LocalAnswer, warnings_cost_nothing
from mlcourse_lib.checks.cases import SEALED_ROWS, Check, Failure
from mlcourse_lib.checks.generated import CHECKS_FILE, ChecksFile, Fingerprints, parse_checks_file
from mlcourse_lib.checks.guard import CHECK
from mlcourse_lib.checks.verdict import Mistake, State, Verdict

_BUILTINS = dict(vars(builtins))
DECLARED = "__declared__"


@dataclass(frozen=True)
class Exercise:
    """An exercise's check, as `@exercise` declares it."""

    name: str
    body: Callable[[Check], None]
    section: str = ""
    """The lesson section to revisit: the id of its heading's cell, or the heading itself."""
    allow: Sequence[str] = ()
    """The library's classes and functions that an answer may use, or "all"."""
    forbid: Sequence[str] = ()
    """The numpy or scipy functions that it may not."""
    points: float | None = None
    """The cell's points, which a check with parts must know to tell plain nbgrader its share."""

    def judge(
        self, namespace: dict[str, Any], seed: int = 0, files: Mapping[str, bytes] | None = None
    ) -> Verdict:
        """Try the function that `namespace` holds under this exercise's name."""
        answer = LocalAnswer(namespace, self.name, self.allow, self.forbid, files)
        return self.judge_answer(answer, seed)

    def judge_answer(self, answer: Answer, seed: int = 0) -> Verdict:
        """Run the check on `answer`, and point the verdict to the lesson's current heading."""
        heading = _checks_file(answer).sections.get(self.section, self.section)
        return replace(self._judge(answer, seed), section=heading)

    def _judge(self, answer: Answer, seed: int) -> Verdict:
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
        check = self.run(answer, seed)
        verdict = self._explain(check.failures) if check.failures else self._pass(check.is_hidden)
        note = " ".join(check.notes)
        return replace(verdict, note=note, measures=check.measures, review=check.review_cause)

    def run(self, answer: Answer, seed: int = 0, explain: bool = True) -> Check:
        """Run the check's body on `answer`. Without `explain`, failures get no diagnosis."""
        own_globals = {"__builtins__": dict(_BUILTINS), "__name__": CHECK, "np": np}
        rng = np.random.default_rng([zlib.crc32(self.name.encode()), seed])
        with warnings_cost_nothing(), ExitStack() as cleanup:
            check = Check(answer, rng, cleanup, explains=explain)
            check.fingerprints = _checks_file(answer).exercises.get(self.name, Fingerprints())
            check.gives_partial_credit = self.points is not None
            try:
                FunctionType(self.body.__code__, own_globals)(check)
            except Mistake as mistake:
                check.record(mistake)
            except Exception as error:
                unusable = Mistake(
                    "The check could not use your result. Compare its type and shape with what "
                    "the exercise asks for.",
                    {"error": f"{type(error).__name__}: {error}"},
                )
                check.record(unusable)
        return check

    def _pass(self, met_hidden_cases: bool) -> Verdict:
        """Make the verdict of an answer that passed."""
        outlook = "" if met_hidden_cases else "When it is graded, it will also meet new inputs."
        return self._verdict(State.PASSED, outlook)

    def _explain(self, failures: list[Failure]) -> Verdict:
        """Make the verdict from the first failure, or from the one that cost all the points."""
        failure = failures[-1] if failures[-1].part is None else failures[0]
        share = max(0.0, round(1 - sum({f.part: f.cost for f in failures}.values()), 9))
        if failure.tried == SEALED_ROWS:
            opening = SEALED_ROWS
        elif failure.hidden:
            which = f", which tries {failure.tried}" if failure.tried else ""
            lead = "It passes the visible cases but not a hidden one"
            opening = f"{lead if failures[0].hidden else 'It fails a hidden case'}{which}. "
        else:
            opening = f"This case tries {failure.tried}. " if failure.tried else ""
        diagnosis = opening + failure.diagnosis
        return Verdict(
            self.name,
            failure.state,
            diagnosis,
            self.section,
            failure.details,
            failure.hidden,
            share,
        )

    def _verdict(self, state: State, diagnosis: str) -> Verdict:
        return Verdict(self.name, state, diagnosis, self.section)


def _checks_file(answer: Answer) -> ChecksFile:
    """Read the assignment's checks.json, which is empty if there is none."""
    try:
        return parse_checks_file(answer.file(CHECKS_FILE))
    except OSError:
        return ChecksFile()


def declare(name: str, **options: Any) -> Callable[[Callable[[Check], None]], None]:
    """Collect an exercise without running it. It stands in for `@exercise` in `declared_in`."""
    return lambda body: body.__globals__[DECLARED].append(Exercise(name, body, **options))


def declared_in(test_source: str) -> Exercise:
    """Read the exercise that a test cell declares, without running its check."""
    found: list[Exercise] = []
    exec(compile(test_source, "<test cell>", "exec"), {DECLARED: found, "exercise": declare})
    return found[0]
