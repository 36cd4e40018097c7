"""Moodle's bulk download and offline grading worksheet."""

import re

from mlcourse_lib.grading.intake.lms.download import Download, Origin, Origins
from mlcourse_lib.grading.intake.lms.sheets import GROUP, NUMBER, GradeColumn, Header, Sheet
from mlcourse_lib.grading.intake.lms.table import Row
from mlcourse_lib.grading.intake.people import Person

# The default group's folder has no id.
FOLDER = re.compile(r"(?P<name>.*?)(?:_(?P<key>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
# What only its wording tells in a translated Moodle worksheet.
NO = re.compile(
    r"no|nein|non|nee|não|nie|ne[jim]?|ei|nu|hayır|нет|ні|не|όχι|否|いいえ|아니[오요]|لا|לא"
)
DUE = (
    *("due date", "fälligkeitsdatum", "abgabetermin", "date de remise", "date d'échéance"),
    *("fecha de entrega", "data de entrega", "termine consegne", "uiterste inleverdatum"),
)
UPLOAD_ADVICE = (
    "Upload the worksheet FIRST, and any feedback files after it. Moodle skips every row of a "
    "worksheet that is older than the student's feedback files. For a regrade, download a fresh "
    "worksheet and export into that."
)


def read_download(download: Download) -> Origins:
    """Reads each file's sender from a folder name such as `Ada Lee_12_assignsubmission_file`."""
    matches = list(download.matches(FOLDER))
    keys, names = ({match[part] for _, match, _ in matches} for part in ("key", "name"))
    is_blind = names == {"Participant"} or (len(names) == 1 and len(keys) > 2)
    origins = {}
    for upload, match, path in matches:
        person = Person("Moodle", match["key"] or "0", "" if is_blind else match["name"])
        prefix = match[0].partition("_assignsubmission_")[0] + "_assignsubmission_file_"
        origins[upload] = Origin((person,), path, reply_prefix=prefix)
    return origins


def read_sheet(header: Header, rows: list[Row]) -> Sheet | None:
    """Reads a grading worksheet in any language. Returns None if this is no worksheet."""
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
        *("Moodle", header.table, students, columns, header.find(*GROUP)),
        rejects_extra_credit=True,
        upload_advice=UPLOAD_ADVICE,
        status_columns=range(1, time or 1) if status is None else range(status, status + 1),
        time_column=time,
        due_column=header.find(*DUE),
        comment_column=comments,
        locked_lines={row.line for row in rows if NO.fullmatch(row[changeable].casefold())},
    )
