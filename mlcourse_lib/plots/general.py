"""Figures that several lessons need."""

from collections.abc import Callable, Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.image import AxesImage
from numpy.typing import ArrayLike

from mlcourse_lib.plots.style import MARKERS, MUTED, PALETTE


def class_colours(labels: ArrayLike, alpha: float = 1.0) -> np.ndarray:
    """RGBA colours for integer labels of any shape. A negative label, for "none", is grey."""
    labels = np.asarray(labels, dtype=int)
    colours = to_rgba_array([*PALETTE, MUTED], alpha)
    return colours[np.where(labels < 0, -1, labels % len(PALETTE))]


def scatter_classes(
    ax: Axes, X: ArrayLike, y: ArrayLike, names: Sequence[str] | None = None, size: float = 22
) -> list[PathCollection]:
    """The first two columns of X, with a colour, marker and legend label for each class.

    Classes come in sorted order, as do `names`. Call `ax.legend()` to show the labels.
    """
    X, y = np.asarray(X), np.asarray(y)
    classes = np.unique(y)
    labels = [str(value) for value in classes] if names is None else names
    looks = cycle(zip(PALETTE, MARKERS, strict=True))
    return [
        ax.scatter(
            X[y == value, 0], X[y == value, 1], size, color=colour, marker=marker, lw=0, label=label
        )
        for (value, label), (colour, marker) in zip(
            zip(classes, labels, strict=True), looks, strict=False
        )
    ]


def grid_points(ax: Axes, resolution: int) -> np.ndarray:
    """The centres of a square grid of cells over the axes, shape (resolution ** 2, 2).

    Values computed from them, reshaped to (resolution, resolution), suit `origin="lower"`.
    """
    centres = (np.arange(resolution) + 0.5) / resolution
    xs, ys = (low + (high - low) * centres for low, high in (ax.get_xlim(), ax.get_ylim()))
    return np.column_stack([np.tile(xs, resolution), np.repeat(ys, resolution)])


def decision_regions(
    ax: Axes,
    predict: Callable[[np.ndarray], ArrayLike],
    classes: ArrayLike | None = None,
    resolution: int = 200,
) -> AxesImage:
    """Tint the axes, within their present limits, by the class that `predict` gives each point.

    Pass the training labels as `classes`, so that the tints match `scatter_classes` even when
    some class is never predicted.
    """
    predicted = np.asarray(predict(grid_points(ax, resolution)))
    known = np.unique(predicted if classes is None else classes)
    indices = np.searchsorted(known, predicted).reshape(resolution, resolution)
    return ax.imshow(
        class_colours(indices, alpha=0.22),
        extent=(*ax.get_xlim(), *ax.get_ylim()),
        origin="lower",
        aspect=ax.get_aspect(),
        interpolation="nearest",
    )


def tile_images(images: ArrayLike, columns: int = 10) -> np.ndarray:
    """One picture of many, row by row, with NaN between them. Flat images are taken as square."""
    images = np.asarray(images, dtype=float)
    if images.ndim == 2:
        side = round(images.shape[1] ** 0.5)
        images = images.reshape(len(images), side, side)
    columns = min(columns, len(images))
    padded = np.pad(images, [(0, -len(images) % columns), (0, 1), (0, 1)], constant_values=np.nan)
    _, height, width = padded.shape
    sheet = padded.reshape(-1, columns, height, width).swapaxes(1, 2)
    return sheet.reshape(-1, columns * width)[:-1, :-1]


def image_grid(
    ax: Axes,
    images: ArrayLike,
    columns: int = 10,
    cmap: str = "gray_r",
    vmin: float | None = None,
    vmax: float | None = None,
) -> AxesImage:
    """Small images side by side, on one colour scale."""
    ax.set_axis_off()
    sheet = tile_images(images, columns)
    return ax.imshow(sheet, cmap=cmap, vmin=vmin, vmax=vmax, interpolation="nearest")
