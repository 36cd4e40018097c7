"""Demos for lesson 04: finding the nearest row, and what near means for words.

Each runs the lesson's own functions: those that it is given, or else those in the notebook.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from mlcourse_lib import plots
from mlcourse_lib.demos import LiveFigure
from mlcourse_lib.demos.lesson_code import lesson_functions

LESSON = "04_local_averages"
LONGEST_WORD = 10


def query_cost(
    kd_tree: Callable[..., Any] | None = None, kd_search: Callable[..., Any] | None = None
) -> LiveFigure:
    """How many rows must a k-d tree measure to be sure of the nearest?"""
    build = kd_tree or lesson_functions(LESSON)["kd_tree"]
    search = kd_search or lesson_functions(LESSON)["kd_search"]
    live = LiveFigure(
        "Random rows in a cube, seen along two features, with the rows that one search measured "
        "picked out. In two dimensions they are a small patch; in many, they are everywhere.",
        size=(6.5, 4),
    )
    ax = live.axes
    ax.set(xlim=(0, 1), ylim=(0, 1.14), xlabel="feature 1", ylabel="feature 2")
    (skipped,) = ax.plot([], [], ".", color=plots.MUTED, ms=3, label="skipped")
    (looked,) = ax.plot([], [], ".", color=plots.MODEL, ms=6, label="measured")
    (cross,) = ax.plot([], [], "X", color=plots.INK, ms=11, mec="white", label="query")
    ax.legend(loc="upper center", ncols=3)
    n = live.list_slider("Rows n", [250, 500, 1000, 2000], 1000)
    d = live.list_slider("Features d", [2, 3, 4, 6, 8, 12, 16], 2)
    seed = live.new_sample()

    @cache
    def one_search(n: int, d: int, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rng = np.random.default_rng(seed)
        query, rows = rng.uniform(0.2, 0.8, d), rng.random((n, d))
        return rows, query, np.array(search(build(rows), query)[1])

    @live.on_update
    def update() -> None:
        rows, query, measured = one_search(n.value, d.value, seed.value)
        skipped.set_data(*rows[:, :2].T)
        looked.set_data(*measured[:, :2].T)
        cross.set_data(query[:1], query[1:2])
        ax.title.set_text(f"Measured {len(measured):,} of {len(rows):,} rows")

    return live


def edits(edit_table: Callable[..., Any] | None = None) -> LiveFigure:
    """How far apart are two words?"""
    fill = edit_table or lesson_functions(LESSON)["edit_table"]
    live = LiveFigure(
        "The table of edit distances between the beginnings of two words. Its last entry, in the "
        "bottom right corner, is the distance between the words.",
        size=(6.5, 4.2),
    )
    ax, side = live.axes, LONGEST_WORD + 2
    ax.set_axis_off()
    shades = ax.imshow(np.zeros((side, side)), cmap="Blues", vmin=-1, vmax=2 * side, aspect="auto")
    labels = np.array(
        [[ax.text(j, i, "", ha="center", va="center") for j in range(side)] for i in range(side)]
    )
    (ring,) = ax.plot([], [], "o", color=plots.MODEL, mfc="none", ms=21, mew=2)
    typed = live.text("Two words", "pengwin penguins", examples=["form from", "cat dog", "cat car"])

    @live.on_update
    def update() -> None:
        words = ["".join(filter(str.isalnum, word))[:LONGEST_WORD] for word in typed.value.split()]
        a, b = [*words, "", ""][:2]
        values = np.full((side, side), np.nan)
        values[1 : len(a) + 2, 1 : len(b) + 2] = fill(a, b)
        texts = np.where(np.isnan(values), "", np.char.mod("%.0f", values))
        texts[2 : len(a) + 2, 0], texts[0, 2 : len(b) + 2] = list(a), list(b)
        for label, text in zip(labels.flat, texts.flat, strict=True):
            label.set_text(text)
        shades.set_data(values)
        ring.set_data([len(b) + 1], [len(a) + 1])
        distance = texts[len(a) + 1, len(b) + 1]
        ax.title.set_text(f"From {a} to {b}: distance {distance}" if b else "Type two words")

    return live
