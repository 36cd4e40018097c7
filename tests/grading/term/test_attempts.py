"""Everything received is kept, and what counts is a function of that record."""

import os
import shutil
from datetime import UTC, datetime
from itertools import permutations
from pathlib import Path

import pytest
from nbformat.v4 import new_markdown_cell

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.course import open_course
from mlcourse_lib.grading.demo.made_up import zipped
from mlcourse_lib.grading.intake.collecting.collect import collect
from mlcourse_lib.grading.releasing import release
from tests.grading.term.steps import (
    DAY_LATE,
    ON_TIME,
    TERM,
    filled,
    kept,
    moodle,
    saved,
    scores,
    standings,
    take,
    worksheet,
)
from tests.grading.term.tiny import (
    ADDS,
    NAME,
    RIGHT,
    SQUARES,
    exercise_cells,
    filed,
    rows_by,
    set_term,
    work,
    write_notebook,
)

ANN, BY_HELPER = "ann@x.edu", "from helper import twice; return twice(x)"
BROKEN, MENDED = b"def twice(x): return 0", b"def twice(x): return 2 * x"


def blackboard(day, file="hw.ipynb"):
    return f"HW_ann_attempt_2027-02-0{day}-10-00-00_{file}"


def state(course):
    files = (
        path
        for folder in ("received", "submitted")
        for path in course.root.glob(f"grading/{folder}/**/*")
    )
    return {path: path.read_bytes() for path in files if path.is_file()}


def test_the_order_of_collecting_does_not_matter_and_twice_is_as_once(course, tmp_path):
    roster = saved("r.csv", 'Student,ID,SIS Login ID\n"Lee, Ann",1,ann\n"Lee, Bob",2,bob\n')
    contents = [
        {
            "leeann_1_10_a.ipynb": work(course, SQUARES),
            "leebob_2_11_a.ipynb": work(course, SQUARES),
        },
        {"leeann_1_10_a.ipynb": work(course, SQUARES), "leebob_2_20_a-1.ipynb": work(course, ADDS)},
        {"Ann Lee/corrected.ipynb": work(course)},
    ]
    downloads = [saved(f"{i}.zip", zipped(files)) for i, files in enumerate(contents)]
    for number, order in enumerate(permutations(downloads)):
        copy = open_course(shutil.copytree(course.root, tmp_path / str(number)))
        for download in order:
            collect(copy, NAME, download, roster)
        assert filed(copy) == {"ann": work(course), "bob": work(course, ADDS)}
        before = state(copy)
        collect(copy, NAME, order[0], roster)
        assert state(copy) == before


@pytest.mark.parametrize(
    "prefixes", [("leeann_1_1{}_", "leeann_1_2{}_"), (moodle("Ann Lee", 1, ""),) * 2]
)
def test_a_mended_module_is_not_undone_by_the_older_download(course, prefixes):
    old, new = (
        {prefix.format(0) + "hw.ipynb": work(course, BY_HELPER), prefix.format(1) + file: helper}
        for prefix, file, helper in zip(
            prefixes, ["helper.py", "helper-1.py"], [BROKEN, MENDED], strict=True
        )
    )
    for files in (old, new, old):
        take(course, files)
    assert list(scores(course).values()) == [6]
    assert {BROKEN, MENDED} <= kept(course)


def test_a_module_that_comes_alone_joins_the_notebook_and_is_as_late(course, mlcourse):
    set_term(course, TERM)
    take(course, {blackboard(2): work(course, BY_HELPER), blackboard(2, "helper.py"): BROKEN})
    mlcourse("collect", NAME, saved("helper.py", MENDED), "--student", "ann")
    assert scores(course) == {"ann": 5.4}


def test_a_students_data_is_there_when_their_code_runs(course):
    reads = work(course, "return x * int(open('data/mydata.csv').read())")
    inside = {"hw/a.ipynb": reads, "hw/data/mydata.csv": b"2", "hw/timestamp.txt": b"2020-01-01"}
    take(
        course,
        {moodle("Ann Lee", 1, "hw.zip"): zipped(inside), moodle("Ann Lee", 1, "report.pdf"): b"%"},
    )
    scores(course)
    assert standings(course)["Ann-Lee-1"].points == 6
    folder = course.submitted("Ann-Lee-1", NAME)
    assert {path.name for path in folder.iterdir()} == {f"{NAME}.ipynb", "data", "report.pdf"}


def test_a_file_too_large_to_grade_with_is_kept_and_listed(course):
    course.settings.submission_mb = 1
    result = take(course, {"ann/hw.ipynb": work(course), "ann/film.mp4": bytes(2 * 10**6)})
    assert "film.mp4 is kept" in result.notes[0]
    assert scores(course) == {"ann": 6}


def test_one_students_odd_file_names_stop_nobody(course):
    odd = dict.fromkeys(["ann/data", "ann/" + "é" * 200 + ".csv", "ann/a\tb?.csv"], b"1")
    assert len(take(course, {"ann/hw.ipynb": work(course), **odd}).notes[0].split("is kept")) == 3
    take(course, {"ann/hw.ipynb": work(course), "ann/data/x.csv": b"2"})
    assert (course.submitted("ann", NAME) / "data/x.csv").read_bytes() == b"2"


def test_several_notebooks_under_any_names(course):
    for title, cells in {"problem1": ("triple", 3, 1), "problem2": ("negate", -1, 2)}.items():
        intro = new_markdown_cell("The same opening words in both notebooks.", id="intro")
        write_notebook(
            course.root / f"solutions/ps1/{title}.ipynb", [intro, *exercise_cells(*cells)]
        )
    release(course, ["ps1"])
    set_term(course, TERM.replace(NAME, "ps1"))
    first, second = (
        Path(f"exercises/ps1/problem{n}.ipynb")
        .read_bytes()
        .replace(b"raise NotImplementedError()", line)
        for n, line in [(1, b"return 3 * x"), (2, b"return -x")]
    )
    files = {"ann/problem1.ipynb": second, "ann/b.ipynb": first, "bob/x.ipynb": second}
    take(course, files, name="ps1")
    assert scores(course, "ps1") == {"ann": 3, "bob": 2}
    take(
        course, {"bob/forgotten.ipynb": first, "bob/timestamp.txt": b"2027-02-01 10:00"}, name="ps1"
    )
    assert scores(course, "ps1") == {"ann": 3, "bob": 3}


@pytest.mark.parametrize("lms", ["Moodle", "Canvas", "Blackboard"])
@pytest.mark.parametrize(
    ("first", "second", "score"),
    [(RIGHT, RIGHT, 6), (RIGHT, SQUARES, 6), (RIGHT, "(", 6), (SQUARES, RIGHT, 5.4)],
)
def test_a_late_attempt_never_lowers_the_automatic_score(course, lms, first, second, score):
    set_term(course, TERM)
    paths = {
        "Moodle": [moodle("Ann Lee", 1)] * 2,
        "Canvas": ["leeann_1_10_hw.ipynb", "leeann_LATE_1_20_hw.ipynb"],
        "Blackboard": [blackboard(1), blackboard(2)],
    }
    if lms == "Canvas":
        set_term(course, TERM + f'submitted.{NAME}.leeann = "2027-02-02 10:00"')
    for path, line, time in zip(paths[lms], (first, second), (ON_TIME, DAY_LATE), strict=True):
        content = b"{" if line == "(" else work(course, line)
        take(course, {path: content}, worksheet((1, "Ann Lee", time)) if lms == "Moodle" else None)
    assert list(scores(course).values()) == [score]
    (standing,) = standings(course).values()
    assert f"Attempt {1 if score == 6 else 2} of 2 counts" in standing.notes[0]


def test_the_instructor_chooses_another_attempt(course, mlcourse):
    set_term(course, TERM)
    take(course, {blackboard(1): work(course), blackboard(2): work(course, RIGHT + " # late")})
    assert scores(course) == {"ann": 6}
    assert "2027-02-01 10:00, COUNTS" in mlcourse("collect", NAME, "--student", "ann")
    mlcourse("collect", NAME, "--student", "ann", "--attempt", 2)
    assert standings(course)["ann"].status == "not graded"
    assert scores(course) == {"ann": 5.4}
    mlcourse("collect", NAME, "--student", "ann", "--attempt", 0)
    assert scores(course) == {"ann": 6}
    with pytest.raises(CourseError, match="no attempt 3"):
        mlcourse("collect", NAME, "--student", "ann", "--attempt", 3)


def test_an_extension_makes_the_later_attempt_count(course):
    set_term(course, TERM)
    take(course, {blackboard(1): work(course), blackboard(2): work(course, SQUARES)})
    assert scores(course) == {"ann": 6}
    set_term(course, TERM + f'extensions.{NAME}.ann = "1 day"')
    assert standings(course)["ann"].status == "not graded"
    assert scores(course) == {"ann": 0}


def grade_in_moodle(course, sheet):
    """Ann's cell in the filled worksheet, and what was left alone."""
    scores(course)
    done, data = filled(course, sheet)
    return rows_by("Email address", data)[ANN]["Grade"], " ".join(done.filled.left_alone)


def ann_and_bob(course, line, time):
    files = {moodle("Ann Lee", 1): work(course, line), moodle("Bob Lee", 2): work(course)}
    return files, worksheet((1, "Ann Lee", time), (2, "Bob Lee", ON_TIME))


@pytest.mark.parametrize("before", ["nothing", "worse work"])
def test_a_late_time_counts_once_it_is_collected_with_the_work(course, before):
    set_term(course, TERM)
    worse, stale = ann_and_bob(course, SQUARES, "-" if before == "nothing" else ON_TIME)
    files, fresh = ann_and_bob(course, RIGHT, DAY_LATE)
    if before == "worse work":
        take(course, worse, stale)
    take(course, files, stale)
    assert grade_in_moodle(course, fresh)[0] == ""
    take(course, files, fresh)
    assert grade_in_moodle(course, fresh) == ("54", "")


@pytest.mark.parametrize("has_worksheet", [True, False])
@pytest.mark.parametrize("hour", [8, 10], ids=["its own date", "copied"])
def test_an_old_download_waits_for_the_resubmission(course, has_worksheet, hour):
    set_term(course, TERM)
    files, old = ann_and_bob(course, RIGHT, ON_TIME)
    resubmitted, fresh = ann_and_bob(course, SQUARES, DAY_LATE)
    download = saved("a.zip", zipped(files))
    os.utime(download, (0, datetime(2027, 2, 2, hour, tzinfo=UTC).timestamp()))
    collect(course, NAME, download, saved("w.csv", old) if has_worksheet else None)
    grade, why = grade_in_moodle(course, fresh)
    assert grade == "" and "Download the submissions" in why
    take(course, resubmitted, fresh)
    assert grade_in_moodle(course, fresh) == ("60", "")


def test_a_newer_worksheet_makes_a_copied_download_no_newer(course, mlcourse):
    set_term(course, TERM)
    take(course, *ann_and_bob(course, RIGHT, ON_TIME))
    _, fresh = ann_and_bob(course, SQUARES, DAY_LATE)
    collect(course, NAME, shutil.copy("download.zip", Path("copy.zip")), saved("w.csv", fresh))
    assert grade_in_moodle(course, fresh)[0] == ""
    mlcourse("collect", NAME, "--student", ANN, "--attempt", 1)
    assert grade_in_moodle(course, fresh)[0] == "60"


@pytest.mark.parametrize("lms", ["Moodle", "Blackboard", "Canvas", "exchange"])
def test_a_mended_file_keeps_the_time_of_the_work_that_it_mends(course, mlcourse, lms):
    set_term(course, TERM)
    if lms == "Moodle":
        take(course, {moodle("Ann Lee", 1): b"{"}, worksheet((1, "Ann Lee", DAY_LATE)))
    elif lms == "exchange":
        course.submitted("ann", NAME).mkdir(parents=True)
        saved(course.submitted("ann", NAME) / f"{NAME}.ipynb", b"{")
        saved(course.submitted("ann", NAME) / "timestamp.txt", "2027-02-02 10:00 UTC")
    else:
        take(course, {blackboard(2) if lms == "Blackboard" else "ann_LATE_1_10_hw.ipynb": b"{"})
    (student,) = course.students(NAME)
    command = ("collect", NAME, saved("mended.ipynb", work(course)), "--student", student)
    for options, is_late in [((), True), ((), True), (("--on-time",), False), ((), False)]:
        mlcourse(*command, *options)
        assert scores(course) == {student: 5.4 if is_late and lms != "Canvas" else 6}
        assert bool(standings(course)[student].lateness) == is_late


def test_a_correction_is_not_made_late_by_a_later_attempt(course):
    set_term(course, TERM)
    take(course, {blackboard(1): b"{"})
    collect(course, NAME, saved("mended.ipynb", work(course)), student="ann")
    take(course, {blackboard(2): work(course, SQUARES)})
    assert scores(course) == {"ann": 6}


def test_work_from_the_exchange_is_an_attempt_too(course):
    set_term(course, TERM)
    folder = course.submitted("ann", NAME)
    folder.mkdir(parents=True)
    saved(folder / f"{NAME}.ipynb", work(course))
    saved(folder / "timestamp.txt", "2027-02-01 10:00:00.000000 UTC")
    take(course, {blackboard(2): work(course, SQUARES)})
    assert scores(course) == {"ann": 6}


def test_a_mended_file_is_kept_when_a_resubmission_replaces_it(course):
    take(course, {blackboard(1): b"{"})
    saved(course.submitted("ann", NAME) / f"{NAME}.ipynb", work(course, ADDS))
    take(course, {blackboard(2): work(course)})
    assert filed(course) == {"ann": work(course)}
    assert kept(course) == {b"{", work(course, ADDS), work(course)}
