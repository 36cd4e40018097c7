"""Outlines of plain text, put together from remembered pieces.

Laying out a title afresh would take most of a frame's time, and usually only its digits change.
"""

import re
from functools import lru_cache

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path


def outline(text: str, font: FontProperties) -> Path:
    """One line of text, in points from the start of its baseline."""
    font = font.copy()  # It becomes a cache key, so it must not change later.
    vertices, codes, pen = [np.zeros((1, 2))], [np.array([Path.MOVETO])], 0.0
    for piece in re.findall(r"\d|\D+", text):
        shape, shape_codes, advance = _piece(piece, font)
        vertices.append(shape + [pen, 0])
        codes.append(shape_codes)
        pen += advance
    vertices.append(np.array([[pen, 0]]))
    return Path(np.concatenate(vertices), np.concatenate([*codes, [Path.MOVETO]]))


@lru_cache(maxsize=2048)
def _piece(text: str, font: FontProperties) -> tuple[np.ndarray, np.ndarray, float]:
    """Vertices, codes and width. The width is how far the text pushes a bar that follows it."""
    shape, codes = text_to_path.get_text_path(font, text + "|")
    vertices = np.array(shape) * font.get_size_in_points() / text_to_path.FONT_SCALE
    if not text:
        return vertices, np.array(codes), 0.0
    bar = _piece("", font)[0]
    ink = slice(-len(bar))
    return vertices[ink], np.array(codes[ink], dtype=np.uint8), vertices[-len(bar), 0] - bar[0, 0]
