"""What can be told from a code cell's text, without running it."""

import ast
import re
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from IPython.core.inputtransformer2 import TransformerManager

from mlcourse_lib.checks.notebook import EXERCISE_NAME

DEFINITION = re.compile(r"^(?:def +(\w+)|class +(\w+)|(\w+) *= *lambda\b)", re.M)
MAGIC = re.compile(r"^[%!].*", re.M)
DEFINING = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
LONGEST_TO_PARSE = 200_000
T = TypeVar("T")
_parser = threading.RLock()


@contextmanager
def parsing() -> Iterator[None]:
    """Neither `ast` nor the warning filters are safe in two threads at once."""
    with _parser, warnings.catch_warnings(action="ignore"):
        yield


def parsed(source: str, read: Callable[[str], list[T]]) -> list[T]:
    """What `read` finds in a cell, or nothing at all if the cell is not Python."""
    if len(source) > LONGEST_TO_PARSE:
        return []
    try:
        with parsing():
            return read(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def functions_in(source: str) -> set[str]:
    """Works on a cell with a syntax error too."""
    return {"".join(groups) for groups in DEFINITION.findall(source)}


def statements_in(source: str) -> list[ast.stmt]:
    return parsed(source, lambda text: ast.parse(MAGIC.sub("", text)).body)


def parse_cell(source: str) -> tuple[str, list[ast.stmt]]:
    """The cell as Python, with its magics turned into calls, and its statements."""
    try:
        return source, ast.parse(source).body
    except SyntaxError:
        python = TransformerManager().transform_cell(source)
        return python, ast.parse(python).body


def additions(edited: str, original: str) -> str:
    """The imports, functions and variables that a student put into an instructor's cell."""
    given = {name for statement in statements_in(original) for name in _bound_by(statement)}
    lines, kept = edited.split("\n"), []
    for statement in statements_in(edited):
        first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        text = "\n".join(lines[first - 1 : statement.end_lineno])
        if _bound_by(statement) - given and not EXERCISE_NAME.search(text):
            kept.append(text)
    return "\n".join(dict.fromkeys(kept))


def _bound_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name for alias in statement.names}
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        return {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return set()


def is_declaration(source: str) -> bool:
    """Whether it only imports and defines, and so needs nothing of the notebook around it."""
    kinds = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.Assign
    statements = statements_in(source)
    return bool(statements) and all(isinstance(statement, kinds) for statement in statements)
