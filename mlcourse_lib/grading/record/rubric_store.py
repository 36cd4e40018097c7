"""The rubric in force for each question, and the items behind each mark.

The score that counts is always nbgrader's manual score. Items explain it only while they add up to
it, so a mark that is changed in Formgrader simply has none.
"""

import math
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import count
from typing import Any

import msgspec
from msgspec.structs import replace
from nbgrader import api
from nbgrader.api import Grade, Gradebook
from sqlalchemy import JSON, Column, Float, Integer, String, select

from mlcourse_lib.grading.assignment.model import Assignment
from mlcourse_lib.grading.record.gradebook import graded_cells
from mlcourse_lib.grading.record.marks import Provenance, after_change
from mlcourse_lib.grading.record.rubric import WrittenItem, parse_scheme

SAME_ITEM_REWORDED = 0.6


class Item(msgspec.Struct, frozen=True):
    id: int
    points: float
    text: str
    written: WrittenItem | None = None
    """As the notebook last had it. None for an item that was added on the marking page."""


class StoredRubric(api.Base):
    __tablename__ = "mlcourse_rubric"
    id: Any = Column(String(32), primary_key=True)  # the cell's
    items: Any = Column(JSON(), nullable=False)
    last_item: Any = Column(Integer(), nullable=False)  # a removed item's id is never used again


class Ticks(api.Base):
    __tablename__ = "mlcourse_ticks"
    id: Any = Column(String(32), primary_key=True)  # the Grade's
    items: Any = Column(JSON(), nullable=False)
    adjustment: Any = Column(Float(), nullable=False)
    score: Any = Column(Float())  # None once a change to the rubric has sent the mark back


class Rubric:
    """One question's items. Changing them changes the marks that have them."""

    def __init__(self, gradebook: Gradebook, cell: Any) -> None:
        self._db, self._cell = gradebook.db, cell
        self._stored = self._db.get(StoredRubric, cell.id)
        self.items = msgspec.convert(self._stored.items if self._stored else [], list[Item])

    def score(self, ticked: Sequence[int], adjustment: float) -> float:
        points = sum(item.points for item in self.items if item.id in ticked) + adjustment
        return round(max(0, min(self._cell.max_score, points)) if ticked else points, 4)

    def follow(self, written: Sequence[WrittenItem]) -> int:
        """Takes over what the author has changed in the notebook, and keeps the page's edits."""
        ids, earlier = self._new_ids(), _match(written, self.items)
        items = []
        for place, new in enumerate(written):
            item = earlier.get(place) or Item(next(ids), new.points, new.text)
            points = item.points if item.written and item.written.points == new.points else None
            text = item.text if item.written and item.written.text == new.text else new.text
            items.append(Item(item.id, new.points if points is None else points, text, new))
        added = [item for item in self.items if not item.written and item not in earlier.values()]
        is_unjudged = any(new.points > 0 for p, new in enumerate(written) if p not in earlier)
        return self._change(items + added, send_all_back=is_unjudged)

    def edit(self, edits: Sequence[tuple[int | None, float, str]]) -> None:
        ids, known = self._new_ids(), {item.id: item for item in self.items}
        self._change(
            [
                replace(known[id], points=points, text=text)
                if id in known
                else Item(next(ids), points, text)
                for id, points, text in edits
            ]
        )

    def _new_ids(self) -> "count[int]":
        return count((self._stored.last_item if self._stored else 0) + 1)

    def _change(self, items: list[Item], send_all_back: bool = False) -> int:
        """Scores every mark afresh. Returns how many changed, or must be given again."""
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
            changed += score != ticks.score
            grade.manual_score = provenance.marked_score = ticks.score = score
            if is_sent_back:
                grade.needs_manual_grade = True
            elif grade.needs_manual_grade and not ticks.adjustment:
                if math.isclose(total, self._cell.max_score):  # the items moved with the maximum
                    provenance.marked_out_of = self._cell.max_score
                after_change(grade, provenance, self._cell)
        return changed

    def _marks(self) -> Sequence[Any]:
        query = select(Ticks, Grade).join(Grade, Grade.id == Ticks.id)
        is_in_force = Ticks.score.is_not_distinct_from(Grade.manual_score)
        return self._db.execute(query.where(Grade.cell_id == self._cell.id, is_in_force)).all()


def follow_schemes(gradebook: Gradebook, assignment: Assignment) -> list[str]:
    """Brings the rubrics into line with the notebooks, and says what that did to the marks."""
    cells, notes = graded_cells(gradebook, assignment.name), []
    for slot in (slot for slot in assignment.slots if slot.is_manual and slot.key in cells):
        items = parse_scheme(slot.solution).items
        if changed := Rubric(gradebook, cells[slot.key]).follow(items):
            notes.append(f"The rubric of `{slot.key}` has changed. Marks affected: {changed}.")
    gradebook.db.commit()
    return notes


def _match(written: Sequence[WrittenItem], items: Sequence[Item]) -> dict[int, Item]:
    """By its place in the notebook, the item that each written one continues."""

    def likeness(new: WrittenItem, item: Item) -> float:
        old = item.written or WrittenItem(item.points, item.text)
        if new.text in (old.text, item.text):
            return 3
        if new.guide and new.guide == old.guide:
            return 2
        words = (f"{each.text} {each.guide}".split() for each in (new, old))
        return SequenceMatcher(None, next(words), next(words), autojunk=False).ratio()

    pairs = [(likeness(new, item), p, item) for p, new in enumerate(written) for item in items]
    matched: dict[int, Item] = {}
    for score, place, item in sorted(pairs, key=lambda pair: -pair[0]):
        if score >= SAME_ITEM_REWORDED and place not in matched and item not in matched.values():
            matched[place] = item
    return matched
