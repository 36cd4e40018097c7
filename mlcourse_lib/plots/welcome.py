"""Still figures for lesson 00. X holds bill and flipper lengths."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlcourse_lib.plots.general import scatter_classes
from mlcourse_lib.plots.style import INK, MODEL, MUTED, TEST

BILL, FLIPPER = "bill length (mm)", "flipper length (mm)"


def penguins(
    ax: Axes, X: np.ndarray, y: np.ndarray, names: Sequence[str], stranger: tuple[float, float]
) -> None:
    scatter_classes(ax, X, y, names)
    ax.plot(*stranger, "*", color=INK, mec="white", ms=20, label="your penguin")
    ax.set(xlabel=BILL, ylabel=FLIPPER)
    ax.legend(loc="upper left")


def experience(ax: Axes, sizes: Sequence[int], accuracies: Sequence[float]) -> None:
    """Accuracy against the number of stored birds."""
    label = "nearest neighbour, averaged over\nrandom choices of the stored birds"
    ax.plot(sizes, 100 * np.array(accuracies), "o-", color=TEST, label=label)
    ax.set(xscale="log", xlabel="birds stored (logarithmic scale)")
    ax.set(ylim=(0, 100), ylabel="accuracy on other birds (%)")
    ax.set_xticks(sizes, map(str, sizes))
    ax.legend(loc="lower right")


def three_kinds(axes: Sequence[Axes], X: np.ndarray, y: np.ndarray, mass: np.ndarray) -> None:
    regression, classification, clustering = axes
    trend = np.polynomial.Polynomial.fit(X[:, 1], mass, 1)
    regression.scatter(X[:, 1], mass, s=10, color=MUTED, lw=0)
    regression.plot(*trend.linspace(), color=MODEL)
    regression.set(title="Regression: how heavy?", xlabel=FLIPPER, ylabel="body mass (g)")
    scatter_classes(classification, X, y)
    classification.set(title="Classification: which species?", xlabel=BILL, ylabel=FLIPPER)
    clustering.scatter(X[:, 0], X[:, 1], s=10, color=MUTED, lw=0)
    clustering.set(title="Clustering: are there groups?", xlabel=BILL, ylabel=FLIPPER)
