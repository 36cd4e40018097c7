"""The sections of a lesson or an assignment, and the core path through them.

A section starts at a markdown cell whose first line is a heading. It ends before the next heading
of the same or a higher level. It is optional if its heading, or that of a section around it, ends
with "(optional)". The core path is every cell outside the optional sections.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

OPTIONAL = "(optional)"
HEADING = re.compile(r"(#{1,6}) +(.+)")

Cell = Mapping[str, Any]
AnyCell = TypeVar("AnyCell", bound=Cell)


@dataclass(frozen=True)
class Section:
    id: str
    """The id of the heading's cell, which stays the same when the heading is reworded."""
    heading: str
    level: int
    optional: bool
    positions: range
    """Where the section's cells, those of its subsections included, stand in the notebook."""


def read_cells(notebook: Path) -> list[dict[str, Any]]:
    """Read the cells of a notebook file, without the cost of importing nbformat."""
    return json.loads(notebook.read_bytes())["cells"]


def source_of(cell: Cell) -> str:
    """The text of a cell, which a notebook file may store as a list of lines."""
    return "".join(cell.get("source") or "")


def has_tag(cell: Cell, tag: str) -> bool:
    return tag in cell["metadata"].get("tags", [])


def sections(cells: Sequence[Cell]) -> list[Section]:
    """List the sections and subsections, in the order of their headings."""
    headings = [
        (position, len(match[1]), match[2].strip())
        for position, cell in enumerate(cells)
        if cell["cell_type"] == "markdown" and (match := HEADING.match(source_of(cell)))
    ]
    found: list[Section] = []
    for start, level, heading in headings:
        ends = (later for later, depth, _ in headings if later > start and depth <= level)
        inside_optional = any(outer.optional and start in outer.positions for outer in found)
        optional = inside_optional or heading.casefold().endswith(OPTIONAL)
        positions = range(start, next(ends, len(cells)))
        found.append(Section(cells[start].get("id", ""), heading, level, optional, positions))
    return found


def core_cells(cells: Sequence[AnyCell]) -> list[AnyCell]:
    """Leave out the optional sections.

    The line that opens a sitting belongs to the section below it.
    """
    skipped = {at for section in sections(cells) if section.optional for at in section.positions}
    return [
        cell
        for at, cell in enumerate(cells)
        if (at + 1 if has_tag(cell, "sitting") else at) not in skipped
    ]
