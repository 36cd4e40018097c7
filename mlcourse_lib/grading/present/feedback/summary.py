"""A student's feedback in a few lines of plain text, for an LMS's comment column and the report."""

from collections.abc import Iterator

from mlcourse_lib.grading.present.rendering import moment, number
from mlcourse_lib.grading.present.results import CellGrade, Level, class_results
from mlcourse_lib.grading.record.class_grades import ClassGrades, StudentGrade


def comment_texts(grades: ClassGrades) -> dict[str, str]:
    """Returns each graded student's summary. It is plain text: escape it wherever HTML is read."""
    results = class_results(grades)
    return {
        grade.student: summary(grade, results[grade.student], grades.max_score)
        for grade in grades.students
        if grade.student in results
    }


def summary(grade: StudentGrade, results: dict[str, CellGrade], most: float) -> str:
    """Returns a student's total, penalty, lost points and comments, as lines of plain text."""
    settled = sum(mark.score for mark in grade.marks.values() if not mark.awaited)
    so_far = " so far" if grade.score is None else ""
    lines = [f"{number(max(settled - grade.penalty, 0))} / {number(most)}{so_far}."]
    if grade.penalty:
        late = [f"Late penalty: {number(grade.penalty)}."]
        if grade.due and grade.submitted:
            late.append(f"Due {moment(grade.due)}; handed in {moment(grade.submitted)}.")
        lines.append(" ".join([*late, grade.rule]).strip())
    exercises = grade.outcome.exercises if grade.outcome else []
    order = {exercise.cell: place for place, exercise in enumerate(exercises)}
    for key in sorted(results, key=lambda key: (order.get(key, len(order)), key)):
        if results[key].level is not Level.PASSED or results[key].mark.extra:
            lines.append(" ".join(_sentences(results[key])))
    lines += [f"Comment on {key}: {text}" for key, text in sorted(grade.comments.items())]
    return "\n".join(lines)


def _sentences(result: CellGrade) -> Iterator[str]:
    """Yields the sentences that give one cell's score and say why points were lost."""
    mark = result.mark
    yield f"{result.exercise.exercise if result.exercise else mark.cell}:"
    if mark.awaited:
        yield f"{Level.AWAITED}."
        return
    yield f"{number(result.points)} / {number(mark.max_points)}."
    if mark.extra:
        yield f"Extra credit: {number(mark.extra)}."
    if result.level is Level.NOT_ATTEMPTED:
        yield "Not attempted."
    if result.mistake:
        yield result.mistake.diagnosis
    for item, is_ticked in result.items:
        if not is_ticked or item.points < 0:
            yield f"{'Deducted' if is_ticked else 'Missed'}: {item.text.rstrip('.')}."
