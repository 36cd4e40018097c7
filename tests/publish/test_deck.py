import re

import nbformat
import pytest

from mlcourse_lib.outline import has_tag
from mlcourse_lib.publish.deck import arrange_deck
from mlcourse_lib.questions.bank import read_bank
from tests.course import LESSONS, ROOT


def deck_of(name, core):
    cells = nbformat.read(ROOT / "course" / f"{name}.ipynb", 4).cells
    return arrange_deck(cells, read_bank(ROOT, [name]).questions, core)


@pytest.mark.parametrize("name", LESSONS)
def test_every_slide_starts_with_a_title(name):
    starts = [c for c in deck_of(name, False) if c.metadata.slideshow.slide_type.endswith("slide")]
    assert [cell.id for cell in starts[1:] if not cell.source.startswith("<h2>")] == []


@pytest.mark.parametrize("name", [name for name in LESSONS if read_bank(ROOT, [name]).questions])
def test_the_core_deck_has_no_optional_section_and_each_sitting_ends_with_a_question(name):
    deck = deck_of(name, core=True)
    assert not [cell.id for cell in deck if "(optional)" in (cell.metadata.get("section") or "")]
    order = "".join(
        "s" if has_tag(cell, "sitting") else "q"
        for cell in deck
        if cell.source.startswith("<h2>Show of hands")
        or (has_tag(cell, "sitting") and not re.search(", (optional|self-study),", cell.source))
    )
    assert re.fullmatch("(sq)+", order)
