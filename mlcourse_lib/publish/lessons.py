"""Reading a lesson that is to be published."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from mlcourse_lib.errors import CourseError

TEMPLATES = Path(__file__).parent / "jupyter"


def read_lesson(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from None
