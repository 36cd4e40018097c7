"""One export: the grades, the feedback if wanted, and a class report that agrees with both."""

from dataclasses import dataclass
from pathlib import Path

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.present.exporting.feedback import feedback_zip
from mlcourse_lib.grading.present.exporting.into import Filled, fill_in
from mlcourse_lib.grading.present.exporting.plain import final_standings, plain_csv
from mlcourse_lib.grading.present.report.page import write_page
from mlcourse_lib.grading.record.standings import Standings


@dataclass(frozen=True)
class Exported:
    standings: Standings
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
    with course.lock():
        standings = final_standings(course, name)
        if not any(standing.outcome for standing in standings.students):
            raise CourseError(
                f"Nothing of {name} is graded with its present tests. Run `mlcourse grade {name}`."
            )
        filled = fill_in(standings, into, column) if into else None
        output.write_bytes(filled.content if filled else plain_csv([standings]))
        if feedback:
            feedback.write_bytes(feedback_zip(course, standings))
        write_page(course, standings)
    return Exported(standings, filled, [output, feedback] if feedback else [output])
