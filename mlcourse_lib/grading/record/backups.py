"""Copies of the gradebook, taken before anything changes it and whenever grades go out."""

from datetime import datetime
from pathlib import Path

from sqlalchemy import text

from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.database import gradebook_file

RECENT_COPIES = 20


def back_up_gradebook(course: Course, keep: bool = False) -> Path | None:
    """Copies the gradebook to grading/backups/, and returns the copy, or None if it has no file.

    Unless `keep` is set, a copy is deleted once it is neither recent nor the last of its day.
    """
    file, folder = gradebook_file(course.directory), course.root / "grading" / "backups"
    if file is None or not file.exists():
        return None
    latest = max(folder.glob("gradebook-*.db"), default=None)
    if latest and not keep and latest.stat().st_mtime_ns > file.stat().st_ctime_ns:
        return latest
    folder.mkdir(exist_ok=True)
    copy = folder / f"gradebook-{datetime.now():%Y%m%d-%H%M%S-%f}{'' if keep else '-auto'}.db"
    draft = folder / f".{copy.name}.part"
    try:
        with course.gradebook() as gradebook:
            gradebook.db.execute(text("VACUUM INTO :path"), {"path": str(draft)})
        draft.replace(copy)
    finally:
        draft.unlink(missing_ok=True)
    copies = sorted(folder.glob("gradebook-*-auto.db"))
    last_of_day = {path.name.split("-")[1]: path for path in copies}
    for path in set(copies[:-RECENT_COPIES]) - set(last_of_day.values()):
        path.unlink()
    return copy
