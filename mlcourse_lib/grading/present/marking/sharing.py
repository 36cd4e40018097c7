"""Deals the unmarked answers out to assistants, and takes their marks back."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec.structs import replace

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.migrations import converted_change
from mlcourse_lib.grading.present.marking.answers import PageFiles
from mlcourse_lib.grading.present.marking.page import FORMAT, MarkingPage
from mlcourse_lib.grading.record.hand_marks import Change, HandMarks

LARGEST_HELD_FILE = 5_000_000
LARGEST_MARKS_FILE = 50_000_000


class MarksFile(msgspec.Struct):
    """What a page sends to its server, or downloads."""

    format: str
    assignment: str
    changes: list[Change]


@dataclass
class MergeSummary:
    """How many of the assistants' marks were new or known, and a line on each other one."""

    new: int = 0
    known: int = 0
    conflicts: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)


def split(page: MarkingPage, name: str, count: int, folder: Path) -> dict[Path, int]:
    """Writes `count` pages with equal shares of the unmarked answers. Returns each one's size."""
    awaited = sorted(page.awaited, key=lambda mark: mark.cell)
    if not awaited:
        raise CourseError(f"Every answer of {name} is marked, so there is nothing to share out.")
    count, pages = min(count, len(awaited)), {}
    for number in range(1, count + 1):
        share, part = awaited[number - 1 :: count], f"part {number} of {count}"
        html = page.html(share, PageFiles(LARGEST_HELD_FILE), part=part, page=secrets.token_hex(8))
        path = folder / f"{name}-{part.replace(' ', '-')}.html"
        write_whole(path, html.encode())
        pages[path] = len(share)
    return pages


def read_marks(content: bytes, name: str) -> list[Change]:
    """Parses a file of marks, or raises a ValueError that completes "The file ..."."""
    try:
        marks = msgspec.json.decode(content.decode("utf-8-sig"), type=MarksFile)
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
    return [converted_change(change) for change in marks.changes]


def merge(course: Course, name: str, paths: Sequence[Path]) -> MergeSummary:
    """Applies assistants' files of marks, if all can be read. The caller holds the lock."""
    latest: dict[tuple[str, str], Change] = {}
    for change in sorted((c for path in paths for c in _read_file(path, name)), key=lambda c: c.at):
        # An assistant's ticks are scored by the rubric in force, whatever their page showed.
        latest[change.id or change.marker, change.key] = replace(change, shown_score=None)
    merged = MergeSummary()
    with course.gradebook() as gradebook:
        hand = HandMarks(gradebook, name)
        for change in latest.values():
            result = hand.apply(change)
            mark = result.mark
            where = f"{mark.student}, {mark.cell}" if mark else f"A mark by {change.marker}"
            if result.refusal:
                listed = merged.conflicts if result.is_conflict else merged.refused
                listed.append(f"{where}: {result.refusal}")
            elif result.is_new:
                merged.new += 1
            else:
                merged.known += 1
        gradebook.db.commit()
    return merged


def _read_file(path: Path, name: str) -> list[Change]:
    """Reads the changes in one file of marks, or raises a CourseError that names the file."""
    try:
        if path.stat().st_size > LARGEST_MARKS_FILE:
            raise ValueError("is far too large to be a file of marks.")
        return read_marks(path.read_bytes(), name)
    except ValueError as error:
        raise CourseError(f"{path} {error} Nothing was merged.") from None
