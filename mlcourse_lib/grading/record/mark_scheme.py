"""A question's mark scheme as its author writes it, between the MARK SCHEME markers.

    - ITEM (1 point): what was asked, which students see as earned or missed
      What earns it, which only markers see.

Only an ITEM line ever reaches a student, so a free-text scheme, bullets and all, stays secret.
"""

import math
import re
from dataclasses import dataclass
from textwrap import dedent

SCHEME = re.compile(r"^.*BEGIN MARK SCHEME.*\n((?:.*\n)*?).*END MARK SCHEME.*\n?", re.MULTILINE)
SOLUTION_MARKER = re.compile(r"^.*(?:BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
MEANT_AS_ITEM = re.compile(r"[\s*+-]*ITEM\b")
ITEM = re.compile(
    r"[\s*+-]*ITEM\s*\(\s*(?P<points>[-+−–]?(?:\d*[.,])?\d+)\s*(?:points?|pts?|marks?)?\s*\)"
    r"\s*:?\s*(?P<text>[^\s:].*)"
)
COMMENT_SIGN = re.compile(r"^[ \t]*# ?", re.MULTILINE)
MOST_ITEMS = 10


@dataclass(frozen=True)
class WrittenItem:
    """A rubric item as the notebook has it. Only markers see its `guide`."""

    points: float
    text: str
    guide: str = ""


@dataclass(frozen=True)
class Scheme:
    """A source cell, split into its answer, its notes for markers and its rubric items."""

    answer: str
    """The cell without its scheme: the model answer, or a task's statement."""
    notes: str
    items: list[WrittenItem]


def parse_scheme(source: str) -> Scheme:
    """Splits a source cell into the model answer, the markers' notes and the rubric items."""
    source = source.replace("\r\n", "\n") + "\n"
    notes: list[str] = []
    found: list[tuple[re.Match[str], list[str]]] = []
    for region in SCHEME.finditer(source):
        text, target = region[1], notes
        if all(COMMENT_SIGN.match(line) for line in region[0].splitlines() if line.strip()):
            text = COMMENT_SIGN.sub("", text)  # as a scheme stands in a code cell
        for line in text.splitlines():
            if item := ITEM.match(line):
                found.append((item, target := []))
            else:
                target = notes if line[:1].strip() else target
                target.append(line)
    items = [
        WrittenItem(_number(item["points"]), item["text"].strip(), dedent("\n".join(guide)).strip())
        for item, guide in found
    ]
    answer = SOLUTION_MARKER.sub("", SCHEME.sub("", source))
    return Scheme(answer.strip(), "\n".join(notes).strip(), items)


def scheme_faults(source: str, points: float) -> list[str]:
    """Lists the author's mistakes in the mark scheme of a cell that is worth `points`."""
    scheme = parse_scheme(source)
    unread = "\n".join([scheme.notes, *(item.guide for item in scheme.items)]).splitlines()
    faults = [
        f"write '{line.strip()}' as `- ITEM (1 point): what was asked`."
        for line in unread
        if MEANT_AS_ITEM.match(line)
    ]
    total = sum(item.points for item in scheme.items if item.points > 0)
    if total and not faults and not math.isclose(total, points):
        faults.append(f"its rubric items add up to {total:g}, and the cell is worth {points:g}.")
    if len(scheme.items) > MOST_ITEMS:
        faults.append(f"it has {len(scheme.items)} rubric items. The keys reach {MOST_ITEMS}.")
    if len({item.text for item in scheme.items}) < len(scheme.items):
        faults.append("two of its rubric items have the same text.")
    return faults


def _number(typed: str) -> float:
    """Reads a number that may have a decimal comma or a typographic minus sign."""
    return float(re.sub("[−–]", "-", typed).replace(",", "."))
