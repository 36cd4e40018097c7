"""Mends nbgrader's Validate: it shows verdicts, and does not pass a notebook with no metadata."""

from typing import Any

import nbformat
from nbgrader.utils import is_grade
from nbgrader.validator import Validator

from mlcourse_lib.checks.notebook import EXERCISE_NAME, PLACEHOLDER

_validate = Validator.validate


def verdicts_in_validate() -> None:
    """Wraps the method behind the Validate button and `nbgrader validate`, which have no hook."""
    Validator.validate = _with_verdicts


def _with_verdicts(self: Validator, filename: str) -> dict[str, Any]:
    """Validates a notebook, and names each failed check in place of its whole source."""
    code = [cell for cell in nbformat.read(filename, 4).cells if cell.cell_type == "code"]
    checks = [cell for cell in code if EXERCISE_NAME.search(cell.source)]
    # nbgrader looks only at cells that its metadata marks as tests, and editors may drop that.
    has_metadata = any(map(is_grade, code)) and all(map(is_grade, checks))
    setting = self.validate_all
    self.validate_all = setting or not has_metadata
    try:
        results = _validate(self, filename)
    finally:
        self.validate_all = setting
    for failure in results.get("failed", []):
        if name := EXERCISE_NAME.search(failure["source"]):
            failure["source"] = name[1]
        elif failure["source"] == PLACEHOLDER:
            failure["source"] = "A written answer"
    return results
