import contextlib
import re

import pytest
from playwright.sync_api import expect

from mlcourse_lib.cli.site import site
from tests.browser import harness
from tests.questions.small_bank import write_course


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_course(tmp_path_factory.mktemp("quiz"))


@pytest.fixture(scope="module")
def built(root):
    with contextlib.chdir(root):
        site(root / "out", frames=1)
    return root / "out"


def answer(quiz, typed):
    quiz.get_by_role("textbox").fill(typed)
    quiz.get_by_role("textbox").press("Enter")
    return quiz.locator(".verdict")


def numbers(quiz):
    expect(quiz.locator("td")).to_have_count(2)
    return [int(cell) for cell in quiz.locator("td").all_inner_texts()]


def play(page):
    """Make a named mistake, read the solution, and answer a fresh variant in each notation."""
    quiz = page.locator("mlcourse-quiz")
    part, whole = first = numbers(quiz)
    expect(quiz.locator("mfrac")).to_be_visible()
    expect(quiz).to_contain_text("<b>#text</b>")
    expect(answer(quiz, "much")).to_contain_text("Type one number")
    expect(answer(quiz, "1,000")).to_contain_text("Type 1000 or 1.000")
    expect(answer(quiz, f"{whole - part}/{whole}")).to_contain_text("the share of the others")
    expect(quiz.get_by_text("Divide:")).to_be_hidden()
    quiz.get_by_text("Show the solution").click()
    expect(quiz.get_by_text("Divide:")).to_be_visible()
    expect(quiz.locator(".progress")).to_contain_text("0 of 2, 1 missed")

    quiz.get_by_text("Try new numbers").click()
    part, whole = second = numbers(quiz)
    assert second != first
    share = part / whole
    for typed in (f"{share:.2f}".replace(".", ","), f"{part} / {whole}", f"{100 * share:.0f}%"):
        expect(answer(quiz, typed)).to_contain_text("Right.")
        expect(answer(quiz, "7")).to_contain_text("Not right yet")
    quiz.get_by_text("Next question").click()
    expect(quiz.get_by_alt_text(re.compile("A line that rises"))).to_be_visible()
    quiz.get_by_text("Skip").click()
    quiz.get_by_text("Blue").click()
    quiz.get_by_text("Check", exact=True).click()
    expect(quiz.locator(".verdict")).to_contain_text("That is the sky.")
    expect(quiz.locator(".progress summary")).to_contain_text("1 of 3 right")


def test_the_quiz_plays_on_a_phone_from_the_disk_and_revision_brings_back_a_miss(page, built):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((built / "01_small.html").as_uri())
    play(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.goto((built / "revision.html").as_uri())
    expect(page.locator("mlcourse-quiz form")).to_contain_text("What colour is grass?")
    expect(page.locator("mlcourse-quiz .progress")).to_contain_text("01 · Colours0 of 1, 1 missed")
    expect(page.locator("mlcourse-quiz .progress")).to_contain_text("01 · Shares1 of 2")


@pytest.mark.slow
def test_the_quiz_plays_in_jupyterlab(page, root):
    with harness.serve(root, "lab") as server:
        harness.open_notebook(page, server, "course/01_small.ipynb")
        harness.run_all(page)
        play(page)
        expect(page.locator(".jp-Cell")).to_have_count(4)
