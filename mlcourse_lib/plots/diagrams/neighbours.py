"""Diagrams for lesson 04: the weights of a local average, and what makes a row near."""

from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Polygon

from mlcourse_lib.plots.diagrams.axes import new_axes
from mlcourse_lib.plots.diagrams.drawing import Diagram, tint
from mlcourse_lib.plots.style import INK, MODEL, MUTED, TRAIN

X, Y, QUERY = np.array([1, 2, 4, 7, 9]), np.array([10, 20, 60, 40, 30]), 5


def one_bin() -> None:
    """The regressogram's prediction in the worked example."""
    ax = _weighted_rows(np.where(X // 4 == QUERY // 4, 1.0, 0.0))
    ax.axvspan(4, 8, color=tint(TRAIN, 0.12), zorder=0)
    ax.text(7, 4, "the bin", ha="center", color=TRAIN)


def three_neighbours() -> None:
    """The prediction of k-NN with k = 3 in the worked example."""
    ax = _weighted_rows(np.where(abs(X - QUERY) <= 3, 1.0, 0.0))
    ax.axvspan(2, 8, color=tint(TRAIN, 0.12), zorder=0)
    ax.text(7, 4, "k = 3", ha="center", color=TRAIN)


def kernel_smoother() -> None:
    """The prediction of the kernel smoother with h = 2 in the worked example."""
    ax, grid = _weighted_rows(np.exp(-((X - QUERY) ** 2) / 8)), np.linspace(0, 10, 100)
    ax.fill_between(grid, 25 * np.exp(-((grid - QUERY) ** 2) / 8), color=tint(TRAIN), zorder=0)
    ax.text(5.1, 4, "kernel, h = 2", color=TRAIN)


def shrinking_share() -> None:
    """A region of side 1/3 in a line, a square and a cube."""
    diagram, side = Diagram(5), 0.85
    diagram.grid(0.5, 3.2, [[""] * 3], (side, 0.25), {(0, 0): MODEL})
    for left in (4.3, 8.1):
        diagram.grid(left, 1.6 + 3 * side, [[""] * 3] * 3, (side, side), {(0, 2): MODEL})
    corner, back = np.array([8.1 + 3 * side, 1.6 + 3 * side]), np.array([0.3, 0.22])
    for along, i, k in product([(-side, 0), (0, -side)], range(3), range(3)):  # top and right faces
        start = corner + i * np.array(along) + k * back
        face = [start, start + along, start + along + back, start + back]
        fill = tint(MODEL, 0.35) if i == k == 0 else "white"
        diagram.ax.add_patch(Polygon(face, fc=fill, ec=MUTED))
    for d, x in enumerate([1.8, 5.6, 9.6], start=1):
        diagram.text(x, 0.8, f"d = {d}\n1/{3**d} of the rows")


def skipped_half() -> None:
    """A query whose nearest row is closer than the wall of a k-d tree."""
    ax = new_axes(3, xlim=(-0.5, 10), ylim=(0.3, 5.7), xlabel="$x_1$", ylabel="$x_2$")
    ax.set_aspect("equal")
    ax.axvspan(5, 10, color=tint(MUTED))
    ax.axvline(5, color=INK)
    ax.add_patch(Circle((2, 3), 2, fill=False, ec=MODEL, ls="--"))
    ax.plot([2, 4.3, 0.1, 4.2, 5.8, 7, 8.5, 9], [5, 1, 1, 4.9, 2, 4, 1.3, 3.2], "o", color=TRAIN)
    ax.plot([2, 2, 5], [5, 3, 3], color=MODEL, lw=1)
    ax.plot(2, 3, "X", color=MODEL, ms=10)
    for x, y, words in [(1.4, 2.2, "query"), (1.5, 3.9, "2"), (3.2, 3.15, "3"), (5.2, 5, "wall")]:
        ax.text(x, y, words)
    ax.text(7.5, 5, "skipped")


def _weighted_rows(similarities: np.ndarray) -> Axes:
    """Draw the worked example's rows, each with its weight, and their weighted mean."""
    weights = similarities / similarities.sum()
    ax = new_axes(2.9, xlim=(0, 10), ylim=(0, 75), xticks=range(11), xlabel="x", ylabel="target y")
    ax.set_title("The number above each row is its weight")
    ax.scatter(X, Y, s=25 + 300 * weights, color=TRAIN, zorder=3)
    for x, y, weight in zip(X, Y, weights, strict=True):
        ax.text(x, y + 6, f"{round(weight, 2):g}", ha="center", fontsize=12)
    ax.vlines(QUERY, 0, weights @ Y, color=MODEL, ls=":")
    ax.plot(QUERY, weights @ Y, "D", color=MODEL, ms=9)
    words = f"predict {weights @ Y:.0f} at x = {QUERY}"
    arrow = {"arrowstyle": "-", "color": MODEL}
    ax.annotate(words, (QUERY, weights @ Y), (5.6, 65), color=MODEL, arrowprops=arrow)
    return ax
