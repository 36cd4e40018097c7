"""Each question's rubric in the gradebook, and how a change to it affects the marks.

The score that counts is always nbgrader's manual score. Ticked items explain that score only while
they add up to it, so a mark that is changed in Formgrader has no items.
"""

import math
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import count
from typing import Any

import msgspec
from msgspec.structs import replace
from nbgrader.api import Grade, Gradebook
from sqlalchemy import select

from mlcourse_lib.grading.assignment.model import Assignment
from mlcourse_lib.grading.record.mark_scheme import WrittenItem, parse_scheme, scheme_faults
from mlcourse_lib.grading.record.marks import graded_cells, update_review_flag
from mlcourse_lib.grading.record.tables import Provenance, StoredRubric, TickedItems

SAME_ITEM_REWORDED = 0.6


class RubricItem(msgspec.Struct, frozen=True):
    """A rubric item as the gradebook has it, with any edits from the marking page."""

    id: int
    points: float
    text: str
    written: WrittenItem | None = None
    """As the notebook last had it. None for an item that was added on the marking page."""


class Rubric:
    """One question's items. Changing them changes the marks that have them."""

    def __init__(self, gradebook: Gradebook, cell: Any) -> None:
        self._db, self._cell = gradebook.db, cell
        self._stored = self._db.get(StoredRubric, cell.id)
        self.items = msgspec.convert(self._stored.items if self._stored else [], list[RubricItem])

    def score(self, ticked: Sequence[int], adjustment: float) -> float:
        """Adds the ticked items and the adjustment. With ticks, the sum stays within the range."""
        points = sum(item.points for item in self.items if item.id in ticked) + adjustment
        return round(max(0, min(self._cell.max_score, points)) if ticked else points, 4)

    def update_from_scheme(self, written: Sequence[WrittenItem]) -> int:
        """Applies the notebook's mark scheme, keeping page edits. Returns the marks affected."""
        ids, earlier = self._new_ids(), _match_items(written, self.items)
        items = []
        for place, new in enumerate(written):
            item = earlier.get(place) or RubricItem(next(ids), new.points, new.text)
            points = item.points if item.written and item.written.points == new.points else None
            text = item.text if item.written and item.written.text == new.text else new.text
            items.append(RubricItem(item.id, new.points if points is None else points, text, new))
        added = [item for item in self.items if not item.written and item not in earlier.values()]
        is_unjudged = any(new.points > 0 for p, new in enumerate(written) if p not in earlier)
        return self._replace_items(items + added, send_all_back=is_unjudged)

    def edit(self, edits: Sequence[tuple[int | None, float, str]]) -> None:
        """Replaces the items by (id, points, text) from the page. An id of None adds an item."""
        ids, known = self._new_ids(), {item.id: item for item in self.items}
        self._replace_items(
            [
                replace(known[id], points=points, text=text)
                if id in known
                else RubricItem(next(ids), points, text)
                for id, points, text in edits
            ]
        )

    def _new_ids(self) -> "count[int]":
        """Counts up from the first item id that this rubric has never used."""
        return count((self._stored.last_item if self._stored else 0) + 1)

    def _replace_items(self, items: list[RubricItem], send_all_back: bool = False) -> int:
        """Stores new items and rescores the marks. Returns how many changed or await review."""
        if self.items and items and _counts_down(items) != _counts_down(self.items):
            send_all_back = True  # the same ticks would now start from another score
        if items != self.items:
            self._stored = self._stored or StoredRubric(id=self._cell.id, last_item=0)
            self._stored.items, self.items = msgspec.to_builtins(items), items
            self._stored.last_item = max([self._stored.last_item, *(item.id for item in items)])
            self._db.add(self._stored)
        ids, changed = {item.id for item in items}, 0
        total = sum(item.points for item in items if item.points > 0)
        for ticks, grade in self._marks():
            if ticks.score is None or (ticks.adjustment and not ticks.items):
                continue
            provenance = self._db.get(Provenance, grade.id)
            is_sent_back = send_all_back or not ids.issuperset(ticks.items)
            score = None if is_sent_back else self.score(ticks.items, ticks.adjustment)
            if score != ticks.score:
                changed += 1
            grade.manual_score = provenance.marked_score = ticks.score = score
            if is_sent_back:
                grade.needs_manual_grade = True
            elif grade.needs_manual_grade and not ticks.adjustment:
                if math.isclose(total, self._cell.max_score):  # the items moved with the maximum
                    provenance.marked_out_of = self._cell.max_score
                update_review_flag(grade, provenance, self._cell)
        return changed

    def _marks(self) -> Sequence[Any]:
        """Returns (ticked items, Grade) for each mark that Formgrader has not changed since."""
        query = select(TickedItems, Grade).join(Grade, Grade.id == TickedItems.id)
        is_in_force = TickedItems.score.is_not_distinct_from(Grade.manual_score)
        return self._db.execute(query.where(Grade.cell_id == self._cell.id, is_in_force)).all()


def _counts_down(items: Sequence[RubricItem]) -> bool:
    """Whether a rubric has only deductions, so that its marks start from full points."""
    return all(item.points <= 0 for item in items)


def update_rubrics(gradebook: Gradebook, assignment: Assignment) -> list[str]:
    """Updates each rubric from its mark scheme. Lists the scheme's faults and marks affected."""
    cells, notes = graded_cells(gradebook, assignment.name), []
    for slot in (slot for slot in assignment.slots if slot.is_manual and slot.key in cells):
        items = parse_scheme(slot.solution).items
        if changed := Rubric(gradebook, cells[slot.key]).update_from_scheme(items):
            notes.append(f"The rubric of `{slot.key}` has changed. Marks affected: {changed}.")
        notes += [f"`{slot.key}`: {f}" for f in scheme_faults(slot.solution, slot.points or 0)]
    gradebook.db.commit()
    return notes


def _match_items(
    written: Sequence[WrittenItem], items: Sequence[RubricItem]
) -> dict[int, RubricItem]:
    """Maps the position of each item in the mark scheme to the stored item that it edits."""

    def likeness(new: WrittenItem, item: RubricItem) -> float:
        """Scores how alike two items are: 3 for one text, 2 for one guide, else from 0 to 1."""
        old = item.written or WrittenItem(item.points, item.text)
        if new.text in (old.text, item.text):
            return 3
        if new.guide and new.guide == old.guide:
            return 2
        words = (f"{each.text} {each.guide}".split() for each in (new, old))
        return SequenceMatcher(None, next(words), next(words), autojunk=False).ratio()

    pairs = [(likeness(new, item), p, item) for p, new in enumerate(written) for item in items]
    matched: dict[int, RubricItem] = {}
    for score, place, item in sorted(pairs, key=lambda pair: -pair[0]):
        if score >= SAME_ITEM_REWORDED and place not in matched and item not in matched.values():
            matched[place] = item
    return matched
