import re

import pytest

from mlcourse_lib.outline import has_tag, read_cells, source_of
from mlcourse_lib.publish.glossary import GLOSSARY_FILE, course_glossary, course_terms, term_pattern
from tests.course import LESSONS, ROOT

CELLS = {name: read_cells(ROOT / "course" / f"{name}.ipynb") for name in LESSONS}


def running_text(cell):
    """The prose of a cell. Headings, goals and readings may name what is still to come."""
    if cell["cell_type"] != "markdown" or cell["id"] in ("goals", "quiz_heading", "readings"):
        return ""
    if has_tag(cell, "sitting") or has_tag(cell, "glossary"):
        return ""
    not_prose = r"^#+ [^\n]*|```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$]*\$|\]\([^)]*\)"
    return re.sub(not_prose, " ", source_of(cell), flags=re.M | re.S)


@pytest.mark.parametrize("name", LESSONS)
def test_each_term_is_defined_no_later_than_its_first_use(name):
    texts = [running_text(cell) for cell in CELLS[name]]
    early = {}
    for term in course_terms(CELLS):
        if term.lesson >= name:
            before = texts[: term.position] if term.lesson == name else texts
            pattern = re.compile(term_pattern(term.name))
            uses = [CELLS[name][at]["id"] for at, text in enumerate(before) if pattern.search(text)]
            if uses:
                early[f"{term.name}, defined in {term.lesson}"] = uses
    assert not early, "\n".join(f"{term}: used in {uses}" for term, uses in early.items())


def test_the_stored_glossary_is_current():
    stored = (ROOT / GLOSSARY_FILE).read_text(encoding="utf-8")
    assert stored == course_glossary(ROOT), "Run `mlcourse release`"
