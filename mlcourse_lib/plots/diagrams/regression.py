"""Diagrams for lesson 01. Several use the three made-up houses of the lesson's examples."""

from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from scipy.special import stdtrit

from mlcourse_lib.plots.diagrams.drawing import Diagram, tint
from mlcourse_lib.plots.style import INK, MODEL, MUTED, PALETTE, TRAIN, TRUTH

AREAS, PRICES = np.array([1, 2, 3]), np.array([3, 5, 13])


def errors_of_a_line() -> None:
    """The three houses, a line, and the error of each prediction."""
    _, ax = plt.subplots(figsize=(6, 3))
    _houses_and_line(ax, 2, 3)
    for x, y in zip(AREAS, PRICES, strict=True):
        predicted = 2 + 3 * x
        side = "right" if y > predicted else "left"
        ax.text(x, (y + predicted) / 2, _signed(f"  error {predicted - y}  "), ha=side, va="center")
    ax.legend(["true price", "prediction 2 + 3x"], loc="upper left", fontsize=11)


def convexity() -> None:
    """A convex function and one that is not, each with a segment between two of its points."""
    _, (left, right) = plt.subplots(1, 2, figsize=(6, 2.7))
    w = np.linspace(-1.6, 1.6, 161)
    bowl, wavy = w**2, (w**2 - 1) ** 2 + 0.4 * w + 0.4
    for ax, cost, title in (left, bowl, "Convex"), (right, wavy, "Not convex"):
        ax.plot(w, cost, color=MODEL)
        ax.plot(w[[45, 140]], cost[[45, 140]], "o--", color=TRAIN, lw=1.5)
        ax.set(title=title, xticks=[], yticks=[], xlabel="weight", ylabel="cost", ylim=(-1.2, 3))
    left.text(0, -0.2, "global\nminimum", ha="center", va="top")
    right.text(-1, -0.2, "global\nminimum", ha="center", va="top")
    right.text(0.95, 0.55, "local\nminimum", ha="center", va="top")


def noise_around_a_line() -> None:
    """At each area, the density of the price is a normal curve centred on the line."""
    _, ax = plt.subplots(figsize=(6, 3.2))
    _houses_and_line(ax, 2, 3)
    noise = np.linspace(-5.5, 5.5, 60)
    for x in AREAS:
        density = 0.45 * np.exp(-(noise**2) / 8)
        ax.fill_betweenx(2 + 3 * x + noise, x, x + density, fc=tint(TRUTH, 0.3), ec=TRUTH, zorder=0)
    ax.set_ylim(-1, 21)
    handles = [*ax.lines[:2], ax.collections[-1]]
    ax.legend(
        handles, ["true price", "line", "density of the price"], loc="upper left", fontsize=11
    )


def steps_on_a_parabola() -> None:
    """Four steps of gradient descent on the square of one weight."""
    _, ax = plt.subplots(figsize=(6, 3.2))
    path = _descend_parabola(ax, 0.25, steps=4)
    for theta in path[:3]:
        ax.text(theta + 0.4, theta**2 - 3, f"θ = {theta:.0f}, derivative {2 * theta:.0f}")
    ax.set(xlim=(-4, 14), ylim=(-4, 80), ylabel="cost J = θ²", title="Learning rate η = 0.25")


def three_learning_rates() -> None:
    """Descent on one parabola with a small, a large and too large a learning rate."""
    _, axes = plt.subplots(1, 3, figsize=(6, 2.9), sharey=True)
    results = {0.1: "slow", 0.8: "changes side", 1.1: "diverges"}
    for ax, (eta, result) in zip(axes, results.items(), strict=True):
        _descend_parabola(ax, eta, steps=3)
        ax.set(title=f"η = {eta}\n{result}", xticks=[-8, 0, 8])
    axes[0].set_ylabel("cost J = θ²")


def two_curvatures() -> None:
    """The path of descent on a cost with curvatures 1 and 9."""
    _, ax = plt.subplots(figsize=(6, 2.9))
    curvatures = np.array([1, 9])
    first, second = np.meshgrid(np.linspace(-5, 12, 100), np.linspace(-4, 4, 100))
    cost = (first**2 + 9 * second**2) / 2
    ax.contour(first, second, cost, [2, 8, 18, 32, 50, 68], colors=MUTED, linewidths=0.8)
    path = np.array([10, 2]) * (1 - 0.19 * curvatures) ** np.arange(15)[:, None]
    ax.plot(*path.T, "o-", color=MODEL, lw=1.3, ms=4)
    ax.plot(0, 0, "*", color=INK, ms=12)
    ax.text(10.2, 2.3, "start")
    ax.set(xlabel=r"$\theta_1$ (curvature 1)", ylabel=r"$\theta_2$ (curvature 9)", aspect="equal")
    ax.set_title("Gradient descent with η = 0.19")


def mini_batches() -> None:
    """Nine rows are shuffled and cut into three mini-batches, which give three steps."""
    d = Diagram(4.4)
    d.grid(2.7, 4.2, [range(1, 10)], (1, 0.8))
    d.text(2.5, 3.8, "rows", ha="right")
    d.arrow((7.2, 3.35), (7.2, 2.65))
    d.text(7.4, 3.0, "shuffle", ha="left")
    colours = {(0, j): PALETTE[j // 3] for j in range(9)}
    d.grid(2.7, 2.6, [[7, 2, 5, 9, 1, 4, 3, 8, 6]], (1, 0.8), colours)
    d.text(2.5, 2.2, "mini-batches", ha="right")
    d.text(2.5, 0.6, "one epoch", ha="right")
    for k in range(3):
        step = d.box(4.2 + 3 * k, 0.6, f"step {k + 1}", colour=PALETTE[k])
        d.arrow((4.2 + 3 * k, 1.8), step)


def sums_of_squares() -> None:
    """The residuals of the mean price, beside those of the least-squares line."""
    _, axes = plt.subplots(1, 2, figsize=(6, 3), sharey=True)
    fits = [("The mean: TSS", 7, 0), ("The line: RSS", -3, 5)]
    for ax, (name, intercept, slope) in zip(axes, fits, strict=True):
        _houses_and_line(ax, intercept, slope)
        residuals = PRICES - intercept - slope * AREAS
        for x, y, residual in zip(AREAS, PRICES, residuals, strict=True):
            side = "right" if residual > 0 else "left"
            ax.text(x, y - residual / 2, _signed(f"  {residual}  "), ha=side, va="center")
        ax.set_title(f"{name} = {residuals @ residuals}")
    axes[1].set_ylabel("")


def slopes_of_many_samples() -> None:
    """Lines fitted to many samples from one true line, beside a histogram of their slopes."""
    _, (left, right) = plt.subplots(1, 2, figsize=(6, 2.9))
    x = np.linspace(0, 4, 10)
    samples = np.random.default_rng(0).normal(5 * x, 4, (2000, len(x)))
    slopes, intercepts = np.polyfit(x, samples.T, 1)
    left.plot(x, intercepts[:20] + np.outer(x, slopes[:20]), color=MODEL, lw=0.8, alpha=0.5)
    left.plot(x, 5 * x, "--", color=INK, label="true line")
    left.legend(loc="upper left", fontsize=11)
    left.set(title="Fits to 20 samples", xlabel="area", ylabel="price")
    right.hist(slopes, 25, color=tint(MODEL, 0.5))
    right.errorbar(5, 280, xerr=slopes.std(), fmt="o", color=INK, capsize=4)
    right.text(5, 300, "± 1 standard error", ha="center")
    right.set(title="Slopes of 2,000 samples", xlabel="fitted slope", yticks=[], ylim=(0, 350))


def p_value() -> None:
    """The p-value as the area in both tails of the distribution of t."""
    _, ax = plt.subplots(figsize=(6, 2.8))
    t = np.linspace(-4, 4, 321)
    density = np.exp(-(t**2) / 2) / np.sqrt(2 * np.pi)
    ax.plot(t, density, color=TRAIN)
    ax.fill_between(t, density, where=abs(t) >= 2 - 1e-9, color=MODEL)
    ax.vlines(2, 0, 0.2, color=INK, ls=":")
    ax.text(2, 0.21, "we observe\nt = 2", ha="left")
    ax.annotate(
        "the two shaded\nareas add up\nto p = 0.05",
        (-2.3, 0.02),
        (-4.2, 0.2),
        arrowprops={"arrowstyle": "->"},
    )
    ax.set(xlabel="t, when the true weight is 0", ylabel="density", yticks=[], ylim=(0, 0.42))


def two_intervals() -> None:
    """The confidence interval and the prediction interval around a line, on made-up houses."""
    _, ax = plt.subplots(figsize=(6, 3.2))
    rng = np.random.default_rng(1)
    x, grid = rng.uniform(1, 3, 30), np.linspace(0.8, 3.2, 50)
    y = rng.normal(15 + 110 * x, 35)
    line, n = np.polynomial.Polynomial.fit(x, y, 1), len(x)
    noise_variance = np.sum((y - line(x)) ** 2) / (n - 2)
    line_variance = noise_variance * (1 + (grid - x.mean()) ** 2 / x.var()) / n
    bands = [
        ("95% prediction interval", line_variance + noise_variance, tint(TRAIN)),
        ("95% confidence interval", line_variance, tint(MODEL, 0.45)),
    ]
    for name, variance, colour in bands:
        half_width = stdtrit(n - 2, 0.975) * np.sqrt(variance)
        ax.fill_between(
            grid, line(grid) - half_width, line(grid) + half_width, color=colour, label=name
        )
    ax.plot(grid, line(grid), color=MODEL)
    ax.plot(x, y, "o", color=TRAIN, ms=4)
    ax.set(xlabel="area (1000 sq ft)", ylabel="price ($1000)")
    ax.legend(loc="upper left", fontsize=11)


def bias_and_variance() -> None:
    """Predictions from many training sets, with low or high bias and low or high variance."""
    d = Diagram(5)
    scatter = np.array([-1.5, -0.9, -0.6, -0.1, 0.3, 0.5, 1.0, 1.3])
    cases = [("low", "low", 0, 0.35), ("high", "low", 2.6, 0.35), ("low", "high", 0, 1.4)]
    for k, (bias, variance, shift, spread) in enumerate([*cases, ("high", "high", 2.6, 1.4)]):
        y = 3.9 - k
        d.text(0.1, y, f"{bias} bias, {variance} variance", ha="left", fontsize=12)
        d.ax.hlines(y, 4.8, 11.9, color=MUTED, lw=0.8)
        d.ax.plot(7.2 + shift + spread * scatter, [y] * 8, "o", color=MODEL, ms=7, alpha=0.7)
    d.ax.vlines(7.2, 0.5, 4.35, color=TRUTH, ls="--")
    d.text(7.2, 4.65, "truth", TRUTH)
    d.text(10.6, 0.25, "prediction →", fontsize=12)


def _houses_and_line(ax: Axes, intercept: float, slope: float) -> None:
    ends = np.array([0.5, 3.6])
    ax.plot(AREAS, PRICES, "o", color=TRAIN, ms=8, zorder=3)
    ax.plot(ends, intercept + slope * ends, color=MODEL)
    ax.vlines(AREAS, PRICES, intercept + slope * AREAS, color=INK, lw=1.2)
    ax.set(xlim=(0.5, 3.6), ylim=(0, 15), xticks=AREAS, xlabel="area x", ylabel="price y")


def _descend_parabola(ax: Axes, eta: float, steps: int) -> np.ndarray:
    """Draw the parabola and the steps from 8, and return the values that they visit."""
    grid = np.linspace(-15, 15, 121)
    path = 8 * (1 - 2 * eta) ** np.arange(steps + 1)
    ax.plot(grid, grid**2, color=MUTED)
    ax.plot(path, path**2, "o", color=MODEL)
    for start, end in pairwise(np.column_stack([path, path**2])):
        ax.annotate("", end, start, arrowprops={"arrowstyle": "->", "color": MODEL, "lw": 1.5})
    ax.set_xlabel("weight θ")
    return path


def _signed(text: str) -> str:
    """Replace hyphens by minus signs."""
    return text.replace("-", "−")
