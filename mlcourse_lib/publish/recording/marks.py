"""Stores many frames compactly: each part of a mark once, and rounded to what the eye can see."""

import base64
import io
import json
from collections.abc import Hashable, Iterable
from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from mlcourse_lib.demos.live.canvas import Canvas

Frame = tuple[int, ...]  # The numbers of its marks.

_BYTES = ("codes", "fills", "strokes", "pixels")
_FLOATS = ("vertices", "starts", "matrices", "offsets", "widths")
PRECISION, MARKER_PRECISION = 0.5, 1 / 16  # In pixels, of which there are two to the point.
FAR = 1e7


class MarkStore:
    """Holds the marks of many frames. Marks and their parts that recur are stored once."""

    def __init__(self) -> None:
        self._parts: dict[tuple[str, Hashable], int] = {}
        self._marks: dict[tuple[int, ...], int] = {}
        self._glyphs: dict[str, str] = {}
        self._stills: dict[str, dict[str, Any]] = {}
        self._encode = cache(_encode)

    def add(self, canvas: Canvas) -> Frame:
        """Store what the canvas shows now, and return the numbers of its marks."""
        frame = canvas.frame
        self._glyphs |= frame["glyphs"]
        self._stills |= canvas.stills
        numbers = []
        for offset, group in json.loads(frame["marks"]):
            for mark in group:
                parts = _split(mark, frame["data"], offset)
                key = tuple(self._parts.setdefault(part, len(self._parts)) for part in parts)
                numbers.append(self._marks.setdefault(key, len(self._marks)))
        return tuple(numbers)

    def export(self, frames: Iterable[Frame]) -> dict[str, Any]:
        """Return the marks, glyphs and layers that replay.js needs for these frames alone."""
        all_marks, all_parts = list(self._marks), list(self._parts)
        marks = {number: all_marks[number] for number in sorted(set().union(*frames))}
        used = {number: all_parts[number] for number in sorted(set().union(*marks.values()))}
        # Parts of one kind, side by side, compress best.
        order = sorted(used, key=lambda number: used[number][0])
        place = {number: k for k, number in enumerate(order)}
        parts = [[used[number][0], self._encode(*used[number])] for number in order]
        layers = {name for kind, name in parts if kind == "still"}
        return {
            "parts": parts,
            "marks": {number: [place[part] for part in mark] for number, mark in marks.items()},
            "glyphs": self._glyphs,
            "stills": {
                name: {"corner": still["corner"], "image": self._encode("png", still["image"])}
                for name, still in self._stills.items()
                if name in layers
            },
        }


def _split(mark: dict[str, Any], data: bytes, offset: int) -> list[tuple[str, Hashable]]:
    """Split a mark into hashable (field, value) parts, so that equal parts can be shared."""

    def raw(kind: str) -> bytes:
        """Return the bytes of one of the mark's arrays."""
        start, length = offset + mark[kind][0], mark[kind][1]
        return data[start : start + length * (1 if kind in _BYTES else 8)]

    parts: list[tuple[str, Hashable]] = []
    for kind, value in mark.items():
        if kind == "vertices":
            parts.append((kind, (raw(kind), _precision(np.frombuffer(raw("matrices")), value[1]))))
        elif kind == "pixels":
            parts.append((kind, (raw(kind), mark["columns"])))
        else:
            parts.append((kind, raw(kind) if kind in _BYTES + _FLOATS else json.dumps(value)))
    return parts


def _precision(matrices: np.ndarray, numbers: int) -> tuple[float, float]:
    """Return the step to which x and y can be rounded before the matrices scale them."""
    stretch = np.abs(np.nan_to_num(matrices)).reshape(-1, 3, 2).max(axis=(0, 2))[:2]
    precision = (MARKER_PRECISION if numbers < 80 else PRECISION) / np.maximum(stretch, 1e-30)
    x, y = 2 ** np.floor(np.log2(precision))
    return float(x), float(y)


def _encode(kind: str, value: Any) -> Any:
    """Convert one part of a mark to compact JSON, according to its field `kind`."""
    if kind == "png":
        return _webp(Image.open(io.BytesIO(value)))
    if kind == "pixels":
        pixels, columns = value
        size = columns, len(pixels) // 4 // columns
        return _webp(Image.frombytes("RGBA", size, pixels), may_blur=True)
    if kind == "vertices":
        return _differences(*value)
    if kind == "offsets":
        return _differences(value, (PRECISION, PRECISION))
    if kind in _BYTES:
        return list(value)
    if kind in _FLOATS:
        return [float(f"{number:.7g}") for number in np.nan_to_num(np.frombuffer(value))]
    return json.loads(value)


def _differences(raw: bytes, precision: tuple[float, float]) -> list[Any]:
    """Encode points as differences: for x and y, the precision and the steps in that unit."""
    with np.errstate(over="ignore"):
        points = np.clip(np.frombuffer(raw).reshape(-1, 2) / precision, -FAR, FAR).round()
    known = ~np.isnan(points).any(axis=1)
    steps = np.full(points.shape, None)
    steps[known] = np.diff(points[known], axis=0, prepend=0).astype(int)
    return [list(pair) for pair in zip(precision, steps.T.tolist(), strict=True)]


def _webp(image: Image.Image, may_blur: bool = False) -> str:
    """Encode an image as WebP in base 64: lossless, unless `may_blur` and that is far larger."""

    def save(**options: Any) -> bytes:
        """Encode the image with these options of Pillow."""
        file = io.BytesIO()
        image.save(file, "webp", method=2, **options)
        return file.getvalue()

    webp = save(lossless=True, quality=30)
    if may_blur and len(webp) > 2000 and 2 * len(blurred := save(quality=85)) < len(webp):
        webp = blurred
    return base64.b64encode(webp).decode("ascii")
