"""Canvas's bulk download, gradebook export and group sets."""

import re

from mlcourse_lib.grading.intake.lms.download import Download, Origin, Origins
from mlcourse_lib.grading.intake.lms.sheets import GROUP, NUMBER, GradeColumn, Header, Sheet
from mlcourse_lib.grading.intake.lms.table import Row
from mlcourse_lib.grading.intake.people import ANONYMOUS, Person

FILE = re.compile(
    r"(?:(?P<first>LATE_|late_)?anon_(?P<anonymous>[A-Za-z0-9]+)"
    r"|(?P<name>.+?)(?P<late>_LATE|_late)?_(?P<key>[1-9]\d*))_"
    r"(?:(?P<attachment>[1-9]\d*)_(?=.+\..)|(?=(?:link|text)\.html$))(?P<file>.+)"
)


def read_download(download: Download) -> Origins:
    """Reads each file's sender from a name such as `leeada_LATE_12_345_hw.ipynb`."""
    origins = {}
    for upload, m, path in download.matches(FILE):
        key = m["key"] or m["anonymous"]
        person = Person("Canvas", key, m["name"]) if m["key"] else Person(ANONYMOUS, key)
        is_late, attachment = bool(m["late"] or m["first"]), int(m["attachment"] or 0)
        prefix = f"{m['name'] or 'anon'}_{key}_{attachment}_"
        origins[upload] = Origin((person,), path, None, is_late, attachment, prefix)
    # In ada_2027_11_hw.ipynb and bob_2027_11_hw.ipynb, the numbers are no ids.
    people = {origin.people[0] for origin in origins.values()}
    return origins if len(people) == len({person.key for person in people}) else {}


def read_sheet(header: Header, rows: list[Row]) -> Sheet | None:
    """Reads a gradebook export or a group set. Returns None if this is neither."""
    if (key := header.find("canvas user id")) is not None:
        students = header.students(rows, "Canvas", key, header.find("login id"))
        return Sheet("Canvas", header.table, students, group_column=header.find(*GROUP))
    key, login = header.find("id"), header.find("sis login id")
    assignments = header.matching(r"(.+?) ?[(（]\d+[)）]")
    if key is None or (login is None and not assignments):
        return None
    # The "Points Possible" row is the one with numbers and no student.
    above = [row for row in rows if not row[key]]
    columns = [
        GradeColumn(i, title[1], next((row[i] for row in above if NUMBER.search(row[i])), ""))
        for i, title in assignments
    ]
    section, first_grade = header.find("section"), columns[0].position if columns else 0
    identity = list(range(section + 1 if section else first_grade))
    identity += [column for column in (key, login) if column is not None]
    students = header.students(rows, "Canvas", key, login)
    return Sheet("Canvas", header.table, students, columns, identity_columns=identity)
