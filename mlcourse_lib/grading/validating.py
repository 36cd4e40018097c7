"""Makes the toolbar's Validate show verdicts. nbgrader shows each failed cell's whole source."""

from typing import Any

from nbgrader.validator import Validator

from mlcourse_lib.checks.notebook import EXERCISE_NAME, PLACEHOLDER

_validate = Validator.validate


def verdicts_in_validate() -> None:
    """The button offers no hook, so the method that it calls is wrapped."""
    Validator.validate = _with_verdicts


def _with_verdicts(self: Validator, filename: str) -> dict[str, Any]:
    results = _validate(self, filename)
    for failure in results.get("failed", []):
        if name := EXERCISE_NAME.search(failure["source"]):
            failure["source"] = name[1]
        elif failure["source"] == PLACEHOLDER:
            failure["source"] = "A written answer"
    return results
