"""One zip of feedback pages, named so that Moodle and Canvas give each to its student."""

import io
import zipfile

from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.present.feedback.pages import write_feedback
from mlcourse_lib.grading.record.standings import Standings, Status


def feedback_zip(course: Course, standings: Standings) -> bytes:
    """Pages are made afresh, with today's marks. None shows a score that is not final."""
    graded = standings.having(Status.GRADED)
    if graded:
        write_feedback(course, standings.name, [standing.student for standing in graded])
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for standing in graded:
            prefix = standing.record.reply_prefix or f"{standing.student}_"
            page = course.feedback(standing.student, standings.name)
            archive.write(page, f"{prefix}feedback-{standings.name}.html")
    return packed.getvalue()
