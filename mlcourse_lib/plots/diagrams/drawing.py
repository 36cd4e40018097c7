"""Boxes, arrows and grids of numbers, at a size that stays legible on a phone and on a slide."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import to_hex, to_rgb
from matplotlib.patches import Circle, FancyArrowPatch, FancyBboxPatch, Patch, Rectangle
from matplotlib.text import Text

from mlcourse_lib.plots.style import INK, MUTED, TRAIN

WIDTH = 12
INCHES_PER_UNIT = 0.5
FONT_SIZE = 13

Point = tuple[float, float]


def tint(colour: str, strength: float = 0.18) -> str:
    """A pale version of a colour, on which text stays readable."""
    return to_hex(tuple(1 - strength * (1 - np.array(to_rgb(colour)))))


class Diagram:
    """A figure that is 12 units wide and `height` units high, with (0, 0) at its bottom left.

    About five letters fit in one unit. For other shapes, draw on the matplotlib axes `ax`.
    """

    def __init__(self, height: float) -> None:
        size = (WIDTH * INCHES_PER_UNIT, height * INCHES_PER_UNIT)
        figure = plt.figure(figsize=size, layout="constrained")
        figure.set_layout_engine("none")  # Unlike layout="none", this outlasts a `savefig`.
        self.ax = figure.add_axes((0, 0, 1, 1))
        self.ax.set(xlim=(0, WIDTH), ylim=(0, height))
        self.ax.set_axis_off()

    def text(self, x: float, y: float, words: str, colour: str = INK, **style: Any) -> Text:
        """Write text centred on (x, y). It may hold $maths$."""
        style = {"ha": "center", "va": "center", "fontsize": FONT_SIZE, "zorder": 5, **style}
        return self.ax.text(x, y, words, color=colour, **style)

    def box(
        self, x: float, y: float, words: str, size: Point = (2.2, 0.9), colour: str = TRAIN
    ) -> Patch:
        """Draw a labelled box centred on (x, y)."""
        corner = (x - size[0] / 2, y - size[1] / 2)
        shape = FancyBboxPatch(corner, *size, boxstyle="round,pad=0,rounding_size=0.12")
        return self._add(shape, (x, y), words, colour)

    def circle(
        self, x: float, y: float, words: str = "", radius: float = 0.42, colour: str = TRAIN
    ) -> Patch:
        """Draw a labelled circle centred on (x, y)."""
        return self._add(Circle((x, y), radius), (x, y), words, colour)

    def arrow(
        self,
        start: Patch | Point,
        end: Patch | Point,
        colour: str = INK,
        curve: float = 0.0,
        **style: Any,
    ) -> None:
        """Join two shapes or points. `arrowstyle="-"` draws a line with no head."""
        style = {"arrowstyle": "-|>", "mutation_scale": 14, "linewidth": 1.4, **style}
        arrow = FancyArrowPatch(
            self._centre(start),
            self._centre(end),
            patchA=start if isinstance(start, Patch) else None,
            patchB=end if isinstance(end, Patch) else None,
            connectionstyle=f"arc3,rad={curve}",
            color=colour,
            **style,
        )
        self.ax.add_patch(arrow)

    def grid(
        self,
        left: float,
        top: float,
        rows: Sequence[Sequence[object]] | np.ndarray,
        size: Point = (0.7, 0.7),
        colours: Mapping[tuple[int, int], str] | None = None,
    ) -> None:
        """Draw a table of values in cells of `size`. `colours` marks cells by (row, column)."""
        width, height = size
        for i, row in enumerate(rows):
            for j, value in enumerate(row):
                x, y = left + j * width, top - (i + 1) * height
                fill = tint(colours[i, j], 0.35) if colours and (i, j) in colours else "white"
                self.ax.add_patch(Rectangle((x, y), width, height, fc=fill, ec=MUTED))
                self.text(x + width / 2, y + height / 2, str(value).replace("-", "−"))

    def _add(self, shape: Patch, centre: Point, words: str, colour: str) -> Patch:
        shape.set(facecolor=tint(colour), edgecolor=colour, linewidth=1.5, zorder=3)
        self.ax.add_patch(shape)
        self.text(*centre, words)
        return shape

    def _centre(self, place: Patch | Point) -> Point:
        if not isinstance(place, Patch):
            return place
        extent = place.get_window_extent().transformed(self.ax.transData.inverted())
        return (extent.x0 + extent.x1) / 2, (extent.y0 + extent.y1) / 2
