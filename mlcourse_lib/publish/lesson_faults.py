"""Finds what an edit has broken in a lesson, without running it."""

import builtins
import re
import symtable
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path, PurePosixPath

from IPython.core.inputtransformer2 import TransformerManager

from mlcourse_lib import layout
from mlcourse_lib.outline import Cell, has_tag, sections, source_of
from mlcourse_lib.publish.glossary import undefined_terms
from mlcourse_lib.publish.handout.links import linked_files
from mlcourse_lib.publish.lessons import read_lesson
from mlcourse_lib.questions.bank import read_bank

ALWAYS_DEFINED = {*dir(builtins), "display", "get_ipython", "In", "Out"}
SITTING = re.compile(r"\*\*(Sitting \d+ of \d+)\*\* · sections? (\d+)(?: (?:to|and) (\d+))?")
NUMBERED = re.compile(r"(\d+)\. ")


def lesson_faults(root: Path, names: Sequence[str]) -> Iterator[str]:
    """Describe each cell that cannot run, and each sitting's line that names the wrong sections."""
    for name, cells in _read_lessons(root, names):
        for fault in code_faults(cells):
            yield f"course/{name}.ipynb no longer runs: {fault}"
        if sittings := list(_outdated_sittings(cells)):
            yield (
                f"course/{name}.ipynb: {', '.join(sittings)}. Correct these lines. "
                "If you renumbered, also search the notebooks for 'section'."
            )


def left_out_with_sections(root: Path, names: Sequence[str]) -> Iterator[str]:
    """Name the questions and glossary terms whose section is gone. They need no change."""
    for name, cells in _read_lessons(root, names):
        yield from read_bank(root, [name], with_kept=True).left_out
        if terms := undefined_terms(cells):
            yield (
                f"course/{name}.ipynb lists terms that it no longer defines in bold, so the "
                f"glossary leaves them out: {', '.join(terms)}."
            )


def links_to_deleted_lessons(root: Path, names: Sequence[str]) -> Iterator[str]:
    """Name each of these lessons and assignments that links to a lesson which is gone."""
    for name in names:
        for file in (root / "course" / f"{name}.ipynb", layout.source_notebook(root, name)):
            if not file.is_file():
                continue
            path = file.relative_to(root).as_posix()
            for target in sorted(set(linked_files(path, file.read_bytes()))):
                if PurePosixPath(target).match("course/*.ipynb") and not (root / target).exists():
                    yield f"{path} links to {target}, which does not exist."


def _read_lessons(root: Path, names: Sequence[str]) -> Iterator[tuple[str, Sequence[Cell]]]:
    """Yield the name and the cells of each of `names` that has a lesson."""
    for name in sorted(set(names) & set(layout.lesson_names(root))):
        yield name, read_lesson(root / "course" / f"{name}.ipynb").cells


def _outdated_sittings(cells: Sequence[Cell]) -> Iterator[str]:
    """Compare the first and last section that each sitting's line names with those below it."""
    starts = [position for position, cell in enumerate(cells) if has_tag(cell, "sitting")]
    for start, end in pairwise([*starts, len(cells)]):
        line = SITTING.search(source_of(cells[start]))
        if not line:
            continue
        headings = [section.heading for section in sections(cells[start:end])]
        numbers = [found[1] for heading in headings if (found := NUMBERED.match(heading))]
        if not numbers:
            yield f"'{line[1]}' has no numbered section"
        elif (line[2], line[3] or line[2]) != (numbers[0], numbers[-1]):
            first, last = numbers[0], numbers[-1]
            span = f"section {first}" if first == last else f"sections {first} to {last}"
            yield f"'{line[1]}' now covers {span}"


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
