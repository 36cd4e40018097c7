"""Due dates, extensions and the late policy, as the instructor writes them in grading/term.toml."""

import math
import re
import tomllib
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from bs4.dammit import UnicodeDammit

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.lms.columns import read_number
from mlcourse_lib.grading.intake.lms.times import DAY_AND_MONTH_IN_DIGITS, read_date

TERM_FILE = Path("grading", "term.toml")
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


@dataclass(frozen=True)
class LatePolicy:
    percent_per_day: float = 0
    grace_minutes: float = 0
    zero_after_days: float = math.inf

    def share_lost(self, lateness: timedelta) -> float:
        if lateness <= timedelta(minutes=self.grace_minutes):
            return 0
        days = lateness / timedelta(days=1)
        if days > self.zero_after_days:
            return 1
        return min(1, math.ceil(days) * self.percent_per_day / 100)


@dataclass(frozen=True)
class Term:
    """Times are as written: `utc` puts them on nbgrader's clock."""

    zone: tzinfo | None = None
    policy: LatePolicy = LatePolicy()
    due: dict[str, datetime] = field(default_factory=dict)
    extensions: dict[str, dict[str, datetime]] = field(default_factory=dict)
    submitted: dict[str, dict[str, datetime]] = field(default_factory=dict)

    def utc(self, moment: datetime) -> datetime:
        aware = moment if moment.tzinfo else moment.replace(tzinfo=self.zone)
        return aware.astimezone(UTC).replace(tzinfo=None)

    def local(self, utc: datetime) -> datetime:
        return utc.replace(tzinfo=UTC).astimezone(self.zone)


def term_error(message: str) -> CourseError:
    return CourseError(f"{TERM_FILE}: {message}")


def read_term(root: Path) -> Term:
    path = root / TERM_FILE
    if not path.exists():
        return Term()
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"]).unicode_markup
    try:
        settings = tomllib.loads((text or "").replace("\N{NO-BREAK SPACE}", " "))
    except tomllib.TOMLDecodeError as error:
        raise term_error(f"{error}. Put times and students in straight double quotes.") from None
    _only(settings, ("timezone", "due", "late", "extensions", "submitted"), "the file")
    names = layout.assignment_names(root)
    due = {
        name: _moment(value, f"[due] {name}", end_of_minute=True)
        for name, value in _by_assignment(settings, "due", names).items()
    }
    extensions = {
        name: {
            student: _extended(value, due.get(name), f"[extensions.{name}] {student}")
            for student, value in _students(table, f"extensions.{name}").items()
        }
        for name, table in _by_assignment(settings, "extensions", names).items()
    }
    submitted = {
        name: {
            student: _moment(value, f"[submitted.{name}] {student}")
            for student, value in _students(table, f"submitted.{name}").items()
        }
        for name, table in _by_assignment(settings, "submitted", names).items()
    }
    zone = _zone(settings.get("timezone"), needed=bool(due))
    return Term(zone, _policy(_table(settings.get("late", {}), "late")), due, extensions, submitted)


def _table(value: object, heading: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise term_error(f"'{heading}' must be a heading, [{heading}], with its lines below it.")
    return value


def _only(table: dict[str, Any], allowed: tuple[str, ...], where: str) -> None:
    for key in table:
        if key not in allowed:
            raise term_error(f"'{key}' is unknown in {where}, which takes {', '.join(allowed)}.")


def _by_assignment(settings: dict[str, Any], heading: str, names: list[str]) -> dict[str, Any]:
    table = _table(settings.get(heading, {}), heading)
    _only(table, tuple(names), f"[{heading}]")
    return table


def _students(value: object, heading: str) -> dict[str, Any]:
    """TOML reads an unquoted `ada.lovelace` as two nested keys; here it is one student."""
    students: dict[str, Any] = {}
    for key, entry in _table(value, heading).items():
        if isinstance(entry, dict):
            students |= {f"{key}.{rest}": v for rest, v in _students(entry, heading).items()}
        else:
            students[key] = entry
    return students


def _zone(typed: object, needed: bool) -> tzinfo | None:
    if typed is None and not needed:
        return None
    zones = {zone.casefold(): zone for zone in available_timezones()}
    zone = zones.get(str(typed).strip().replace(" ", "_").casefold(), "")
    # Abbreviations such as EST are fixed offsets, an hour out for half of the year.
    if "/" not in zone and zone != "UTC":
        found = "" if typed is None else f" '{typed}' is not one."
        raise term_error(
            'due dates need a time zone above the first heading, such as timezone = "Europe/London"'
            f' or "America/New_York".{found}'
        )
    return ZoneInfo(zone)


def _policy(table: dict[str, Any]) -> LatePolicy:
    _only(table, ("percent_per_day", "grace_minutes", "zero_after_days"), "[late]")
    numbers = {}
    for key, value in table.items():
        number = read_number(str(value).removesuffix("%"))
        if number is None or number > 10**6:
            raise term_error(f"[late] {key} must be a number, 0 or more.")
        numbers[key] = number
    return LatePolicy(**numbers)


def _moment(value: object, where: str, end_of_minute: bool = False) -> datetime:
    """Work due at 23:59 is on time at 23:59:30, and work due on a day is on time all that day."""
    text = value.isoformat() if isinstance(value, date) else str(value).strip()
    try:
        moment, has_time = datetime.fromisoformat(text), ":" in text
    except ValueError:
        spelled, has_time = read_date(text)
        if spelled is None or DAY_AND_MONTH_IN_DIGITS.search(text):
            raise term_error(
                f"{where}: write '{value}' in the form \"2027-02-01 23:59\", with the year first."
            ) from None
        moment = spelled
    if not has_time:
        if not end_of_minute:
            raise term_error(f'{where}: give the time as well, as in "2027-02-01 23:59".')
        moment = datetime.combine(moment, time(23, 59))
    return moment.replace(second=59) if end_of_minute and moment.second == 0 else moment


def _extended(value: object, due: datetime | None, where: str) -> datetime:
    if due is None:
        raise term_error(f"{where}: an extension needs the assignment's date under [due].")
    span = re.fullmatch(r"\+? ?(\d{1,4}(?:\.\d+)?) ?(hour|day|week)s?", str(value).strip().lower())
    if span:
        return due + timedelta(**{f"{span[2]}s": float(span[1])})
    if isinstance(value, int | float):
        raise term_error(f'{where}: give the unit as well, as in "{value} days".')
    return _moment(value, where, end_of_minute=True)
