"""A term that an earlier release stored opens whole, and exports the grades that it did then."""

import json
import zipfile
from pathlib import Path

import pytest

from mlcourse_lib.grading.course import open_course
from mlcourse_lib.grading.present.exporting.grades import export_grades
from tests.grading.term.steps import TERM, exported, filled, kept, scores, standings, take
from tests.grading.term.stored import stored_course
from tests.grading.term.tiny import NAME, OTHER, SQUARES, rows_by, set_term, work


@pytest.fixture
def stored(tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    return stored_course(tmp_path, getattr(request, "param", 1))


def assert_export_equals(course, name, expected):
    export_grades(course, name, Path("out.csv"))
    new, old = (rows_by("student_id", Path(p).read_bytes()) for p in ("out.csv", expected))
    for row in (*new.values(), *old.values()):
        del row["note"]
        if name == OTHER:  # format 1 did not know that its folders are the roster's students
            del row["name"], row["email"]
    assert new == old


def assert_as_it_was_exported(course):
    for name in (NAME, OTHER):
        assert_export_equals(course, name, f"exported/{name}.csv")
    _, data = filled(course, Path("lms/worksheet.csv").read_bytes())
    new, old = (
        {email: row["Grade"] for email, row in rows_by("Email address", sheet).items()}
        for sheet in (data, Path("exported/worksheet.csv").read_bytes())
    )
    assert new == old


@pytest.mark.parametrize("stored", [1, 2], indirect=True)
def test_the_grades_stay_before_and_after_collecting_and_grading_again(stored):
    before = kept(stored)
    assert_as_it_was_exported(stored)
    # Flo's PDF with no notebook was refused in format 1, and would count if it came again.
    with zipfile.ZipFile("lms/moodle.zip") as download:
        files = {n: download.read(n) for n in download.namelist() if "essay.pdf" not in n}
    take(stored, files, Path("lms/worksheet.csv").read_bytes())
    for name in (NAME, OTHER):
        scores(stored, name)
    assert_as_it_was_exported(stored)
    assert before <= kept(stored)
    (ada,) = [s for student, s in standings(stored).items() if student.startswith("ada@")]
    assert ada.comments == {"explain": "Say why."}


@pytest.mark.parametrize("stored", [2], indirect=True)
@pytest.mark.parametrize("is_regraded", [False, True])
def test_an_assistants_stored_file_of_marks_is_merged(stored, mlcourse, is_regraded):
    if is_regraded:
        scores(stored)
    assert "Merged 2." in mlcourse("mark", NAME, "--merge", "assistants/sam.json")
    assert_export_equals(stored, NAME, "exported/merged.csv")


def test_format_1_has_one_row_for_each_student_of_the_term(stored, mlcourse):
    mlcourse("export", "-o", "term.csv")
    rows = rows_by("student_id", Path("term.csv").read_bytes())
    assert len(rows) == 8
    assert [rows["bob@example.edu"][name] for name in (NAME, OTHER)] == ["9", "0"]


def test_an_extension_that_format_1_copied_goes_with_its_line(stored):
    assert exported(stored)["cy@example.edu"]["score"] == "7"
    set_term(stored, TERM)
    assert exported(stored)["cy@example.edu"]["score"] == "5.6"


def test_a_mark_of_format_1_knows_its_answer(stored):
    files = {
        "ada@example.edu/hw.ipynb": work(stored, SQUARES, essay="It just does."),
        "bob@example.edu/hw.ipynb": work(stored, essay="Another answer."),
    }
    take(stored, files)
    now = scores(stored)
    assert (now["ada@example.edu"], now["bob@example.edu"]) == (3, None)


@pytest.mark.parametrize("stored", [2], indirect=True)
def test_a_penalty_that_came_only_with_the_exports_worksheet_stays(stored):
    path = Path(f"grading/received/{NAME}.json")
    ledger = json.loads(path.read_bytes()) | {"format": 2}
    for attempt in ledger["attempts"].values():
        if attempt["students"] == ["bob@x.edu"]:
            attempt["downloads"] = [[attempt["downloads"][0][0], ""]]
    path.write_text(json.dumps(ledger), encoding="utf-8")
    Path("grading/format").unlink()
    assert_as_it_was_exported(open_course(stored.root))
