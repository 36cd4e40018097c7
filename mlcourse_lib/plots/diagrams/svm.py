"""Diagrams for lesson 02's support vector machine."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from mlcourse_lib.plots.diagrams.axes import new_axes
from mlcourse_lib.plots.diagrams.drawing import Point, tint
from mlcourse_lib.plots.style import INK, MODEL, MUTED, TRAIN, TRUTH, VALIDATION

# The maximum-margin boundary of these rows is x1 + x2 = 5, with its edges at 4 and 6.
NEGATIVE = [(1, 3), (3, 1), (0.6, 1.8), (1.7, 1.1), (1, 0.6)]
POSITIVE = [(3.4, 2.6), (4.6, 2.9), (3.6, 3.8), (5.3, 2.1), (5, 3.9)]


def labelled_points(ax: Axes, negative: Sequence[Point], positive: Sequence[Point]) -> None:
    """Draw class -1 as circles and class +1 as triangles."""
    ax.plot(*np.transpose(negative), "o", color=TRAIN, ms=9, label="class −1", zorder=3)
    ax.plot(*np.transpose(positive), "^", color=VALIDATION, ms=10, label="class +1", zorder=3)


def two_separating_lines() -> None:
    """A boundary that passes close to the rows, beside one that stays far from them."""
    near, far = plt.subplots(1, 2, figsize=(6, 2.5))[1]
    for ax, title, ends in [
        (near, "Close to two rows", (3.2, 3.2)),
        (far, "Far from all", (5, 0.5)),
    ]:
        labelled_points(ax, NEGATIVE, POSITIVE)
        ax.plot(ends, (0, 4.5), color=MODEL)
        ax.set(title=title, xlim=(0, 6), ylim=(0, 4.5), xticks=[], yticks=[], aspect="equal")


def distance_to_boundary() -> None:
    """The distance from the row (4, 2) to the line 3 x1 + 4 x2 = 10."""
    ax = new_axes(3.8, xlim=(-0.3, 6), ylim=(-0.6, 3.3), xlabel="$x_1$", ylabel="$x_2$")
    ax.set(aspect="equal", title="score $= 3x_1 + 4x_2 - 10$")
    ax.plot([-2, 6], [4, -2], color=MODEL)
    ax.text(0, 0.5, "boundary:\nscore 0", color=MODEL)
    ax.plot([2.8, 3.4, 4], [0.4, 1.2, 2], "o--", color=INK, lw=1.2)
    ax.text(4.15, 2, "x = (4, 2)\nscore 10", va="center")
    ax.text(3.55, 1.1, "1 from the boundary:\nscore 5", va="center")
    ax.annotate("", (1.4, 2.7), (0.8, 1.9), arrowprops={"arrowstyle": "-|>", "color": TRUTH})
    ax.text(1.5, 2.75, "direction of w = (3, 4)", color=TRUTH)


def margin_band() -> None:
    """The maximum-margin boundary, the edges of its band, and the band's width."""
    ax = _band()
    ax.annotate("", (4.25, -0.25), (5.25, 0.75), arrowprops={"arrowstyle": "<->"})
    ax.text(5.4, 0.8, "width 2 / ‖w‖")
    ax.legend(loc="upper right", fontsize=11)


def three_kinds_of_row() -> None:
    """Rows outside the band, on its edge, and inside it or beyond, each with its alpha."""
    ax = _band()
    labelled_points(ax, [(4.6, 0.9)], [(2.3, 3.1)])
    support = [*NEGATIVE[:2], POSITIVE[0], (4.6, 0.9), (2.3, 3.1)]
    ax.plot(*np.transpose(support), "o", ms=18, mfc="none", color=INK)
    for words, row, place in [
        ("outside: α = 0", (5, 3.9), (5.7, 4.1)),
        ("on the edge:\nα from 0 to 1", (3.4, 2.6), (5.7, 2.3)),
        ("wrong side: α = 1", (4.6, 0.9), (5.7, 1)),
        ("inside: α = 1", (2.3, 3.1), (2.6, 4.2)),
    ]:
        line = {"arrowstyle": "-", "color": MUTED, "shrinkB": 9}
        ax.annotate(words, row, place, arrowprops=line)


def narrow_or_wide() -> None:
    """The worked example in one feature, with a band that obeys every row and one that does not."""
    narrow, wide = plt.subplots(2, figsize=(6, 2.7), sharex=True)[1]
    for ax, title, low, high in [
        (narrow, "w = 2: a narrow band, and no mistake", 4, 5),
        (wide, "w = 0.5: a wide band, and one mistake", 1, 5),
    ]:
        ax.axvspan(low, high, color=tint(MODEL))
        ax.axvline((low + high) / 2, color=MODEL)
        labelled_points(ax, [(0, 0), (1, 0), (4, 0)], [(5, 0), (8, 0)])
        ax.set(title=title, yticks=[], xticks=range(9))
        ax.spines["left"].set_visible(False)
    wide.set_xlabel("x (circles are class −1, and triangles class +1)")


def _band() -> Axes:
    """The rows, with the boundary and the two edges of the band labelled by their scores."""
    ax = new_axes(4, xlim=(0, 8.4), ylim=(-0.6, 4.6), aspect="equal", yticks=[])
    x = np.array([-1, 8])
    ax.fill_between(x, 4 - x, 6 - x, color=tint(MODEL, 0.12))
    for total, style in [(4, "--"), (5, "-"), (6, "--")]:
        ax.plot(x, total - x, style, color=MODEL, lw=1.5)
    ax.set_xticks([3.3, 4.6, 5.6, 6.6], ["score:", "−1", "0", "+1"], fontsize=12)
    ax.tick_params(length=0)
    labelled_points(ax, NEGATIVE, POSITIVE)
    return ax
