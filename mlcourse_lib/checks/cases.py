"""The `check` object that a test cell uses to try a student's function."""

import io
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import (
    AbstractContextManager,
    ExitStack,
    contextmanager,
    redirect_stderr,
    redirect_stdout,
)
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np
from IPython.utils.capture import capture_output

from mlcourse_lib.checks.calling import Answer, Reply
from mlcourse_lib.checks.crashes import explain_crash, explain_nothing
from mlcourse_lib.checks.describe import describe
from mlcourse_lib.checks.generated import Fingerprints
from mlcourse_lib.checks.guard import explain_offence
from mlcourse_lib.checks.result import CHANGED_INPUT, Result
from mlcourse_lib.checks.slips import Slips
from mlcourse_lib.checks.verdict import Mistake, State

EDGES = "the edge cases", 0.25
SEALED_ROWS = "On the sealed rows: "
ARGUMENTS = "leaving the arguments alone", 0.25


class _Discard(io.StringIO):
    """A stream that drops whatever is written to it."""

    def write(self, text: str) -> int:
        return len(text)


@dataclass(frozen=True)
class Failure:
    """A mistake, with what the check was doing when it was made."""

    diagnosis: str
    details: dict[str, str]
    state: State
    hidden: bool
    tried: str
    part: str | None
    cost: float


@dataclass
class Check:
    """The `check` argument of a test cell's function: it calls the answer and collects failures."""

    answer: Answer
    rng: np.random.Generator
    cleanup: ExitStack
    is_hidden: bool = False
    explains: bool = True
    gives_partial_credit: bool = False
    tried: str = ""
    review_cause: str = ""
    seconds_allowed: float = 10
    """For one call. By default it is what grading allows a whole check."""
    is_slow: bool = False
    fingerprints: Fingerprints = field(default_factory=Fingerprints)
    known_slips: Slips | None = None
    failures: list[Failure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    measures: dict[str, float | str] = field(default_factory=dict)

    def __call__(self, *args: Any, hint: str | None = None, **kwargs: Any) -> Result:
        """Call the function on fresh copies of the arguments.

        `hint` says what is special in this case, for when it fails in a way that nothing names.
        """
        # An answer that held `self.rng` could work out the hidden cases that it has drawn.
        given = [self.rng.spawn(1)[0] if v is self.rng else v for v in [*args, *kwargs.values()]]

        def inputs() -> dict[str, str]:
            if self.is_hidden or not self.explains:
                return {}
            names = [*self._parameter_names(len(args)), *kwargs]
            return dict(zip(names, map(describe, given), strict=True))

        keywords = dict(zip(kwargs, given[len(args) :], strict=True))
        started = time.monotonic()
        reply = self.answer.call(given[: len(args)], keywords)
        self._note_if_slow(time.monotonic() - started)
        if reply.crash:
            raise explain_crash(reply.crash, hint, inputs(), self.known_slips)
        if reply.offence:
            raise Mistake(explain_offence(reply.offence), is_fatal=True)
        if reply.returned is None:
            raise explain_nothing(hint, inputs(), self.known_slips)
        if reply.changed_input and self.gives_partial_credit:
            if not any(failure.part == ARGUMENTS[0] for failure in self.failures):
                self.record(Mistake(CHANGED_INPUT, inputs()), *ARGUMENTS)
            return Result(reply.returned, inputs, False, hint, self.known_slips)
        return Result(reply.returned, inputs, reply.changed_input, hint, self.known_slips)

    def _note_if_slow(self, seconds: float) -> None:
        """Warn once. The time decides no score here, since it depends on the computer."""
        if seconds > self.seconds_allowed and not self.is_slow:
            self.is_slow = True
            self.note(
                f"Your function is too slow: one call took {seconds:.0f} seconds, and "
                f"{self.seconds_allowed:g} are allowed. Grading stops a slow answer."
            )

    def slips(
        self,
        make_arguments: Callable[[np.random.RandomState], Sequence[Any]],
        known: Mapping[str, Any] | None = None,
        *,
        right: int | None = None,
        view: Callable[[Any], Any] = lambda returned: returned,
        times: int = 2,
    ) -> None:
        """Set up further inputs, on which a failing answer is run to identify its mistake.

        `view` reduces a result to what all right answers share. The fingerprints come from
        checks.json, except in notebooks of version 0.2.0, which pass them as `known` and `right`.
        """
        if not self.explains:
            return
        is_inline = known is not None
        if known is None:
            known, right = self.fingerprints.diagnoses, self.fingerprints.right
        self.known_slips = Slips(
            self._quietly, make_arguments, known, right, view, times, is_inline
        )

    def _quietly(self, *args: Any) -> Reply:
        """Call the answer, and drop what it prints."""
        with redirect_stdout(_Discard()), redirect_stderr(_Discard()):
            return self.answer.call(args, {})

    def trying(self, what: str) -> None:
        """Say what the cases from here on try, such as "a single row". Put no data in it."""
        self.tried = what

    @contextmanager
    def part(self, name: str, share: float) -> Iterator[None]:
        """Mark a block in which a failure costs only `share` of the points, once for each name."""
        before = self.tried
        try:
            yield
        except Mistake as mistake:
            if mistake.is_fatal or mistake.state is not State.WRONG:
                raise
            self.record(mistake, name, share)
        self.tried = before

    def edges(self) -> AbstractContextManager[None]:
        """Mark a block of edge cases, such as ties and zeros, which are worth a quarter."""
        return self.part(*EDGES)

    def each(
        self, ordinary: Mapping[str, Any], edges: Mapping[str, Any] | None = None
    ) -> Callable[[Callable[..., None]], None]:
        """Run the decorated function on each tuple of settings. Its key says what it tries."""

        def attempt(case: Callable[..., None], table: Mapping[str, Any]) -> None:
            for what, settings in table.items():
                self.trying(what)
                case(*(settings if isinstance(settings, tuple) else [settings]))

        def run(case: Callable[..., None]) -> None:
            attempt(case, ordinary)
            with self.edges():
                attempt(case, edges or {})

        return run

    def record(self, mistake: Mistake, part: str | None = None, cost: float = 1) -> None:
        """Store a failure, which costs the share `cost` of the points."""
        details = {} if self.is_hidden else dict(mistake.details)
        if details and (names := self.answer.facts.notebook_arrays):
            details["note"] = (
                f"Your function reads {', '.join(names)} from the notebook, not from its arguments."
            )
        tried = "" if mistake.is_fatal else self.tried
        self.failures.append(
            Failure(mistake.diagnosis, details, mistake.state, self.is_hidden, tried, part, cost)
        )

    def fail(self, diagnosis: str) -> NoReturn:
        """Fail the check with this diagnosis."""
        raise Mistake(diagnosis)

    def note(self, text: str) -> None:
        """Add a remark to the verdict. It is ignored once the cases are hidden."""
        if not self.is_hidden:
            self.notes.append(text)

    def measure(self, table: str = "", **numbers: float) -> None:
        """Record numbers, and the table that gave them, for the class report alone."""
        self.measures |= {"table": table} if table else {}
        self.measures |= {k: float(v) for k, v in numbers.items() if abs(v) < np.inf}

    def review(self, cause: str) -> None:
        """Ask for a person to give the mark. Students may read `cause`, so put no data in it."""
        self.review_cause = self.review_cause or cause

    def hidden(self, trying: str = "") -> None:
        """Start the hidden cases: from here on, no input, output or printed text is shown."""
        self.answer.hide()
        self.is_hidden, self.tried = True, trying
        self.cleanup.enter_context(capture_output(stdout=False, stderr=False))
        self.cleanup.enter_context(redirect_stdout(_Discard()))
        self.cleanup.enter_context(redirect_stderr(_Discard()))

    def file(self, name: str) -> bytes:
        """Read the instructor's copy of a file. Reading a sealed one starts the hidden cases."""
        if ".sealed" in name and not self.is_hidden:
            self.hidden()
        try:
            return self.answer.file(name)
        except FileNotFoundError:
            place = "in solutions/" if ".sealed" in name else "beside the notebook"
            raise Mistake(f"The check needs the file {name} {place}.", is_fatal=True) from None

    def without_loops(self) -> None:
        """Fail if the answer has a loop. Use it only if the statement forbids loops."""
        if self.answer.facts.has_loop:
            self.tried = ""
            raise Mistake(
                "The values are right, but this exercise asks for array operations in place of "
                "`for`, `while` and comprehensions."
            )

    def _parameter_names(self, count: int) -> list[str]:
        """Name the first `count` arguments as the student's `def` line does."""
        names = self.answer.facts.parameters
        return (names + [f"argument {i + 1}" for i in range(len(names), count)])[:count]
