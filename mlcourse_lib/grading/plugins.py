"""What nbgrader's commands and Formgrader's buttons call, as set in config.py."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import default

from mlcourse_lib.checks.generated import CHECKS_FILE
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.refresh import refresh_source
from mlcourse_lib.grading.assignment.release import released_files
from mlcourse_lib.grading.assignment.source import load_assignment
from mlcourse_lib.grading.course import Course, migrated
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.present.feedback.pages import FeedbackPages
from mlcourse_lib.grading.record.class_grades import read_class_grades
from mlcourse_lib.grading.record.gradebook import sync_assignment
from mlcourse_lib.grading.record.grader import Grader
from mlcourse_lib.grading.record.late import mirror_deadlines
from mlcourse_lib.grading.refusals import Refusal, WithoutTraceback
from mlcourse_lib.grading.run.pools import local_pool

Resources = dict[str, Any]


@contextmanager
def _as_nbgrader_error(log: Any) -> Iterator[None]:
    """Turns a CourseError into the error that nbgrader reports without a traceback."""
    try:
        yield
    except CourseError as error:
        WithoutTraceback(log)
        raise Refusal(str(error)) from None


class GradingExporter(NotebookExporter):
    """Makes `nbgrader autograde` use our grader.

    It is an exporter, since a preprocessor is never shown a file that nbformat cannot read.
    """

    _last: tuple[str, str] | None = None

    def from_filename(  # type: ignore[override]
        self, filename: str, resources: Resources, **_: Any
    ) -> tuple[Any, Resources]:
        """Returns a student's autograded notebook. The first call grades their work."""
        course, about = migrated(Course(self.config)), resources["nbgrader"]
        name, student = about["assignment"], about["student"]
        if self._last != (name, student):
            with _as_nbgrader_error(self.log):
                self._grade(course, name, student)
            self._last = (name, student)
        autograded = course.autograded(student, name, about["notebook"])
        return super().from_filename(str(autograded), resources)

    def _grade(self, course: Course, name: str, student: str) -> None:
        """Grades one student, logs the repairs, and raises if the work is ungradable."""
        assignment = load_assignment(course, name)
        with course.lock(), course.gradebook() as gradebook:
            grader = Grader(course, gradebook, assignment)
            with local_pool(1, assignment.limits) as pool:
                if not self._last or self._last[0] != name:
                    grader.try_model_solution(pool)
                outcome = grader.grade([student], pool)[student]
            if outcome.ungradable:
                _withdraw(gradebook, name, student)
            warnings = grader.notes + mirror_deadlines(course, name)
        for warning in warnings + outcome.repairs:
            self.log.warning("%s", warning)
        if outcome.ungradable:
            raise CourseError(outcome.ungradable)


def _withdraw(gradebook: Gradebook, name: str, student: str) -> None:
    """Removes an unmarked submission from the gradebook, where nbgrader would count it as a 0."""
    entered = gradebook.find_submission(name, student)
    grades = [grade for notebook in entered.notebooks for grade in notebook.grades]
    comments = [comment for notebook in entered.notebooks for comment in notebook.comments]
    if not (
        entered.extension
        or any(grade.manual_score is not None or grade.extra_credit for grade in grades)
        or any(comment.manual_comment for comment in comments)
    ):
        for row in [*grades, *comments, *entered.notebooks, entered]:
            gradebook.db.delete(row)
        gradebook.db.commit()


class FeedbackExporter(NotebookExporter):
    """Makes `nbgrader generate_feedback` write our feedback page."""

    @default("file_extension")
    def _file_extension_default(self) -> str:
        """Tells nbconvert that this exporter writes HTML."""
        return ".html"

    def from_filename(  # type: ignore[override]
        self, filename: str, resources: Resources, **_: Any
    ) -> tuple[str, Resources]:
        """Returns the feedback page of the student whom `resources` names."""
        course, about = migrated(Course(self.config)), resources["nbgrader"]
        name, student = about["assignment"], about["student"]
        with _as_nbgrader_error(self.log), course.lock():
            grades = read_class_grades(course, name, [student])
            pages = FeedbackPages(course, grades)
            page = next(map(pages.render, grades.students), None)
            if page is None:
                raise CourseError(f"Grade {student} first: `mlcourse grade {name}`.")
        return page, {**resources, "output_extension": self.file_extension}


class Release(NbGraderPreprocessor):
    """The whole of `mlcourse release`, as the one step of `nbgrader generate_assignment`."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[Any, Resources]:
        """Searches for leaks, updates the gradebook, and returns a released notebook."""
        course, about = migrated(Course(self.config)), resources["nbgrader"]
        folder = course.directory.format_path(
            course.directory.release_directory, ".", about["assignment"]
        )
        with _as_nbgrader_error(self.log):
            broken = refresh_source(course.root, about["assignment"]).broken
            assignment = load_assignment(course, about["assignment"])
            released_files(course, assignment)
            # nbgrader has copied these as they were: out of date, or with their solutions.
            for path in assignment.files.keys() & {CHECKS_FILE, *assignment.editable}:
                write_whole(Path(folder, path), assignment.files[path])
            with course.lock(), course.gradebook() as gradebook:
                for note in broken + sync_assignment(course, gradebook, assignment):
                    self.log.warning("%s", note)
        released = {notebook.name: notebook.released for notebook in assignment.notebooks}
        return released[about["notebook"]], resources
