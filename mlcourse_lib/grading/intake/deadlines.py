"""When each student's work is due, by term.toml, the LMS and what was set in nbgrader itself."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from typing import Any

from nbgrader import api
from nbgrader.api import Gradebook, SubmittedAssignment
from sqlalchemy import Column, String

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.classlist import ClassList
from mlcourse_lib.grading.intake.term import TERM_FILE, TermSettings

GRANTED = "an extension granted in nbgrader"


class CopiedDate(api.Base):
    """A due date or an extension that we copied into the gradebook. A person set any other.

    Without this record, a line that is removed from term.toml would live on in its copy.
    """

    __tablename__ = "mlcourse_mirrored"
    id: Any = Column(String(32), primary_key=True)  # of the assignment or the submission
    value: Any = Column(String(64))


def date_text(value: datetime | timedelta | None) -> str:
    """Formats a date to the minute, since Formgrader drops seconds; or formats a time span."""
    return f"{value:%Y-%m-%d %H:%M}" if isinstance(value, datetime) else str(value)


def _set_in_nbgrader(
    gradebook: Gradebook, name: str
) -> tuple[datetime | None, dict[str, timedelta]]:
    """Returns the due date and the extensions that a person set through nbgrader itself."""
    due = (
        gradebook.db.query(api.Assignment.duedate, CopiedDate.value)
        .outerjoin(CopiedDate, CopiedDate.id == api.Assignment.id)
        .filter(api.Assignment.name == name)
        .first()
    )
    extensions = (
        gradebook.db.query(
            SubmittedAssignment.student_id, SubmittedAssignment.extension, CopiedDate.value
        )
        .join(api.Assignment)
        .outerjoin(CopiedDate, CopiedDate.id == SubmittedAssignment.id)
        .filter(api.Assignment.name == name, SubmittedAssignment.extension.is_not(None))
    )
    return (
        due[0] if due and date_text(due[0]) != due[1] else None,
        {student: span for student, span, ours in extensions if span and date_text(span) != ours},
    )


class Deadlines:
    """One assignment's due date, extensions and corrected times, in the course's time zone."""

    def __init__(
        self, gradebook: Gradebook, name: str, term: TermSettings, students: ClassList
    ) -> None:
        self.problems: list[str] = []
        self._name, self._students = name, students
        self.due = term.local(term.due[name]) if name in term.due else None
        typed, granted = _set_in_nbgrader(gradebook, name)
        self.set_in_formgrader = typed
        if typed:
            typed = term.local(typed.replace(second=typed.second or 59, tzinfo=UTC))
            if self.due and date_text(self.due) != date_text(typed):
                self.problems.append(
                    f"{name} is due {date_text(self.due)} in {TERM_FILE}, but "
                    f"{date_text(typed)} in Formgrader. Make them agree, or remove one."
                )
            self.due = max(self.due or typed, typed)
            if not term.zone and str(term.policy):
                self.problems.append(f"{TERM_FILE} needs a timezone, to tell who is late.")

        self.corrected = {
            student: term.local(time)
            for student, time in self._student_lines("submitted", term.submitted)
        }
        self.extensions: dict[str, list[tuple[datetime, str]]] = defaultdict(list)
        for student, until in self._student_lines("extensions", term.extensions):
            if isinstance(until, timedelta) and self.due:
                until = self.due + until
            if isinstance(until, datetime):
                self.extensions[student].append((term.local(until), "an extension"))
            else:
                self.problems.append(f"{TERM_FILE}: an extension needs {name}'s date under [due].")
        self.granted = granted
        for student, span in granted.items():
            if self.due:
                until = term.local(self.due.astimezone(UTC) + span)
                self.extensions[students[student].id].append((until, GRANTED))

    def due_date(self, student: str, in_lms: datetime | None) -> tuple[datetime | None, str]:
        """Returns the student's latest due date, and its source unless it is the class's own."""
        dates = [(self.due, ""), *self.extensions[student], (in_lms, "their date in the LMS")]
        given = [(due, source) for due, source in dates if due]
        return max(given, key=lambda pair: pair[0].timestamp()) if given else (None, "")

    def _student_lines(self, heading: str, tables: dict[str, Any]) -> list[tuple[str, Any]]:
        """Returns the student's id and the value for each line under a heading of term.toml."""
        lines = []
        for label, value in tables.get(self._name, {}).items():
            try:
                lines.append((self._students.find_one(label).id, value))
            except CourseError as error:
                fault = f"{error} Correct or remove the line."
                self.problems.append(f"{TERM_FILE}, [{heading}.{self._name}]: {fault}")
        return lines
