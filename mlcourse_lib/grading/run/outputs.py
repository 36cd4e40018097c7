"""Keeps a bounded, harmless copy of what a kernel says a cell showed: text and pictures only."""

import re
from typing import Any

from mlcourse_lib.checks import VERDICT_MIME, State
from mlcourse_lib.grading.run.job import MB, PICTURES, Limits, Output

BASE64 = re.compile(r"[A-Za-z0-9+/=\n]*")
COST_OF_AN_OUTPUT = 20


def for_student(cell: dict[str, Any]) -> list[Output]:
    return cell.get("outputs", [])


def text(value: Any, limit: int = 2000) -> str:
    """A string that can be saved as UTF-8, whatever was sent."""
    return str(value)[:limit].encode(errors="replace").decode()


def stream(message: str, name: str = "stdout") -> Output:
    return {"output_type": "stream", "name": name, "text": message}


def error(name: str, message: str, frames: list[str] | None = None) -> Output:
    traceback = [*(frames or []), f"{name}: {message}"]
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": traceback}


class Outputs:
    """One cell's outputs. Malformed ones raise LookupError, TypeError or ValueError."""

    def __init__(self, limits: Limits, picture_room: int) -> None:
        self.kept: list[Output] = []
        self.verdict: dict[str, Any] | None = None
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
        elif VERDICT_MIME in output["data"]:
            self.verdict = _verdict(dict(output["data"][VERDICT_MIME]))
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


def _verdict(data: dict[str, Any]) -> dict[str, Any]:
    details = list(dict(data["details"]).items())[:20]
    return {
        "exercise": text(data["exercise"], 200),
        "state": State(data["state"]).value,
        "diagnosis": text(data["diagnosis"]),
        "section": text(data["section"], 200),
        "details": {text(label, 80): text(value) for label, value in details},
        "hidden": bool(data["hidden"]),
    }
