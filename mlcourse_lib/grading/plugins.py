"""What nbgrader's commands and Formgrader's buttons call, as set in config.py."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.converters import NbGraderException
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import default

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.present.feedback.pages import render_pages
from mlcourse_lib.grading.record.gradebook import sync_cells
from mlcourse_lib.grading.record.grader import Grader
from mlcourse_lib.grading.record.late import mirror_deadlines
from mlcourse_lib.grading.run.pools import local_pool

Resources = dict[str, Any]


class GradingExporter(NotebookExporter):
    """An exporter, since a preprocessor is never shown a file that nbformat cannot read.

    nbgrader calls it on the submitted notebook, then again on the autograded one.
    """

    _has_tried_model_solution = False

    def from_filename(  # type: ignore[override]
        self, filename: str, resources: Resources, **_: Any
    ) -> tuple[Any, Resources]:
        course, about = Course(self.config), resources["nbgrader"]
        name, student = about["assignment"], about["student"]
        autograded = course.autograded(student, name)
        if about["notebook"] != name:
            raise NbGraderException(f"An assignment is one notebook, and this one is {name}.ipynb.")
        if Path(filename).resolve() != autograded.resolve():
            try:
                self._grade(course, name, student)
            except CourseError as error:
                raise NbGraderException(str(error)) from None
        return super().from_filename(str(autograded), resources)

    def _grade(self, course: Course, name: str, student: str) -> None:
        with course.lock(), course.gradebook() as gradebook:
            grader = Grader(course, gradebook, name)
            with local_pool(1, course.settings.limits) as pool:
                warnings = [] if self._has_tried_model_solution else grader.try_model_solution(pool)
                self._has_tried_model_solution = True
                outcome = grader.grade([student], pool)[student]
            warnings += mirror_deadlines(course, name)
        for warning in warnings + outcome.repairs:
            self.log.warning("%s", warning)
        if outcome.ungradable:
            raise CourseError(outcome.ungradable)


class FeedbackExporter(NotebookExporter):
    @default("file_extension")
    def _file_extension_default(self) -> str:
        return ".html"

    def from_filename(  # type: ignore[override]
        self, filename: str, resources: Resources, **_: Any
    ) -> tuple[str, Resources]:
        course, about = Course(self.config), resources["nbgrader"]
        name, student = about["assignment"], about["student"]
        with course.lock(), course.gradebook() as gradebook:
            pages = dict(render_pages(course, gradebook, name, [student]))
        if student not in pages:
            raise NbGraderException(f"Grade {student} first: `mlcourse grade {name}`.")
        return pages[student], {**resources, "output_extension": self.file_extension}


class SyncCells(NbGraderPreprocessor):
    """In place of SaveCells, which fails once a graded assignment gains or loses a cell."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        course, about = Course(self.config), resources["nbgrader"]
        with course.lock(), course.gradebook() as gradebook:
            sync_cells(
                course, gradebook, about["assignment"], {about["notebook"]: nb}, partial=True
            )
        return nb, resources
