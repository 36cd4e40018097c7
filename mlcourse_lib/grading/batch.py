"""Grades a whole class: scores, late penalties and feedback."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from itertools import count

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.source import load_assignment
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.intake.filing import file_best_attempts
from mlcourse_lib.grading.intake.term import read_term
from mlcourse_lib.grading.limits import Postponed, Ungradable
from mlcourse_lib.grading.present.feedback.pages import write_feedback
from mlcourse_lib.grading.record.class_grades import read_class_grades
from mlcourse_lib.grading.record.grader import Grader
from mlcourse_lib.grading.record.late import mirror_deadlines
from mlcourse_lib.grading.record.outcomes import Outcome, grader_digest
from mlcourse_lib.grading.run.pools import Pool, cluster_pool, local_pool


@dataclass(frozen=True)
class GradingSummary:
    """What one run of `grade` reports."""

    outcomes: dict[str, Outcome]
    skipped: list[str]
    """Those who were graded before, and whose files and tests have not changed."""
    warnings: list[str]


def grade_class(
    course: Course,
    name: str,
    *,
    students: Sequence[str] | None = None,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_progress: Callable[[int, int], object] | None = None,
) -> GradingSummary:
    """Grades the work that is new or changed, applies late penalties, and writes the feedback.

    `on_progress` is called with the number of submissions that are done, and their total.
    """
    read_term(course.root)
    report = on_progress or (lambda done, total: None)
    with course.lock():
        assignment = load_assignment(course, name)
        with course.gradebook() as gradebook, ExitStack() as stack:
            grader = Grader(course, gradebook, assignment)

            @cache
            def pool() -> Pool:
                """Starts the pool when it is first needed, and tries the model solution on it."""
                started = stack.enter_context(
                    cluster_pool(scheduler) if scheduler else local_pool(jobs, assignment.limits)
                )
                grader.try_model_solution(started)
                return started

            def try_attempt(files: dict[str, bytes]) -> float | None:
                """Returns one attempt's automatic score, or None if it is ungradable."""
                try:
                    return sum(filter(None, grader.submit(pool(), files).result().points.values()))
                except Postponed:
                    raise
                except Ungradable:
                    return None

            file_best_attempts(course, name, try_attempt, assignment.digest + grader_digest())
            chosen = _choose(course, name, students)
            outcomes = {} if force else grader.up_to_date(chosen)
            skipped, due = list(outcomes), [s for s in chosen if s not in outcomes]
            if due:
                report(0, len(due))
                done = count(1)
                outcomes |= grader.grade(due, pool(), lambda: report(next(done), len(due)))
        warnings = grader.notes + mirror_deadlines(course, name)
        write_feedback(course, read_class_grades(course, name, chosen))
    return GradingSummary({student: outcomes[student] for student in chosen}, skipped, warnings)


def _choose(course: Course, name: str, students: Sequence[str] | None) -> list[str]:
    """Returns the students to grade: those named, or else all who handed something in."""
    handed_in = course.students(name)
    if not handed_in:
        raise CourseError(
            f"There is nothing to grade in {course.submitted('STUDENT', name)}. "
            f"File the submissions first, with `mlcourse collect {name} ZIP_OR_DIR`."
        )
    if unknown := sorted(set(students or []) - set(handed_in)):
        raise CourseError(f"Nothing was handed in for {name} by: {', '.join(unknown)}.")
    excluded = course.directory.student_id_exclude.split(",")
    return sorted(set(students or handed_in) - set(excluded))
