"""A class is never graded on exercises that it was not given."""

import shlex
import subprocess

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from mlcourse_lib.grading.intake.editions import WrongEdition
from mlcourse_lib.grading.releasing import release
from tests.grading.term.steps import exported, scores, take
from tests.grading.term.tiny import NAME, cell, exercise_cells, mark, work, write_notebook

ADDED = {
    "triple": exercise_cells("triple", 3, 5),
    "discuss": [
        cell(new_markdown_cell, "about_discuss", "What does doubling do to an odd number?"),
        cell(
            new_markdown_cell, "discuss", "It makes it even.", solution=True, grade=True, points=2
        ),
    ],
}


def add(course, title):
    write_notebook(course.source(NAME), nbformat.read(course.source(NAME), 4).cells + ADDED[title])


def commit():
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.edu"]
    for arguments in (["init"], ["add", "solutions", "exercises"], [*author, "commit", "-m", "x"]):
        subprocess.run(["git", *arguments], check=True, capture_output=True)


@pytest.mark.parametrize("title", ADDED)
def test_a_newer_edition_is_refused_with_a_command_that_restores_the_old(course, title):
    commit()
    take(course, {"ann/hw.ipynb": work(course, essay="So.")})
    scores(course)
    mark(course, "ann", 3)
    add(course, title)
    assert title in release(course, [NAME])[0][0].notes[0]
    with pytest.raises(WrongEdition, match="Put back"):  # git would discard the uncommitted edit
        scores(course)
    commit()
    for step in (scores, exported):
        with pytest.raises(WrongEdition, match=title) as refusal:
            step(course)
    subprocess.run(shlex.split(str(refusal.value).splitlines()[-1]), check=True)
    row = exported(course)["ann"]
    assert (row["score"], row["max_score"]) == ("9", "10")


def test_the_edition_is_that_of_most_submissions(course):
    old = work(course)
    add(course, "triple")
    release(course, [NAME])
    take(course, {"ann/a.ipynb": old, "bob/a.ipynb": old, "cy/a.ipynb": work(course)})
    with pytest.raises(WrongEdition, match="triple"):
        scores(course)
    take(course, {"bob/a.ipynb": work(course)})
    assert set(scores(course).values()) == {6}
