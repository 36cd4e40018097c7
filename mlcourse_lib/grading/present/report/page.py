"""Writes grading/reports/NAME.html."""

import os
from pathlib import Path
from statistics import fmean, median
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from mlcourse_lib.checks.verdict import inline_code
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.present.report import tallies
from mlcourse_lib.grading.record.standings import Standing, Standings, Status


def report_path(course: Course, name: str) -> Path:
    return course.root / "grading" / "reports" / f"{name}.html"


def write_page(course: Course, standings: Standings) -> Path:
    path = report_path(course, standings.name)
    links = {
        standing.student: quote(Path(os.path.relpath(page, path.parent)).as_posix())
        for standing in standings.students
        if standing.outcome and (page := course.feedback(standing.student, standings.name)).exists()
    }
    scored: list[Standing] = [s for s in standings.students if s.points is not None]
    points = [s.points for s in scored if s.points is not None]
    mistakes = tallies.common_mistakes(scored)
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = lambda value: f"{round(value, 2):g}"
    environment.filters["prose"] = lambda text: Markup(inline_code(text))
    html = environment.get_template("report.html.j2").render(
        standings=standings,
        Status=Status,
        links=links,
        scored=scored,
        mean=fmean(points) if points else None,
        median=median(points) if points else None,
        bands=tallies.score_bands(points, standings.max_score),
        exercises=tallies.exercise_tallies(scored),
        mistakes=mistakes,
        sections=tallies.sections_to_revisit(mistakes),
        late=[s for s in scored if s.lateness],
        untimed=[s for s in scored if s.due and not s.submitted and not s.lateness],
        repaired=[s for s in scored if s.outcome and s.outcome.repairs],
    )
    write_whole(path, html.encode())
    return path
