"""One export: the grades, with feedback pages and a class report that agree with them."""

import io
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.source import load_assignment
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.intake.collecting.collect import take_worksheet
from mlcourse_lib.grading.intake.entries import open_class
from mlcourse_lib.grading.intake.lms.columns import choose_column
from mlcourse_lib.grading.intake.lms.sheets import read_sheet
from mlcourse_lib.grading.present.exporting.into import Filled, fill_in, match_rows
from mlcourse_lib.grading.present.exporting.plain import final_standings, plain_csv, term_csv
from mlcourse_lib.grading.present.feedback.pages import write_feedback
from mlcourse_lib.grading.present.feedback.summary import comment_texts
from mlcourse_lib.grading.present.report.page import write_page
from mlcourse_lib.grading.record.backups import back_up_gradebook
from mlcourse_lib.grading.record.class_grades import ClassGrades, Status
from mlcourse_lib.grading.record.late import mirror_deadlines
from mlcourse_lib.grading.record.rubric_store import follow_schemes


@dataclass(frozen=True)
class Exported:
    standings: ClassGrades
    filled: Filled | None
    files: list[Path]


def export_grades(
    course: Course,
    name: str,
    output: Path,
    into: Path | None = None,
    column: str | None = None,
    feedback: Path | None = None,
) -> Exported:
    sheet = read_sheet(into) if into else None
    chosen = sheet and choose_column(sheet, name, column)
    with course.lock():
        if sheet and sheet.lms == "Moodle":
            if sheet.group_column is None and (handed_in := course.students(name)):
                match_rows(sheet, open_class(course, name)[0], handed_in)
            take_worksheet(course, name, sheet)
        standings, filled = _final(course, name), None
        if not any(standing.outcome for standing in standings.students):
            raise CourseError(
                f"Nothing of {name} is graded as it now stands. "
                f"Run `{layout.command('grade', name)}`."
            )
        if sheet and chosen:
            comments = comment_texts(standings) if sheet.comment_column else {}
            filled = fill_in(standings, sheet, chosen, open_class(course, name)[0], comments)
        _bring_up_to_date(course, [standings])
        write_whole(output, filled.content if filled else plain_csv([standings]))
        if feedback:
            write_whole(feedback, _feedback_zip(course, standings))
    return Exported(standings, filled, [output, feedback] if feedback else [output])


def export_term(course: Course, output: Path) -> list[ClassGrades]:
    with course.lock():
        names = [name for name in layout.assignment_names(course.root) if course.students(name)]
        if not names:
            raise CourseError("Nothing has been collected, so there is nothing to export.")
        term = [_final(course, name) for name in names]
        _bring_up_to_date(course, term)
        write_whole(output, term_csv(term))
    return term


def _final(course: Course, name: str) -> ClassGrades:
    with course.gradebook() as gradebook:  # a rubric that was edited rescores its marks
        back_up_gradebook(course)
        notes = follow_schemes(gradebook, load_assignment(course, name))
    for note in notes:
        print(note, file=sys.stderr)
    return final_standings(course, name)


def _bring_up_to_date(course: Course, assignments: list[ClassGrades]) -> None:
    for standings in assignments:
        mirror_deadlines(course, standings.name)
        write_feedback(course, standings.name, grades=standings)
        write_page(course, standings)


def _feedback_zip(course: Course, standings: ClassGrades) -> bytes:
    """The pages that show a final score, named so that the LMS gives each to its student."""
    packed, names = io.BytesIO(), set()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for standing in standings.having(Status.GRADED):
            prefix = standing.reply_prefix or f"{standing.student}_"
            if prefix not in names:  # a group gets one page
                page = course.feedback(standing.student, standings.name)
                archive.write(page, f"{prefix}feedback-{standings.name}.html")
            names.add(prefix)
    return packed.getvalue()
