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
from mlcourse_lib.grading.intake.editions import check_edition
from mlcourse_lib.grading.limits import Postponed, Ungradable, safe_text
from mlcourse_lib.grading.record.attachments import TEXT_CHECKSUM_LENGTH, attachments_digest
from mlcourse_lib.grading.record.backups import back_up_gradebook
from mlcourse_lib.grading.record.gradebook import save_scores, sync_assignment
from mlcourse_lib.grading.record.marks import class_marks
from mlcourse_lib.grading.record.outcomes import (
    Outcome,
    fingerprint,
    grader_digest,
    is_current,
    read_outcomes,
    read_submission,
    store_outcome,
)
from mlcourse_lib.grading.run import grading
from mlcourse_lib.grading.run.grading import Graded
from mlcourse_lib.grading.run.pools import Pool

SECONDS_BETWEEN_COMMITS = 2


class Grader:
    """Runs submissions and stores their results. The caller holds the course's lock."""

    def __init__(self, course: Course, gradebook: Gradebook, assignment: Assignment) -> None:
        self._course, self._gradebook = course, gradebook
        self._assignment, self._name = assignment, assignment.name
        check_edition(course, gradebook, assignment)
        back_up_gradebook(course)
        self.notes = sync_assignment(course, gradebook, assignment)

    def up_to_date(self, students: Sequence[str]) -> dict[str, Outcome]:
        """Returns the stored outcomes of those students who need not be graded again."""
        course, name, notebooks = self._course, self._name, self._assignment.notebooks
        marks = class_marks(self._gradebook, name, students)
        return {
            student: outcome
            for student, outcome in read_outcomes(self._gradebook, name, students).items()
            if outcome.grader == grader_digest()
            and not outcome.ungradable
            and all(course.autograded(student, name, n.name).exists() for n in notebooks)
            and is_current(course, self._assignment, outcome, marks.get(student, {}))
            # The cause for asking a person, such as a missing package, may have gone since.
            and not any(e.review and marks[student][e.cell].awaited for e in outcome.exercises)
        }

    def try_model_solution(self, pool: Pool) -> None:
        """Grades the model solution, and raises CourseError if it fails on this machine."""
        self._submit(pool, grading.try_model_solution).result()

    def submit(self, pool: Pool, files: dict[str, bytes]) -> Future[Graded]:
        """Starts grading one submission's files in the pool. Nothing is stored."""
        return self._submit(pool, grading.grade, files)

    def _submit(self, pool: Pool, function: Callable[..., Any], *arguments: Any) -> Future:
        """Runs a grading function in the pool, with the course's folders made unreadable."""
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
        """Grades these students, commits their results every few seconds, and returns them."""
        outcomes: dict[str, Outcome] = {}
        batch: list[tuple[Outcome, Graded]] = []
        last_commit = time.monotonic()
        try:
            for student, digest, result in self._run_all(students, pool):
                batch.append(self._write_files(student, digest, result))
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
        """Yields (student, fingerprint, result or error) as each run ends. Few are in memory."""
        waiting = list(reversed(students))
        running: dict[Future[Graded], tuple[str, str]] = {}
        while waiting or running:
            room = 3 * pool.width()
            while waiting and len(running) < room:
                student = waiting.pop()
                files = read_submission(self._course, self._assignment, student)
                digest = fingerprint(self._assignment.digest, files)
                if isinstance(files, Ungradable):
                    yield student, digest, files
                else:
                    running[self.submit(pool, files)] = (student, digest)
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

    def _write_files(
        self, student: str, digest: str, result: Graded | BaseException
    ) -> tuple[Outcome, Graded]:
        """Replaces a student's autograded folder, and returns the outcome and scores to store."""
        folder = self._course.autograded(student, self._name).parent
        draft = folder.with_name(f".{folder.name}.part")
        shutil.rmtree(draft, ignore_errors=True)
        cause = None
        if isinstance(result, Postponed):
            digest = ""  # so that the submission counts as not graded
        if isinstance(result, BaseException):
            is_known = isinstance(result, Ungradable)
            cause, result = (
                safe_text(result if is_known else f"Grading failed: {result!r}."),
                Graded(),
            )
        notebooks = {
            f"{n}.ipynb": json.dumps(node).encode() for n, node in result.notebooks.items()
        }
        for path, content in (result.files | notebooks).items():
            write_whole(draft / path, content)
        shutil.rmtree(folder, ignore_errors=True)  # only now: the disk may have been full
        if notebooks:
            draft.rename(folder)
        repairs = list(map(safe_text, result.repairs))
        return Outcome(student, digest, cause, result.exercises, repairs, grader_digest()), result

    def _commit(self, batch: list[tuple[Outcome, Graded]]) -> dict[str, Outcome]:
        """Stores a batch's outcomes and scores in one transaction, and returns the outcomes."""
        for outcome, graded in batch:
            # A PDF or a picture may hold any written answer, so none of them is blank.
            if attached := attachments_digest(self._assignment, graded.files):
                for key in (slot.key for slot in self._assignment.slots if slot.is_manual):
                    graded.points[key] = None
                    graded.answers[key] = graded.answers[key][:TEXT_CHECKSUM_LENGTH] + attached
                    graded.unanswered.discard(key)
            store_outcome(self._gradebook, self._name, outcome)
        save_scores(self._gradebook, self._name, {o.student: graded for o, graded in batch})
        self._gradebook.db.commit()
        return {outcome.student: outcome for outcome, _ in batch}
