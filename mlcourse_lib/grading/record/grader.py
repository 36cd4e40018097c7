"""Grades submissions of one assignment. `mlcourse grade` and nbgrader's commands both use it."""

import json
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from dataclasses import replace

from nbgrader.api import Gradebook

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.template import load_template
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import read_folder, write_whole
from mlcourse_lib.grading.intake.rebuilding.submission import (
    EXCHANGE_FILES,
    Rebuilt,
    model_solution,
    rebuild,
)
from mlcourse_lib.grading.record.backups import back_up_gradebook
from mlcourse_lib.grading.record.gradebook import Scores, save_scores, sync_cells
from mlcourse_lib.grading.record.marks import class_marks, is_scored
from mlcourse_lib.grading.record.outcomes import Fingerprints, Outcome, read_outcome, write_outcome
from mlcourse_lib.grading.record.scoring import Scored, score
from mlcourse_lib.grading.run.job import Job, Ungradable
from mlcourse_lib.grading.run.outputs import text
from mlcourse_lib.grading.run.pools import Pool

SECONDS_BETWEEN_COMMITS = 2
STUDENTS_PER_QUERY = 200


def in_chunks(students: Sequence[str]) -> Iterator[Sequence[str]]:
    for start in range(0, len(students), STUDENTS_PER_QUERY):
        yield students[start : start + STUDENTS_PER_QUERY]


class Grader:
    """The caller holds the course's lock."""

    def __init__(self, course: Course, gradebook: Gradebook, name: str) -> None:
        self._course, self._name = course, name
        # Taken before anything is read, so that a file that changes meanwhile is graded again.
        self._fingerprints = Fingerprints(course, name)
        self._template = load_template(course, name)
        self._gradebook = gradebook
        back_up_gradebook(course)
        sync_cells(course, gradebook, name, {name: self._template.notebook})

    def up_to_date(self, students: Sequence[str]) -> dict[str, Outcome]:
        """The outcomes that need no grading: nothing has changed, and nothing has been lost."""
        found = {}
        for chunk in in_chunks(students):
            grades = class_marks(self._gradebook, self._name, chunk)
            for student in chunk:
                outcome = read_outcome(self._course, self._name, student)
                if (
                    outcome
                    and not outcome.ungradable
                    and outcome.fingerprint == self._fingerprints.of(student)
                    and self._course.autograded(student, self._name).exists()
                    and is_scored(self._course, self._name, outcome, grades.get(student))
                ):
                    found[student] = outcome
        return found

    def try_model_solution(self, pool: Pool) -> list[str]:
        """A fault in the tests, the limits or the system must not pass for a class of zeros."""
        rebuilt = model_solution(self._template)
        results = pool.submit(self._job(rebuilt)).result()
        verdicts = [result for result in results.values() if result.verdict]
        faults = [
            f"The model solution fails `{r.verdict['exercise']}`, so right answers may too. "
            + r.verdict["diagnosis"]
            for r in verdicts
            if r.verdict and not r.ok
        ]
        if verdicts and len(faults) == len(verdicts):
            errors = [o for r in results.values() for o in r.outputs if "ename" in o]
            raise CourseError(
                f"Nothing was graded, because the model solution of {self._name} fails all of its "
                f"checks here. The first error is {errors[0]['ename']}: {errors[0]['evalue']}"
            )
        return faults

    def grade(
        self, students: Sequence[str], pool: Pool, on_graded: Callable[[], object] = lambda: None
    ) -> dict[str, Outcome]:
        outcomes: dict[str, Outcome] = {}
        batch: list[Scored] = []
        last_commit = time.monotonic()
        try:
            for scored in self._score_all(students, pool):
                self._write_files(scored)
                batch.append(replace(scored, notebook=None, files={}))
                on_graded()
                if time.monotonic() - last_commit > SECONDS_BETWEEN_COMMITS:
                    full, batch, last_commit = batch, [], time.monotonic()
                    outcomes |= self._commit(full)
        finally:
            outcomes |= self._commit(batch)
        return outcomes

    def _score_all(self, students: Sequence[str], pool: Pool) -> Iterator[Scored]:
        """Only a few more submissions than can run are in memory at a time."""
        waiting = list(reversed(students))
        running: dict[Future, tuple[str, str, Rebuilt]] = {}
        while waiting or running:
            room = 2 * pool.width()
            while waiting and len(running) < room:
                student = waiting.pop()
                fingerprint = self._fingerprints.of(student)
                try:
                    rebuilt = self._rebuild(student)
                except Exception as error:
                    yield self._ungradable(student, fingerprint, error)
                else:
                    running[pool.submit(self._job(rebuilt))] = (student, fingerprint, rebuilt)
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                student, fingerprint, rebuilt = running.pop(future)
                try:
                    scored = score(self._template, rebuilt, future.result(), student, fingerprint)
                except CancelledError:
                    raise CourseError("The cluster has gone. Grade again to resume.") from None
                except Exception as error:
                    scored = self._ungradable(student, fingerprint, error)
                yield scored

    def _rebuild(self, student: str) -> Rebuilt:
        course, folder = self._course, self._course.submitted(student, self._name)
        files = read_folder(folder, course.directory.ignore, course.settings.submission_mb)
        return rebuild(self._template, files)

    def _job(self, rebuilt: Rebuilt) -> Job:
        course, settings = self._course, self._course.settings
        private = [course.root, course.source(self._name).parent.parent, course.root / "grading"]
        files = {name: data for name, data in rebuilt.files.items() if name not in EXCHANGE_FILES}
        return Job(
            rebuilt.cells,
            settings.limits,
            files,
            tuple(map(str, private)),
            settings.allow_unconfined,
        )

    def _ungradable(self, student: str, fingerprint: str, error: Exception) -> Scored:
        if isinstance(error, CourseError) and not isinstance(error, Ungradable):
            raise error
        cause = error if isinstance(error, Ungradable) else f"Grading failed with {error!r}."
        earlier = read_outcome(self._course, self._name, student)
        answers = earlier.answers if earlier else {}
        return Scored(Outcome(student, fingerprint, text(cause), answers=answers))

    def _write_files(self, scored: Scored) -> None:
        path = self._course.autograded(scored.outcome.student, self._name)
        shutil.rmtree(path.parent, ignore_errors=True)
        if scored.notebook:
            for name, content in scored.files.items():
                write_whole(path.parent / name, content)
            write_whole(path, json.dumps(scored.notebook, indent=1).encode())

    def _commit(self, batch: list[Scored]) -> dict[str, Outcome]:
        """The outcome is written last: only then does a submission count as graded."""
        outcomes = {scored.outcome.student: scored.outcome for scored in batch}
        scores = {
            s.outcome.student: Scores(
                s.outcome.fingerprint, s.scores, s.outcome.answers, s.unanswered
            )
            for s in batch
        }
        save_scores(self._course, self._gradebook, self._name, scores)
        for outcome in outcomes.values():
            write_outcome(self._course, self._name, outcome)
        return outcomes
