"""The list of LMSs, and which of them made a download or a grade file.

To support another LMS, write a module like blackboard.py and add it to SYSTEMS. Its
`read_download` says who sent each file, and its `read_sheet` reads the grade file.
"""

import re
from itertools import islice
from pathlib import Path

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.lms import (
    blackboard,
    brightspace,
    canvas,
    gradescope,
    moodle,
    plain,
)
from mlcourse_lib.grading.intake.lms.download import Download, Origin, Origins
from mlcourse_lib.grading.intake.lms.sheets import Header, Sheet
from mlcourse_lib.grading.intake.lms.table import read_tables
from mlcourse_lib.grading.intake.people import BY_HAND, Person

# They are tried in this order, so the looser formats come last.
SYSTEMS = {
    "Gradescope": (gradescope.read_download, None),
    "Moodle": (moodle.read_download, moodle.read_sheet),
    "Blackboard": (blackboard.read_download, blackboard.read_sheet),
    "Brightspace": (brightspace.read_download, brightspace.read_sheet),
    "Canvas": (canvas.read_download, canvas.read_sheet),
}
ROWS_ABOVE_HEADER = 20


def read_download(download: Download) -> tuple[str, Origins]:
    """Returns the name of the LMS that made a download, and who sent each of its files."""
    notebooks = [upload for upload in download.uploads if upload.is_notebook]
    expected = set(notebooks or download.uploads)
    for lms, (read, _) in SYSTEMS.items():
        origins = read(download)
        if origins and 2 * len(expected & origins.keys()) >= len(expected):
            strays = {u: Origin((Person(BY_HAND, ""),), u.parts) for u in notebooks}
            return lms, strays | origins
    return BY_HAND, plain.read_download(download)


def read_sheet(path: Path) -> Sheet:
    """Reads any LMS's grade file, or a plain class list, wherever its header row stands."""
    tables = read_tables(path)
    for read in [*(read for _, read in SYSTEMS.values() if read), plain.read_sheet]:
        for table in tables:
            top = list(islice(table.rows(), ROWS_ABOVE_HEADER))
            for depth, row in enumerate(top, start=1):
                header = Header(table, row)
                if read(header, top[depth:]):
                    rows = [r for r in islice(table.rows(), depth, None) if r.cells != row.cells]
                    if sheet := read(header, rows):
                        _check_rows(sheet, len(row.cells))
                        return sheet
    raise CourseError(
        f"{path} has no header that names its students. Give Moodle's grading worksheet, another "
        "LMS's gradebook download, or a CSV with a column 'id', 'username' or 'email'."
    )


def _check_rows(sheet: Sheet, width: int) -> None:
    """Raises if a row is malformed, or has an id that is repeated or that was rounded."""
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
