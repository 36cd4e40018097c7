"""Releases assignments: all of them are made and checked before anything is changed."""

from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from mlcourse_lib import layout
from mlcourse_lib.grading.assignment.refresh import refresh_source
from mlcourse_lib.grading.assignment.release import released_files
from mlcourse_lib.grading.assignment.source import load_assignment
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.intake.editions import WrongEdition, check_edition
from mlcourse_lib.grading.intake.term import TEMPLATE, TERM_FILE, read_term
from mlcourse_lib.grading.record.backups import back_up_gradebook
from mlcourse_lib.grading.record.gradebook import sync_assignment
from mlcourse_lib.grading.record.marks import class_marks


@dataclass
class Released:
    """What `release` reports on one assignment."""

    name: str
    points: float = 0
    graded_before: int = 0
    notes: list[str] = field(default_factory=list)


def release(course: Course, names: list[str]) -> tuple[list[Released], Path | None]:
    """Writes the assignments to exercises/, and their cells to the gradebook.

    Returns what was released, and a backup of the gradebook if it held any of their grades.
    """
    read_term(course.root)
    with course.lock(), TemporaryDirectory(dir=course.root / "grading") as scratch:
        refreshed = {name: refresh_source(course.root, name) for name in names}
        assignments = [load_assignment(course, name) for name in names]
        for assignment in assignments:
            for path, content in released_files(course, assignment).items():
                write_whole(Path(scratch, assignment.name, path), content)
        results, backup = [], None
        with course.gradebook() as gradebook:
            for assignment in assignments:
                name = assignment.name
                marks = class_marks(gradebook, name)
                if marks and backup is None:
                    backup = back_up_gradebook(course)
                try:
                    if marks:  # which must not move to exercises that nobody was given
                        check_edition(course, gradebook, assignment)
                except WrongEdition as fault:
                    results.append(Released(name, assignment.points, notes=str(fault).split("\n")))
                    continue
                notes = refreshed[name].new_points + refreshed[name].broken
                notes += sync_assignment(course, gradebook, assignment)
                results.append(Released(name, assignment.points, len(marks), notes))
        for name in names:
            _replace_exercises_folder(course, Path(scratch, name))
    if not (course.root / TERM_FILE).exists():
        write_whole(course.root / TERM_FILE, TEMPLATE.encode())
    return results, backup


def _replace_exercises_folder(course: Course, staged: Path) -> None:
    """Replaces exercises/NAME by the `staged` folder, so that no earlier file stays behind."""
    target = layout.released_notebook(course.root, staged.name).parent
    target.parent.mkdir(exist_ok=True)
    previous = staged.with_name(f"{staged.name}.previous")
    if target.exists():
        target.rename(previous)
    try:
        staged.rename(target)
    except BaseException:
        if previous.exists():
            previous.rename(target)
        raise
