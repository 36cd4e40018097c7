"""Demos for lesson 08.

The algorithms are written in the lesson, which hands each demo its function, so that a reader's
edits show in the picture. Given none, a demo takes the function from the lesson as it came.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap

from mlcourse_lib import models, plots
from mlcourse_lib.datasets import load_faithful, load_nile, synthetic
from mlcourse_lib.demos import LiveFigure
from mlcourse_lib.demos.lesson_code import lesson_functions
from mlcourse_lib.plots import further as draw

Algorithm = Callable[..., Any]

MAZE = (
    "########",
    "#1.#...#",
    "#..#.#.#",
    "#.S..#9#",
    "########",
)


def _from_lesson(name: str) -> Algorithm:
    return lesson_functions("08_further")[name]


def bandwidth(log_density: Algorithm | None = None) -> LiveFigure:
    """How wide should the bump on each point be?"""
    estimate = log_density or _from_lesson("log_density")
    durations = load_faithful().column("duration")
    live = LiveFigure(
        "A density with two peaks over the lengths of eruptions. Beside it, the training score "
        "rises as the bandwidth shrinks, while the validation score peaks in between.",
        ncols=2,
        width_ratios=(3, 2),
    )
    ax, scores = live.axes
    ax.set(xlim=(1, 6), ylim=(-0.06, 1.2), xlabel="duration of eruption (min)", ylabel="density")
    (rug,) = ax.plot([], [], "|", color=plots.TRAIN, ms=8)
    grid = np.linspace(1, 6, 700)
    (curve,) = ax.plot([], [], color=plots.MODEL, lw=1.5)
    widths = np.geomspace(0.005, 1, 40)
    looks = {"training": plots.TRAIN, "validation": plots.VALIDATION}
    lines = [scores.plot([], [], color=colour, label=name)[0] for name, colour in looks.items()]
    scores.set(xscale="log", xlim=(0.004, 1.3), ylim=(-2, 0))
    scores.set(xlabel="bandwidth h (min)", ylabel="mean log density")
    scores.legend(loc="upper right")
    marker = scores.axvline(1, color=plots.INK, lw=1)
    h = live.log_slider("Bandwidth h", 0.005, 1, 0.05)
    seed = live.new_sample("New split")

    @cache
    def split(seed: int) -> tuple[list[np.ndarray], list[list[float]]]:
        halves = np.split(np.random.default_rng(seed).permutation(durations), 2)
        return halves, [[estimate(halves[0], x, width).mean() for width in widths] for x in halves]

    @live.on_update
    def update() -> None:
        (train, validation), means = split(seed.value)
        rug.set_data(train, np.full(len(train), -0.03))
        for line, mean in zip(lines, means, strict=True):
            line.set_data(widths, mean)
        curve.set_data(grid, np.exp(estimate(train, grid, h.value)))
        marker.set_xdata([h.value, h.value])
        scores.title.set_text(
            f"Validation score: {estimate(train, validation, h.value).mean():.2f}"
        )

    return live


def price_of_a_cut(change_points: Algorithm | None = None) -> LiveFigure:
    """Which change points remain as the penalty grows?"""
    find_cuts = change_points or _from_lesson("change_points")
    nile = load_nile()
    years = nile.X[:, 0]
    live = LiveFigure(
        "A century of the Nile's flow, fitted by flat segments. The level drops once, in 1899.",
        size=(8, 3.6),
    )
    ax = live.axes
    ax.set(xlim=(1869, 1972), ylim=(400, 1450), xlabel="year", ylabel=draw.FLOW)
    (dots,) = ax.plot([], [], "o", color=plots.TRAIN, ms=4)
    levels = ax.add_collection(LineCollection([], color=plots.MODEL, lw=2.5))
    lam = live.log_slider("Penalty λ", 100, 30_000, 1400)
    series = live.choice("Series", ["Nile", "shuffled", "steady decline"])
    seed = live.new_sample()

    @live.on_update
    def update() -> None:
        rng = np.random.default_rng(seed.value)
        shuffled, noise = rng.permutation(nile.y), rng.normal(0, 50, 100)
        y = [nile.y, shuffled, np.linspace(1250, 600, 100) + noise][series.index]
        seed.disabled = series.value == "Nile"
        cuts = find_cuts(y, lam.value)
        dots.set_data(years, y)
        pieces = zip(np.split(years, cuts), np.split(y, cuts), strict=True)
        levels.set_segments([[(t[0] - 0.5, v.mean()), (t[-1] + 0.5, v.mean())] for t, v in pieces])
        ax.title.set_text(f"Change points: {len(cuts)}")

    return live


def plausible_curves(posterior: Algorithm | None = None) -> LiveFigure:
    """Where is the model unsure, and what does one more point teach it?"""
    fit = posterior or _from_lesson("posterior")
    live = LiveFigure(
        "Curves drawn from the posterior agree near four points and fan out away from them.",
        size=(8, 3.8),
    )
    ax = live.axes
    ax.set(xlim=(0, 1), ylim=(-3.5, 3.5), xlabel="x", ylabel="y")
    ax.set_title("Click to add a point, or drag one")

    def bumps(x: np.ndarray) -> np.ndarray:
        return np.exp(-0.5 * ((x[:, None] - np.linspace(-0.1, 1.1, 13)) / 0.09) ** 2)

    grid = np.linspace(0, 1, 120)
    features = bumps(grid)
    (band,) = ax.fill([0], [0], color=plots.MODEL, alpha=0.15, lw=0, label="± 2 sd")
    curves = ax.add_collection(LineCollection([], color=plots.MUTED, lw=0.8, label="samples"))
    (average,) = ax.plot([], [], color=plots.MODEL, label="mean")
    (dots,) = ax.plot([], [], "o", color=plots.TRAIN, mec="white", ms=9)
    ax.legend(loc="lower left", ncols=3)
    points = live.drag_points(ax, [[0.08, 0.3], [0.2, 1.1], [0.3, 0.9], [0.45, -0.4]], add=True)
    sigma = live.log_slider("Noise σ", 0.02, 2, 0.1)
    tau = live.log_slider("Prior τ", 0.03, 3, 1)
    seed = live.new_sample("New curves")
    live.button("Start again")(points.reset)

    @live.on_update
    def update() -> None:
        x, y = points.xy.T
        mean, S = fit(bumps(x), y, sigma.value, tau.value)
        spread = features @ np.linalg.cholesky(S)
        draws = np.random.default_rng(seed.value).normal(size=(len(mean), 8))
        middle, sd = features @ mean, np.linalg.norm(spread, axis=1)
        band.set_xy(np.r_[np.c_[grid, middle + 2 * sd], np.c_[grid, middle - 2 * sd][::-1]])
        curves.set_segments([np.c_[grid, middle + offset] for offset in (spread @ draws).T])
        average.set_data(grid, middle)
        dots.set_data(x, y)

    return live


def regret(hedge: Algorithm | None = None) -> LiveFigure:
    """Is there one learning rate that does well on random losses and against an opponent?"""
    weigh = hedge or _from_lesson("hedge")
    rounds = np.arange(1, 201)
    alternating = np.column_stack([rounds % 2, 1 - rounds % 2]).astype(float)
    alternating[0, 0] = 0.5
    live = LiveFigure(
        "The weight on one of two experts over 200 rounds, and the regret, which stays below the "
        "bound.",
        ncols=2,
    )
    left, right = live.axes
    left.set(xlim=(0, 200), ylim=(-0.03, 1.03), xlabel="round", ylabel="weight on expert 1")
    right.set(xlim=(0, 200), ylim=(-2, 105), xlabel="round", ylabel="regret")
    (trust,) = left.plot([], [], color=plots.TRAIN, lw=0.8)
    (suffered,) = right.plot([], [], color=plots.MODEL, label="regret")
    (bound,) = right.plot([], [], "--", color=plots.INK, lw=1, label="bound")
    right.legend(loc="upper left")
    eta = live.log_slider("Learning rate η", 0.01, 30, 0.17)
    source = live.choice("Losses", ["opponent", "random"])
    seed = live.new_sample()

    @live.on_update
    def update() -> None:
        wrong = np.random.default_rng(seed.value).random((len(rounds), 2)) < [0.3, 0.6]
        losses = alternating if source.value == "opponent" else wrong.astype(float)
        seed.disabled = source.value == "opponent"
        weights = weigh(losses, eta.value)
        behind = (weights * losses).sum(axis=1).cumsum() - losses.cumsum(axis=0).min(axis=1)
        trust.set_data(rounds, weights[:, 0])
        suffered.set_data(rounds, behind)
        bound.set_data(rounds, np.log(2) / eta.value + eta.value * rounds / 8)
        right.title.set_text(f"Regret after 200 rounds: {behind[-1]:z.1f}")

    return live


def spreading_labels(propagate: Algorithm | None = None) -> LiveFigure:
    """How far can two labels go?"""
    spread = propagate or _from_lesson("propagate")
    X, y = synthetic.moons(200, 0.05, random_state=1)
    live = LiveFigure(
        "Two crescents of linked points, with one label each. Colour spreads along the links.",
        size=(7, 4),
    )
    ax = live.axes
    ax.set_axis_off()
    links = ax.add_collection(LineCollection([], color="#CCCCCC", lw=0.6, zorder=0))
    dots = ax.scatter(*X.T, s=30, lw=0)
    tips = [np.where(y == 0, X[:, 0], -np.inf).argmax(), np.where(y == 1, X[:, 0], np.inf).argmin()]
    handles = live.drag_points(ax, X[tips])
    rings = ax.scatter(*handles.xy.T, s=300, fc="none", ec=plots.PALETTE[:2], lw=2.5)
    steps = live.list_slider("Steps", [0, 1, 2, 3, 5, 8, 12, 20, 30, 50, 100], 8)
    neighbours = live.list_slider("Neighbours", [3, 5, 8, 12, 20, 30], 8)
    graph = cache(lambda k: models.neighbour_graph(X, k + 1))

    @live.on_update
    def update() -> None:
        W = graph(neighbours.value)
        known = np.linalg.norm(X - handles.xy[:, None], axis=2).argmin(axis=1)
        F = spread(W, known, np.eye(2), steps.value)
        labels = np.where(F.any(axis=1), F.argmax(axis=1), -1)
        pairs = np.argwhere(np.triu(W.toarray()))
        ends = np.concatenate([X[pairs], np.full((len(pairs), 1, 2), np.nan)], axis=1)
        links.set_segments([ends.reshape(-1, 2)])
        dots.set_facecolor(plots.class_colours(labels))
        rings.set_offsets(X[known])
        ax.title.set_text(f"{np.mean(labels == y):.0%} right. Drag a ring to another point")

    return live


def explore(q_episode: Algorithm | None = None) -> LiveFigure:
    """Will the agent settle for the small prize?"""
    learn = q_episode or _from_lesson("q_episode")
    live = LiveFigure(
        "A maze with a prize of 1 near the start and a prize of 9 far away. Each square shows its "
        "learned value and best move, and a line shows the latest episode.",
        size=(7, 4),
    )
    ax = live.axes
    shades = LinearSegmentedColormap.from_list("value", ["white", plots.VALIDATION])
    values = ax.imshow(np.zeros((len(MAZE), len(MAZE[0]))), cmap=shades, vmin=0, vmax=9)
    draw.maze(ax, MAZE)
    (trail,) = ax.plot([], [], color=plots.TRAIN, lw=5, alpha=0.3)
    floor = [(r, c) for r, line in enumerate(MAZE) for c, mark in enumerate(line) if mark in ".S"]
    notes = {(r, c): ax.text(c, r, "", ha="center", va="center") for r, c in floor}
    epsilon = live.slider("Exploration ε", 0.0, 1.0, 0.1, step=0.05)
    seed = live.new_sample("New run")

    @live.playback(interval=0.08, keep=[epsilon])
    def run() -> Iterator[None]:
        Q, rng = np.zeros((len(MAZE), len(MAZE[0]), 4)), np.random.default_rng(seed.value)
        for episode in range(3, 1501, 3):
            for _ in range(3):
                path = learn(MAZE, Q, epsilon.value, rng)
            values.set_data(Q.max(axis=2))
            trail.set_data(*np.transpose(path)[::-1])
            for cell, note in notes.items():
                best = Q[cell].max()
                note.set_text(f"{'↑→↓←'[Q[cell].argmax()]} {best:.2f}" if best > 0 else "")
            ax.title.set_text(f"Episode {episode}: the start has the value {Q[path[0]].max():.2f}")
            yield

    return live
