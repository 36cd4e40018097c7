"""Keeps a bounded, harmless copy of what a kernel says a cell showed: text and pictures only."""

import builtins
import re
from typing import Any

from mlcourse_lib.grading.limits import MB, PICTURES, Limits, safe_text
from mlcourse_lib.grading.run.job import Output

BASE64 = re.compile(r"[A-Za-z0-9+/=\n]*")
COST_OF_AN_OUTPUT = 20
CUT = "\n[Output cut here: there was too much.]\n"
WITHHELD = "mlcourse_withheld"
SAVED = "mlcourse_saved"
"""The key in an autograded cell's metadata for the outputs that the student saved."""
LONGEST_SAVED = {"text/plain": 20_000, "text/html": 300_000}
SAVED_PER_SUBMISSION = 30 * MB


def outputs_for_student(cell: dict[str, Any]) -> list[Output]:
    """Returns the outputs of an autograded cell that a feedback page may show."""
    outputs = cell.get("outputs", [])
    if not cell["metadata"].get(WITHHELD):
        return outputs
    # A student can add any number of cells, each of which could pass on a few bits.
    errors = [o for o in outputs if "ename" in o] if "nbgrader" in cell["metadata"] else []
    return [
        error(safe_exception_name(o["ename"]), "run the cell to see where.") for o in errors[:1]
    ]


def safe_exception_name(name: str) -> str:
    """Returns the name if it is a built-in exception's: any other could spell out hidden data."""
    return name if isinstance(vars(builtins).get(name), type) else "an error"


class SavedOutputCopier:
    """Copies the outputs that one student saved, up to a limit for the whole submission."""

    def __init__(self) -> None:
        """Starts with the whole submission's allowance of characters unused."""
        self._room = SAVED_PER_SUBMISSION

    def copy(self, outputs: list[dict[str, str]]) -> list[dict[str, str]]:
        """Returns each of a cell's outputs in its best media type, and says where it was cut."""
        copies: list[dict[str, str]] = []
        room_for_text = LONGEST_SAVED["text/plain"]
        for data in outputs:
            fitting = (kind for kind in data if len(data[kind]) <= LONGEST_SAVED.get(kind, 10 * MB))
            kind = next(fitting, "text/plain")
            content = safe_text(
                data.get(kind, ""), room_for_text if kind == "text/plain" else 10 * MB
            )
            if kind == "text/plain":
                room_for_text -= len(content)
                if content != safe_text(data.get(kind), len(content) + 1):
                    content += CUT
            self._room -= len(content) + 1000
            if self._room < 0:
                return [*copies, {"text/plain": CUT}]
            if {kind: content} not in copies[-1:] or content != CUT:
                copies.append({kind: content})
        return copies


def stream(message: str, name: str = "stdout") -> Output:
    """Returns printed text as a notebook output."""
    return {"output_type": "stream", "name": name, "text": message}


def error(name: str, message: str, frames: list[str] | None = None) -> Output:
    """Returns an exception as a notebook output."""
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
        """Keeps as much of an output as the limits allow."""
        kind = output["output_type"]
        if kind == "stream":
            if printed := self._fit(output["text"]):
                name = "stderr" if output["name"] == "stderr" else "stdout"
                self.kept.append(stream(printed, name))
        elif kind == "error":
            self._errors += 1
            if self._errors <= 10:
                frames = [safe_text(frame, 300) for frame in output["traceback"][:5]]
                self.kept.append(
                    error(safe_text(output["ename"], 80), safe_text(output["evalue"]), frames)
                )
        elif data := self._data(dict(output["data"])):
            shown: Output = {"output_type": "display_data", "data": data, "metadata": {}}
            if kind == "execute_result":
                shown.update(output_type=kind, execution_count=None)
            self.kept.append(shown)

    def _data(self, data: dict[str, Any]) -> dict[str, str]:
        """Returns an output's picture or else its plain text, if there is room for it."""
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
        """Returns a text if all of it fits. If not, its start is kept as printed text."""
        kept = safe_text(value, max(self._room, 0))
        self._room -= len(kept)
        if len(kept) < len(str(value)):
            if kept:
                self.kept.append(stream(kept))
            self._cut()
            return ""
        return kept

    def _cut(self) -> None:
        """Notes, once, that output was cut."""
        if not self.was_cut:
            self.kept.append(stream(CUT))
        self.was_cut = True
