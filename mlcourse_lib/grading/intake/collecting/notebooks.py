"""Tells from a notebook's content, not its name, which assignment or lesson it is."""

import json
from dataclasses import dataclass
from pathlib import Path

from mlcourse_lib import layout

STUBS = ("raise NotImplementedError", "YOUR ANSWER HERE")
DISTINCTIVE_LENGTH = 16
SHARE_THAT_IDENTIFIES = 0.3


@dataclass(frozen=True)
class Content:
    readable: bool = False
    ours: bool = False
    instead: str = ""  # the other notebook of the course that this one is
    untouched: bool = False
    blanks: int = 0


def _lines(data: bytes) -> list[str] | None:
    try:
        sources = ["".join(cell.get("source", "")) for cell in json.loads(data)["cells"]]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None
    return [line.strip() for line in "\n".join(sources).splitlines() if line.strip()]


def _distinctive(path: Path) -> set[str]:
    return {line for line in _lines(path.read_bytes()) or [] if len(line) >= DISTINCTIVE_LENGTH}


class Recogniser:
    def __init__(self, root: Path, name: str) -> None:
        released = layout.released_notebook(root, name)
        self._blank = _lines(released.read_bytes())
        self._ours = _distinctive(released)
        self._others = {
            f"the assignment {other}": _distinctive(layout.released_notebook(root, other))
            for other in layout.assignment_names(root, "exercises")
            if other != name
        } | {
            f"the lesson {lesson}": _distinctive(root / "course" / f"{lesson}.ipynb")
            for lesson in layout.lesson_names(root)
        }

    def __call__(self, data: bytes) -> Content:
        lines = _lines(data)
        if lines is None:
            return Content()
        present = set(lines)
        shared = len(present & self._ours)
        for label, known in self._others.items():
            if len(present & known) > max(shared, SHARE_THAT_IDENTIFIES * len(known)):
                return Content(readable=True, instead=label)
        return Content(
            readable=True,
            ours=shared > SHARE_THAT_IDENTIFIES * len(self._ours),
            untouched=lines == self._blank,
            blanks=sum(line.startswith(STUBS) for line in lines),
        )
