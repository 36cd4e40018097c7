"""No stored thing is lost, or silently stale."""

import errno
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.batch import grade_class
from mlcourse_lib.grading.intake.collecting.collect import collect
from mlcourse_lib.grading.present.exporting.grades import export_grades
from mlcourse_lib.grading.record import backups
from mlcourse_lib.grading.record.marks import give_mark
from mlcourse_lib.grading.releasing import release
from tests.grading.term.steps import (
    DAY_LATE,
    ON_TIME,
    TERM,
    exported,
    filled,
    moodle,
    saved,
    scores,
    standings,
    take,
    worksheet,
)
from tests.grading.term.tiny import (
    NAME,
    SQUARES,
    cell,
    exercise_cells,
    mark,
    rows_by,
    set_term,
    work,
    write_notebook,
)

ANN, GRADEBOOK = "ann@x.edu", Path("grading/gradebook.db")
SHEET = worksheet((1, "Ann Lee", DAY_LATE))


@pytest.fixture
def marked(course):
    """Ann has 6 + 3 points, and was a day late for TERM."""
    take(course, {moodle("Ann Lee", 1): work(course, essay="So.")}, SHEET)
    scores(course)
    mark(course, ANN, 3, "Why?")
    return course


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def change_question(course, **flags):
    cells = nbformat.read(course.source(NAME), 4).cells
    cells[-1].metadata.nbgrader.update(flags)
    write_notebook(course.source(NAME), cells)
    return release(course, [NAME])[0][0].notes


def test_reading_writes_nothing(marked):
    set_term(marked, TERM)
    before = contents(marked.root)
    assert standings(marked)[ANN].score == 8.1
    assert contents(marked.root) == before


def test_dates_that_were_set_in_nbgrader_are_honoured_and_left(marked):
    set_term(marked, TERM.replace("due.", "# "))
    with marked.gradebook() as gradebook:
        gradebook.find_assignment(NAME).duedate = datetime(2027, 2, 1, 23, 59)
        gradebook.db.commit()
    assert exported(marked)[ANN]["score"] == "8.1"
    set_term(marked, TERM.replace("02-01", "01-31"))
    with pytest.raises(CourseError, match="2027-01-31 23:59 in .*, but 2027-02-01 23:59 in Formg"):
        exported(marked)
    set_term(marked, TERM)
    assert exported(marked)[ANN]["score"] == "8.1"
    with marked.gradebook() as gradebook:
        gradebook.grant_extension(NAME, ANN, days=1)
    assert scores(marked) == {ANN: 9} and exported(marked)[ANN]["score"] == "9"
    with marked.gradebook() as gradebook:
        assert gradebook.find_submission(NAME, ANN).extension == timedelta(days=1)


def test_our_own_copy_of_a_date_goes_with_its_line(marked):
    extended = TERM + f'extensions.{NAME}.ann = "2 days"'
    terms = [(extended, "9"), (TERM, "8.1"), (TERM.replace("02-01", "01-31"), "7.2")]
    for term, score in [*terms, (TERM.replace("due.", "# "), "9")]:
        set_term(marked, term)
        assert exported(marked)[ANN]["score"] == score


@pytest.mark.parametrize(
    ("flags", "why"),
    [({"points": 8}, "out of 4"), ({"points": 3}, "out of 4"), ({"grade_id": "why"}, "`explain`")],
)
def test_a_changed_question_keeps_its_marks_for_review(marked, flags, why):
    assert "await review" in " ".join(change_question(marked, **flags))
    assert scores(marked) == {ANN: None}
    ann, key = standings(marked)[ANN], flags.get("grade_id", "explain")
    assert (ann.status, ann.marks[key].by_hand, ann.comments[key]) == ("awaiting marks", 3, "Why?")
    assert why in ann.reason
    with marked.gradebook() as gradebook:
        give_mark(gradebook, ann.marks[key].id, 2, "Pat")
        gradebook.db.commit()
    assert scores(marked) == {ANN: 8}
    assert standings(marked)[ANN].marks[key].marker == "Pat"


@pytest.mark.parametrize(
    ("statement", "is_kept"),
    [
        ("Say in your own words why adding a number to itself gives twice the number.", True),
        ("Which datasets in the news were collected without consent, and what followed?", False),
    ],
)
def test_a_new_id_is_a_new_question_unless_its_text_is_nearly_the_same(course, statement, is_kept):
    def ask(title, text):
        cells = [
            *exercise_cells("double", 2, 6),
            cell(new_markdown_cell, f"about_{title}", text),
            cell(new_markdown_cell, title, "A model answer.", solution=True, grade=True, points=4),
        ]
        write_notebook(course.source(NAME), cells)
        release(course, [NAME])

    ask("explain", "Say in your own words why adding a number to itself gives double the number.")
    take(course, {"ann/hw.ipynb": work(course, essay="So.")})
    scores(course)
    mark(course, "ann", 3, "Why?")
    ask("discuss", statement)
    assert scores(course) == {"ann": None}
    ann = standings(course)["ann"]
    expected = (3, {"discuss": "Why?"}) if is_kept else (None, {})
    assert (ann.marks["discuss"].by_hand, ann.comments) == expected


def test_a_change_that_is_taken_back_needs_no_review(marked):
    for points, score in [(8, None), (4, 9)]:
        change_question(marked, points=points)
        assert scores(marked) == {ANN: score}


def test_a_restored_backup_makes_no_old_score_final(marked):
    backup = backups.back_up_gradebook(marked)
    take(marked, {"Ann Lee/hw.ipynb": work(marked, essay="Otherwise.")})
    scores(marked)
    mark(marked, ANN, 1)
    shutil.copy(backup, GRADEBOOK)
    ann = standings(marked)[ANN]
    assert (ann.score, ann.status) == (None, "not graded") and "newer than the grade" in ann.reason
    assert scores(marked) == {ANN: None}
    assert "answer has changed" in standings(marked)[ANN].reason


@pytest.mark.parametrize(
    ("size", "command"),
    [(None, "grade"), (0, "release"), (50, "collect download.zip"), (20_000, "export -o x.csv")],
)
def test_a_lost_gradebook_is_named_with_its_backup(marked, mlcourse, size, command):
    exported(marked)
    data = GRADEBOOK.read_bytes()
    GRADEBOOK.unlink()
    if size is not None:
        GRADEBOOK.write_bytes(data[:size])
    verb, *options = command.split()
    with pytest.raises(CourseError, match="missing or empty|damaged") as refusal:
        grade_class(marked, NAME) if verb == "grade" else mlcourse(verb, NAME, *options)
    (backup,) = [word.rstrip(",") for word in str(refusal.value).split() if "backups/" in word]
    shutil.copy(backup, GRADEBOOK)
    assert standings(marked)[ANN].score == 9


def test_a_locked_gradebook(marked):
    marked.directory.db_url += "?timeout=0"
    with closing(sqlite3.connect(GRADEBOOK)) as other:
        other.execute("begin exclusive")
        with pytest.raises(CourseError, match="locked by another program"):
            exported(marked)


def test_a_lost_ledger_or_class_list(marked):
    ledger, students = Path(f"grading/received/{NAME}.json"), Path("grading/class.json")
    for lose in (lambda: ledger.write_bytes(b""), lambda: ledger.write_bytes(b"{}"), ledger.unlink):
        lose()
        with pytest.raises(CourseError, match=f"Copy grading/backups/{NAME}.json"):
            standings(marked)
    shutil.copy(f"grading/backups/{NAME}.json", ledger)
    students.write_bytes(b"")
    with pytest.raises(CourseError, match="Remove it"):
        standings(marked)
    students.unlink()
    assert rows_by("Email address", filled(marked, SHEET)[1])[ANN]["Grade"] == "90"


def test_backups_thin_out_to_one_a_day(marked, monkeypatch):
    monkeypatch.setattr(backups, "RECENT_COPIES", 1)
    folder = Path("grading/backups")
    names = [f"gradebook-20200101-{time}.db" for time in ("1", "2-auto", "3-auto")]
    for name in names:
        (folder / name).touch()
    latest = backups.back_up_gradebook(marked)
    assert sorted(path.name for path in folder.glob("*.db")) == [names[0], names[2], latest.name]


@pytest.mark.parametrize("command", ["export", "release", "grade", "collect"])
def test_a_full_disk_leaves_the_old_files_whole(marked, monkeypatch, command):
    sheet = saved("w.csv", SHEET)
    exported(marked)
    download = saved("ann.ipynb", work(marked, SQUARES))
    before, write = contents(marked.root), Path.write_bytes

    def write_half(path, data):
        write(path, data[: len(data) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    steps = {
        "export": lambda: export_grades(marked, NAME, sheet, sheet),
        "release": lambda: release(marked, [NAME]),
        "grade": lambda: grade_class(marked, NAME, force=True),
        "collect": lambda: collect(marked, NAME, download),
    }
    with monkeypatch.context() as patch, pytest.raises((CourseError, OSError), match="No space"):
        patch.setattr(Path, "write_bytes", write_half)
        steps[command]()
    after = contents(marked.root)
    assert {path for path in before if after.get(path) != before[path]} <= {GRADEBOOK.resolve()}
    assert not [path for path in after if path.suffix == ".part"]
    assert standings(marked)[ANN].score == 9


def test_moodle_gets_what_it_can_take(course):
    take(course, {moodle(f"{name} Lee", key): work(course) for key, name in enumerate("ABC")})
    scores(course)
    with course.gradebook() as gradebook:
        gradebook.find_grade("check_double", NAME, NAME, "A-Lee-0").extra_credit = 4.4
        gradebook.db.commit()
    sheet = (
        "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;"
        "Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung)\n"
        f"Teilnehmer/in0;A Lee;Abgegeben;{{}};100,00;Ja;{ON_TIME};-\n"
        f"Teilnehmer/in1;B Lee;Abgegeben;12,00;100,00;Nein;{ON_TIME};-\n"
        f"Teilnehmer/in2;C Lee;Entwurf (nicht abgegeben);{{}};100,00;Ja;{ON_TIME};-\n"
    )
    done, data = filled(course, sheet.format("", ""))
    assert data.decode() == sheet.format("100", "60")
    assert "104 is more than Moodle takes" in done.filled.changed[0]
    assert done.filled.left_alone == ["B Lee (1): the grade is locked."]
    assert ["draft" in " ".join(s.notes) for s in done.grades.students] == [False, False, True]


def test_the_page_the_report_and_moodles_comment_follow_a_mark(marked):
    mark(marked, ANN, 2.5, 'x<y, "ж"')
    row = rows_by("Email address", filled(marked, SHEET)[1])[ANN]
    assert row["Grade"] == "85"
    assert "8.5 / 10" in row["Feedback comments"] and 'x&lt;y, "ж"' in row["Feedback comments"]
    for page in (marked.feedback(ANN, NAME), Path(f"grading/reports/{NAME}.html")):
        assert "8.5" in page.read_text(encoding="utf-8")
