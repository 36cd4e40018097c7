"""Runs a student's function on cases, and explains the verdict.

from mlcourse_lib.checks import exercise

@exercise("double", section="1. Arrays")
def _(check):
    check(np.array([1, 2])).equals([2, 4], mistakes={"This squares the values.": [1, 4]})
"""

from mlcourse_lib.checks.decorators import exercise, practise
from mlcourse_lib.checks.progress_list import passed, progress
from mlcourse_lib.checks.verdict import VERDICT_MIME, CheckFailed, State, Verdict

__all__ = [
    "VERDICT_MIME",
    "CheckFailed",
    "State",
    "Verdict",
    "exercise",
    "passed",
    "practise",
    "progress",
]
