"""What a mouse or a finger does to a figure, in data coordinates."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from matplotlib.axes import Axes

GRAB_INCHES = 0.16
EDGE_INCHES = 0.08


@dataclass(frozen=True)
class Pointer:
    """A press, a move while pressed, or a release. The position stays within the axes."""

    kind: Literal["down", "move", "up"]
    x: float
    y: float
    shift: bool = False


class Points:
    """Points that the reader drags, and perhaps adds to. `xy` is n by 2; added points come last."""

    def __init__(self, ax: Axes, xy: np.ndarray, add: bool) -> None:
        self._ax, self._start, self._add = ax, xy, add
        self.reset()

    def reset(self) -> None:
        """Put the points back where they started, and drop any that were added."""
        self.xy = self._start.copy()
        self._held: int | None = None

    def handle(self, pointer: Pointer) -> None:
        """Pick up or add a point on a press, and drag the held point on a move."""
        position = self._inside((pointer.x, pointer.y))
        if pointer.kind == "down":
            self._held = self._nearest((pointer.x, pointer.y))
            if self._held is None and self._add:
                self._held = len(self.xy)
                self.xy = np.vstack([self.xy, position])
        elif pointer.kind == "move" and self._held is not None:
            self.xy[self._held] = position

    def on_figure(self) -> list[list[float]]:
        """Return each point's position in fractions of the figure, for the keyboard."""
        to_figure = self._ax.transData - self._ax.figure.transFigure
        return np.nan_to_num(to_figure.transform(self.xy)).round(4).tolist()

    def _inside(self, position: tuple[float, float]) -> tuple[float, float]:
        """Return the nearest position at which a marker is not cut by the axes' edge."""
        pixels = self._ax.transData.transform(position)
        room = self._ax.bbox.padded(-EDGE_INCHES * self._ax.figure.dpi)
        if room.contains(*pixels):
            return position
        x, y = self._ax.transData.inverted().transform(np.clip(pixels, room.min, room.max))
        return float(x), float(y)

    def _nearest(self, position: tuple[float, float]) -> int | None:
        """Return the index of the nearest point, or None if a press here adds a point."""
        if len(self.xy) == 0:
            return None
        to_inches = (self._ax.transData - self._ax.figure.dpi_scale_trans).transform
        distances = np.linalg.norm(to_inches(self.xy) - to_inches(position), axis=1)
        return None if self._add and distances.min() > GRAB_INCHES else int(distances.argmin())


class Sketch:
    """A picture that the reader draws: `pixels` runs from 0 (paper) to 1 (ink). Shift rubs out."""

    def __init__(self, pixels: np.ndarray, brush: float) -> None:
        self.pixels, self._brush = pixels, brush
        self._last = np.zeros(2)

    def clear(self) -> None:
        """Erase the whole picture."""
        self.pixels = np.zeros_like(self.pixels)

    def handle(self, pointer: Pointer) -> None:
        """Draw a stroke from the last position to this one, or erase it if Shift is held."""
        end = np.array([pointer.x, pointer.y])
        start = end if pointer.kind == "down" else self._last
        self._last = end
        rows, columns = np.indices(self.pixels.shape)
        offsets, stroke = np.dstack([columns, rows]) - start, end - start
        along = np.clip(offsets @ stroke / max(stroke @ stroke, 1e-12), 0, 1)
        distances = np.linalg.norm(offsets - along[..., None] * stroke, axis=-1)
        ink = np.clip(self._brush + 0.5 - distances, 0, 1)
        self.pixels = (
            np.minimum(self.pixels, 1 - ink) if pointer.shift else np.maximum(self.pixels, ink)
        )
