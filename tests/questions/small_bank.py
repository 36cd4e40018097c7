"""A course of one lesson, with a question of each kind."""

from nbformat.v4 import new_markdown_cell

from tests.browser.harness import write_notebook

PUBLIC = r"""
from mlcourse_lib.questions import Choice, Number, Picture, Problem, Question, drawn, pick, table


@drawn(topic="Shares", section="first", minutes=3)
def share(rng):
    part, whole = int(rng.integers(0, 40)), pick(rng, [50, 100])
    return Number(
        rf"What is $\frac{{{part}}}{{{whole}}}$, given $a < b$ & <b>#text</b>?"
        + table(["part", "whole"], [part, whole]),
        answer=part / whole,
        mistakes={"This is the share of the others.": 1 - part / whole},
        solution=f"Divide: $${part}/{whole} = {part / whole}$$",
    )


@drawn(topic="Shares", section="first", minutes=3)
def slope(rng):
    rise = int(rng.integers(2, 60))
    return Number(
        "What is the slope of the line?",
        picture=Picture(f"A line that rises by {rise}", lambda ax: ax.plot([0, 1], [0, rise])),
        answer=rise,
        decimals=0,
        mistakes={"The line rises.": -rise},
        solution=f"It rises by {rise}.",
    )


colour = Question(
    Choice(
        "What colour is grass?",
        right="Green",
        wrong={"Blue": "That is the sky.", "White": "That is snow."},
        solution="Chlorophyll reflects green light.",
    ),
    topic="Colours",
    section="second",
    difficulty=2,
)
aside = Question(
    Choice("An aside?", right="Yes", wrong={"No": "It is."}, solution="It is."),
    topic="Colours",
    section="aside",
)
proof = Question(
    Problem("Prove that $1 + 1 = 2$.", solution="Count.", rubric={"Counts to two.": 4}),
    topic="Shares",
    section="first",
    minutes=8,
)
"""
KEPT = """
from mlcourse_lib.questions import Choice, Question

secret = Question(
    Choice("The kept question?", right="Yes", wrong={"No": "It is."}, solution="It is."),
    topic="Colours",
    section="second",
)
"""


def write_course(root):
    cells = [
        new_markdown_cell("## 1. Shares", id="first"),
        new_markdown_cell("## 2. Colours", id="second"),
        new_markdown_cell("## 3. More (optional)", id="aside"),
        'from mlcourse_lib.questions import quiz\n\nquiz("01_small")',
    ]
    write_notebook(root / "course" / "01_small.ipynb", cells)
    for path, text in [
        ("course/questions/01_small.py", PUBLIC),
        ("solutions/01_small.questions.py", KEPT),
    ]:
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    return root
