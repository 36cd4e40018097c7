"""Which column of an LMS's grade file belongs to an assignment, and how its numbers are spelled."""

import re

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.lms.sheets import GradeColumn, Sheet
from mlcourse_lib.grading.intake.people import words

FILLER = {"assignment", "homework", "hw", "exercise", "exercises", "week", "lab", "notebook", "a"}


def _is_title_of(title: str, name: str) -> bool:
    """Whether a column's title means this assignment, as "HW 1: Regression" does 01_regression."""
    topics, numbers = [], []
    for text in (" ".join(words(title)), " ".join(words(name))):
        topics.append([word for word in re.findall(r"[^\d ]+", text) if word not in FILLER])
        numbers.append([int(number) for number in re.findall(r"\d+", text)])
    is_unnumbered = bool(topics[0]) and not all(numbers)
    return topics[0] == topics[1] and (numbers[0] == numbers[1] or is_unnumbered)


def choose_column(sheet: Sheet, name: str, typed: str | None) -> GradeColumn:
    """Returns the column titled `typed`, or else the only one that can mean assignment `name`."""
    path, columns = sheet.table.path, sheet.columns
    if not columns:
        raise CourseError(
            f"{path} has no column for an assignment's points. Make the assignment in the LMS, "
            "graded in points, and download its grade file again."
        )
    if typed is not None:
        found = [column for column in columns if words(column.title) == words(typed)]
    elif sheet.lms == "Moodle":
        found = columns
    else:
        found = [column for column in columns if words(column.title) == words(name)] or [
            column for column in columns if _is_title_of(column.title, name)
        ]
    if len(found) != 1:
        titles = ", ".join(f"'{column.title}'" for column in columns)
        raise CourseError(
            f"Cannot tell which column of {path} is for {typed or name}. "
            f"Give --column with one of: {titles}."
        )
    return found[0]


def read_number(text: str) -> float | None:
    """Parses a number with a decimal point or a decimal comma. Returns None for anything else."""
    match = re.fullmatch(r"(\d[\d., ]*?)(?:[.,](\d+))?([eE][+-]?\d+)?", text.strip())
    if not match:
        return None
    return float(re.sub(r"\D", "", match[1]) + f".{match[2] or 0}{match[3] or ''}")


def read_maximum(sheet: Sheet, column: GradeColumn) -> float | None:
    """Returns a column's maximum grade, or None if it has none. Refuses an unclear number."""
    spelled = column.maximum.strip()
    if re.fullmatch(r"[1-9][.,]\d{3}", spelled):
        raise CourseError(
            f"{sheet.table.path}: the maximum grade '{spelled}' may or may not be in thousands. "
            "Write it as a whole number."
        )
    if spelled and read_number(spelled) is None:
        raise CourseError(f"{sheet.table.path}: the maximum grade '{spelled}' is not a number.")
    return read_number(spelled) or None


def decimal_mark(sheet: Sheet) -> str:
    """Returns "." or ",", whichever the file's own grades and maxima use."""
    spelled = [column.maximum for column in sheet.columns] + [
        row[column.position] for row, _ in sheet.students for column in sheet.columns
    ]
    marks = (re.fullmatch(r"[\d., ]*([.,])\d+ ?", text) for text in spelled)
    return next((match[1] for match in marks if match), ".")
