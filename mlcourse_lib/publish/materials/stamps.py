"""Stamps each cell with digests of its text and place, so that an update can find edits.

The stamp is in the notebook, and so stays true of a copy that was renamed, or saved over an update.
"""

import hashlib
import json
from typing import Any

from mlcourse_lib.outline import source_of

Cell = dict[str, Any]
STAMP = "mlcourse_given"


def id_of(cell: Cell) -> str:
    """Return a cell's id. Colab keeps it in the metadata, and old editors keep only nbgrader's."""
    metadata = cell["metadata"]
    return cell.get("id") or metadata.get("id") or metadata.get("nbgrader", {}).get("grade_id", "")


def text_digest(cell: Cell) -> str:
    """Hash a cell's text, without the line ends and trailing space that editors change."""
    return _digest([line.rstrip() for line in source_of(cell).strip("\r\n").splitlines()])


def place_digest(path: str, cell: Cell) -> str:
    """Hash a cell's notebook and id, which differ once the cell is pasted elsewhere."""
    return _digest([path, id_of(cell)])


def stamp(path: str, notebook: dict[str, Any]) -> None:
    """Give each cell an id and a stamp, and the notebook a digest of the whole."""
    taken = set()
    for cell in notebook["cells"]:
        cell["id"] = id_of(cell) or text_digest(cell)
        while cell["id"] in taken:
            cell["id"] = _digest(cell["id"])
        taken.add(cell["id"])
        cell["metadata"][STAMP] = {"place": place_digest(path, cell), "text": text_digest(cell)}
    notebook["nbformat_minor"] = max(notebook["nbformat_minor"], 5)
    notebook["metadata"].pop(STAMP, None)
    notebook["metadata"][STAMP] = _digest(notebook)


def _digest(value: Any) -> str:
    """Return a short hash of any value that can be written as JSON."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
