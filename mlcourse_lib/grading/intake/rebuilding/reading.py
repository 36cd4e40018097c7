"""Reads the cells of a submitted file, expecting nothing of it but a list of cells."""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any

from mlcourse_lib.checks import VERDICT_MIME
from mlcourse_lib.grading.limits import PICTURES, Ungradable, safe_text

MOST_CELLS, MOST_CHARACTERS = 2000, 20_000_000
OUTPUT_TYPES = (*PICTURES, "image/svg+xml", "text/html", "text/plain", VERDICT_MIME)


@dataclass(frozen=True, eq=False)
class HandedCell:
    """A cell as the student handed it in."""

    source: str
    is_code: bool
    grade_id: str = ""
    cell_id: str = ""
    is_as_released: bool = False
    """Its own checksum says so, even if the instructor has changed the cell since."""
    outputs: list[dict[str, str]] = field(default_factory=list)
    """The outputs that the student saved. Each maps its media types, best first, to its content."""
    saved_error: str | None = None
    """The name of the error in those outputs, "" if there is none, or None if it was never run."""


def is_notebook(file: str, content: bytes) -> bool:
    """Whether a file ends in .ipynb, or holds a notebook under a name such as hw.ipynb.txt."""
    suffix = PurePosixPath(file).suffix.casefold()
    if suffix == ".ipynb":
        return True
    if suffix in ("", ".json", ".txt") or ".ipynb" in file.casefold():
        with suppress(Ungradable):
            return bool(read_cells(file, content))
    return False


@lru_cache(1)  # `collect` looks at each notebook twice in a row
def read_cells(file: str, content: bytes) -> list[HandedCell]:
    """Reads a submitted notebook's cells. Raises Ungradable if it is damaged or too large."""
    if not content.strip():
        raise Ungradable(f"{file} is empty.")
    written = content.decode(json.detect_encoding(content), errors="replace")
    try:
        cells = json.loads(written, strict=False)["cells"]
        if len(cells) > MOST_CELLS:
            raise Ungradable(f"{file} has {len(cells)} cells, and the limit is {MOST_CELLS}.")
        handed = [_read_cell(cell) for cell in cells if isinstance(cell, dict)]
    except (ValueError, RecursionError):
        fault = (
            "is cut short or damaged" if written.lstrip().startswith("{") else "is not a notebook"
        )
        raise Ungradable(f"{file} {fault}.") from None
    except (LookupError, TypeError):
        raise Ungradable(f"{file} is not a notebook: it has no list of cells.") from None
    if sum(len(cell.source) for cell in handed) > MOST_CHARACTERS:
        raise Ungradable(f"The cells of {file} hold more than {MOST_CHARACTERS:,} characters.")
    return handed


def _read_cell(cell: dict[str, Any]) -> HandedCell:
    """Reads one cell from its JSON, any part of which may be missing or of the wrong type."""
    raw = _as_text(cell.get("source"))
    flags = _as_dict(_as_dict(cell.get("metadata")).get("nbgrader"))
    source = _inline_pictures(raw.replace("\r\n", "\n"), _as_dict(cell.get("attachments")))
    return HandedCell(
        safe_text(source, len(source)),
        is_code=cell.get("cell_type") not in ("markdown", "raw"),
        grade_id=str(flags.get("grade_id", "")),
        cell_id=str(cell.get("id") or _as_dict(cell.get("metadata")).get("id", "")),
        is_as_released=flags.get("checksum") == _checksum(raw, cell.get("cell_type"), flags),
        outputs=_saved_outputs(cell.get("outputs")),
        saved_error=_saved_error(cell),
    )


def _checksum(source: str, cell_type: Any, flags: dict[str, Any]) -> str:
    """Computes a cell's checksum as nbgrader does, since a student's machine has no nbgrader."""
    grade, solution = flags.get("grade", False), flags.get("solution", False)
    locked = flags.get("locked", False)
    if solution or grade:  # nbgrader locks every test, and no answer
        locked = not solution
    try:
        points = [float(flags["points"])] if grade else []
        parts = [source, cell_type, grade, solution, locked, flags["grade_id"], *points]
        return hashlib.md5("".join(map(str, parts)).encode()).hexdigest()
    except (LookupError, TypeError, ValueError, OverflowError):
        return ""


def _saved_outputs(outputs: Any) -> list[dict[str, str]]:
    """Reads a cell's saved outputs. Printed text and errors become plain text."""
    saved = []
    for output in map(_as_dict, outputs if isinstance(outputs, list) else []):
        data = _as_dict(output.get("data"))
        if "text" in output:
            data = {"text/plain": output["text"]}
        elif "ename" in output:
            data = {"text/plain": f"{output['ename']}: {output.get('evalue')}"}
        elif VERDICT_MIME in data:
            data = data | {VERDICT_MIME: json.dumps(data[VERDICT_MIME])}
        saved.append({kind: _as_text(data[kind]) for kind in OUTPUT_TYPES if kind in data})
    return [data for data in saved if data]


def _saved_error(cell: dict[str, Any]) -> str | None:
    """Returns the name of the error that ended the cell for the student: see `saved_error`."""
    outputs = cell.get("outputs")
    for output in map(_as_dict, outputs if isinstance(outputs, list) else []):
        if "ename" in output:
            return str(output["ename"])
    return "" if cell.get("execution_count") else None


def _inline_pictures(source: str, attachments: dict[str, Any]) -> str:
    """Replaces each `attachment:` link in markdown by a data URL of the pasted picture."""

    def inline(reference: re.Match[str]) -> str:
        """Returns the data URL for one link. Each picture is given out only once."""
        bundle = _as_dict(attachments.pop(reference[0].removeprefix("attachment:"), None))
        for mime in bundle.keys() & PICTURES:
            return f"data:{mime};base64,{''.join(_as_text(bundle[mime]).split())}"
        return reference[0]

    return re.sub(r"attachment:[^)\s\"']+", inline, source) if attachments else source


def _as_text(lines: Any) -> str:
    """Joins a notebook's list of lines into one string."""
    return "".join(map(str, lines)) if isinstance(lines, list) else str(lines or "")


def _as_dict(value: Any) -> dict[str, Any]:
    """Returns the value if it is a dict, and otherwise an empty one."""
    return value if isinstance(value, dict) else {}
