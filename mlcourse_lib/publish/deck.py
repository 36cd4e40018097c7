"""Arranges a lesson's cells for the lecture: slide titles, the core path and a show of hands."""

import zlib
from collections.abc import Sequence
from html import escape
from itertools import pairwise

from nbformat import NotebookNode, v4

from mlcourse_lib.outline import HEADING, core_cells, has_tag, sections
from mlcourse_lib.questions.bank import BankQuestion
from mlcourse_lib.questions.model import Choice


def arrange_deck(
    cells: Sequence[NotebookNode], questions: Sequence[BankQuestion], core: bool
) -> list[NotebookNode]:
    """Return the cells to run and show. With `core`, the optional sections are left out."""
    cells = [cell for cell in (core_cells(cells) if core else cells) if not has_tag(cell, "quiz")]
    for section in sections(cells):
        if section.level <= 2:
            for position in section.positions:
                cells[position].metadata["section"] = section.heading
    starts = [at for at, cell in enumerate(cells) if has_tag(cell, "sitting")][1:]
    deck = []
    for start, end in pairwise([0, *starts, len(cells)]):
        deck += cells[start:end] + _show_of_hands(cells[start:end], questions)
    return [titled for cell in deck for titled in _with_title(cell)]


def _starts_slide(cell: NotebookNode) -> bool:
    """Whether the cell's slide type begins a new slide."""
    return cell.metadata.get("slideshow", {}).get("slide_type") in ("slide", "subslide")


def _with_title(cell: NotebookNode) -> list[NotebookNode]:
    """Put the slide's title above the cell, in place of a heading that the cell begins with."""
    slideshow = cell.metadata.get("slideshow", {})
    if not slideshow.get("title") or not _starts_slide(cell):
        return [cell]
    heading = v4.new_markdown_cell(f"<h2>{escape(slideshow['title'])}</h2>")
    heading.metadata.update(slideshow={"slide_type": "slide"}, section=cell.metadata.get("section"))
    slideshow["slide_type"] = "-"
    if cell.cell_type == "markdown" and (own := HEADING.match(cell.source)):
        cell.source = cell.source[own.end() :]
    return [heading, cell]


def _show_of_hands(
    sitting: Sequence[NotebookNode], questions: Sequence[BankQuestion]
) -> list[NotebookNode]:
    """Make a slide of the shortest concept question about this sitting, if there is one."""
    taught = {
        section.id
        for section in sections(sitting)
        if any(_starts_slide(sitting[position]) for position in section.positions)
    }
    candidates = [
        (question.section.optional, len("".join([ask.text, ask.right, *ask.wrong])), at, ask)
        for at, question in enumerate(questions)
        if isinstance(ask := question.question.ask, Choice)
        and question.section.id in taught
        and not ask.picture
    ]
    if not candidates:
        return []
    choice = min(candidates)[-1]
    options = choice.shuffled(zlib.crc32(choice.text.encode()))
    letters = {option: chr(ord("A") + at) for at, option in enumerate(options)}
    paragraphs = [
        choice.text,
        *(f"**{letter}.** {option}" for option, letter in letters.items()),
        "<details><summary>Answer</summary>",
        f"**{letters[choice.right]}.** {choice.solution}",
        "</details>",
    ]
    mistakes = [f"**{letters[option]}.** {why}" for option, why in choice.wrong.items()]
    slide = {"slide_type": "slide", "title": "Show of hands: which answer is right?"}
    return [_markdown(paragraphs, slide), _markdown(sorted(mistakes), {"slide_type": "notes"})]


def _markdown(paragraphs: Sequence[str], slideshow: dict[str, str]) -> NotebookNode:
    """Make a markdown cell for a question's slide, with this `slideshow` metadata."""
    lines = "\n\n".join(paragraphs).splitlines()
    source = "\n".join(line.strip() for line in lines)
    return v4.new_markdown_cell(source, metadata={"slideshow": slideshow, "section": "A question"})
