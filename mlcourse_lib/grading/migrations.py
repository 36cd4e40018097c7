"""Converts a grading/ folder that an earlier release stored. No other module knows an old format.

grading/format holds the number of the folder's format. Releases 0.1.0 (format 1) and 0.2.0
(format 2) wrote no such file, and 0.2.0 left some files in format 1. Each step therefore skips
what is already converted, which also makes it safe to run again after a kill.
"""

from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.intake.ledger import (
    Attempt,
    Filed,
    Ledger,
    Listing,
    digest_of,
    keep,
    read_stamp,
    write_ledger,
)
from mlcourse_lib.grading.intake.people import BY_HAND, Person

FORMAT = 3


def migrate(course: Course) -> None:
    """Brings grading/ to today's format, if it is not there already."""
    marker = course.root / "grading" / "format"
    if not marker.parent.is_dir() or _stored_format(marker) == FORMAT:
        return
    with course.lock():
        for old_format in range(_stored_format(marker), FORMAT):
            for step in STEPS[old_format]:
                step(course)
        write_whole(marker, f"{FORMAT}\n".encode())


def _stored_format(marker: Path) -> int:
    """Reads the format's number from grading/format. Refuses one that this release cannot read."""
    number = marker.read_text(encoding="utf-8").strip() if marker.exists() else "1"
    if number not in map(str, range(1, FORMAT + 1)):
        raise CourseError(f"{marker} names a format that is unknown here. Update mlcourse.")
    return int(number)


def _raw_ledgers(course: Course) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields each assignment's name and its ledger as plain JSON. Skips a damaged ledger."""
    for path in sorted(course.root.glob("grading/received/*.json")):
        try:
            yield path.stem, msgspec.json.decode(path.read_bytes(), type=dict[str, Any])
        except msgspec.DecodeError:
            continue  # reading it later names the remedy


def _ledgers_from_format_1(course: Course) -> None:
    """Rewrites each ledger of format 1, which held only the attempt that counted."""
    for name, old in _raw_ledgers(course):
        if "students" in old:
            ledger = Ledger(2, unplaced=old["unplaced"])
            for student, record in old["students"].items():
                _add_record(course, name, ledger, student, record)
            write_ledger(course.root, name, ledger)


def _add_record(course: Course, name: str, ledger: Ledger, student: str, old: Any) -> None:
    """Adds one student's record of format 1 to a ledger, as a roster row and an attempt."""
    is_label = old["lms"] == "plain" and len([v for v in old["person"].values() if v]) == 1
    person = Person(BY_HAND if is_label else old["lms"], **old["person"])
    time = datetime.fromisoformat(old["time"]) if old["time"] else None
    has_sent = old["digest"] or old["problem"]
    if person.ids or not has_sent:
        listing = Listing(person, student, times={"first": time} if time else {})
        ledger.listings[" ".join(person.account(name))] = listing
    if not has_sent:
        return
    attempt = Attempt(person, {}, {}, time, old["attachment"], old["marked_late"])
    attempt.reply_prefix, attempt.problem = old["reply_prefix"], old["problem"]
    attempt.students = [student]
    folder, saved = course.submitted(student, name), 0.0
    kept = course.root.glob(f"grading/received/{name}/*/*-{old['digest']}.ipynb")
    files = {f"{name}.ipynb": next(kept, folder / f"{name}.ipynb")}
    for target, file in (files | {path.name: path for path in folder.glob("*.py")}).items():
        if old["digest"] and file.is_file():
            data, saved = file.read_bytes(), file.stat().st_mtime
            digest = attempt.files[target] = attempt.received[target] = digest_of(data)
            attempt.stored[digest] = keep(course.root, name, student, target, data)
    attempt.downloads = [(saved, "first")]
    if old["lms"] == "Moodle" and old["earlier"] and person.email and not time:
        attempt.sender = Person(BY_HAND, student)  # the worksheet would have given it a time
    ledger.attempts[attempt.id], ledger.superseded[student] = attempt, old["earlier"]
    if attempt.files:
        ledger.filed[student] = Filed(dict(attempt.files), read_stamp(folder) if time else "")


# By format: the steps that convert it to the next format, in order.
STEPS: dict[int, list[Callable[[Course], None]]] = {
    1: [
        _ledgers_from_format_1,
    ],
    2: [],
}
