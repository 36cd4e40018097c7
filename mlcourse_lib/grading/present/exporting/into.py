"""Fills one column of the LMS's own grade file, and Moodle's comments."""

import html
from collections import Counter
from dataclasses import dataclass, field

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.classlist import ClassList
from mlcourse_lib.grading.intake.lms.columns import decimal_mark, read_maximum, read_number
from mlcourse_lib.grading.intake.lms.sheets import GradeColumn, Sheet
from mlcourse_lib.grading.intake.people import Person
from mlcourse_lib.grading.present.exporting.plain import as_text, format_points
from mlcourse_lib.grading.record.class_grades import ClassGrades, StudentGrade


@dataclass
class FilledSheet:
    """A grade file that was filled in, and what to tell the instructor about it."""

    column: str
    maximum: float
    advice: str = ""
    content: bytes = b""
    written: int = 0
    changed: list[str] = field(default_factory=list)
    left_alone: list[str] = field(default_factory=list)
    without_row: list[str] = field(default_factory=list)


def fill_in(
    grades: ClassGrades,
    sheet: Sheet,
    column: GradeColumn,
    students: ClassList,
    comments: dict[str, str],
) -> FilledSheet:
    """Writes each final score, scaled to the column's maximum, into its student's row."""
    filled = FilledSheet(column.title, read_maximum(sheet, column) or grades.max_score)
    filled.advice = sheet.upload_advice
    ids = match_rows(sheet, students, [s.student for s in grades.students if s.outcome])
    by_id = {grade.person.id: grade for grade in grades.students}
    mark = decimal_mark(sheet)
    values: dict[int, dict[int, str]] = {}
    for row, person in sheet.students:
        grade, old = by_id.pop(ids.get(person, ""), None), row[column.position]
        if why := _why_left_alone(grade, old, row.line in sheet.locked_lines):
            filled.left_alone.append(f"{person}: {why}")
            continue
        assert grade and grade.score is not None
        scaled = format_points(grade.score * filled.maximum / (grades.max_score or 1))
        if sheet.rejects_extra_credit and float(scaled) > filled.maximum:
            filled.changed.append(f"{person}: {scaled} is more than {sheet.lms} takes.")
            scaled = format_points(filled.maximum)
        filled.written += 1
        cells = values[row.line] = {}
        if (before := read_number(old)) != float(scaled):
            cells[column.position] = scaled.replace(".", mark)
            if before is not None:
                filled.changed.append(f"{person}: from {old} to {cells[column.position]}.")
        # Moodle reads a comment as HTML. One that a person wrote there stays.
        ours = as_text(html.escape(f"{grades.name}: ", quote=False))
        is_free = not row[sheet.comment_column] or row[sheet.comment_column].startswith(ours)
        if sheet.comment_column and is_free and (text := comments.get(grade.student)):
            cells[sheet.comment_column] = ours + html.escape(text, False).replace("\n", "<br>")
    filled.without_row = [
        f"{s.person}: {format_points(s.score) + ' points' if s.score is not None else s.status}."
        for s in by_id.values()
        if s.outcome
    ]
    keep = {*sheet.identity_columns, column.position} if sheet.identity_columns else None
    filled.content = sheet.table.with_changes(values, keep)
    return filled


def _why_left_alone(grade: StudentGrade | None, old: str, is_locked: bool) -> str:
    """Returns why a row must not be filled in, or "" if it may be."""
    if grade is None:
        return "missing. No submission is known to be theirs."
    if old.casefold() in ("ex", "excused", "exempt"):
        return "excused."
    if grade.score is None:
        return f"{grade.status}. {grade.reason}"
    return "the grade is locked." if is_locked else ""


def match_rows(sheet: Sheet, students: ClassList, handed_in: list[str]) -> dict[Person, str]:
    """Maps each row's person to their student id. Refuses a file of mostly other students."""
    workers = {students[student].id for student in handed_in}
    ids = students.recognise(sheet.people, workers)
    claims = Counter(ids.values())
    ids = {person: student for person, student in ids.items() if claims[student] == 1}
    found = len(workers & set(ids.values()))
    known = len(ids)
    if not found or (2 * found < len(workers) and 2 * known < len(sheet.people)):
        raise CourseError(
            f"Only {found} of the {len(workers)} who handed in are in {sheet.table.path}. Is that "
            "file from another course? If grading/ holds an earlier class, put it away with "
            f"`{layout.command('new-term')}`."
        )
    return ids
