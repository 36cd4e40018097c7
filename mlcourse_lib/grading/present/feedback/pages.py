"""Renders each student's page from their standing and their autograded notebooks.

The page is built from a list of what may be shown. Of a test cell, that is its verdict alone, and
of a mark scheme, the items' own lines.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markupsafe import Markup

from mlcourse_lib.grading.assignment.source import load_assignment
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.intake.rebuilding.submission import EXCHANGE_FILES
from mlcourse_lib.grading.present.outline import Part, outline
from mlcourse_lib.grading.present.pictures import data_address
from mlcourse_lib.grading.present.rendering import environment
from mlcourse_lib.grading.present.results import Result, class_results
from mlcourse_lib.grading.present.text.code import code_html
from mlcourse_lib.grading.present.work import Cell, Work, is_code, pictures_in, source
from mlcourse_lib.grading.record.class_grades import ClassGrades, StudentGrade, read_class_grades
from mlcourse_lib.grading.record.hand_marks import HandMarks
from mlcourse_lib.grading.run.outputs import for_student


@dataclass(frozen=True)
class Shown:
    """One of the student's cells."""

    html: Markup
    is_code: bool
    errors: list[str]
    pictures: list[str]


@dataclass(frozen=True)
class Section:
    part: Part
    result: Result
    cells: list[Shown]
    pictures: list[str]
    comments: list[str]


def write_feedback(
    course: Course,
    name: str,
    students: Sequence[str] | None = None,
    standings: ClassGrades | None = None,
) -> None:
    """Runs no notebook and passes over pages that are up to date, so it is quick to repeat."""
    pages = Pages(course, standings or read_class_grades(course, name, students))
    for standing in pages.standings.students:
        if standing.outcome is None or (students is not None and standing.student not in students):
            continue
        path = course.feedback(standing.student, name)
        if not _ends_with(path, pages.stamp(standing)) and (page := pages.render(standing)):
            write_whole(path, page.encode())
        # `nbgrader release_feedback` needs these to address the page, and a page for each notebook.
        for file in EXCHANGE_FILES:
            original = course.submitted(standing.student, name) / file
            if original.is_file() and not original.is_symlink():
                write_whole(path.with_name(file), original.read_bytes())
        if path.exists() and path.with_name("submission_secret.txt").exists():
            for notebook in pages.assignment.notebooks:
                write_whole(path.with_stem(notebook.name), path.read_bytes())


class Pages:
    def __init__(self, course: Course, standings: ClassGrades) -> None:
        self._course, self.standings = course, standings
        self.assignment = load_assignment(course, standings.name)
        self._parts = outline(self.assignment)
        with course.gradebook() as gradebook:
            self._results = class_results(HandMarks(gradebook, standings.name), standings.students)
        asked = [(part.key, part.title, part.statement) for part in self._parts]
        self._shared = _digest(f"{asked} {_renderer_digest()}")

    def stamp(self, standing: StudentGrade) -> str:
        """The last line of a page: a digest of all that it was made from."""
        items = [result.items for result in self._results.get(standing.student, {}).values()]
        notebooks = self._course.autograded(standing.student, self.standings.name).parent
        written = [path.stat().st_mtime_ns for path in sorted(notebooks.glob("*.ipynb"))]
        return f"<!-- {_digest(f'{self._shared} {standing} {items} {written}')} -->"

    def render(self, standing: StudentGrade) -> str | None:
        """None for a student who has not been graded."""
        results, sections = self._results.get(standing.student), []
        if results:
            work = Work(self._course, self.assignment, self._parts, standing.student)
            sections = self._sections(work, results, standing.comments)
        elif not (standing.outcome and standing.outcome.ungradable):
            return None
        page = environment().get_template("feedback/page.html.j2")
        return page.render(
            name=self.standings.name,
            standing=standing,
            sections=sections,
            most=self.standings.max_score,
        ) + self.stamp(standing)

    def _sections(
        self, work: Work, results: dict[str, Result], comments: dict[str, str]
    ) -> list[Section]:
        sections, unplaced, drawn = [], dict(comments), set()
        for part in (part for part in self._parts if part.key in results):
            result = results[part.key]
            payoffs = [work.cell(slot) for slot in part.payoffs if slot.key not in drawn]
            drawn |= {slot.key for slot in part.payoffs}
            sections.append(
                Section(
                    part,
                    result,
                    [_shown(work, cell) for cell in work.answer(part)],
                    [p for cell in payoffs for p in pictures_in(for_student(cell), data_address)],
                    [unplaced.pop(slot.key) for slot in part.slots if slot.key in unplaced],
                )
            )
        if sections:
            sections[-1].comments.extend(unplaced.values())
        return sections


def _shown(work: Work, cell: Cell) -> Shown:
    if not is_code(cell):
        return Shown(work.prose(cell, data_address), False, [], [])
    outputs = for_student(cell)
    errors = ["\n".join(output["traceback"]) for output in outputs if "traceback" in output]
    return Shown(code_html(source(cell)), True, errors, pictures_in(outputs, data_address))


def _ends_with(path: Path, stamp: str) -> bool:
    return path.is_file() and path.read_bytes().endswith(stamp.encode())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


@cache
def _renderer_digest() -> str:
    paths = sorted(Path(__file__).parents[1].rglob("*"))
    return _digest("".join(p.read_text("utf-8") for p in paths if p.suffix in (".py", ".j2")))
