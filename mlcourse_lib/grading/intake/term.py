"""Due dates, extensions and the late policy, as the instructor writes them in grading/term.toml."""

import math
import re
import tomllib
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta, tzinfo
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from bs4.dammit import UnicodeDammit
from msgspec import Struct, ValidationError, convert

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.lms.columns import read_number
from mlcourse_lib.grading.intake.times import UnclearTime, read_time

TERM_FILE = Path("grading", "term.toml")
SPAN = re.compile(r"\+? ?(\d{1,4}(?:\.\d+)?) ?(?:(hour|day|week)s?)?")
NEEDS_ZONE = (
    'due dates need a time zone above the first heading, such as timezone = "Europe/London" or '
    '"America/New_York".'
)
_zone_names = cache(available_timezones)
TEMPLATE = """\
# Due dates, extensions and the late policy. Remove the # from the lines that you need.
# A change takes effect at the next `mlcourse grade` or `mlcourse export`.

# The clock of the times below, and of the times in your LMS's files.
# timezone = "Europe/London"

[due]
# 01_regression = "2027-02-01 23:59"

[late]
# percent_per_day = 10    # of the student's score, for each day or part of a day
# grace_minutes = 15
# zero_after_days = 5

# Name a student by email, username, id or full name.
# [extensions.01_regression]
# "ada@example.edu" = "2027-02-04 23:59"
# "bob@example.edu" = "2 days"

# Times of submission that the LMS does not give, or that you want to correct.
# [submitted.01_regression]
# "cy@example.edu" = "2027-02-02 09:30"
"""


class LatePolicy(Struct, frozen=True):
    """The late rules. Each field is a key under [late] in term.toml.

    To add a rule, add its field, apply it in `share_lost`, and describe it in `__str__`.
    """

    percent_per_day: float = 0
    grace_minutes: float = 0
    zero_after_days: float = math.inf

    def share_lost(self, due: datetime, submitted: datetime) -> float:
        """Returns the share of the score that lateness costs. Times are in the course's zone."""
        if submitted.timestamp() - due.timestamp() <= 60 * self.grace_minutes:
            return 0
        # Times in one zone are subtracted by the wall clock, so a day may have 23 hours or 25.
        days = (submitted - due) / timedelta(days=1)
        if days > self.zero_after_days:
            return 1
        return min(1, max(1, math.ceil(days)) * self.percent_per_day / 100)

    def __str__(self) -> str:
        rules = {
            f"{self.percent_per_day:g}% off for each day or part of a day": self.percent_per_day,
            f"the first {self.grace_minutes:g} minutes are free": self.grace_minutes,
            f"no points after {self.zero_after_days:g} days": self.zero_after_days < math.inf,
        }
        return "; ".join(rule for rule, applies in rules.items() if applies)


class TermSettings(Struct, frozen=True):
    """The checked content of term.toml. Its tables are by assignment, and then by student."""

    zone: tzinfo | None = None
    policy: LatePolicy = LatePolicy()
    due: dict[str, datetime] = {}
    extensions: dict[str, dict[str, datetime | timedelta]] = {}
    submitted: dict[str, dict[str, datetime]] = {}

    def local(self, moment: datetime) -> datetime:
        """Converts a time to the course's zone. A naive time is taken to be in it already."""
        return (moment if moment.tzinfo else moment.replace(tzinfo=self.zone)).astimezone(self.zone)


class _TermFile(Struct, forbid_unknown_fields=True):
    """The keys and tables that term.toml may have, as they are typed."""

    timezone: str = ""
    due: dict[str, Any] = {}
    late: dict[str, Any] = {}
    extensions: dict[str, dict[str, Any]] = {}
    submitted: dict[str, dict[str, Any]] = {}


def _error(message: str) -> CourseError:
    """Makes an error whose message starts with the path of term.toml."""
    return CourseError(f"{TERM_FILE}: {message}")


def read_term(root: Path) -> TermSettings:
    """Reads and checks grading/term.toml. Without that file, nothing is ever due."""
    path = root / TERM_FILE
    if not path.exists():
        return TermSettings()
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"]).unicode_markup
    try:
        file = convert(tomllib.loads((text or "").replace("\N{NO-BREAK SPACE}", " ")), _TermFile)
    except tomllib.TOMLDecodeError as error:
        raise _error(f"{error}. Put times and students in straight double quotes.") from None
    except ValidationError as error:
        raise _error(f"{error}. The file takes {', '.join(_TermFile.__struct_fields__)}.") from None
    for heading in ("due", "extensions", "submitted"):
        _refuse_unknown_keys(getattr(file, heading), layout.assignment_names(root), heading)
    _refuse_unknown_keys(file.late, LatePolicy.__struct_fields__, "late")
    zone = _read_zone(file.timezone) if file.timezone or file.due else None

    def parse_time(value: object, where: str, is_due: bool = True) -> datetime:
        """Parses a time in term.toml. An error names the line by `where`."""
        try:
            return read_time(str(value), zone, is_due=is_due)
        except UnclearTime as error:
            raise _error(f"{where}: {error}") from None

    policy = LatePolicy(**{key: _read_late_setting(key, value) for key, value in file.late.items()})
    due = {name: parse_time(value, f"[due] {name}") for name, value in file.due.items()}
    term = TermSettings(zone, policy, due)
    for name, table in file.submitted.items():
        term.submitted[name] = {
            student: parse_time(value, f"[submitted.{name}] {student}", is_due=False)
            for student, value in _student_values(table)
        }
    for name, table in file.extensions.items():
        extensions = term.extensions[name] = {}
        for student, value in _student_values(table):
            where = f"[extensions.{name}] {student}"
            if span := SPAN.fullmatch(str(value).strip().lower()):
                if not span[2]:
                    raise _error(f'{where}: give the unit as well, as in "{value} days".')
                extensions[student] = timedelta(**{f"{span[2]}s": float(span[1])})
                continue
            extensions[student] = until = parse_time(value, where)
            if name in due and term.local(until) < term.local(due[name]):
                raise _error(f"{where}: '{value}' is before the due date, so it extends nothing.")
    return term


def lasting_settings(term: TermSettings) -> str:
    """Returns the text of a term.toml for the next class: the zone and late rules, but no dates."""
    values = {key: getattr(term.policy, key) for key in LatePolicy.__struct_fields__}
    lines = {k: f"{v:g}" for k, v in values.items() if v != getattr(LatePolicy(), k)}
    text = TEMPLATE
    for key, value in (lines | ({"timezone": f'"{term.zone}"'} if term.zone else {})).items():
        text = re.sub(rf"# {key} = \S+", f"{key} = {value}", text)
    return text


def _refuse_unknown_keys(table: dict[str, Any], allowed: Sequence[str], heading: str) -> None:
    """Raises if the table under `heading` has a key that is not `allowed`."""
    for key in table:
        if key not in allowed:
            raise _error(
                f"'{key}' is unknown in [{heading}], which takes {', '.join(allowed)}. "
                "If the line belongs under another heading, remove the # before that heading."
            )


def _student_values(table: dict[str, Any]) -> Iterator[tuple[str, object]]:
    """Yields each student and value, rejoining an `ada.lovelace` that TOML took for two keys."""
    for key, entry in table.items():
        if isinstance(entry, dict):
            yield from ((f"{key}.{rest}", value) for rest, value in _student_values(entry))
        else:
            yield key, entry


def _read_zone(typed: str) -> tzinfo:
    """Returns the time zone with a name such as "Europe/London", in any letter case."""
    zones = {zone.casefold(): zone for zone in _zone_names()}
    zone = zones.get(typed.strip().replace(" ", "_").casefold(), "")
    # Abbreviations such as EST are fixed offsets, an hour out for half of the year.
    if "/" not in zone and zone != "UTC":
        raise _error(NEEDS_ZONE + (f" '{typed}' is not one." if typed else ""))
    return ZoneInfo(zone)


def _read_late_setting(key: str, value: object) -> float:
    """Parses a number under [late], which may have a decimal comma or a percent sign."""
    number = read_number(str(value).removesuffix("%"))
    if number is None or number > 10**6:
        raise _error(f"[late] {key} must be a number, 0 or more.")
    return number
