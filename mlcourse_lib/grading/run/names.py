"""Which statements of a notebook each test depends on, as far as their text tells.

It only decides what is tried again and what may be cut short. It never decides a verdict.
"""

import ast
import builtins
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from mlcourse_lib.grading.assignment.code import DEFINING, parse_cell, parsed
from mlcourse_lib.grading.run.job import Cell, Role

# Ways to reach later code other than through a name.
FAR_REACHING = re.compile(
    r"open\(|save|dump|write|to_\w+\(['\"]|import \*|exec\(|globals\(|seed\(|sys\.|os\.|get_ipython"
)


@dataclass(frozen=True)
class Statement:
    text: str
    binds: frozenset[str]
    uses: frozenset[str]
    packages: frozenset[str]
    is_definition: bool


@lru_cache(512)
def statements_of(source: str) -> list[Statement]:
    return parsed(source, lambda text: [_statement(node) for node in parse_cell(text)[1]])


def _statement(node: ast.stmt) -> Statement:
    text = ast.unparse(node)
    # A magic's code is in a string, so any word of it may be bound or used.
    binds = uses = set(re.findall(r"\w+", text.replace("\\n", " ")))
    if "get_ipython" not in binds and "await" not in binds:
        symbols = list(_global_symbols(symtable.symtable(text, "<cell>", "exec")))
        binds = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
        uses = {s.get_name() for s in symbols if s.is_referenced()}
    packages = re.findall(r"^ *(?:from (\w+)\S* import |import (\w+))", text, re.M)
    is_definition = isinstance(node, DEFINING) or bool(re.match(r"\w+ = lambda", text))
    named = frozenset(map("".join, packages))
    return Statement(text, frozenset(binds), frozenset(uses), named, is_definition)


def _global_symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from (symbol for symbol in table.get_symbols() if symbol.is_global())
    for child in table.get_children():
        yield from _global_symbols(child)


class Names:
    def __init__(self, cells: list[Cell]) -> None:
        self._cells = cells

    @cached_property
    def _statements(self) -> list[tuple[Cell, Statement]]:
        run = [cell for cell in self._cells if not cell.exercise]
        return [(cell, statement) for cell in run for statement in statements_of(cell.source)]

    def needs(self, *cells: Cell) -> set[str]:
        """The names that these cells use, and those behind them."""
        found = {cell.exercise for cell in cells if cell.exercise}
        own = [s for cell in cells if not cell.exercise for s in statements_of(cell.source)]
        found |= {name for statement in own for name in statement.uses}
        count = 0
        while count < len(found):
            count = len(found)
            for _, statement in self._statements:
                if statement.binds & found:
                    found |= statement.uses
        return found

    def behind(self, test: Cell) -> list[Statement]:
        """The statements that bind what it needs, and its own."""
        needs = self.needs(test)
        return [s for cell, s in self._statements if s.binds & needs or cell is test]

    def displaced(self, test: Cell) -> list[str]:
        """The functions and modules that it needs whose names were taken, as by `sum = 0`."""
        needs, tools = self.needs(test), set(vars(builtins))
        found: set[str] = set()
        for cell, statement in self._statements:
            if statement.is_definition:
                tools |= statement.binds
            elif cell.role is Role.STUDENT:
                found |= statement.binds & tools & needs
        return sorted(found)

    def below(self, test: Cell) -> list[Cell]:
        """The later cells that may change what it needs."""
        later, needs = self._cells[self._cells.index(test) + 1 :], self.needs(test)
        return [c for c, s in self._statements if c in later and self._may_change(s, needs)]

    def is_idle(self, cell: Cell, number: int) -> bool:
        """Whether no point depends on this statement. Plain tests can look at anything."""
        tests = [test for test in self._cells if test.role is Role.TEST]
        if cell.points is not None or not tests or not all(test.exercise for test in tests):
            return False
        if not statements_of(cell.source):
            return False
        marked = [c for c in self._cells if c.points is not None or c.role is Role.TEST]
        needs = self.needs(*marked)
        return not any(
            s.is_definition or FAR_REACHING.search(s.text) or self._may_change(s, needs)
            for s in statements_of(cell.source)[number : number + 1]
        )

    def _may_change(self, statement: Statement, needs: set[str]) -> bool:
        if statement.binds & needs:
            return True
        data = {n for _, s in self._statements if not s.is_definition for n in s.binds & needs}
        # As in `settings["eta"] = 2`, or `Model.eta = 2`.
        root = re.match(r"(\w+)[.\[][^(]*=", statement.text)
        return not statement.is_definition and bool(
            data & statement.uses or (root and root[1] in needs)
        )
