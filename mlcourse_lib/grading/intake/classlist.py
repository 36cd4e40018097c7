"""Everyone who takes an assignment, by their id under grading/submitted/."""

from nbgrader.api import Gradebook, Student

from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.intake.ledger import Record, read_ledger
from mlcourse_lib.grading.intake.lms.people import Directory, Person


class ClassList:
    def __init__(self, course: Course, gradebook: Gradebook, name: str) -> None:
        ledger = read_ledger(course.root, name)
        self.records, self.unplaced = ledger.students, ledger.unplaced
        columns = (Student.id, Student.first_name, Student.last_name, Student.email)
        enrolled = {
            student: Person(student, f"{first or ''} {last or ''}".strip(), email or "")
            for student, first, last, email in gradebook.db.query(*columns)
        }
        # Work that came through nbgrader's exchange, or was filed by hand, is in no ledger.
        for student in [*([] if self.records else enrolled), *course.students(name)]:
            self.records.setdefault(
                student, Record(enrolled.get(student, Person(student)), "plain")
            )
        self._ids = {record.person: student for student, record in self.records.items()}
        self._directory = Directory(self._ids)

    def find(self, label: str) -> list[str]:
        """The students whom an id, a username, an email or a full name fits."""
        if label in self.records:
            return [label]
        return [self._ids[person] for person in self._directory.find(label)]
