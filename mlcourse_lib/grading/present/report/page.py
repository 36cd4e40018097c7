"""Writes grading/reports/NAME.html. It has no script, so JupyterLab shows all of it untrusted."""

import os
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, median
from typing import Any
from urllib.parse import quote

from mlcourse_lib.grading.assignment.source import load_assignment
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.present.feedback.summary import summary
from mlcourse_lib.grading.present.outline import outline
from mlcourse_lib.grading.present.rendering import environment
from mlcourse_lib.grading.present.report import tallies
from mlcourse_lib.grading.present.report.pairs import similar_pairs
from mlcourse_lib.grading.present.results import class_results
from mlcourse_lib.grading.record.class_grades import ClassGrades, Status, StudentGrade
from mlcourse_lib.grading.record.hand_marks import HandMarks

COLUMNS: dict[str, Callable[[StudentGrade], Any]] = {
    "Name": lambda s: s.name.casefold(),
    "Id": lambda s: (len(s.student) if s.student.isdigit() else 0, s.student.casefold()),
    "Status": lambda s: s.status,
    "Points": lambda s: (s.points is None, s.points),
    "Penalty": lambda s: s.penalty,
    "Final": lambda s: (s.score is None, s.score),
}


def report_path(course: Course, name: str) -> Path:
    return course.root / "grading" / "reports" / f"{name}.html"


def write_page(course: Course, standings: ClassGrades) -> Path:
    name, students = standings.name, standings.students
    path, assignment = report_path(course, name), load_assignment(course, name)
    parts = outline(assignment)
    with course.gradebook() as gradebook:
        hand = HandMarks(gradebook, name)
        results = class_results(hand, students)
    scored = [s for s in students if s.student in results]
    points = [s.points or 0 for s in scored]
    pages = {s.student: course.feedback(s.student, name) for s in students if s.outcome}
    mistakes = tallies.common_mistakes(results)
    orders = [sorted(students, key=key) for key in COLUMNS.values()]
    ranks = [{s.student: rank for rank, s in enumerate(order)} for order in orders]
    template = environment().get_template("report/report.html.j2")
    html = template.render(
        standings=standings,
        Status=Status,
        people={s.student: (number, s) for number, s in enumerate(students)},
        summaries={s.student: summary(s, results[s.student], standings.max_score) for s in scored},
        pages={
            student: (quote(_from(path.parent, page)), _from(course.root, page))
            for student, page in pages.items()
            if page.exists()
        },
        columns=list(zip(COLUMNS, ranks, strict=True)),
        scored=scored,
        mean=fmean(points) if points else None,
        median=median(points) if points else None,
        bands=tallies.score_bands(points, standings.max_score),
        exercises=tallies.exercise_levels(results, parts),
        mistakes=mistakes,
        sections=tallies.sections_to_revisit(mistakes),
        spreads=[spread for part in parts for spread in tallies.challenge_spreads(results, part)],
        questions=[
            tallies.question_tally(results, part, hand.rubrics[part.key].items)
            for part in parts
            if part.graded.is_manual and part.key in hand.rubrics
        ],
        pairs=similar_pairs(course, assignment, parts, scored),
        low=list(tallies.low_scores(results).items()),
        flagged=[s for s in scored if any(r.flagged for r in results[s.student].values())],
        noted=[s for s in students if s.notes],
        late=[s for s in scored if s.lateness],
        untimed=[s for s in scored if s.due and not s.submitted and not s.lateness],
        repaired=[s for s in scored if s.outcome and s.outcome.repairs],
    )
    write_whole(path, html.encode())
    return path


def _from(folder: Path, page: Path) -> str:
    return Path(os.path.relpath(page, folder)).as_posix()
