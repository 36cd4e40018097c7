"""Finds the statements of a notebook that each test depends on, by the global names in them.

The text cannot show every dependency. So this chooses what to run first, and a test that then
fails is tried on the whole notebook, unless its answer is self-contained.
"""

import ast
import builtins
import re
import symtable
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from mlcourse_lib.grading.assignment.code import parse_cell, parsed
from mlcourse_lib.grading.run.job import Cell, Role

# No setting of these packages changes what their functions return.
PLAIN_PACKAGES = {"numpy", "scipy", *sys.stdlib_module_names}
ANY_NAME = "*"
Place = tuple[Cell, int]
"""A cell, and the number of a statement in it."""


@dataclass
class Statement:
    """One top-level statement, and the global names that it mentions."""

    text: str
    binds: set[str] = field(default_factory=set)
    uses: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    """The names whose objects it may change in place, as in `a[0] = 1` or `model.fit(X)`."""
    packages: set[str] = field(default_factory=set)
    is_import: bool = False
    is_definition: bool = False
    """Whether it is an import, a `def`, a `class` or a named lambda."""
    is_parsed: bool = True


@lru_cache(512)
def statements_of(source: str) -> list[Statement]:
    """Splits a cell into statements. A cell that cannot be parsed counts as one statement."""
    statements = parsed(source, _read_statements)
    if statements is not None:
        return statements
    line_starts = " ".join(re.findall(r"^[^\s#][^=(\n]*", source, re.M))
    return [Statement(source, set(re.findall(r"\w+", line_starts)), is_parsed=False)]


def _read_statements(source: str) -> list[Statement]:
    """Describes each statement of a cell. Raises SyntaxError if the cell is not Python."""
    python, nodes = parse_cell(source)
    lines, statements = python.split("\n"), []
    for node in nodes:
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        statement = Statement("\n".join(lines[first - 1 : node.end_lineno]))
        for symbol in _global_symbols(symtable.symtable(statement.text, "<cell>", "exec")):
            if symbol.is_assigned() or symbol.is_imported():
                statement.binds.add(symbol.get_name())
            if symbol.is_referenced() or isinstance(node, ast.AugAssign):
                statement.uses.add(symbol.get_name())
        imports = re.findall(r"^\s*(?:from (\w+)\S* import |import (\w+))", statement.text, re.M)
        statement.packages = set(map("".join, imports))
        statement.is_import = isinstance(node, ast.Import | ast.ImportFrom)
        statement.is_definition = (
            statement.is_import
            or isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
            or (isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda))
        )
        if not statement.is_definition:
            _add_side_effects(statement, node)
        statements.append(statement)
    return statements


def _global_symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    """Yields the global symbols of a scope and of all the scopes inside it."""
    yield from (symbol for symbol in table.get_symbols() if symbol.is_global())
    for child in table.get_children():
        yield from _global_symbols(child)


def _add_side_effects(statement: Statement, node: ast.stmt) -> None:
    """Adds the objects that a statement changes in place, and the names used inside its magics."""
    for part in ast.walk(node):
        target = None
        match part:
            case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store()):
                target = part.value
            case ast.Expr(ast.Call(ast.Attribute(receiver))):
                target = receiver
            case ast.Call(ast.Name("exec" | "globals")) | ast.Call(args=[ast.Constant("run"), _]):
                statement.binds.add(ANY_NAME)
            case ast.Call(ast.Attribute(attr="run_cell_magic" | "run_line_magic"), [_, *texts]):
                codes = [str(text.value) for text in texts if isinstance(text, ast.Constant)]
                for inner in (inner for code in codes for inner in statements_of(code)):
                    statement.binds |= inner.binds
                    statement.uses |= inner.uses
                    statement.changes |= inner.changes
                    statement.packages |= inner.packages
        while isinstance(target, ast.Attribute | ast.Subscript):
            target = target.value
        if isinstance(target, ast.Name):
            statement.changes.add(target.id)


class Dependencies:
    """Answers questions about which statements of one notebook depend on which."""

    def __init__(self, cells: list[Cell]) -> None:
        self.statements: dict[Place, Statement] = {
            (cell, number): statement
            for cell in cells
            if not cell.exercise
            for number, statement in enumerate(statements_of(cell.source))
        }
        self._imported = {name for s in self.statements.values() if s.is_import for name in s.binds}

    def required_by(self, *cells: Cell) -> dict[Place, Statement]:
        """Returns the cells' own statements, and those that give a value to a name they need."""
        own = {place: s for place, s in self.statements.items() if place[0] in cells}
        names = {cell.exercise for cell in cells if cell.exercise}
        return own | self._providing(names.union(*(s.uses for s in own.values())))

    def needed(self, cells: list[Cell]) -> set[Place]:
        """Returns the statements that a cell with points, or an instructor's cell, depends on."""
        given = [s for (cell, _), s in self.statements.items() if cell.role is Role.GIVEN]
        from_student = {n for s in given for n in s.uses} - {n for s in given for n in s.binds}
        marked = [cell for cell in cells if cell.role is Role.TEST or cell.points is not None]
        return {*self.required_by(*marked), *self._providing(from_student)}

    def is_self_contained(self, test: Cell) -> bool:
        """Whether a test requires, of the student's code, only definitions on PLAIN_PACKAGES."""
        return all(
            s.packages <= PLAIN_PACKAGES and (s.is_definition or cell.role is not Role.STUDENT)
            for (cell, _), s in self.required_by(test).items()
        )

    def may_affect(self, place: Place, test: Cell) -> bool:
        """Whether a test requires a statement, or a variable that the statement also uses."""
        required = self.required_by(test)
        if place in required or place not in self.statements:
            return place in required
        reached = self._providing(self.statements[place].uses)
        return any(not reached[shared].is_definition for shared in reached.keys() & required)

    def overwriting(self, test: Cell) -> dict[Place, set[str]]:
        """Finds the student's statements that reuse the name of a function or module, as `sum = 0`.

        It returns those that the test requires, each with the names that it takes.
        """
        functions, found = set(vars(builtins)), {}
        for place, statement in self.statements.items():
            if statement.is_definition:
                functions |= statement.binds
            elif place[0].role is Role.STUDENT and statement.binds & functions:
                found[place] = statement.binds & functions
        return {place: found[place] for place in found.keys() & self.required_by(test).keys()}

    def after(self, places: Iterable[Place]) -> list[Place]:
        """Returns the student's statements that follow any of these in the same cell."""
        return [
            (cell, later)
            for cell, number in places
            if cell.role is Role.STUDENT
            for later in range(number + 1, len(statements_of(cell.source)))
        ]

    def excerpt(self, place: Place) -> str:
        """Returns the start of a statement as the student wrote it, on one line."""
        statement = self.statements.get(place)
        if statement and "get_ipython" not in statement.uses:
            code = " ".join(statement.text.split())
        else:
            code = " ".join(place[0].source.split())
        return code if len(code) <= 80 else f"{code[:77]}..."

    def _providing(self, wanted: Iterable[str]) -> dict[Place, Statement]:
        """Returns the statements that bind or change these names, or names that those use."""
        names, count = {*wanted, ANY_NAME}, 0
        while count < len(names):
            count, found = len(names), {}
            for place, statement in self.statements.items():
                # `np.random.seed(0)` changes `np`, but `np.mean(scores)` only shows a value.
                changeable = names - self._imported if len(statement.uses) > 1 else names
                if statement.binds & names or statement.changes & changeable:
                    found[place] = statement
                    names |= statement.uses
        return found
