"""Merges a corrected notebook with the student's answers, edits and added cells."""

import json
import re
from collections import Counter, defaultdict
from itertools import count
from textwrap import indent
from typing import Any

from mlcourse_lib.grading.assignment.code import functions_in
from mlcourse_lib.grading.assignment.model import Slot, flags_of, released_notebook
from mlcourse_lib.grading.intake.rebuilding.matching import best_copy, identify
from mlcourse_lib.grading.intake.rebuilding.reading import HandedCell, read_cells
from mlcourse_lib.grading.limits import Ungradable
from mlcourse_lib.outline import source_of
from mlcourse_lib.publish.materials.edition import notebook_bytes
from mlcourse_lib.publish.materials.stamps import STAMP, Cell, id_of, place_digest, text_digest

# The course names its cells with words. Editors make up random ids.
COURSES_ID = re.compile(r"(?![0-9a-f]{8}$)[a-z][a-z0-9_]*")
COURSES_METADATA = ("nbgrader", "tags", "deletable", "editable", "jupyter", "id", STAMP)


class Unreadable(Exception):
    """The student's file is not a notebook."""


def merge(path: str, mine: bytes, new: bytes) -> tuple[bytes, list[str]]:
    """Merge `new` into the student's notebook, and list what was done.

    The result is `mine` itself if nothing was corrected and no graded cell was deleted.
    """
    given = json.loads(new)
    try:
        notebook = json.loads(mine)
        for part in (notebook, *notebook["cells"]):
            part["metadata"] = dict(part.get("metadata") or {})
        merging = _Merging(path, notebook, given)
        if notebook["metadata"].get(STAMP) == given["metadata"][STAMP] and not merging.put_back:
            return mine, []
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, Ungradable):
        raise Unreadable from None
    kernel = {key: value for key, value in notebook["metadata"].items() if key == "kernelspec"}
    metadata = notebook["metadata"] | given["metadata"] | kernel
    return notebook_bytes(given | {"cells": merging.cells, "metadata": metadata}), merging.notes


class _Merging:
    """One merge. `cells` is the result, and `notes` describes it for the student."""

    def __init__(self, path: str, notebook: dict[str, Any], given: dict[str, Any]) -> None:
        self._path, mine, new = path, notebook["cells"], given["cells"]
        handed = read_cells(path, json.dumps(notebook).encode())
        self._as_released = [cell for cell, h in zip(mine, handed, strict=True) if h.is_as_released]
        self._is_bare_lesson = path.startswith("course/") and STAMP not in notebook["metadata"]
        self._done: Counter[str] = Counter()
        self._remarks: list[str] = []
        self.put_back: list[str] = []
        """The ids of the graded cells that the student's notebook lacked."""

        places = _places(released_notebook("", given).slots, handed)
        counterparts = {place: mine[number] for number, place in places.items()}
        following, place = defaultdict(list), -1
        for number, cell in enumerate(mine):
            if number in places:
                place = places[number]
            elif self._is_as_given(cell):
                self._done["removed"] += 1
            else:
                following[place].append(self._keep(cell))
        self.cells: list[Cell] = following[-1]
        for place, cell in enumerate(new):
            self.cells += self._combine(counterparts.get(place), cell) + following[place]
        taken = {cell["id"] for cell in new}
        for cell in self.cells:
            if STAMP not in cell["metadata"]:
                ids = (f"yours-{number}" for number in count(len(taken)))
                if cell["id"] in taken or not re.fullmatch(r"[\w-]{1,64}", cell["id"], re.ASCII):
                    cell["id"] = next(name for name in ids if name not in taken)
                taken.add(cell["id"])

    @property
    def notes(self) -> list[str]:
        """The lines that tell the student what the merge did."""
        kinds = ("corrected", "new", "removed", "of yours kept")
        tally = ", ".join(f"{self._done[kind]} {kind}" for kind in kinds if self._done[kind])
        return [f"cells: {tally}" if tally else "only the cells' settings", *self._remarks]

    def _is_as_given(self, cell: Cell) -> bool:
        """Whether it is the course's cell, with nothing of the student's in it."""
        metadata = cell["metadata"]
        if STAMP in metadata:
            fresh = {"place": place_digest(self._path, cell), "text": text_digest(cell)}
            return metadata[STAMP] == fresh
        if "checksum" in metadata.get("nbgrader", {}):
            is_own_place = id_of(cell) == metadata["nbgrader"].get("grade_id")
            return is_own_place and any(cell is other for other in self._as_released)
        if self._is_bare_lesson and COURSES_ID.fullmatch(id_of(cell)):
            self._remarks = [
                "This copy did not record what you were given. If you had edited one of the "
                "lesson's own cells, take that from the saved copy."
            ]
            return not _is_for_an_answer(cell)
        return False

    def _combine(self, mine: Cell | None, new: Cell) -> list[Cell]:
        """Choose the cells that stand in one place: the student's version, the new one, or both."""
        is_check = flags_of(new).get("grade") and not _is_for_an_answer(new)
        if mine is None or (is_check and not source_of(mine).strip()):
            if flags_of(new).get("grade"):
                self.put_back.append(new["id"])
            self._done["new"] += 1
            return [new]
        if text_digest(mine) != text_digest(new):
            is_answer = _is_for_an_answer(new)
            may_be_an_answer = is_answer and not mine["metadata"]
            if not may_be_an_answer and self._is_as_given(mine):
                self._done["corrected"] += 1
                return [new]
            if _was_corrected(mine, new) and not is_answer:
                self._done["corrected"] += 1
                self._remarks.append(f"`{new['id']}` was corrected. Your version is just above it.")
                return [self._keep(mine), new]
            if _was_corrected(mine, new):
                self._remarks.append(
                    f"Your answer in `{new['id']}` is kept. Its starting point is now:\n"
                    + indent(source_of(new), "    ")
                )
            self._done["of yours kept"] += 1
        return [mine | {"id": new["id"], "metadata": _own_metadata(mine) | new["metadata"]}]

    def _keep(self, cell: Cell) -> Cell:
        """Turn a cell into one that the student added, without the course's metadata."""
        self._done["of yours kept"] += 1
        own = _own_metadata(cell)
        if not {STAMP, "nbgrader"} & set(cell["metadata"]):
            own = cell["metadata"]
        return cell | {"id": str(id_of(cell)), "metadata": own}


def _is_for_an_answer(cell: Cell) -> bool:
    """Whether students are meant to write in this cell."""
    metadata = cell["metadata"]
    return metadata.get("nbgrader", {}).get("solution") or "your-turn" in metadata.get("tags", [])


def _was_corrected(mine: Cell, new: Cell) -> bool:
    """Whether the course's text has changed since the student got it, or may have."""
    for record, key in ((STAMP, "text"), ("nbgrader", "checksum")):
        if before := mine["metadata"].get(record, {}).get(key):
            return before != new["metadata"].get(record, {}).get(key)
    return True


def _own_metadata(cell: Cell) -> dict[str, Any]:
    """Return a cell's metadata without the keys that the course sets."""
    return {key: value for key, value in cell["metadata"].items() if key not in COURSES_METADATA}


def _places(slots: list[Slot], cells: list[HandedCell]) -> dict[int, int]:
    """Map the position of each of the student's cells to that of the new cell that it matches."""
    copies = defaultdict(list)
    for cell, slot in zip(cells, identify(slots, cells), strict=True):
        copies[slot].append(cell)
    chosen = {slot: best_copy(slot, copies[slot]) for slot in slots if copies[slot]}
    # An answer whose cell has lost its id is known by its function. A stub must not overrule it.
    for slot in slots:
        if slot not in chosen and slot.functions and flags_of(slot.cell):
            free = [c for c in copies[None] if c.is_code and c not in chosen.values()]
            if defining := [c for c in free if slot.functions <= functions_in(c.source)]:
                chosen[slot] = defining[-1]
    return {cells.index(cell): slots.index(slot) for slot, cell in chosen.items()}
