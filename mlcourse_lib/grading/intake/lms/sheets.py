"""Recognises a grade file from Moodle, Canvas, Blackboard or Brightspace, or a plain class list."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.lms.table import Row, Table, readings
from mlcourse_lib.grading.intake.people import Person, words

ROWS_ABOVE_HEADER = 20
NUMBER = re.compile(r"\d[\d., ]*")
# What only its wording tells in a translated Moodle worksheet.
NO = re.compile(
    r"no|nein|non|nee|não|nie|ne[jim]?|ei|nu|hayır|нет|ні|не|όχι|否|いいえ|아니[오요]|لا|לא"
)
GROUP = (
    *("group", "group name", "team", "gruppe", "groupe", "grupo", "gruppo", "groep", "grupa"),
    *("grupp", "ryhmä", "skupina", "csoport", "grup", "группа", "小组", "グループ"),
)
DUE = (
    *("due date", "fälligkeitsdatum", "abgabetermin", "date de remise", "date d'échéance"),
    *("fecha de entrega", "data de entrega", "termine consegne", "uiterste inleverdatum"),
)


@dataclass(frozen=True)
class GradeColumn:
    position: int
    title: str
    maximum: str  # as the file spells it; empty where it gives none


@dataclass
class Sheet:
    lms: str  # "Moodle", "Canvas", "Blackboard", "Brightspace" or "plain"
    table: Table
    students: list[tuple[Row, Person]]
    columns: list[GradeColumn] = field(default_factory=list)
    group_column: int | None = None
    # Canvas takes every cell that differs from its gradebook for a change, so others must go.
    identity_columns: range | None = None
    # Moodle's alone.
    status_columns: range = range(0)
    time_column: int | None = None
    due_column: int | None = None
    comment_column: int | None = None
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

    def person(
        self, lms: str, key: int | None, login: int | None = None
    ) -> Callable[[Row], Person]:
        """Reads a student from a row, with whichever of the usual columns there are."""
        full = self.find("full name", "name", "student name", "student")
        first = self.find("first name", "given name", "forename", "first")
        last = self.find("last name", "surname", "family name", "last")
        email = self.find("email address", "email", "mail")
        number = self.find("sis user id", "student id", "id number", "student number")
        number = self.find("orgdefinedid") if number is None else number

        def read(row: Row) -> Person:
            name = f"{row[first]} {row[last]}".strip() if first is not None else ""
            name = name if last is not None and name else row[full] or name or row[last]
            # A spreadsheet may have written the id 101 as 101.0. Brightspace writes #101.
            ids = (re.sub(r"^#|(?<=\d)[.,]0+$", "", row[i]) for i in (key, login, number))
            return Person(lms, next(ids), name, row[email], *ids)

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
        identifier, time = 0, modified[0]
        # Blind marking leaves out the names.
        name = None if header.find("status", "statut", "estado", "stato") == 1 else 1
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
            students.append((row, Person("Moodle", participant[1], row[name], email)))
    columns = []
    if students and grade is not None and maximum is not None:
        spelled = next((row[maximum] for row, _ in students if row[maximum]), "")
        columns = [GradeColumn(grade, header.titles[grade], spelled)]
    changeable = header.find("grade can be changed")
    if changeable is None and time and maximum and time - 1 > maximum:
        changeable = time - 1
    status, comments = header.find("status"), header.find("feedback comments")
    if comments is None and modified and modified[-1] + 1 < len(header.titles):
        comments = modified[-1] + 1 if header.find("grade") is None else None
    return Sheet(
        *("Moodle", table, students, columns, header.find(*GROUP)),
        status_columns=range(1, time or 1) if status is None else range(status, status + 1),
        time_column=time,
        due_column=header.find(*DUE),
        comment_column=comments,
        locked_lines={row.line for row in rows if NO.fullmatch(row[changeable].casefold())},
    )


def _brightspace(table: Table, header: Header, rows: list[Row]) -> Sheet | None:
    login = header.find("username")
    key = header.find("username", "orgdefinedid")
    if key is None or header.find("end-of-line indicator") is None:
        return None
    assignments = header.matching(r"(.+?) Points Grade(?: <.*?MaxPoints: ?([\d.,]+).*>)?")
    columns = [GradeColumn(i, title[1], title[2] or "") for i, title in assignments]
    people = zip(rows, map(header.person("Brightspace", key, login), rows), strict=True)
    return Sheet("Brightspace", table, [(row, p) for row, p in people if p.key], columns)


def _canvas_groups(table: Table, header: Header, rows: list[Row]) -> Sheet | None:
    key = header.find("canvas user id")
    if key is None:
        return None
    person = header.person("Canvas", key, header.find("login id"))
    students = [(row, person(row)) for row in rows if row[key]]
    return Sheet("Canvas", table, students, group_column=header.find(*GROUP))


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
    person, section = header.person("Canvas", key, login), header.find("section")
    identity = range(section + 1 if section else columns[0].position if columns else 0)
    students = [(row, person(row)) for row in rows if row[key]]
    return Sheet("Canvas", table, students, columns, identity_columns=identity)


def _blackboard(table: Table, header: Header, rows: list[Row]) -> Sheet | None:
    assignments = header.matching(r"(.+?) ?(?:\[([^\[\]]*)\])? ?\|\d+")
    key = header.find("username")
    if not assignments and (key is None or header.find("last access") is None):
        return None
    columns = []
    for position, title in assignments:
        # Blackboard writes no trailing zeros, and its English wording has English numbers.
        thousands = "," if "total pts" in (title[2] or "").casefold() else r"[.,](?=\d\d0)"
        points = NUMBER.search(re.sub(rf"(?<=\d){thousands}(?=\d{{3}}\b)", "", title[2] or ""))
        columns.append(GradeColumn(position, title[1], points[0] if points else ""))
    if key is None:  # translated titles, in the usual order
        students = [(r, Person("Blackboard", r[2], f"{r[1]} {r[0]}", "", r[2], r[3])) for r in rows]
    else:
        person = header.person("Blackboard", key, key)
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
    person = header.person("plain", key, login)
    for row in rows:
        if not row[key] and sum(map(bool, row.cells)) > 1:
            raise CourseError(f"{table.path}, line {row.line}: '{header.titles[key]}' is empty.")
    students = [(row, person(row)) for row in rows if row[key]]
    return Sheet("plain", table, students, group_column=header.find(*GROUP))


def read_sheet(path: Path) -> Sheet:
    tables = readings(path)
    for recognise in (_moodle, _brightspace, _blackboard, _canvas_groups, _canvas, _plain):
        for table in tables:
            top = list(islice(table.rows(), ROWS_ABOVE_HEADER))
            for depth, row in enumerate(top, start=1):
                header = Header(row)
                if recognise(table, header, top[depth:]):
                    rows = [r for r in islice(table.rows(), depth, None) if r.cells != row.cells]
                    if sheet := recognise(table, header, rows):
                        return _checked(sheet, len(row.cells))
    raise CourseError(
        f"{path} has no header that names its students. Give Moodle's grading worksheet, another "
        "LMS's gradebook download, or a CSV with a column 'id', 'username' or 'email'."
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
