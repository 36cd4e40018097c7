"""Grades submissions of one assignment. `mlcourse grade` and nbgrader's commands both use it."""

import json
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from typing import Any

from nbgrader.api import Gradebook

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.model import Assignment
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.limits import Postponed, Ungradable, text
from mlcourse_lib.grading.record.backups import back_up_gradebook
from mlcourse_lib.grading.record.gradebook import Scores, save_scores, sync_cells
from mlcourse_lib.grading.record.marks import class_marks, is_scored
from mlcourse_lib.grading.record.outcomes import Fingerprints, Outcome, grader_digest, write_outcome
from mlcourse_lib.grading.record.rubric_store import follow_schemes
from mlcourse_lib.grading.run import grading
from mlcourse_lib.grading.run.grading import Graded
from mlcourse_lib.grading.run.pools import Pool

SECONDS_BETWEEN_COMMITS = 2


def sync_assignment(course: Course, gradebook: Gradebook, assignment: Assignment) -> list[str]:
    """Makes the gradebook's cells the assignment's, and returns what became of manual marks."""
    nodes: dict[str, Any] = {notebook.name: notebook.node for notebook in assignment.notebooks}
    notes = sync_cells(course, gradebook, assignment.name, nodes)
    return notes + follow_schemes(gradebook, assignment)


class Grader:
    """The caller holds the course's lock."""

    def __init__(self, course: Course, gradebook: Gradebook, assignment: Assignment) -> None:
        self._course, self._gradebook = course, gradebook
        self._assignment, self._name = assignment, assignment.name
        self._fingerprints = Fingerprints(course, assignment)
        back_up_gradebook(course)
        self.notes = sync_assignment(course, gradebook, assignment)

    def up_to_date(self, students: Sequence[str]) -> dict[str, Outcome]:
        """The outcomes that need no grading: nothing has changed, and nothing has been lost."""
        course, name, notebooks = self._course, self._name, self._assignment.notebooks
        marks = class_marks(self._gradebook, name, students)
        return {
            student: outcome
            for student in students
            if (outcome := self._fingerprints.current_outcome(student))
            and outcome.grader == grader_digest()
            # A package that was missing may have been installed since.
            and not (outcome.ungradable or any(exercise.review for exercise in outcome.exercises))
            and all(course.autograded(student, name, n.name).exists() for n in notebooks)
            and is_scored(course, name, outcome, marks.get(student))
        }

    def try_model_solution(self, pool: Pool) -> None:
        self._submit(pool, grading.try_model_solution).result()

    def submit(self, pool: Pool, files: dict[str, bytes]) -> Future[Graded]:
        return self._submit(pool, grading.grade, files)

    def _submit(self, pool: Pool, function: Callable[..., Any], *arguments: Any) -> Future:
        course = self._course
        private = [course.root, course.source(self._name).parent.parent, course.root / "grading"]
        return pool.submit(
            function,
            self._assignment,
            *arguments,
            private=[str(path) for path in private],
            allow_unconfined=course.settings.allow_unconfined,
        )

    def grade(
        self, students: Sequence[str], pool: Pool, on_graded: Callable[[], object] = lambda: None
    ) -> dict[str, Outcome]:
        outcomes: dict[str, Outcome] = {}
        batch: list[tuple[Outcome, Scores]] = []
        last_commit = time.monotonic()
        try:
            for student, fingerprint, result in self._run_all(students, pool):
                batch.append(self._file(student, fingerprint, result))
                on_graded()
                if time.monotonic() - last_commit > SECONDS_BETWEEN_COMMITS:
                    full, batch, last_commit = batch, [], time.monotonic()
                    outcomes |= self._commit(full)
        finally:
            outcomes |= self._commit(batch)
        return outcomes

    def _run_all(
        self, students: Sequence[str], pool: Pool
    ) -> Iterator[tuple[str, str, Graded | BaseException]]:
        """Only a few more submissions than can run are in memory at a time."""
        waiting = list(reversed(students))
        running: dict[Future[Graded], tuple[str, str]] = {}
        while waiting or running:
            room = 3 * pool.width()
            while waiting and len(running) < room:
                student = waiting.pop()
                fingerprint, files = self._fingerprints.read(student)
                if isinstance(files, Ungradable):
                    yield student, fingerprint, files
                else:
                    running[self.submit(pool, files)] = (student, fingerprint)
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                try:
                    result = future.exception() or future.result()
                except CancelledError as error:
                    result = error
                if isinstance(result, CancelledError):
                    raise CourseError("The cluster has gone. Grade again to resume.")
                if isinstance(result, CourseError) and not isinstance(result, Ungradable):
                    raise result
                yield *running.pop(future), result

    def _file(
        self, student: str, fingerprint: str, result: Graded | BaseException
    ) -> tuple[Outcome, Scores]:
        folder = self._course.autograded(student, self._name).parent
        draft = folder.with_name(f".{folder.name}.part")
        shutil.rmtree(draft, ignore_errors=True)
        cause, fingerprint = None, "" if isinstance(result, Postponed) else fingerprint
        if isinstance(result, BaseException):
            is_known = isinstance(result, Ungradable)
            cause, result = text(result if is_known else f"Grading failed: {result!r}."), Graded()
        notebooks = {
            f"{n}.ipynb": json.dumps(node).encode() for n, node in result.notebooks.items()
        }
        for path, content in (result.files | notebooks).items():
            write_whole(draft / path, content)
        shutil.rmtree(folder, ignore_errors=True)  # only now: the disk may have been full
        if notebooks:
            draft.rename(folder)
        repairs = list(map(text, result.repairs))
        return (
            Outcome(student, fingerprint, cause, result.exercises, repairs, grader_digest()),
            Scores(fingerprint, result.points, result.answers, result.unanswered),
        )

    def _commit(self, batch: list[tuple[Outcome, Scores]]) -> dict[str, Outcome]:
        """The outcome is written last: only then does a submission count as graded."""
        scores = {outcome.student: own for outcome, own in batch}
        save_scores(self._course, self._gradebook, self._name, scores)
        for outcome, _ in batch:
            write_outcome(self._course, self._name, outcome)
        return {outcome.student: outcome for outcome, _ in batch}
