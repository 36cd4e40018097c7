"""Who sent each file, from the names that an LMS gives to files, or from a plain folder's."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import PurePosixPath

from nbgrader.utils import parse_utc

from mlcourse_lib.grading.intake.collecting.uploads import Upload
from mlcourse_lib.grading.intake.lms.people import Directory, words

MOODLE = re.compile(r"(?P<name>.*?)_(?P<key>\d+)_assignsubmission_[a-z]+.*")
CANVAS = re.compile(
    r"(?P<name>.+?)(?P<late>_LATE|_late)?_(?P<key>[1-9]\d*)_"
    r"(?:(?P<attachment>[1-9]\d*)_.+\..+|(?:link|text)\.html)"
)
# The word before the time is "attempt", in the course's language.
BLACKBOARD = re.compile(r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_.+|\.txt)")
RECEIPT = re.compile(r"[^:]+: *(?P<name>.*) \((?P<username>.+)\)")
WRAPPERS = {"submissions", "submitted", "download", "downloads"}


@dataclass(frozen=True)
class Sender:
    key: str
    name: str = ""
    time: datetime | None = None
    attachment: int = 0  # Canvas numbers files in the order of their upload
    marked_late: bool = False
    reply_prefix: str = ""  # how a file's name must start for the LMS to give it to this student


Senders = dict[Upload, Sender]


def _matches(pattern: re.Pattern[str], uploads: Iterable[Upload]) -> dict[Upload, re.Match[str]]:
    """The outermost match in each path: further in are names that a student chose."""
    found = {u: next(filter(None, map(pattern.fullmatch, u.parts)), None) for u in uploads}
    return {upload: match for upload, match in found.items() if match}


def _moodle(uploads: list[Upload], roster: Directory) -> Senders:
    return {
        upload: Sender(
            m["key"], m["name"], reply_prefix=f"{m['name']}_{m['key']}_assignsubmission_file_"
        )
        for upload, m in _matches(MOODLE, uploads).items()
    }


def _canvas(uploads: list[Upload], roster: Directory) -> Senders:
    senders = {
        upload: Sender(
            m["key"],
            m["name"],
            attachment=int(m["attachment"] or 0),
            marked_late=bool(m["late"]),
            reply_prefix=f"{m['name']}_{m['key']}_{m['attachment']}_",
        )
        for upload, m in _matches(CANVAS, uploads).items()
    }
    # In ada_2027_11_hw.ipynb and bob_2027_11_hw.ipynb, the numbers are no ids.
    names = {(sender.key, sender.name) for sender in senders.values()}
    return senders if len(names) == len(dict(names)) else {}


def _blackboard(uploads: list[Upload], roster: Directory) -> Senders:
    matches = _matches(BLACKBOARD, uploads)
    receipts = filter(None, (RECEIPT.fullmatch(upload.first_line) for upload in matches))
    names = {receipt["username"]: receipt["name"] for receipt in receipts}
    title = os.path.commonprefix([match["head"] for match in matches.values()])
    senders = {}
    for upload, match in matches.items():
        # The assignment's title and the username may both hold underscores.
        head = match["head"]
        endings = (head[i + 1 :] for i, letter in enumerate(head) if letter == "_")
        known = (ending for ending in endings if ending in names or roster.with_id(ending))
        username = next(known, head[title.rfind("_") + 1 :])
        try:
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            continue
        senders[upload] = Sender(username, names.get(username, ""), time)
    return senders


READERS: dict[str, Callable[[list[Upload], Directory], Senders]] = {
    "Moodle": _moodle,
    "Blackboard": _blackboard,
    "Canvas": _canvas,
}


def find_senders(uploads: list[Upload], roster: Directory, name: str) -> tuple[str, Senders]:
    """The LMS that made this download ("plain" if none did), and the sender of each file."""
    notebooks = [upload for upload in uploads if upload.digest] or uploads
    for lms, read in READERS.items():
        senders = read(uploads, roster)
        if 2 * sum(upload in senders for upload in notebooks) >= len(notebooks):
            return lms, senders
    return "plain", _plain(uploads, roster, name)


def _label(parts: tuple[str, ...], name: str) -> str:
    """A student's folder, or what a loose file's name holds beside the assignment's."""
    if len(parts) > 1 and not parts[0].casefold().endswith(".zip"):
        return parts[0]
    stem = PurePosixPath(parts[0]).stem.removesuffix(".ipynb")
    label = re.sub("[ _-]?".join(words(name)), "", stem, flags=re.IGNORECASE).strip(" _-")
    return "" if re.fullmatch(r"\(\d+\)|copy ?\d*", label, re.IGNORECASE) else label


def _wrapping_depth(paths: list[tuple[str, ...]], roster: Directory, name: str) -> int:
    """How many folders enclose the whole class."""
    shared = os.path.commonprefix([path[:-1] for path in paths])
    folders = list(takewhile(lambda folder: not roster.find(folder), shared))
    within = {re.sub(r" ?\(\d+\)$", "", _label(path[len(shared) :], name)) for path in paths}
    if len(within - {"", name, "course", "exercises"}) > 1:
        return len(folders)
    # With a single student, their own folder is among the shared ones.
    return len(list(takewhile(lambda folder: folder.casefold() in {name, *WRAPPERS}, folders)))


def _plain(uploads: list[Upload], roster: Directory, name: str) -> Senders:
    notebooks = [upload.parts for upload in uploads if upload.digest]
    depth = _wrapping_depth(notebooks, roster, name)
    wrapper = notebooks[0][:depth] if notebooks else ()
    labels = {
        upload: _label(upload.parts[depth:], name)
        for upload in uploads
        if upload.parts[:depth] == wrapper and len(upload.parts) > depth
    }
    times = {u.parts[:-1]: _timestamp(u) for u in uploads if u.parts[-1] == "timestamp.txt"}
    return {
        upload: Sender(label, time=times.get(upload.parts[:-1]))
        for upload, label in labels.items()
        if label and (upload.digest or len(upload.parts) > depth + 1 or roster.mentioned_in(label))
    }


def _timestamp(upload: Upload) -> datetime | None:
    try:
        return parse_utc(upload.first_line).replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
