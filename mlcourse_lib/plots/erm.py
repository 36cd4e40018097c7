"""Figures for lesson 02: fitted curves, linear boundaries and weights."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mlcourse_lib.plots.style import MUTED, PALETTE, TRAIN, TRUTH


def sample_and_truth(ax: Axes, X: np.ndarray, y: np.ndarray, truth: np.ndarray) -> None:
    """Training points on [0, 1], and the true curve from its values at evenly spaced x."""
    ax.set(xlim=(0, 1), ylim=(-2, 2), xlabel="x", ylabel="y")
    ax.plot(np.linspace(0, 1, len(truth)), truth, "--", color=TRUTH, label="truth")
    ax.scatter(X[:, 0], y, s=20, color=TRAIN, lw=0, zorder=3, label="training data")


def level_line(w: np.ndarray, b: float, level: float = 0.0, reach: float = 100) -> np.ndarray:
    """The xs and ys of two far-apart points with w.x + b = level. NaN if w is 0."""
    length = np.hypot(*w)
    if length < 1e-9:
        return np.full((2, 2), np.nan)
    nearest, along = w * (level - b) / length**2, np.array([-w[1], w[0]]) / length
    return np.column_stack([nearest - reach * along, nearest + reach * along])


def weight_bars(ax: Axes, names: Sequence[str], fits: Mapping[str, ArrayLike]) -> None:
    """The weights of several fits, side by side for each feature."""
    places, width = np.arange(len(names)), 0.8 / len(fits)
    for k, (label, weights) in enumerate(fits.items()):
        offset = (k - (len(fits) - 1) / 2) * width
        ax.bar(places + offset, weights, width, color=PALETTE[k], label=label)
    ax.axhline(0, color=MUTED, lw=0.8)
    ax.set_xticks(places, names, rotation=30, ha="right", rotation_mode="anchor")
    ax.set_ylabel("weight")
    ax.legend(loc="upper left", ncols=len(fits))
    ax.margins(y=0.2)
