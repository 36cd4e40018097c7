"""The record of all that came in for an assignment: grading/received/NAME.json, and its files.

It only grows. Which attempt counts is worked out from it, in attempts.py.
"""

import hashlib
import json
import re
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
from msgspec import Struct

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.intake.people import Person

Files = dict[str, str]  # digests, by path
STAMP = "timestamp.txt"


class Attempt(Struct, omit_defaults=True):
    """What one sender handed in at one time."""

    sender: Person
    received: Files  # every file, by the name that it came under
    files: Files  # those to grade, by their place under submitted/
    time: datetime | None = None  # if naive, on the course's clock
    attachment: int = 0  # Canvas numbers files in the order of their upload
    marked_late: bool = False
    reply_prefix: str = ""  # how a file's name must start for the LMS to give it to this student
    team: str = ""  # if the LMS says that several sent it
    doubtful: list[str] = []  # notebooks that do not look like the assignment's
    remarks: list[str] = []
    problem: str = ""  # why there is no notebook
    # The rest may change when it comes in again, or more is known of the class.
    dated: datetime = datetime.min  # by the files' own dates
    downloads: list[tuple[float, str]] = []  # when each was saved, and the worksheet given with it
    stored: dict[str, str] = {}  # paths under grading/, by digest
    students: list[str] = []
    unplaced: str = ""  # why it is nobody's

    @property
    def id(self) -> str:
        return digest_of((self.sender, self.time, self.attachment, self.received))

    @property
    def content(self) -> frozenset[str]:
        return frozenset(self.received.values())


class Listing(Struct, omit_defaults=True):
    """What the rosters say of one student."""

    person: Person
    student: str = ""
    group: str = ""
    due: datetime | None = None  # with their extension or override in the LMS
    times: dict[str, datetime] = {}  # of their last submission, by worksheet
    drafts: list[str] = []  # the worksheets that show it as a draft


class Filed(Struct, omit_defaults=True):
    """What was last put under submitted/. Whatever differs there now is someone's own change."""

    files: Files
    stamp: str = ""


class Ledger(Struct, omit_defaults=True):
    format: int
    attempts: dict[str, Attempt] = {}
    listings: dict[str, Listing] = {}
    chosen: dict[str, str] = {}  # by student: the attempt that the instructor wants to count
    trials: dict[str, tuple[str, float | None]] = {}  # by digest of files: the tests, the score
    filed: dict[str, Filed] = {}
    # Version 0.1.0 kept no more of these than their digests, and their lines in the report.
    superseded: dict[str, list[str]] = {}
    unplaced: list[str] = []


def digest_of(value: Any) -> str:
    data = value if isinstance(value, bytes) else msgspec.json.encode(value, order="deterministic")
    return hashlib.sha256(data).hexdigest()[:16]


def ledger_path(root: Path, name: str) -> Path:
    return root / "grading" / "received" / f"{name}.json"


def read_ledger(root: Path, name: str, may_be_lost: bool = False) -> Ledger:
    path = ledger_path(root, name)
    remedy = (
        f"Copy grading/backups/{path.name} in its place. If that is gone too, remove it and "
        "collect each download again."
    )
    if not path.exists():
        if path.with_name(name).exists() and not may_be_lost:
            raise CourseError(f"{path} is missing. {remedy}")
        return Ledger(2)
    data = path.read_bytes()
    try:
        return msgspec.json.decode(data, type=Ledger)
    except ValueError:
        raise CourseError(f"{path} is empty or damaged. {remedy}") from None


def write_ledger(root: Path, name: str, ledger: Ledger) -> None:
    data = msgspec.json.encode(ledger)
    write_whole(ledger_path(root, name), data)
    write_whole(root / "grading" / "backups" / f"{name}.json", data)


def keep(root: Path, name: str, student: str, file: str, data: bytes) -> str:
    """Stores a file for good, under a name that no sender controls. Returns its path."""
    own = PurePosixPath(file)
    stem = re.sub(r"\W+", "-", own.stem)[-50:].strip("-")
    suffix = own.suffix if re.fullmatch(r"\.\w{1,10}", own.suffix) else ""
    path = f"received/{name}/{student}/{stem}-{digest_of(data)}{suffix}"
    write_whole(root / "grading" / path, data)
    return path


def read_stamp(folder: Path) -> str:
    path = folder / STAMP
    return first_line(path.read_bytes()) if path.is_file() else ""


def first_line(data: bytes) -> str:
    text = data[:600].decode(json.detect_encoding(data), "replace")
    return text.strip().partition("\n")[0].strip()
