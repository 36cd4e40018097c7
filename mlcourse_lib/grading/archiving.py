"""Puts a class away, so that the next one starts with nothing but the settings."""

from datetime import datetime
from pathlib import Path

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.database import gradebook_file
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.intake.term import TERM_FILE, lasting_settings, read_term
from mlcourse_lib.grading.locking import UNFINISHED_ARCHIVE, undo_unfinished_archive

STAYS = {"archive", "run.lock"}


def archive_class(course: Course) -> Path:
    """Moves the class to grading/archive/DATE/, wholly or not at all. Returns that folder."""
    state, file = course.root / "grading", gradebook_file(course.directory)
    if file is None or file.parent != state:
        raise CourseError("The gradebook is not in grading/. Put it and that folder away yourself.")
    settings = lasting_settings(read_term(course.root))
    archive = state / "archive" / f"{datetime.now():%Y-%m-%d-%H%M%S}"
    unfinished = course.root / UNFINISHED_ARCHIVE
    with course.lock():
        unfinished.mkdir(parents=True)
        try:
            for path in [path for path in state.iterdir() if path.name not in STAYS]:
                path.rename(unfinished / path.name)
            write_whole(course.root / TERM_FILE, settings.encode())
            return unfinished.rename(archive)  # until now, the next command would undo it all
        finally:  # as when Windows will not move a gradebook that is open
            undo_unfinished_archive(course.root)
