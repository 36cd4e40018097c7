"""Reads the times in Moodle's worksheet, which are spelled in the instructor's own language."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.lms.sheets import Sheet

DAY_AND_MONTH_IN_DIGITS = re.compile(r"(?<!\d)(?<!\d[./-])(\d\d?)([./-])(\d\d?)\2\d\d")
MINUTES = re.compile(r"(?<=\d):([0-5]\d)(?::([0-5]\d))?")


def submission_times(sheet: Sheet) -> dict[str, datetime]:
    """Each student's time of submission by LMS id, on the clock that the LMS showed."""
    return dict(_parse(sheet)) if sheet.time_column is not None else {}


def _parse(sheet: Sheet) -> Iterator[tuple[str, datetime]]:
    cells = [
        (row.line, person.key, row[sheet.time_column])
        for row, person in sheet.students
        if re.search(r"\d", row[sheet.time_column])
    ]
    numeric = [
        (line, text, int(match[1]), int(match[3]))
        for line, _, text in cells
        if (match := DAY_AND_MONTH_IN_DIGITS.search(text))
    ]
    day_first = any(first > 12 for _, _, first, _ in numeric)
    month_first = any(second > 12 for _, _, _, second in numeric)
    advice = "Use the worksheet as it was downloaded, or write the times as 2027-02-01 23:59."
    for line, text, first, second in numeric:
        if day_first == month_first and first != second:
            raise CourseError(
                f"{sheet.table.path}, line {line}: '{text}' may have the day or the month first. "
                + advice
            )
    for line, key, text in cells:
        moment, has_time = read_date(text, day_first)
        if moment is None or not has_time:
            raise CourseError(
                f"{sheet.table.path}, line {line}: '{text}' is not a date and time. {advice}"
            )
        yield key, moment


def read_date(text: str, day_first: bool = False) -> tuple[datetime | None, bool]:
    """A date in any language, and whether a time of day came with it."""
    # Parsing is slow, and a class hands in within few distinct hours: each is parsed once.
    clock = MINUTES.search(text)
    hour, has_time = _read_hour(MINUTES.sub(":00", text, count=1), day_first)
    if hour and clock:
        return hour.replace(minute=int(clock[1]), second=int(clock[2] or 0)), has_time
    return hour, has_time


@lru_cache(maxsize=4096)
def _read_hour(text: str, day_first: bool) -> tuple[datetime | None, bool]:
    parsed = _parser(day_first).get_date_data(text)
    return parsed.date_obj, parsed.period == "time"


@cache
def _parser(day_first: bool) -> Any:
    from dateparser import DateDataParser  # slow to import, and most runs do without

    return DateDataParser(
        settings={
            "STRICT_PARSING": True,
            "PARSERS": ["absolute-time"],
            "RETURN_TIME_AS_PERIOD": True,
            "DATE_ORDER": "DMY" if day_first else "MDY",
        }
    )
