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


def final_standings(course: Course, name: str) -> ClassGrades:
    """Refuses to give out a penalty while a mistyped extension may have been meant to lift it."""
    standings = read_class_grades(course, name)
    if standings.deadline_problems and any(s.penalty for s in standings.students):
        raise CourseError("\n".join(standings.deadline_problems))
    return standings


def spell(number: float | None) -> str:
    return "" if number is None else f"{round(number, 2):.10g}"


def as_text(value: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{value}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


def plain_csv(assignments: Iterable[ClassGrades]) -> bytes:
    rows: list[Sequence[str]] = [HEADER]
    for standings in assignments:
        for standing in standings.students:
            person, final = standing.person, standing.score is not None
            texts = (standings.name, standing.student, person.name, person.email)
            times = (standing.due, standing.submitted)
            scores = (standing.points, standing.penalty, standing.score)
            rows.append(
                [
                    *map(as_text, texts),
                    *(time.isoformat(" ", "seconds") if time else "" for time in times),
                    *(spell(score) if final else "" for score in scores),
                    spell(standings.max_score),
                    standing.status,
                    as_text(standing.reason or standing.lateness),
                ]
            )
    return _csv(rows)


def term_csv(assignments: list[ClassGrades]) -> bytes:
    """One row for each student. The note says why each empty cell is empty."""
    by_name = {a.name: {s.person.id: s for s in a.students} for a in assignments}
    people = {s.person.id: s.person for a in assignments for s in a.students}
    rows = [["student_id", "name", "email", *map(as_text, by_name), "note"]]
    for person in sorted(people.values(), key=lambda p: ((p.name or p.id).casefold(), p.id)):
        own = {name: standings.get(person.id) for name, standings in by_name.items()}
        statuses = {name: s.status if s else Status.MISSING for name, s in own.items()}
        note = "; ".join(f"{n}: {status}" for n, status in statuses.items() if status != "graded")
        scores = [spell(standing.score if standing else None) for standing in own.values()]
        rows.append([*map(as_text, (person.id, person.name, person.email)), *scores, as_text(note)])
    return _csv(rows)


def _csv(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


class GradesPlugin(ExportPlugin):
    """Gives `nbgrader export` the same file as `mlcourse export`."""

    def export(self, gradebook: Gradebook) -> None:
        course = migrated(Course(self.config))
        names = self.assignment or [assignment.name for assignment in gradebook.assignments]
        assignments = [final_standings(course, str(name)) for name in names]
        if wanted := set(map(str, self.student)):
            for standings in assignments:
                standings.students[:] = [s for s in standings.students if s.student in wanted]
        path = Path(self.to or "grades.csv")
        self.log.info("Exporting grades to %s", path)
        write_whole(path, plain_csv(assignments))
