"""Puts a class away, so that the next one starts with nothing but the settings."""

from datetime import datetime
from pathlib import Path

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.database import gradebook_file
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.intake.term import TERM_FILE, lasting_settings, read_term

STAYS = {"archive", "run.lock", TERM_FILE.name}


def archive_class(course: Course) -> Path:
    state, file = course.root / "grading", gradebook_file(course.directory)
    if file is None or file.parent != state:
        raise CourseError("The gradebook is not in grading/. Put it and that folder away yourself.")
    settings = lasting_settings(read_term(course.root))
    archive = state / "archive" / f"{datetime.now():%Y-%m-%d-%H%M%S}"
    with course.lock():
        archive.mkdir(parents=True)
        if (course.root / TERM_FILE).exists():
            write_whole(archive / TERM_FILE.name, (course.root / TERM_FILE).read_bytes())
        moved = []
        try:
            for path in [path for path in state.iterdir() if path.name not in STAYS]:
                moved.append(path.rename(archive / path.name))
            write_whole(course.root / TERM_FILE, settings.encode())
        except BaseException:  # as when Windows will not move a gradebook that is open
            for path in moved:
                path.rename(state / path.name)
            raise
    return archive
