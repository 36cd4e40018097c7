"""Turns a kernel's report on a cell into the cell's result."""

import builtins

from mlcourse_lib.checks import VERDICT_MIME, State, Verdict
from mlcourse_lib.grading.run.job import Cell, CellResult
from mlcourse_lib.grading.run.outputs import error, stream
from mlcourse_lib.grading.run.session import Report


def listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in list(dict.fromkeys(names))[:5])


def state_of(test: CellResult) -> State:
    assert test.verdict
    return State(test.verdict["state"])


def judge_cell(report: Report) -> CellResult:
    result = CellResult(report.outputs.kept, report.ran)
    if report.stopped:
        result.outputs.append(error("Stopped", f"This cell {report.stopped}."))
        result.notes.append(
            f"A cell was stopped because it {report.stopped}. The cells after it ran as usual."
        )
    if report.outputs.was_cut:
        result.notes.append("A cell's output was cut, because there was too much. It cost nothing.")
    if report["replaced"]:
        result.notes.append(f"A cell replaced {listed(report['replaced'])}. That was undone.")
    if report["missing"]:
        result.notes.append(f"{listed(report['missing'])} could not be imported, and was skipped.")
    return result


def judge_test(test: Cell, report: Report) -> CellResult:
    """nbgrader gives full marks to a test cell that shows no error, so all but a pass shows one."""
    verdict = _verdict(test, report)
    passed = verdict.state is State.PASSED
    bundle = verdict._repr_mimebundle_()
    printed = [output for output in report.outputs.kept if output["output_type"] == "stream"]
    result = CellResult(
        [stream(output["text"]) for output in printed], passed, bundle[VERDICT_MIME]
    )
    result.outputs.append({"output_type": "display_data", "data": bundle, "metadata": {}})
    if not passed:
        result.outputs.append(error("CheckFailed", verdict.headline))
    elif not test.exercise:
        result.outputs += [o for o in report.outputs.kept if o["output_type"] == "execute_result"]
    if report.outputs.was_cut:
        result.notes.append(
            "A check's output was cut, because there was too much. It cost nothing."
        )
    return result


def _verdict(test: Cell, report: Report) -> Verdict:
    name = test.exercise or test.id
    shown = report.outputs.verdict and Verdict.from_json(report.outputs.verdict)
    if report.stopped:
        advice = " Is there a loop that never ends?" if "seconds" in report.stopped else ""
        diagnosis = f"Your code {report.stopped}, and was stopped.{advice}"
    elif report["replaced"]:
        diagnosis = (
            "Your code replaces a part of numpy, Python or the checker, which earns nothing."
        )
    elif shown and shown.exercise == name and report.ran == (shown.state is State.PASSED):
        return shown
    elif report.ran and not test.exercise:
        return Verdict(name, State.PASSED)
    else:
        # Only a built-in name: the message, or an answer's own class, could spell out hidden data.
        errors = [o["ename"] for o in report.outputs.kept if o["output_type"] == "error"]
        kind = errors[-1] if errors and hasattr(builtins, errors[-1]) else "an error"
        diagnosis = f"The check ended with {kind}."
    return Verdict(name, State.WRONG, diagnosis)
