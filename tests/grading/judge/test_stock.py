"""On ordinary assignments and ordinary work, our scores are stock nbgrader's, cell by cell."""

import random
import subprocess
import sys

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.api import Gradebook

from tests.grading.judge.small import (
    Small,
    answer,
    asserts,
    filled,
    function,
    given,
    scores_in,
    task,
    write_notebook,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grades with the default settings")
TESTS = [
    "assert {f}(3) == {k} * 3",
    "import math\nlast = {f}(2)\nassert math.isclose(last, {k} * 2)",
    "%time got = {f}(4)\nassert got == {k} * 4",
    "%%capture\nprint({f}(1))",
    "0.5 * ({f}(0) == 0) + 0.5 * ({f}(1) == {k})",
    "assert {f}(int(open('n.csv').read())) == {k} * 5\n'done'",
    "tried.append({f}(1))\nassert all(tried)",
    "assert last > 0",
    "from helpers import expect\nexpect({f}(6), {k} * 6)",
    "import sys\nif {f}(1) != {k}:\n    print('wrong', file=sys.stderr)",
]
BODIES = [
    *["return {k} * x", "print(x)\n    return x * {k}", "return sum([x] * {k})"] * 2,
    "return {k} + x",
    "return min({k} * x, 30)",
    "return 0",
    "return x / 0",
    "return (",
    None,
]
FILES = {"n.csv": "5", "helpers.py": "def expect(a, b):\n    assert a == b\n"}


def made_up_notebook(rng):
    cells, factors = [given("setup", "tried = []"), new_markdown_cell("Some words.")], {}
    for number in range(5):
        f, k = f"f{number}", rng.randint(2, 5)
        factors[f] = k
        cells.append(function(f, f"return x * {k}"))
        for letter, test in zip("ab", rng.sample(TESTS, 2), strict=True):
            is_open = test.startswith(("%%", "0.5")) or rng.random() < 0.5
            hidden = "" if is_open else f"assert {f}(70) == {k * 70}"
            points = rng.choice([1, 1.5, 4])
            cells.append(asserts(f"{f}{letter}", test.format(f=f, k=k), points, hidden))
        extra = [
            task(f"task{number}", "Discuss.", 2),
            answer(f"plot{number}", "print(1)", grade=True, points=1),
            new_code_cell(f"{f}(1)"),
            given(f"given{number}", "last = 1"),
        ]
        cells.append(rng.choice(extra))
    cells.insert(1, given("start", "last = 1"))
    return cells, factors


def made_up_work(rng, notebook, factors):
    answers = {f"plot{number}": "print(2)" for number in range(5) if rng.random() < 0.5}
    for f, k in factors.items():
        if body := rng.choice(BODIES):
            answers[f] = f"def {f}(x):\n    {body.format(k=k)}"
    answers["f1a"] = "pass"
    return filled(notebook.released, answers, [("f2", rng.choice(["1 / 0", "print('mine')"]))])


@pytest.mark.parametrize("seed", [0, *(pytest.param(s, marks=pytest.mark.slow) for s in (1, 2))])
def test_scores_agree(tmp_path, seed):
    rng, stock = random.Random(seed), tmp_path / "stock"
    made = {name: made_up_notebook(rng) for name in ("problem1", "the rest")[: 1 + seed % 2]}
    small = Small(tmp_path / "ours", {name: cells for name, (cells, _) in made.items()}, FILES)
    for name, (cells, _) in made.items():
        write_notebook(stock / "source" / "ps1" / f"{name}.ipynb", cells)
    for name, content in FILES.items():
        (stock / "source" / "ps1" / name).write_text(content, encoding="utf-8")
    students = ["ada", "bo", "cy"]
    for student in students:
        notebooks = small.assignment.notebooks
        work = {f"{n.name}.ipynb": made_up_work(rng, n, made[n.name][1]) for n in notebooks}
        small.hand_in(student, work)
    (stock / "submitted").symlink_to(small.root / "grading" / "submitted")

    for command in ("generate_assignment", "autograde"):
        arguments = [sys.executable, "-m", "nbgrader", command, "ps1", "--Execute.timeout=600"]
        subprocess.run(arguments, cwd=stock, check=True, capture_output=True)
    assert small.run("grade", "ps1").exit_code == 0
    with Gradebook(f"sqlite:///{stock / 'gradebook.db'}") as gradebook:
        theirs = {student: scores_in(gradebook, student) for student in students}
    assert {student: small.scores(student) for student in students} == theirs
    assert len({score for own in theirs.values() for score in own.values()}) > 3
