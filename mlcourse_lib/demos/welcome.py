"""The demo for lesson 00."""

import numpy as np
from matplotlib.collections import PolyCollection

from mlcourse_lib import plots
from mlcourse_lib.datasets import load_penguins
from mlcourse_lib.demos import LiveFigure
from mlcourse_lib.plots.welcome import BILL, FLIPPER


def rule_by_hand() -> LiveFigure:
    """How many penguins can two thresholds name correctly?"""
    penguins = load_penguins()
    X, y = penguins.columns("bill_length", "flipper_length"), penguins.y
    assert y is not None
    live = LiveFigure(
        "Penguins by bill and flipper length, on three tinted regions, one for each species. "
        "Birds in the wrong region are circled.",
        size=(8, 4.2),
    )
    ax, (left, right), (bottom, top) = live.axes, (30, 62), (168, 235)
    ax.set(xlim=(left, right), ylim=(bottom, top), xlabel=BILL, ylabel=FLIPPER)
    tints = plots.class_colours(np.arange(3), 0.15)
    regions = ax.add_collection(PolyCollection([], facecolors=tints, lw=0, zorder=0))
    plots.scatter_classes(ax, X, y, penguins.class_names)
    ax.legend(loc="upper left")
    (missed,) = ax.plot([], [], "o", color=plots.INK, mfc="none", mew=0.7, ms=8)
    flipper = live.slider("Long flipper (mm)", 170, 230, value=218)
    bill = live.slider("Long bill (mm)", 32.0, 60.0, value=51.0, step=0.5)

    @live.on_update
    def update() -> None:
        f, b = flipper.value, bill.value
        boxes = [(left, b, bottom, f), (b, right, bottom, f), (left, right, f, top)]
        regions.set_verts([[(x0, y0), (x1, y0), (x1, y1), (x0, y1)] for x0, x1, y0, y1 in boxes])
        wrong = np.where(X[:, 1] > f, 2, X[:, 0] > b) != y
        missed.set_data(*X[wrong].T)
        ax.title.set_text(f"{1 - wrong.mean():.1%} correct; the {wrong.sum()} errors are circled")

    return live
