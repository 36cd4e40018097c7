"""Reading a lesson that is to be published."""

from importlib.util import find_spec
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from mlcourse_lib.errors import CourseError

TEMPLATES = Path(__file__).parent / "jupyter"


def read_lesson(path: Path) -> NotebookNode:
    """Read a notebook, or raise a CourseError that says why it cannot be read."""
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from None


def missing_packages(lesson: NotebookNode) -> list[str]:
    """List the optional packages that a lesson names in its metadata and that are not installed."""
    needed = lesson.metadata.get("mlcourse", {}).get("requires", [])
    return [package for package in needed if find_spec(package) is None]
