"""Opens nbgrader's gradebook, and says in plain words what is wrong with its file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import make_url
from sqlalchemy.exc import DBAPIError

from mlcourse_lib.errors import CourseError


def gradebook_file(directory: CourseDirectory) -> Path | None:
    """Returns the gradebook's SQLite file, or None if it is on a database server."""
    url = make_url(directory.db_url)
    return Path(url.database) if url.drivername == "sqlite" and url.database else None


@contextmanager
def open_gradebook(directory: CourseDirectory) -> Iterator[Gradebook]:
    """Opens the gradebook. One that is lost, locked or damaged raises a CourseError."""
    file, state = gradebook_file(directory), Path(directory.root, "grading")
    # nbgrader would make an empty one, as if nobody had ever given a mark.
    if file and not (file.exists() and file.stat().st_size) and any(state.glob("autograded/*/*")):
        raise CourseError(f"{file} is missing or empty. {_remedy(state)}")
    try:
        with Gradebook(directory.db_url, directory.course_id) as gradebook:
            yield gradebook
    except DBAPIError as error:
        code = getattr(error.orig, "sqlite_errorname", "")
        if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            fault = "is locked by another program. Close that, and try again."
        elif code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            fault = f"is damaged. {_remedy(state)}"
        else:
            fault = f"cannot be used: {error.orig}. What it held is as it was."
        raise CourseError(f"{file or 'The gradebook'} {fault}") from error


def _remedy(state: Path) -> str:
    """Says how to get back a lost gradebook, naming its latest backup if there is one."""
    afresh = "remove it and grading/autograded/, and grade again without the manual marks."
    if copy := max(state.glob("backups/gradebook-*.db"), default=None):
        return f"Copy its latest backup, grading/backups/{copy.name}, in its place. Or {afresh}"
    return f"Put your own copy in its place, or {afresh}"
