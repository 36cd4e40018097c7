"""The course's glossary, gathered from the list of terms that closes each lesson.

That list is the cell with the tag `glossary`. Each of its lines reads
`- **term** (also *other name*): meaning`. The lesson defines a term where it first sets it in bold.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mlcourse_lib import layout
from mlcourse_lib.outline import Cell, Section, core_cells, has_tag, read_cells, sections, source_of

GLOSSARY_FILE = "course/glossary.md"
LINE = re.compile(r"^- \*\*(.+?)\*\*( \(.+?\))?: (.+)$", re.M)


@dataclass(frozen=True)
class Term:
    """One entry of the glossary, with the place where a lesson defines it."""

    name: str
    other_names: str
    meaning: str
    lesson: str
    position: int
    """Where the cell that defines the term stands in its lesson."""
    section: Section


def term_pattern(name: str) -> str:
    """Make a regular expression for a term or its plural. Only an abbreviation keeps case."""
    words = re.escape(name) if name.isupper() else f"(?i:{re.escape(name)})"
    return rf"(?<![\w-]){words}(?:e?s)?(?![\w-])"


def _listed(cells: Sequence[Cell]) -> list[tuple[str, str, str]]:
    """Return the name, other names and meaning of each term in a lesson's list."""
    return LINE.findall("\n".join(source_of(cell) for cell in cells if has_tag(cell, "glossary")))


def undefined_terms(cells: Sequence[Cell]) -> list[str]:
    """List the terms that a lesson lists and no longer defines, as after a section was cut."""
    defined = {term.name for term in lesson_terms("", cells)}
    return [name for name, _, _ in _listed(cells) if name not in defined]


def lesson_terms(lesson: str, cells: Sequence[Cell]) -> list[Term]:
    """Read a lesson's list of terms, and find the cell that defines each one."""
    outline, terms = sections(cells), []
    for name, other_names, meaning in _listed(cells):
        bold = re.compile(rf"\*\*{term_pattern(name)}\*\*")
        places = [
            at
            for at, cell in enumerate(cells)
            if not has_tag(cell, "glossary") and bold.search(source_of(cell))
        ]
        around = [section for section in outline if places and places[0] in section.positions]
        if around:
            terms.append(Term(name, other_names, meaning, lesson, places[0], around[-1]))
    return terms


def course_terms(lessons: Mapping[str, Sequence[Cell]]) -> list[Term]:
    """List all terms alphabetically, each from the first lesson that defines it."""
    first: dict[str, Term] = {}
    for lesson in sorted(lessons):
        for term in lesson_terms(lesson, lessons[lesson]):
            first.setdefault(term.name.casefold(), term)
    return [first[name] for name in sorted(first)]


def notebook_link(term: Term) -> str:
    """Return the link, from `course/`, to the section that defines a term."""
    return f"<{term.lesson}.ipynb#{term.section.heading.replace(' ', '-')}>"


def glossary_markdown(terms: Sequence[Term], link: Callable[[Term], str] = notebook_link) -> str:
    """Write the glossary as a markdown page, with a link to each term's definition."""
    lines = [
        f"- **{term.name}**{term.other_names}: {term.meaning} "
        f"[Lesson {term.lesson.split('_')[0]}]({link(term)})"
        for term in terms
    ]
    opening = "Each link leads to the place where a lesson defines the term."
    return "\n".join(["# Glossary", "", opening, "", *lines, ""])


def course_glossary(root: Path, core_only: bool = False) -> str:
    """Write the text of `GLOSSARY_FILE` from the lessons as they are now."""
    lessons = {n: read_cells(root / "course" / f"{n}.ipynb") for n in layout.lesson_names(root)}
    if core_only:
        lessons = {name: core_cells(cells) for name, cells in lessons.items()}
    return glossary_markdown(course_terms(lessons))
