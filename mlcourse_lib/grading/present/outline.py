"""An assignment as a reader meets it: each graded cell with what leads up to it."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from markupsafe import Markup

from mlcourse_lib.grading.assignment.model import Assignment, Kind, Slot
from mlcourse_lib.grading.present.pictures import data_address, picture_finder
from mlcourse_lib.grading.present.text.authored import to_html

POINTS_IN_HEADING = re.compile(r" \([\d.]+ points?\b[^)]*\)")


@dataclass(eq=False)
class Part:
    """One exercise or question: a graded cell, with the cells that lead up to it."""

    notebook: str
    slots: list[Slot]
    """From its heading to the graded cell, which is the last."""
    payoffs: list[Slot] = field(default_factory=list)
    """The cells that draw the figures for it."""
    files: dict[str, bytes] = field(default_factory=dict, repr=False)

    @property
    def graded(self) -> Slot:
        """The cell that carries this part's points."""
        return self.slots[-1]

    @property
    def key(self) -> str:
        """The graded cell's key."""
        return self.graded.key

    @property
    def points(self) -> float:
        """The most points that this part can earn."""
        return self.graded.points or 0

    @property
    def answers(self) -> list[Slot]:
        """The cells of this part that students fill in."""
        return [slot for slot in self.slots if slot.is_students]

    @cached_property
    def title(self) -> str:
        """The part's heading without its points, or its key if it has no heading."""
        heading = _heading(self.slots[0])
        return POINTS_IN_HEADING.sub("", heading.lstrip("# ")) if heading else self.key

    @cached_property
    def statement(self) -> Markup:
        """The question's text as HTML, as students got it, so with no mark scheme."""
        html = Markup()
        for slot in self.slots:
            if slot.kind is Kind.TEXT:
                text = slot.released.removeprefix(_heading(slot))
                html += to_html(text, picture_finder(slot.cell, self.files, data_address))
            elif slot.kind is Kind.GIVEN and slot is self.graded:
                html += Markup("<pre>{}</pre>").format(slot.released)
        return html


def outline(assignment: Assignment) -> list[Part]:
    """Splits an assignment into parts, one for each graded cell."""
    parts: list[Part] = []
    for notebook in assignment.notebooks:
        slots: list[Slot] = []
        payoffs: list[Slot] = []
        for slot in notebook.slots:
            has_answer = any(earlier.is_students for earlier in slots)
            slots = [slot] if _heading(slot) and not has_answer else [*slots, slot]
            if slot.kind is Kind.PAYOFF:
                payoffs.append(slot)
            if slot.points is not None:
                shown = list(payoffs) if slot.is_manual else []
                parts.append(Part(notebook.name, slots, shown, assignment.files))
                slots = []
    return parts


def _heading(slot: Slot) -> str:
    """Returns the markdown heading that a text cell starts with, or ""."""
    line = slot.released.partition("\n")[0]
    return line if slot.kind is Kind.TEXT and line.startswith("#") else ""
