"""What one student wrote and drew, read from their autograded notebooks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
from markupsafe import Markup

from mlcourse_lib.grading.assignment.model import Assignment, Slot, flags_of
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.intake.rebuilding.submission import EXCHANGE_FILES
from mlcourse_lib.grading.present.outline import Part
from mlcourse_lib.grading.present.pictures import Address, bundled, picture_finder
from mlcourse_lib.grading.present.text.typed import typed_html

Cell = dict[str, Any]


def source(cell: Cell) -> str:
    return "".join(cell.get("source", ""))


def is_code(cell: Cell) -> bool:
    return cell.get("cell_type") == "code"


def pictures_in(outputs: Iterable[dict[str, Any]], address: Address) -> list[str]:
    return [found for output in outputs for found in bundled(output.get("data", {}), address)]


class Work:
    def __init__(
        self, course: Course, assignment: Assignment, parts: Sequence[Part], student: str
    ) -> None:
        self._assignment = assignment
        self._folder = course.autograded(student, assignment.name).parent
        self._cells: dict[str, Cell] = {}
        self._added: dict[Part | None, list[Cell]] = defaultdict(list)
        self.own: list[Cell] = []
        """Their answers and the cells that they added, in order."""
        self.is_whole = True
        owners = {slot.key: part for part in parts for slot in part.slots}
        for notebook in assignment.notebooks:
            try:
                content = course.autograded(student, assignment.name, notebook.name).read_bytes()
                cells = msgspec.json.decode(content)["cells"]
            except (FileNotFoundError, msgspec.DecodeError):
                self.is_whole = False
                continue
            slots, part = {slot.id: slot for slot in notebook.slots}, None
            for cell in cells:
                slot = slots.get(flags_of(cell).get("grade_id", cell["id"]))
                if slot:
                    self._cells[slot.key], part = cell, owners.get(slot.key)
                elif source(cell).strip():
                    self._added[part].append(cell)
                if slot.is_students if slot else source(cell).strip():
                    self.own.append(cell)

    def cell(self, slot: Slot) -> Cell:
        return self._cells.get(slot.key, {})

    @property
    def added(self) -> list[Cell]:
        return [cell for cells in self._added.values() for cell in cells]

    def answer(self, part: Part) -> list[Cell]:
        """The part's own cells, and for a person to mark, those that were added among them."""
        cells = [self.cell(slot) for slot in part.answers]
        cells += self._added.get(part, []) if part.graded.is_manual else []
        wanted = set(map(id, cells))
        return [cell for cell in self.own if id(cell) in wanted]

    @cached_property
    def files(self) -> dict[str, Path]:
        """What they handed in beside their notebooks."""
        assignment = self._assignment
        given = {*assignment.files, *EXCHANGE_FILES} - set(assignment.editable)
        paths = {
            path.relative_to(self._folder).as_posix(): path
            for path in sorted(self._folder.rglob("*"))
            if path.is_file() and not path.is_symlink() and path.suffix != ".ipynb"
        }
        return {name: path for name, path in paths.items() if name not in given}

    def prose(self, cell: Cell, address: Address) -> Markup:
        def find(name: str) -> str | None:
            return picture_finder(cell, self.files, address)(name)

        return typed_html(source(cell), find)
