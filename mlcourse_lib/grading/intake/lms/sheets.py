"""A grade file or class list as every LMS's reader returns it, and help with its header."""

import re
from dataclasses import dataclass, field

from mlcourse_lib.grading.intake.lms.table import Row, Table
from mlcourse_lib.grading.intake.people import Person, letters_of

NUMBER = re.compile(r"\d[\d., ]*")
GROUP = (
    *("group", "group name", "team", "gruppe", "groupe", "grupo", "gruppo", "groep", "grupa"),
    *("grupp", "ryhmä", "skupina", "csoport", "grup", "группа", "小组", "グループ"),
)


@dataclass(frozen=True)
class GradeColumn:
    """A column of a grade file that holds one assignment's points."""

    position: int
    title: str
    maximum: str  # as the file spells it; empty where it gives none


@dataclass
class Sheet:
    """A grade file or class list: its students by row, and which column holds what."""

    lms: str  # "Moodle", "Canvas", "Blackboard", "Brightspace" or "plain"
    table: Table
    students: list[tuple[Row, Person]]
    columns: list[GradeColumn] = field(default_factory=list)
    group_column: int | None = None
    # If there are any, the filled file has only these and its own grades. Importing the other
    # columns would undo grades that were given since the file was downloaded.
    identity_columns: list[int] = field(default_factory=list)
    rejects_extra_credit: bool = False  # the import skips a grade above the maximum
    upload_advice: str = ""
    # Moodle's alone.
    status_columns: range = range(0)
    time_column: int | None = None
    due_column: int | None = None
    comment_column: int | None = None
    locked_lines: set[int] = field(default_factory=set)

    @property
    def people(self) -> list[Person]:
        """The person in each of the students' rows."""
        return [person for _, person in self.students]


class Header:
    """A row that may be a table's header."""

    def __init__(self, table: Table, row: Row) -> None:
        self.table, self.titles = table, row.cells
        self._spellings = [letters_of(title) for title in row.cells]

    def find(self, *titles: str) -> int | None:
        """Returns the column of the first of these titles, whatever its case and punctuation."""
        wanted = map(letters_of, titles)
        return next((self._spellings.index(w) for w in wanted if w in self._spellings), None)

    def matching(self, pattern: str) -> list[tuple[int, re.Match[str]]]:
        """Returns each column whose whole title matches a regular expression, with the match."""
        matches = (re.fullmatch(pattern, title, re.IGNORECASE) for title in self.titles)
        return [(position, match) for position, match in enumerate(matches) if match]

    def students(
        self, rows: list[Row], lms: str, key: int | None, login: int | None
    ) -> list[tuple[Row, Person]]:
        """Reads a person from each row with an id in the column `key`, by the usual titles."""
        full = self.find("full name", "name", "student name", "student")
        first = self.find("first name", "given name", "forename", "first")
        last = self.find("last name", "surname", "family name", "last")
        email = self.find("email address", "email", "mail")
        number = self.find(
            "sis user id", "student id", "id number", "student number", "orgdefinedid"
        )
        students = []
        for row in rows:
            name = f"{row[first]} {row[last]}".strip() if first is not None else ""
            name = name if last is not None and name else row[full] or name or row[last]
            # A spreadsheet may have written the id 101 as 101.0. Brightspace writes #101.
            ids = [re.sub(r"^#|(?<=\d)[.,]0+$", "", row[i]) for i in (key, login, number)]
            if ids[0]:
                students.append((row, Person(lms, ids[0], name, row[email], *ids[1:])))
        return students
