"""Demos for lesson 04: what a forest relies on, and how boosting builds a curve."""

from functools import cache

import numpy as np

from mlcourse_lib import datasets, models, plots
from mlcourse_lib.demos import LiveFigure
from mlcourse_lib.plots.local import CRASH_TIMES, crash_readings


def shared_credit() -> LiveFigure:
    """What happens to a feature's importance when other columns say the same?"""
    ames, names, most_copies = datasets.load_ames(), ["quality", "year_built", "area"], 3
    X, _, y, _ = models.train_test_split(
        ames.columns(*names), ames.y, test_size=0.8, random_state=0
    )
    live = LiveFigure(
        "Bars for the out-of-bag importance of three features of a house. As copies of the area "
        "are added, they take shares of its bar.",
        size=(7.5, 3.2),
    )
    ax = live.axes
    labels = [*names, *(f"copy {k + 1}" for k in range(most_copies))]
    bars = ax.barh(labels, 0, color=[plots.TRAIN] * 2 + [plots.MODEL] * (1 + most_copies))
    ax.set(xlim=(0, 5500), ylim=(len(labels) - 0.5, -0.5), xlabel="rise in MSE when shuffled")
    copies = live.slider("Copies of the area", 0, most_copies, value=0)

    @cache
    def measure(count: int) -> tuple[np.ndarray, float]:
        padded = X[:, [0, 1, *[2] * (1 + count)]]
        forest = models.RandomForestRegressor(
            20, max_features=2 / 3, min_samples_leaf=10, oob_score=True, random_state=0
        ).fit(padded, y)
        found = models.oob_permutation_importance(forest, padded, y, random_state=0)
        return np.pad(found.importances_mean, (0, most_copies - count)), forest.oob_score_

    @live.on_update
    def update() -> None:
        importances, r2 = measure(copies.value)
        for bar, importance in zip(bars, importances, strict=True):
            bar.set_width(importance)
        ax.title.set_text(f"Importance of area {importances[2]:,.0f}; OOB R² {r2:.2f}")

    return live


def boosting() -> LiveFigure:
    """How do small trees add up to a curve, and when should they stop?"""
    crash, counts = datasets.load_motorcycle(), [1, 2, 3, 5, 10, 20, 30, 50, 100, 200]
    train, held = np.split(np.random.default_rng(0).permutation(len(crash.y)), [90])
    live = LiveFigure(
        "Boosted trees fitted to the motorcycle readings, beside their training and validation "
        "error after each tree. The training error keeps falling; the validation error turns up.",
        ncols=2,
        width_ratios=(3, 2),
    )
    ax, errors = live.axes
    crash_readings(ax, crash.X[train], crash.y[train])
    ax.plot(crash.X[held], crash.y[held], "D", color=plots.VALIDATION, ms=4)
    (curve,) = ax.plot([], [], color=plots.MODEL)
    errors.set(xscale="log", xlim=(1, 210), ylim=(0, 55), xlabel="trees", ylabel="RMSE (g)")
    errors.set_xticks([1, 10, 100], ["1", "10", "100"])
    (training,) = errors.plot([], [], "--", color=plots.TRAIN, label="training")
    (validation,) = errors.plot([], [], color=plots.VALIDATION, label="validation")
    here = errors.axvline(1, color=plots.MUTED, lw=1)
    errors.legend(loc="upper right")
    trees = live.list_slider("Trees", counts, 3)
    eta = live.list_slider("Learning rate η", [0.03, 0.1, 0.3, 1], 0.3)
    depth = live.slider("Depth", 1, 3, value=2)

    @cache
    def stages(eta: float, depth: int) -> tuple[np.ndarray, np.ndarray]:
        """After each tree: the curve, and the squared error at every reading."""
        model = models.GradientBoostingRegressor(counts[-1], eta, depth)
        model.fit(crash.X[train], crash.y[train])
        staged = np.array(list(model.staged_predict(np.vstack([CRASH_TIMES, crash.X]))))
        curves, fitted = np.hsplit(staged, [len(CRASH_TIMES)])
        return curves, (fitted - crash.y) ** 2

    @live.on_update
    def update() -> None:
        curves, squared = stages(eta.value, depth.value)
        seen, unseen = (np.sqrt(squared[:, rows].mean(axis=1)) for rows in (train, held))
        curve.set_data(CRASH_TIMES[:, 0], curves[trees.value - 1])
        training.set_data(np.arange(1, len(seen) + 1), seen)
        validation.set_data(np.arange(1, len(seen) + 1), unseen)
        here.set_xdata([trees.value] * 2)
        ax.title.set_text(
            f"After tree {trees.value}: validation RMSE {unseen[trees.value - 1]:.1f}"
        )
        errors.title.set_text(f"Best after tree {unseen.argmin() + 1}")

    return live
