"""The limits on one submission, and the errors for one that cannot be given a score."""

from dataclasses import dataclass

from mlcourse_lib.errors import CourseError

MB = 2**20
PICTURES = ("image/png", "image/jpeg")


class Ungradable(CourseError):
    """One submission cannot be given a score. The rest of the class is not affected."""


class Postponed(Ungradable):
    """The fault is this machine's, so the submission counts as not graded yet."""


@dataclass(frozen=True)
class Limits:
    """The time, memory and sizes that one submission may use."""

    cell_seconds: float = 10
    notebook_seconds: float = 300
    memory_mb: int = 1024
    processes: int = 32
    output_characters: int = 20_000
    pictures_mb: int = 5
    disk_mb: int = 100
    submission_mb: int = 200


def safe_text(value: object, limit: int = 2000) -> str:
    """Converts any value to a string of at most `limit` characters that can be saved as UTF-8."""
    return str(value)[:limit].encode(errors="replace").decode()
