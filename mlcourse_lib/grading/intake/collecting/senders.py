"""Who sent each file and when, from the names that an LMS gives to files, or a plain folder's."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, tzinfo
from itertools import takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

import yaml

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.classlist import ClassList
from mlcourse_lib.grading.intake.collecting.notebooks import Upload
from mlcourse_lib.grading.intake.ledger import STAMP, first_line
from mlcourse_lib.grading.intake.people import ANONYMOUS, BY_HAND, Person, words
from mlcourse_lib.grading.intake.times import UnclearTime, is_day_first, read_time

# The default group's folder has no id.
MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<key>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
CANVAS = re.compile(
    r"(?:(?P<first>LATE_|late_)?anon_(?P<anonymous>[A-Za-z0-9]+)"
    r"|(?P<name>.+?)(?P<late>_LATE|_late)?_(?P<key>[1-9]\d*))_"
    r"(?:(?P<attachment>[1-9]\d*)_(?=.+\..)|(?=(?:link|text)\.html$))(?P<file>.+)"
)
# The word before the time is "attempt", in the course's language. With no file, it is a receipt.
BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<day>\d{4}-\d\d-\d\d)-(?P<clock>\d\d-\d\d-\d\d)"
    r"(?:_(?P<file>.+)|\.txt)"
)
RECEIPT = re.compile(r"[^:]+: *(?P<name>.*) \((?P<username>.+)\)")
BRIGHTSPACE = re.compile(
    r"(?P<key>\d+)-\d+ ?- ?(?P<name>.+?) ?- (?P<time>[^-]*\d{4}[^-]*?)(?: - (?P<file>.+))?"
)
GRADESCOPE = re.compile(r"submission_\d+(?P<file>)")
WRAPPERS = {"submissions", "submitted", "download", "downloads"}


class Sent(NamedTuple):
    people: tuple[Person, ...]
    path: tuple[str, ...]  # within the attempt
    time: datetime | None = None
    marked_late: bool = False
    attachment: int = 0
    reply_prefix: str = ""


Senders = dict[Upload, Sent]


@dataclass(frozen=True)
class Download:
    uploads: list[Upload]
    read: Callable[[Upload], bytes]
    students: ClassList
    name: str
    zone: tzinfo | None

    def matches(self, pattern: re.Pattern[str]) -> dict[Upload, tuple[re.Match, tuple[str, ...]]]:
        """The outermost match in each path, and the rest, whose names a student chose."""
        found = {}
        for upload in self.uploads:
            for depth, part in enumerate(upload.parts, start=1):
                if match := pattern.fullmatch(part):
                    rest = (*filter(None, [match["file"]]), *upload.parts[depth:])
                    found[upload] = match, rest or (part,)
                    break
        return found

    def time(self, text: str, upload: Upload, day_first: bool | None = None) -> datetime:
        try:
            return read_time(text, self.zone, day_first)
        except UnclearTime as error:
            raise CourseError(f"{'/'.join(upload.parts)}: {error} Nothing was collected.") from None


def _moodle(download: Download) -> Senders:
    matches = download.matches(MOODLE)
    keys, names = ({m[part] for m, _ in matches.values()} for part in ("key", "name"))
    is_blind = names == {"Participant"} or (len(names) == 1 and len(keys) > 2)
    return {
        upload: Sent(
            (Person("Moodle", m["key"] or "0", "" if is_blind else m["name"]),),
            path,
            reply_prefix=m[0].partition("_assignsubmission_")[0] + "_assignsubmission_file_",
        )
        for upload, (m, path) in matches.items()
    }


def _canvas(download: Download) -> Senders:
    senders = {}
    for upload, (m, path) in download.matches(CANVAS).items():
        key = m["key"] or m["anonymous"]
        person = Person("Canvas", key, m["name"]) if m["key"] else Person(ANONYMOUS, key)
        is_late, attachment = bool(m["late"] or m["first"]), int(m["attachment"] or 0)
        prefix = f"{m['name'] or 'anon'}_{key}_{attachment}_"
        senders[upload] = Sent((person,), path, None, is_late, attachment, prefix)
    # In ada_2027_11_hw.ipynb and bob_2027_11_hw.ipynb, the numbers are no ids.
    people = {sent.people[0] for sent in senders.values()}
    return senders if len(people) == len({person.key for person in people}) else {}


def _blackboard(download: Download) -> Senders:
    matches = download.matches(BLACKBOARD)
    lines = (first_line(download.read(u)) for u, (m, _) in matches.items() if not m["file"])
    names = {r["username"]: r["name"] for r in map(RECEIPT.fullmatch, lines) if r}
    title = os.path.commonprefix([match["head"] for match, _ in matches.values()])
    senders = {}
    for upload, (match, path) in matches.items():
        # The assignment's title and the username may both hold underscores.
        head = match["head"]
        endings = (head[i + 1 :] for i, letter in enumerate(head) if letter == "_")
        known = (end for end in endings if end in names or download.students.has_id(end))
        username = next(known, head[title.rfind("_") + 1 :])
        time = download.time(f"{match['day']} {match['clock'].replace('-', ':')}", upload)
        person = Person("Blackboard", username, names.get(username, ""), login=username)
        senders[upload] = Sent((person,), path if match["file"] else ("receipt.txt",), time)
    return senders


def _brightspace(download: Download) -> Senders:
    return {
        upload: Sent(
            (Person("Brightspace-files", m["key"], m["name"]),),
            path,
            download.time(m["time"], upload),
            reply_prefix=m[0][: m.end("time")] + " - ",
        )
        for upload, (m, path) in download.matches(BRIGHTSPACE).items()
    }


def _gradescope(download: Download) -> Senders:
    indexes = [u for u in download.uploads if u.parts[-1] == "submission_metadata.yml"]
    index = min(indexes, key=lambda upload: len(upload.parts), default=None)
    if index is None or any(GRADESCOPE.fullmatch(part) for part in index.parts):
        return {}
    senders = {}
    try:
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # strings only: 007 stays 007
        about = yaml.load(download.read(index), loader)
        for upload, (match, path) in download.matches(GRADESCOPE).items():
            if entry := about.get(match[0]):
                people = tuple(
                    Person(
                        "Gradescope", p[":email"], p[":name"], p[":email"], "", p.get(":sid", "")
                    )
                    for p in entry[":submitters"]
                )
                senders[upload] = Sent(people, path, download.time(entry[":created_at"], index))
    except (yaml.YAMLError, LookupError, TypeError, AttributeError):
        raise CourseError(f"{'/'.join(index.parts)} is damaged. Download it again.") from None
    return senders


READERS = {
    "Gradescope": _gradescope,
    "Moodle": _moodle,
    "Blackboard": _blackboard,
    "Brightspace": _brightspace,
    "Canvas": _canvas,
}


def find_senders(download: Download) -> tuple[str, Senders]:
    """The LMS that made this download, and what it says of each file."""
    notebooks = [upload for upload in download.uploads if upload.content] or download.uploads
    for lms, read in READERS.items():
        senders = read(download)
        if senders and 2 * sum(upload in senders for upload in notebooks) >= len(notebooks):
            strays = [upload for upload in notebooks if upload not in senders and upload.content]
            return lms, senders | {u: Sent((Person(BY_HAND, ""),), u.parts) for u in strays}
    return BY_HAND, _plain(download)


def _label(parts: tuple[str, ...], name: str) -> str:
    """A student's folder, or what a loose file's name holds beside the assignment's."""
    if len(parts) > 1 and not parts[0].casefold().endswith(".zip"):
        return parts[0]
    stem = PurePosixPath(parts[0]).stem.removesuffix(".ipynb")
    label = re.sub("[ _-]?".join(words(name)), "", stem, flags=re.IGNORECASE).strip(" _-")
    return "" if re.fullmatch(r"\(\d+\)|copy ?\d*", label, re.IGNORECASE) else label


def _wrapper(paths: list[tuple[str, ...]], download: Download) -> tuple[str, ...]:
    """The folders that enclose the whole class."""
    shared, name = os.path.commonprefix([path[:-1] for path in paths]), download.name
    folders = tuple(takewhile(lambda folder: not download.students.find(folder), shared))
    within = {re.sub(r" ?\(\d+\)$", "", _label(path[len(shared) :], name)) for path in paths}
    if len(within - {"", name, "course", "exercises"}) > 1:
        return folders
    # With a single student, their own folder is among the shared ones.
    return tuple(takewhile(lambda folder: folder.casefold() in {name, *WRAPPERS}, folders))


def _plain(download: Download) -> Senders:
    uploads = download.uploads
    wrapper = _wrapper(
        [u.parts for u in uploads if u.content] or [u.parts for u in uploads], download
    )
    stamps = {u: first_line(download.read(u)) for u in uploads if u.parts[-1] == STAMP}
    day_first = is_day_first(stamps.values())
    times = {u.parts[:-1]: download.time(text, u, day_first) for u, text in stamps.items()}
    senders = {}
    for upload in uploads:
        is_inside = upload.parts[: len(wrapper)] == wrapper and len(upload.parts) > len(wrapper)
        path = upload.parts[len(wrapper) :] if is_inside else upload.parts
        label = _label(path, download.name) if is_inside else ""
        is_own = upload.content or upload.problem or len(path) > 1
        if is_own or download.students.find(label):
            above = (upload.parts[:depth] for depth in reversed(range(len(upload.parts))))
            time = next((times[folder] for folder in above if folder in times), None)
            senders[upload] = Sent((Person(BY_HAND, label),), path[1:] or path, time)
    return senders
