"""The ledger of all that came in for an assignment: grading/received/NAME.json, and its files.

Nothing is removed from it. attempts.py works out from it which attempt counts.
"""

import hashlib
import json
import re
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.intake.people import Person

Digests = dict[str, str]  # of files, by path
TIMESTAMP_FILE = "timestamp.txt"


class Delivery(NamedTuple):
    """One run of `collect` that brought an attempt."""

    saved: float  # the date of the download's file
    worksheet: str  # the digest of the roster that was given with it
    download: str = ""  # the digest of the whole download


class Attempt(Struct, omit_defaults=True):
    """What one sender handed in at one time."""

    sender: Person
    received: Digests  # every file, by the name that it came under
    files: Digests  # those to grade, by their path under submitted/
    time: datetime | None = None  # if naive, on the course's clock
    attachment: int = 0  # Canvas numbers files in the order of their upload
    marked_late: bool = False
    reply_prefix: str = ""  # how a file's name must start for the LMS to give it to this student
    team: str = ""  # if the LMS says that several sent it
    doubtful: list[str] = []  # unusable notebooks, which do not replace those of earlier attempts
    remarks: list[str] = []
    problem: str = ""  # why it holds nothing to grade
    mends: str = ""  # the id of the attempt that it corrects, and whose time it keeps
    # The rest may change when it comes in again, or more is known of the class.
    dated: datetime = datetime.min  # by the files' own dates
    downloads: list[Delivery] = []
    stored: dict[str, str] = {}  # paths under grading/, by digest
    students: list[str] = []
    unplaced: str = ""  # why it belongs to no student

    @property
    def id(self) -> str:
        """A digest of the sender, time and files, so that collecting twice adds nothing."""
        return digest_of((self.sender, self.time, self.attachment, self.received))


class RosterEntry(Struct, omit_defaults=True):
    """What the rosters say of one student."""

    person: Person
    student: str = ""
    group: str = ""
    due: datetime | None = None  # with their extension or override in the LMS
    times: dict[str, datetime] = {}  # of their last submission, by worksheet
    drafts: list[str] = []  # the worksheets that show it as a draft


class FiledWork(Struct, omit_defaults=True):
    """What was last put under submitted/. Whatever differs there now is someone's own change."""

    files: Digests
    stamp: str = ""


class Ledger(Struct, omit_defaults=True):
    """One assignment's attempts and rosters, and what was chosen and filed from them."""

    format: int
    attempts: dict[str, Attempt] = {}
    listings: dict[str, RosterEntry] = {}
    chosen: dict[str, str] = {}  # by student: the attempt that the instructor wants to count
    trials: dict[str, tuple[str, float | None]] = {}  # by digest of files: the tests, the score
    filed: dict[str, FiledWork] = {}


def digest_of(value: Any) -> str:
    """Returns a short hash of bytes, or of any value that can be written as JSON."""
    data = value if isinstance(value, bytes) else msgspec.json.encode(value, order="deterministic")
    return hashlib.sha256(data).hexdigest()[:16]


def ledger_path(root: Path, name: str) -> Path:
    """Returns the path of an assignment's ledger."""
    return root / "grading" / "received" / f"{name}.json"


def read_ledger(root: Path, name: str, may_be_lost: bool = False) -> Ledger:
    """Reads an assignment's ledger. Refuses one that is damaged, or (unless allowed) lost."""
    path = ledger_path(root, name)
    remedy = (
        f"Copy grading/backups/{path.name} in its place. If that is gone too, remove it and "
        "collect each download again."
    )
    if not path.exists():
        if path.with_name(name).exists() and not may_be_lost:
            raise CourseError(f"{path} is missing. {remedy}")
        return Ledger(3)
    try:
        return msgspec.json.decode(path.read_bytes(), type=Ledger)
    except ValueError:
        raise CourseError(f"{path} is empty or damaged. {remedy}") from None


def write_ledger(root: Path, name: str, ledger: Ledger) -> None:
    """Saves an assignment's ledger, and a copy of it in grading/backups/."""
    data = msgspec.json.encode(ledger)
    write_whole(ledger_path(root, name), data)
    write_whole(root / "grading" / "backups" / f"{name}.json", data)


def store_file(root: Path, name: str, student: str, file: str, data: bytes) -> str:
    """Stores a received file for good, under a safe name. Returns its path within grading/."""
    own = PurePosixPath(file)
    stem = re.sub(r"\W+", "-", own.stem)[-50:].strip("-")
    suffix = own.suffix if re.fullmatch(r"\.\w{1,10}", own.suffix) else ""
    path = f"received/{name}/{student}/{stem}-{digest_of(data)}{suffix}"
    write_whole(root / "grading" / path, data)
    return path


def read_timestamp(folder: Path) -> str:
    """Returns the text in a submission's timestamp.txt, or "" if it has none."""
    path = folder / TIMESTAMP_FILE
    return first_line(path.read_bytes()) if path.is_file() else ""


def first_line(data: bytes) -> str:
    """Returns the first line of a text file in UTF-8 or UTF-16."""
    text = data[:600].decode(json.detect_encoding(data), "replace")
    return text.strip().partition("\n")[0].strip()
