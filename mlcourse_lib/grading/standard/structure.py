"""The form that a source notebook must have."""

import ast
import re
from collections.abc import Iterator

from nbformat import NotebookNode

from mlcourse_lib.checks.notebook import EXERCISE_NAME
from mlcourse_lib.grading.assignment.model import Kind, flags_of, kind_of
from mlcourse_lib.grading.assignment.secrets import REGION, without_secrets
from mlcourse_lib.grading.record.rubric import scheme_faults


def structure_faults(notebook: NotebookNode) -> Iterator[str]:
    if Kind.TEST not in map(kind_of, notebook.cells):
        yield "There is no autograded test cell."
    if not any(cell.source.strip().endswith("progress()") for cell in notebook.cells):
        yield "No cell shows the student's `progress()`."
    before = ""
    for position, cell in enumerate(notebook.cells, start=1):
        where = flags_of(cell).get("grade_id", f"cell {position}")
        yield from (f"{where}: {fault}" for fault in _cell_faults(cell, before))
        before = cell.source


def _cell_faults(cell: NotebookNode, before: str) -> Iterator[str]:
    kind, flags = kind_of(cell), flags_of(cell)
    is_question = kind is Kind.WRITTEN and flags.get("grade")
    if cell.get("outputs"):
        yield "clear its outputs."
    if is_question and "BEGIN MARK SCHEME" not in cell.source:
        yield "after the model answer, give a rubric between MARK SCHEME markers."
    if "BEGIN MARK SCHEME" in cell.source and "points" in flags:
        yield from scheme_faults(cell.source, flags["points"])
    if is_question and "BEGIN SOLUTION" in cell.source:
        yield "remove the SOLUTION markers: the release replaces this whole cell."
    if kind is Kind.ANSWER and flags.get("solution") and not REGION.search(cell.source):
        yield "put the solution between SOLUTION markers, so that students keep the `def` line."
    if kind is not Kind.TEST:
        return
    try:
        statements = [type(node) for node in ast.parse(without_secrets(cell.source)).body]
    except SyntaxError as error:
        yield f"without its hidden tests, it is not valid Python ({error.msg})."
        return
    name = EXERCISE_NAME.search(cell.source)
    if not name or statements != [ast.ImportFrom, ast.FunctionDef]:
        yield "a test cell holds the import of `exercise`, one `@exercise` function, and no more."
    elif f"def {name[1]}(" not in before:
        yield f"the cell above it should define `{name[1]}`."
    points = re.search(r"@exercise\([^@]*?\bpoints=([\d.]+)", cell.source)
    has_parts = points or re.search(r"check\.(part|edges)\(|\bedges=|Challenge\(", cell.source)
    worth = flags.get("points")
    if has_parts and (not points or float(points[1]) != worth):
        yield f"for partial credit under plain nbgrader, give `@exercise` `points={worth:g}`."
    if "raises-exception" not in cell.metadata.get("tags", []):
        yield "tag it `raises-exception`, so that Run All goes on after a failed check."
    if not re.search(r"BEGIN HIDDEN TESTS\s+(check\.hidden\(|sealed=)", cell.source):
        yield "it needs hidden tests that begin with `check.hidden()`."
