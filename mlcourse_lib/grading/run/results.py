"""Turns what happened to a cell into its result, in words that cannot reveal a hidden test."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from mlcourse_lib.checks import State, Verdict
from mlcourse_lib.grading.limits import Limits, safe_text
from mlcourse_lib.grading.run.dependencies import statements_of
from mlcourse_lib.grading.run.job import Cell, CellResult, Stop
from mlcourse_lib.grading.run.outputs import Outputs, error


@dataclass
class CellReport:
    """How one cell went, by its kernel's own account."""

    outputs: Outputs
    has_succeeded: bool = False
    stop: Stop | None = None
    statement: int | None = None
    """The number of the last statement that began, unless the cell was stopped after its end."""
    errors: dict[int, str] = field(default_factory=dict)
    """The name of the built-in exception that each failed statement raised."""
    replaced: list[str] = field(default_factory=list)
    """The parts of numpy or Python that the cell replaced."""
    value: float | None = None


def listed(names: Iterable[str]) -> str:
    """Formats up to five names as code, separated by commas."""
    return ", ".join(f"`{name}`" for name in sorted(set(names))[:5])


def shortened(verdict: Verdict) -> Verdict:
    """Returns the verdict with each text that a student can influence cut to a safe length."""
    details = {
        safe_text(label, 80): safe_text(value)
        for label, value in list(verdict.details.items())[:20]
    }
    texts = {name: safe_text(getattr(verdict, name)) for name in ("diagnosis", "note", "section")}
    return replace(verdict, details=details, **texts)  # type: ignore[arg-type]


def cell_result(report: CellReport, has_seen_hidden: bool) -> CellResult:
    """Returns a cell's outputs, with a note on anything that was cut or undone."""
    result = CellResult(report.outputs.kept, is_withheld=has_seen_hidden)
    if report.outputs.was_cut:
        result.notes.append("A cell's output was cut, because there was too much. It cost nothing.")
    if report.replaced:
        what = "a part of numpy or Python" if has_seen_hidden else listed(report.replaced)
        result.notes.append(f"A cell replaced {what}. That was undone.")
    return result


def judged_result(verdict: Verdict) -> CellResult:
    """Returns a test's result, with the outputs that the test would show in a notebook."""
    shown = {"output_type": "display_data", "data": verdict._repr_mimebundle_(), "metadata": {}}
    result = CellResult([shown], verdict)
    if verdict.state is not State.PASSED:
        result.outputs.append(error("CheckFailed", verdict.headline))
    return result


def stopped_result(test: Cell, stop: Stop, limits: Limits) -> CellResult:
    """Returns the result of a test during which the kernel ended."""
    diagnosis = f"Your code {stop.describe(limits, test)}, and was stopped."
    if stop is Stop.TIME:
        diagnosis += " Is there a loop that never ends?"
    result = judged_result(Verdict(test.exercise or test.id, State.WRONG, diagnosis))
    result.stop = stop
    return result


def plain_result(test: Cell, report: CellReport, has_seen_hidden: bool) -> CellResult:
    """Scores a test that ran to its end in the student's shell, as nbgrader would."""
    result, most = cell_result(report, has_seen_hidden), test.points or 0
    result.raised = set(report.errors.values()) - {"AssertionError"}
    if report.replaced:
        diagnosis = "Your code replaces a part of numpy or Python, which earns nothing."
        result.verdict = Verdict(test.id, State.WRONG, diagnosis)
    elif not report.has_succeeded:
        result.verdict = _explain_failure(test, report, has_seen_hidden)
    elif report.value is None or report.value >= most:
        result.verdict = Verdict(test.id, State.PASSED)
    else:
        result.points = 0 if math.isnan(report.value) else max(report.value, 0)
        diagnosis = f"The test gives {'some' if result.points else 'none'} of its points."
        share = result.points / most if most else 0
        result.verdict = Verdict(test.id, State.WRONG, diagnosis, share=share)
    return result


def _explain_failure(test: Cell, report: CellReport, has_seen_hidden: bool) -> Verdict:
    """Returns the verdict on a plain test that raised or wrote to stderr. Hidden lines stay out."""
    if not report.errors:
        return Verdict(test.id, State.WRONG, "The test ended with a complaint.")
    number, kind = list(report.errors.items())[-1]
    if kind == "NotImplementedError":
        return Verdict(test.id, State.NOT_ATTEMPTED, "Replace `raise NotImplementedError()`.")
    failing = "".join(s.text for i, s in enumerate(statements_of(test.source)) if i == number)
    if failing not in [statement.text for statement in statements_of(test.public_source)]:
        return Verdict(test.id, State.WRONG, f"A hidden test ended with {kind}.", hidden=True)
    details = {"test": failing[:400]}
    for output in report.outputs.kept:
        if output.get("evalue") and not has_seen_hidden:
            details["error"] = output["evalue"]
    return Verdict(test.id, State.WRONG, f"The test ended with {kind}.", details=details)
