"""Diagrams for lesson 04: decision trees, and ensembles of them."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Rectangle

from mlcourse_lib.plots.diagrams.drawing import Diagram, tint
from mlcourse_lib.plots.style import INK, MODEL, MUTED, TRAIN, TRUTH, VALIDATION

SAMPLES = [[1, 1, 3, 4, 4], [2, 3, 3, 5, 5], [1, 3, 4, 5, 5]]


def tree_and_boxes() -> None:
    """A tree with two questions about a penguin, beside the three boxes that it makes."""
    diagram = Diagram(5.4)
    root = diagram.box(2.6, 4.7, "bill ≤ 43?", (2.4, 0.8), MUTED)
    second = diagram.box(3.9, 2.8, "mass ≤ 4,500?", (3.2, 0.8), MUTED)
    diagram.arrow(root, diagram.box(1, 2.8, "Adelie", (1.7, 0.8)))
    diagram.arrow(root, second)
    diagram.arrow(second, diagram.box(2.4, 0.9, "Chinstrap", (2.3, 0.8), VALIDATION))
    diagram.arrow(second, diagram.box(5, 0.9, "Gentoo", (1.9, 0.8), TRUTH))
    for x, y, words in [(1.2, 3.8, "yes"), (3.8, 3.8, "no"), (2.5, 1.9, "yes"), (5, 1.9, "no")]:
        diagram.text(x, y, words)
    for x, y, width, height, name, colour in [
        (7, 1.2, 1.7, 3.9, "Adelie", TRAIN),
        (8.7, 1.2, 2.1, 1.9, "Chinstrap", VALIDATION),
        (8.7, 3.1, 2.1, 2, "Gentoo", TRUTH),
    ]:
        diagram.ax.add_patch(Rectangle((x, y), width, height, fc=tint(colour), ec=INK))
        diagram.text(x + width / 2, y + height / 2, name, fontsize=12)
    diagram.text(8.7, 0.6, "43\nbill (mm)", fontsize=12)
    diagram.text(11.4, 3.1, "4,500", fontsize=12)
    diagram.text(6.65, 3.1, "mass (g)", fontsize=12, rotation=90)


def gini_of_a_cut() -> None:
    """Ten rows of two classes, and the impurity before and after one cut."""
    diagram = Diagram(5.6)
    parent = diagram.box(6, 4.6, "●●●●●● △△△△\n1 − 0.6² − 0.4² = 0.48", (5.6, 1.5), MUTED)
    diagram.arrow(parent, diagram.box(2.9, 2.1, "●●●●●\n1 − 1² = 0", (5.2, 1.5)))
    diagram.arrow(parent, diagram.box(9.1, 2.1, "● △△△△\n1 − 0.2² − 0.8² = 0.32", (5.2, 1.5)))
    diagram.text(6, 0.55, "weighted mean: 5/10 × 0 + 5/10 × 0.32 = 0.16")


def four_corners() -> None:
    """Four rows whose classes one cut cannot separate, and two levels of cuts can."""
    axes = plt.subplots(1, 3, figsize=(6, 2.4))[1]
    titles = ["No cut\nGini 0.5", "Depth 1\nGini 0.5", "Depth 2\nGini 0"]
    for ax, title in zip(axes, titles, strict=True):
        ax.plot([0, 1], [0, 1], "o", color=TRAIN, ms=12)
        ax.plot([0, 1], [1, 0], "^", color=VALIDATION, ms=12)
        ax.set(title=title, xlim=(-0.4, 1.4), ylim=(-0.4, 1.4), xticks=[], yticks=[])
    for ax in axes[1:]:
        ax.axvline(0.5, color=MODEL)
    axes[2].axhline(0.5, color=MODEL)


def pruning() -> None:
    """The full tree of the worked example, and the same tree with its left branch pruned."""
    diagram = Diagram(6)
    for centre, name, cost, branches in [
        (3, "full tree", "0 + 1 × 4 leaves = 4", {-1.4: ("5", "7"), 1.4: ("20", "24")}),
        (9, "pruned tree", "0.5 + 1 × 3 leaves = 3.5", {1.4: ("20", "24")}),
    ]:
        diagram.text(centre, 5.6, name)
        diagram.text(centre, 0.65, f"loss + λ × leaves:\n{cost}")
        root = diagram.box(centre, 4.7, "x ≤ 2.5?", (2, 0.7), MUTED)
        for shift in (-1.4, 1.4):
            x = centre + shift
            if shift not in branches:
                diagram.arrow(root, diagram.circle(x, 3.3, "6", colour=MODEL))
                continue
            node = diagram.box(x, 3.3, f"x ≤ {2.5 + np.sign(shift)}?", (2, 0.7), MUTED)
            diagram.arrow(root, node)
            for side, value in zip((-0.65, 0.65), branches[shift], strict=True):
                diagram.arrow(node, diagram.circle(x + side, 1.95, value))


def bagging() -> None:
    """Three bootstrap samples of five rows, a tree for each, and the mean of their predictions."""
    diagram = Diagram(6.6)
    data = diagram.box(6, 6, "training rows 1 2 3 4 5", (5.4, 0.8), MUTED)
    mean = diagram.box(6, 0.6, "mean prediction: 34", (5.4, 0.8), MODEL)
    for b, (rows, prediction) in enumerate(zip(SAMPLES, (30, 40, 32), strict=True)):
        x, drawn = 2 + 4 * b, " ".join(map(str, rows))
        sample = diagram.box(x, 4.3, f"sample {b + 1}\n{drawn}", (3, 1.2))
        tree = diagram.box(x, 2.4, f"tree {b + 1}\npredicts {prediction}", (3, 1.2), TRUTH)
        for start, end in [(data, sample), (sample, tree), (tree, mean)]:
            diagram.arrow(start, end)


def out_of_bag() -> None:
    """How often each row is in each bootstrap sample, with the out-of-bag rows marked."""
    diagram = Diagram(5)
    counts = [[rows.count(row) or "OOB" for row in range(1, 6)] for rows in SAMPLES]
    missing = {(b, i): VALIDATION for b, i in np.ndindex(3, 5) if counts[b][i] == "OOB"}
    diagram.text(6, 4.55, "How often each row is in each tree's sample")
    diagram.grid(2.6, 3.2, counts, (1.7, 0.9), missing)
    diagram.ax.add_patch(Rectangle((4.3, 0.5), 1.7, 2.7, fill=False, ec=MODEL, lw=2.5))
    for i in range(5):
        diagram.text(3.45 + 1.7 * i, 3.6, f"row {i + 1}")
    for b in range(3):
        diagram.text(1.6, 2.75 - 0.9 * b, f"tree {b + 1}")


def random_features() -> None:
    """Three nodes of one tree in a forest, each with its own two of six features."""
    diagram, names = Diagram(5), [[f"$x_{j}$" for j in range(1, 7)]]
    nodes = []
    for x, y, offered, chosen in [
        (6, 3.7, (1, 4), 5),
        (2.8, 1.3, (0, 2), 1),
        (9.2, 1.3, (2, 5), 6),
    ]:
        nodes.append(diagram.box(x, y, f"cut on $x_{chosen}$", (4.2, 0.7), MUTED))
        top = y + 1.15 if y > 2 else y - 0.45
        diagram.grid(x - 2.1, top, names, colours={(0, j): TRUTH for j in offered})
    for child in nodes[1:]:
        diagram.arrow(nodes[0], child)
    diagram.text(10.1, 4.3, "green: the\nfeatures offered", TRUTH, fontsize=12)


def shuffled_column() -> None:
    """The predictions of the model 2 x1, before and after its first column is shuffled."""
    diagram, y = Diagram(5.4), np.array([2, 4, 7])
    diagram.text(6, 5, r"The model predicts $\hat y = 2x_1$")
    for left, name, x1 in [(0.6, "original", [1, 2, 3]), (6.6, "$x_1$ shuffled", [3, 1, 2])]:
        predicted = 2 * np.array(x1)
        rows = np.column_stack([x1, [8, 5, 9], predicted, y]).tolist()
        marked = {(i, 0): VALIDATION for i in (1, 2, 3)}
        diagram.grid(left, 3.8, [["$x_1$", "$x_2$", r"$\hat y$", "$y$"], *rows], (1.2, 0.7), marked)
        diagram.text(left + 2.4, 4.2, name)
        diagram.text(left + 2.4, 0.5, f"mean squared error {np.mean((y - predicted) ** 2):.1f}")


def boosting() -> None:
    """The predictions and residuals of the worked example, at the start and after two rounds."""
    axes = plt.subplots(1, 3, figsize=(6, 3.2), sharey=True)[1]
    x, y = np.arange(1, 5), np.array([5, 7, 20, 24])
    stages = {"Start": [14, 14, 14, 14], "1 tree": [10, 10, 18, 18], "2 trees": [8, 8, 20, 20]}
    for ax, (name, f) in zip(axes, stages.items(), strict=True):
        ax.plot(x, y, "o", color=TRAIN, ms=7, label="target")
        ax.stairs(f, np.arange(0.5, 5), baseline=None, color=MODEL, lw=2, label="prediction")
        ax.vlines(x, y, f, color=INK, ls=":", label="residual")
        ax.set(title=f"{name}: MSE {np.mean((y - f) ** 2)}", xticks=x, xlabel="x", ylim=(0, 26))
    handles, labels = axes[0].get_legend_handles_labels()
    axes[0].figure.legend(handles, labels, loc="outside lower center", ncols=3, fontsize=11)
