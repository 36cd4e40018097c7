"""Finds why a written answer looks not attempted: a syntax error, a typo or a leftover stub."""

import ast
import difflib
import re
from collections.abc import Iterable, Sequence

from IPython.core.inputtransformer2 import TransformerManager

from mlcourse_lib.checks.verdict import State, Verdict

DEFINITION = re.compile(r"^ {0,3}def[ \t]+(\w+)", re.MULTILINE)
_AWAIT = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT


def last_definition(name: str, cells: Sequence[str]) -> str | None:
    """The last of `cells` that defines the function `name`, or tries to."""
    header = re.compile(rf"^ {{0,3}}[Dd]ef\w*[ \t]+{name}\b", re.MULTILINE)
    return next((cell for cell in reversed(cells) if header.search(cell)), None)


def syntax_fault(name: str, cells: Sequence[str]) -> Verdict | None:
    """Return a verdict if the last cell that defines `name` has a syntax error."""
    try:
        compile(_as_python(last_definition(name, cells) or ""), "", "exec", _AWAIT, True)
    except SyntaxError as error:
        diagnosis = (
            f"The cell that defines `{name}` has a syntax error, so Python could not read your "
            "code. Mend it, and run that cell again."
        )
        details = {"error": f"{type(error).__name__}: {error.msg}"}
        if error.text:
            details[f"at line {error.lineno}"] = error.text.strip()[:200]
        return Verdict(name, State.WRONG, diagnosis, details=details)
    except (ValueError, RecursionError, MemoryError):
        pass
    return None


def why_unfinished(name: str, cells: Sequence[str], known: Iterable[str]) -> Verdict | None:
    """Return a better verdict than "not attempted", if the cells show an attempt.

    `known` are the names of the notebook's exercises.
    """
    if fault := syntax_fault(name, cells):
        return fault
    if source := last_definition(name, cells):
        return _stub_left_in(name, source)
    # Another exercise's function, such as `average_pool`, is no misspelling of this one.
    others = {other for cell in cells for other in DEFINITION.findall(cell)} - set(known)
    by_lower = {other.lower(): other for other in others}
    for near in difflib.get_close_matches(name.lower(), by_lower, 1, 0.7):
        diagnosis = f"The function must be called `{name}`, and yours is spelt differently."
        return Verdict(name, State.WRONG, diagnosis, details={"you defined": by_lower[near][:80]})
    return None


def _as_python(cell: str) -> str:
    return TransformerManager().transform_cell(cell)


def _stub_left_in(name: str, source: str) -> Verdict | None:
    """Return a verdict if the function has code, but still raises NotImplementedError."""
    try:
        statements = ast.parse(_as_python(source)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    bodies = {s.name: s.body for s in statements if isinstance(s, ast.FunctionDef)}
    body = bodies.get(name, [])
    stubs = [s for s in [*body, *statements] if isinstance(s, ast.Raise)]
    is_idle = [isinstance(s, ast.Pass) or _is_text(s) or s in stubs for s in body]
    if all(is_idle) or not stubs:
        return None
    diagnosis = (
        "The line `raise NotImplementedError()` is still there, and stops your code. Delete it, "
        "and end the function with `return`."
    )
    return Verdict(name, State.WRONG, diagnosis)


def _is_text(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
