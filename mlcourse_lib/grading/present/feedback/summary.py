"""A student's feedback in a few lines of plain text, for an LMS's comment column and the report."""

from collections.abc import Iterator

from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.present.rendering import moment, number
from mlcourse_lib.grading.present.results import Level, Result, class_results
from mlcourse_lib.grading.record.class_grades import ClassGrades, StudentGrade
from mlcourse_lib.grading.record.hand_marks import HandMarks


def comment_texts(course: Course, standings: ClassGrades) -> dict[str, str]:
    """By student, for those who have points. It is text: escape it wherever HTML is read."""
    with course.gradebook() as gradebook:
        results = class_results(HandMarks(gradebook, standings.name), standings.students)
    return {
        standing.student: summary(standing, results[standing.student], standings.max_score)
        for standing in standings.students
        if standing.student in results
    }


def summary(standing: StudentGrade, results: dict[str, Result], most: float) -> str:
    settled = sum(mark.score for mark in standing.marks.values() if not mark.awaited)
    so_far = " so far" if standing.score is None else ""
    lines = [f"{number(max(settled - standing.penalty, 0))} / {number(most)}{so_far}."]
    if standing.penalty:
        late = [f"Late penalty: {number(standing.penalty)}."]
        if standing.due and standing.submitted:
            late.append(f"Due {moment(standing.due)}; handed in {moment(standing.submitted)}.")
        lines.append(" ".join([*late, standing.rule]).strip())
    order = (
        {e.cell: place for place, e in enumerate(standing.outcome.exercises)}
        if standing.outcome
        else {}
    )
    for key in sorted(results, key=lambda key: (order.get(key, len(order)), key)):
        if results[key].level is not Level.PASSED or results[key].mark.extra:
            lines.append(" ".join(_sentences(results[key])))
    lines += [f"Comment on {key}: {text}" for key, text in sorted(standing.comments.items())]
    return "\n".join(lines)


def _sentences(result: Result) -> Iterator[str]:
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
