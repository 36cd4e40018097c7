"""With no LMS: a folder or a file for each student, and a class list."""

import os
import re
from itertools import takewhile
from pathlib import PurePosixPath

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.archive import Upload
from mlcourse_lib.grading.intake.ledger import TIMESTAMP_FILE, first_line
from mlcourse_lib.grading.intake.lms.download import Download, Origin, Origins
from mlcourse_lib.grading.intake.lms.sheets import GROUP, Header, Sheet
from mlcourse_lib.grading.intake.lms.table import Row
from mlcourse_lib.grading.intake.people import BY_HAND, Person, words
from mlcourse_lib.grading.intake.rebuilding.submission import is_document
from mlcourse_lib.grading.intake.times import is_day_first

CLASS_FOLDERS = {"submissions", "submitted", "download", "downloads"}
MOST_NOTEBOOKS_OF_ONE_STUDENT = 3


def read_download(download: Download) -> Origins:
    """Takes each top folder's or loose file's name for its student's, and reads timestamp.txt."""
    uploads = download.uploads
    outer = _outer_folders([u for u in uploads if u.is_notebook] or uploads, download)
    stamps = {u: first_line(u.read()) for u in uploads if u.parts[-1] == TIMESTAMP_FILE}
    day_first = is_day_first(stamps.values())
    times = {u.parts[:-1]: download.time(text, u, day_first) for u, text in stamps.items()}
    origins = {}
    for upload in uploads:
        is_inside = upload.parts[: len(outer)] == outer and len(upload.parts) > len(outer)
        path = upload.parts[len(outer) :] if is_inside else upload.parts
        label = _student_label(path, download.name) if is_inside else ""
        is_work = upload.is_notebook or upload.problem or len(path) > 1 or is_document(path[0])
        if is_work or download.students.find(label):
            above = (upload.parts[:depth] for depth in reversed(range(len(upload.parts))))
            time = next((times[folder] for folder in above if folder in times), None)
            origins[upload] = Origin((Person(BY_HAND, label),), path[1:] or path, time)
    return origins


def _student_label(parts: tuple[str, ...], assignment: str) -> str:
    """Returns a path's first folder, or a loose file's name less the assignment's name."""
    if len(parts) > 1 and not parts[0].casefold().endswith(".zip"):
        return parts[0]
    stem = PurePosixPath(parts[0]).stem.removesuffix(".ipynb")
    label = re.sub("[ _-]?".join(words(assignment)), "", stem, flags=re.IGNORECASE).strip(" _-")
    return "" if re.fullmatch(r"\(\d+\)|copy ?\d*", label, re.IGNORECASE) else label


def _outer_folders(uploads: list[Upload], download: Download) -> tuple[str, ...]:
    """Returns the folders that enclose the whole class, and so are no student's."""
    shared, students = os.path.commonprefix([u.parts[:-1] for u in uploads]), download.students
    inside = [upload.parts[len(shared) :] for upload in uploads]
    folders = {path[0] for path in inside if path[1:]} - {download.name, "course", "exercises"}
    labels = {_student_label(path, download.name) for path in inside}
    is_class = len(folders) > 1 or len(labels) > MOST_NOTEBOOKS_OF_ONE_STUDENT
    is_class = is_class or any(map(students.find, labels))

    def is_outer(folder: str) -> bool:
        """Whether a folder that all the files share is the class's, and not one student's."""
        is_generic = folder.casefold() in CLASS_FOLDERS or not students.naming_words(folder)
        return not students.find(folder) and (is_class or is_generic)

    return tuple(takewhile(is_outer, shared))


def read_sheet(header: Header, rows: list[Row]) -> Sheet | None:
    """Reads a class list that has a column of ids, usernames or emails. Else returns None."""
    login = header.find("username", "login", "user id", "netid")
    key = header.find(
        *("id", "student id", "student number", "id number", "username", "login", "user id"),
        *("netid", "email address", "email", "mail"),
    )
    if key is None:
        return None
    for row in rows:
        if not row[key] and len([cell for cell in row.cells if cell]) > 1:
            raise CourseError(
                f"{header.table.path}, line {row.line}: '{header.titles[key]}' is empty."
            )
    students = header.students(rows, "plain", key, login)
    return Sheet("plain", header.table, students, group_column=header.find(*GROUP))
