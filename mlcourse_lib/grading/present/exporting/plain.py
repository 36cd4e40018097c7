"""Grades as a CSV of our own. A student with no final score gets an empty cell, never a 0."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.course import Course, migrated
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.record.class_grades import ClassGrades, Status, read_class_grades

HEADER = (
    *("assignment", "student_id", "name", "email", "duedate", "timestamp"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status", "note"),
)


def final_grades(course: Course, name: str) -> ClassGrades:
    """Reads the class's grades. Refuses penalties while term.toml has a line that cannot apply."""
    grades = read_class_grades(course, name)
    if grades.deadline_problems and any(s.penalty for s in grades.students):
        raise CourseError("\n".join(grades.deadline_problems))
    return grades


def format_points(number: float | None) -> str:
    """Formats a score with at most two decimals, or None as ""."""
    return "" if number is None else f"{round(number, 2):.10g}"


def as_text(value: str) -> str:
    """Puts a quote before text that a spreadsheet would otherwise run as a formula."""
    return f"'{value}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


def plain_csv(assignments: Iterable[ClassGrades]) -> bytes:
    """Returns a CSV with a row for each student and assignment: times, scores and status."""
    rows: list[Sequence[str]] = [HEADER]
    for grades in assignments:
        for grade in grades.students:
            person, final = grade.person, grade.score is not None
            texts = (grades.name, grade.student, person.name, person.email)
            times = (grade.due, grade.submitted)
            scores = (grade.points, grade.penalty, grade.score)
            rows.append(
                [
                    *map(as_text, texts),
                    *(time.isoformat(" ", "seconds") if time else "" for time in times),
                    *(format_points(score) if final else "" for score in scores),
                    format_points(grades.max_score),
                    grade.status,
                    as_text(grade.reason or grade.lateness),
                ]
            )
    return _csv(rows)


def term_csv(assignments: list[ClassGrades]) -> bytes:
    """Returns a CSV with a row for each student, and a note on why any of its scores is empty."""
    by_name = {a.name: {s.person.id: s for s in a.students} for a in assignments}
    people = {s.person.id: s.person for a in assignments for s in a.students}
    rows = [["student_id", "name", "email", *map(as_text, by_name), "note"]]
    for person in sorted(people.values(), key=lambda p: ((p.name or p.id).casefold(), p.id)):
        own = {name: grades.get(person.id) for name, grades in by_name.items()}
        statuses = {name: s.status if s else Status.MISSING for name, s in own.items()}
        note = "; ".join(f"{n}: {status}" for n, status in statuses.items() if status != "graded")
        scores = [format_points(grade.score if grade else None) for grade in own.values()]
        rows.append([*map(as_text, (person.id, person.name, person.email)), *scores, as_text(note)])
    return _csv(rows)


def _csv(rows: Iterable[Sequence[str]]) -> bytes:
    """Encodes rows as a CSV file that Excel opens correctly."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


class GradesPlugin(ExportPlugin):
    """Gives `nbgrader export` the same file as `mlcourse export`."""

    def export(self, gradebook: Gradebook) -> None:
        """Writes the chosen assignments' and students' grades to the file given as `--to`."""
        course = migrated(Course(self.config))
        names = self.assignment or [assignment.name for assignment in gradebook.assignments]
        assignments = [final_grades(course, str(name)) for name in names]
        if wanted := set(map(str, self.student)):
            for grades in assignments:
                grades.students[:] = [s for s in grades.students if s.student in wanted]
        path = Path(self.to or "grades.csv")
        self.log.info("Exporting grades to %s", path)
        write_whole(path, plain_csv(assignments))
