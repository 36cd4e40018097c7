"""Keeps a bounded, harmless copy of what a kernel says a cell showed: text and pictures only."""

import builtins
import re
from typing import Any

from mlcourse_lib.grading.limits import MB, PICTURES, Limits, text
from mlcourse_lib.grading.run.job import Output

BASE64 = re.compile(r"[A-Za-z0-9+/=\n]*")
COST_OF_AN_OUTPUT = 20
WITHHELD = "mlcourse_withheld"


def for_student(cell: dict[str, Any]) -> list[Output]:
    """What a feedback page may show of an autograded cell's outputs."""
    outputs = cell.get("outputs", [])
    if not cell["metadata"].get(WITHHELD):
        return outputs
    # A student can add any number of cells, each of which could pass on a few bits.
    errors = [o for o in outputs if "ename" in o] if "nbgrader" in cell["metadata"] else []
    return [error(built_in(o["ename"]), "run the cell to see where.") for o in errors[:1]]


def built_in(name: str) -> str:
    """An answer's own exception class could spell out hidden data."""
    return name if isinstance(vars(builtins).get(name), type) else "an error"


def saved_pictures(pictures: list[dict[str, str]], outputs: "Outputs") -> list[Output]:
    """Those that the student's own run left in the file, within the room that `outputs` has."""
    count = len(outputs.kept)
    for picture in pictures:
        outputs.add({"output_type": "display_data", "data": picture})
    return [output for output in outputs.kept[count:] if "data" in output]


def stream(message: str, name: str = "stdout") -> Output:
    return {"output_type": "stream", "name": name, "text": message}


def error(name: str, message: str, frames: list[str] | None = None) -> Output:
    traceback = [*(frames or []), f"{name}: {message}"]
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": traceback}


class Outputs:
    """One cell's outputs. Malformed ones raise LookupError, TypeError or ValueError."""

    def __init__(self, limits: Limits, picture_room: int) -> None:
        self.kept: list[Output] = []
        self.was_cut = False
        self.picture_room = picture_room
        self._room = limits.output_characters
        self._errors = 0

    def add(self, output: Output) -> None:
        kind = output["output_type"]
        if kind == "stream":
            if printed := self._fit(output["text"]):
                name = "stderr" if output["name"] == "stderr" else "stdout"
                self.kept.append(stream(printed, name))
        elif kind == "error":
            self._errors += 1
            if self._errors <= 10:
                frames = [text(frame, 300) for frame in output["traceback"][:5]]
                self.kept.append(error(text(output["ename"], 80), text(output["evalue"]), frames))
        elif data := self._data(dict(output["data"])):
            shown: Output = {"output_type": "display_data", "data": data, "metadata": {}}
            if kind == "execute_result":
                shown.update(output_type=kind, execution_count=None)
            self.kept.append(shown)

    def _data(self, data: dict[str, Any]) -> dict[str, str]:
        for mime in PICTURES:
            if isinstance(picture := data.get(mime), str) and BASE64.fullmatch(picture):
                if (size := max(len(picture), MB // 1000)) > self.picture_room:
                    self._cut()
                    return {}
                self.picture_room -= size
                return {mime: picture, "text/plain": "<picture>"}
        self._room -= COST_OF_AN_OUTPUT
        plain = self._fit(data.get("text/plain", ""))
        return {"text/plain": plain} if plain else {}

    def _fit(self, value: Any) -> str:
        kept = text(value, max(self._room, 0))
        self._room -= len(kept)
        if len(kept) < len(str(value)):
            if kept:
                self.kept.append(stream(kept))
            self._cut()
            return ""
        return kept

    def _cut(self) -> None:
        if not self.was_cut:
            self.kept.append(stream("\n[Output cut here: there was too much.]\n"))
        self.was_cut = True
