"""Which of an attempt's files are graded, and as what. Notebooks are told by content, not name."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.ledger import STAMP, Attempt
from mlcourse_lib.grading.intake.people import squeezed
from mlcourse_lib.grading.intake.rebuilding.reading import read_cells

STUBS = ("raise NotImplementedError", "YOUR ANSWER HERE")
DISTINCTIVE_LENGTH = 16
SHARE_THAT_IDENTIFIES = 0.3
NOTEBOOK_NAME = re.compile(r"\.ipynb\b", re.IGNORECASE)
UNWRITABLE = re.compile(rb'[\0-\x1f<>:"|?*]|[^/]{250}|.{600}')  # on some system
# nbgrader's own files, and what comes along when a student sends their whole course folder.
NOT_THE_STUDENTS = {STAMP, "submission_secret.txt", "mlcourse_lib", "course", "exercises"}


@dataclass(frozen=True)
class Content:
    readable: bool = False
    target: str = ""  # the notebook of the assignment that it is most like
    ours: bool = False
    instead: str = ""  # the other notebook of the course that this one is
    untouched: bool = False
    blanks: int = 0


@dataclass(frozen=True, eq=False)
class Upload:
    parts: tuple[str, ...]
    modified: datetime
    arrived: datetime
    problem: str = ""
    digest: str = ""
    size: int = 0
    content: Content | None = None  # of a notebook


def _lines(data: bytes) -> list[str] | None:
    try:
        cells = read_cells("", data)
    except CourseError:
        return None
    lines = "\n".join(cell.source for cell in cells).splitlines()
    ids = [f"a cell with the id {cell.grade_id}" for cell in cells if cell.grade_id]
    return [line for line in map(str.strip, lines) if line] + ids


def _distinctive(*paths: Path) -> set[str]:
    lines = (line for path in paths for line in _lines(path.read_bytes()) or [])
    return {line for line in lines if len(line) >= DISTINCTIVE_LENGTH}


class Recogniser:
    def __init__(self, root: Path, name: str) -> None:
        released = sorted((root / "exercises" / name).glob("*.ipynb"))
        if not released:
            command = layout.command("release", name)
            raise CourseError(f"{name} has not been released. Run `{command}` first.")
        self._blanks = [_lines(path.read_bytes()) for path in released]
        self.targets = {path.name: _distinctive(path) for path in released}
        self._others = {
            f"the assignment {other}": _distinctive(*(root / "exercises" / other).glob("*.ipynb"))
            for other in layout.assignment_names(root, "exercises")
            if other != name
        } | {
            f"the lesson {lesson}": _distinctive(root / "course" / f"{lesson}.ipynb")
            for lesson in layout.lesson_names(root)
        }

    def __call__(self, file: str, data: bytes) -> Content | None:
        """None for a file that is no notebook."""
        is_named = bool(NOTEBOOK_NAME.search(file))
        may_be = is_named or PurePosixPath(file).suffix.casefold() in ("", ".json", ".txt")
        lines = _lines(data) if may_be else None
        if lines is None and not file.casefold().endswith(".ipynb"):
            return None
        present = set(lines or [])
        likeness = {
            target: (
                len(present & known) / (len(known) or 1),
                squeezed(target[:-6]) in squeezed(file),
            )
            for target, known in self.targets.items()
        }
        target = max(likeness, key=likeness.__getitem__)
        shared = len(present & self.targets[target])
        for label, known in self._others.items():
            if len(present & known) > max(shared, SHARE_THAT_IDENTIFIES * len(known)):
                return Content(readable=True, instead=label)
        ours = likeness[target][0] > SHARE_THAT_IDENTIFIES
        return Content(
            readable=lines is not None,
            target=target if ours or likeness[target][1] else "",
            ours=ours,
            untouched=lines in self._blanks,
            blanks=sum(line.startswith(STUBS) for line in lines or []),
        )


Place = tuple[tuple[str, ...], int]  # a file's path within its attempt, and its order of upload


def arrange(
    attempt: Attempt,
    sent: dict[Upload, Place],
    targets: list[str],
    read: Callable[[Upload], bytes],
    limit_mb: int,
) -> None:
    """Fills in the attempt's `files`, and says what was chosen or left out."""
    notebooks = {u: u.content for u in sent if u.content and not u.content.instead}

    def rank(upload: Upload) -> tuple[object, ...]:
        content, (path, attachment) = notebooks[upload], sent[upload]
        # An LMS dates every file by the download, but a student's own zip has real dates.
        dated = not attempt.reply_prefix or any(part.endswith(".zip") for part in path[:-1])
        copy = re.search(r"(\d+)\)?\.ipynb$", path[-1])  # name (2), name-2 or name_v2
        return (
            content.ours or not content.readable,  # a scratch notebook is no resubmission
            content.readable and not content.untouched,
            attachment,
            upload.modified.replace(second=0, microsecond=0) if dated else datetime.min,
            -content.blanks,
            int(copy[1]) if copy else 0,
            upload.modified,
        )

    chosen: dict[str, Upload] = {}
    for target in targets:
        fitting = [u for u in notebooks if notebooks[u].target == target or len(targets) == 1]
        fitting = fitting or [
            u for u in notebooks if not notebooks[u].target and u not in chosen.values()
        ]
        if not fitting:
            continue
        chosen[target] = best = max(fitting, key=rank)
        attempt.files[target], file = best.digest, sent[best][0][-1]
        if (versions := len({upload.digest for upload in fitting})) > 1:
            attempt.remarks.append(f"of {versions} notebooks, {file} counts")
        if not notebooks[best].readable:
            attempt.remarks.append(f"{file} is damaged")
        elif not notebooks[best].ours:
            attempt.remarks.append(f"{file} does not look like this assignment")
        if not notebooks[best].ours and (notebooks[best].readable or len(targets) > 1):
            attempt.doubtful.append(target)

    others = [upload for upload in sent if upload.content is None and upload.digest]
    home = next((sent[upload][0][:-1] for upload in chosen.values()), ())
    code = b"".join(map(read, chosen.values())) if others else b""
    room, places = limit_mb * 10**6 - sum(upload.size for upload in chosen.values()), {}
    for upload in sorted(others, key=lambda u: (sent[u][0][: len(home)] == home, sent[u][1])):
        if place := _place(sent[upload][0], home, code):
            places[place] = upload
    for place, upload in sorted(places.items(), key=lambda item: item[1].size):
        if upload.size <= room and not UNWRITABLE.search(place.encode(errors="replace")):
            attempt.files[place], room = upload.digest, room - upload.size
        else:
            attempt.remarks.append(
                f"{place[:80]} is kept, but its size or its name bars it from grading"
            )
    faults = [f"{sent[upload][0][-1]} {upload.problem}" for upload in sent if upload.problem]
    if chosen:
        attempt.remarks += faults
    elif faults:
        attempt.problem = f"{faults[0]}."
    elif instead := sorted({u.content.instead for u in sent if u.content}):
        attempt.problem = f"Handed in {' and '.join(instead)} instead."
    else:
        names = ", ".join(list(attempt.files)[:3])
        attempt.problem = f"Handed in no notebook{f', only {names}' if names else ''}."


def _place(path: tuple[str, ...], home: tuple[str, ...], code: bytes) -> str:
    """Where a file goes, so that the notebook, which was in the folder `home`, finds it."""
    is_beside = path[: len(home)] == home
    *folders, file = path[len(home) :] if is_beside else path
    folders = [folder for folder in folders if not folder.casefold().endswith(".zip")]
    if (
        not file
        or NOT_THE_STUDENTS & {*folders[:1], file}
        or (not is_beside and "exercises" in home)
    ):
        return ""
    # Canvas and browsers number a file that comes a second time.
    plain = re.sub(r"(-\d+| ?\(\d+\))(?=\.\w+$)", "", file)
    if file.endswith(".py") or (plain.encode() in code and file.encode() not in code):
        file = plain
    if not is_beside and re.search(rb"(import|from) %b\b" % re.escape(file[:-3]).encode(), code):
        folders = []
    return "/".join([*folders, file])
