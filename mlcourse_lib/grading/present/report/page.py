"""Writes grading/reports/NAME.html. It has no script, so JupyterLab shows all of it untrusted."""

import os
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple
from urllib.parse import quote

from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.present.feedback.summary import comment_texts
from mlcourse_lib.grading.present.outline import outline
from mlcourse_lib.grading.present.rendering import environment
from mlcourse_lib.grading.present.report import tallies
from mlcourse_lib.grading.present.report.pairs import similar_pairs
from mlcourse_lib.grading.present.results import class_results
from mlcourse_lib.grading.record.class_grades import ClassGrades, Status, StudentGrade


class Column(NamedTuple):
    """A column of the report's table of students. A number is aligned right, and None is blank."""

    title: str
    value: Callable[[StudentGrade], str | float | None]
    is_number: bool = False


COLUMNS = [
    Column("Name", lambda grade: grade.name),
    Column("Id", lambda grade: grade.student),
    Column("Status", lambda grade: grade.status),
    Column("Points", lambda grade: grade.points, is_number=True),
    Column("Penalty", lambda grade: grade.penalty or None, is_number=True),
    Column("Final", lambda grade: grade.score, is_number=True),
]


def report_path(course: Course, name: str) -> Path:
    """Returns the path of an assignment's class report."""
    return course.root / "grading" / "reports" / f"{name}.html"


def write_report(course: Course, grades: ClassGrades) -> Path:
    """Writes the class report for these grades, and returns its path."""
    name, students = grades.name, grades.students
    path, assignment = report_path(course, name), grades.assignment
    parts = outline(assignment)
    results = class_results(grades)
    scored = [s for s in students if s.student in results]
    points = [s.points or 0 for s in scored]
    pages = {s.student: course.feedback(s.student, name) for s in students if s.outcome}
    mistakes = tallies.common_mistakes(results)
    template = environment().get_template("report/report.html.j2")
    html = template.render(
        grades=grades,
        Status=Status,
        people={s.student: (number, s) for number, s in enumerate(students)},
        summaries=comment_texts(grades),
        pages={
            student: (quote(_relative(path.parent, page)), _relative(course.root, page))
            for student, page in pages.items()
            if page.exists()
        },
        columns=[(column, _ranks(students, column)) for column in COLUMNS],
        scored=scored,
        mean=fmean(points) if points else None,
        median=median(points) if points else None,
        bands=tallies.score_bands(points, grades.max_score),
        exercises=tallies.exercise_levels(results, parts),
        mistakes=mistakes,
        sections=tallies.sections_to_revisit(mistakes),
        spreads=[spread for part in parts for spread in tallies.challenge_spreads(results, part)],
        questions=[
            tallies.question_tally(results, part, grades.rubrics[part.key])
            for part in parts
            if part.graded.is_manual and part.key in grades.rubrics
        ],
        pairs=similar_pairs(course, assignment, parts, scored),
        low=list(tallies.low_scores(results).items()),
        flagged=[s for s in scored if any(mark.state.flagged for mark in s.marks.values())],
        noted=[s for s in students if s.notes],
        late=[s for s in scored if s.lateness],
        untimed=[s for s in scored if s.due and not s.submitted and not s.lateness],
        repaired=[s for s in scored if s.outcome and s.outcome.repairs],
    )
    write_whole(path, html.encode())
    return path


def _ranks(students: list[StudentGrade], column: Column) -> dict[str, int]:
    """Returns each student's position when the table is sorted by a column, with blanks last."""

    def order(grade: StudentGrade) -> Any:
        """Returns a sort key that orders text without case, and numeric ids as numbers."""
        value = column.value(grade)
        if isinstance(value, str):
            return False, len(value) if value.isdigit() else 0, value.casefold()
        return value is None, value

    return {grade.student: rank for rank, grade in enumerate(sorted(students, key=order))}


def _relative(folder: Path, page: Path) -> str:
    """Returns the path of `page` relative to `folder`, with forward slashes."""
    return Path(os.path.relpath(page, folder)).as_posix()
