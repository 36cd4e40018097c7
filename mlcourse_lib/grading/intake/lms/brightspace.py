"""Brightspace's assignment download and grades export."""

import re

from mlcourse_lib.grading.intake.lms.download import Download, Origin, Origins
from mlcourse_lib.grading.intake.lms.sheets import GradeColumn, Header, Sheet
from mlcourse_lib.grading.intake.lms.table import Row
from mlcourse_lib.grading.intake.people import Person

# Sites differ in what follows the two ids: "Name - DATE", "Number - Name- DATE - FILE",
# "Number_First_Last_DATE_FILE" or "Name - username - FILE".
DATE = r"(?:[^\W\d_]+\.?[ _]\d\d?,?|\d\d?\.?(?:[ _]de)?[ _][^\W\d_]+[.,]{0,2}(?:[ _]de)?)[ _]20\d\d"
CLOCK = r"\d\d?\D?\d\d(?:[\s_]?[AaPp][Mm])?"
FILE = re.compile(
    r"(?P<prefix>(?P<key>\d+)-\d+ ?- ?(?:(?P<number>[A-Za-z]{0,3}\d{3,})(?: - |_))?(?P<name>.+?)"
    rf"(?: ?- (?P<time>[^-_]*\d{{4}}[^-]*?)(?: - |$)|_(?P<joined>{DATE},?[ _]{CLOCK})(?:_|$)"
    r"| - (?P<login>[\w.@-]+) - ))(?P<file>.*)"
)
IDENTITY = ("orgdefinedid", "username", "last name", "first name", "email", "end-of-line indicator")


def read_download(download: Download) -> Origins:
    """Reads sender and time from a name such as `71-900 - Ada Lee - Feb 1, 2027 900 PM`."""
    origins = {}
    for upload, m, path in download.matches(FILE):
        name, login, number = m["name"].replace("_", " "), m["login"] or "", m["number"] or ""
        person = Person("Brightspace-files", m["key"], name, "", login, number)
        written = (m["time"] or m["joined"] or "").replace("_", " ")
        time = download.time(written, upload) if written else None
        prefix = m["prefix"] if m["file"] else f"{m['prefix']} - "
        origins[upload] = Origin((person,), path, time, reply_prefix=prefix)
    return origins


def read_sheet(header: Header, rows: list[Row]) -> Sheet | None:
    """Reads a grades export. Returns None if this is not one."""
    key = header.find("username", "orgdefinedid")
    if key is None or header.find("end-of-line indicator") is None:
        return None
    assignments = header.matching(r"(.+?) Points Grade(?: <.*?MaxPoints: ?([\d.,]+).*>)?")
    columns = [GradeColumn(i, title[1], title[2] or "") for i, title in assignments]
    students = header.students(rows, "Brightspace", key, header.find("username"))
    sheet = Sheet("Brightspace", header.table, students, columns, rejects_extra_credit=True)
    sheet.identity_columns = [i for i in map(header.find, IDENTITY) if i is not None]
    return sheet
