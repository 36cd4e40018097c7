"""From each LMS's messy download to its own grade file, through the commands."""

import csv
import re
import zipfile
from pathlib import Path

from mlcourse_lib.grading.demo.made_up import zipped
from tests.grading.term.tiny import NAME, OTHER, SQUARES, mark, rows_by, set_term, work

TERM = f"""timezone = "Europe/Berlin"
due.{NAME} = "2027-02-01 23:59"
late.percent_per_day = 10
"""


def hand_in(mlcourse, files, sheet):
    Path("download.zip").write_bytes(zipped(files))
    Path("lms.csv").write_bytes(sheet)
    said = mlcourse("collect", "1", "download.zip", "--roster", "lms.csv")
    mlcourse("grade", NAME, "--jobs", 1)
    return said


def export(mlcourse):
    said = mlcourse("export", NAME, "--into", "lms.csv", "-o", "out.csv", "--feedback", "out.zip")
    return said, Path("out.csv").read_bytes()


def test_moodle_in_german(course, mlcourse):
    set_term(course, TERM)
    sheet = (
        'ID;"Vollständiger Name";E-Mail-Adresse;Status;Bewertung;Bestwertung;'
        '"Bewertung kann geändert werden";"Zuletzt geändert (Abgabe)";'
        '"Zuletzt geändert (Bewertung)";"Feedback als Kommentar"\r\n'
        'Teilnehmer/in11;"Zoë Test";z1@example.edu;x;{};50,00;Ja;'
        '"Montag, 1. Februar 2027, 23:59";-;\r\n'
        'Teilnehmer/in12;"Zoë Test";z2@example.edu;x;{};50,00;Ja;'
        '"Montag, 1. Februar 2027, 09:00";-;\r\n'
        'Teilnehmer/in13;"Late Test";l@example.edu;x;{};50,00;Ja;'
        '"Dienstag, 2. Februar 2027, 00:30";-;'
        '"two\r\nlines; ""quoted"""\r\n'
        'Teilnehmer/in14;"Wrong Test";w@example.edu;x;;50,00;Ja;'
        '"Montag, 1. Februar 2027, 09:00";-;\r\n'
        'Teilnehmer/in15;"Absent Test";a@example.edu;x;;50,00;Ja;-;-;\r\n'
        'Teilnehmer/in16;"Essay Test";e@example.edu;x;;50,00;Ja;'
        '"Montag, 1. Februar 2027, 09:00";-;\r\n'
    )
    nested = {
        f"hw/{NAME}.ipynb": work(course, SQUARES),
        f"hw/.ipynb_checkpoints/{NAME}-checkpoint.ipynb": work(course),
        f"__MACOSX/hw/._{NAME}.ipynb": b"\0",
    }
    files = {
        "Zoë Test_11_assignsubmission_file/final (3).IPYNB": work(course),
        "Zoë Test_12_assignsubmission_file_/hw.zip": zipped(nested),
        "Late Test_13_assignsubmission_file_hw.ipynb.txt": work(course, essay="Because."),
        f"Wrong Test_14_assignsubmission_file/{NAME}.ipynb": work(course, name=OTHER),
        "Essay Test_16_assignsubmission_file/a.ipynb": work(course, essay="Because."),
    }
    said = hand_in(mlcourse, files, sheet.format("", "", "").encode("cp1252"))
    assert "Missing (1)\n  Absent Test" in said
    assert f"Wrong Test (w@example.edu): Handed in the assignment {OTHER} instead." in said
    mark(course, "l@example.edu", 3, "Nearly there.")

    said, filled = export(mlcourse)
    comments = re.findall(rb'"01_doubling: (.*?)"', filled)
    assert [comment[:6] for comment in comments] == [b"6 / 10", b"0 / 10"]
    filled = re.sub(rb'"01_doubling: .*?"', b"", filled)
    assert filled == sheet.format("30", "0", "40,5").encode("cp1252")  # (6 + 3) * 0.9 * 5
    assert "Essay Test (e@example.edu): awaiting marks" in said
    assert "Wrong Test (w@example.edu): ungradable" in said
    assert "Upload the worksheet FIRST" in said
    with zipfile.ZipFile("out.zip") as pages:
        assert len(pages.namelist()) == 3
        page = pages.read(f"Late Test_13_assignsubmission_file_feedback-{NAME}.html")
    assert b"Nearly there." in page


def test_canvas(course, mlcourse):
    set_term(course, TERM)
    sheet = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),HW 1: Doubling (8),Current Score\n"
        ",,,,,,Manual Posting,\n"
        "    Points Possible,,,,,5.00,10.00,(read only)\n"
        '"Test, Ann",101,0001,ann,A,4.50,{},90.00\n'
        '"Test, Ann",102,0002,ann2,A,,{},\n'
        '"Test, Excused",103,0003,exc,A,,EX,\n'
        '"Test, Link",104,0004,lin,A,,,\n'
    )
    files = {
        "testann_101_9001_hw.ipynb": work(course, SQUARES),
        "testann_101_9050_hw-1.ipynb": work(course),
        "testann_LATE_102_9002_2027_01_hw.ipynb": work(course, SQUARES),
        "testexcused_103_9003_hw.ipynb": work(course),
        "testlink_104_link.html": b"<a>",
        "testguest_105_9004_hw.ipynb": work(course),
    }
    said = hand_in(mlcourse, files, sheet.format("", "3.00").encode())
    assert "testguest (testguest-105): filed, but not found on the roster" in said
    said, filled = export(mlcourse)
    rows = list(csv.reader(sheet.format("6", "0").splitlines()))
    assert list(csv.reader(filled.decode().splitlines())) == [[*row[:5], row[6]] for row in rows]
    assert "from 3.00 to 0" in said
    assert "marked late by Canvas" in said
    assert "testguest (testguest-105): 6 points" in said
    assert f"testann_101_9050_feedback-{NAME}.html" in zipfile.ZipFile("out.zip").namelist()


def test_blackboard(course, mlcourse):
    set_term(course, TERM)
    sheet = (
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Last Access"\t'
        '"Total [Total Pts: up to 100 Score] |1"\t"01_doubling [Total Pts: 100 Score] |22"\r\n'
        '"Test"\t"José"\t"j_test"\t"0012"\t""\t""\t"{}"\r\n'
        '"Test"\t"Bo"\t"0042"\t"0013"\t""\t""\t"{}"\r\n'
        '"Test"\t"Cut"\t"cut"\t"0014"\t""\t""\t"Needs Grading"\r\n'
    )
    files = {
        "HW_1_j_test_attempt_2027-02-01-10-00-00_z.ipynb": work(course, SQUARES),
        "HW_1_j_test_attempt_2027-02-01-23-59-10_a.ipynb": work(course),
        "HW_1_j_test_attempt_2027-02-01-23-59-10.txt": "Name: José Test (j_test)\n".encode(),
        "HW_1_0042_attempt_2027-02-03-00-00-01_hw.zip": zipped({"a/b/hw.ipynb": work(course)}),
        "HW_1_cut_attempt_2027-02-01-10-00-00_hw.ipynb": work(course)[:300],
    }
    hand_in(mlcourse, files, sheet.format("Needs Grading", "Needs Grading").encode("utf-16"))
    assert course.students(NAME) == ["0042", "cut", "j_test"]
    stamp = course.submitted("j_test", NAME) / "timestamp.txt"
    assert stamp.read_text(encoding="utf-8") == "2027-02-01 22:59:10.000000 UTC"
    said, filled = export(mlcourse)
    assert filled == sheet.format("60", "48").encode("utf-16")
    assert "Cut Test (cut): ungradable" in said


def test_the_demo_needs_only_solutions(course, mlcourse, tmp_path):
    said = mlcourse("demo", NAME, "--folder", tmp_path / "demo")
    grades = {
        k: r["Grade"]
        for k, r in rows_by("Email address", (tmp_path / "demo/grades.csv").read_bytes()).items()
    }
    assert [grades[f"student{n:02}@example.edu"] for n in (1, 2, 6, 8, 9)] == [
        "100",
        "0",
        "",
        "",
        "",
    ]
    report = tmp_path / "demo/grading/reports" / f"{NAME}.html"
    assert "Repaired before grading" in report.read_text(encoding="utf-8")
    for label in ("Class report:", "Feedback:"):
        assert Path(said.split(label)[1].splitlines()[0].strip()).is_file()
    assert course.students(NAME) == []
