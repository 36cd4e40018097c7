"""Diagrams for lesson 09: preparing a table, ROC curves, and intervals."""

from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from mlcourse_lib.plots.diagrams.drawing import Diagram, tint
from mlcourse_lib.plots.style import INK, MODEL, MUTED, TEST, TRAIN, TRUTH, VALIDATION

# The six made-up flights of the lesson's examples, from the highest probability to the lowest.
PROBABILITIES = np.array([0.9, 0.7, 0.6, 0.4, 0.3, 0.1])
POSITIVE = np.array([True, False, True, False, False, False])

CALIBRATION_ERRORS = (2, 5, 9, 12, 16, 20, 25, 31, 44)


def split_by_time() -> None:
    """The months of the training, validation and test sets."""
    d = Diagram(2.8)
    periods = [
        (3.15, 5.6, "training", "January to June", TRAIN),
        (7.45, 2.8, "validation", "July to\nSeptember", VALIDATION),
        (10.35, 2.8, "test", "October to\nDecember", TEST),
    ]
    for x, width, name, months, colour in periods:
        d.box(x, 2, name, (width, 1.1), colour)
        d.text(x, 1.25, months, va="top")


def preprocessing() -> None:
    """Four rows before and after one-hot encoding and imputation."""
    d = Diagram(4.8)
    raw = [["JFK", "20"], ["LGA", "NaN"], ["JFK", "35"], ["EWR", "24"]]
    features = [[0, 1, 0, 20, 0], [0, 0, 1, 24, 1], [0, 1, 0, 35, 0], [1, 0, 0, 24, 0]]
    d.grid(0.2, 3.4, raw, (1.4, 0.8), {(1, 1): MODEL})
    d.grid(4.3, 3.4, features, (1.5, 0.8), {(1, 3): MODEL, (1, 4): MODEL})
    d.arrow((3.15, 1.8), (4.15, 1.8))
    for j, name in enumerate(["origin", "gust"]):
        d.text(0.9 + 1.4 * j, 3.55, name, va="bottom")
    for j, name in enumerate(["is\nEWR", "is\nJFK", "is\nLGA", "gust", "gust\nmissing"]):
        d.text(5.05 + 1.5 * j, 3.55, name, va="bottom")


def column_pipeline() -> None:
    """Categories and numbers take separate paths from the table to the model."""
    d = Diagram(5.6)
    table = d.box(6, 5, "table, with hour and weekday added", (8.4, 0.9), MUTED)
    model = d.box(6, 0.6, "model", (3, 0.9), MODEL)
    paths = [
        (3, "categories", "one-hot encode", "right"),
        (9, "numbers", "impute, then\nstandardise", "left"),
    ]
    for x, columns, steps, side in paths:
        box = d.box(x, 2.8, steps, (4, 1.3))
        d.arrow(table, box)
        d.arrow(box, model)
        d.text(6 + 0.7 * (x - 6), 4.05, columns, ha=side)


def threshold_on_six_flights() -> None:
    """Six flights in order of probability, with the outcome of each at the threshold 0.5."""
    d = Diagram(5.2)
    classes = np.where(POSITIVE, "+", "−")
    outcomes = np.where(
        PROBABILITIES > 0.5, np.where(POSITIVE, "TP", "FP"), np.where(POSITIVE, "FN", "TN")
    )
    colours = {(1, int(j)): MODEL for j in np.flatnonzero(POSITIVE)}
    d.grid(3, 3.9, [list(PROBABILITIES), list(classes), list(outcomes)], (1.45, 0.8), colours)
    for i, name in enumerate(["probability", "true class", "outcome"]):
        d.text(2.8, 3.5 - 0.8 * i, name, ha="right")
    d.ax.vlines(7.35, 1.3, 4.6, color=INK, lw=3, zorder=4)
    d.text(7.35, 4.9, "threshold 0.5")
    d.text(5.2, 4.25, "warning")
    d.text(9.5, 4.25, "no warning")
    d.text(6, 0.6, "TP, FP: true and false positive\nTN, FN: true and false negative", fontsize=12)


def roc_steps() -> None:
    """The ROC curve of the six flights, with one labelled step for each flight."""
    ax, corners = _roc_curve()
    for (start, end), p, positive in zip(pairwise(corners), PROBABILITIES, POSITIVE, strict=True):
        x, y = (start + end) / 2
        if positive:
            ax.text(x + 0.02, y + 0.05, f"{p} (+)", va="center", color=MODEL)
        else:
            ax.text(x, y + 0.04, f"{p} (−)", ha="center")
    ax.plot([0, 1], [0, 1], ":", color=MUTED)
    ax.text(0.58, 0.48, "random guessing")


def auc_as_pairs() -> None:
    """The ROC square cut into pairs of flights, with the correctly ordered pairs shaded."""
    ax, _ = _roc_curve()
    positives, negatives = PROBABILITIES[POSITIVE], PROBABILITIES[~POSITIVE]
    width, height = 1 / len(negatives), 1 / len(positives)
    ordered = positives[:, None] > negatives
    for (i, j), correct in np.ndenumerate(ordered):
        x, y = (j + 0.5) * width, (i + 0.5) * height
        ax.bar(x, height, width, i * height, fc=tint(TRAIN) if correct else "white", ec=MUTED)
        sign = ">" if correct else "<"
        ax.text(x, y, f"{positives[i]} {sign} {negatives[j]}", ha="center", va="center")
    ax.set_title(f"Area under the curve: {ordered.sum()} of {ordered.size} cells")


def what_is_known_when() -> None:
    """The times at which the columns become known, compared with the time of the prediction."""
    d = Diagram(3.9)
    events = [
        (1.7, "days before", "timetable,\ndistance", TRUTH),
        (7, "departure", "dep_delay,\nweather", MODEL),
        (10.3, "arrival", "arr_delay", MODEL),
    ]
    d.arrow((0.2, 1.1), (11.9, 1.1))
    for x, time, columns, colour in events:
        d.arrow(d.box(x, 2.3, columns, (2.8, 1.3), colour), (x, 1.05), arrowstyle="-")
        d.text(x, 0.6, time)
    d.ax.vlines(4.4, 0.9, 3.2, color=INK, ls="--")
    d.text(4.4, 3.5, "we predict here")


def reliability() -> None:
    """A calibration curve with three made-up bins, of which the last is too confident."""
    _, ax = plt.subplots(figsize=(6, 3.2))
    ax.plot([0, 0.8], [0, 0.8], ":", color=TRUTH, label="perfectly calibrated")
    ax.plot(
        [0.1, 0.3, 0.6], [0.1, 0.28, 0.4], "o-", color=MODEL, ms=8, label="three groups of flights"
    )
    ax.text(0.6, 0.35, "predicted 60%,\nobserved 40%", ha="center", va="top")
    ax.set(xlabel="predicted probability", ylabel="observed fraction in trouble")
    ax.legend(loc="upper left", fontsize=11)


def paired_bootstrap() -> None:
    """Three resamples of five items, each with made-up scores of two models."""
    d = Diagram(5)
    d.text(2.7, 4.4, "original", ha="right")
    d.grid(2.9, 4.8, [range(1, 6)], (0.7, 0.8), {(0, j): VALIDATION for j in range(5)})
    for j, name in enumerate(["AUC\nof A", "AUC\nof B", "B − A"]):
        d.text(7.8 + 1.6 * j, 3.25, name, va="bottom")
    resamples = [("25215", 0.75, 0.79), ("43341", 0.81, 0.82), ("15532", 0.72, 0.75)]
    for k, (items, a, b) in enumerate(resamples):
        top = 3.1 - k
        d.text(2.7, top - 0.4, f"resample {k + 1}", ha="right")
        d.grid(2.9, top, [list(items)], (0.7, 0.8))
        d.grid(7, top, [[a, b, f"{b - a:.2f}"]], (1.6, 0.8), {(0, 2): MODEL})


def conformal_ranks() -> None:
    """Nine errors cut the line into ten equally likely parts, of which eight lie below q."""
    d = Diagram(4.3)
    edges = 0.3 + 0.22 * np.array([0, *CALIBRATION_ERRORS, 52])
    for part, (left, right) in enumerate(pairwise(edges), start=1):
        colour = TRUTH if part <= 8 else MUTED
        d.box((left + right) / 2, 2.2, str(part), (right - left, 0.8), colour)
    for x, error in zip(edges[1:], CALIBRATION_ERRORS, strict=False):
        d.ax.plot(x, 1.7, "^", color=INK)
        d.text(x, 1.25, f"$q$ = {error}" if x == edges[8] else str(error))
    d.text(6, 0.5, "absolute error (minutes)")
    d.arrow((edges[0], 2.95), (edges[8], 2.95), arrowstyle="<->")
    label = "with probability 8/10, a new error\nis at most $q$, the 8th smallest"
    d.text((edges[0] + edges[8]) / 2, 3.65, label)


def _roc_curve() -> tuple[Axes, np.ndarray]:
    """Draw the ROC curve of the six flights, and return its axes and its corners."""
    _, ax = plt.subplots(figsize=(6, 3.6))
    steps = np.column_stack([~POSITIVE / np.sum(~POSITIVE), POSITIVE / np.sum(POSITIVE)])
    corners = np.vstack([[0, 0], steps.cumsum(axis=0)])
    ax.plot(*corners.T, "o-", color=MODEL, lw=3, ms=7)
    ax.set(xlabel="false positive rate (FPR)", ylabel="true positive rate (TPR)")
    ax.set(xlim=(-0.03, 1.03), ylim=(-0.04, 1.13), xticks=np.linspace(0, 1, 5), yticks=[0, 0.5, 1])
    return ax, corners
