"""Figures for lesson 07."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from mlcourse_lib.plots.general import image_grid
from mlcourse_lib.plots.style import INK, MUTED, PALETTE


def digit_rows(ax: Axes, rows: Mapping[str, np.ndarray]) -> None:
    """Labelled rows of equally many flat, square images, with pixels from 0 to 1."""
    images = np.vstack(list(rows.values()))
    image_grid(ax, images, columns=len(images) // len(rows), vmin=0, vmax=1)
    for row, label in enumerate(rows):
        height = 1 - (row + 0.5) / len(rows)
        ax.text(-0.01, height, label, transform=ax.transAxes, ha="right", va="center")


def signed_images(ax: Axes, images: np.ndarray, columns: int = 8) -> None:
    """Flat, square images on one scale: red above zero, blue below."""
    limit = np.abs(images).max()
    image_grid(ax, images, columns, cmap="RdBu_r", vmin=-limit, vmax=limit)


def waveforms(ax: Axes, signals: Mapping[str, np.ndarray], rate: int) -> None:
    """Labelled sounds, one above another, each scaled to the same peak."""
    for row, signal in enumerate(signals.values()):
        seconds = np.arange(len(signal)) / rate
        height = 0.5 * signal / np.abs(signal).max() - row
        ax.plot(seconds, height, lw=0.4, color=PALETTE[row // 2])
    ax.set_yticks(-np.arange(len(signals)), list(signals))
    ax.set(xlabel="time (s)")


def word_pairs(ax: Axes, words: Sequence[str], Z: np.ndarray) -> None:
    """Words at the points Z, with an arrow from the first to the second, third to fourth, etc."""
    ax.scatter(Z[:, 0], Z[:, 1], s=14, color=INK)
    for first, second, start, end in zip(words[::2], words[1::2], Z[::2], Z[1::2], strict=True):
        ax.annotate("", end, start, arrowprops={"arrowstyle": "->", "color": MUTED})
        outwards = np.sign(end[1] - start[1])
        for word, point, side in [(first, start, -outwards), (second, end, outwards)]:
            ax.annotate(
                word, point, (0, 10 * side), textcoords="offset points", ha="center", va="center"
            )
    ax.margins(0.12, 0.12)
    ax.set(xlabel="first component", ylabel="second component")
