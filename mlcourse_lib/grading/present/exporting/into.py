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
from mlcourse_lib.grading.present.exporting.plain import as_text, spell
from mlcourse_lib.grading.record.class_grades import ClassGrades, StudentGrade

CAPPED = ("Moodle", "Brightspace")  # their import passes over a grade above the maximum


@dataclass
class Filled:
    column: str
    maximum: float
    content: bytes = b""
    written: int = 0
    changed: list[str] = field(default_factory=list)
    left_alone: list[str] = field(default_factory=list)
    without_row: list[str] = field(default_factory=list)


def fill_in(
    standings: ClassGrades,
    sheet: Sheet,
    column: GradeColumn,
    students: ClassList,
    comments: dict[str, str],
) -> Filled:
    filled = Filled(column.title, read_maximum(sheet, column) or standings.max_score)
    ids = match_rows(sheet, students, [s.student for s in standings.students if s.outcome])
    by_id = {standing.person.id: standing for standing in standings.students}
    mark = decimal_mark(sheet)
    values: dict[int, dict[int, str]] = {}
    for row, person in sheet.students:
        standing, old = by_id.pop(ids.get(person, ""), None), row[column.position]
        if why := _why_not(standing, old, row.line in sheet.locked_lines):
            filled.left_alone.append(f"{person}: {why}")
            continue
        assert standing and standing.score is not None
        grade = spell(standing.score * filled.maximum / (standings.max_score or 1))
        if sheet.lms in CAPPED and float(grade) > filled.maximum:
            filled.changed.append(f"{person}: {grade} is more than {sheet.lms} takes.")
            grade = spell(filled.maximum)
        filled.written += 1
        cells = values[row.line] = {}
        if (before := read_number(old)) != float(grade):
            cells[column.position] = grade.replace(".", mark)
            if before is not None:
                filled.changed.append(f"{person}: from {old} to {cells[column.position]}.")
        # Moodle reads a comment as HTML. One that a person wrote there stays.
        ours = as_text(html.escape(f"{standings.name}: ", quote=False))
        is_free = not row[sheet.comment_column] or row[sheet.comment_column].startswith(ours)
        if sheet.comment_column and is_free and (text := comments.get(standing.student)):
            cells[sheet.comment_column] = ours + html.escape(text, False).replace("\n", "<br>")
    filled.without_row = [
        f"{s.person}: {spell(s.score) + ' points' if s.score is not None else s.status}."
        for s in by_id.values()
        if s.outcome
    ]
    keep = {*sheet.identity_columns, column.position} if sheet.identity_columns else None
    filled.content = sheet.table.changed(values, keep)
    return filled


def _why_not(standing: StudentGrade | None, old: str, is_locked: bool) -> str:
    if standing is None:
        return "missing. No submission is known to be theirs."
    if old.casefold() in ("ex", "excused", "exempt"):
        return "excused."
    if standing.score is None:
        return f"{standing.status}. {standing.reason}"
    return "the grade is locked." if is_locked else ""


def match_rows(sheet: Sheet, students: ClassList, handed_in: list[str]) -> dict[Person, str]:
    """Each row's student, wherever exactly one student and one row fit each other."""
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
