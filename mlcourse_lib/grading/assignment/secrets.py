"""What a source notebook holds that students must not see, and the markers around it."""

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
# Shorter lines, such as `return w`, turn up anywhere by chance.
TELLING_LENGTH = 30


def without_secrets(source: str) -> str:
    return REGION.sub("", source)


def secret_lines(notebook: Node) -> dict[str, set[str]]:
    """The telling lines of each kind of secret, less those that the notebook also shows openly."""
    found: dict[str, set[str]] = {kind: set() for kind in REGIONS}
    public = ""
    for cell in notebook["cells"]:
        regions = REGION.findall(cell["source"])
        if flags_of(cell).get("solution") and "BEGIN SOLUTION" not in cell["source"]:
            regions.append(("MARK SCHEME" if regions else "SOLUTION", cell["source"]))
        else:
            public += without_secrets(cell["source"])
        for kind, text in regions:
            found[kind] |= {line.strip() for line in text.splitlines()}
    return {
        kind: {line for line in lines if len(line) >= TELLING_LENGTH and line not in public}
        for kind, lines in found.items()
    }


def leaks(source: Node, text: str) -> list[str]:
    """The secret lines of `source` that `text` contains."""
    return sorted(line for lines in secret_lines(source).values() for line in lines if line in text)


def where(number: int, cell: Node) -> str:
    return f"cell {number} ({flags_of(cell).get('grade_id', cell.get('id'))})"


def _resembles_marker(line: str) -> bool:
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
    """nbgrader passes over a mistyped marker, or an END with no BEGIN, and releases the lines."""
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
