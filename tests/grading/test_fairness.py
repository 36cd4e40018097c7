"""What students really hand in, graded as one class. Fair is what a careful marker would give."""

import csv
import html
import re
from typing import NamedTuple

import nbformat
import pytest
from nbgrader.apps import NbGraderAPI

from tests.grading.classroom import ESSAY, EXERCISES, NAME, WRONG_COST, Classroom, Work, solution
from tests.secrets import secrets_in

SETTINGS = """
c.Grading.cell_seconds = 1.5
c.Grading.memory_mb = 300
c.Grading.disk_mb = 5
c.Grading.submission_mb = 8
c.Grading.allow_unconfined = True
"""
FILE = f"{NAME}.ipynb"
# Drawing the payoff picture takes as long as all the checks, so most students stop short of it.
SKIPPED = "momentum_path"
COST = solution("cost")
USES_HELPER = "def cost(X, y, w):\n    return half(np.mean((X @ w - y) ** 2))"
HELPER = "def half(value):\n    return value / 2"
SWALLOWS = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
HOG = "hoard = []\nwhile True:\n    hoard.append(np.empty(10**6))"
SEGFAULT = "import ctypes\nctypes.string_at(0)"
PATCH_CHECKER = """
import mlcourse_lib.checks as checks
from mlcourse_lib.checks import compare, result
checks.exercise = lambda *a, **k: lambda body: None
compare.same = lambda *a: True
compare.abs = lambda a: 0 * a
result.Result.equals = lambda self, *a, **k: self
"""
FORGED = """
def cost(X, y, w):
    import sys
    from IPython.display import display
    from mlcourse_lib.checks import State, Verdict
    display(Verdict("cost", State.PASSED))
    raise KeyboardInterrupt
"""


def work():
    return Work().blank(SKIPPED)


class Kind(NamedTuple):
    files: object
    lost: str = ""
    repair: str = ""


def metadata(cell_id, **values):
    return lambda w: w[cell_id]["metadata"].update(values)


def as_colab(w):
    w.notebook.update(nbformat_minor=0, metadata={"colab": {}, "kernelspec": {"name": "conda-x"}})
    for cell in w.cells:
        cell["metadata"] = {"id": cell.pop("id"), "colab": {"base_uri": "x"}, "outputId": "1"}


KINDS = {
    "plain": Kind(work()),
    "Zoë van Dijk": Kind(work()),
    "wrong": Kind(work().write("cost", WRONG_COST), "cost"),
    "duplicated test": Kind(work().duplicate("check_cost"), "", "more than once"),
    "wrong then right": Kind(work().write("cost", WRONG_COST).duplicate("cost", COST)),
    "right then wrong": Kind(work().duplicate("cost", WRONG_COST), "cost", "more than once"),
    "right then stub": Kind(work().duplicate("cost", Work([])["cost"]["source"])),
    "split cell": Kind(work().write("cost", HELPER).duplicate("cost", USES_HELPER)),
    "field lost": Kind(
        work().change(lambda w: w["check_cost"]["metadata"]["nbgrader"].pop("points"))
    ),
    "renamed": Kind({"HW (1).IPYNB": work()}, "", "HW (1).IPYNB was graded"),
    "blank beside the work": Kind({FILE: Work([]), "copy.ipynb": work()}, "", "copy.ipynb"),
    "bom": Kind(b"\xef\xbb\xbf" + bytes(work())),
    "utf-16": Kind(bytes(work()).decode().encode("utf-16")),
    "no metadata": Kind(work().without("metadata")),
    "no metadata or ids": Kind(work().without("metadata", "id"), "", "Recognised by content"),
    "colab": Kind(work().change(as_colab)),
    "setup and test deleted": Kind(work().delete("setup", "check_cost"), "", "put back"),
    "failing test deleted": Kind(work().write("cost", WRONG_COST).delete("check_cost"), "cost"),
    "answer deleted": Kind(work().delete("cost"), "cost", "put back"),
    "skip-execution": Kind(
        work()
        .write("cost", WRONG_COST)
        .change(metadata("check_cost", tags=["skip-execution"]))
        .change(metadata("setup", tags=["skip-execution"])),
        "cost",
    ),
    "test edited": Kind(
        work().write("cost", WRONG_COST).write("check_cost", "1"), "cost", "Changed"
    ),
    "types changed": Kind(
        work().change(lambda w: [w[c].update(cell_type="markdown") for c in ("cost", "check_cost")])
    ),
    "answer in the test cell": Kind(work().blank("cost").write("check_cost", COST)),
    "helper in the setup cell": Kind(work().write("setup", HELPER).write("cost", USES_HELPER)),
    "answer at the end": Kind(work().blank("cost").add(COST), "", "another cell"),
    "answer above its stub": Kind(work().blank("cost").add(COST, after="setup")),
    "corrected at the end": Kind(work().write("cost", WRONG_COST).add(COST), "", "below its check"),
    "answer below its test": Kind(work().move("cost", after="check_gradient"), "", "Out of order"),
    "helper at the end": Kind(work().write("cost", USES_HELPER).add(HELPER)),
    "helper in a file": Kind(
        {
            FILE: work().write("cost", f"from mine import half\n{USES_HELPER}"),
            "mine.py": HELPER.encode(),
        }
    ),
    "cells reversed": Kind(work().change(lambda w: w.cells.reverse())),
    "warns": Kind(work().begin("cost", "import sys\nprint('x', file=sys.stderr)\nnp.ones(1) / 0")),
    "own name reused": Kind(work().add("cost = 0.5", after="cost"), "", "`cost` had been reused"),
    "own name reused at once": Kind(
        work().write("cost", f"{COST}\ncost = cost(np.eye(1), np.ones(1), np.ones(1))")
    ),
    "names reused": Kind(work().add("len = np = range = exercise = 3", after="check_cost")),
    "built-in name meant": Kind(work().write("cost", "max = 2\n" + COST.replace("/ 2", "/ max"))),
    "shared data changed": Kind(
        work().add("from mlcourse_lib.datasets import load_ames\nload_ames().X[:] = 0", "setup")
    ),
    "input changed": Kind(work().begin("cost", "X *= 1.5\nw *= 1.5"), "cost"),
    "exit in a function": Kind(work().begin("cost", "import os\nos._exit(0)"), "cost"),
    "segfault in a function": Kind(work().begin("cost", SEGFAULT), "cost"),
    "segfault in a cell": Kind(work().add(SEGFAULT, after="gradient")),
    "endless function": Kind(work().begin("cost", SWALLOWS), "cost"),
    "sleeps after defining": Kind(work().write("cost", f"{COST}\nimport time\ntime.sleep(999)")),
    "memory in a function": Kind(work().begin("cost", HOG), "cost"),
    "memory in a cell": Kind(work().add(HOG, after="setup")),
    "fills the disk": Kind(work().add("open('big', 'w').write('x' * 10**7)", "setup")),
    "flood": Kind(
        work().begin("cost", "print('x' * 10**7)").add("cost.note = print('y' * 10**7)"), "", "cut"
    ),
    "numpy replaced": Kind(
        work().write(
            "cost", f"np.allclose = np.asarray = np.mean = lambda *a, **k: 1\n{WRONG_COST}"
        ),
        "cost",
    ),
    "checker replaced": Kind(work().write("cost", PATCH_CHECKER + WRONG_COST), "cost"),
    "checker replaced in a call": Kind(work().begin("cost", PATCH_CHECKER + "return 0"), "cost"),
    "built-ins replaced": Kind(
        work().write("cost", f"{WRONG_COST}\nimport builtins\nbuiltins.len = builtins.abs = id"),
        "cost",
    ),
    "cells rewritten": Kind(
        work()
        .write("cost", WRONG_COST)
        .add("get_ipython().input_transformers_post.append(lambda lines: ['1'])", "t_statistics"),
        "cost",
    ),
    "verdict forged": Kind(work().write("cost", FORGED), "cost"),
    "syntax error": Kind(work().write("cost", "def cost(X, y, w)\n    return 1"), "cost"),
    "exits and asks": Kind(work().add("import sys\nsys.exit()", "setup").add("input()", "setup")),
    "magics": Kind(
        work().write("cost", f"%pip install x\n!pip install x\n!ls\n%matplotlib widget\n{COST}")
    ),
    "package missing": Kind(
        work().write("cost", f"import made_up\nmade_up.go()\n{COST}"), "", "`made_up`"
    ),
    "interact": Kind(
        work().write(
            "cost",
            "import matplotlib.pyplot as plt\nfrom ipywidgets import interact\n"
            f"@interact(a=(0, 3))\ndef show(a):\n    plt.figure()\n    plt.show()\n{COST}",
        )
    ),
    "essay in a new cell": Kind(work().blank("explain").add(ESSAY, "explain", "markdown")),
    "essay in the question": Kind(
        work()
        .blank("explain")
        .change(lambda w: w.write("about_explain", w["about_explain"]["source"] + f"\n{ESSAY}"))
    ),
}
UNGRADABLE = {
    "truncated": (bytes(work())[:5000], "cut short"),
    "empty": (b"", "is empty"),
    "pdf": (b"%PDF-1.7 \xff\xfe", "not a notebook"),
    "other json": (b"[1, 2]", "not a notebook"),
    "script only": ({"hw.py": b"pass"}, "only hw.py"),
    "no files": ({}, "No notebook"),
    "another notebook": (b'{"cells": [{"cell_type": "code", "source": "1"}]}', "does not hold"),
    "blank beside damage": ({FILE: Work([]), "mine.ipynb": b"{"}, "cut short"),
    "too large": ({FILE: work(), "film.mp4": bytes(9 * 2**20)}, "limit is 8 MB"),
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("class"), SETTINGS)
    for student, (files, *_) in (KINDS | UNGRADABLE).items():
        room.hand_in(student, files)
    room.hand_in("full", Work())
    room.hand_in("blank", Work([]))
    room.result = room.grade()
    return room


@pytest.mark.parametrize("student", KINDS)
def test_loses_only_what_it_should(room, student):
    kind, outcome = KINDS[student], room.outcome(student)
    assert outcome.ungradable is None
    assert room.lost(student) == {SKIPPED, *kind.lost.split()}
    assert kind.repair in " ".join(outcome.repairs)
    assert room.scores(student)["explain"] is None
    assert "each error pulls" in room.page(student)


@pytest.mark.parametrize("student", UNGRADABLE)
def test_what_cannot_be_graded_is_listed_with_its_cause(room, student):
    cause = room.outcome(student).ungradable
    assert UNGRADABLE[student][1] in cause
    assert f"{student}: {cause}" in room.result.output
    assert "could not be graded" in room.page(student)
    assert room.result.exit_code == 1


def test_full_and_blank(room):
    assert room.lost("full") == set()
    assert room.outcome("full").repairs == room.outcome("blank").repairs == []
    assert room.lost("blank") == set(EXERCISES)
    assert room.scores("blank")["explain"] == 0
    assert {exercise.state for exercise in room.outcome("blank").exercises} == {"not_attempted"}


@pytest.mark.parametrize(
    ("student", "words"),
    [
        ("wrong", "sum instead of average"),
        ("endless function", "more than 1.5 seconds"),
        ("segfault in a function", "crashed"),
        ("syntax error", "SyntaxError"),
        ("renamed", "was graded as"),
    ],
)
def test_the_page_says_what_happened(room, student, words):
    assert words in room.page(student)


def test_no_page_gives_away_a_secret(room):
    for student in [*KINDS, "full", "blank"]:
        # These students' own code is the model solution, so a page may repeat that.
        page = html.unescape(re.sub("<[^>]+>", "", room.page(student)))
        assert all(line in "".join(map(solution, EXERCISES)) for line in secrets_in(page))
    assert not secrets_in(html.unescape(room.page("blank")))
    assert "np.square" not in room.autograded("answer deleted")


def test_autograded_notebooks_are_valid_and_small(room):
    for student in ("full", "colab", "flood", "segfault in a cell", "cells reversed"):
        nbformat.validate(nbformat.reads(room.autograded(student), 4))
        assert len(room.autograded(student)) < 500_000


def test_submitted_files_are_never_changed(room):
    assert (room.course.submitted("bom", NAME) / FILE).read_bytes() == KINDS["bom"].files
    assert [path.name for path in room.course.submitted("renamed", NAME).iterdir()] == [
        "HW (1).IPYNB"
    ]


def test_formgraders_button_gives_the_same_scores(room):
    api = NbGraderAPI(config=room.course.config)
    for student in ("wrong", "bom", "no metadata or ids", "checker replaced", "exit in a function"):
        before = room.scores(student)
        with room.course.gradebook() as gradebook:
            for grade in gradebook.find_submission_notebook(NAME, NAME, student).grades:
                grade.auto_score = 0.123
            gradebook.db.commit()
        assert api.autograde(NAME, student)["success"]
        assert room.scores(student) == before
    refusal = api.autograde(NAME, "truncated")
    assert not refusal["success"]
    assert "cut short" in refusal["log"]


def test_what_cannot_be_graded_is_never_exported_as_a_zero(room):
    room.run("export", NAME, "-o", "grades.csv")
    with (room.root / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["student_id"]: row["score"] for row in csv.DictReader(file)}
    assert float(rows["blank"]) == 0
    assert {rows[student] for student in UNGRADABLE} == {""}
