"""How a student did on one graded cell. A person's mark takes the place of the check's verdict."""

from dataclasses import dataclass
from enum import StrEnum

from mlcourse_lib.checks import State
from mlcourse_lib.grading.record.class_grades import ClassGrades
from mlcourse_lib.grading.record.marks import Mark
from mlcourse_lib.grading.record.outcomes import ExerciseOutcome
from mlcourse_lib.grading.record.rubrics import RubricItem


class Level(StrEnum):
    """How well a student did on one cell, in the words that the pages show."""

    PASSED = "passed"
    PARTLY = "partly right"
    WRONG = "not right"
    NOT_ATTEMPTED = "not attempted"
    AWAITED = "awaiting a mark"


@dataclass(frozen=True)
class CellGrade:
    """One student's mark on one cell, with the check's verdict or the rubric items."""

    mark: Mark
    exercise: ExerciseOutcome | None
    items: list[tuple[RubricItem, bool]]
    """The rubric items that it was judged by, and whether each was ticked."""

    @property
    def points(self) -> float:
        """The cell's score without extra credit."""
        return self.mark.score - (self.mark.extra or 0)

    @property
    def adjustment(self) -> float:
        """What the marker added to the ticked items. It is 0 for a rubric of deductions alone."""
        given = self.mark.state.mark
        return given.adjustment if given and any(item.points > 0 for item, _ in self.items) else 0

    @property
    def level(self) -> Level:
        """Whether the cell is passed, partly right, wrong, not attempted, or awaits a mark."""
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
        """The check's verdict if the answer is wrong and no person has given it full points."""
        is_wrong = self.exercise and self.exercise.state == State.WRONG
        return self.exercise if is_wrong and self.level in (Level.PARTLY, Level.WRONG) else None


def class_results(grades: ClassGrades) -> dict[str, dict[str, CellGrade]]:
    """Joins each mark with its verdict and rubric items, by student and cell, for graded work."""
    results = {}
    for grade in grades.students:
        if grade.outcome and grade.points is not None:
            exercises = {exercise.cell: exercise for exercise in grade.outcome.exercises}
            results[grade.student] = {
                key: CellGrade(mark, exercises.get(key), _items_to_show(grades.rubrics[key], mark))
                for key, mark in grade.marks.items()
            }
    return results


def _items_to_show(items: list[RubricItem], mark: Mark) -> list[tuple[RubricItem, bool]]:
    """Returns the rubric items that a student sees for a mark, each with whether it is ticked.

    A deduction, or an alternative that was added while marking, is included only if it is ticked.
    """
    if not mark.is_itemised or mark.awaited or not mark.state.mark:
        return []
    has_written = any(item.written for item in items)
    ticked = mark.state.mark.items
    return [
        (item, item.id in ticked)
        for item in items
        if item.id in ticked or (item.points > 0 and (item.written or not has_written))
    ]
