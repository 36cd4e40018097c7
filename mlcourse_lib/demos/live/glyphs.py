"""Lays plain text out as glyphs, whose outlines are cached here and in the browser.

Laying out a title afresh would take most of a frame's time, and usually only its digits change.
"""

import itertools
import re
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

EM = text_to_path.FONT_SCALE  # The font's size, in the units of everything here.
# A letter with its accents. Runs of other scripts stay whole, as their letters may join.
_PIECE = re.compile(r"[ -~][\u0300-\u036f]*|[^ -~]+")
_COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}
_numbers = itertools.count()


@dataclass(frozen=True)
class Glyph:
    """One character's outline as an SVG path, with its lowest and highest point."""

    name: str
    svg: str
    bottom: float
    top: float


@dataclass(frozen=True)
class Line:
    """A line of text that is laid out. `pens` has each glyph's start along the baseline."""

    glyphs: list[Glyph]
    pens: list[float]
    width: float
    bottom: float
    top: float


class Typeface:
    """Lays text out in one font, and caches its lines, glyphs and widths."""

    def __init__(self, font: FontProperties) -> None:
        self._font = font
        self.line = lru_cache(maxsize=256)(self._line)
        self._glyph, self._width = cache(self._make_glyph), cache(self._measure)

    def _line(self, text: str) -> Line:
        """Place each glyph of a text along the baseline, with kerning."""
        pieces = _PIECE.findall(text)
        pens = [0.0]
        for piece, following in itertools.pairwise([*pieces, ""]):  # Pairs, for their kerning.
            pens.append(pens[-1] + self._width(piece + following) - self._width(following))
        glyphs = [self._glyph(piece) for piece in pieces]
        bottom = min((glyph.bottom for glyph in glyphs), default=0.0)
        top = max((glyph.top for glyph in glyphs), default=0.0)
        return Line(glyphs, [round(pen, 1) for pen in pens[:-1]], pens[-1], bottom, top)

    def _measure(self, text: str) -> float:
        """Return a text's width. It is measured between two bars, so that spaces count too."""
        measure = text_to_path.get_text_width_height_descent
        return measure(f"|{text}|", self._font, False)[0] - measure("||", self._font, False)[0]

    def _make_glyph(self, piece: str) -> Glyph:
        """Convert a character's outline to an SVG path, under a new name."""
        vertices, codes = text_to_path.get_text_path(self._font, piece)
        commands, heights = [], [0.0]
        if len(codes):
            for points, code in Path(vertices, codes).iter_segments(simplify=False):
                if code == Path.CLOSEPOLY:
                    commands.append("Z")
                else:
                    commands.append(_COMMANDS[code] + " ".join(f"{n:.1f}" for n in points))
                    heights += np.asarray(points)[1::2].tolist()
        return Glyph(str(next(_numbers)), "".join(commands), min(heights), max(heights))


def typeset(text: str, font: FontProperties) -> Line:
    """Lay one line of text out in a font, at the size EM."""
    look = font.get_style(), font.get_variant(), font.get_weight(), font.get_stretch()
    return _typeface(tuple(font.get_family()), *look, font.get_file()).line(text)


@cache
def _typeface(
    family: tuple[str, ...], style: str, variant: str, weight: str, stretch: str, file: str | None
) -> Typeface:
    """Return the one Typeface for these font properties."""
    look = {"style": style, "variant": variant, "weight": weight, "stretch": stretch}
    return Typeface(FontProperties(family=list(family), size=EM, fname=file, **look))  # type: ignore[arg-type]
