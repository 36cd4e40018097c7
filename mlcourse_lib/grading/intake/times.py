"""Parses dates and times from every source. A time that could mean two things is refused."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

YEAR_FIRST = re.compile(r"(?<![\d:])(\d{4})([./-])(\d\d?)\2(\d\d?)(?:T|\b)")
YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)\b")
CLOCK = re.compile(
    r"(?<![\d:])(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?(?: ?([ap])\.? ?m\b\.?)?", re.I
)
# 17.00, 17h00, 900 PM and 6 pm; and 1700, where the year has come already.
LOOSE_CLOCKS = (
    re.compile(r"(?<= )(\d\d?)[.h](\d\d)(?![\d.])"),
    re.compile(r"(?<!\S)(\d\d?)(\d\d)?(?= ?[ap]\.?m\b)", re.I),
    re.compile(r"(?<=\d{4}-\d\d-\d\d )(\d\d)(\d\d)\b|(?<=\d{4} )(\d\d)(\d\d)$"),
)
OFFSET = re.compile(r" ?(?:(?:UTC|GMT|Z) ?)?([+-])(\d\d?):?(\d\d)?$| ?(?:UTC|GMT|Z)$", re.I)
ZONE_NAME = re.compile(r" \(?([A-Z]{2,5}|[A-Z]\w+/[\w/-]+)\)?$")
COMMON_DATES = ("%Y-%m-%d", "%A, %d %B %Y", "%b %d, %Y")
EXAMPLE = 'Write it in the form "2027-02-01 23:59"'


class UnclearTime(ValueError):
    """A text is no date and time, or could mean two different ones."""


def is_day_first(texts: Iterable[str]) -> bool | None:
    """Whether these dates put the day before the month. None if they do not show it."""
    dates = [(int(m[1]), int(m[3])) for m in map(YEAR_LAST.search, texts) if m]
    day_first, month_first = (any(date[i] > 12 for date in dates) for i in (0, 1))
    return None if day_first == month_first else day_first


def read_time(
    text: str, zone: tzinfo | None = None, day_first: bool | None = None, is_due: bool = False
) -> datetime:
    """Parses a date and time. Raises UnclearTime if it is not one, or could mean two.

    With no offset of its own, the result is naive: it is on the course's clock, `zone`. A due
    date (`is_due`) lasts to the end of its minute, or of its day if it has no time.
    """
    try:
        moment = _parse(" ".join(text.split()), zone, day_first, is_due)
    except (ValueError, OverflowError, ZoneInfoNotFoundError, OSError) as error:
        fault = error if isinstance(error, UnclearTime) else "is not a date and time"
        raise UnclearTime(f"'{text[:80]}' {fault}. {EXAMPLE}.") from None
    return moment.replace(second=59) if is_due and not moment.second else moment


def _parse(text: str, zone: tzinfo | None, day_first: bool | None, is_due: bool) -> datetime:
    """Does the work of `read_time`: finds the date, then the time of day, then the zone."""
    if found := YEAR_FIRST.search(text):
        text = text.replace(found[0], f"{found[1]}-{found[3]:0>2}-{found[4]:0>2} ")
    elif found := YEAR_LAST.search(text):
        day_first = is_day_first([text]) if day_first is None else day_first
        if day_first is None and int(found[1]) != int(found[3]):
            raise UnclearTime("may have the day or the month first")
        day, month = (found[1], found[3]) if day_first else (found[3], found[1])
        year = found[4] if len(found[4]) == 4 else f"20{found[4]}"
        text = text.replace(found[0], f"{year}-{month:0>2}-{day:0>2} ")
    text = " ".join(text.split())
    for loose in LOOSE_CLOCKS:
        if not CLOCK.search(text):
            text = loose.sub(lambda m: ":".join([*filter(None, m.groups()), "00"][:2]), text, 1)
    if is_due and not CLOCK.search(text):
        text += " 23:59"
    clock = CLOCK.search(text)
    if clock is None:
        raise ValueError(text)

    before, after = text[: clock.start()], text[clock.end() :]
    offset, named = OFFSET.search(after), ZONE_NAME.search(after)
    if suffix := offset or named:
        after = after[: suffix.start()]
    hour = int(clock[1])
    if clock[4] and hour <= 12:
        hour = hour % 12 + 12 if clock[4] in "pP" else hour % 12
    moment = _parse_date(before, hour, after).replace(
        minute=int(clock[2]), second=int(clock[3] or 0)
    )
    if offset:
        shift = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        return moment.replace(tzinfo=timezone(-shift if offset[1] == "-" else shift))
    if named and "/" in named[1]:
        return moment.replace(tzinfo=ZoneInfo(named[1])).astimezone(UTC)
    if named and named[1] != moment.replace(tzinfo=zone).tzname():
        raise UnclearTime(f"names {named[1]}, which is not the course's clock on that day")
    return moment


@lru_cache(maxsize=4096)
def _parse_date(before: str, hour: int, after: str) -> datetime:
    """Parses the date in the text `before` and `after` the time of day, and sets its hour.

    It is cached, since month names in any language are slow to parse.
    """
    date = f"{before} {after}".strip(" ,")
    for form in COMMON_DATES:
        with suppress(ValueError):
            return datetime.strptime(date, form).replace(hour=hour)
    # The parser passes over a number that it has no use for.
    numbers = [int(number) for number in re.findall(r"\d+", date)]
    moment = _parser().get_date_data(f"{before}{hour}:00{after}").date_obj
    if moment is None or moment.year not in numbers or len(numbers) > 3:
        raise ValueError(date)
    if set(numbers) - {moment.year, moment.month, moment.day} or moment.hour % 12 != hour % 12:
        raise ValueError(date)
    if moment.tzinfo:
        raise UnclearTime("names a zone, which may be an hour out in summer")
    return moment


@cache
def _parser() -> Any:
    """Returns dateparser's parser, set to accept only complete, absolute dates."""
    from dateparser import DateDataParser  # slow to import, and most runs do without

    settings: Any = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "DATE_ORDER": "MDY"}
    return DateDataParser(settings=settings)
