"""What every lesson asks of its reader: turns to take, predictions to make, and sittings."""

import re
from itertools import pairwise
from operator import attrgetter

import nbformat
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from mlcourse_lib import models
from mlcourse_lib.checks import VERDICT_MIME
from mlcourse_lib.demos.source import show_source
from tests.course import LESSONS, ROOT

CELLS = {name: nbformat.read(ROOT / "course" / f"{name}.ipynb", 4).cells for name in LESSONS}


def has_tag(cell, tag):
    return tag in cell.metadata.get("tags", [])


def slide_type(cell):
    return cell.metadata.get("slideshow", {}).get("slide_type")


TURNS = {
    f"{name}/{cell.id}": cells[i - 1 : i + 3]
    for name, cells in CELLS.items()
    for i, cell in enumerate(cells)
    if has_tag(cell, "your-turn")
}


def verdict(code, check):
    InteractiveShell.instance()
    names = {"np": np, "models": models}
    with capture_output() as captured:
        exec(code, names)
        exec(check, names)
    assert captured.stderr == ""
    return captured.outputs[-1].data[VERDICT_MIME]


@pytest.mark.parametrize("turn", TURNS)
def test_a_turn_starts_unsolved_and_its_folded_answer_passes(turn):
    prompt, code, check, answer = TURNS[turn]
    assert "**Your turn.**" in prompt.source
    assert has_tag(check, "your-turn-check") and check.metadata.jupyter.source_hidden
    assert answer.source.startswith("<details>")

    untouched = verdict(code.source, check.source)
    assert untouched["state"] == ("not_attempted" if "..." in code.source else "wrong")
    assert not re.search("could not use|not the expected", untouched["diagnosis"])
    solved = verdict(re.search(r"```python\n(.*?)```", answer.source, re.S)[1], check.source)
    assert solved["state"] == "passed", solved


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_has_three_turns_and_depends_on_none(name):
    turns = [cell for cell in CELLS[name] if has_tag(cell, "your-turn")]
    assert len(turns) >= 3
    others = "\n".join(
        cell.source
        for cell in CELLS[name]
        if cell.cell_type == "code"
        and not any(has_tag(cell, t) for t in ("your-turn", "your-turn-check", "uses-your-turn"))
    )
    for function in (re.search(r"def (\w+)", cell.source)[1] for cell in turns):
        # A variable of the same name would also overwrite the reader's function.
        assert not re.search(rf"(?<![.\w]){function}(\(|(, \w+)* = )", others), function


@pytest.mark.parametrize("name", LESSONS)
def test_what_to_see_and_every_answer_is_folded(name):
    for cell in CELLS[name]:
        assert "**See**" not in cell.source, cell.id
        assert cell.source.count("<details>") == cell.source.count("</details>"), cell.id
        if "**Try**" in cell.source and not has_tag(cell, "sitting"):
            assert "<summary>What to see</summary>" in cell.source, cell.id
        if "**Predict.**" in cell.source:
            assert "<details>" in cell.source.split("**Predict.**")[1], cell.id


@pytest.mark.parametrize("name", LESSONS)
def test_a_prediction_and_its_result_never_share_a_slide(name):
    asking = None
    for cell in CELLS[name]:
        if slide_type(cell) in ("slide", "subslide"):
            asking = None
        if slide_type(cell) in ("slide", "subslide", "-"):
            assert not (asking and cell.cell_type == "code"), f"{cell.id} answers {asking}"
            asking = cell.id if "**Predict.**" in cell.source else asking


@pytest.mark.parametrize("name", LESSONS)
def test_sittings_cover_the_sections_in_order_and_readings_close_the_lesson(name):
    cells = CELLS[name]
    starts = [i for i, cell in enumerate(cells) if has_tag(cell, "sitting")]
    assert starts
    for number, (start, end) in enumerate(pairwise([*starts, len(cells)]), start=1):
        prose = "\n".join(cell.source for cell in cells[start:end])
        sections = re.findall(r"^## (\d+)\.", prose, re.M)
        wanted = rf"Sitting {number} of {len(starts)}\*\* · sections? {sections[0]}\b"
        assert re.search(wanted + rf"( (to|and) {sections[-1]}\b|[,.])", cells[start].source)
    assert cells[-1].source.startswith("## Readings")
    assert cells[-1].source.count("\n- ") >= 3
    assert all(slide_type(cell) for cell in cells)


def test_shown_source_is_the_function_without_its_docstring():
    def halve(x):
        """Two lines
        of explanation."""
        return x / 2  # kept

    assert show_source(halve).data == "```python\ndef halve(x):\n    return x / 2  # kept\n```"


def test_a_function_that_a_lesson_shows_has_at_most_15_lines():
    code = "\n".join(c.source for cells in CELLS.values() for c in cells if has_tag(c, "source"))
    shown = re.findall(r"\bmodels\.([\w.]+)", code)
    lengths = {name: show_source(attrgetter(name)(models)).data.count("\n") - 1 for name in shown}
    assert len(lengths) > 20 and max(lengths.values()) <= 15, lengths


def test_the_plan_teaches_every_core_sitting_in_at_most_100_minutes_a_week():
    minutes = {
        f"{name[:2]}/{found[1]}": int(found[2])
        for name in LESSONS
        for cell in CELLS[name]
        if name < "12" and has_tag(cell, "sitting")
        if (found := re.search(r"\*\*Sitting (\d+) [^,]*, about (\d+)", cell.source))
    }
    plan = (ROOT / "docs" / "plans.md").read_text(encoding="utf-8")
    weeks = [row.split(", ") for row in re.findall(r"^\| \d+ \| (\d\d/.+?) \|", plan, re.M)]
    assert sorted(sitting for week in weeks for sitting in week) == sorted(minutes)
    assert max(sum(map(minutes.get, week)) for week in weeks) <= 100
