"""Writes each student's feedback page from their grade and their autograded notebooks.

The page is built from a list of what may be shown. Of a test cell, that is its verdict alone, and
of a mark scheme, the items' own lines.
"""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.intake.rebuilding.submission import EXCHANGE_FILES
from mlcourse_lib.grading.present.outline import Part, outline
from mlcourse_lib.grading.present.pictures import data_address, picture_type
from mlcourse_lib.grading.present.rendering import environment
from mlcourse_lib.grading.present.results import CellGrade, class_results
from mlcourse_lib.grading.present.work import RenderedCell, StudentWork
from mlcourse_lib.grading.record.class_grades import ClassGrades, StudentGrade

LARGEST_PICTURE = 2_000_000


@dataclass(frozen=True)
class FeedbackSection:
    """What a feedback page shows for one graded cell."""

    part: Part
    result: CellGrade
    cells: list[RenderedCell]
    figures: list[RenderedCell]
    """Other cells whose figures and tables the marker saw beside this answer."""
    comments: list[str]


def write_feedback(course: Course, grades: ClassGrades) -> None:
    """Writes the feedback page of each graded student in `grades`, unless it is up to date."""
    pages, name = FeedbackPages(course, grades), grades.name
    for grade in grades.students:
        if grade.outcome is None:
            continue
        path = course.feedback(grade.student, name)
        is_current = path.is_file() and path.read_bytes().endswith(pages.stamp(grade).encode())
        if not is_current and (page := pages.render(grade)):
            write_whole(path, page.encode())
        # `nbgrader release_feedback` needs these to address the page, and a page for each notebook.
        for file in EXCHANGE_FILES:
            original = course.submitted(grade.student, name) / file
            if original.is_file() and not original.is_symlink():
                write_whole(path.with_name(file), original.read_bytes())
        if path.exists() and path.with_name("submission_secret.txt").exists():
            for notebook in pages.assignment.notebooks:
                write_whole(path.with_stem(notebook.name), path.read_bytes())


class FeedbackPages:
    """Renders the feedback pages of one assignment."""

    def __init__(self, course: Course, grades: ClassGrades) -> None:
        self._course, self.grades = course, grades
        self.assignment = grades.assignment
        self._parts = outline(self.assignment)
        self._results = class_results(grades)
        asked = [(part.key, part.title, part.statement) for part in self._parts]
        self._shared = _digest(f"{asked} {_renderer_digest()}")

    def stamp(self, grade: StudentGrade) -> str:
        """Returns a page's last line: an HTML comment with a digest of all that it is made from."""
        items = [result.items for result in self._results.get(grade.student, {}).values()]
        notebooks = self._course.autograded(grade.student, self.grades.name).parent
        written = [path.stat().st_mtime_ns for path in sorted(notebooks.glob("*.ipynb"))]
        return f"<!-- {_digest(f'{self._shared} {grade} {items} {written}')} -->"

    def render(self, grade: StudentGrade) -> str | None:
        """Returns a student's feedback page as HTML, or None if they have not been graded."""
        results, sections, attached = self._results.get(grade.student), [], {}
        if results:
            work = StudentWork(self._course, self.assignment, self._parts, grade.student)
            sections = self._sections(work, results, grade.comments)
            if any(part.graded.is_manual for part in self._parts):
                for name, path in work.files.items():
                    kind = picture_type(name) if path.stat().st_size < LARGEST_PICTURE else None
                    attached[name] = kind and data_address(kind, path)
        elif not (grade.outcome and grade.outcome.ungradable):
            return None
        page = environment().get_template("feedback/page.html.j2")
        return page.render(
            name=self.grades.name,
            grade=grade,
            sections=sections,
            attached=attached,
            most=self.grades.max_score,
        ) + self.stamp(grade)

    def _sections(
        self, work: StudentWork, results: dict[str, CellGrade], comments: dict[str, str]
    ) -> list[FeedbackSection]:
        """Builds the page's sections, one for each graded cell. Each figure is shown once."""
        parts = [part for part in self._parts if part.key in results]
        shown = {id(cell) for part in parts for cell in work.answer(part)}
        sections, unplaced = [], dict(comments)
        for part in parts:
            figures = []
            if part.graded.is_manual:
                beside = [*map(work.cell, part.payoffs), *work.added]
                figures = [work.render(c, data_address) for c in beside if id(c) not in shown]
                shown |= set(map(id, beside))
            cells = [work.render(cell, data_address) for cell in work.answer(part)]
            own = [unplaced.pop(slot.key) for slot in part.slots if slot.key in unplaced]
            sections.append(FeedbackSection(part, results[part.key], cells, figures, own))
        if sections:
            sections[-1].comments.extend(unplaced.values())
        return sections


def _digest(text: str) -> str:
    """Returns the SHA-256 of a text, in hexadecimal."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


@cache
def _renderer_digest() -> str:
    """Returns a digest of this package's code and templates, so that an upgrade rewrites pages."""
    paths = sorted(Path(__file__).parents[1].rglob("*"))
    return _digest("".join(p.read_text("utf-8") for p in paths if p.suffix in (".py", ".j2")))
