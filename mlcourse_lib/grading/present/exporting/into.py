"""Fills one column of the LMS's own grade file."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.lms.columns import (
    choose_column,
    decimal_mark,
    read_maximum,
    read_number,
)
from mlcourse_lib.grading.intake.lms.people import Directory, Person
from mlcourse_lib.grading.intake.lms.sheets import Sheet, read_sheet
from mlcourse_lib.grading.present.exporting.plain import spell
from mlcourse_lib.grading.record.standings import Standing, Standings


@dataclass
class Filled:
    column: str
    maximum: float
    content: bytes = b""
    written: int = 0
    changed: list[str] = field(default_factory=list)
    left_alone: list[str] = field(default_factory=list)
    without_row: list[str] = field(default_factory=list)


def fill_in(standings: Standings, path: Path, column_title: str | None = None) -> Filled:
    sheet = read_sheet(path)
    column = choose_column(sheet, standings.name, column_title)
    filled = Filled(column.title, read_maximum(sheet, column) or standings.max_score)
    matched = _match(standings.students, sheet)
    if not matched:
        raise CourseError(
            f"Nobody who takes {standings.name} is in {path}. Is that file from another course, "
            "or (in Moodle, where ids change each time) from another assignment?"
        )
    mark, values = decimal_mark(sheet), {}
    for row, person in sheet.students:
        standing, old = matched.get(person), row[column.position]
        if standing is None:
            filled.left_alone.append(f"{person}: missing. No submission is known to be theirs.")
        elif old.casefold() in ("ex", "excused", "exempt"):
            filled.left_alone.append(f"{person}: excused.")
        elif standing.score is None:
            filled.left_alone.append(f"{person}: {standing.status}. {standing.reason}")
        elif row.line in sheet.locked_lines:
            filled.left_alone.append(f"{person}: the grade is locked in {sheet.lms}.")
        else:
            grade = spell(standing.score * filled.maximum / (standings.max_score or 1))
            filled.written += 1
            if (before := read_number(old)) != float(grade):
                values[row.line] = grade.replace(".", mark)
                if before is not None:
                    filled.changed.append(f"{person}: from {old} to {values[row.line]}.")
    placed = {standing.student for standing in matched.values()}
    filled.without_row = [
        f"{s.record.person}: {spell(s.score) + ' points' if s.score is not None else s.status}."
        for s in standings.students
        if s.student not in placed and s.outcome
    ]
    filled.content = sheet.table.with_column(column.position, values)
    return filled


def _match(students: list[Standing], sheet: Sheet) -> dict[Person, Standing]:
    """Each row's student, wherever exactly one student and one row fit each other."""
    by_key = {person.key.casefold(): person for person in sheet.people}
    directory = Directory(sheet.people)

    def rows_for(standing: Standing) -> list[Person]:
        person = standing.record.person
        if standing.record.lms == sheet.lms:
            return [by_key[key]] if (key := person.key.casefold()) in by_key else []
        own_id = person.key if standing.record.lms == "plain" else ""
        for label in filter(None, (person.email, person.login, person.number, own_id)):
            # A student's own number may happen to be the LMS's internal id for someone else.
            rows = [p for p in directory.with_id(label) if p.login == p.key or p.key != label]
            if rows:
                return rows
        return directory.named(person.name or own_id)

    fits = [(standing, rows_for(standing)) for standing in students]
    # Someone who handed in nothing does not contest a row with someone who did.
    claims = Counter(row for standing, rows in fits if standing.outcome for row in rows)
    return {
        rows[0]: standing
        for standing, rows in fits
        if len(rows) == 1 and claims[rows[0]] == (1 if standing.outcome else 0)
    }
