"""Demos for lesson 02: losses, feature maps and penalties."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from mlcourse_lib import datasets, models, plots
from mlcourse_lib.datasets import synthetic
from mlcourse_lib.demos import LiveFigure, Pointer
from mlcourse_lib.plots.erm import level_line, sample_and_truth


def surrogates() -> LiveFigure:
    """Could you find the best boundary by following the slope?"""
    X, y = _tumours()
    losses = {
        "0-1": models.zero_one_loss,
        "hinge": models.hinge_loss,
        "logistic": models.logistic_loss,
    }
    intercepts = np.linspace(-4, 3, 281)
    margins = (2 * y - 1) * (X @ [3, 1] + intercepts[:, None])
    live = LiveFigure(
        "Forty tumours with a boundary that slides across them, beside the empirical risk at each "
        "position. Under the 0-1 loss the risk is a staircase; under the others it is a bowl.",
        ncols=2,
    )
    plane, risks = live.axes
    _tumour_axes(plane)
    plots.scatter_classes(plane, X, y, ["benign", "malignant"], size=36)
    plane.legend(loc="lower right")
    (boundary,) = plane.plot([], [], color=plots.MODEL)
    risks.set(xlim=(-4, 3), ylim=(0, 1.3), xlabel="intercept b", ylabel="empirical risk")
    (curve,) = risks.plot([], [], color=plots.TRAIN)
    (here,) = risks.plot([], [], "o", color=plots.MODEL, ms=9)
    b = live.slider("Intercept b", -4.0, 3.0, value=2.5, step=0.05)
    loss = live.choice("Loss", losses)

    @live.on_update
    def update() -> None:
        risk, k = loss.value(margins).mean(axis=1), np.abs(intercepts - b.value).argmin()
        boundary.set_data(*level_line(np.array([3, 1]), b.value))
        curve.set_data(intercepts, risk)
        here.set_data([b.value], [risk[k]])
        plane.title.set_text(f"{np.sum(margins[k] <= 0)} mistakes in {len(y)}")
        risks.title.set_text(f"Mean {loss.label} loss {risk[k]:.3f}")

    return live


def margin() -> LiveFigure:
    """Which points decide where a support vector machine draws its boundary?"""
    X, y = _tumours()
    live = LiveFigure(
        "Forty tumours that you can drag, with the boundary of a support vector machine and its "
        "two edges of its band. Rings mark the support vectors, which alone move the boundary.",
        size=(7.5, 4.2),
    )
    ax = live.axes
    _tumour_axes(ax)
    dots = plots.scatter_classes(ax, X, y, ["benign", "malignant"], size=44)
    rings = ax.scatter([], [], s=170, facecolor="none", edgecolor=plots.INK, label="support vector")
    (boundary,) = ax.plot([], [], color=plots.MODEL)
    edges = ax.add_collection(LineCollection([], color=plots.MODEL, lw=1, linestyle="--"))
    ax.legend(loc="lower right")
    points = live.drag_points(ax, X)
    lam = live.log_slider("Penalty λ", 1e-3, 1, value=0.01)
    live.button("Put the points back")(points.reset)

    @live.on_update
    def update() -> None:
        svm = models.LinearSVC(lam.value).fit(points.xy, y)
        w, b = svm.coef_[0], svm.intercept_[0]
        for k, cloud in enumerate(dots):
            cloud.set_offsets(points.xy[y == k])
        rings.set_offsets(svm.support_vectors_)
        boundary.set_data(*level_line(w, b))
        edges.set_segments([level_line(w, b, side).T for side in (-1, 1)])
        ax.title.set_text(f"{len(svm.support_)} support vectors, ‖w‖ = {np.hypot(*w):.2f}")

    return live


def splines() -> LiveFigure:
    """How many knots does a crash need, and what does the degree change?"""
    crash = datasets.load_motorcycle()
    grid = np.linspace(crash.X.min(), crash.X.max(), 240)
    live = LiveFigure(
        "A spline fitted to the motorcycle readings, above the B-splines that it is built from. "
        "More knots give narrower B-splines and a more flexible curve.",
        nrows=2,
        size=(8, 4.6),
        sharex=True,
        height_ratios=(3, 1),
    )
    ax, below = live.axes
    ax.set(xlim=(0, 60), ylim=(-150, 100), ylabel="acceleration (g)")
    ax.scatter(crash.X, crash.y, s=14, color=plots.TRAIN, lw=0)
    (curve,) = ax.plot([], [], color=plots.MODEL)
    below.set(ylim=(-0.08, 1.08), xlabel="time (ms)", ylabel="B-splines")
    bumps = below.add_collection(LineCollection([], colors=plots.PALETTE[:6], lw=1.2))
    (marks,) = below.plot([], [], "^", color=plots.INK)
    knots = live.slider("Knots", 2, 25, value=10)
    degree = live.slider("Degree", 0, 3, value=3)

    @live.on_update
    def update() -> None:
        spline = models.SplineTransformer(knots.value, degree.value).fit(crash.X)
        features, basis = spline.transform(crash.X), spline.transform(grid[:, None])
        fit = models.LinearRegression().fit(features, crash.y)
        curve.set_data(grid, fit.predict(basis))
        bumps.set_segments([np.column_stack([grid, bump])[_around(bump > 0)] for bump in basis.T])
        marks.set_data(np.linspace(grid[0], grid[-1], knots.value), np.zeros(knots.value))
        error = np.mean((crash.y - fit.predict(features)) ** 2)
        ax.title.set_text(f"{basis.shape[1]} features, training error {error:,.0f}")

    return live


def degree_and_penalty() -> LiveFigure:
    """Can a penalty rescue a polynomial that has too many terms?"""
    grid, lams = np.linspace(0, 1, 600), np.geomspace(1e-12, 10, 53)
    truth = synthetic.true_curve(grid)
    live = LiveFigure(
        "A polynomial fitted by ridge to 30 noisy points, beside its training error and true risk "
        "at each penalty. At high degree the risk is least for a middling penalty.",
        ncols=2,
    )
    ax, errors = live.axes
    sample_and_truth(ax, *synthetic.noisy_curve(30), truth)
    (dots,) = ax.collections
    (curve,) = ax.plot([], [], color=plots.MODEL, label="fit")
    ax.legend(loc="lower left")
    errors.set(xscale="log", yscale="log", xlim=(1e-12, 10), ylim=(0.02, 3))
    errors.set(xlabel="penalty λ", ylabel="mean squared error")
    (true,) = errors.plot([], [], color=plots.TEST, label="true risk")
    (training,) = errors.plot([], [], color=plots.TRAIN, label="training error")
    errors.axhline(0.3**2, color=plots.TRUTH, ls="--", label="Bayes risk")
    here = errors.axvline(1, color=plots.MUTED, lw=1)
    errors.yaxis.set_major_formatter("{x:g}")
    errors.legend(loc="upper right")
    degree = live.slider("Degree", 1, 14, value=14)
    lam = live.list_slider("Penalty λ", {f"{lam:.1e}": k for k, lam in enumerate(lams)})
    seed = live.new_sample(seed=5)

    @live.on_update
    def update() -> None:
        X, y = synthetic.noisy_curve(30, noise=0.3, random_state=seed.value)
        powers = np.vander(2 * np.append(X, grid) - 1, degree.value + 1, increasing=True)[:, 1:]
        fits = _ridge_fits(powers[: len(y)], y, powers, lams)
        (fitted, curves), k = np.hsplit(fits, [len(y)]), lam.value
        dots.set_offsets(np.column_stack([X, y]))
        risk = np.mean((curves - truth) ** 2, axis=1) + 0.3**2
        error = np.mean((fitted - y) ** 2, axis=1)
        curve.set_data(grid, curves[k])
        true.set_data(lams, risk)
        training.set_data(lams, error)
        here.set_xdata([lams[k], lams[k]])
        errors.title.set_text(f"Training {error[k]:.3f}, true risk {risk[k]:.3f}")

    return live


def balls() -> LiveFigure:
    """Why does one penalty give weights of exactly zero, and the other never?"""
    live = LiveFigure(
        "Elliptical contours of the error grow from the least-squares weights until they touch a "
        "disc on the left and a diamond on the right. The diamond is often touched at a corner.",
        ncols=2,
        size=(9, 4),
    )
    angles = np.linspace(0, 2 * np.pi, 2001)
    circle = np.column_stack([np.cos(angles), np.sin(angles)]).round(12) + 0.0
    root = np.linalg.cholesky([[1, 0.4], [0.4, 1]])
    ellipse, centre = circle[::25] @ np.linalg.inv(root), np.array([2.0, 0.6])
    limit = live.slider("Limit on the size of w", 0.2, 2.0, value=1.0)

    def move(pointer: Pointer) -> None:
        centre[:] = pointer.x, pointer.y

    panels = []
    for ax, name, order in zip(live.axes, ("Ridge", "Lasso"), (2, 1), strict=True):
        ax.set(xlim=(-3, 3.5), ylim=(-2.5, 2.5), xlabel="w₁", ylabel="w₂", aspect="equal")
        ax.axhline(0, color=plots.MUTED, lw=0.6)
        ax.axvline(0, color=plots.MUTED, lw=0.6)
        (region,) = ax.fill([0], [0], color=plots.TRUTH, alpha=0.3, lw=0)
        contours = ax.add_collection(LineCollection([], color=plots.TRAIN, lw=[0.6, 0.6, 1.5]))
        (star,) = ax.plot([], [], "*", color=plots.INK, ms=13)
        (best,) = ax.plot([], [], "o", color=plots.MODEL, ms=9)
        panels.append((ax, name, order, region, contours, star, best))
        live.on_pointer(ax)(move)

    @live.on_update
    def update() -> None:
        for ax, name, order, region, contours, star, best in panels:
            edge = limit.value * circle / np.linalg.norm(circle, order, axis=1, keepdims=True)
            allowed = centre[None] if np.linalg.norm(centre, order) <= limit.value else edge
            distances = np.linalg.norm((allowed - centre) @ root, axis=1)
            w = allowed[distances.argmin()]
            region.set_xy(edge[::20])
            contours.set_segments([centre + k / 3 * distances.min() * ellipse for k in (1, 2, 3)])
            star.set_data(*centre[:, None])
            best.set_data(*w[:, None])
            ax.title.set_text(f"{name}: w = ({w[0]:z.2f}, {w[1]:z.2f})")

    return live


def lasso_path() -> LiveFigure:
    """In what order do the measurements drop out as the penalty grows?"""
    patients = datasets.load_diabetes()
    Z = models.StandardScaler().fit_transform(patients.X)
    lams, weights, intercepts = models.lasso_path(Z, patients.y, np.geomspace(0.01, 100, 81))
    errors = np.mean((weights @ Z.T + intercepts[:, None] - patients.y) ** 2, axis=1)
    live = LiveFigure(
        "The ten lasso weights for diabetes at every penalty, beside a bar for each at the chosen "
        "penalty. They reach zero one after another, and body mass index is the last.",
        ncols=2,
        width_ratios=(5, 4),
    )
    path, chart = live.axes
    path.set(xscale="log", xlim=(0.01, 100), ylim=(-40, 40), xlabel="penalty λ", ylabel="weight")
    path.plot(lams, weights, lw=1.6)
    here = path.axvline(1, color=plots.INK, lw=1, ls="--")
    bars = chart.barh(patients.feature_names, weights[0], color=plots.PALETTE)
    chart.set(xlim=(-40, 40), ylim=(9.6, -0.6), xlabel="weight")
    chart.axvline(0, color=plots.MUTED, lw=0.8)
    lam = live.log_slider("Penalty λ", 0.01, 100, value=1)

    @live.on_update
    def update() -> None:
        k = np.abs(np.log(lams / lam.value)).argmin()
        here.set_xdata([lams[k], lams[k]])
        for bar, weight in zip(bars, weights[k], strict=True):
            bar.set_width(weight)
        path.title.set_text(f"Training error {errors[k]:,.0f}")
        chart.title.set_text(f"{np.count_nonzero(weights[k])} of 10 in use")

    return live


def quantiles() -> LiveFigure:
    """How does tilting the loss move the line through the households?"""
    engel = datasets.load_engel()
    ends, residuals = np.array([[0], [3000]]), np.array([-400, 0, 400])
    live = LiveFigure(
        "Food spending against income with a quantile line, beside the pinball loss. As the loss "
        "tilts, the line moves to keep that fraction of the households below it.",
        ncols=2,
        width_ratios=(3, 2),
    )
    ax, shape = live.axes
    ax.set(xlim=(0, 3000), ylim=(0, 2200), xlabel="income (francs)", ylabel="food (francs)")
    dots = ax.scatter(engel.X, engel.y, s=14, lw=0)
    mean = models.LinearRegression().fit(engel.X, engel.y).predict(ends)
    ax.plot(ends, mean, ":", color=plots.INK, lw=1.5, label="least squares")
    (line,) = ax.plot([], [], color=plots.MODEL, label="quantile")
    ax.legend(loc="upper left")
    shape.set(xlim=(-400, 400), ylim=(0, 400), xlabel="y − prediction", ylabel="pinball loss")
    (loss,) = shape.plot([], [], color=plots.MODEL)
    tau = live.slider("Quantile τ", 0.05, 0.95, value=0.9, step=0.01)

    @cache
    def fit(quantile: float) -> models.QuantileRegressor:
        return models.QuantileRegressor(quantile).fit(engel.X, engel.y)

    @live.on_update
    def update() -> None:
        model = fit(round(tau.value, 2))
        below = engel.y < model.predict(engel.X) - 1e-6
        line.set_data(ends[:, 0], model.predict(ends))
        dots.set_facecolor(plots.class_colours(below.astype(int) - 1))
        loss.set_data(residuals, models.pinball_loss(residuals, tau.value))
        ax.title.set_text(f"{below.mean():.0%} below the line, slope {model.coef_[0]:.2f}")

    return live


def _tumours() -> tuple[np.ndarray, np.ndarray]:
    """Twenty tumours of each kind, with two standardised features."""
    tumours, rng = datasets.load_tumours(), np.random.default_rng(2)
    X = models.StandardScaler().fit_transform(tumours.columns("mean_radius", "mean_texture"))
    rows = np.ravel([rng.permutation(np.flatnonzero(tumours.y == k))[:20] for k in (0, 1)])
    return X[rows], tumours.y[rows]


def _tumour_axes(ax: Axes) -> None:
    ax.set(xlim=(-2.5, 3.5), ylim=(-3, 3))
    ax.set(xlabel="radius (standardised)", ylabel="texture (standardised)")


def _around(inside: np.ndarray) -> np.ndarray:
    """The True entries and their two neighbours."""
    return np.convolve(inside, np.ones(3), "same") > 0


def _ridge_fits(X: np.ndarray, y: np.ndarray, queries: np.ndarray, lams: np.ndarray) -> np.ndarray:
    """Ridge's predictions with one row per penalty, all from a single factorisation."""
    U, s, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    weights = (s / (s**2 + len(y) * lams[:, None]) * (y @ U)) @ Vt
    return weights @ (queries - X.mean(axis=0)).T + y.mean()
