"""Recognises a grade file from Moodle, Canvas or Blackboard, or a plain class list."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.lms.people import Person, words
from mlcourse_lib.grading.intake.lms.table import Row, Table, readings

ROWS_ABOVE_HEADER = 20
NUMBER = re.compile(r"\d[\d., ]*")


@dataclass(frozen=True)
class GradeColumn:
    position: int
    title: str
    maximum: str  # as the file spells it; empty where it gives none


@dataclass
class Sheet:
    lms: str  # "Moodle", "Canvas", "Blackboard" or "plain"
    table: Table
    students: list[tuple[Row, Person]]
    columns: list[GradeColumn] = field(default_factory=list)
    time_column: int | None = None
    locked_lines: set[int] = field(default_factory=set)

    @property
    def people(self) -> list[Person]:
        return [person for _, person in self.students]


class Header:
    def __init__(self, row: Row) -> None:
        self.titles = row.cells
        self._spellings = ["".join(words(title)) for title in row.cells]

    def find(self, *titles: str) -> int | None:
        """The position of the first of these titles, whatever its case and punctuation."""
        wanted = ("".join(words(title)) for title in titles)
        return next((self._spellings.index(w) for w in wanted if w in self._spellings), None)

    def matching(self, pattern: str) -> list[tuple[int, re.Match[str]]]:
        matches = (re.fullmatch(pattern, title, re.IGNORECASE) for title in self.titles)
        return [(position, match) for position, match in enumerate(matches) if match]

    def person(self, key: int | None, login: int | None = None) -> Callable[[Row], Person]:
        """Reads a student from a row, with whichever of the usual columns there are."""
        full = self.find("full name", "name", "student name", "student")
        first = self.find("first name", "given name", "forename", "first")
        last = self.find("last name", "surname", "family name", "last")
        email = self.find("email address", "email", "mail")
        number = self.find("sis user id", "student id", "id number", "student number")

        def read(row: Row) -> Person:
            name = f"{row[first]} {row[last]}".strip() if first is not None else ""
            name = name if last is not None and name else row[full] or name or row[last]
            # A spreadsheet may have written the id 101 as 101.0.
            return Person(
                re.sub(r"^(\d+)[.,]0+$", r"\1", row[key]), name, row[email], row[login], row[number]
            )

        return read


def _moodle(table: Table, header: Header, rows: list[Row]) -> Sheet | None:
    # Every title is translated, but the layout is not: two titles read "Last modified (...)",
    # and the grade stands just before the maximum, which is the same on every row.
    bracketed = header.matching(r"(.+?) ?[(（]\D+[)）]")
    stems = [match[1] for _, match in bracketed]
    modified = [position for position, match in bracketed if stems.count(match[1]) == 2]
    identifier, grade = header.find("identifier"), header.find("grade")
    if identifier is not None and grade is not None:
        name, maximum = header.find("full name"), header.find("maximum grade")
        time = header.find("last modified (submission)")
    elif modified and rows and re.fullmatch(r"\D+\d+", rows[0][0]):
        identifier, name, time = 0, 1, modified[0]
        constant = [
            position
            for position in range(2, time)
            if len({row[position] for row in rows if row[0]}) == 1
            and NUMBER.fullmatch(rows[0][position])
        ]
        maximum = constant[-1] if constant else None
        grade = maximum - 1 if maximum else None
    else:
        return None
    students = []
    for row in rows:
        if participant := re.fullmatch(r"\D*(\d+)", row[identifier]):
            email = next((cell for cell in row.cells if re.fullmatch(r"\S+@\S+", cell)), "")
            students.append((row, Person(participant[1], row[name], email)))
    columns = []
    if students and grade is not None and maximum is not None:
        columns = [GradeColumn(grade, header.titles[grade], students[0][0][maximum])]
    changeable = header.find("grade can be changed")
    locked = {row.line for row in rows if row[changeable].casefold() == "no"}
    return Sheet("Moodle", table, students, columns, time, locked)


def _canvas(table: Table, header: Header, rows: list[Row]) -> Sheet | None:
    key, login = header.find("id"), header.find("sis login id")
    assignments = header.matching(r"(.+?) ?[(（]\d+[)）]")
    if key is None or (login is None and not assignments):
        return None
    # The "Points Possible" row is the one with numbers and no student.
    above = [row for row in rows if not row[key]]
    columns = [
        GradeColumn(i, title[1], next((row[i] for row in above if NUMBER.fullmatch(row[i])), ""))
        for i, title in assignments
    ]
    person = header.person(key, login)
    return Sheet("Canvas", table, [(row, person(row)) for row in rows if row[key]], columns)


def _blackboard(table: Table, header: Header, rows: list[Row]) -> Sheet | None:
    assignments = header.matching(r"(.+?) ?(?:\[([^\[\]]*)\])? ?\|\d+")
    key = header.find("username")
    if not assignments and (key is None or header.find("last access") is None):
        return None
    columns = [
        GradeColumn(i, title[1], points[0] if (points := NUMBER.search(title[2] or "")) else "")
        for i, title in assignments
    ]
    if key is None:  # translated titles, in the usual order
        students = [(r, Person(r[2], f"{r[1]} {r[0]}", login=r[2], number=r[3])) for r in rows]
    else:
        person = header.person(key, key)
        students = [(row, person(row)) for row in rows]
    return Sheet("Blackboard", table, [(row, p) for row, p in students if p.key], columns)


def _plain(table: Table, header: Header, rows: list[Row]) -> Sheet | None:
    login = header.find("username", "login", "user id", "netid")
    key = header.find(
        *("id", "student id", "student number", "id number", "username", "login", "user id"),
        *("netid", "email address", "email", "mail"),
    )
    if key is None:
        return None
    person = header.person(key, login)
    for row in rows:
        if not row[key] and sum(map(bool, row.cells)) > 1:
            raise CourseError(f"{table.path}, line {row.line}: '{header.titles[key]}' is empty.")
    return Sheet("plain", table, [(row, person(row)) for row in rows if row[key]])


def read_sheet(path: Path) -> Sheet:
    tables = readings(path)
    for recognise in (_moodle, _blackboard, _canvas, _plain):
        for table in tables:
            top = list(islice(table.rows(), ROWS_ABOVE_HEADER))
            for depth, row in enumerate(top, start=1):
                header = Header(row)
                if recognise(table, header, top[depth:]):
                    rows = [r for r in islice(table.rows(), depth, None) if r.cells != row.cells]
                    if sheet := recognise(table, header, rows):
                        return _checked(sheet, len(row.cells))
    raise CourseError(
        f"{path} has no header that names its students. Give Moodle's grading worksheet, Canvas's "
        "or Blackboard's gradebook download, or a CSV with a column 'id', 'username' or 'email'."
    )


def _checked(sheet: Sheet, width: int) -> Sheet:
    path = sheet.table.path
    if not sheet.students:
        raise CourseError(f"{path} has a header but no students.")
    first_line: dict[str, int] = {}
    for row, person in sheet.students:
        record = sheet.table.text[row.start : row.end].strip()
        if record.count('"') % 2 and len(record.splitlines()) > 1:
            raise CourseError(f"{path}, line {row.line} opens a quote that it does not close.")
        if any(row.cells[width:]):
            raise CourseError(
                f"{path}, line {row.line} has more cells than the header. "
                f"A value that holds {sheet.table.delimiter!r} needs double quotes around it."
            )
        if re.fullmatch(r"\d[.,]\d+E\+\d+", person.key):
            raise CourseError(
                f"{path}, line {row.line}: a spreadsheet has rounded the id to {person.key}. "
                "Use the file as it was downloaded."
            )
        line = first_line.setdefault(person.key.casefold(), row.line)
        if line != row.line:
            raise CourseError(
                f"{path}: lines {line} and {row.line} have the same id, {person.key}."
            )
    return sheet
