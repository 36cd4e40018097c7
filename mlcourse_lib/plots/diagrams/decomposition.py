"""Diagrams for lesson 07. Their numbers are those of the lesson's worked examples."""

from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from mlcourse_lib.plots.diagrams.drawing import Diagram
from mlcourse_lib.plots.style import INK, MODEL, MUTED, TRAIN, TRUTH, VALIDATION

CENTRED_ROWS = ((3, 2), (1, 0), (-1, -2), (-3, 0))


def _example_plane() -> Axes:
    """Draw the four centred rows of the worked example, and return the axes."""
    _, ax = plt.subplots(figsize=(5.6, 3.7))
    ax.axhline(0, color=MUTED, lw=0.6)
    ax.axvline(0, color=MUTED, lw=0.6)
    ax.plot(*np.transpose(CENTRED_ROWS), "o", color=TRAIN, ms=9, zorder=4)
    ax.set(xlim=(-4.6, 4.6), ylim=(-2.8, 3), aspect="equal")
    ax.set(xlabel="feature 1 (centred)", ylabel="feature 2 (centred)")
    return ax


def _arrow(ax: Axes, start: tuple[float, float], end: tuple[float, float], colour: str) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", end, start, arrowprops=style, zorder=6)


def covariance_signs() -> None:
    """The sign of the product of two centred features, in each quarter of the plane."""
    ax = _example_plane()
    for x, y in [(2.2, 1), (-2.2, 1), (-2.6, -1.1), (2.2, -1.1)]:
        sign, colour = ("positive", TRUTH) if x * y > 0 else ("negative", MODEL)
        ax.text(x, y, f"product is {sign}", color=colour, ha="center", size=12)
    for x, y in CENTRED_ROWS:
        ax.text(x, y + 0.25, f"({x}, {y})".replace("-", "−"), ha="center", size=12)


def projection() -> None:
    """The four rows projected onto a line, with the right-angled triangle of one row."""
    ax, v = _example_plane(), np.array([0.8, 0.6])
    ax.plot(*np.outer(v, [-6, 6]), color=MUTED, lw=1)
    for row in CENTRED_ROWS:
        foot = (row @ v) * v
        ax.plot(*np.transpose([row, foot]), ":", color=INK, lw=1.5)
        ax.plot(*foot, "s", color=MODEL, ms=6, zorder=5)
    ax.plot([0, -3], [0, 0], color=TRAIN)
    ax.plot(*np.outer(v, [0, -2.4]), color=MODEL)
    _arrow(ax, (0, 0), (0.8, 0.6), INK)
    ax.text(0.25, 0.6, "$v$", size=14)
    ax.text(-1.6, 0.2, "length 3", color=TRAIN, ha="center", size=12)
    ax.text(-0.75, -1.1, "kept: 2.4", color=MODEL, size=12)
    ax.text(-2.6, -1, "lost: 1.8", ha="right", size=12)


def principal_directions() -> None:
    """The two principal components of the four rows, each one standard deviation long."""
    ax = _example_plane()
    first, second = np.sqrt(6 / 5), np.sqrt(1 / 5)
    _arrow(ax, (0, 0), (2 * first, first), MODEL)
    _arrow(ax, (0, 0), (-second, 2 * second), TRUTH)
    ax.text(2.1, 0.55, "$v_1$: variance 6", color=MODEL, size=12)
    ax.text(-0.3, 1.1, "$v_2$: variance 1", color=TRUTH, ha="right", size=12)


def svd_shapes() -> None:
    """The shapes of the three factors of a table with more rows than columns."""
    diagram = Diagram(5)
    factors = [
        (1.4, 3.4, "$X$\n$n × d$", "data"),
        (4.6, 3.4, "$U$\n$n × d$", "unit\ncolumns"),
        (7.4, 2, "$S$\n$d × d$", "diagonal"),
        (10.2, 2, "$V^\\top$\n$d × d$", "a component\nin each row"),
    ]
    for (x, height, name, meaning), colour in zip(
        factors, (TRAIN, MUTED, VALIDATION, MODEL), strict=True
    ):
        diagram.box(x, 3.1, name, (2, height), colour)
        diagram.text(x, 0.7, meaning)
    for x, sign in [(3, "="), (6, "×"), (8.8, "×")]:
        diagram.text(x, 3.1, sign, fontsize=16)


def compress_and_reconstruct() -> None:
    """A row goes to k scores and back, with the length of each vector."""
    diagram = Diagram(4.2)
    row = diagram.box(1.2, 2.1, "row $x$\n\n$d$\nnumbers", (2.1, 3.8))
    scores = diagram.box(6, 2.1, "scores $z$\n$k$ numbers", (2.4, 1.4), MODEL)
    rebuilt = diagram.box(10.8, 2.1, "$\\hat x$\n\n$d$\nnumbers", (2.1, 3.8))
    diagram.arrow(row, scores)
    diagram.arrow(scores, rebuilt)
    diagram.text(3.5, 2.7, "compress")
    diagram.text(3.5, 1.5, r"$P\,(x - \bar x)$")
    diagram.text(8.5, 2.7, "reconstruct")
    diagram.text(8.5, 1.5, r"$\bar x + P^\top z$")


def regression_pipeline() -> None:
    """The three steps of principal component regression."""
    diagram = Diagram(2.9)
    names = ["standardise\n$d$ features", "PCA: keep\n$k$ scores", "least squares\non the scores"]
    boxes = [diagram.box(2 + 4 * i, 1.9, name, (3.1, 1.5)) for i, name in enumerate(names)]
    for start, end in pairwise(boxes):
        diagram.arrow(start, end)
    diagram.text(4, 0.5, "these steps do not use $y$")
    diagram.text(10, 0.5, "this step uses $y$")


def mixing() -> None:
    """Two sources reach two microphones, each along an arrow with its volume."""
    diagram = Diagram(4.4)
    heights = (3.4, 1)
    sources = [
        diagram.box(1.7, y, f"voice {j}\n$s_{j}$ = {value}", (2.8, 1.4), TRUTH)
        for j, y, value in zip((1, 2), heights, ("2", "−1"), strict=True)
    ]
    microphones = [
        diagram.box(10.1, y, f"microphone {j}\n$x_{j}$ = {value}", (3.2, 1.4))
        for j, y, value in zip((1, 2), heights, (1.3, 0.2), strict=True)
    ]
    for source in sources:
        for microphone in microphones:
            diagram.arrow(source, microphone)
    for y, volume in [(3.4, 1), (2.6, 0.7), (1.8, 0.6), (1, 1)]:
        diagram.text(7.3, y, f"× {volume}", fontsize=12, bbox={"fc": "white", "lw": 0, "pad": 2})


def analogy() -> None:
    """The arrow from one word to another, repeated from a third word."""
    _, ax = plt.subplots(figsize=(5.6, 3.2))
    places = {"man": (1, 1), "king": (5, 2), "woman": (2, 3), "queen?": (6, 4)}
    for word, (x, y) in places.items():
        ax.plot(x, y, "o", color=TRAIN, ms=8)
        ax.text(x, y + (0.35 if y > 2 else -0.55), f"{word} ({x}, {y})", ha="center", size=12)
    _arrow(ax, places["man"], places["king"], MODEL)
    _arrow(ax, places["woman"], places["queen?"], MODEL)
    ax.text(3.6, 2.45, "the same arrow, (4, 1)", color=MODEL, ha="center", size=12)
    ax.set(xlim=(-0.2, 7.4), ylim=(0, 4.9), xlabel="coordinate 1", ylabel="coordinate 2")
