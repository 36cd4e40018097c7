"""Deals the unmarked answers out to assistants, and takes their marks back."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.present.marking.answers import Files
from mlcourse_lib.grading.present.marking.page import FORMAT, Pile
from mlcourse_lib.grading.record.hand_marks import Change, HandMarks

LARGEST_HELD_FILE = 5_000_000
LARGEST_MARKS_FILE = 50_000_000


class Marks(msgspec.Struct):
    """What a page sends to its server, or downloads."""

    format: str
    assignment: str
    changes: list[Change]


@dataclass
class Merged:
    new: int = 0
    known: int = 0
    conflicts: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)


def split(pile: Pile, name: str, count: int, folder: Path) -> dict[Path, int]:
    """Each page and how many answers it has. Every assistant gets a like share of each question."""
    awaited = sorted(pile.awaited, key=lambda entry: entry.mark.cell)
    if not awaited:
        raise CourseError(f"Every answer of {name} is marked, so there is nothing to share out.")
    count, pages = min(count, len(awaited)), {}
    for number in range(1, count + 1):
        share, part = awaited[number - 1 :: count], f"part {number} of {count}"
        html = pile.page(share, Files(LARGEST_HELD_FILE), part=part, page=secrets.token_hex(8))
        path = folder / f"{name}-{part.replace(' ', '-')}.html"
        write_whole(path, html.encode())
        pages[path] = len(share)
    return pages


def read_marks(content: bytes, name: str) -> list[Change]:
    """Raises a ValueError that completes the sentence "The file ..."."""
    try:
        marks = msgspec.json.decode(content.decode("utf-8-sig"), type=Marks)
    except (msgspec.DecodeError, UnicodeError) as error:
        if re.match(rb"\W*doctype html", content, re.IGNORECASE):
            raise ValueError(
                "is the page itself, which holds no marks. Ask for the file that the page's "
                "Download button gives, in the browser where the marking was done."
            ) from None
        raise ValueError(f"is not a file of marks, or is damaged ({error}).") from None
    if marks.format != FORMAT:
        raise ValueError("comes from another version of the marking page.")
    if marks.assignment != name:
        raise ValueError(f"holds marks for {marks.assignment!r}, not for {name}.")
    return marks.changes


def merge(course: Course, name: str, paths: Sequence[Path]) -> Merged:
    """All files are read before any is applied. The caller holds the lock."""
    latest: dict[tuple[str, str], Change] = {}
    for change in sorted((c for path in paths for c in _read(path, name)), key=lambda c: c.at):
        latest[change.marker, change.key] = change
    merged = Merged()
    with course.gradebook() as gradebook:
        hand = HandMarks(gradebook, name)
        for marker in dict.fromkeys(marker for marker, _ in latest):
            for applied in hand.apply([c for c in latest.values() if c.marker == marker]):
                entry = applied.entry
                where = f"{entry.student}, {entry.mark.cell}" if entry else f"A mark by {marker}"
                if applied.refusal:
                    listed = merged.conflicts if applied.is_conflict else merged.refused
                    listed.append(f"{where}: {applied.refusal}")
                else:
                    merged.new += applied.is_new
                    merged.known += not applied.is_new
        gradebook.db.commit()
    return merged


def _read(path: Path, name: str) -> list[Change]:
    try:
        if path.stat().st_size > LARGEST_MARKS_FILE:
            raise ValueError("is far too large to be a file of marks.")
        return read_marks(path.read_bytes(), name)
    except ValueError as error:
        raise CourseError(f"{path} {error} Nothing was merged.") from None
