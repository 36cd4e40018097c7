"""Finds what nbgrader would hand to students by mistake."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from mlcourse_lib.grading.standard.secrets import REGIONS, leaks
from mlcourse_lib.layout import visible_files

MARKERS = [f"{edge} {region}" for edge in ("BEGIN", "END") for region in REGIONS]
LOOSE_MARKER = re.compile(
    r"(begin|start|end)(of)?(the)?(solution|hidden|hiddentest|mark(ing)?scheme|rubric)s?"
    r"|(solution|hiddentest|mark(ing)?scheme|rubric)s?(begin|start|end)s?(here)?"
)
MARKERS_NOTE = re.compile(r"[\W_]*(rubric|model answer|mark(ing)? scheme)[*_ ]*([:.(]|$)", re.I)
DATA_SUFFIXES = {".csv", ".tsv", ".npy", ".npz", ".parquet", ".png", ".jpg", ".jpeg", ".svg"}
SHARED_FOLDER = "files"
SUSPECT_NAME = re.compile(r"solution|answer|rubric|hidden|mark.?scheme|\.ipynb", re.IGNORECASE)


def _where(number: int, cell: NotebookNode) -> str:
    return f"cell {number} ({cell.metadata.get('nbgrader', {}).get('grade_id', cell.get('id'))})"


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


def marker_faults(source: NotebookNode) -> Iterator[str]:
    """nbgrader passes over a mistyped marker, or an END with no BEGIN, and releases the lines."""
    for number, cell in enumerate(source.cells, start=1):
        opened: set[str] = set()
        for line in cell.source.splitlines():
            marker = next((marker for marker in MARKERS if marker in line), "")
            edge, _, region = marker.partition(" ")
            if not marker and _resembles_marker(line):
                yield (
                    f"{_where(number, cell)}: '{line.strip()}' looks like a mistyped marker. "
                    f"Markers are BEGIN or END, then one of: {', '.join(REGIONS)}."
                )
            elif edge == "END" and region not in opened:
                yield f"{_where(number, cell)}: END {region} has no BEGIN {region} above it."
            elif edge == "BEGIN" and region in opened:
                yield f"{_where(number, cell)}: BEGIN {region} comes twice with no END between."
            elif marker:
                opened ^= {region}
        for region in sorted(opened):
            yield f"{_where(number, cell)}: BEGIN {region} has no END {region}."


def remnants(source: NotebookNode, released: NotebookNode) -> Iterator[str]:
    """What should have been cleared, and is still in the students' notebook."""
    answers = {
        cell.source.strip(): _where(number, cell)
        for number, cell in enumerate(source.cells, start=1)
        if is_solution(cell) and cell.source.strip()
    }
    unmarked = {_without_markers(text): where for text, where in answers.items()}
    for number, cell in enumerate(released.cells, start=1):
        where = _where(number, cell)
        if cell.cell_type != "code" and any(map(MARKERS_NOTE.match, cell.source.splitlines())):
            yield f"{where}: a rubric or model answer stands outside the solution markers."
        for attachment in cell.get("attachments", {}):
            if f"attachment:{attachment}" not in cell.source:
                yield f"{where}: the picture {attachment} is attached to text that students lose."
        original = unmarked.get(_without_markers(cell.source))
        if original and not is_solution(cell):
            yield f"{where} is a copy of the solution in {original}."


def _without_markers(text: str) -> str:
    lines = (line for line in text.splitlines() if not any(m in line for m in MARKERS))
    return "".join("".join(lines).split())


def companions(notebook: Path) -> list[Path]:
    """The files beside a source notebook, less checkpoints, caches and editors' hidden files."""
    paths = (notebook.parent / path for path in visible_files(notebook.parent))
    return [path for path in paths if path != notebook]


def stray_files(notebook: Path, source: NotebookNode) -> Iterator[str]:
    """nbgrader copies every companion to students, so each must plainly be meant for them."""
    move = f"Move it out of {notebook.parent.name}/"
    for path in companions(notebook):
        relative, text = path.relative_to(notebook.parent), path.read_text("utf-8", "replace")
        marked = any(marker in text for marker in MARKERS)
        if marked or SUSPECT_NAME.search(relative.as_posix()) or leaks(source, text):
            yield f"{relative} may give away answers. {move}."
        elif path.suffix.lower() not in DATA_SUFFIXES and relative.parts[0] != SHARED_FOLDER:
            yield f"{relative} would go to students. {move}, or into {SHARED_FOLDER}/ if it should."
