"""Lesson 09's demos. Each takes the lesson's predictions, or else those of a small model."""

from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.collections import LineCollection
from scipy.special import expit, logit

from mlcourse_lib import datasets, models, plots
from mlcourse_lib.demos.live.figure import LiveFigure

DRAWS = 200


class _Example(NamedTuple):
    y: np.ndarray
    by_hour: np.ndarray
    with_weather: np.ndarray
    days: np.ndarray
    residuals: np.ndarray


@cache
def _example() -> _Example:
    flights = datasets.load_departures().dropna(subset=["arr_delay", "humid", "visib"])
    X = flights[["sched_dep_time", "humid", "visib"]].to_numpy()
    minutes, month = flights.arr_delay.to_numpy(), flights.date.dt.month.to_numpy()
    y, old, new = minutes > 60, month < 7, (month >= 7) & (month < 10)
    by_hour, with_weather = (
        models.LogisticRegression().fit(X[old, :d], y[old]).predict_proba(X[new, :d])[:, 1]
        for d in (1, 3)
    )
    days = flights.date.to_numpy()[new]
    return _Example(y[new], by_hour, with_weather, days, minutes[new] - np.median(minutes[old]))


def wins_by_unit(y: np.ndarray, p: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Entry (a, b): how often a positive of unit a outranks a negative of unit b; ties are half.

    A resample that holds unit a c[a] times has c @ wins @ c wins, so it needs no sorting.
    """
    count = units.max() + 1
    wins = np.zeros((count, count))
    for b in range(count):
        negatives = np.sort(p[~y & (units == b)])
        below = np.searchsorted(negatives, p[y]) + np.searchsorted(negatives, p[y], side="right")
        wins[:, b] = np.bincount(units[y], below / 2, minlength=count)
    return wins


def _auc(y: np.ndarray, p: np.ndarray) -> float:
    return wins_by_unit(y, p, np.zeros(len(y), int)).item() / (y.sum() * (~y).sum())


def threshold(y: np.ndarray | None = None, p: np.ndarray | None = None) -> LiveFigure:
    """How many true and false warnings does a threshold give?"""
    if y is None or p is None:
        y, p = _example().y, _example().with_weather
    live = LiveFigure("The ROC and precision-recall curves, with a threshold's point.", ncols=2)
    roc, curve = live.axes
    levels = np.linspace(0, 0.6, 61)
    warned = p > levels[:, None]
    caught, alarms = warned[:, y].sum(axis=1), warned[:, ~y].sum(axis=1)
    recall, false_rate = caught / y.sum(), alarms / (~y).sum()
    precision = caught / np.where(caught + alarms, caught + alarms, np.nan)
    roc.plot([0, 1], [0, 1], ":", color=plots.MUTED)
    roc.plot(false_rate, recall, color=plots.VALIDATION)
    roc.set(
        xlim=(-0.02, 1), ylim=(0, 1.02), xlabel="false positive rate", ylabel="true positive rate"
    )
    curve.axhline(y.mean(), linestyle=":", color=plots.MUTED, label="guessing")
    curve.plot(recall, precision, color=plots.VALIDATION)
    curve.set(xlim=(-0.02, 1), ylim=(0, 1.02), xlabel="recall", ylabel="precision")
    curve.legend(loc="upper right")
    on_roc, on_curve = (
        ax.plot([], [], "o", color=plots.MODEL, markersize=9)[0] for ax in live.axes
    )
    level = live.slider("Threshold", 0.0, 0.6, value=0.3, step=0.01)

    @live.on_update
    def update() -> None:
        i = round(100 * level.value)
        on_roc.set_data([false_rate[i]], [recall[i]])
        on_curve.set_data([recall[i]], [precision[i]])
        roc.title.set_text(f"Warned {caught[i]:,} of the {y.sum():,} in trouble")
        curve.title.set_text(f"{alarms[i]:,} of {caught[i] + alarms[i]:,} warnings are false")

    return live


def calibration(y: np.ndarray | None = None, p: np.ndarray | None = None) -> LiveFigure:
    """Does 30% mean 30%?"""
    if y is None or p is None:
        y, p = _example().y, _example().with_weather
    live = LiveFigure(
        "The fraction of trouble in each bin, against its mean predicted probability."
    )
    ax = live.axes
    ax.plot([0, 1], [0, 1], ":", color=plots.TRUTH, label="calibrated")
    bars = LineCollection([], color=plots.MODEL, linewidth=1)
    ax.add_collection(bars)
    (dots,) = ax.plot([], [], "o", color=plots.MODEL, label="a bin, ± 2 standard errors")
    ax.set(xlim=(0, 1), ylim=(0, 0.7), xlabel="predicted probability", ylabel="fraction in trouble")
    ax.legend(loc="upper left")
    factor = live.list_slider("Odds multiplied by", [0.125, 0.25, 0.5, 1, 2, 4, 8, 16], 1)
    bins = live.list_slider("Bins", [3, 5, 10, 20, 40], 10)
    order, auc = np.argsort(p), _auc(y, p)

    @live.on_update
    def update() -> None:
        said = expit(logit(p) + np.log(factor.value))
        parts = np.array_split(order, bins.value)
        x, share = np.array([(said[rows].mean(), y[rows].mean()) for rows in parts]).T
        bar = 2 * np.sqrt(share * (1 - share) / len(parts[0]))
        dots.set_data(x, share)
        bars.set_segments(list(np.column_stack([x, share - bar, x, share + bar]).reshape(-1, 2, 2)))
        loss = -np.log(np.where(y, said, 1 - said)).mean()
        ax.title.set_text(f"Log loss {loss:.3f}, AUC {auc:.3f}")

    return live


def bootstrap(
    y: np.ndarray | None = None,
    p_a: np.ndarray | None = None,
    p_b: np.ndarray | None = None,
    days: np.ndarray | None = None,
) -> LiveFigure:
    """How sure can we be that one model ranks better than another?"""
    if y is None or p_a is None or p_b is None or days is None:
        y, p_a, p_b, days, _ = _example()
    live = LiveFigure("A histogram of the gain in AUC, over resamples of whole days.")
    ax, day = live.axes, np.unique(days, return_inverse=True)[1]
    wins = [wins_by_unit(y, p, day) for p in (p_a, p_b)]
    positives, negatives = np.bincount(day, y), np.bincount(day, ~y)
    edges = np.linspace(-0.15, 0.25, 41)
    bars = ax.stairs(np.zeros(40), edges, fill=True, color=plots.VALIDATION)
    (middle,) = ax.plot([], [], "|-", color=plots.INK, label="middle 95%")
    ax.axvline(0, color=plots.MUTED, linestyle=":")
    ax.set(xlim=edges[[0, -1]], ylim=(0, 80), xlabel="gain in AUC", ylabel="resamples")
    ax.legend(loc="upper left")
    size = live.list_slider("Days of data", [15, 30, 60, len(positives)], len(positives))
    paired, seed = live.checkbox("Paired", True), live.new_sample()

    @live.on_update
    def update() -> None:
        rng = np.random.default_rng(seed.value)
        chosen = rng.permutation(len(positives)) < size.value
        first, second = rng.multinomial(size.value, chosen / size.value, (2, DRAWS))
        a, b = (
            np.sum(c @ table * c, axis=1) / (c @ positives * (c @ negatives))
            for table, c in zip(wins, (first, first if paired.value else second), strict=True)
        )
        low, high = np.quantile(b - a, [0.025, 0.975])
        bars.set_data(np.histogram(b - a, edges)[0])
        middle.set_data([low, high], [66, 66])
        ax.title.set_text(f"The gain is from {low:+z.3f} to {high:+z.3f}")

    return live


def coverage(residuals: np.ndarray | None = None) -> LiveFigure:
    """How many held-out rows does a conformal interval need?"""
    errors = np.sort(abs(_example().residuals if residuals is None else residuals))
    live = LiveFigure("A histogram of what conformal intervals cover, over sets of held-out rows.")
    ax = live.axes
    edges = np.linspace(50, 100, 51)
    bars = ax.stairs(np.zeros(50), edges, fill=True, color=plots.VALIDATION)
    (asked,) = ax.plot([], [], ":", color=plots.TRUTH, label="asked for")
    ax.set(xlim=(50, 100), ylim=(0, 130), xlabel="flights covered (%)", ylabel="calibration sets")
    ax.legend(loc="upper left")
    size = live.list_slider("Held-out rows", [20, 50, 100, 300, 1000], 100)
    level = live.list_slider("Coverage asked for (%)", [70, 80, 90, 95], 90)
    seed = live.new_sample()

    @live.on_update
    def update() -> None:
        rng = np.random.default_rng(seed.value)
        k = -(-level.value * (size.value + 1) // 100)
        held_out = rng.choice(errors, (DRAWS, size.value))
        q = np.partition(held_out, k - 1, axis=1)[:, k - 1]
        covered = 100 * np.searchsorted(errors, q, side="right") / len(errors)
        bars.set_data(np.histogram(covered, edges)[0])
        asked.set_data([level.value] * 2, [0, 130])
        ax.title.set_text(f"{DRAWS} intervals cover {covered.mean():.1f}% on average")

    return live
