"""The decorators of a notebook's test cells: each runs its check at once, and shows the verdict."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from types import CodeType
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from mlcourse_lib.checks import notebook
from mlcourse_lib.checks.calling import crash_of
from mlcourse_lib.checks.cases import Check
from mlcourse_lib.checks.progress_list import record
from mlcourse_lib.checks.runner import DECLARED, Exercise, declare
from mlcourse_lib.checks.unfinished import syntax_fault, why_unfinished
from mlcourse_lib.checks.verdict import LOOKS, CheckFailed, State, Verdict, card, inline_code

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
            record(verdict, body.__globals__)
        display(verdict)
        if (isinstance(verdict, Verdict) and verdict.state is State.PASSED) or not _must_raise():
            return None
        if isinstance(verdict, _CellNotRun):
            raise CheckFailed(repr(verdict))
        if verdict.share and declared.points:
            _show_points(verdict.points_out_of(declared.points))
        raise CheckFailed(f"{verdict.headline}. {verdict.diagnosis}")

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


@dataclass(frozen=True)
class _CellNotRun:
    """Shown in place of a verdict that would blame the answer for a cell that has not run."""

    name: str
    is_below: bool

    def __repr__(self) -> str:
        if self.is_below:
            return (
                f"This check stands above the cell that defines `{self.name}`. Run that cell "
                "first, and move it above the check."
            )
        return (
            f"The cell that defines `{self.name}` has not run since the kernel started. "
            f"Choose {notebook.RUN_ALL}."
        )

    def _repr_html_(self) -> str:
        words = f"<div>{inline_code(repr(self))}</div>"
        return card(LOOKS[State.NOT_ATTEMPTED], "Not checked", words, "mlcourse-verdict")


def _judge(declared: Exercise) -> Verdict | _CellNotRun:
    """Run a check in a notebook, where syntax errors and cells not yet run can be the cause."""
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
    if verdict.state is State.NOT_ATTEMPTED:
        missing.append(name)
    for needed in missing:
        if needed not in namespace and notebook.is_yet_to_run(needed):
            return _CellNotRun(needed, notebook.is_defined_below_check(needed, name))
    return verdict


def _must_raise() -> bool:
    """Whether a failed check must end in an error, which is how nbgrader knows that it failed.

    VS Code cannot hide that error, which repeats the verdict. Colab's Run all would stop at it.
    """
    return "NBGRADER_EXECUTION" in os.environ or not (notebook.is_colab() or notebook.is_vs_code())


def _has_blank(code: object) -> bool:
    """Whether compiled code still contains a `...`."""
    return code is ... or (isinstance(code, CodeType) and any(map(_has_blank, code.co_consts)))


class _Points(float):
    """A score that nbgrader can read, and that JupyterLab does not show."""

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": '<span class="mlcourse-points"></span>'}


def _show_points(points: float) -> None:
    """Emit the points as the cell's value, which nbgrader takes as partial credit."""
    if shell := get_ipython():
        shell.displayhook(_Points(points))
