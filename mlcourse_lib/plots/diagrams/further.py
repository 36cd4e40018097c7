"""Diagrams for lesson 08. Their numbers are those of the lesson's worked examples."""

from itertools import combinations, pairwise

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Circle
from scipy.stats import norm

from mlcourse_lib.plots.diagrams.drawing import Diagram
from mlcourse_lib.plots.style import INK, MODEL, MUTED, TRAIN, TRUTH, VALIDATION


def sum_of_bumps() -> None:
    """The kernel density estimate of three values, with the share that each value adds."""
    values, x = np.array([1, 2, 4]), np.linspace(-2.5, 7.5, 300)
    bumps = norm.pdf(x[:, None], values) / 3
    _, ax = plt.subplots(figsize=(6, 3.2))
    ax.plot(x, bumps.sum(axis=1), color=MODEL, label="estimate: their sum")
    ax.plot(x, bumps, "--", color=TRAIN, lw=1.2)[0].set_label("one curve per value, ÷ 3")
    ax.plot(values, [0, 0, 0], "o", color=INK, ms=9, clip_on=False, label="values 1, 2 and 4")
    ax.set(xlabel="$x$", ylabel="density", ylim=(0, 0.33))
    ax.legend(loc="upper right", fontsize=11)


def neighbour_radii() -> None:
    """The circles that reach the second nearest neighbour of a typical row and of an outlier."""
    rows = np.array([[2.4, 3], [3, 3.3], [2.2, 2.2], [1.4, 3.4], [3.6, 2.2], [2.4, 4.2]])
    rows = np.vstack([rows, [[1.1, 2.3], [5.9, 2.6], [6.1, 3.9], [4.5, 3.2], [8.3, 3.3]]])
    diagram = Diagram(6.2)
    diagram.ax.plot(*rows.T, "o", color=INK, ms=7)
    for row, colour in ((rows[0], TRAIN), (rows[-1], MODEL)):
        radius = np.sort(np.linalg.norm(rows - row, axis=1))[2]
        diagram.ax.add_patch(Circle(row, radius, fc="none", ec=colour, lw=2))
        diagram.ax.plot(*row, "o", color=colour, ms=11)
    diagram.text(2.6, 0.35, "typical row: small radius", TRAIN)
    diagram.text(8.3, 0.35, "outlier: large radius", MODEL)


def last_segment() -> None:
    """A series split into its last segment and everything before that segment."""
    values = np.array([2.6, 3.0, 2.5, 4.1, 4.5, 4.2, 4.4, 3.1, 2.7, 3.2, 2.8])
    times = np.arange(1, 12)
    diagram = Diagram(5)
    diagram.ax.plot(times, values, "o", color=TRAIN, ms=8)
    for segment in np.split(np.arange(11), [3, 7]):
        ends = times[segment[[0, -1]]] + [-0.4, 0.4]
        diagram.ax.plot(ends, [values[segment].mean()] * 2, color=MODEL)
    diagram.ax.plot([7.5, 7.5], [1.7, 4.8], ":", color=INK)
    for time, name in [(1, "1"), (7, "$s$"), (8, "$s + 1$"), (11, "$t$")]:
        diagram.text(time + (0.15 if time == 8 else 0), 2, name)
    diagram.box(4, 0.9, "the best cuts of the first $s$ values\ncost $J(s)$", (6.8, 1.4))
    diagram.box(9.6, 0.9, "the last segment\nits error + $\\lambda$", (4, 1.4), VALIDATION)


def itemset_lattice() -> None:
    """All itemsets of four items, coloured by what Apriori does with each."""
    baskets = [set(basket) for basket in ("BM", "BME", "BE", "BM", "EJ")]

    def count(items: tuple[str, ...]) -> int:
        return sum(basket >= set(items) for basket in baskets)

    diagram, boxes = Diagram(7), {}
    for size in range(1, 5):
        level = list(combinations("BMEJ", size))
        for place, items in enumerate(level):
            subsets = list(combinations(items, size - 1))
            name, colour = "".join(items), MUTED
            if all(count(subset) >= 2 for subset in subsets):
                name, colour = f"{name}: {count(items)}", TRUTH if count(items) >= 2 else MODEL
            x = 12 * (place + 0.5) / len(level)
            boxes[items] = diagram.box(x, 7.9 - 1.5 * size, name, (1.6, 0.75), colour)
            for subset in filter(None, subsets):
                diagram.arrow(boxes[subset], boxes[items], MUTED, arrowstyle="-", linewidth=0.7)
    for x, name, colour in [
        (2, "frequent", TRUTH),
        (6, "not frequent", MODEL),
        (10, "never counted", MUTED),
    ]:
        diagram.box(x, 0.5, name, (3.2, 0.75), colour)


def factorisation() -> None:
    """A table of ratings with missing entries, as the product of two small tables."""
    diagram, size = Diagram(4.2), (0.75, 0.75)
    ratings: list[list[object]] = [[1, "?", 0, -1], [2, "?", 1, "?"], ["?", -2, 2, 2]]
    diagram.grid(0.6, 3.5, ratings, size, {(1, 1): MODEL})
    diagram.grid(5.2, 3.5, [[1, 0], [2, 1], [0, 2]], size, {(1, 0): MODEL, (1, 1): MODEL})
    diagram.grid(8.3, 3.1, [[1, 2, 0, -1], [0, -1, 1, 1]], size, {(0, 1): MODEL, (1, 1): MODEL})
    diagram.text(4.4, 2.35, "≈", fontsize=16)
    diagram.text(7.5, 2.35, "×", fontsize=16)
    for x, name, meaning in [
        (2.1, "$R$", "viewers by films"),
        (5.95, "$U$", "a row for\neach viewer"),
        (9.8, r"$V^\top$", "a column for\neach film"),
    ]:
        diagram.text(x, 3.85, name)
        diagram.text(x, 0.6, meaning)


def naive_bayes_graph() -> None:
    """The graphical model of naive Bayes, with the factor that each variable adds."""
    diagram = Diagram(4.4)
    label = diagram.circle(6, 3.7, "$y$", 0.55, MODEL)
    diagram.text(6.8, 3.8, "the class: $p(y)$", ha="left")
    for x, j in [(1.8, "1"), (5, "2"), (10.2, "d")]:
        diagram.arrow(label, diagram.circle(x, 1.5, f"$x_{j}$", 0.55))
        diagram.text(x, 0.45, rf"$p(x_{j} \mid y)$")
    diagram.text(7.6, 1.5, "…", fontsize=18)


def prior_and_posterior() -> None:
    """The prior of one weight, the likelihood of one row, and the posterior."""
    w = np.linspace(-3, 4.5, 300)
    _, ax = plt.subplots(figsize=(6, 3.2))
    ax.plot(w, norm.pdf(w), "--", color=MUTED, label="prior: mean 0")
    ax.plot(w, norm.pdf(5, 2 * w), ":", color=TRAIN, label="likelihood: highest at 2.5")
    ax.plot(w, norm.pdf(w, 2, np.sqrt(0.2)), color=MODEL, label="posterior: mean 2")
    ax.set(xlabel="weight $w$", ylabel="density", ylim=(0, 1))
    ax.legend(loc="upper left", fontsize=11)


def online_round() -> None:
    """The three steps of one round of online learning."""
    diagram = Diagram(3.7)
    names = [
        "1. you choose\nweights $p_k$",
        "2. experts' losses\n$\\ell_k$ are shown",
        "3. your loss is\n$\\Sigma_k\\, p_k \\ell_k$",
    ]
    boxes = [diagram.box(1.9 + 4.1 * i, 2.8, name, (3.5, 1.5)) for i, name in enumerate(names)]
    for start, end in pairwise(boxes):
        diagram.arrow(start, end)
    diagram.arrow((10.1, 2), (1.9, 2), curve=-0.25)
    diagram.text(6, 0.5, "next round")


def propagation_steps() -> None:
    """Scores spread along a chain of four rows, whose two ends have labels."""
    steps = {
        "start": ("0", "0"),
        "step 1": ("0.5", "0"),
        "step 2": ("0.5", "0.25"),
        "limit": ("2/3", "1/3"),
    }
    colours = (TRAIN, MUTED, MUTED, VALIDATION)
    diagram = Diagram(6.2)
    for x, name in [(3.3, "label: blue"), (6.9, "no labels"), (10.5, "label: orange")]:
        diagram.text(x, 5.8, name)
    for t, (name, middle) in enumerate(steps.items()):
        y = 4.7 - 1.35 * t
        diagram.text(1.1, y, name)
        nodes = [
            diagram.circle(3.3 + 2.4 * i, y, score, 0.55, colours[i])
            for i, score in enumerate(("1", *middle, "0"))
        ]
        for start, end in pairwise(nodes):
            diagram.arrow(start, end, arrowstyle="-")


def agent_and_environment() -> None:
    """The loop of reinforcement learning."""
    diagram = Diagram(3.8)
    diagram.box(2.2, 1.9, "agent\nin state $s$", (3.4, 1.5))
    diagram.box(9.8, 1.9, "environment", (3.4, 1.5), VALIDATION)
    diagram.arrow((4, 2.3), (8, 2.3), curve=-0.25)
    diagram.arrow((8, 1.5), (4, 1.5), curve=-0.25)
    diagram.text(6, 3.3, "action $a$")
    diagram.text(6, 0.45, "reward $r$ and next state $s'$")
