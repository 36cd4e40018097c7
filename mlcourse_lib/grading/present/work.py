"""What one student wrote, saved and attached, read from their autograded folder."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
from markupsafe import Markup

from mlcourse_lib.grading.assignment.model import Assignment, Slot, flags_of
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.intake.rebuilding.submission import EXCHANGE_FILES
from mlcourse_lib.grading.present.outline import Part
from mlcourse_lib.grading.present.pictures import Address, picture_address, picture_finder
from mlcourse_lib.grading.present.text.safety import clean
from mlcourse_lib.grading.present.text.typed import typed_html
from mlcourse_lib.grading.run.outputs import SAVED, outputs_for_student
from mlcourse_lib.outline import source_of

Cell = dict[str, Any]
NEEDS_SCRIPT = "[This output needs a script, so it is not shown.]"
TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


@dataclass(frozen=True)
class RenderedCell:
    """One of a student's cells, ready for a template: either prose, or code with its outputs."""

    prose: Markup = field(default_factory=Markup)
    code: str = ""
    outputs: list[tuple[str, str]] = field(default_factory=list)
    """Each is ("picture", its address), ("html", safe HTML) or ("text", plain text)."""
    is_saved: bool = True
    """False if the student saved no output, so that the outputs are from the grading run."""
    errors: list[str] = field(default_factory=list)
    """The tracebacks of the grading run."""


def is_code(cell: Cell) -> bool:
    """Whether this is a code cell."""
    return cell.get("cell_type") == "code"


class StudentWork:
    """One student's cells, grouped by the parts of the assignment, and their other files."""

    def __init__(
        self, course: Course, assignment: Assignment, parts: Sequence[Part], student: str
    ) -> None:
        self._assignment = assignment
        self._folder = course.autograded(student, assignment.name).parent
        self._cells: dict[str, Cell] = {}
        self._added_in: dict[Part | None, list[Cell]] = defaultdict(list)
        self.own: list[Cell] = []
        """Their answers and the cells that they added, in order."""
        self.added: list[Cell] = []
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
                elif source_of(cell).strip():
                    self._added_in[part].append(cell)
                    self.added.append(cell)
                if slot.is_students if slot else source_of(cell).strip():
                    self.own.append(cell)

    def cell(self, slot: Slot) -> Cell:
        """Returns the student's version of one of the assignment's cells, or {} if it is lost."""
        return self._cells.get(slot.key, {})

    def answer(self, part: Part) -> list[Cell]:
        """Returns a part's answer cells. If a person marks it, cells added within it count too."""
        cells = [self.cell(slot) for slot in part.answers]
        if part.graded.is_manual:
            cells += self._added_in.get(part, [])
        wanted = set(map(id, cells))
        return [cell for cell in self.own if id(cell) in wanted]

    @cached_property
    def files(self) -> dict[str, Path]:
        """The files that the student handed in beside their notebooks, by relative name."""
        assignment = self._assignment
        given = {*assignment.files, *EXCHANGE_FILES} - set(assignment.editable)
        paths = {
            path.relative_to(self._folder).as_posix(): path
            for path in sorted(self._folder.rglob("*"))
            if path.is_file() and not path.is_symlink() and path.suffix != ".ipynb"
        }
        return {name: path for name, path in paths.items() if name not in given}

    def render(self, cell: Cell, address: Address) -> RenderedCell:
        """Renders a cell with the outputs that the student saved, or else the grading run's."""
        if not is_code(cell):
            find_picture = picture_finder(cell, self.files, address)
            return RenderedCell(prose=typed_html(source_of(cell), find_picture))
        saved, ran = cell["metadata"].get(SAVED), outputs_for_student(cell)
        errors = ["\n".join(output["traceback"]) for output in ran if "traceback" in output]
        bundles = saved or [o.get("data") or {"text/plain": o.get("text", "")} for o in ran]
        outputs = []
        for bundle in bundles:
            if picture := picture_address(bundle, address):
                outputs.append(("picture", picture))
            elif "text/html" in bundle:
                html = clean("".join(bundle["text/html"]))
                is_empty = not (html.striptags() or "<img" in html)
                outputs.append(("text", NEEDS_SCRIPT) if is_empty else ("html", html))
            elif text := "".join(bundle.get("text/plain", "")):
                outputs.append(("text", TERMINAL_COLOUR.sub("", text)))
        return RenderedCell(
            code=source_of(cell), outputs=outputs, is_saved=bool(saved), errors=errors
        )
