import json
import os
import unicodedata
from itertools import permutations

import pytest

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.demo.made_up import zipped
from mlcourse_lib.grading.intake import archive
from mlcourse_lib.grading.intake.collecting.collect import collect
from tests.grading.term.steps import kept, scores, standings, take
from tests.grading.term.tiny import ADDS, NAME, OTHER, SQUARES, filed, mark, work

ROSTER = "id,name\n001,Alex Test\n002,Alex Test\n003,José Sample\n004,Bo Sample\n"
WORKSHEET = "Identifier,Full name,Email address,Grade\nParticipant 5,Ann Test,ann@example.edu,\n"


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        (["ada/hw.ipynb", "bob/deep/er/x.ipynb"], ["ada", "bob"]),
        (["week 1/all/ada/hw.ipynb", "week 1/all/bob/hw.ipynb"], ["ada", "bob"]),
        ([f"ada/{NAME}/{NAME}.ipynb"], ["ada"]),
        (["ada/hw.ipynb", "ada/hw (1).ipynb"], ["ada"]),
        (["ada/a.ipynb", "ada/b.ipynb"], ["ada"]),
        (["hw1/ada.ipynb", "hw1/bob.ipynb"], ["ada", "bob"]),
        (["submissions/ada/hw.ipynb"], ["ada"]),
        ([f"ada_{NAME}.ipynb", f"{NAME} - bob.ipynb", f"{NAME} (1).ipynb"], ["ada", "bob"]),
        (["ada_2027_11_hw.ipynb", "bob_2027_11_hw.ipynb"], ["ada_2027_11_hw", "bob_2027_11_hw"]),
        (["Ada/hw.ipynb", "ada/hw.ipynb", "a*[b]/hw.ipynb"], ["Ada", "a_b_", "ada-2"]),
        (["ada\\hw.ipynb", "bob\\hw.ipynb"], ["ada", "bob"]),
        (
            ["A B_1_assignsubmission_file/x.ipynb", "A B_2_assignsubmission_file/x.ipynb"],
            ["A-B-1", "A-B-2"],
        ),
        (
            [
                "HW_1_a_b_attempt_2027-01-01-10-00-00_x.ipynb",
                "HW_1_c_poging_2027-01-01-10-00-00_x.ipynb",
            ],
            ["a_b", "c"],
        ),
    ],
)
def test_students_are_told_from_paths_with_no_roster(course, paths, students):
    files = dict.fromkeys(paths, work(course))
    take(course, files)
    assert course.students(NAME) == students
    assert take(course, files).unchanged == len(students)


@pytest.mark.parametrize(
    "prefix",
    [
        "ada/",
        "testada_12_345_",
        "A B_1_assignsubmission_file_",
        "HW_ada_attempt_2027-01-01-10-00-00_",
    ],
)
def test_the_files_beside_the_notebook_are_filed_with_it_and_kept(course, prefix):
    notebook = work(course, "from my_tools import double")
    files = {
        "hw.ipynb": notebook,
        "my_tools.py": b"double = abs",
        "mydata.csv": b"1,2",
        "report.pdf": b"%PDF",
    }
    take(course, {prefix + name: content for name, content in files.items()})
    folder = course.submitted(course.students(NAME)[0], NAME)
    beside = {p.name: p.read_bytes() for p in folder.iterdir() if p.name != "timestamp.txt"}
    assert kept(course) == set(files.values())
    assert beside == {f"{NAME}.ipynb": files.pop("hw.ipynb"), **files}


def test_a_name_that_two_students_share_is_never_guessed(course):
    decomposed = unicodedata.normalize("NFD", "hw1_Sample_José_final.ipynb")
    files = dict.fromkeys(["Alex Test.ipynb", decomposed, "nobody.ipynb"], work(course))
    result = take(course, files | {"Alex Test 002.ipynb": work(course, ADDS)}, ROSTER)
    assert filed(course) == {"002": work(course, ADDS), "003": work(course)}
    assert result.unplaced == [
        "Alex Test.ipynb could be from Alex Test (001) or Alex Test (002).",
        "nobody.ipynb names nobody on the roster.",
    ]
    assert result.missing == ["Alex Test (001)", "Bo Sample (004)"]


def test_the_assignment_is_picked_from_a_whole_course_folder(course):
    lesson = (course.root / "course" / f"{NAME}.ipynb").read_bytes()
    folder = {
        f"course/{NAME}.ipynb": lesson,
        f"exercises/{NAME}/{NAME}.ipynb": work(course, None),
        f"exercises/{OTHER}/{OTHER}.ipynb": work(course, name=OTHER),
        "mine.ipynb": work(course),
        "Untitled9.ipynb": b'{"cells": []}',
    }
    result = take(course, {"ada.zip": zipped(folder), f"bob/{NAME}.ipynb": lesson})
    assert filed(course) == {"ada": work(course)}
    assert result.unplaced == [f"bob: Handed in the lesson {NAME} instead."]


def with_passed_check(notebook):
    saved = json.loads(notebook)
    saved["cells"][2]["execution_count"] = 2
    return json.dumps(saved).encode()


@pytest.mark.parametrize("names", list(permutations([f"{NAME}.ipynb", "b (2).ipynb"])))
@pytest.mark.parametrize("by", ["answers", "saved checks"])
def test_of_two_notebooks_the_fuller_counts_however_they_come(course, tmp_path, names, by):
    fuller = work(course, essay="So.") if by == "answers" else with_passed_check(work(course))
    for folder in (tmp_path / "in" / "ada", course.submitted("bob", NAME)):
        folder.mkdir(parents=True)
        for age, file, content in zip((9, 0), names, (fuller, work(course, ADDS)), strict=True):
            (folder / file).write_bytes(content)
            os.utime(folder / file, (0, 1.7e9 - 3600 * age))
    assert f"Of 2 notebooks, {names[0]} counts" in collect(course, NAME, tmp_path / "in").notes[0]
    scores(course)
    assert {s: grade.points for s, grade in standings(course).items()} == {"ada": 6, "bob": 6}


@pytest.mark.parametrize(
    "path",
    ["ada/scan.PNG", "ada.pdf", "HW_ada_attempt_2027-01-01-10-00-00_hw.ipynb - Colab.pdf"],
)
def test_a_document_alone_is_work_only_where_there_are_written_questions(course, path):
    assert take(course, {path: b"one"}).new == 1
    assert scores(course) == {"ada": None}
    mark(course, "ada", 3)
    assert scores(course) == {"ada": 3}
    assert take(course, {path: b"another"}).replaced == 1
    assert scores(course) == {"ada": None}
    with pytest.raises(CourseError, match="no notebook"):
        take(course, {path: b"one"}, name=OTHER)


def test_a_document_beside_a_loose_notebook_or_a_course_folder_is_filed(course):
    folder = zipped({f"ml/exercises/{NAME}/a.ipynb": work(course), "ml/course/x.png": b"ours"})
    files = {"ada.ipynb": work(course), "ada.pdf": b"%", "bob/ml.zip": folder, "bob/b.pdf": b"%"}
    take(course, files)
    for student, document in [("ada", "ada.pdf"), ("bob", "b.pdf")]:
        names = {path.name for path in course.submitted(student, NAME).iterdir()}
        assert names == {f"{NAME}.ipynb", document}


def test_a_resubmission_counts_and_an_old_download_does_not_undo_it(course):
    path = "Ann Test_5_assignsubmission_file/hw.ipynb"
    take(course, {path: work(course, SQUARES)})
    assert take(course, {path: work(course)}, WORKSHEET).replaced == 1
    assert "attempt 2 of 2 counts" in take(course, {path: work(course, SQUARES)}).notes[0]
    assert filed(course) == {"Ann-Test-5": work(course)}
    assert kept(course) == {work(course), work(course, SQUARES)}


def test_a_notebook_sent_by_email_joins_the_same_student(course):
    take(course, {"Ann Test_5_assignsubmission_file/hw.ipynb": b"{"}, WORKSHEET)
    take(course, {"Ann Test.ipynb": work(course)})
    assert filed(course) == {"ann@example.edu": work(course)}


def test_a_file_that_the_instructor_mended_stays_mended(course):
    take(course, {"ada/hw.ipynb": b"{"})
    (course.submitted("ada", NAME) / f"{NAME}.ipynb").write_bytes(work(course))
    take(course, {"ada/hw.ipynb": b"{"})
    assert filed(course) == {"ada": work(course)}


def test_another_weeks_worksheet_is_refused(course):
    with pytest.raises(CourseError, match="another assignment"):
        take(course, {"Ann Test_6_assignsubmission_file/hw.ipynb": work(course)}, WORKSHEET)


@pytest.mark.parametrize("path", ["../x.ipynb", "a/../../x", "/x.ipynb", "C:\\x", "a\\..\\..\\x"])
def test_a_path_that_leaves_the_folder_is_refused(course, path):
    with pytest.raises(CourseError, match="leaves its folder"):
        take(course, {"ada/hw.ipynb": work(course), path: b""})
    assert filed(course) == {}


def test_size_limits(course, monkeypatch):
    monkeypatch.setattr(archive, "MAX_DOWNLOAD_MB", 8)
    monkeypatch.setattr(archive, "MAX_FILE_MB", 1)
    with pytest.raises(CourseError, match="more than 8 MB"):
        take(course, {"ada/hw.ipynb": work(course), "ada/film.mp4": bytes(9 * 10**6)})
    deep = work(course)
    for file in ("x.ipynb", "x.zip", "x.zip", "x.zip"):
        deep = zipped({file: deep})
    files = {
        "ada/hw.ipynb": work(course),
        "big/hw.ipynb": bytes(2 * 10**6),
        "bomb.zip": zipped({"x.ipynb": bytes(3 * 10**6)}),
        "cut.zip": zipped({"x.ipynb": work(course)})[:99],
        "deep.zip": deep,
        "out.zip": zipped({"../x.ipynb": work(course)}),
    }
    unplaced = " ".join(take(course, files).unplaced)
    assert list(filed(course)) == ["ada"]
    for cause in ("limit of 1 MB", "more than 2 MB", "damaged", "nested", "leaves its folder"):
        assert cause in unplaced
