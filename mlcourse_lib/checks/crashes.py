"""Turns a crash of a student's function, or a result of None, into a mistake to show."""

from mlcourse_lib.checks.calling import Crash
from mlcourse_lib.checks.slips import Slips
from mlcourse_lib.checks.verdict import Mistake, State


def kind_and_advice(crash: Crash) -> str:
    return f"{crash.kind}. {crash.advice}".strip()


def explain_crash(
    crash: Crash, hint: str | None, inputs: dict[str, str], slips: Slips | None
) -> Mistake:
    """Word a crash. The case's hint is left out if the function crashes on every input."""
    if crash.kind == "NotImplementedError":
        return Mistake(
            "Replace `raise NotImplementedError()` with your code, run that cell, then this one.",
            state=State.NOT_ATTEMPTED,
        )
    diagnosis = f"Your function stopped with {kind_and_advice(crash)}"
    is_general = crash.kind in ("NameError", "AttributeError") or (slips and slips.always_crashes)
    if confirmed := slips and slips.recognised():
        diagnosis = f"Your function stopped with {crash.kind}. {confirmed}"
    elif hint and not is_general:
        diagnosis += f" About this case: {hint}"
    found = {"error": crash.text, "at your line": crash.line, "where": crash.values}
    return Mistake(diagnosis, inputs | {label: text for label, text in found.items() if text})


def explain_nothing(hint: str | None, inputs: dict[str, str], slips: Slips | None) -> Mistake:
    """Word the mistake of a function that returned None."""
    if slips and slips.fingerprint() is not None:
        why = slips.recognised() or "Other inputs give a result: follow this one by hand."
    else:
        why = "Is a `return` missing, or is it never reached? `print` only shows a value."
    about = f" About this case: {hint}" if hint else ""
    return Mistake(f"Your function returned nothing. {why}{about}", inputs)
