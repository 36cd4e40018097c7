from nbformat.v4 import new_code_cell, new_markdown_cell

from mlcourse_lib.outline import core_cells, sections

CELLS = [
    new_markdown_cell("# Title", id="title"),
    new_markdown_cell("## 1. First\n\nText.", id="first"),
    new_markdown_cell("### An aside (optional)", id="aside"),
    new_code_cell("# a comment is no heading", id="aside_code"),
    new_markdown_cell("### Back on the path", id="back"),
    new_markdown_cell("## 2. Second (Optional)", id="second"),
    new_markdown_cell("### Part of the second", id="part"),
    new_markdown_cell("**Sitting 2 of 2**", id="sitting", metadata={"tags": ["sitting"]}),
    new_markdown_cell("## 3. Third", id="third"),
]


def test_a_section_reaches_to_the_next_heading_of_its_level():
    found = {section.id: section for section in sections(CELLS)}
    assert found["first"].heading == "1. First"
    assert found["first"].positions == range(1, 5)
    assert found["aside"].positions == range(2, 4)
    assert [name for name in found if found[name].optional] == ["aside", "second", "part"]


def test_the_core_path_leaves_out_optional_sections_with_their_subsections():
    assert [cell.id for cell in core_cells(CELLS)] == ["title", "first", "back", "sitting", "third"]
