"""The decorators of a notebook's test cells: each runs its check at once, and shows the verdict."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from types import CodeType
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from mlcourse_lib.checks import notebook
from mlcourse_lib.checks.calling import crash_of
from mlcourse_lib.checks.cases import Check
from mlcourse_lib.checks.runner import DECLARED, Exercise, declare
from mlcourse_lib.checks.standing import record
from mlcourse_lib.checks.unfinished import syntax_fault, why_unfinished
from mlcourse_lib.checks.verdict import LOOKS, CheckFailed, State, Verdict, card

Decorator = Callable[[Callable[[Check], None]], None]
INTERRUPTED = (
    "The check was interrupted while your code ran. Is there a loop that never ends? Look at what "
    "its condition tests, and whether the loop ever changes that."
)


def exercise(name: str, **options: Any) -> Decorator:
    """Run the decorated check at once on the notebook's function `name`.

    The check sees `np`, the built-ins and what it imports itself, and none of the notebook's names.
    `options` are those of `Exercise`.
    """

    def run(body: Callable[[Check], None]) -> None:
        if DECLARED in body.__globals__:
            return declare(name, **options)(body)
        declared = Exercise(name, body, **options)
        verdict = _judge(declared)
        if isinstance(verdict, Verdict):
            record(verdict)
        display(verdict)
        if isinstance(verdict, _NewKernel):
            _stop(repr(verdict))
        elif verdict.state is not State.PASSED:
            if verdict.share and declared.points:
                _show_points(verdict.points_out_of(declared.points))
            _stop(f"{verdict.headline}. {verdict.diagnosis}")

    return run


def practise(name: str, **options: Any) -> Decorator:
    """Like `exercise`, for a lesson: nothing is scored or raised, and libraries are allowed."""

    def run(body: Callable[[Check], None]) -> None:
        verdict = _judge(Exercise(name, body, **{"allow": "all", **options}))
        code = getattr(body.__globals__.get(name), "__code__", None)
        if isinstance(verdict, Verdict) and verdict.state is State.PASSED:
            verdict = replace(verdict, diagnosis="")
        elif _has_blank(code) and not syntax_fault(name, notebook.cells_run()):
            advice = "Fill in the `...` in the cell above, run that cell, then this one."
            verdict = Verdict(name, State.NOT_ATTEMPTED, advice)
        display(verdict)

    return run


class _NewKernel:
    """Shown in place of a verdict that would blame the answer for cells that have not run."""

    def __repr__(self) -> str:
        return f"The kernel is new, and cells above have not run yet. Choose {notebook.RUN_ALL}."

    def _repr_html_(self) -> str:
        return card(LOOKS[State.NOT_ATTEMPTED], repr(self), "", "mlcourse-verdict")


def _judge(declared: Exercise) -> Verdict | _NewKernel:
    name, namespace, cells = declared.name, declared.body.__globals__, notebook.cells_run()
    # A cell with a syntax error leaves the old function in place. In grading that one counts.
    if os.environ.get("NBGRADER_EXECUTION") != "autograde" and (fault := syntax_fault(name, cells)):
        return fault
    try:
        verdict = declared.judge(namespace)
    except KeyboardInterrupt as interrupt:
        has_hidden_cases = "hidden" in declared.body.__code__.co_names
        line = "" if has_hidden_cases else crash_of(interrupt, namespace).line
        return Verdict(name, State.WRONG, INTERRUPTED, details={"stopped at": line} if line else {})
    if verdict.state is State.NOT_ATTEMPTED:
        verdict = why_unfinished(name, cells, notebook.exercises()) or verdict
    missing = re.findall(r"name '(\w+)' is not defined", verdict.details.get("error", ""))
    missing += [name] * (verdict.state is State.NOT_ATTEMPTED)
    if any(needed not in namespace and notebook.is_yet_to_run(needed) for needed in missing):
        return _NewKernel()
    return verdict


def _stop(message: str) -> None:
    """nbgrader needs the error. Colab grades nothing, and its Run all would end at the first."""
    if not notebook.is_colab():
        raise CheckFailed(message) from None


def _has_blank(code: object) -> bool:
    return code is ... or (isinstance(code, CodeType) and any(map(_has_blank, code.co_consts)))


class _Points(float):
    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": '<span class="mlcourse-points"></span>'}


def _show_points(points: float) -> None:
    """nbgrader takes a cell's value as its partial credit, if the value comes before any error."""
    if shell := get_ipython():
        shell.displayhook(_Points(points))
