"""Copies of the gradebook, taken before its cells change."""

import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

from mlcourse_lib.grading.course import Course


def back_up_gradebook(course: Course) -> Path | None:
    """A copy that is whole even while Formgrader writes. None if there is no file to copy."""
    path = Path(course.directory.db_url.removeprefix("sqlite:///"))
    if not path.is_file():
        return None
    copy = course.root / "grading" / "backups" / f"gradebook-{datetime.now():%Y%m%d-%H%M%S-%f}.db"
    copy.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
    return copy
