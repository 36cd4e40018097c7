import re

import pytest
from pypdf import PdfReader
from typer.testing import CliRunner

from mlcourse_lib.cli import build_app
from mlcourse_lib.errors import CourseError
from mlcourse_lib.questions.bank import read_bank
from mlcourse_lib.questions.exam import assemble
from tests.course import LESSONS, ROOT
from tests.questions.small_bank import write_course


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(write_course(tmp_path))
    return lambda line: CliRunner().invoke(build_app(), line, catch_exceptions=False)


def text_of(pdf):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(pdf).pages).split())


def test_a_key_gives_the_letter_that_its_paper_prints_and_the_paper_gives_nothing_away(
    run, tmp_path
):
    run("exam 01 --minutes 8 --versions 6 --seed 1 -o out --title #1_$test --exclude slope")
    for version in range(1, 7):
        paper, key = (text_of(tmp_path / "out" / f"{k}-{version}.pdf") for k in ("paper", "key"))
        letter = re.search(r"\(([ABC])\) Green", paper)[1]
        assert re.search(rf"grass\?.*?\({letter}\) Green.*?Answer: (\w)", key)[1] == letter
        assert "<b>#text</b>" in paper and "#1_$test" in paper and "The kept question?" in paper
        assert not re.search("Chlorophyll|Answer:|seed|An aside|Prove", paper)


def test_a_seed_makes_the_same_papers_and_no_key_is_overwritten(run, tmp_path):
    seed = re.search(r"--seed (\d+)", run("exam 01 --minutes 10 -o first").output)[1]
    run(f"exam 01 --minutes 10 -o again --seed {seed}")
    for name in ("paper-1.pdf", "key-1.pdf"):
        assert (tmp_path / "first" / name).read_bytes() == (tmp_path / "again" / name).read_bytes()
    with pytest.raises(CourseError, match="already holds PDF files"):
        run("exam 01 --minutes 10 -o first")


def test_questions_can_be_fixed_and_excluded(run, tmp_path):
    run("exam 01 --minutes 15 --include proof --exclude 01_small/slope -o out")
    paper = text_of(tmp_path / "out" / "paper-1.pdf")
    assert "Prove that" in paper and "slope" not in paper
    with pytest.raises(CourseError, match="no question named 'slop'"):
        run("exam 01 --exclude slop -o other")
    with pytest.raises(CourseError, match="questions for only 10 minutes"):
        run("exam 01 -o other")


def test_a_later_exam_repeats_no_question_of_an_earlier_one(run, tmp_path):
    run("exam 01 --minutes 5 --include share --include secret -o midterm")
    run("exam 01 --minutes 5 --after midterm -o final")
    paper = text_of(tmp_path / "final" / "paper-1.pdf")
    assert "slope" in paper and "grass" in paper and "kept" not in paper


def test_a_tutorial_sheet_has_public_problems_and_no_kept_question(run, tmp_path):
    run("exam 01 --tutorial --minutes 18 -o out")
    assert "Counts to two" not in text_of(tmp_path / "out" / "sheet-1.pdf")
    solutions = text_of(tmp_path / "out" / "solutions-1.pdf")
    assert "Counts to two" in solutions and "kept" not in solutions


def test_a_formula_that_cannot_be_set_names_its_question(run, tmp_path):
    file = tmp_path / "course" / "questions" / "01_small.py"
    file.write_text(file.read_text("utf-8").replace("a < b", r"\nonsense"), "utf-8")
    with pytest.raises(CourseError, match="share in .*01_small.py is faulty with seed 0.*nonsense"):
        run("exam 01 --catalogue -o out")


@pytest.mark.parametrize("seed", range(3))
def test_versions_match_in_topics_and_difficulty_and_differ_in_their_questions(seed):
    questions = read_bank(ROOT, LESSONS[1:5], with_kept=True).questions
    papers = assemble(questions, [], minutes=90, problem_share=0.4, versions=4, seed=seed)
    outlines = {
        tuple((q.lesson, q.question.topic, q.question.difficulty, q.points, q.kept) for q in asked)
        for asked in ([item.question for item in paper] for paper in papers)
    }
    assert len(outlines) == 1
    assert {lesson for lesson, _, _, points, _ in outlines.pop() if points < 10} == set(
        LESSONS[1:5]
    )
    for paper in papers:
        assert 80 <= sum(item.question.question.minutes for item in paper) <= 97
        assert len({item.question for item in paper}) == len(paper)
    varied = [len({item.question for item in column}) > 1 for column in zip(*papers, strict=True)]
    assert sum(varied) >= 0.8 * len(varied)
