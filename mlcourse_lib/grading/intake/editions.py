"""Notices when solutions/ has exercises that the class was never given, as after `git pull`."""

import subprocess
from collections import Counter
from contextlib import suppress

from nbgrader import api
from nbgrader.api import Gradebook

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.code import functions_in
from mlcourse_lib.grading.assignment.model import Assignment, Kind, Slot, flags_of
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import read_folder
from mlcourse_lib.grading.intake.rebuilding.choosing import choose_notebooks
from mlcourse_lib.grading.intake.rebuilding.ordering import put_in_order
from mlcourse_lib.grading.intake.rebuilding.reading import is_notebook
from mlcourse_lib.grading.limits import Ungradable

SAMPLE_SIZE = 9
SMALLEST_CLASS = 3  # fewer students may well have deleted an exercise themselves


class WrongEdition(CourseError):
    """Grading would give the class zeros for exercises that it never saw."""


def check_edition(course: Course, gradebook: Gradebook, assignment: Assignment) -> None:
    """Raises WrongEdition if most submissions lack one of the assignment's exercises."""
    name, students = assignment.name, course.students(assignment.name)
    wanted = {slot for slot in assignment.slots if flags_of(slot.cell).get("solution")}
    recorded = gradebook.db.query(api.Assignment).filter_by(name=name).one_or_none()
    if recorded and (recorded.num_submissions or len(students) < SMALLEST_CLASS):
        known = {cell.name for notebook in recorded.notebooks for cell in notebook.solution_cells}
        wanted = {slot for slot in wanted if slot.id not in known}
    votes: Counter[Slot] = Counter()  # those who lack it, less those who have it
    for student in students[:: len(students) // SAMPLE_SIZE or 1] if wanted else []:
        with suppress(Ungradable):
            limit = assignment.limits.submission_mb
            files = read_folder(course.submitted(student, name), course.directory.ignore, limit)
            present, absent = _find_exercises(assignment, files)
            votes.update(absent)
            votes.subtract(present)
    if missing := [slot for slot in assignment.slots if slot in wanted and votes[slot] > 0]:
        remedy = f"Put back the solutions/{name}/ that you handed out"
        with suppress(OSError, subprocess.CalledProcessError):  # there may be no git history
            remedy = _git_remedy(course, assignment, set(missing)) or remedy
        raise WrongEdition(
            f"solutions/{name} has exercises that the submissions lack: "
            f"{', '.join(slot.key for slot in missing)}. It seems to have changed since it was "
            f"handed out, so the grades are left as they were.\n{remedy}"
        )


def _find_exercises(assignment: Assignment, files: dict[str, bytes]) -> tuple[set[Slot], set[Slot]]:
    """Returns the cells whose exercises the notebooks in `files` have, and those that they lack."""
    present, absent = set(), set()
    notebooks = {name: data for name, data in files.items() if is_notebook(name, data)}
    for notebook, (_, matching, _) in choose_notebooks(assignment, notebooks)[0].items():
        if matching is None:
            continue
        found = {piece.slot for piece in matching.pieces}
        functions = {slot.exercise for slot in found if slot}
        functions |= {name for piece in matching.pieces for name in functions_in(piece.source)}
        found |= {p.slot for p in put_in_order(notebook.slots, matching) if p.is_answered}
        for before, slot in zip([None, *notebook.slots], notebook.slots, strict=False):
            has_statement = before and before.kind is Kind.TEXT and before in found
            if slot in found or has_statement or slot.functions & functions:
                present.add(slot)
            else:
                absent.add(slot)
    return present, absent


def _git_remedy(course: Course, assignment: Assignment, missing: set[Slot]) -> str:
    """Says how to restore the last commit without the `missing` exercises, if no edit is lost."""

    def git(*arguments: str) -> bytes:
        """Runs git in the course folder, and returns its output."""
        command = ["git", *arguments]
        return subprocess.run(command, cwd=course.root, capture_output=True, check=True).stdout

    source = f"solutions/{assignment.name}"
    paths = [source, f"exercises/{assignment.name}", *(f"solutions/{f}" for f in assignment.sealed)]
    if git("status", "--porcelain", "--", source):
        return ""
    # The commits that this clone has been at come first, since one of them was handed out.
    for commit in (git("reflog", "--format=%h") + git("log", "--format=%h")).decode().split():
        names = [f"{notebook.name}.ipynb" for notebook in assignment.notebooks]
        files = {name: git("show", f"{commit}:./{source}/{name}") for name in names}
        if missing <= _find_exercises(assignment, files)[1]:
            words = ("git", "-C", str(course.root), "restore", f"--source={commit}", "--", *paths)
            return f"To keep the edition that was handed out, run:\n  {layout.pasteable(*words)}"
    return ""
