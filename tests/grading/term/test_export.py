from datetime import datetime, timedelta
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.present.exporting.grades import export_grades
from mlcourse_lib.grading.present.exporting.plain import GradesPlugin
from mlcourse_lib.grading.present.report import write_report
from mlcourse_lib.grading.record.deadlines import TEMPLATE, LatePolicy, read_term
from tests.grading.term.tiny import NAME, mark, rows_by, set_term, work

# Ada handed in on 27 March at 23:59:10, the evening before London's clocks go forward.
TERM = f"""timezone = "Europe/London"
[due]
{NAME} = "2027-03-26 18:00"
[late]
percent_per_day = 10
[extensions.{NAME}]
"""


def exported(course):
    export_grades(course, NAME, Path("out.csv"))
    return rows_by("student_id", Path("out.csv").read_bytes())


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
    with pytest.raises(CourseError, match="'adda' fits no student. Did you mean ada"):
        exported(graded)


@pytest.mark.parametrize(
    ("minutes", "share"), [(0, 0), (15, 0), (16, 0.1), (1440, 0.1), (1441, 0.2), (4321, 1)]
)
def test_late_policy(minutes, share):
    assert LatePolicy(10, 15, 3).share_lost(timedelta(minutes=minutes)) == share


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Europe/London", "EST", "time zone"),
        ('timezone = "Europe/London"', "", "time zone"),
        ("2027-03-26", "03/04/2027", "in the form"),
        ("percent_per_day", "percent", "'percent' is unknown"),
        ("= 10", "= -10", "must be a number"),
        (f"{NAME} =", "01_dubling =", "'01_dubling' is unknown"),
        ('18:00"', "18:00", "line 3"),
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
    assert term.policy == LatePolicy(10, 15, 5)
    assert term.extensions[NAME]["bob@example.edu"] == datetime(2027, 2, 3, 23, 59, 59)


def test_another_lmss_file_is_matched_by_login_and_never_by_its_internal_id(graded):
    sheet = "Student,ID,SIS Login ID,Doubling (5)\nX,007,other,{}\nY,8,BOB,{}\n"
    Path("in.csv").write_text(sheet.format("", ""), encoding="utf-8")
    export_grades(graded, NAME, Path("out.csv"), Path("in.csv"))
    assert Path("out.csv").read_text(encoding="utf-8") == sheet.format("", "0")


def test_the_report_counts_mistakes_and_links_to_feedback(graded):
    set_term(graded, TERM)
    path = write_report(graded.root, NAME)
    page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
    count, exercise, diagnosis, section = (td.text for td in page.select(".mistakes td"))
    assert (count, exercise, section) == ("2", "double", "1. How to double")
    assert diagnosis.startswith("This squares <b>x</b>.")
    assert page.select_one(".rates .num").text == "33%"
    assert [bar.text for bar in page.select(".histogram div")] == ["2", *[""] * 5, "1", *[""] * 3]
    groups = [summary.text for summary in page.select(".group > summary")]
    assert groups == ["Ungradable 1", "Awaiting marks 1", "Late 3", "Missing 1"]
    assert not page.select("script, link, img")
    links = {(path.parent / a["href"]).resolve() for a in page.select("a")}
    assert graded.feedback("007", NAME) in links
    assert all(link.is_file() for link in links)
