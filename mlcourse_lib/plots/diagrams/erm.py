"""Diagrams for lesson 02: errors, losses, feature maps, penalties and kernels."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Ellipse
from scipy.special import expit

from mlcourse_lib.plots.diagrams.axes import new_axes
from mlcourse_lib.plots.diagrams.drawing import Diagram, tint
from mlcourse_lib.plots.diagrams.svm import labelled_points
from mlcourse_lib.plots.style import INK, MODEL, MUTED, TRAIN, TRUTH, VALIDATION


def two_kinds_of_error() -> None:
    """The approximation and estimation errors of a small family and of a large one."""
    diagram = Diagram(7.1)
    for y, name, width, fitted in [
        (4.9, "small family", 3.6, 2.4),
        (2.1, "large family", 8.8, 1.6),
    ]:
        best, bayes = 0.6 + width, 11.0
        shape = Ellipse((0.6 + width / 2, y), width, 2.5, fc=tint(TRAIN), ec=TRAIN)
        diagram.ax.add_patch(shape)
        diagram.text(0.6 + width / 2, y - 0.65, name, TRAIN)
        diagram.arrow((bayes, y), (best, y), TRUTH, linewidth=2.5)
        diagram.arrow((best, y), (fitted, y), MODEL, linewidth=2.5)
        diagram.ax.plot([fitted, best, bayes], [y] * 3, "o", color=INK)
        diagram.text(fitted, y + 0.5, r"$\hat f$")
        diagram.text(best + 0.3, y + 0.5, r"$f_\mathcal{F}$")
        diagram.text(bayes, y + 0.5, "$f^*$")
    diagram.text(
        6, 6.7, r"$\hat f$: fitted,  $f_\mathcal{F}$: best in the family,  $f^*$: best of all"
    )
    diagram.text(3, 0.35, "← estimation error", MODEL)
    diagram.text(8.6, 0.35, "← approximation error", TRUTH)


def scores_and_margins() -> None:
    """The three rows of the worked example, on either side of the decision boundary."""
    ax = new_axes(3.8, xlim=(-0.2, 4.4), ylim=(0, 3), xlabel="$x_1$", ylabel="$x_2$")
    ax.set_title("score $s = 2x_1 + x_2 - 4$,  margin $m = y\\,s$")
    ax.fill([2, 0.5, 4.4, 4.4], [0, 3, 3, 0], color=tint(VALIDATION, 0.12))
    ax.plot([2, 0.5], [0, 3], color=MODEL)
    labelled_points(ax, [(1, 1.5), (2, 2)], [(3, 1)])
    ax.text(3.15, 1, "A: y = +1\ns = 3\nm = 3", va="center")
    ax.text(0.85, 1.4, "B: y = −1\ns = −0.5\nm = 0.5", va="center", ha="right")
    ax.text(2.15, 2, "C: y = −1\ns = 2\nm = −2", va="center")
    ax.text(0.1, 0.15, "predict −1", color=TRAIN)
    ax.text(3.3, 0.15, "predict +1")
    ax.text(0.8, 2.75, "decision boundary, s = 0", color=MODEL)


def sigmoid() -> None:
    """The sigmoid function, with the scores of the three rows marked."""
    ax = new_axes(3, xlabel="score s", ylabel="σ(s)", xlim=(-6, 6), yticks=[0, 0.5, 1])
    scores = np.linspace(-6, 6, 200)
    ax.plot(scores, expit(scores), color=MODEL)
    ax.grid()
    for name, s, shift in [("A", 3, (6, -14)), ("B", -0.5, (8, -10)), ("C", 2, (-60, 2))]:
        ax.plot(s, expit(s), "o", color=INK)
        ax.annotate(f"{name}: {expit(s):.3f}", (s, expit(s)), shift, textcoords="offset points")


def newton_step() -> None:
    """A convex function, the parabola that matches it at one weight, and the step."""
    ax = new_axes(
        3.2, xlabel="weight w", ylabel="empirical risk", ylim=(0, 6), xticks=[], yticks=[]
    )
    w, start = np.linspace(-1.8, 2, 200), 1.0
    value, g, H = np.exp(start) - start, np.exp(start) - 1, np.exp(start)
    ax.plot(w, np.exp(w) - w, color=TRAIN, label="empirical risk")
    ax.plot(w, value + g * (w - start) + H / 2 * (w - start) ** 2, "--", c=MODEL, label="parabola")
    end = start - g / H
    ax.vlines([start, end], 0, [value, value - g**2 / (2 * H)], color=MUTED, lw=1)
    ax.plot([start, end], [value, value - g**2 / (2 * H)], "o", color=INK)
    ax.annotate("", (end, 0.5), (start, 0.5), arrowprops={"arrowstyle": "->"})
    ax.set_xticks([end, start], ["next", "current"])
    ax.legend(loc="upper center", fontsize=11)


def feature_map() -> None:
    """Two classes that no threshold on x separates, and that a line separates after adding x²."""
    before, after = plt.subplots(1, 2, figsize=(6, 2.6))[1]
    labelled_points(before, [(-1, 0), (0, 0), (1, 0)], [(-3, 0), (2, 0)])
    before.set(title="One feature: not separable", yticks=[], ylim=(-1, 10))
    before.spines["left"].set_visible(False)
    before.legend(loc="upper center", fontsize=11)
    labelled_points(after, [(-1, 1), (0, 0), (1, 1)], [(-3, 9), (2, 4)])
    after.axhline(2.5, color=MODEL)
    after.set(title="φ(x) = (x, x²): separable", ylabel="x²", ylim=(-1, 10))
    for ax in (before, after):
        ax.set(xlabel="x", xlim=(-3.5, 3), xticks=range(-3, 3))


def spline_from_parts() -> None:
    """Four B-splines of degree 1, and their weighted sum."""
    parts, total = plt.subplots(2, figsize=(6, 3.8), sharex=True, height_ratios=(2, 3))[1]
    knots, weights = np.arange(4), [1, 4, 2, 3]
    for weight, triangle in zip(weights, np.eye(4), strict=True):
        parts.plot(knots, triangle)
        total.plot(knots, weight * triangle, ":")
    parts.set_title("Four B-splines of degree 1")
    total.plot(knots, weights, "o-", color=INK)
    total.set(title="Their sum, with the weights 1, 4, 2 and 3", xticks=knots)
    total.set_xlabel("x (the knots are at 0, 1, 2 and 3)")


def prior_and_posterior() -> None:
    """The prior, likelihood and posterior of the one weight in the worked example of ridge."""
    ax = new_axes(3.2, xlabel="weight w", ylabel="height (peak = 1)", ylim=(0, 1.4), yticks=[0, 1])
    w = np.linspace(-3, 5.5, 300)
    prior, likelihood = np.exp(-(w**2) / 2), np.exp(-2 * (6 - 2 * w) ** 2 / (2 * 2**2))
    for curve, name, colour, style, side in [
        (prior, "prior\npeak at 0", TRUTH, ":", "center"),
        (prior * likelihood, "posterior\npeak at 2", MODEL, "-", "center"),
        (likelihood, "likelihood\npeak at 3", TRAIN, "--", "left"),
    ]:
        ax.plot(w, curve / curve.max(), style, color=colour)
        ax.text(w[curve.argmax()], 1.06, name, color=colour, ha=side)


def soft_threshold() -> None:
    """The lasso's and ridge's weight against the least-squares weight, for lam = 2."""
    ax = new_axes(3.6, xlabel="least-squares weight z", ylabel="weight with λ = 2")
    z = np.linspace(-4, 4, 81)
    ax.plot(z, z, ":", color=MUTED, label="no penalty")
    ax.plot(z, z / 3, "--", color=TRAIN, label="ridge")
    ax.plot(z, np.sign(z) * np.maximum(abs(z) - 1, 0), color=MODEL, label="lasso")
    ax.annotate("0 from z = −1 to 1", (0.6, 0), (0.8, -2), arrowprops={"arrowstyle": "->"})
    ax.legend(fontsize=11)


def coordinate_steps() -> None:
    """The first four steps of the worked example, on the contours of its objective."""
    ax = new_axes(3.4, xlabel="$w_1$", ylabel="$w_2$", title="Lines of equal lasso objective")
    a, b = np.meshgrid(np.linspace(-0.3, 4, 173), np.linspace(-0.4, 1.6, 81))
    objective = a**2 + b**2 + a * b - 8 * a - 6 * b + 2 * (abs(a) + abs(b))
    levels = objective.min() + np.array([0.083, 0.33, 1, 2.5, 5, 9.33])
    ax.contour(a, b, objective, levels, colors=MUTED, linewidths=1, linestyles="solid")
    ax.plot([0, 3, 3, 2.75, 2.75], [0, 0, 0.5, 0.5, 0.625], "o-", color=MODEL, ms=4)
    ax.plot(8 / 3, 2 / 3, "*", color=INK, ms=11)
    ax.text(2.55, 0.75, "minimum", ha="right", backgroundcolor="white")
    ax.text(0, 0.08, "start", color=MODEL)


def kernel_shortcut() -> None:
    """One dot product of features, computed with the features and with the kernel."""
    diagram = Diagram(5.6)
    rows = diagram.box(1.5, 2.8, "x = (1, 2)\nx′ = (3, 1)", (2.6, 1.4))
    mapped = diagram.box(6, 4, "φ(x) = (1, 2√2, 4)\nφ(x′) = (9, 3√2, 1)", (4.4, 1.4), VALIDATION)
    direct = diagram.box(6, 1.5, "x · x′ = 5", (4.4, 1), TRUTH)
    result = diagram.box(11, 2.8, "25", (1.4, 1), MODEL)
    for middle in (mapped, direct):
        diagram.arrow(rows, middle)
        diagram.arrow(middle, result)
    diagram.text(6, 5.15, r"with features: $\phi(x) = (x_1^2,\ \sqrt{2}\,x_1 x_2,\ x_2^2)$")
    diagram.text(6, 0.5, "with the kernel: κ(x, x′) = (x · x′)²")
    diagram.text(9.8, 3.85, "dot product")
    diagram.text(9.5, 1.8, "square")
