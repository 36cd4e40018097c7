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
from mlcourse_lib.grading.intake.collecting.collect import record_worksheet
from mlcourse_lib.grading.intake.editions import check_edition
from mlcourse_lib.grading.intake.lms.columns import choose_column
from mlcourse_lib.grading.intake.lms.systems import read_sheet
from mlcourse_lib.grading.intake.submissions import open_class
from mlcourse_lib.grading.present.exporting.into import FilledSheet, fill_in, match_rows
from mlcourse_lib.grading.present.exporting.plain import final_grades, plain_csv, term_csv
from mlcourse_lib.grading.present.feedback.pages import write_feedback
from mlcourse_lib.grading.present.feedback.summary import comment_texts
from mlcourse_lib.grading.present.report.page import write_report
from mlcourse_lib.grading.record.backups import back_up_gradebook
from mlcourse_lib.grading.record.class_grades import ClassGrades, Status
from mlcourse_lib.grading.record.late import mirror_deadlines
from mlcourse_lib.grading.record.rubrics import update_rubrics


@dataclass(frozen=True)
class Exported:
    """The grades that one export gave out, and the files that it wrote."""

    grades: ClassGrades
    filled: FilledSheet | None
    files: list[Path]


def export_grades(
    course: Course,
    name: str,
    output: Path,
    into: Path | None = None,
    column: str | None = None,
    feedback: Path | None = None,
) -> Exported:
    """Writes one assignment's final grades to `output`, as our CSV or filled `into` an LMS's file.

    It also brings the feedback pages and the report up to date, and can zip the `feedback`.
    """
    sheet = read_sheet(into) if into else None
    chosen = sheet and choose_column(sheet, name, column)
    with course.lock():
        if sheet and sheet.lms == "Moodle":
            if sheet.group_column is None and (handed_in := course.students(name)):
                match_rows(sheet, open_class(course, name)[0], handed_in)
            record_worksheet(course, name, sheet)
        grades, filled = _checked_grades(course, name), None
        if not any(grade.outcome for grade in grades.students):
            raise CourseError(
                f"Nothing of {name} is graded as it now stands. "
                f"Run `{layout.command('grade', name)}`."
            )
        if sheet and chosen:
            comments = comment_texts(grades) if sheet.comment_column else {}
            filled = fill_in(grades, sheet, chosen, open_class(course, name)[0], comments)
        _write_reports(course, [grades])
        write_whole(output, filled.content if filled else plain_csv([grades]))
        if feedback:
            write_whole(feedback, _feedback_zip(course, grades))
    return Exported(grades, filled, [output, feedback] if feedback else [output])


def export_term(course: Course, output: Path) -> list[ClassGrades]:
    """Writes a CSV with a row for each student and a column for each collected assignment."""
    with course.lock():
        names = [name for name in layout.assignment_names(course.root) if course.students(name)]
        if not names:
            raise CourseError("Nothing has been collected, so there is nothing to export.")
        term = [_checked_grades(course, name) for name in names]
        _write_reports(course, term)
        write_whole(output, term_csv(term))
    return term


def _checked_grades(course: Course, name: str) -> ClassGrades:
    """Backs up the gradebook, applies any edits to the rubrics, and reads the grades to export."""
    assignment = load_assignment(course, name)
    with course.gradebook() as gradebook:
        check_edition(course, gradebook, assignment)
        back_up_gradebook(course)
        notes = update_rubrics(gradebook, assignment)
    for note in notes:
        print(note, file=sys.stderr)
    return final_grades(course, name)


def _write_reports(course: Course, assignments: list[ClassGrades]) -> None:
    """Rewrites the feedback pages, the report and nbgrader's late penalties from these grades."""
    for grades in assignments:
        mirror_deadlines(course, grades.name)
        write_feedback(course, grades)
        write_report(course, grades)


def _feedback_zip(course: Course, grades: ClassGrades) -> bytes:
    """Zips the pages that show a final score, named so that the LMS gives each to its student."""
    packed, names = io.BytesIO(), set()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for grade in grades.having(Status.GRADED):
            prefix = grade.reply_prefix or f"{grade.student}_"
            if prefix not in names:  # a group gets one page
                page = course.feedback(grade.student, grades.name)
                archive.write(page, f"{prefix}feedback-{grades.name}.html")
            names.add(prefix)
    return packed.getvalue()
