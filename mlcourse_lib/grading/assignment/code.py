"""Reads facts from a code cell's text, without running it."""

import ast
import re
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from IPython.core.inputtransformer2 import TransformerManager

from mlcourse_lib.checks.notebook import EXERCISE_NAME

DEFINITION = re.compile(r"^(?:def +(\w+)|class +(\w+)|(\w+) *= *lambda\b)", re.M)
MAGIC = re.compile(r"^[%!].*", re.M)
LONGEST_TO_PARSE = 200_000
T = TypeVar("T")
_parser = threading.RLock()


@contextmanager
def parsing() -> Iterator[None]:
    """Lets one thread at a time parse code, without warnings. `ast` is not thread-safe."""
    with _parser, warnings.catch_warnings(action="ignore"):
        yield


def parsed(source: str, read: Callable[[str], T]) -> T | None:
    """Returns `read(source)`, or None if the cell is not Python or is too long to parse."""
    if len(source) > LONGEST_TO_PARSE:
        return None
    try:
        with parsing():
            return read(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def syntax_error_line(source: str) -> str:
    """Returns the line at which a cell stops being Python, or "" if it has none."""
    try:
        with parsing(), suppress(ValueError, RecursionError, MemoryError):
            parse_cell(source[:LONGEST_TO_PARSE])
    except SyntaxError as error:
        return "".join(source.split("\n")[(error.lineno or 1) - 1 : error.lineno])
    return ""


def functions_in(source: str) -> set[str]:
    """Returns the functions and classes that a cell defines, even if it has a syntax error."""
    return {"".join(groups) for groups in DEFINITION.findall(source)}


def statements_in(source: str) -> list[ast.stmt]:
    """Returns a cell's statements, less its magics. A cell that is not Python has none."""
    return parsed(source, lambda text: ast.parse(MAGIC.sub("", text)).body) or []


def parse_cell(source: str) -> tuple[str, list[ast.stmt]]:
    """Returns the cell as Python, with its magics turned into calls, and its statements."""
    try:
        return source, ast.parse(source).body
    except SyntaxError:
        python = TransformerManager().transform_cell(source)
        return python, ast.parse(python).body


def additions(edited: str, original: str) -> str:
    """Returns the imports, functions and variables that a student added to a given cell."""
    given = {name for statement in statements_in(original) for name in _bound_by(statement)}
    lines, kept = edited.split("\n"), []
    for statement in statements_in(edited):
        first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        text = "\n".join(lines[first - 1 : statement.end_lineno])
        if _bound_by(statement) - given and not EXERCISE_NAME.search(text):
            kept.append(text)
    return "\n".join(dict.fromkeys(kept))


def _bound_by(statement: ast.stmt) -> set[str]:
    """Returns the names that a definition, an import or an assignment binds."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name for alias in statement.names}
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        return {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return set()


def is_declaration(source: str) -> bool:
    """Whether a cell only imports, defines and assigns, and so can run on its own."""
    kinds = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.Assign
    statements = statements_in(source)
    return bool(statements) and all(isinstance(statement, kinds) for statement in statements)
