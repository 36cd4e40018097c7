import csv
import io
import random

import pytest

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.lms.columns import choose_column, read_maximum
from mlcourse_lib.grading.intake.lms.systems import read_sheet
from mlcourse_lib.grading.intake.lms.table import read_tables

SHEETS = {
    "Moodle": [
        ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (submission)"],
        ["Participant 007", "Zoë King, Jr.", "", "12.50", "-"],
    ],
    "Canvas": [
        ["Student", "ID", "SIS Login ID", "Regression (12)"],
        ["  Points Possible", "", "", "12.50"],
        ["Zoë King, Jr.", "007", "zoe", ""],
    ],
    "Blackboard": [
        ["Last Name", "First Name", "Username", "Regression [Total Pts: 12.50 Score] |9"],
        ["King, Jr.", "Zoë", "007", ""],
    ],
    "plain": [["Name", "Student_ID"], ["Zoë King, Jr.", "007"]],
}


def saved(rows, delimiter=",", encoding="utf-8", above="", end="\r\n", change=str):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=end).writerows(
        [map(change, row) for row in rows]
    )
    return (above + text.getvalue()).encode(encoding)


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "x.csv").write_bytes(data.encode() if isinstance(data, str) else data)
        return read_sheet(tmp_path / "x.csv")

    return read


@pytest.mark.parametrize("lms", SHEETS)
@pytest.mark.parametrize(
    "way",
    [
        {},
        {"delimiter": ";", "change": lambda cell: cell.replace("12.50", "12,50")},
        {"delimiter": "\t", "encoding": "utf-16"},
        {"encoding": "utf-8-sig"},
        {"encoding": "cp1252", "end": "\r"},
        {"above": "Machine learning; spring, 2027\n\n", "end": "\n,,\n\n"},
        {"above": "sep=;\n", "delimiter": ";", "change": lambda cell: f" {cell} "},
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, lms, way):
    data = saved(SHEETS[lms], **way)
    sheet = read(data)
    assert (sheet.lms, [(p.key, p.name) for p in sheet.people]) == (lms, [("007", "Zoë King, Jr.")])
    assert sheet.table.with_changes({}) == data
    if lms != "plain":
        assert read_maximum(sheet, choose_column(sheet, "01_regression", None)) == 12.5


@pytest.mark.parametrize("seed", range(10))
def test_filling_a_cell_changes_no_other(tmp_path, seed):
    rng = random.Random(seed)
    cells = ["x", "", 'a "b"', "a,b", "two\nlines", "é", '",']
    rows = [["id", *rng.choices(cells, k=3)] for _ in range(5)]
    (tmp_path / "x.csv").write_bytes(saved(rows))
    table = next(t for t in read_tables(tmp_path / "x.csv") if t.delimiter == ",")
    filled = table.with_changes({list(table.rows())[3].line: {2: "1,5"}})
    rows[3][2] = "1,5"
    assert filled == saved(rows)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "no header"),
        ("ada,Ada\nbob,Bob\n", "no header"),
        ("id,name\n", "no students"),
        ("id,name\n1,a\n1,b\n", "lines 2 and 3 have the same id"),
        ("id,name\n1,King, Jr.\n", "line 2 has more cells"),
        ('id,name\n1,"Ada\n2,Bob\n3,Cy\n', "line 2.*quote"),
        ("id,name\n1.23E+11,a\n", "rounded"),
        (b"PK\x03\x04", "Save it as CSV"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(read, data, cause):
    with pytest.raises(CourseError, match=cause):
        read(data)


def test_cells_as_a_spreadsheet_rewrites_them(read):
    (person,) = read("id,name\n101.0,Zoe\u0308\n").people
    assert (person.key, person.name) == ("101", "Zoë")
    sheet = read("Identifier,Grade,Maximum Grade\nParticipant 1,,1.00E+02\n")
    assert read_maximum(sheet, sheet.columns[0]) == 100


@pytest.mark.parametrize(
    ("points", "maximum"),
    [
        ("Total Pts: 1,000", 1000),
        ("Total Pts: 1,250.5", 1250.5),
        ("Punkte: 1.000", 1000),
        ("Punkte: 12,5", 12.5),
    ],
)
def test_blackboards_thousands(read, points, maximum):
    sheet = read(f'Username,"Week [{points} Score] |7"\nada,\n')
    assert read_maximum(sheet, sheet.columns[0]) == maximum


@pytest.mark.parametrize(
    ("title", "name"), [("Quiz 3", "01_regression"), ("PS 2", "ps1"), ("Assignment 3", "hw1")]
)
def test_an_only_column_is_not_guessed(read, title, name):
    with pytest.raises(CourseError, match="--column"):
        choose_column(read(f"Student,ID,{title} (5)\nAda,1,\n"), name, None)


def test_a_column_is_not_guessed(read):
    sheet = read("Student,ID,Assignment 1 (5),Logistic regression (6)\nAda,1,,\n")
    with pytest.raises(CourseError, match="--column with one of: 'Assignment 1', 'Logistic"):
        choose_column(sheet, "01_regression", None)
    assert choose_column(sheet, "01_regression", "assignment 1").position == 2
