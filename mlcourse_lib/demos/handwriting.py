"""Turns pen strokes into a picture like MNIST's. A stroke is a list of (x, y), with y downwards."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw
from scipy.ndimage import center_of_mass, distance_transform_edt

SIDE = 28
BOX = 20  # MNIST scales each digit to fit a square of this many pixels,
MIDDLE = 14  # and then moves its centre of mass to this row and column.
PEN_WIDTH = 2.6
FINENESS = 5

Strokes = Sequence[Sequence[tuple[float, float]] | np.ndarray]


def rasterise(strokes: Strokes) -> np.ndarray:
    """The strokes where they lie on a 28 by 28 pad, from 0 (paper) to 1 (ink)."""
    paper = Image.new("1", (SIDE * FINENESS, SIDE * FINENESS), color=1)
    for stroke in strokes:
        path = (FINENESS * np.array([stroke[0], *stroke])).ravel()  # a dot is a line to itself
        ImageDraw.Draw(paper).line(path.tolist(), fill=0)
    blank = np.asarray(paper)
    if blank.all():
        return np.zeros((SIDE, SIDE))
    ink = distance_transform_edt(blank) <= FINENESS * PEN_WIDTH / 2
    return ink.reshape(SIDE, FINENESS, SIDE, FINENESS).mean(axis=(1, 3))


def like_mnist(strokes: Strokes) -> np.ndarray:
    """The strokes scaled and centred as MNIST's digits were.

    The path is scaled before it is inked, so small and large drawings get the same width of pen.
    """
    if not strokes:
        return rasterise(strokes)
    points = np.vstack(strokes)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    scale = (BOX - PEN_WIDTH) / max(np.ptp(points, axis=0).max(), 1.0)
    boxed = [(np.array(stroke) - middle) * scale + SIDE / 2 for stroke in strokes]
    row, column = center_of_mass(rasterise(boxed))
    return rasterise([stroke + (MIDDLE - column, MIDDLE - row) for stroke in boxed])
