"""Renders each student's page from the gradebook, their outcome and their autograded notebook.

The page is built from a list of what may be shown. Of a test cell, that is its verdict alone.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup
from nbgrader.api import Gradebook
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from mlcourse_lib.checks.verdict import inline_code
from mlcourse_lib.grading.assignment.model import Kind, Slot
from mlcourse_lib.grading.assignment.source import load_assignment
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.intake.rebuilding.submission import EXCHANGE_FILES
from mlcourse_lib.grading.limits import PICTURES
from mlcourse_lib.grading.present.feedback.markdown import to_html
from mlcourse_lib.grading.record.outcomes import ExerciseOutcome, Outcome, read_outcome
from mlcourse_lib.grading.record.standings import read_standings

LONGEST_CODE = 10_000
POINTS_IN_HEADING = re.compile(r" \(\d+ points?\b[^)]*\)$")


@dataclass
class Section:
    """One graded cell, with the statement and the answers that lead up to it."""

    id: str = ""
    title: str = ""
    statement: list[Markup] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    written: str = ""
    pictures: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    exercise: ExerciseOutcome | None = None
    grade: Any = None
    max_points: float = 0

    @property
    def is_awaited(self) -> bool:
        return self.grade.awaited


def write_feedback(course: Course, name: str, students: Sequence[str] | None = None) -> None:
    """Runs no notebook, so it is quick to repeat after marks or deadlines change."""
    with course.gradebook() as gradebook:
        chosen = course.students(name) if students is None else students
        for student, page in render_pages(course, gradebook, name, chosen):
            path = course.feedback(student, name)
            write_whole(path, page.encode())
            # `nbgrader release_feedback` needs these to address the page.
            for file in EXCHANGE_FILES:
                original = course.submitted(student, name) / file
                if original.is_file() and not original.is_symlink():
                    write_whole(path.with_name(file), original.read_bytes())


def render_pages(
    course: Course, gradebook: Gradebook, name: str, students: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """Each student who has been through grading, and their page."""
    slots = load_assignment(course, name).slots
    for standing in read_standings(course, name, students).students:
        student = standing.student
        outcome, notebook = read_outcome(course, name, student), course.autograded(student, name)
        about = {"name": name, "outcome": outcome}
        if outcome and outcome.ungradable:
            yield student, _page().render(about)
        elif outcome and standing.marks and notebook.exists():
            cells = json.loads(notebook.read_bytes())["cells"]
            sections = _sections(slots, cells, outcome, standing.marks, standing.comments)
            yield student, _page().render(about, sections=sections, penalty=standing.penalty)


def _sections(
    slots: list[Slot],
    cells: list[dict[str, Any]],
    outcome: Outcome,
    grades: dict[str, Any],
    comments: dict[str, Any],
) -> list[Section]:
    by_id = {
        cell["metadata"].get("nbgrader", {}).get("grade_id", cell["id"]): cell for cell in cells
    }
    exercises = {exercise.cell: exercise for exercise in outcome.exercises}
    sections, section = [], Section()
    for slot in slots:
        cell = by_id.get(slot.id, {})
        source, outputs = "".join(cell.get("source", "")), cell.get("outputs", [])
        if slot.kind is Kind.TEXT:
            heading, _, rest = slot.released.partition("\n")
            if heading.startswith("#"):
                section.title = POINTS_IN_HEADING.sub("", heading.lstrip("# "))
                section.statement = [_statement(rest)]
            else:
                section.statement.append(_statement(slot.released))
        elif slot.kind is Kind.ANSWER:
            section.code.append(source)
            section.errors += ["\n".join(o["traceback"]) for o in outputs if "traceback" in o]
        elif slot.kind is Kind.WRITTEN:
            section.written = source
        elif slot.kind is Kind.PAYOFF:
            shown = [output["data"] for output in outputs if "data" in output]
            section.pictures += [
                f"data:{m};base64,{d[m]}" for d in shown for m in PICTURES if m in d
            ]
        if slot.id in comments:
            section.comments.append(comments[slot.id])
        if slot.id in grades:
            section.id, section.grade = slot.id, grades[slot.id]
            section.max_points = slot.points or 0
            section.exercise = exercises.get(slot.id)
            sections.append(section)
            section = Section()
    if sections:
        sections[-1].pictures += section.pictures
        sections[-1].comments += section.comments
    return sections


@cache
def _statement(source: str) -> Markup:
    return Markup(to_html(source))


@cache
def _page() -> jinja2.Template:
    lexer, formatter = PythonLexer(), HtmlFormatter(cssclass="code")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True
    )
    environment.filters.update(
        markdown=lambda source: Markup(to_html(source)),
        ticks=lambda words: Markup(inline_code(words)),
        python=lambda source: Markup(highlight(source[:LONGEST_CODE], lexer, formatter)),
        points=lambda value: f"{round(value, 2):g}",
    )
    colours = Markup("\n".join(formatter.get_token_style_defs(".code")))
    return environment.get_template("page.html.j2", globals={"code_colours": colours})
