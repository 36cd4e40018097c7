"""Makes the files that students get of an assignment."""

import nbformat

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.leaks import leaks_in
from mlcourse_lib.grading.assignment.model import Assignment
from mlcourse_lib.grading.assignment.source import load_assignment, source_files
from mlcourse_lib.grading.course import Course


def released_files(course: Course, assignment: Assignment | str) -> dict[str, bytes]:
    """Return each file's bytes by its path in exercises/NAME. Refuses if anything would leak."""
    if isinstance(assignment, str):
        assignment = load_assignment(course, assignment)
    if faults := list(leaks_in(assignment, source_files(course, assignment.name))):
        refusal = f"{assignment.name} cannot be released, and exercises/ is as it was."
        raise CourseError("\n  ".join([refusal, *faults]))
    return assignment.files | {
        f"{notebook.name}.ipynb": f"{nbformat.writes(notebook.released)}\n".encode()
        for notebook in assignment.notebooks
    }
