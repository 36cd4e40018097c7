"""How a student did on one graded cell. A person's mark comes before the check's verdict."""

from dataclasses import dataclass
from enum import StrEnum

from mlcourse_lib.checks import State
from mlcourse_lib.grading.record.class_grades import StudentGrade
from mlcourse_lib.grading.record.hand_marks import Entry, HandMarks
from mlcourse_lib.grading.record.marks import Mark
from mlcourse_lib.grading.record.outcomes import ExerciseOutcome
from mlcourse_lib.grading.record.rubric_store import Item


class Level(StrEnum):
    PASSED = "passed"
    PARTLY = "partly right"
    WRONG = "not right"
    NOT_ATTEMPTED = "not attempted"
    AWAITED = "awaiting a mark"


@dataclass(frozen=True)
class Result:
    mark: Mark
    exercise: ExerciseOutcome | None
    items: list[tuple[Item, bool]]
    """The rubric items that it was judged by, and whether each was ticked."""
    flagged: bool = False

    @property
    def points(self) -> float:
        """Without extra credit."""
        return self.mark.score - (self.mark.extra or 0)

    @property
    def adjustment(self) -> float:
        ticked = sum(item.points for item, is_ticked in self.items if is_ticked)
        counts_up = any(item.points > 0 for item, _ in self.items)
        return round(self.points - ticked, 4) if counts_up else 0

    @property
    def level(self) -> Level:
        mark, exercise = self.mark, self.exercise
        if mark.awaited:
            return Level.AWAITED
        if mark.by_hand is None and exercise and exercise.state == State.PASSED:
            return Level.PASSED
        if self.points > 0:
            return Level.PASSED if self.points >= mark.max_points else Level.PARTLY
        is_blank = exercise.state == State.NOT_ATTEMPTED if exercise else mark.by_hand is None
        return Level.NOT_ATTEMPTED if is_blank else Level.WRONG

    @property
    def mistake(self) -> ExerciseOutcome | None:
        """The check's diagnosis, unless a person has overruled it."""
        is_wrong = self.exercise and self.exercise.state == State.WRONG
        return self.exercise if is_wrong and self.level in (Level.PARTLY, Level.WRONG) else None


def class_results(hand: HandMarks, students: list[StudentGrade]) -> dict[str, dict[str, Result]]:
    """By student and cell, for those who have points."""
    scored = [standing for standing in students if standing.points is not None]
    ticks, flagged = hand.ticks(), hand.flagged()
    results = {}
    for standing in scored:
        exercises = {e.cell: e for e in standing.outcome.exercises} if standing.outcome else {}
        results[standing.student] = {
            key: Result(
                mark,
                exercises.get(key),
                _judged(hand.rubrics[key].items, Entry.of(standing.student, mark, ticks)),
                mark.id in flagged,
            )
            for key, mark in standing.marks.items()
        }
    return results


def _judged(items: list[Item], entry: Entry) -> list[tuple[Item, bool]]:
    """A deduction, or an alternative that was added while marking, is named only if it applies."""
    if not entry.is_itemised or entry.mark.awaited or not entry.state.mark:
        return []
    has_written = any(item.written for item in items)
    ticked = entry.state.mark.items
    return [
        (item, item.id in ticked)
        for item in items
        if item.id in ticked or (item.points > 0 and (item.written or not has_written))
    ]
