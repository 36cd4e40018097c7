"""Turns what happened to a cell into its result, in words that a hidden test cannot get into."""

import math

from mlcourse_lib.checks import State, Verdict
from mlcourse_lib.grading.run.job import Cell, CellResult
from mlcourse_lib.grading.run.names import statements_of
from mlcourse_lib.grading.run.outputs import built_in, error
from mlcourse_lib.grading.run.session import Report

CUT = "A cell's output was cut, because there was too much. It cost nothing."


def listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in list(dict.fromkeys(names))[:5])


def cell_result(report: Report, is_tainted: bool) -> CellResult:
    result = CellResult(report.outputs.kept, notes=[CUT] * report.outputs.was_cut)
    result.is_withheld = is_tainted
    if report.replaced:
        what = "a part of numpy or Python" if is_tainted else listed(report.replaced)
        result.notes.append(f"A cell replaced {what}. That was undone.")
    return result


def judged_result(test: Cell, verdict: Verdict | str) -> CellResult:
    if isinstance(verdict, str):
        verdict = _stopped(test, verdict)
    shown = {"output_type": "display_data", "data": verdict._repr_mimebundle_(), "metadata": {}}
    result = CellResult([shown], verdict)
    if verdict.state is not State.PASSED:
        result.outputs.append(error("CheckFailed", verdict.headline))
    return result


def plain_result(test: Cell, report: Report, is_tainted: bool) -> CellResult:
    """Of a test that ran in the student's shell."""
    result, most = cell_result(report, is_tainted), test.points or 0
    if report.stopped:
        result.verdict = _stopped(test, report.stopped)
        result.outputs.append(error("Stopped", result.verdict.diagnosis))
    elif report.replaced:
        diagnosis = "Your code replaces a part of numpy or Python, which earns nothing."
        result.verdict = Verdict(test.id, State.WRONG, diagnosis)
    elif not report.ran:
        result.verdict = _failed(test, report, is_tainted)
    elif report.value is None or report.value >= most:
        result.verdict = Verdict(test.id, State.PASSED)
    else:
        result.points = 0 if math.isnan(report.value) else max(report.value, 0)
        diagnosis = f"The test gives {'some' if result.points else 'none'} of its points."
        share = result.points / most if most else 0
        result.verdict = Verdict(test.id, State.WRONG, diagnosis, share=share)
    return result


def _stopped(test: Cell, cause: str) -> Verdict:
    advice = " Is there a loop that never ends?" if "seconds" in cause else ""
    diagnosis = f"Your code {cause}, and was stopped.{advice}"
    return Verdict(test.exercise or test.id, State.WRONG, diagnosis)


def _failed(test: Cell, report: Report, is_tainted: bool) -> Verdict:
    errors = [output for output in report.outputs.kept if output["output_type"] == "error"]
    kind = built_in(errors[-1]["ename"]) if errors else "a complaint"
    if kind == "NotImplementedError":
        return Verdict(test.id, State.NOT_ATTEMPTED, "Replace `raise NotImplementedError()`.")
    visible = [s.text for s in statements_of(test.source if test.visible is None else test.visible)]
    failing = [s.text for i, s in enumerate(statements_of(test.source)) if i == report.statement]
    if errors and failing and failing[0] not in visible:
        return Verdict(test.id, State.WRONG, f"A hidden test ended with {kind}.", hidden=True)
    details = {"test": failing[0][:400]} if errors and failing else {}
    if errors and errors[-1]["evalue"] and not is_tainted:
        details["error"] = errors[-1]["evalue"]
    return Verdict(test.id, State.WRONG, f"The test ended with {kind}.", details=details)
