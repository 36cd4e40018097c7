"""Still figures for lesson 01."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlcourse_lib.plots.style import INK, MODEL, TEST, TRAIN


def houses(ax: Axes, area: np.ndarray, price: np.ndarray, asking: float) -> None:
    ax.scatter(area, price, s=7, color=TRAIN, alpha=0.4, lw=0)
    ax.axvline(asking, color=INK, ls="--", lw=1)
    ax.text(asking - 0.05, 0.93 * price.max(), "your friend's house", ha="right")
    ax.set(xlabel="area (1000 sq ft)", ylabel="price ($1000)")


def cost_curve(ax: Axes, slopes: np.ndarray, costs: Sequence[float]) -> None:
    best = int(np.argmin(costs))
    ax.plot(slopes, costs, color=MODEL)
    ax.plot(slopes[best], costs[best], "*", color=INK, ms=11)
    ax.set(xlabel="slope (dollars per sq ft)", ylabel="cost J", ylim=(0, None))
    ax.set_title(f"With no intercept, the best slope is {slopes[best]:.0f}")


def train_and_test(ax: Axes, errors: Sequence[Sequence[float]], xlabel: str) -> None:
    train, test = np.transpose(errors)
    ax.plot(train, color=TRAIN, label="training error")
    ax.plot(test, color=TEST, label="test error")
    ax.set(xlabel=xlabel, ylabel="MSE (price in $1000)", yscale="log")
    ax.legend()
