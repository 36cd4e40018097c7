"""When each student's work is due, by term.toml, the LMS and what was set in nbgrader itself."""

from datetime import UTC, datetime, timedelta
from typing import Any

from nbgrader import api
from nbgrader.api import Gradebook, SubmittedAssignment
from sqlalchemy import Column, String

from mlcourse_lib.grading.intake.classlist import ClassList
from mlcourse_lib.grading.intake.term import TERM_FILE, Term


class Mirrored(api.Base):
    """A due date or an extension that we copied into the gradebook. Any other is a person's."""

    __tablename__ = "mlcourse_mirrored"
    id: Any = Column(String(32), primary_key=True)  # of the assignment or the submission
    value: Any = Column(String(64))


def as_text(value: datetime | timedelta | None) -> str:
    """Formgrader drops the seconds of a due date whenever the assignment is edited."""
    return f"{value:%Y-%m-%d %H:%M}" if isinstance(value, datetime) else str(value)


def _set_in_nbgrader(
    gradebook: Gradebook, name: str
) -> tuple[datetime | None, dict[str, timedelta]]:
    """The due date and the extensions that came from Formgrader or nbgrader's own interface."""
    due = (
        gradebook.db.query(api.Assignment.duedate, Mirrored.value)
        .outerjoin(Mirrored, Mirrored.id == api.Assignment.id)
        .filter(api.Assignment.name == name)
        .first()
    )
    extensions = (
        gradebook.db.query(
            SubmittedAssignment.student_id, SubmittedAssignment.extension, Mirrored.value
        )
        .join(api.Assignment)
        .outerjoin(Mirrored, Mirrored.id == SubmittedAssignment.id)
        .filter(api.Assignment.name == name, SubmittedAssignment.extension.is_not(None))
    )
    return (
        due[0] if due and as_text(due[0]) != due[1] else None,
        {student: span for student, span, ours in extensions if span and as_text(span) != ours},
    )


class Deadlines:
    """All times are in the course's zone."""

    def __init__(self, gradebook: Gradebook, name: str, term: Term, students: ClassList) -> None:
        self.problems: list[str] = []
        self._name, self._students = name, students
        self.due = term.local(term.due[name]) if name in term.due else None
        typed, granted = _set_in_nbgrader(gradebook, name)
        self.typed = typed
        if typed:
            typed = term.local(typed.replace(second=typed.second or 59, tzinfo=UTC))
            if self.due and as_text(self.due) != as_text(typed):
                self.problems.append(
                    f"{name} is due {as_text(self.due)} in {TERM_FILE}, but {as_text(typed)} in "
                    "Formgrader. Make them agree, or remove one."
                )
            self.due = max(self.due or typed, typed)
            if not term.zone and str(term.policy):
                self.problems.append(f"{TERM_FILE} needs a timezone, to tell who is late.")

        self.corrected = {
            student: term.local(time) for student, time in self._lines("submitted", term.submitted)
        }
        self._extended: dict[str, list[tuple[datetime, str]]] = {}
        for student, until in self._lines("extensions", term.extensions):
            if isinstance(until, timedelta) and self.due:
                until = self.due + until
            if isinstance(until, datetime):
                self._extended.setdefault(student, []).append((term.local(until), "an extension"))
            else:
                self.problems.append(f"{TERM_FILE}: an extension needs {name}'s date under [due].")
        self.granted = set(granted)
        for student, span in granted.items():
            dates = self._extended.setdefault(students[student].id, [])
            until = self.due and term.local(self.due.astimezone(UTC) + span)
            if (until, "an extension") in dates:  # term.toml's, as version 0.1.0 copied it
                self.granted.remove(student)
            elif until:
                dates.append((until, "an extension granted in nbgrader"))

    def of(self, student: str, in_lms: datetime | None) -> tuple[datetime | None, str]:
        """The latest date that the student was given, and by what, if not the class's own."""
        dates = [
            (self.due, ""),
            *self._extended.get(student, []),
            (in_lms, "their date in the LMS"),
        ]
        given = [(due, source) for due, source in dates if due]
        return max(given, key=lambda pair: pair[0].timestamp()) if given else (None, "")

    def _lines(self, heading: str, tables: dict[str, Any]) -> list[tuple[str, Any]]:
        lines = []
        for label, value in tables.get(self._name, {}).items():
            if len(found := self._students.find(label)) == 1:
                lines.append((found[0].id, value))
            else:
                fault = f"{self._students.misfit(label)} Correct or remove the line."
                self.problems.append(f"{TERM_FILE}, [{heading}.{self._name}]: {fault}")
        return lines
