"""An instructor cuts the course down, publishes solutions and merges a correction."""

import re
import shutil
import subprocess
from contextlib import chdir
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell
from typer.testing import CliRunner

from mlcourse_lib import layout
from mlcourse_lib.cli import build_app
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.leaks import secret_lines
from mlcourse_lib.grading.assignment.refresh import plan_refresh
from mlcourse_lib.grading.assignment.source import load_assignment, read_assignment
from mlcourse_lib.grading.course import open_course
from mlcourse_lib.outline import core_cells, sections
from mlcourse_lib.publish import git_merge
from mlcourse_lib.publish.lesson_faults import (
    code_faults,
    left_out_with_sections,
    lesson_faults,
    links_to_deleted_lessons,
)
from mlcourse_lib.publish.worked_solutions import solutions_page
from tests.course import ASSIGNMENTS, LESSONS, ROOT
from tests.grading.verification.test_adapting import editing
from tests.secrets import all_secrets

NAME = "01_regression"
LESSON = f"course/{NAME}.ipynb"


@pytest.fixture
def course(tmp_path):
    for folder in ("course", f"solutions/{NAME}"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for file in [ROOT / "nbgrader_config.py", ROOT / ".gitattributes", ROOT / ".gitignore"]:
        shutil.copy(file, tmp_path)
    for file in ROOT.glob(f"solutions/{NAME}.*"):
        shutil.copy(file, tmp_path / "solutions")
    with chdir(tmp_path):
        yield tmp_path


def run(line):
    return " ".join(CliRunner().invoke(build_app(), line, catch_exceptions=False).output.split())


def cut(cells, heading):
    listed = list(cells.values())
    for position in next(s for s in sections(listed) if s.id == heading).positions:
        del cells[listed[position].id]


def test_the_lessons_have_no_fault():
    assert list(lesson_faults(ROOT, LESSONS)) == []
    assert list(left_out_with_sections(ROOT, LESSONS)) == []


def test_a_sitting_that_names_the_wrong_sections_is_a_fault(course):
    with editing(course / "course/02_erm.ipynb") as cells:
        cut(cells, "svm")
    assert "'Sitting 2 of 4' now covers section 6. " in "".join(lesson_faults(course, ["02_erm"]))


def test_a_link_to_a_deleted_lesson_is_named(course):
    assert list(links_to_deleted_lessons(course, [NAME])) == []
    (course / LESSON).unlink()
    [link] = links_to_deleted_lessons(course, [NAME])
    assert link.startswith(f"solutions/{NAME}/{NAME}.ipynb links to {LESSON}")


def test_only_a_name_that_cannot_be_there_is_a_fault():
    cells = [
        "%time 1\ndef f():\n    return later + gone",
        "later = [i for i in early]",
        "early = 1",
    ]
    faults = list(code_faults([new_code_cell(code, id=f"c{i}") for i, code in enumerate(cells)]))
    assert [fault.split(",")[0] for fault in faults] == [
        "cell 1 (c0) uses `gone`",
        "cell 2 (c1) uses `early`",
    ]


@pytest.mark.parametrize("command", ["release 01", "handout 01"])
def test_what_a_cut_section_breaks_is_named(course, command):
    with editing(course / LESSON) as cells:
        cut(cells, "cost_intro")
        cells["goals"] = new_code_cell("print(defined_in_the_cut_section)", id="goals")
    told = run(command)
    assert "no longer runs: cell" in told and "`defined_in_the_cut_section`" in told
    assert "these questions are left out" in told.partition("as expected")[2]
    assert "the glossary leaves them out" in told


def test_one_setting_hands_out_and_grades_only_the_core_path(course):
    whole = load_assignment(open_course(course), NAME)
    with (course / "nbgrader_config.py").open("a") as config:
        config.write("c.Grading.core_only = True\n")
    core = load_assignment(open_course(course), NAME)
    assert 0 < core.points < whole.points
    assert f"worth {core.points:g} points" in run("release 01")
    run("handout 01")
    with ZipFile(course / "handout.zip") as archive:
        for path in (LESSON, f"exercises/{NAME}/{NAME}.ipynb"):
            cells = nbformat.reads(archive.read(f"handout/{path}").decode(), 4).cells
            assert sections(cells) and not any(section.optional for section in sections(cells))


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_core_of_an_assignment_needs_no_optional_exercise(name, tmp_path):
    source = nbformat.read(layout.source_notebook(ROOT, name), 4)
    source.cells = core_cells(source.cells)
    layout.source_notebook(tmp_path, name).parent.mkdir(parents=True)
    nbformat.write(source, layout.source_notebook(tmp_path, name))
    if name in LESSONS:
        lesson = nbformat.read(ROOT / "course" / f"{name}.ipynb", 4)
        lesson.cells = core_cells(lesson.cells)
        (tmp_path / "course").mkdir()
        nbformat.write(lesson, tmp_path / "course" / f"{name}.ipynb")
    assert plan_refresh(tmp_path, name).broken == []


@pytest.mark.parametrize(
    "name", [n if n == NAME else pytest.param(n, marks=pytest.mark.slow) for n in ASSIGNMENTS]
)
def test_worked_solutions_have_every_answer_and_no_hidden_test_or_rubric(name):
    assignment = read_assignment(ROOT / "solutions" / name)
    html = solutions_page(assignment)
    text = BeautifulSoup(html, "html.parser").get_text()
    secrets = secret_lines(nbformat.read(layout.source_notebook(ROOT, name), 4))
    code = [line for line in secrets["SOLUTION"] if line.startswith("return ")]
    assert code and all(line in text for line in code)
    hidden = set(secrets["HIDDEN TESTS"]) & all_secrets() - set(secrets["SOLUTION"])
    cells = [slot.solution for slot in assignment.slots]
    schemes = re.findall("BEGIN MARK SCHEME(.*?)END MARK SCHEME", "\n".join(cells), re.S)
    notes = {line.strip() for line in "".join(schemes).splitlines() if len(line) > 40}
    assert hidden and not hidden & {line.strip() for line in text.splitlines()}
    assert [line for line in notes if line in text] == []
    assert "BEGIN " not in text and "ITEM" not in text and ".sealed" not in text


def test_worked_solutions_are_not_written_among_what_is_handed_out(course):
    assert "Wrote answers.html" in run("solutions 01 -o answers.html")
    with pytest.raises(CourseError, match="can reach students"):
        run(f"solutions 01 -o exercises/{NAME}/answers.html")


@pytest.mark.slow
def test_a_self_learner_runs_the_hidden_cases_and_sees_their_progress(course):
    run("release 01")
    assert f"{NAME} not started" in run("check")
    source = nbformat.read(layout.source_notebook(course, NAME), 4)
    with editing(layout.released_notebook(course, NAME)) as cells:
        cells["challenge"].source = next(c.source for c in source.cells if c.id == "challenge")
        cells[
            "cost"
        ].source = (
            "def cost(X, y, w):\n    return np.mean((X @ w - y)[:6] ** 2) / 2"  # Right on few rows.
        )
    assert f"{NAME} 2 of " in run("check") and f"{NAME} 1 of " in run("check --hidden")
    assert "cost: not right yet" in run("check 01 --hidden")
    shutil.rmtree(course / "solutions")
    with pytest.raises(CourseError, match="does not have"):
        run("check 01 --hidden")


@pytest.mark.slow
def test_git_merges_a_correction_into_an_adapted_course(course):
    def git(*words):
        who = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        return subprocess.run(["git", *who, *words], capture_output=True, text=True)

    def commit():
        run("release 01")
        git("add", "-A")
        git("commit", "-m", "Edit")

    assignment = layout.source_notebook(course, NAME)
    git("init", "-b", "upstream")
    commit()
    git("branch", "mine")
    with editing(course / LESSON) as cells:
        cells["batches"].source += "\n\nA correction in a section that is cut."
        cells["normal"].source += "\n\nA correction."
        cells["added"] = new_markdown_cell("A new cell.", id="added")
    with editing(assignment) as cells:
        cells["about_cost"].source += "\n\nA clearer hint."
    commit()
    git("checkout", "mine")
    with editing(course / LESSON) as cells:
        cut(cells, "batches")
        cells["normal"].source = cells["normal"].source.replace("## 7.", "## 6.")
    with editing(assignment) as cells:
        cells["check_cost"].metadata.nbgrader.points = 5
    commit()

    merged = git("merge", "upstream", "--no-edit")
    assert merged.returncode == 0, merged.stdout
    with editing(course / LESSON) as cells:
        assert "batches" not in cells and list(cells)[-1] == "added"
        assert cells["normal"].source.startswith("## 6.")
        assert cells["normal"].source.endswith("A correction.")
    with editing(assignment) as cells:
        assert "(5 points)" in cells["about_cost"].source
        assert cells["about_cost"].source.endswith("A clearer hint.")


def test_a_true_conflict_is_marked_inside_its_cell():
    def cells(*texts):
        return [dict(new_markdown_cell(text, id=text[-1])) for text in texts]

    base = cells("one a", "## Cut b", "## Stays c", "unwanted d")
    ours = cells("mine a", "my own x", "## Stays c", "unwanted d")
    theirs = cells("fixed a", "## Cut b", "new in the cut y", "## Stays c", "new z")
    merged, conflicts = git_merge.merge_cells(base, ours, theirs)
    assert ([cell["id"] for cell in merged], conflicts) == (["a", "x", "c", "z"], ["a"])
    text = "".join(merged[0]["source"])
    assert text == "<<<<<<< yours\nmine a\n=======\nfixed a\n>>>>>>> upstream"
