"""Identity is never guessed, and one person has one id all year."""

import zipfile
from contextlib import suppress
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading import archiving
from mlcourse_lib.grading.course import open_course
from mlcourse_lib.grading.intake.collecting.collect import collect
from mlcourse_lib.grading.intake.term import LatePolicy, read_term
from tests.grading.term.steps import (
    ON_TIME,
    TERM,
    exported,
    filled,
    kept,
    moodle,
    saved,
    scores,
    standings,
    take,
    worksheet,
)
from tests.grading.term.tiny import NAME, OTHER, SQUARES, filed, mark, rows_by, set_term, work

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Doubling (8)
Points Possible,,,,,10
"Lee, Ann",101,s1,ann,A,
"Lee, Bob",102,s2,bob,A,
"Ray, Cy",103,s3,cy,A,
"""
LEES = "name,email\nBob Lee,lee@x.edu\nKatherine Lee,kl@x.edu\nAnn Lee,ann@x.edu\n"
TEAMS = worksheet(
    (1, "Ann Lee", ON_TIME, {"Group": "Team A"}),
    (2, "Bob Lee", ON_TIME, {"Group": "Team A"}),
    (3, "Cy Ray", ON_TIME, {"Group": "Team B"}),
    (4, "Di Ray", "-", {"Group": "Default group"}),
)


def grades(data, key="Email address", column="Grade"):
    return {who: row[column] for who, row in rows_by(key, data).items() if who}


@pytest.mark.parametrize("worksheet_comes", ["with it", "first", "later", "at the export"])
def test_a_moodle_groups_id_is_no_participants(course, worksheet_comes):
    files = {moodle("Team A", 3): work(course), moodle("Team B", 1): work(course, SQUARES)}
    if worksheet_comes == "first":
        take(course, None, TEAMS)
    take(course, files, TEAMS if worksheet_comes == "with it" else None)
    if worksheet_comes == "later":
        take(course, None, TEAMS)
    if worksheet_comes == "at the export":
        scores(course)
        with pytest.raises(CourseError, match="grade"):
            filled(course, TEAMS)
    expected = {"ann@x.edu": 6, "bob@x.edu": 6, "cy@x.edu": 0, "di@x.edu": None}
    assert scores(course) == expected
    _, data = filled(course, TEAMS, feedback=Path("f.zip"))
    assert list(grades(data).values()) == ["60", "60", "0", ""]
    assert len(zipfile.ZipFile("f.zip").namelist()) == 2


def test_a_groups_folder_is_not_placed_by_a_worksheet_with_no_groups(course):
    result = take(course, {moodle("Team A", 3): work(course)}, worksheet((3, "Cy Ray", ON_TIME)))
    assert filed(course) == {}
    assert "column Group" in result.unplaced[0]


def test_moodles_older_group_folders_and_its_default_group(course):
    files = {
        moodle("Team A-Ann Lee", 1): work(course),
        "Default group_assignsubmission_file/hw.ipynb": work(course, SQUARES),
    }
    take(course, files, TEAMS)
    assert filed(course) == {"ann@x.edu": work(course), "di@x.edu": work(course, SQUARES)}


def test_groups_whose_names_differ_only_in_punctuation(course):
    sheet = TEAMS.replace("Team A", "Team 1-1").replace("Team B", "Team 11")
    take(course, {moodle("Team 11", 1): work(course)}, sheet)
    assert list(filed(course)) == ["cy@x.edu"]


def test_blind_marking_in_moodle(course):
    blind = "Identifier,Status,Grade,Maximum Grade\nParticipant 1,x,,10\nParticipant 2,x,,10\n"
    files = {
        moodle("Participant", 1): work(course),
        moodle("Participant", 2): work(course, SQUARES),
    }
    take(course, files, blind)
    scores(course)
    _, data = filled(course, worksheet((1, "Ann Lee", ON_TIME), (2, "Bob Lee", ON_TIME)))
    assert grades(data) == {"ann@x.edu": "60", "bob@x.edu": "0"}


@pytest.mark.parametrize(
    "groups",
    [
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
        "Ann Lee,101,s1,ann,A,Owls,7,\nBob Lee,102,s2,bob,A,Owls,7,\nCy Ray,103,s3,cy,A,,,\n",
        "username;Group\nann;Owls\nbob;owls\n",
    ],
)
def test_a_canvas_groups_file_counts_for_all_its_members(course, groups):
    take(course, {"owls_101_9001_hw.ipynb": work(course)}, CANVAS, groups=saved("g.csv", groups))
    assert scores(course) == {"ann": 6, "bob": 6, "cy": None}
    assert standings(course)["bob"].group == "Owls"


def test_a_plain_rosters_groups_share_nothing(course):
    take(course, {"ann/hw.ipynb": work(course)}, "id,group\nann,Tuesday\nbob,Tuesday\n")
    assert list(filed(course)) == ["ann"]


def test_anonymous_work_keeps_its_marks_when_canvas_names_it(course):
    essay = work(course, essay="So.")
    take(course, {"LATE_anon_Qw7rT_9002_hw.ipynb": essay, "anon_12345_9003_a.ipynb": essay}, CANVAS)
    assert list(filed(course)) == ["anon-12345", "anon-Qw7rT"]
    scores(course)
    mark(course, "anon-Qw7rT", 3)
    assert "marked late" in standings(course)["anon-Qw7rT"].lateness
    take(course, {"leebob_LATE_102_9002_hw.ipynb": essay, "raycy_103_9003_a.ipynb": essay})
    scores(course)
    assert grades(filled(course, CANVAS)[1], "ID", "Doubling (8)") == {
        "101": "",
        "102": "9",
        "103": "",
    }


@pytest.mark.parametrize("label", ["Kate Lee", "Lee", "hw1_lee", "Mary Ann Lee", "Ann Lee 20231"])
def test_a_part_of_a_name_is_a_suggestion(course, label):
    take(course, {"Bob Lee/hw.ipynb": work(course)}, LEES)
    result = take(course, {f"{label}/hw.ipynb": work(course, SQUARES)})
    assert filed(course) == {"lee@x.edu": work(course)}
    assert "Ann Lee (ann@x.edu)" in result.unplaced[0]
    assert work(course, SQUARES) in kept(course)
    result = collect(course, NAME, Path("download.zip"), student="Katherine Lee")
    assert (filed(course)["kl@x.edu"], result.unplaced) == (work(course, SQUARES), [])


@pytest.mark.parametrize(
    "label", ["kl", "KL@X.EDU", "lee_katherine_hw1_final", "Katherine Lee (kl)"]
)
def test_a_whole_name_or_an_id_is_a_match(course, label):
    take(course, {f"{label}.ipynb": work(course)}, LEES)
    assert list(filed(course)) == ["kl@x.edu"]


@pytest.mark.parametrize("column", [None, "Quiz 3"])
def test_another_courses_file_is_not_filled_in(course, column):
    take(course, {"Ann Lee/hw.ipynb": work(course)}, LEES)
    scores(course)
    sheet = 'Student,ID,SIS Login ID,Quiz 3 (8)\n"Lee, Ann",7,al9,\n"Fox, Di",8,df1,\n'
    with pytest.raises(CourseError, match="another course" if column else "--column"):
        filled(course, sheet, column=column)


@pytest.mark.parametrize("rosters", [(CANVAS, None), (None, CANVAS)])
def test_a_download_with_no_roster_makes_no_second_id(course, rosters, mlcourse):
    take(course, {"leeann_101_9001_hw.ipynb": work(course)}, rosters[0])
    halved = work(course, "return x / 2", name=OTHER)
    take(course, {"leeann_101_9500_hw.ipynb": halved}, rosters[1], OTHER)
    (ann,) = course.students(NAME)
    assert course.students(OTHER) == [ann]
    assert (scores(course)[ann], scores(course, OTHER)[ann]) == (6, 1)
    mlcourse("export", "-o", "term.csv")
    rows = rows_by("name", Path("term.csv").read_bytes())
    assert list(rows["Lee, Ann"].values()) == [ann, "Lee, Ann", "", "6", "1", ""]
    assert rows["Ray, Cy"]["note"] == f"{NAME}: missing; {OTHER}: missing"
    assert len(rows) == 3


def test_moodles_ids_are_for_one_assignment(course):
    rows = [(1, "Ann Lee", ON_TIME), (2, "Bob Lee", ON_TIME)]
    take(course, {moodle("Ann Lee", 1): work(course)}, worksheet(*rows))
    take(course, {moodle("Bob Lee", 1): work(course, name=OTHER)}, name=OTHER)
    assert course.students(OTHER) == ["bob@x.edu"]


def test_a_namesake_who_was_taken_for_another_is_told_apart_by_the_worksheet(course):
    take(course, None, "name,email\nAnn Lee,other@x.edu\n", OTHER)
    take(course, {moodle("Ann Lee", 5): work(course)})
    take(course, None, worksheet((5, "Ann Lee", ON_TIME)), same_class=True)
    assert list(filed(course)) == ["ann@x.edu"]


def test_a_name_that_was_set_in_formgrader_stays(course):
    files = {"leeann_101_9001_hw.ipynb": work(course)}
    take(course, files, CANVAS)
    with course.gradebook() as gradebook:
        gradebook.update_or_create_student("ann", first_name="Annie")
    take(course, files, CANVAS.replace("Lee, Bob", "Lee, Rob"))
    assert [s.name for s in standings(course).values()] == ["Annie Lee", "Lee, Rob", "Ray, Cy"]


def test_last_years_class_is_put_away(course, mlcourse):
    set_term(course, TERM)
    take(
        course,
        dict.fromkeys(
            ["leeann_101_1_a.ipynb", "leebob_102_2_a.ipynb", "raycy_103_3_a.ipynb"], work(course)
        ),
        CANVAS,
    )
    scores(course)
    roster = CANVAS.replace('Lee, Bob",102,s2,bob', 'Fox, Di",104,s4,di').replace(
        'Ray, Cy",103,s3,cy', 'Fox, Ed",105,s5,ed'
    )
    files = {"foxdi_104_9_hw.ipynb": work(course)}
    with pytest.raises(CourseError, match="new-term"):
        take(course, files, roster)
    with pytest.raises(CourseError, match="new-term"):
        filled(course, roster)
    mlcourse("new-term")
    assert len(list(course.root.glob("grading/archive/*/submitted/*"))) == 3
    term = read_term(course.root)
    assert (str(term.zone), term.policy, term.due) == ("Europe/London", LatePolicy(10), {})
    take(course, files, roster)
    assert scores(course) == {"di": 6, "ed": None, "ann": None}


def test_a_new_term_that_is_killed_is_undone_by_the_next_command(graded):
    set_term(graded, TERM)
    mark(graded, "ada", 3)
    before, rename = exported(graded), Path.rename
    for kill in count():
        moves = count()

        def rename_or_die(path, target, moves=moves, kill=kill):
            if next(moves) == kill:
                raise KeyboardInterrupt
            return rename(path, target)

        # A killed process cleans nothing up.
        with patch.object(archiving, "undo_unfinished_archive"), suppress(KeyboardInterrupt):
            with patch.object(Path, "rename", rename_or_die):
                archive = archiving.archive_class(graded)
            break
        grades = standings(open_course(graded.root))
        assert f"{grades['ada'].points:g}" == before["ada"]["raw_score"] and grades["ada"].penalty
        assert not list(graded.root.glob("grading/archive/*"))
    assert kill > 5 and (archive / "gradebook.db").exists() and graded.students(NAME) == []


BRIGHTSPACE = (
    "OrgDefinedId,Username,Last Name,First Name,Email,{other}"
    "Doubling Points Grade <Numeric MaxPoints:20 Weight:5>,End-of-Line Indicator\r\n"
    "#N0900001,#ann,Lee-Ray,Ann,ann@x.edu,{old}{},#\r\n#N0900002,#bob,Lee,Bob,bob@x.edu,{old}{},#\r\n"
)


def test_brightspace(course):
    set_term(course, TERM)
    sheet = BRIGHTSPACE.format("", "", other="Quiz Points Grade <Numeric MaxPoints:5>,", old="3,")
    files = {
        "71-900 - Ann Lee-Ray - Feb 1, 2027 1105 AM/hw.ipynb": work(course, SQUARES),
        "71-900 - Ann Lee-Ray - Feb 1, 2027 900 PM/hw - final.ipynb": work(course),
        "72-900 - Bob Lee - Feb 2, 2027 1205 AM - hw - final.ipynb": work(course),
        "index.html": b"<html>",
    }
    take(course, files, sheet)
    assert scores(course) == {"ann": 6, "bob": 5.4}
    assert filled(course, sheet)[1] == BRIGHTSPACE.format("12", "10.8", other="", old="").encode()


@pytest.mark.parametrize(
    ("prefix", "score"),
    [
        ("72-900 - N0900002 - Robert Lee- Feb 2, 2027 1205 AM - ", 5.4),
        ("72-900 - N0900002 - Robert Lee- 2 February 2027 1205 AM - ", 5.4),
        ("72-900 - N0900002_Robert_Lee_Feb 2, 2027 1205 AM_", 5.4),
        ("72-900 - N0900002_Robert_van_Lee_Feb_2_2027_1205_AM_", 5.4),
        ("72-900 - Robert Lee - bob - ", 6),
    ],
)
def test_each_brightspace_sites_file_names(course, prefix, score):
    set_term(course, TERM)
    sheet = BRIGHTSPACE.format("", "", other="", old="")
    take(course, {f"{prefix}my_hw - 2027.ipynb": work(course)}, sheet)
    assert scores(course) == {"ann": None, "bob": score}
    assert standings(course)["bob"].reply_prefix == prefix


def test_gradescope(course):
    set_term(course, TERM)
    person = "  - :name: {0} Lee\n    :sid: '00{1}'\n    :email: {0}@x.edu\n"
    metadata = (
        f"---\nsubmission_11:\n  :submitters:\n{person.format('ann', 1)}{person.format('bob', 2)}"
        "  :created_at: 2027-02-01 15:30:00.123456000 -08:00\n  :score: 0.0\n"
        f"submission_12:\n  :submitters:\n{person.format('cy', 3)}"
        "  :created_at: 2027-02-02 00:30:00.000000000 Z\n"
    )
    files = {f"export/submission_{n}/hw.ipynb": work(course) for n in (11, 12)}
    files["export/submission_metadata.yml"] = metadata.encode()
    take(course, files, "Student ID,Name\n001,Ann Lee\n002,Bob Lee\n003,Cy Lee\n")
    assert scores(course) == {"001": 6, "002": 6, "003": 5.4}
    assert [bool(standing.group) for standing in standings(course).values()] == [True, True, False]
