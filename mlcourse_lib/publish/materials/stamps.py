"""Each cell that students get says what it was, so that an update can tell their edits from ours.

The stamp is in the notebook, and so stays true of a copy that was renamed, or saved over an update.
"""

import hashlib
import json
from typing import Any

Cell = dict[str, Any]
STAMP = "mlcourse_given"


def source_of(cell: Cell) -> str:
    return "".join(cell.get("source") or "")


def id_of(cell: Cell) -> str:
    """Colab has a place of its own for the id, and old editors keep only nbgrader's."""
    metadata = cell["metadata"]
    return cell.get("id") or metadata.get("id") or metadata.get("nbgrader", {}).get("grade_id", "")


def text_digest(cell: Cell) -> str:
    """Editors change line ends and trailing space unasked, so those do not count."""
    return _digest([line.rstrip() for line in source_of(cell).strip("\r\n").splitlines()])


def place_digest(path: str, cell: Cell) -> str:
    """A cell that was pasted has another id or is in another notebook. It is the student's."""
    return _digest([path, id_of(cell)])


def stamp(path: str, notebook: dict[str, Any]) -> None:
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
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
