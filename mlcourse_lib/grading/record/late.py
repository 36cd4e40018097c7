"""Puts grading/term.toml into nbgrader's own due dates, extensions and late penalties."""

from datetime import datetime, timedelta
from difflib import get_close_matches

from nbgrader.api import Assignment, Gradebook, SubmittedAssignment
from sqlalchemy.orm import selectinload

from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.intake.classlist import ClassList
from mlcourse_lib.grading.record.deadlines import TERM_FILE, read_term
from mlcourse_lib.grading.record.marks import class_marks


def mirror_deadlines(course: Course, name: str) -> list[str]:
    """Recomputes penalties from the present marks. Returns what could not be applied."""
    with course.gradebook() as gradebook:
        return _mirror(course, gradebook, name)


def _mirror(course: Course, gradebook: Gradebook, name: str) -> list[str]:
    term = read_term(course.root)
    assignment = gradebook.db.query(Assignment).filter_by(name=name).one_or_none()
    if assignment is None:
        return []
    students = ClassList(course, gradebook, name)
    problems: list[str] = []

    def by_student(heading: str, lines: dict[str, dict[str, datetime]]) -> dict[str, datetime]:
        times = {}
        for label, moment in lines.get(name, {}).items():
            if len(found := students.find(label)) == 1:
                times[found[0]] = term.utc(moment)
            else:
                close = found or get_close_matches(label, students.records)
                problems.append(
                    f"{TERM_FILE}, [{heading}.{name}]: '{label}' fits "
                    + ("several students." if found else "no student.")
                    + (f" Did you mean {' or '.join(close)}?" if close else "")
                )
        return times

    extended = by_student("extensions", term.extensions)
    corrected = by_student("submitted", term.submitted)
    due = term.utc(term.due[name]) if name in term.due else None
    if due:
        assignment.duedate = due
    marks = class_marks(gradebook, name)
    submissions = gradebook.db.query(SubmittedAssignment).filter_by(assignment_id=assignment.id)
    for submission in submissions.options(selectinload(SubmittedAssignment.notebooks)).all():
        owner = submission.student_id
        record = students.records.get(owner)
        if owner in corrected:
            submission.timestamp = corrected[owner]
        elif record and record.time:  # read again, since the time zone may have been set since
            submission.timestamp = term.utc(datetime.fromisoformat(record.time))
        else:
            folder = str(course.submitted(owner, name))
            try:
                submission.timestamp = course.directory.get_existing_timestamp(folder)
            except (AttributeError, ValueError, OverflowError):  # as nbgrader fails on a bad one
                submission.timestamp = None
                problems.append(f"{folder}: timestamp.txt holds no time, and is passed over.")
        share = 0.0
        if due:
            submission.extension = max(extended.get(owner, due) - due, timedelta()) or None
            share = term.policy.share_lost(timedelta(seconds=submission.total_seconds_late))
        score = sum(mark.score for mark in marks.get(owner, {}).values())
        for notebook in submission.notebooks:
            notebook.late_submission_penalty = round(share * score, 6) or None
    gradebook.db.commit()
    return problems
