"""Decides which of an attempt's files go to grading/submitted/, and under which paths."""

import re
from collections.abc import Iterable
from pathlib import Path

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.model import Assignment
from mlcourse_lib.grading.intake.ledger import Attempt
from mlcourse_lib.grading.intake.lms.download import Origins
from mlcourse_lib.grading.intake.rebuilding.choosing import choose_notebooks
from mlcourse_lib.grading.intake.rebuilding.reading import read_cells
from mlcourse_lib.grading.intake.rebuilding.submission import (
    EXCHANGE_FILES,
    can_be_marked,
    is_document,
)

DISTINCTIVE_LENGTH = 16
SHARE_THAT_IDENTIFIES = 0.3
UNWRITABLE = re.compile(rb'[\0-\x1f<>:"|?*]|[^/]{250}|.{600}')  # on some system
# What comes along when a student sends their whole course folder.
COURSE_FOLDERS = {"mlcourse_lib", "course", "exercises"}


class OtherNotebooks:
    """Recognises the course's lessons and other assignments, which students hand in by mistake."""

    def __init__(self, root: Path, name: str) -> None:
        """Reads the lines of each released assignment and lesson. `name` is the one wanted."""
        self._lines = {
            f"the assignment {other}": _lines_in((root / "exercises" / other).glob("*.ipynb"))
            for other in layout.assignment_names(root, "exercises")
        }
        for lesson in layout.lesson_names(root):
            self._lines[f"the lesson {lesson}"] = _lines_in([root / "course" / f"{lesson}.ipynb"])
        if f"the assignment {name}" not in self._lines:
            command = layout.command("release", name)
            raise CourseError(f"{name} has not been released. Run `{command}` first.")
        self._own = self._lines.pop(f"the assignment {name}")

    def identify(self, file: str, notebook: bytes) -> str:
        """Returns which other notebook of the course this is, as in "the lesson X", or else ""."""
        present = _distinctive_lines(file, notebook)
        shared = len(present & self._own)
        for label, known in self._lines.items():
            if len(present & known) > max(shared, SHARE_THAT_IDENTIFIES * len(known)):
                return label
        return ""


def _lines_in(paths: Iterable[Path]) -> set[str]:
    """Returns the distinctive lines of all these notebook files."""
    return {line for path in paths for line in _distinctive_lines(path.name, path.read_bytes())}


def _distinctive_lines(file: str, notebook: bytes) -> set[str]:
    """Returns a notebook's longer lines and its cells' grade ids. A damaged one has none."""
    try:
        cells = read_cells(file, notebook)
    except CourseError:
        return set()
    lines = (line.strip() for cell in cells for line in cell.source.splitlines())
    ids = {f"a cell with the id {cell.grade_id}" for cell in cells if cell.grade_id}
    return ids | {line for line in lines if len(line) >= DISTINCTIVE_LENGTH}


def select_files(
    attempt: Attempt, origins: Origins, assignment: Assignment, others: OtherNotebooks
) -> None:
    """Fills in the attempt's `files`, with remarks on what was left out, or else its `problem`."""
    in_order = sorted(origins, key=lambda upload: origins[upload].attachment)
    notebooks = {"/".join(origins[u].path): u for u in in_order if u.is_notebook}
    instead = {name: others.identify(name, upload.read()) for name, upload in notebooks.items()}
    notebooks = {name: upload for name, upload in notebooks.items() if not instead[name]}
    contents = {name: upload.read() for name, upload in notebooks.items()}
    upload_order = {name: origins[upload].attachment for name, upload in notebooks.items()}
    chosen, _ = choose_notebooks(assignment, contents, upload_order)
    for notebook, (file, matching, remark) in chosen.items():
        attempt.files[f"{notebook.name}.ipynb"] = notebooks[file].digest
        if remark:
            attempt.remarks.append(remark.removesuffix("."))
        if matching is None:
            attempt.doubtful.append(f"{notebook.name}.ipynb")

    home = next((origins[notebooks[choice.file]].path[:-1] for choice in chosen.values()), ())
    code = b"".join(contents[choice.file] for choice in chosen.values())
    room = assignment.limits.submission_mb * 10**6 - len(code)
    # Of two files for one path, the one beside the notebook wins, and then the later upload.
    in_order.sort(key=lambda upload: origins[upload].path[: len(home)] == home)
    beside = (upload for upload in in_order if upload.digest and not upload.is_notebook)
    targets = {_target_path(origins[upload].path, home, code): upload for upload in beside}
    targets.pop("", None)
    for path, upload in sorted(targets.items(), key=lambda item: item[1].size):
        if upload.size <= room and not UNWRITABLE.search(path.encode(errors="replace")):
            attempt.files[path], room = upload.digest, room - upload.size
        else:
            remark = f"{path[:80]} is kept, but its size or its name bars it from grading"
            attempt.remarks.append(remark)

    faults = [f"{origins[u].path[-1]} {u.problem}" for u in origins if u.problem]
    if chosen:
        attempt.remarks += faults
    elif faults:
        attempt.problem = f"{faults[0]}."
    elif labels := sorted(filter(None, set(instead.values()))):
        attempt.problem = f"Handed in {' and '.join(labels)} instead."
    else:
        names = ", ".join(list(attempt.files)[:3])
        no_notebook = f"Handed in no notebook, only {names}" if names else "Handed in no notebook"
        if can_be_marked(assignment, list(attempt.files)):
            attempt.remarks.append(no_notebook)
        else:
            attempt.problem = f"{no_notebook}."


def _target_path(path: tuple[str, ...], home: tuple[str, ...], code: bytes) -> str:
    """Returns the path at which the notebook's `code` will find a file, or "" to leave it out.

    `home` is the folder that the notebook came in.
    """
    is_beside = path[: len(home)] == home
    *folders, file = path[len(home) :] if is_beside else path
    folders = [folder for folder in folders if not folder.casefold().endswith(".zip")]
    if not file or file in EXCHANGE_FILES or COURSE_FOLDERS & set(folders[:1]):
        return ""
    is_in_course_folder = not is_beside and "exercises" in home
    if is_in_course_folder and (not is_document(file) or COURSE_FOLDERS & set(folders)):
        return ""
    # Canvas and browsers number a file that comes a second time.
    plain = re.sub(r"(-\d+| ?\(\d+\))(?=\.\w+$)", "", file)
    if file.endswith(".py") or (plain.encode() in code and file.encode() not in code):
        file = plain
    if not is_beside and re.search(rb"(import|from) %b\b" % re.escape(file[:-3]).encode(), code):
        folders = []
    return "/".join([*folders, file])
