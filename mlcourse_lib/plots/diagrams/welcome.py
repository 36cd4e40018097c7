"""Diagrams for lesson 00: what learning is, the notation, and the two primers."""

import matplotlib.pyplot as plt
import numpy as np

from mlcourse_lib.plots.diagrams.drawing import Diagram, tint
from mlcourse_lib.plots.style import INK, MARKERS, MODEL, MUTED, PALETTE, TEST, TRAIN, TRUTH
from mlcourse_lib.plots.welcome import BILL, FLIPPER


def training_and_prediction() -> None:
    """Training turns examples into a model, and the model turns a new example into a prediction."""
    d = Diagram(4.2)
    examples = d.box(1.9, 3.3, "birds of\nknown species", (3.3, 1.3))
    algorithm = d.box(6, 3.3, "learning\nalgorithm", (3, 1.3), MUTED)
    new = d.box(1.9, 0.9, "a new bird's\nmeasurements", (3.3, 1.3), TEST)
    model = d.box(6, 0.9, "model", (3, 1.3), MODEL)
    prediction = d.box(10.1, 0.9, "predicted\nspecies", (3.3, 1.3), TEST)
    for start, end in (examples, algorithm), (algorithm, model), (new, model), (model, prediction):
        d.arrow(start, end)
    d.text(6.2, 2.1, "chooses the parameters", ha="left")


def nearest_neighbour() -> None:
    """The distances from one new bird to three stored birds, on axes with equal scales."""
    _, ax = plt.subplots(figsize=(6, 3.6))
    new = np.array([49, 197])
    stored = {"Adelie": (41, 191), "Chinstrap": (46, 193), "Gentoo": (44, 209)}
    offsets = [(-10, -4), (10, -10), (-10, -4)]
    for k, (name, bird) in enumerate(stored.items()):
        ax.plot(*np.transpose([new, bird]), color=PALETTE[k], lw=1.5)
        ax.plot(*bird, MARKERS[k], color=PALETTE[k], ms=10)
        working = r"$\sqrt{3^2 + 4^2}$ = " if name == "Chinstrap" else ""
        label = f"{name}\ndistance {working}{np.linalg.norm(new - bird):.0f}"
        side = "left" if offsets[k][0] > 0 else "right"
        ax.annotate(label, bird, offsets[k], textcoords="offset points", ha=side, va="center")
    ax.plot(*new, "*", color=INK, ms=16)
    ax.text(50.2, 197, "new bird", va="center")
    ax.set(xlim=(28, 62), ylim=(188, 212), aspect="equal", xlabel=BILL, ylabel=FLIPPER)


def data_table() -> None:
    """The table X and the vector y, with one row and one entry marked."""
    d = Diagram(4.8)
    marked = {(1, 0): TRAIN, (1, 1): TRAIN, (2, 0): MODEL}
    d.grid(3.4, 3.2, [[41, 191], [46, 193], [44, 209]], (1.7, 0.8), marked)
    d.grid(8.2, 3.2, [["Adelie"], ["Chinstrap"], ["Gentoo"]], (2.6, 0.8), {(1, 0): TRAIN})
    d.text(5.1, 4.3, "features $X$")
    d.text(9.5, 4.3, "targets $y$")
    for x, name in (4.25, "bill"), (5.95, "flipper"), (9.5, "species"):
        d.text(x, 3.55, name)
    d.text(3.2, 2.0, "row $x_2$", TRAIN, ha="right")
    d.text(3.2, 1.2, "entry $x_{31}$", MODEL, ha="right")
    d.text(11, 2.0, "$y_2$", TRAIN, ha="left")
    d.text(5.1, 0.35, "$n = 3$ rows, $d = 2$ features")


def broadcasting() -> None:
    """Subtracting the column means from a table repeats them for each row."""
    d = Diagram(4)
    A = np.array([[1, 10], [2, 20], [3, 60]])
    means = A.mean(axis=0).astype(int)
    d.grid(0.7, 3.1, A, (1.1, 0.75))
    d.grid(4.9, 3.1, [means] * 3, (1.1, 0.75), {(0, 0): TRAIN, (0, 1): TRAIN})
    d.grid(9.1, 3.1, A - means, (1.1, 0.75))
    d.text(3.9, 2, "−", fontsize=20)
    d.text(8.1, 2, "=", fontsize=20)
    columns = [("A", "shape (3, 2)"), ("A.mean(axis=0)", "shape (2,), repeated")]
    for x, (name, shape) in zip(
        (1.8, 6, 10.2), [*columns, ("result", "shape (3, 2)")], strict=True
    ):
        d.text(x, 3.55, name)
        d.text(x, 0.4, shape)


def disease_tree() -> None:
    """A thousand people, divided by their health and then by their test result."""
    d = Diagram(5.4)
    everyone = d.box(6, 4.8, "1,000 people", (3.2, 0.9), MUTED)
    branches = [(3, "10 ill", "1%", 9, 1, 90), (9, "990 healthy", "99%", 99, 891, 10)]
    for x, name, share, positive, negative, percent in branches:
        group = d.box(x, 3, name, (3, 0.9))
        d.arrow(everyone, group)
        d.text(6 + 0.8 * (x - 6), 4.05, share)
        d.arrow(group, d.box(x - 1.45, 0.8, f"{positive}\npositive", (2.3, 1.3), MODEL))
        d.arrow(group, d.box(x + 1.45, 0.8, f"{negative}\nnegative", (2.3, 1.3), MUTED))
        d.text(x - 1.4, 2.05, f"{percent}%")
        d.text(x + 1.4, 2.05, f"{100 - percent}%")


def normal_density() -> None:
    """The normal density, with the areas within one and two standard deviations."""
    _, ax = plt.subplots(figsize=(6, 2.9))
    z = np.linspace(-3.5, 3.5, 281)
    density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    ax.plot(z, density, color=TRAIN)
    for width, strength in (2, 0.18), (1, 0.4):
        ax.fill_between(z, density, where=abs(z) <= width + 1e-9, color=tint(TRAIN, strength))
    for width, height, share in (1, 0.17, "68%"), (2, 0.03, "95%"):
        ax.annotate("", (-width, height), (width, height), arrowprops={"arrowstyle": "<->"})
        ax.text(0, height + 0.015, f"{share} of the area", ha="center")
    ax.set_xticks(range(-2, 3), ["μ − 2σ", "μ − σ", "μ", "μ + σ", "μ + 2σ"], fontsize=12)
    ax.set(ylim=(0, 0.42), yticks=[], xlabel="value z", ylabel="density p(z)")


def coin_likelihood() -> None:
    """The likelihood of three heads and one tail, against the probability of heads."""
    _, ax = plt.subplots(figsize=(6, 2.8))
    q = np.linspace(0, 1, 101)
    likelihood = q**3 * (1 - q)
    best = likelihood.argmax()
    ax.plot(q, likelihood, color=MODEL)
    ax.vlines(q[best], 0, likelihood[best], color=INK, ls=":")
    ax.text(q[best], 0.112, f"maximum at q = {q[best]}", ha="center")
    ax.set(xlim=(0, 1), ylim=(0, 0.13), xlabel="probability of heads, q", ylabel="likelihood")


def group_means() -> None:
    """What `groupby` does: split the rows by species, and take the mean of each group."""
    d = Diagram(4.8)
    masses = {"Adelie": [3600, 3800], "Chinstrap": [3500], "Gentoo": [5000, 5400]}
    table = d.box(1.3, 2, "5 birds", (2, 1), MUTED)
    d.text(5.7, 4.4, "split by species")
    d.text(10.5, 4.4, "mean mass")
    for y, colour, (name, group) in zip(
        (3.3, 2, 0.7), (TRAIN, PALETTE[1], TRUTH), masses.items(), strict=True
    ):
        rows = d.box(5.7, y, f"{name}: {', '.join(map(str, group))}", (4.6, 0.9), colour)
        d.arrow(table, (3.4, y))
        d.arrow(rows, d.box(10.5, y, f"{np.mean(group):.0f}", (2, 0.9), colour))
