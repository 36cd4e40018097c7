"""Demos for lesson 03: what spoils a comparison of two models, and what sharpens it."""

import numpy as np

from mlcourse_lib import models, plots
from mlcourse_lib.datasets import load_diabetes
from mlcourse_lib.demos import LiveFigure


def entered_twice() -> LiveFigure:
    """Which model wins when some rows have a copy in another fold?"""
    X, y = _training_patients()
    shares = [0, 20, 40, 60, 80, 100]
    rivals = {
        "nearest neighbour": models.KNeighborsRegressor(1),
        "linear model": models.LinearRegression(),
    }
    live = LiveFigure(
        "The cross-validated errors of a nearest neighbour and of a line, as more patients are "
        "entered twice. The neighbour's error falls below the line's, unless copies share a fold.",
        size=(7.5, 3.8),
    )
    ax = live.axes
    ax.set(xlim=(-3, 103), ylim=(0, 7500), xlabel="patients entered twice (%)", ylabel="CV MSE")
    curves = [
        ax.plot([], [], marker=marker, color=colour, label=name)[0]
        for name, marker, colour in zip(rivals, "os", (plots.MODEL, plots.INK), strict=True)
    ]
    here = ax.axvline(0, color=plots.MUTED, lw=1)
    ax.legend(loc="lower left")
    share = live.list_slider("Entered twice (%)", shares, 20)
    together = live.checkbox("Keep copies in one fold")

    def cv_errors(percent: int, grouped: bool) -> list[float]:
        rows = np.r_[: len(y), : len(y) * percent // 100]
        folds = rows % 5 if grouped else np.random.default_rng(0).permutation(len(rows)) % 5
        return [
            _held_out_losses(model, X[rows], y[rows], folds).mean() for model in rivals.values()
        ]

    tables = {g: np.array([cv_errors(percent, g) for percent in shares]) for g in (False, True)}

    @live.on_update
    def update() -> None:
        table = tables[together.value]
        for curve, errors in zip(curves, table.T, strict=True):
            curve.set_data(shares, errors)
        here.set_xdata([share.value] * 2)
        neighbour, line = table[shares.index(share.value)]
        ax.title.set_text(f"Nearest neighbour {neighbour:,.0f}, linear model {line:,.0f}")

    return live


def pairing() -> LiveFigure:
    """How much of two models' error bars is luck that they share?"""
    X, y = _training_patients()
    folds = np.zeros(len(y), dtype=int)
    for k, (_, held) in enumerate(models.KFold(10, shuffle=True, random_state=0).split(X)):
        folds[held] = k
    lams = [1, 3, 10, 20, 30, 50]
    losses = {lam: _held_out_losses(models.Lasso(lam), X, y, folds) for lam in [0.3, *lams]}
    live = LiveFigure(
        "Each patient's miss under one lasso against that under another, beside the gap in their "
        "errors with two error bars. The paired bar is much shorter than the unpaired one.",
        ncols=2,
    )
    cloud, gaps = live.axes
    cloud.set(
        xlim=(0, 190), ylim=(0, 190), xlabel="|error| with λ = 0.3", ylabel="|error| with your λ"
    )
    cloud.plot([0, 190], [0, 190], "--", color=plots.MUTED, lw=1)
    dots = cloud.scatter([], [], s=12, color=plots.VALIDATION, lw=0)
    gaps.set(xlim=(-800, 2200), ylim=(-0.7, 1.7), xlabel="difference in CV MSE ± 1 standard error")
    gaps.set_yticks([0, 1], ["paired", "unpaired"])
    gaps.axvline(0, color=plots.MUTED, lw=1)
    bars = [gaps.plot([], [], "|-", color=colour, ms=14)[0] for colour in (plots.MODEL, plots.INK)]
    lam = live.list_slider("Second model's λ", lams, 20)

    @live.on_update
    def update() -> None:
        first, second = losses[0.3], losses[lam.value]
        variances = [np.var(second - first, ddof=1), first.var(ddof=1) + second.var(ddof=1)]
        gap, errors = np.mean(second - first), np.sqrt(np.divide(variances, len(y)))
        dots.set_offsets(np.sqrt(np.column_stack([first, second])))
        for height, (bar, error) in enumerate(zip(bars, errors, strict=True)):
            bar.set_data([gap - error, gap, gap + error], [height] * 3)
        cloud.title.set_text(f"Squared errors: correlation {np.corrcoef(first, second)[0, 1]:.2f}")
        gaps.title.set_text(f"Difference {gap:.0f} ± {errors[0]:.0f} (unpaired ± {errors[1]:.0f})")

    return live


def _training_patients() -> tuple[np.ndarray, np.ndarray]:
    patients = load_diabetes()
    X, _, y, _ = models.train_test_split(patients.X, patients.y, test_size=0.3, random_state=0)
    return X, y


def _held_out_losses(
    model: models.Estimator, X: np.ndarray, y: np.ndarray, folds: np.ndarray
) -> np.ndarray:
    """Each row's squared error when its fold is held out. `folds` holds each row's fold."""
    recipe, losses = models.make_pipeline(models.StandardScaler(), model), np.zeros(len(y))
    for held in folds == np.unique(folds)[:, None]:
        losses[held] = (y[held] - recipe.fit(X[~held], y[~held]).predict(X[held])) ** 2
    return losses
