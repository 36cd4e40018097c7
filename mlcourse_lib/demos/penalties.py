"""Demos for lesson 02: what a penalty can ask for. A wide band, a smooth curve, few weights."""

from functools import cache

import numpy as np
from matplotlib.collections import LineCollection

from mlcourse_lib import datasets, models, plots
from mlcourse_lib.demos import LiveFigure
from mlcourse_lib.plots.erm import level_line
from mlcourse_lib.plots.local import crash_readings


def widest_street() -> LiveFigure:
    """Of all the lines that separate two classes, which stays farthest from both?"""
    penguins = datasets.load_penguins()
    kept = np.flatnonzero(penguins.y != 1)[::6]
    X = models.StandardScaler().fit_transform(
        penguins.columns("flipper_length", "bill_depth")[kept]
    )
    is_gentoo = penguins.y[kept] == 2

    def edges(degrees: float) -> tuple[np.ndarray, float, float]:
        across = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
        return across, (X[~is_gentoo] @ across).max(), (X[is_gentoo] @ across).min()

    live = LiveFigure(
        "Two species of penguin with an empty band between them, beside the band's width at "
        "each angle. It is widest in the direction that a support vector machine finds.",
        ncols=2,
    )
    plane, widths = live.axes
    plane.set(xlim=(-2.6, 2.6), ylim=(-2.5, 2.5), aspect="equal")
    plane.set(xlabel="flipper length (standardised)", ylabel="bill depth (standardised)")
    plots.scatter_classes(plane, X, is_gentoo, ["Adelie", "Gentoo"], size=30)
    (middle,) = plane.plot([], [], color=plots.MODEL)
    sides = plane.add_collection(LineCollection([], color=plots.MODEL, lw=1, linestyle="--"))
    rings = plane.scatter([], [], s=150, facecolor="none", edgecolor=plots.INK)
    plane.legend(loc="lower left")
    angles = np.arange(-120, 20.5, 0.5)
    widths.plot(angles, [max(high - low, 0) for _, low, high in map(edges, angles)])
    w = models.LinearSVC(lam=1e-4).fit(X, is_gentoo).coef_[0]
    widths.axvline(np.degrees(np.arctan2(w[1], w[0])), color=plots.TRUTH, ls="--", label="the SVM")
    widths.set(xlim=(-120, 20), xlabel="angle of w (degrees)", ylabel="width of the band")
    widths.legend(loc="upper left")
    (here,) = widths.plot([], [], "o", color=plots.MODEL, ms=9)
    angle = live.slider("Angle of w", -120, 20, value=-10)

    @live.on_update
    def update() -> None:
        across, low, high = edges(angle.value)
        touching = np.abs(X @ across - np.where(is_gentoo, high, low)) < 0.015
        middle.set_data(*level_line(across, -(low + high) / 2))
        sides.set_segments([level_line(across, -edge).T for edge in (low, high)])
        rings.set_offsets(X[touching])
        here.set_data([angle.value], [max(high - low, 0)])
        widths.title.set_text(f"Width {high - low:.2f}" if high > low else "No band fits")

    return live


def smooth_spline() -> LiveFigure:
    """Can a penalty on roughness stand in for choosing the knots?"""
    crash = datasets.load_motorcycle()
    times = np.linspace(crash.X.min(), crash.X.max(), 240)[:, None]
    live = LiveFigure(
        "A spline with many knots fitted to the motorcycle readings. As the penalty grows, it "
        "goes from a wiggly curve to a smooth one, and then to a straight line.",
        size=(8, 3.8),
    )
    ax = live.axes
    crash_readings(ax, crash.X, crash.y)
    (curve,) = ax.plot([], [], color=plots.MODEL)
    lam = live.log_slider("Penalty λ", 1e-6, 1e4, value=1e-5)
    knots = live.list_slider("Knots", [20, 30, 40], 40)

    @live.on_update
    def update() -> None:
        spline = models.PenalisedSpline(lam.value, knots.value).fit(crash.X, crash.y)
        curve.set_data(times[:, 0], spline.predict(times))
        free = spline.degrees_of_freedom_
        ax.title.set_text(f"{len(spline.coef_)} weights, as flexible as {free:.1f} parameters")

    return live


def needles() -> LiveFigure:
    """How many rows does the lasso need to find a few useful columns among a thousand?"""
    d = 1000
    live = LiveFigure(
        "The lasso's weights for a thousand columns, with rings at the few true weights. With "
        "enough rows it finds them all; with too few, it misses some and picks false ones.",
        size=(8, 3.6),
    )
    ax = live.axes
    ax.set(xlim=(-10, d + 10), ylim=(-2.6, 3.3), xlabel="gene", ylabel="weight")
    ax.axhline(0, color=plots.MUTED, lw=0.8)
    (rings,) = ax.plot([], [], "o", color=plots.TRUTH, mfc="none", ms=9, mew=1.5, label="truth")
    (stems,) = ax.plot([], [], color=plots.MODEL, lw=1.5, label="lasso")
    ax.legend(loc="upper right", ncols=2)
    useful = live.list_slider("Genes that matter", [2, 5, 10, 20], 5)
    rows = live.list_slider("Patients n", [50, 100, 200, 400], 100)
    seed = live.new_sample()

    @cache
    def study(k: int, n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
        rng, truth = np.random.default_rng(seed), np.zeros(d)
        truth[rng.permutation(d)[:k]] = np.resize([2, -2], k)
        X = rng.normal(size=(n, d))
        lasso = models.Lasso(lam=2 * np.sqrt(2 * np.log(d) / n))
        return truth, lasso.fit(X, X @ truth + rng.normal(size=n)).coef_

    @live.on_update
    def update() -> None:
        truth, w = study(useful.value, rows.value, seed.value)
        real, kept = np.flatnonzero(truth), np.flatnonzero(w)
        rings.set_data(real, truth[real])
        stems.set_data(np.repeat(kept, 3), np.outer(w[kept], [0, 1, np.nan]).ravel())
        found = np.count_nonzero(w[real])
        ax.title.set_text(f"Finds {found} of {len(real)}, and {len(kept) - found} false")

    return live
