"""Figures for lesson 04: smoothers, tree partitions and importances."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mlcourse_lib.plots.style import MODEL, PALETTE, TRAIN

CRASH_TIMES = np.linspace(0, 60, 601)[:, None]


def crash_readings(ax: Axes, X: np.ndarray, y: np.ndarray) -> None:
    """The motorcycle readings, on labelled axes."""
    ax.scatter(X[:, 0], y, s=12, color=TRAIN, lw=0)
    ax.set(xlim=(0, 60), ylim=(-150, 90), xlabel="time (ms)", ylabel="acceleration (g)")


def crash_fits(
    axes: Sequence[Axes],
    X: np.ndarray,
    y: np.ndarray,
    fits: Mapping[str, Callable[[np.ndarray], ArrayLike]],
) -> None:
    """A titled panel for each function from times (m by 1) to predicted accelerations."""
    for ax, (title, predict) in zip(axes, fits.items(), strict=True):
        crash_readings(ax, X, y)
        ax.plot(CRASH_TIMES, predict(CRASH_TIMES), color=MODEL, lw=1.5)
        ax.set_title(title)
        ax.label_outer()


def ranked_bars(
    ax: Axes,
    names: Sequence[str],
    values: np.ndarray,
    mark: str = "",
    errors: np.ndarray | None = None,
) -> None:
    """Horizontal bars, longest on top. The one named `mark` has its own colour and a bold name."""
    order = np.argsort(values)
    ranked = [names[j] for j in order]
    colours = [MODEL if name == mark else PALETTE[0] for name in ranked]
    ax.barh(ranked, values[order], color=colours, xerr=None if errors is None else errors[order])
    for label in ax.get_yticklabels():
        if label.get_text() == mark:
            label.set(color=MODEL, fontweight="bold")
