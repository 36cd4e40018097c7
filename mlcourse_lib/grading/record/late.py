"""Copies dates and penalties into nbgrader's own columns, for Formgrader and nbgrader's API."""

from datetime import UTC, datetime, timedelta

from nbgrader.api import Assignment, SubmittedAssignment
from sqlalchemy.orm import selectinload

from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.intake.deadlines import CopiedDate, date_text
from mlcourse_lib.grading.intake.submissions import Submissions
from mlcourse_lib.grading.record.class_grades import penalty
from mlcourse_lib.grading.record.marks import cell_keys, class_marks


def mirror_deadlines(course: Course, name: str) -> list[str]:
    """Copies due dates, times and penalties to the gradebook, but never over a person's date.

    Returns the faults in term.toml that kept a date from being applied.
    """
    handed_in = Submissions(course, name)
    with course.gradebook() as gradebook:
        db = gradebook.db
        assignment = db.query(Assignment).filter_by(name=name).one_or_none()
        if assignment is None:
            return []
        typed, granted = handed_in.deadlines.set_in_formgrader, handed_in.deadlines.granted
        marks, cells = class_marks(gradebook, name), cell_keys(gradebook, name)
        copies = {row.id: row for row in db.query(CopiedDate)}

        def remember_copy(
            key: str, value: datetime | timedelta | None
        ) -> datetime | timedelta | None:
            """Records that `value` is our copy for this row of the gradebook, and returns it."""
            if value or key in copies:
                row = copies.get(key) or CopiedDate(id=key)
                row.value = date_text(value)
                db.add(row)
            return value

        term = handed_in.term
        due = _utc(term.local(term.due[name])) if name in term.due else None
        if typed is None or date_text(typed) == date_text(due):
            assignment.duedate = remember_copy(assignment.id, due)
        submissions = db.query(SubmittedAssignment).filter_by(assignment_id=assignment.id)
        for submission in submissions.options(selectinload(SubmittedAssignment.notebooks)).all():
            student = submission.student_id
            work = handed_in[student]
            submission.timestamp, common = _utc(work.submitted), handed_in.deadlines.due
            span = common and work.due and work.due.astimezone(UTC) - common.astimezone(UTC)
            if student not in granted:
                submission.extension = remember_copy(submission.id, span or None)
            for notebook in submission.notebooks:
                own = marks.get(student, {}).values()
                own_marks = [
                    m for m in own if cells[m.cell_id][1].notebook_id == notebook.notebook_id
                ]
                notebook.late_submission_penalty = penalty(work, own_marks) or None
        db.commit()
    return handed_in.problems


def _utc(moment: datetime | None) -> datetime | None:
    """Converts a time to naive UTC, as nbgrader stores it."""
    return moment and moment.astimezone(UTC).replace(tzinfo=None)
