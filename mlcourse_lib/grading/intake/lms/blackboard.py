"""Blackboard's assignment file download and Grade Center download."""

import os
import re

from mlcourse_lib.grading.intake.ledger import first_line
from mlcourse_lib.grading.intake.lms.download import Download, Origin, Origins
from mlcourse_lib.grading.intake.lms.sheets import NUMBER, GradeColumn, Header, Sheet
from mlcourse_lib.grading.intake.lms.table import Row
from mlcourse_lib.grading.intake.people import Person

# The word before the time is "attempt", in the course's language. With no file, it is a receipt.
FILE = re.compile(
    r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<day>\d{4}-\d\d-\d\d)-(?P<clock>\d\d-\d\d-\d\d)"
    r"(?:_(?P<file>.+)|\.txt)"
)
RECEIPT = re.compile(r"[^:]+: *(?P<name>.*) \((?P<username>.+)\)")


def read_download(download: Download) -> Origins:
    """Reads sender and time from a name such as `HW_ada_attempt_2027-02-01-10-00-00_hw.ipynb`."""
    matches = list(download.matches(FILE))
    lines = (first_line(upload.read()) for upload, match, _ in matches if not match["file"])
    names = {r["username"]: r["name"] for r in map(RECEIPT.fullmatch, lines) if r}
    title = os.path.commonprefix([match["head"] for _, match, _ in matches])
    origins = {}
    for upload, match, path in matches:
        # The assignment's title and the username may both hold underscores.
        head = match["head"]
        endings = (head[i + 1 :] for i, letter in enumerate(head) if letter == "_")
        known = (end for end in endings if end in names or download.students.has_id(end))
        username = next(known, head[title.rfind("_") + 1 :])
        time = download.time(f"{match['day']} {match['clock'].replace('-', ':')}", upload)
        person = Person("Blackboard", username, names.get(username, ""), login=username)
        origins[upload] = Origin((person,), path if match["file"] else ("receipt.txt",), time)
    return origins


def read_sheet(header: Header, rows: list[Row]) -> Sheet | None:
    """Reads the Grade Center's download. Returns None if this is not one."""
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
    students = header.students(rows, "Blackboard", key, key)
    if key is None:  # translated titles, in the usual order
        rows = [row for row in rows if row[2]]
        students = [(r, Person("Blackboard", r[2], f"{r[1]} {r[0]}", "", r[2], r[3])) for r in rows]
    return Sheet("Blackboard", header.table, students, columns)
