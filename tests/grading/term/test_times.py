"""A time is read as meant, or refused."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.term import TEMPLATE, LatePolicy, read_term
from mlcourse_lib.grading.intake.times import UnclearTime, is_day_first, read_time
from tests.grading.term.steps import DAY_LATE, TERM, moodle, scores, standings, take, worksheet
from tests.grading.term.tiny import NAME, set_term, work

NEW_YORK = ZoneInfo("America/New_York")


@pytest.mark.parametrize(
    "text",
    [
        *("2027-02-01 17:00", "2027-02-01T17:00:00", "2027/2/1 17:00", "2027-02-01 17.00"),
        *("2027-02-01 1700", "2027-02-01 17h00", "2027-02-01 5 pm", "2027-02-01 5:00PM"),
        *("2027-02-01 5.00 p.m.", "1 Feb 2027 1700", "Feb 1, 2027 500 PM", "1 February 2027 17.00"),
        *(
            "Monday, 1 February 2027, 5:00\u202fPM",
            "5 pm, 1 February 2027",
            "Feb 1st 2027 at 17:00",
        ),
        *("lundi 1 février 2027, 17:00", "Montag, 1. Februar 2027, 17:00"),
        *("lunes, 1 de febrero de 2027, 17:00", "2027年 02月 1日(月曜日) 17:00"),
        *("понедельник, 1 февраля 2027, 17:00", "segunda-feira, 1 fev. 2027, 17:00"),
        *("2027-02-01 17:00:00 -0500", "2027-02-01 17:00-05:00", "2027-02-01 17:00 EST"),
        *("2027-02-01 22:00:00.123456 UTC", "2027-02-01T22:00Z", "2027-02-01 23:00 GMT+1"),
        *("2027-02-01 22:00:00.000000000 Z", "2027-02-02 03:30 +05:30"),
        "2027-02-01 14:00:00.948203 America/Los_Angeles",
    ],
)
def test_one_moment_however_it_is_written(text):
    time = read_time(text, NEW_YORK)
    assert time.replace(tzinfo=time.tzinfo or NEW_YORK) == datetime(2027, 2, 1, 22, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        *("03/02/2027 10:00", "03/02/2027", "3.2.27 10:00", "2027-07-01 23:59 ET", "", "soon"),
        *("2027-07-01 23:59 EST", "1 July 2027 23:59 et", "2027-02-30 10:00", "2027-02-01 25:00"),
        *("2027-02-01 midnight", "1 Feb 10:00", "1 Feb 27 10:00", "2027-02-01 17", "23:59"),
        *("1 Feb 2027 17", "2027-02-01 17:0", "tomorrow 10:00", "2027-02-01 10:00 11:00"),
        *("1 Feb 2027 noon", "1 Feb 2027 midnight", "2027-02-01 10:00 Mars/Olympus"),
    ],
)
def test_an_unclear_time_is_refused(text):
    with pytest.raises(UnclearTime, match="2027-02-01 23:59"):
        read_time(text, NEW_YORK, is_due=True)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%A, %d %B %Y,", "%b %d, %Y"]),
    st.sampled_from(["%H:%M", "%I:%M %p", "%H.%M", "%I%M %p"]),
)
def test_what_is_written_is_read_back(moment, day, clock):
    text, other = (f"{m:{day} {clock}}" for m in (moment, datetime(2027, 2, 13)))
    assert read_time(text, None, is_day_first([text, other])) == moment.replace(
        second=0, microsecond=0
    )


@pytest.mark.parametrize(
    ("stamp", "score"),
    [
        ("2027-02-01 23:00:00 -0500", 6),
        ("2027-02-01 11:00 PM", 6),
        ("2027-02-02 01:00:00", 5.4),
        ("2027-02-02 04:30:00.000000 UTC\r\n", 6),
        ("2027-02-01 23:00:00 -0800", 5.4),
    ],
)
def test_a_timestamp_is_on_the_courses_clock_unless_it_says_otherwise(course, stamp, score):
    set_term(course, TERM.replace("Europe/London", "America/New_York"))
    take(course, {"ada/hw.ipynb": work(course), "ada/timestamp.txt": stamp.encode("utf-8-sig")})
    by_hand = course.submitted("bob", NAME)
    by_hand.mkdir(parents=True)
    (by_hand / f"{NAME}.ipynb").write_bytes(work(course))
    (by_hand / "timestamp.txt").write_bytes(stamp.encode("utf-16"))
    assert scores(course) == {"ada": score, "bob": score}


def test_an_unclear_time_stops_the_collection(course):
    set_term(course, TERM)
    with pytest.raises(CourseError, match="ada/timestamp.txt.*the day or the month"):
        take(course, {"ada/hw.ipynb": work(course), "ada/timestamp.txt": b"03/02/2027 10:00"})
    with pytest.raises(CourseError, match="line 2.*the day or the month"):
        take(course, {moodle("A B", 1): work(course)}, worksheet((1, "A B", "1/2/2027 10:00")))
    assert not list(course.root.glob("grading/[rsc]*/*"))


@pytest.mark.parametrize(
    "cells",
    [
        {"Status": f"Submitted for grading - Extension granted until: {DAY_LATE} - Graded"},
        {"Status": "Abgegeben - Verlängertes Abgabeende bis: Dienstag, 2. Februar 2027, 09:00"},
        {"Due date": DAY_LATE, "Cut-off date": "Friday, 5 February 2027, 9:00 AM"},
    ],
)
def test_an_extension_in_moodle_is_honoured(course, cells):
    set_term(course, TERM)
    others = {"Status": "Submitted - 9 hours 1 min late", "Cut-off date": "5 February 2027, 9:00"}
    sheet = worksheet((1, "Ann Lee", DAY_LATE, cells), (2, "Bob Lee", DAY_LATE, others))
    take(course, dict.fromkeys([moodle("Ann Lee", 1), moodle("Bob Lee", 2)], work(course)), sheet)
    assert scores(course) == {"ann@x.edu": 6, "bob@x.edu": 5.4}
    assert "in the LMS" in standings(course)["ann@x.edu"].rule


@pytest.mark.parametrize(
    ("minutes", "share"), [(0, 0), (15, 0), (16, 0.1), (1440, 0.1), (1441, 0.2), (4321, 1)]
)
def test_late_policy(minutes, share):
    due = datetime(2027, 2, 1, tzinfo=NEW_YORK)
    assert LatePolicy(10, 15, 3).share_lost(due, due + timedelta(minutes=minutes)) == share


def test_a_day_across_a_change_of_clocks_is_one_day():
    due, next_evening = (
        datetime(2027, 11, day, 23, m, tzinfo=NEW_YORK) for day, m in [(6, 59), (7, 30)]
    )
    assert next_evening.timestamp() - due.timestamp() > 24 * 3600
    assert LatePolicy(10).share_lost(due, next_evening) == 0.1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Europe/London", "EST", "time zone"),
        ('timezone = "Europe/London"', "", "time zone"),
        ("2027-02-01", "03/04/2027", "in the form"),
        ("02-01 23:59", "07-01 23:59 ET", "names ET"),
        ("percent_per_day", "percent", "'percent' is unknown"),
        ("late.", "lates.", "unknown field `lates`"),
        ("= 10", "= -10", "must be a number"),
        (f"{NAME} =", "01_dubling =", "'01_dubling' is unknown"),
        ('23:59"', "23:59", "line 2"),
        ("= 10", f'= 10\nextensions.{NAME}.ada = "2026-02-04"', "before the due date"),
        ("= 10", f"= 10\nextensions.{NAME}.ada = 2", "give the unit"),
    ],
)
def test_a_faulty_term_file_names_its_fault(course, old, new, cause):
    set_term(course, TERM.replace(old, new))
    with pytest.raises(CourseError, match=cause):
        read_term(course.root)


def test_every_example_in_the_template_works(course):
    examples = TEMPLATE.replace("01_regression", NAME).splitlines()
    set_term(course, "\n".join(x.removeprefix("# ") for x in examples if " = " in x or "[" in x))
    term = read_term(course.root)
    assert (term.policy, term.due[NAME]) == (
        LatePolicy(10, 15, 5),
        datetime(2027, 2, 1, 23, 59, 59),
    )
    assert term.extensions[NAME]["bob@example.edu"] == timedelta(days=2)
