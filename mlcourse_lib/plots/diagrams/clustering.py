"""Diagrams for lesson 06. Their numbers are those of the lesson's worked examples."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Arc, Ellipse
from scipy.stats import norm

from mlcourse_lib.plots.diagrams.drawing import Diagram, tint
from mlcourse_lib.plots.style import INK, MODEL, MUTED, PALETTE, TRAIN, TRUTH, VALIDATION


def distances() -> None:
    """The Euclidean and Manhattan distances between two points, and the angle between them."""
    _, ax = plt.subplots(figsize=(5.6, 3.8))
    ax.plot([1, 0, 5], [2, 0, 5], ":", color=MUTED)
    ax.add_patch(Arc((0, 0), 2.6, 2.6, theta1=45, theta2=63.4, color=INK, lw=2))
    ax.plot([1, 5], [2, 5], color=TRAIN)
    ax.plot([1, 5, 5], [2, 2, 5], "--", color=MODEL)
    ax.plot([1, 5], [2, 5], "o", color=INK, ms=9)
    ax.text(0.9, 2.3, "$x$ = (1, 2)", ha="right", size=12)
    ax.text(5.2, 5, "$x'$ = (5, 5)", size=12)
    ax.text(3, 3.8, "Euclidean: 5", color=TRAIN, ha="right", size=13)
    ax.text(5.2, 3, "Manhattan:\n4 + 3 = 7", color=MODEL, size=13)
    ax.text(1.1, 0.6, "angle: 18°", size=13)
    ax.set(xlim=(-1.2, 7.6), ylim=(-0.2, 5.6), aspect="equal")
    ax.set(xlabel="feature 1", ylabel="feature 2")


def lloyd_steps() -> None:
    """Two rounds of k-means on four numbers, with the inertia after each step."""
    rows = np.array([1, 3, 8, 10])
    steps = [
        ("assign", [1, 3], [0, 1, 1, 1]),
        ("update", [1, 7], [0, 1, 1, 1]),
        ("assign", [1, 7], [0, 0, 1, 1]),
        ("update", [2, 9], [0, 0, 1, 1]),
    ]
    diagram = Diagram(6.8)
    for t, (name, centres, labels) in enumerate(steps):
        y = 5.7 - 1.7 * t
        diagram.text(0.9, y, name)
        diagram.ax.plot([2, 10.2], [y, y], color=MUTED, lw=1)
        for row, label in zip(rows, labels, strict=True):
            diagram.circle(1.7 + 0.8 * row, y, str(row), 0.36, PALETTE[label])
        for k, centre in enumerate(centres):
            diagram.ax.plot(1.7 + 0.8 * centre, y + 0.65, "X", color=PALETTE[k], ms=12)
            x, side = [(1.4, "right"), (2.0, "left")][k]  # each label points away from the other
            diagram.text(x + 0.8 * centre, y + 0.65, f"$c_{k + 1}$ = {centre}", ha=side)
        diagram.text(11.1, y, f"$J$ = {np.sum((rows - np.take(centres, labels)) ** 2)}")


def local_minimum() -> None:
    """Two clusterings of a rectangle's corners. k-means stops at either."""
    corners = np.array([[0, 0], [0, 2], [6, 0], [6, 2]])
    cases = {"local minimum": np.array([0, 1, 0, 1]), "global minimum": np.array([0, 0, 1, 1])}
    diagram = Diagram(3.9)
    for left, (name, labels) in zip((0.9, 6.9), cases.items(), strict=True):
        inertia = 0.0
        for k in (0, 1):
            rows = corners[labels == k]
            inertia += np.sum((rows - rows.mean(axis=0)) ** 2)
            places = 0.7 * rows + [left, 1.2]
            diagram.ax.plot(*places.T, "o:", color=PALETTE[k], ms=11)
            diagram.ax.plot(*places.mean(axis=0), "X", color=PALETTE[k], mec=INK, ms=14)
        diagram.text(left + 2.1, 3.4, f"{name}: $J$ = {inertia:.0f}")
    diagram.text(6, 0.35, "● row     ✖ centre     The rectangle is 6 by 2.", fontsize=12)


def mixture_density() -> None:
    """Two weighted normal densities and their sum."""
    x = np.linspace(-1.5, 7.5, 300)
    first, second = 0.6 * norm.pdf(x, 2), 0.4 * norm.pdf(x, 4)
    _, ax = plt.subplots(figsize=(6, 3.2))
    ax.plot(x, first + second, color=INK, label="mixture $p(x)$: their sum")
    ax.plot(x, first, "--", color=TRAIN, label=r"$0.6\,\mathcal{N}(x;\,2, 1)$")
    ax.plot(x, second, "-.", color=VALIDATION, label=r"$0.4\,\mathcal{N}(x;\,4, 1)$")
    ax.set(xlabel="$x$", ylabel="density", ylim=(0, 0.38))
    ax.legend(loc="upper right", fontsize=11)


def em_cycle() -> None:
    """The two steps of expectation-maximisation, and what each one computes."""
    diagram = Diagram(4.4)
    diagram.box(2.2, 2.2, "parameters\n" + r"$\pi_k,\ \mu_k,\ \sigma_k^2$", (3.6, 1.5))
    diagram.box(9.8, 2.2, "responsibilities\n$r_{ik}$", (3.6, 1.5), VALIDATION)
    diagram.arrow((4.1, 2.6), (7.9, 2.6), curve=-0.25)
    diagram.arrow((7.9, 1.8), (4.1, 1.8), curve=-0.25)
    diagram.text(6, 3.7, "E step: share each row among the components")
    diagram.text(6, 0.7, "M step: refit each component to its shares")


def linkages() -> None:
    """What single, complete and Ward linkage measure between the same two clusters."""
    first = np.array([[-1.3, 0.9], [-0.5, 0.5], [-1.1, 0.2]])
    second = np.array([[0.4, -0.3], [1.2, -0.2], [1.1, -1.0]])
    cases = {
        "single:\nthe closest rows": (first[1], second[0]),
        "complete:\nthe farthest rows": (first[0], second[2]),
        "Ward: the means\nand the sizes": (first.mean(axis=0), second.mean(axis=0)),
    }
    diagram = Diagram(4.6)
    for x, (name, ends) in zip((2, 6, 10), cases.items(), strict=True):
        middle = np.array([x, 3])
        for rows, colour in ((first + middle, TRAIN), (second + middle, VALIDATION)):
            diagram.ax.add_patch(Ellipse(rows.mean(axis=0), 1.6, 1.6, fc=tint(colour)))
            diagram.ax.plot(*rows.T, "o", color=colour, ms=8)
        diagram.ax.plot(*(np.array(ends) + middle).T, color=INK, lw=2)
        diagram.text(x, 0.8, name)


def dendrogram() -> None:
    """The complete-linkage dendrogram of the numbers 0, 1, 3 and 7, with a cut."""
    _, ax = plt.subplots(figsize=(6, 3.2))
    ax.plot([0, 0, 1, 1], [0, 1, 1, 0], [0.5, 0.5, 2, 2], [1, 3, 3, 0], color=TRAIN)
    ax.plot([1.25, 1.25, 3, 3], [3, 7, 7, 0], color=TRAIN)
    ax.axhline(5, color=MODEL, ls="--")
    ax.text(3.1, 5.2, "a cut: 2 clusters", color=MODEL, size=12)
    ax.set_xticks(range(4), ["0", "1", "3", "7"], size=12)
    ax.set(xlim=(-0.4, 4.6), ylim=(0, 7.5), yticks=[0, 1, 3, 5, 7])
    ax.set(xlabel="the four rows", ylabel="distance at the merge")


def two_triangles() -> None:
    """A graph of two triangles that one edge joins, and the cut through that edge."""
    places = [(1.5, 3.5), (1.5, 0.9), (4.3, 2.2), (7.7, 2.2), (10.5, 3.5), (10.5, 0.9)]
    diagram = Diagram(4.6)
    nodes = [diagram.circle(*at, str(i), colour=PALETTE[i // 3]) for i, at in enumerate(places)]
    for i, j in [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)]:
        diagram.arrow(nodes[i], nodes[j], arrowstyle="-")
    diagram.ax.plot([6, 6], [0.5, 3.6], "--", color=MODEL)
    diagram.text(6, 4, "cut", MODEL)
    diagram.text(4, 0.7, "$f_i$ = 1", TRAIN)
    diagram.text(8, 0.7, "$f_i$ = 0")


def birch_steps() -> None:
    """What BIRCH does with one new row."""
    diagram = Diagram(5.4)
    row = diagram.box(6, 4.7, "read a row, and find a nearby subcluster", (8.6, 0.9))
    test = diagram.box(
        6, 3, "with this row, is its radius within the threshold?", (10, 0.9), VALIDATION
    )
    join = diagram.box(3, 0.9, "add the row to\n$n$, $s$ and $q$", (4, 1.4), TRUTH)
    new = diagram.box(9, 0.9, "start a new\nsubcluster", (4, 1.4), TRUTH)
    for start, end in [(row, test), (test, join), (test, new)]:
        diagram.arrow(start, end)
    diagram.text(3.9, 2.1, "yes")
    diagram.text(8.1, 2.1, "no")
