import nbformat
import pytest

from mlcourse_lib import layout
from mlcourse_lib.grading.record.mark_scheme import WrittenItem, parse_scheme, scheme_faults
from tests.course import ASSIGNMENTS, ROOT


def cell(scheme):
    return f"The model answer.\n\n=== BEGIN MARK SCHEME ===\n{scheme}\n=== END MARK SCHEME ==="


def test_items_guides_and_notes_are_told_apart():
    scheme = parse_scheme(
        cell("Be kind.\n- ITEM (1 point): Why\n  Because.\n\n  Or so.\n- ITEM (-0.5): Long\nEnd.")
    )
    assert scheme.answer == "The model answer."
    assert scheme.items == [WrittenItem(1, "Why", "Because.\n\nOr so."), WrittenItem(-0.5, "Long")]
    assert scheme.notes == "Be kind.\nEnd."


@pytest.mark.parametrize(
    "line", ["* ITEM (1,5 pts) Why", "ITEM(+1.5): Why \r", " - ITEM ( 1.5 marks ) : Why"]
)
def test_an_item_as_people_type_it(line):
    assert parse_scheme(cell(line)).items == [WrittenItem(1.5, "Why")]


def test_a_scheme_in_a_code_cell():
    source = "f()\n### BEGIN MARK SCHEME\n# - ITEM (2): Clear\n#   No loops.\n### END MARK SCHEME"
    assert parse_scheme(source).items == [WrittenItem(2, "Clear", "No loops.")]


@pytest.mark.parametrize("text", ["- (1) It is 42.", "- [1 point] It is 42.", "Item (1): 42."])
def test_free_text_is_never_taken_for_an_item(text):
    scheme = parse_scheme(cell(text))
    assert (scheme.items, scheme.notes, scheme_faults(cell(text), 4)) == ([], text, [])


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("- ITEM one point: Why", "as `- ITEM (1 point)"),
        ("- ITEM (1): Why\n- ITEM (-1): Long", "add up to 1, and the cell is worth 2"),
        ("- ITEM (1): Why\n- ITEM (1): Why", "the same text"),
    ],
)
def test_faults(text, fault):
    [found] = scheme_faults(cell(text), 2)
    assert fault in found


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_our_schemes_have_items_that_add_up(name):
    for found in nbformat.read(layout.source_notebook(ROOT, name), 4).cells:
        if "BEGIN MARK SCHEME" in found.source:
            assert parse_scheme(found.source).items
            assert scheme_faults(found.source, found.metadata.nbgrader.points) == []
