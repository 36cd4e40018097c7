"""The markers around solutions, hidden tests and rubrics, and the mistakes made in typing them."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from mlcourse_lib.grading.assignment.model import Node, flags_of

REGIONS = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
REGION = re.compile(rf"^.*BEGIN ({'|'.join(REGIONS)}).*\n((?:.*\n)*?).*END \1.*\n?", re.MULTILINE)
MARKERS = [f"{edge} {region}" for edge in ("BEGIN", "END") for region in REGIONS]
LOOSE_MARKER = re.compile(
    r"(begin|start|end)(of)?(the)?(solution|hidden|hiddentest|mark(ing)?scheme|rubric)s?"
    r"|(solution|hiddentest|mark(ing)?scheme|rubric)s?(begin|start|end)s?(here)?"
)


def where(number: int, cell: Node) -> str:
    """Name a cell in a message, by its position and its id."""
    return f"cell {number} ({flags_of(cell).get('grade_id', cell.get('id'))})"


def _resembles_marker(line: str) -> bool:
    """Whether a line looks like an attempt at a marker, such as `## begin solutions`."""
    letters = re.sub(r"[^a-z]", "", line.casefold())
    decorated = line.strip().startswith(("#", "=", "<!--")) or line.isupper()
    if not decorated:
        return False
    if len(letters) > 30:
        return line.strip().startswith("###") and bool(LOOSE_MARKER.match(letters))
    similarity = max(
        SequenceMatcher(None, letters, marker.replace(" ", "").lower()).ratio()
        for marker in MARKERS
    )
    # "## Solution" is a heading, not a marker that has lost its first word.
    bare = letters.rstrip("s") in ("solution", "markscheme")
    return bool(LOOSE_MARKER.fullmatch(letters)) or (similarity >= 0.85 and not bare)


def marker_faults(source: Node) -> Iterator[str]:
    """Find mistyped and unpaired markers, which nbgrader would ignore, releasing the lines."""
    for number, cell in enumerate(source["cells"], start=1):
        opened: set[str] = set()
        for line in cell["source"].splitlines():
            marker = next((marker for marker in MARKERS if marker in line), "")
            edge, _, region = marker.partition(" ")
            if not marker and _resembles_marker(line):
                yield (
                    f"{where(number, cell)}: '{line.strip()}' looks like a mistyped marker. "
                    f"Markers are BEGIN or END, then one of: {', '.join(REGIONS)}."
                )
            elif edge == "END" and region not in opened:
                yield f"{where(number, cell)}: END {region} has no BEGIN {region} above it."
            elif edge == "BEGIN" and region in opened:
                yield f"{where(number, cell)}: BEGIN {region} comes twice with no END between."
            elif marker:
                opened ^= {region}
        for region in sorted(opened):
            yield f"{where(number, cell)}: BEGIN {region} has no END {region}."
