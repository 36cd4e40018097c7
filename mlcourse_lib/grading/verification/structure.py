"""Checks the form of a source notebook's cells."""

import ast
import re
from collections.abc import Iterator

from mlcourse_lib.grading.assignment.model import Assignment, Kind, Slot, flags_of
from mlcourse_lib.grading.record.mark_scheme import scheme_faults


def structure_faults(assignment: Assignment) -> Iterator[str]:
    """Describe each way in which an assignment's cells lack the form that grading needs."""
    if not any(slot.kind is Kind.TEST for slot in assignment.slots):
        yield "There is no autograded test cell."
    if not any(slot.released.strip().endswith("progress()") for slot in assignment.slots):
        yield "No cell shows the student's `progress()`."
    above = ""
    for slot in assignment.slots:
        faults = _check_faults(slot, above) if slot.kind is Kind.TEST else _answer_faults(slot)
        yield from (f"{slot.id}: {fault}" for fault in faults)
        above = slot.solution


def _answer_faults(slot: Slot) -> Iterator[str]:
    """Find missing or misplaced solution markers and mark schemes in a cell."""
    if "BEGIN MARK SCHEME" in slot.solution and slot.points is not None:
        yield from scheme_faults(slot.solution, slot.points)
    has_markers = "BEGIN SOLUTION" in slot.solution
    if slot.kind is Kind.WRITTEN and slot.points is not None:
        if "BEGIN MARK SCHEME" not in slot.solution:
            yield "after the model answer, give a rubric between MARK SCHEME markers."
        if has_markers:
            yield "remove the SOLUTION markers: the release replaces this whole cell."
    if slot.kind is Kind.ANSWER and flags_of(slot.cell).get("solution") and not has_markers:
        yield "put the solution between SOLUTION markers, so that students keep the `def` line."


def _check_faults(slot: Slot, above: str) -> Iterator[str]:
    """Find faults in a test cell's form. `above` is the source of the cell before it."""
    try:
        statements = [type(node) for node in ast.parse(slot.released).body]
    except SyntaxError as error:
        yield f"without its hidden tests, it is not valid Python ({error.msg})."
        return
    if not slot.exercise or statements != [ast.ImportFrom, ast.FunctionDef]:
        yield "a test cell holds the import of `exercise`, one `@exercise` function, and no more."
    elif f"def {slot.exercise}(" not in above:
        yield f"the cell above it should define `{slot.exercise}`."
    if "raises-exception" not in slot.cell["metadata"].get("tags", []):
        yield "tag it `raises-exception`, so that Run All goes on after a failed check."
    if not re.search(r"BEGIN HIDDEN TESTS\s+(check\.hidden\(|sealed=)", slot.solution):
        yield "it needs hidden tests that begin with `check.hidden()`."
