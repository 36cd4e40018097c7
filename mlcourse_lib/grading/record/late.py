"""Copies dates and penalties into nbgrader's own columns, for Formgrader and nbgrader's API."""

from datetime import UTC, datetime, timedelta

from nbgrader.api import Assignment, SubmittedAssignment
from sqlalchemy.orm import selectinload

from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.intake.deadlines import Mirrored, as_text
from mlcourse_lib.grading.intake.entries import Entries
from mlcourse_lib.grading.record.class_grades import penalty
from mlcourse_lib.grading.record.marks import cell_keys, class_marks


def mirror_deadlines(course: Course, name: str) -> list[str]:
    """What a person has set there is left as it is. Returns what could not be applied."""
    entries = Entries(course, name)
    with course.gradebook() as gradebook:
        db = gradebook.db
        assignment = db.query(Assignment).filter_by(name=name).one_or_none()
        if assignment is None:
            return []
        typed, granted = entries.deadlines.typed, entries.deadlines.granted
        marks, cells = class_marks(gradebook, name), cell_keys(gradebook, name)
        mirrored = {row.id: row for row in db.query(Mirrored)}

        def noted(key: str, value: datetime | timedelta | None) -> datetime | timedelta | None:
            if value or key in mirrored:
                row = mirrored.get(key) or Mirrored(id=key)
                row.value = as_text(value)
                db.add(row)
            return value

        term = entries.term
        due = _utc(term.local(term.due[name])) if name in term.due else None
        if typed is None or as_text(typed) == as_text(due):
            assignment.duedate = noted(assignment.id, due)
        submissions = db.query(SubmittedAssignment).filter_by(assignment_id=assignment.id)
        for submission in submissions.options(selectinload(SubmittedAssignment.notebooks)).all():
            student = submission.student_id
            entry = entries[student]
            submission.timestamp, common = _utc(entry.submitted), entries.deadlines.due
            span = common and entry.due and entry.due.astimezone(UTC) - common.astimezone(UTC)
            if student not in granted:
                submission.extension = noted(submission.id, span or None)
            for notebook in submission.notebooks:
                own = marks.get(student, {}).values()
                own_marks = [
                    m for m in own if cells[m.cell_id][1].notebook_id == notebook.notebook_id
                ]
                notebook.late_submission_penalty = penalty(entry, own_marks) or None
        db.commit()
    return entries.problems


def _utc(moment: datetime | None) -> datetime | None:
    return moment and moment.astimezone(UTC).replace(tzinfo=None)
