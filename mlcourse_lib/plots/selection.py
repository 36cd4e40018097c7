"""Figures for lesson 03: cross-validation."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mlcourse_lib.plots.style import INK, MUTED, TEST, TRAIN, VALIDATION


def progression_axes(ax: Axes) -> None:
    """Predicted against actual progression of diabetes, with the line of perfect predictions."""
    ax.set(xlim=(0, 360), ylim=(0, 360), xlabel="actual progression", ylabel="predicted")
    ax.plot([0, 360], [0, 360], "--", color=MUTED, lw=1)


def held_out_predictions(ax: Axes, actual: np.ndarray, predicted: np.ndarray, name: str) -> None:
    progression_axes(ax)
    ax.scatter(actual, predicted, s=16, color=TEST, lw=0)
    ax.set_title(f"{name}: test MSE {np.mean((actual - predicted) ** 2):,.0f}")


def estimates_by_k(ax: Axes, estimates: Mapping[int, Sequence[float]]) -> None:
    """A column of dots for each K, one dot for each shuffle, with a bar at their mean."""
    for place, values in enumerate(estimates.values()):
        sideways = np.linspace(-0.2, 0.2, len(values) + 2)[1:-1]
        ax.scatter(place + sideways, values, s=22, color=VALIDATION, lw=0, zorder=3)
        ax.hlines(np.mean(values), place - 0.3, place + 0.3, color=INK, lw=1.5)
    ax.set_xticks(range(len(estimates)), [str(k) for k in estimates])
    ax.set(xlabel="number of folds K (a dot is one shuffle, a bar their mean)", ylabel="CV MSE")


def learning_curves(
    ax: Axes, sizes: ArrayLike, training: np.ndarray, validation: np.ndarray, title: str
) -> None:
    """`training` and `validation` hold errors, sizes by folds."""
    ax.plot(sizes, validation.mean(axis=1), "o-", color=VALIDATION, label="validation")
    ax.plot(sizes, training.mean(axis=1), "s--", color=TRAIN, label="training")
    ax.set(title=title, xlabel="training patients", ylabel="MSE")
    ax.legend(loc="upper right")


def confusion(ax: Axes, counts: np.ndarray, names: Sequence[str], title: str) -> None:
    """The counts as a table, true classes down the side, shaded by their share of the row."""
    shares = counts / counts.sum(axis=1, keepdims=True)
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1.1, aspect="auto")
    for (i, j), count in np.ndenumerate(counts):
        colour = "white" if shares[i, j] > 0.6 else INK
        ax.text(j, i, f"{count:,}", ha="center", va="center", color=colour, size=14)
    ax.set_xticks(range(len(names)), names)
    ax.set_yticks(range(len(names)), names)
    ax.set(title=title, xlabel="predicted", ylabel="true")
