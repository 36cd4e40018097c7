"""What every LMS's reader of a bulk download gets, and what it returns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import NamedTuple

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.archive import Upload
from mlcourse_lib.grading.intake.classlist import ClassList
from mlcourse_lib.grading.intake.people import Person
from mlcourse_lib.grading.intake.times import UnclearTime, read_time


class Origin(NamedTuple):
    """Who sent a file and when, as far as the download says."""

    people: tuple[Person, ...]
    path: tuple[str, ...]  # within the attempt
    time: datetime | None = None
    marked_late: bool = False
    attachment: int = 0
    reply_prefix: str = ""


Origins = dict[Upload, Origin]


@dataclass(frozen=True)
class Download:
    """A download's files, with the class, assignment and time zone to read their names by."""

    uploads: list[Upload]
    students: ClassList
    name: str
    zone: tzinfo | None

    def matches(self, pattern: re.Pattern[str]) -> Iterator[tuple[Upload, re.Match, tuple]]:
        """Yields each file with a matching part in its path, the match, and the path after it."""
        for upload in self.uploads:
            for depth, part in enumerate(upload.parts, start=1):
                if match := pattern.fullmatch(part):
                    rest = (*filter(None, [match["file"]]), *upload.parts[depth:])
                    yield upload, match, rest or (part,)
                    break

    def time(self, text: str, upload: Upload, day_first: bool | None = None) -> datetime:
        """Parses the time that `upload` states. An unclear time stops the collection."""
        try:
            return read_time(text, self.zone, day_first)
        except UnclearTime as error:
            raise CourseError(f"{'/'.join(upload.parts)}: {error} Nothing was collected.") from None
