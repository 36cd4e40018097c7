from datetime import datetime
from pathlib import Path

import pytest

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.present.exporting.grades import export_grades
from mlcourse_lib.grading.present.exporting.plain import GradesPlugin
from tests.grading.term.steps import exported, filled
from tests.grading.term.tiny import NAME, mark, set_term, work

# Ada handed in on 27 March at 23:59:10, the evening before London's clocks go forward.
TERM = f"""timezone = "Europe/London"
[due]
{NAME} = "2027-03-26 18:00"
[late]
percent_per_day = 10
[extensions.{NAME}]
"""


def test_only_final_scores_are_exported_and_text_stays_text(graded):
    rows = exported(graded)
    assert {student: (r["name"], r["score"], r["status"]) for student, r in rows.items()} == {
        "ada": ("King, Jr.", "", "awaiting marks"),
        "bob": ("'=1+1", "0", "graded"),
        "007": ("<script>Cy</script>", "0", "graded"),
        "di": ("Di", "", "ungradable"),
        "ed": ("Ed", "", "missing"),
    }
    with graded.gradebook() as gradebook:
        GradesPlugin(config=graded.config, to="nbgrader.csv", assignment=[NAME]).export(gradebook)
    assert Path("nbgrader.csv").read_bytes() == Path("out.csv").read_bytes()


def test_a_score_for_an_earlier_notebook_is_not_exported(graded):
    (graded.submitted("bob", NAME) / f"{NAME}.ipynb").write_bytes(work(graded))
    assert exported(graded)["bob"]["status"] == "not graded"


def test_marks_extensions_and_policy_reach_the_export_with_no_regrade(graded):
    mark(graded, "ada", 4)
    for term, score in [
        (TERM, "8"),
        (TERM.replace("= 10", '= "25%"'), "5"),
        (TERM + 'ada = "1 day"', "9"),
        (TERM + 'ada = "27 March 2027, 6 pm"', "9"),
        (TERM + '"King, Jr." = 2027-03-27', "10"),
        (TERM + f'[submitted.{NAME}]\nada = "2027-03-26 17:00"', "10"),
        (TERM.replace('18:00"', '18:00-08:00"'), "9"),
        (TERM.replace("[late]", "[late]\nzero_after_days = 1"), "0"),
        ("", "10"),
    ]:
        set_term(graded, term)
        assert exported(graded)["ada"]["score"] == score, term


def test_nbgrader_holds_the_deadline_across_a_change_of_clocks(graded):
    mark(graded, "ada", 4)
    set_term(graded, TERM + 'ada = "2 days"')
    exported(graded)
    with graded.gradebook() as gradebook:
        assert gradebook.find_submission(NAME, "ada").duedate == datetime(2027, 3, 28, 17, 0, 59)
    set_term(graded, TERM)
    exported(graded)
    with graded.gradebook() as gradebook:
        assert gradebook.find_submission(NAME, "ada").late_submission_penalty == 2


def test_a_mistyped_extension_stops_the_export(graded):
    set_term(graded, TERM + 'adda = "2 days"')
    with pytest.raises(CourseError, match="'adda' fits no student. Did you mean King, Jr. .ada"):
        exported(graded)


def test_another_lmss_file_is_matched_by_login_and_never_by_its_internal_id(graded):
    sheet = "Student,ID,SIS Login ID,Doubling (5)\nX,007,other,{}\nY,8,BOB,{}\n"
    Path("in.csv").write_text(sheet.format("", ""), encoding="utf-8")
    export_grades(graded, NAME, Path("out.csv"), Path("in.csv"))
    assert Path("out.csv").read_text(encoding="utf-8") == sheet.format("", "0")


def test_canvas_keeps_its_ids_wherever_they_stand_and_reads_its_maximum(graded):
    mark(graded, "ada", 4)
    sheet = "Section,Doubling (5),ID,SIS Login ID\n,2E+01,,\nA,{},7,ada\nA,0,8,bob\n"
    assert filled(graded, sheet.format(""))[1].decode() == sheet.format("20")
