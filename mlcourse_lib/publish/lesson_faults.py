"""Finds what an edit has broken in a lesson, without running it."""

import builtins
import symtable
from collections.abc import Iterator, Sequence
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager

from mlcourse_lib import layout
from mlcourse_lib.outline import Cell, has_tag, source_of
from mlcourse_lib.publish.glossary import undefined_terms
from mlcourse_lib.publish.lessons import read_lesson
from mlcourse_lib.questions.bank import read_bank

ALWAYS_DEFINED = {*dir(builtins), "display", "get_ipython", "In", "Out"}


def lesson_faults(root: Path, names: Sequence[str]) -> Iterator[str]:
    """Describe each cell that cannot run, and each question or term whose section is gone."""
    for name in sorted(set(names) & set(layout.lesson_names(root))):
        cells = read_lesson(root / "course" / f"{name}.ipynb").cells
        for fault in code_faults(cells):
            yield f"course/{name}.ipynb no longer runs: {fault}"
        yield from read_bank(root, [name], with_kept=True).left_out
        if terms := undefined_terms(cells):
            yield (
                f"course/{name}.ipynb lists terms that it no longer defines in bold, so the "
                f"glossary leaves them out: {', '.join(terms)}."
            )


def code_faults(cells: Sequence[Cell]) -> Iterator[str]:
    """Describe each syntax error, and each use of a name that no cell has defined."""
    scopes = {}
    for position, cell in enumerate(cells, start=1):
        if cell["cell_type"] == "code" and not has_tag(cell, "raises-exception"):
            code = TransformerManager().transform_cell(source_of(cell))
            label = f"cell {position} ({cell.get('id')})"
            try:
                scopes[label] = symtable.symtable(code, label, "exec")
            except SyntaxError as error:
                yield f"{label} has a syntax error in line {error.lineno}."
            if " import *" in code:
                return  # Any name may be defined from here on.
    anywhere = set().union(*map(_bound_names, scopes.values()))
    known = set(ALWAYS_DEFINED)
    for label, scope in scopes.items():
        known |= _bound_names(scope)
        # A function looks a name up when it is called, so a later cell may define the name.
        in_functions = set().union(*map(_global_names, scope.get_children())) - anywhere
        if missing := sorted((set(scope.get_identifiers()) | in_functions) - known):
            yield f"{label} uses `{'`, `'.join(missing)}`, which no cell above it defines."
            known.update(missing)


def _bound_names(scope: symtable.SymbolTable) -> set[str]:
    """Return the global variables that a cell sets, at its top level or through `global`."""
    names = {
        symbol.get_name()
        for symbol in scope.get_symbols()
        if (symbol.is_assigned() or symbol.is_imported()) and symbol.is_global()
    }
    return names.union(*map(_bound_names, scope.get_children()))


def _global_names(scope: symtable.SymbolTable) -> set[str]:
    """Return the global variables that a function, or a function inside it, refers to."""
    names = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global()}
    return names.union(*map(_global_names, scope.get_children()))
