"""Demos for lesson 01: least squares and gradient descent, on 100 of the Ames houses."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.polynomial.legendre import legvander

from mlcourse_lib import models, plots
from mlcourse_lib.datasets import load_ames, synthetic
from mlcourse_lib.demos import LiveFigure
from mlcourse_lib.models import add_ones, cost, cost_gradient, least_squares

AREA, PRICE = "area (1000 sq ft)", "price ($1000)"


def line_by_hand() -> LiveFigure:
    """How low can you bring the cost by moving the line yourself?"""
    X, y = _houses()
    best = cost(X, y, least_squares(X, y))
    live = LiveFigure(
        "House prices against area, with a line and its residuals. Beside them, the line's "
        "intercept and slope are a point on the elliptical contours of the cost.",
        ncols=2,
    )
    houses, bowl = live.axes
    houses.set(xlim=(0, 3.5), ylim=(0, 550), xlabel=AREA, ylabel=PRICE)
    residuals = houses.add_collection(LineCollection([], color=plots.MUTED, lw=0.8, zorder=0.9))
    houses.scatter(X[:, 1], y, s=16, color=plots.TRAIN, lw=0)
    (line,) = houses.plot([], [], color=plots.MODEL)
    _draw_contours(bowl, X, y, xlim=(-110, 210), ylim=(-10, 230))
    bowl.set_title(f"Best possible J = {best:,.0f} (at the star)")
    (here,) = bowl.plot([], [], "o", color=plots.MODEL, ms=9)
    intercept = live.slider("Intercept", -100, 200, value=150)
    slope = live.slider("Slope", 0, 220, value=20)

    @live.on_update
    def update() -> None:
        w = np.array([intercept.value, slope.value])
        line.set_data([0, 3.5], w[0] + w[1] * np.array([0, 3.5]))
        residuals.set_segments(np.dstack([X[:, [1, 1]], np.column_stack([y, X @ w])]))
        here.set_data(*w[:, None])
        houses.title.set_text(f"Your line: J = {cost(X, y, w):,.0f}")

    return live


def step_size() -> LiveFigure:
    """How large can the learning rate be before gradient descent diverges?"""
    X, y = _houses()
    limit = 2 / models.curvatures(X)[-1]
    live = LiveFigure(
        "Forty steps of gradient descent on the contours of the cost, beside the cost at each "
        "step. Small steps are slow, larger ones change side, and beyond 2/L the cost grows.",
        ncols=2,
    )
    bowl, curve = live.axes
    _draw_contours(bowl, X, y, xlim=(-110, 310), ylim=(-110, 260))
    (trail,) = bowl.plot([], [], ".-", color=plots.MODEL, lw=1.2)
    curve.set(xlim=(0, 40), ylim=(1e3, 1e5), yscale="log", xlabel="step", ylabel="cost J")
    curve.axhline(cost(X, y, least_squares(X, y)), color=plots.INK, ls="--", lw=1)
    (costs,) = curve.plot([], [], color=plots.MODEL)
    eta = live.slider("Learning rate η", 0.01, round(1.1 * limit, 2), value=0.1, step=0.01)

    @live.on_update
    def update() -> None:
        path = _descend(X, y, np.array([150, -80]), eta.value, [slice(None)] * 40)
        J = _costs(X, y, path)
        trail.set_data(*path.T)
        costs.set_data(np.arange(len(J)), J)
        side = "below" if eta.value < limit else "above"
        bowl.title.set_text(f"η = {eta.value:.2f} is {side} 2/L = {limit:.4f}")
        curve.title.set_text(f"After 40 steps J = {J[-1]:,.0f}")

    return live


def scaling() -> LiveFigure:
    """Why does the unit of a feature decide how long gradient descent takes?"""
    X, _ = _houses()
    area = 1000 * X[:, 1]
    live = LiveFigure(
        "Contours of the cost with the path of gradient descent, beside the distance left at "
        "each step. Standardising the feature makes the contours round and descent fastest.",
        ncols=2,
    )
    bowl, curve = live.axes
    bowl.set(xlim=(-150, 150), ylim=(-110, 110), aspect="equal")
    bowl.set(xlabel="intercept − best intercept", ylabel="slope − best slope")
    contours = bowl.add_collection(LineCollection([], color=plots.MUTED, lw=0.8))
    (trail,) = bowl.plot([], [], ".-", color=plots.MODEL, lw=1.2)
    bowl.plot(0, 0, "*", color=plots.INK, ms=11)
    curve.set(xlim=(0, 200), ylim=(0, 1), xlabel="step (with η = 1/L)", ylabel="distance left")
    (distances,) = curve.plot([], [], color=plots.MODEL)
    unit = live.log_slider("Divide area by (sq ft)", 50, 5000, value=2500)
    centre = live.checkbox("Subtract the mean first", value=True)
    steps, angles = np.arange(201), np.linspace(0, 2 * np.pi, 80)
    circles = np.arange(1, 8)[:, None, None] * np.column_stack([np.cos(angles), np.sin(angles)])

    @live.on_update
    def update() -> None:
        feature = (area - centre.value * area.mean()) / unit.value
        curvatures, directions = np.linalg.eigh(_curvature(add_ones(feature[:, None])))
        kappa = curvatures[1] / curvatures[0]
        contours.set_segments(18 * circles * [np.sqrt(kappa), 1] @ directions.T)
        # Each step multiplies the error along a direction by 1 - eta * its curvature.
        shrink = 1 - curvatures / curvatures[1]
        path = (np.array([-110, -80]) @ directions * shrink ** steps[:, None]) @ directions.T
        trail.set_data(*path.T)
        left = np.linalg.norm(path, axis=1) / np.linalg.norm(path[0])
        distances.set_data(steps, left)
        # The first step removes the steep direction's error. Later steps multiply by shrink[0].
        needed = 1 + np.ceil(np.log(0.01 / max(left[1], 0.01)) / np.log(max(shrink[0], 0.01)))
        bowl.title.set_text(f"Condition number {kappa:,.1f}")
        curve.title.set_text(f"Steps to cover 99% of the distance: {needed:,.0f}")

    return live


def batches() -> LiveFigure:
    """For the same number of houses looked at, which gets further: exact steps or noisy ones?"""
    X, y = _houses()
    X[:, 1] = (X[:, 1] - X[:, 1].mean()) / X[:, 1].std()
    n, passes = len(y), 15
    live = LiveFigure(
        "Full-batch and mini-batch descent on the contours of the cost, beside the cost against "
        "passes over the data. Mini-batches reach the bottom sooner, then move around it.",
        ncols=2,
    )
    bowl, curve = live.axes
    _draw_contours(bowl, X, y, xlim=(0, 260), ylim=(-60, 140))
    bowl.set(title="Both use η = 0.1", ylabel="slope (area standardised)")
    curve.set(xlim=(0, passes), ylim=(1e3, 3e4), yscale="log")
    curve.set(xlabel="epochs", ylabel="cost J")
    looks = {"full batch": plots.TRAIN, "mini-batch": plots.MODEL}
    ahead = [curve.plot([], [], color=colour, lw=1, alpha=0.45)[0] for colour in looks.values()]
    costs = [curve.plot([], [], color=colour, label=name)[0] for name, colour in looks.items()]
    trails = [bowl.plot([], [], ".-", color=colour, lw=1)[0] for colour in looks.values()]
    curve.legend(loc="upper right")
    batch = live.list_slider("Batch size", [1, 2, 5, 10, 20, 50, 100], value=10)
    shuffle = live.new_sample("New shuffle")

    @cache
    def run(size: int, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rng = np.random.default_rng(seed)
        rows = np.concatenate([rng.permutation(n) for _ in range(passes)]).reshape(-1, size)
        path = _descend(X, y, np.array([20, -40]), 0.1, rows)
        return path, np.arange(len(path)) * size / n, _costs(X, y, path)

    @live.playback(interval=0.06)
    def race() -> Iterator[None]:
        for line, size in zip(ahead, (n, batch.value), strict=True):
            line.set_data(*run(size, shuffle.value)[1:])
        for seen in range(0, passes * n + 1, 10):
            for trail, line, size in zip(trails, costs, (n, batch.value), strict=True):
                path, work, J = (values[: seen // size + 1] for values in run(size, shuffle.value))
                trail.set_data(*path[-200:].T)
                line.set_data(work, J)
            curve.title.set_text(f"Steps taken: {seen // n} full, {seen // batch.value} mini")
            yield

    return live


def outlier() -> LiveFigure:
    """How far can one house move the least-squares line?"""
    X, y = (values[:20] for values in _houses())
    live = LiveFigure(
        "Twenty houses and their least-squares line. Dragging one house far from the others, "
        "above all at an extreme area, swings the whole line towards it.",
        size=(8, 4.2),
    )
    ax, ends = live.axes, np.array([[1, 0], [1, 6]])
    ax.set(xlim=(0, 6), ylim=(0, 700), xlabel=AREA, ylabel=PRICE)
    ax.text(0.99, 0.03, "Drag a house, or click to add one", ha="right", transform=ax.transAxes)
    ax.plot(ends[:, 1], ends @ least_squares(X, y), "--", color=plots.MUTED, label="at the start")
    (line,) = ax.plot([], [], color=plots.MODEL, label="least squares now")
    dots = ax.scatter([], [], s=50, color=plots.TRAIN, edgecolor="white", zorder=2.1)
    ax.legend(loc="upper left")
    houses = live.drag_points(ax, np.column_stack([X[:, 1], y]), add=True)
    live.button("Start again")(houses.reset)

    @live.on_update
    def update() -> None:
        w = least_squares(add_ones(houses.xy[:, :1]), houses.xy[:, 1])
        dots.set_offsets(houses.xy)
        line.set_data(ends[:, 1], ends @ w)
        ax.title.set_text(f"Intercept {w[0]:z.0f}, slope {w[1]:z.0f}")

    return live


def bias_variance() -> LiveFigure:
    """Does a more flexible model come closer to the truth, over many training sets?"""
    noise, degrees = 0.3, np.arange(15)
    x, grid = np.linspace(0, 1, 20), np.linspace(0, 1, 100)
    truth = synthetic.true_curve(grid)
    # Legendre polynomials give the same fits as powers of x, with better conditioning.
    smoothers = [
        legvander(2 * grid - 1, d) @ np.linalg.pinv(legvander(2 * x - 1, d)) for d in degrees
    ]

    def draw_samples(count: int, seed: int) -> np.ndarray:
        return np.random.default_rng(seed).normal(synthetic.true_curve(x), noise, (count, len(x)))

    fits = [draw_samples(200, 0) @ smoother.T for smoother in smoothers]
    bias2 = np.array([np.mean((fit.mean(axis=0) - truth) ** 2) for fit in fits])
    variance = np.array([fit.var(axis=0).mean() for fit in fits])
    live = LiveFigure(
        "Polynomials fitted to many noisy samples of a sine, beside their squared bias and "
        "variance by degree. Low degrees all miss in the same way; high degrees scatter.",
        ncols=2,
    )
    curves, errors = live.axes
    curves.set(xlim=(0, 1), ylim=(-2, 2), xlabel="x", ylabel="y", title="One fit per training set")
    spread = curves.add_collection(LineCollection([], color=plots.MODEL, lw=0.8, alpha=0.3))
    (mean,) = curves.plot([], [], color=plots.MODEL, label="average fit")
    curves.plot(grid, truth, "--", color=plots.TRUTH, label="truth")
    curves.legend(loc="upper right")
    errors.set(ylim=(0, 0.65), xlabel="degree", ylabel="mean squared error")
    errors.plot(degrees, bias2 + variance + noise**2, "o-", color=plots.TEST, label="test MSE")
    errors.plot(degrees, bias2, "s-", color=plots.INK, label="bias²")
    errors.plot(degrees, variance, "^-", color=plots.MODEL, label="variance")
    errors.axhline(noise**2, color=plots.MUTED, ls=":", label="noise")
    errors.legend(loc="upper right")
    here = errors.axvline(0, color=plots.MUTED, lw=10, alpha=0.3)
    degree = live.slider("Degree", 0, 14, value=1)
    seed = live.new_sample("New samples")

    @live.on_update
    def update() -> None:
        d = degree.value
        shown = draw_samples(20, seed.value) @ smoothers[d].T
        spread.set_segments([np.column_stack([grid, fit]) for fit in shown])
        mean.set_data(grid, fits[d].mean(axis=0))
        here.set_xdata([d, d])
        errors.title.set_text(f"Bias² {bias2[d]:.3f}, variance {variance[d]:.3f}")

    return live


def _houses() -> tuple[np.ndarray, np.ndarray]:
    """X holds a column of ones and the area in 1000 square feet; y is the price."""
    ames = load_ames()
    rows = np.random.default_rng(0).choice(len(ames.y), size=100, replace=False)
    return add_ones(ames.columns("area")[rows] / 1000), ames.y[rows]


def _curvature(X: np.ndarray) -> np.ndarray:
    return X.T @ X / len(X)


def _costs(X: np.ndarray, y: np.ndarray, ws: np.ndarray) -> np.ndarray:
    """J for many weight vectors at once, which lie along the last axis."""
    return np.mean((ws @ X.T - y) ** 2, axis=-1) / 2


def _descend(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, eta: float, rows: Iterable[slice | np.ndarray]
) -> np.ndarray:
    """The weights at the start and after a step on each batch of rows, even if they diverge."""
    path = [w]
    for batch in rows:
        path.append(path[-1] - eta * cost_gradient(X[batch], y[batch], path[-1]))
    return np.array(path)


def _draw_contours(
    ax: Axes, X: np.ndarray, y: np.ndarray, xlim: tuple[int, int], ylim: tuple[int, int]
) -> None:
    best = least_squares(X, y)
    intercepts, slopes = np.meshgrid(np.linspace(*xlim, 150), np.linspace(*ylim, 150))
    J = _costs(X, y, np.dstack([intercepts, slopes]))
    levels = cost(X, y, best) + np.geomspace(100, 300_000, 13)
    ax.contour(intercepts, slopes, J, levels, colors=plots.MUTED, linewidths=0.8)
    ax.plot(*best, "*", color=plots.INK, ms=11)
    ax.set(xlim=xlim, ylim=ylim, xlabel="intercept", ylabel="slope")
