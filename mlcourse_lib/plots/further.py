"""Figures for lesson 08: the Nile, odd houses, rules, ratings, a graphical model and a maze."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from mlcourse_lib.plots.style import INK, MODEL, MUTED, TRAIN, TRUTH

FLOW = "flow (10⁸ m³)"


def nile(ax: Axes, years: np.ndarray, flow: np.ndarray) -> None:
    ax.plot(years, flow, "o-", color=TRAIN, lw=0.8, ms=4)
    ax.set(xlabel="year", ylabel=FLOW, title="The Nile at Aswan")


def odd_houses(ax: Axes, houses: np.ndarray, odd: np.ndarray) -> None:
    """Rows of area and price, with a ring round those that `odd` indexes."""
    area, price = houses.T
    ax.scatter(area, price, s=8, color=TRAIN, alpha=0.5, lw=0)
    ax.scatter(area[odd], price[odd], s=130, fc="none", ec=MODEL, lw=1.5, label="highest scores")
    ax.set(xlabel="area (square feet)", ylabel="price (thousand dollars)")
    ax.legend(loc="upper left")


def rules(ax: Axes, found: Sequence[tuple], names: Sequence[str]) -> None:
    """For each (lift, confidence, items, item): its confidence, against the item's own support."""
    labels = [f"{' + '.join(names[j] for j in items)} → {names[item]}" for *_, items, item in found]
    lift, confidence = np.array([rule[:2] for rule in found]).T
    bars = ax.barh(labels, 100 * confidence, color=TRAIN, label="confidence")
    ax.barh(labels, 100 * confidence / lift, height=0.35, color=INK, label="support of the product")
    ax.bar_label(bars, [f"lift {value:.1f}" for value in lift], padding=3)
    ax.set(xlim=(0, 45), xlabel="baskets with the predicted product (%)")
    ax.invert_yaxis()
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


def ratings(axes: Sequence[Axes], tables: Mapping[str, np.ndarray]) -> None:
    """The top left corner of each titled table of viewers by films. NaN is left blank."""
    colours = colormaps["viridis"].with_extremes(bad="white")
    for ax, (title, table) in zip(axes, tables.items(), strict=True):
        image = ax.imshow(table[:25, :25], cmap=colours, vmin=-2, vmax=2)
        ax.set(title=title, xlabel="film", xticks=[], yticks=[])
        ax.spines[:].set_visible(True)
    axes[0].set_ylabel("viewer")
    axes[0].figure.colorbar(image, ax=list(axes), label="stars above average", shrink=0.75)


def word_graph(ax: Axes, words: Sequence[str], chances: np.ndarray) -> None:
    """An arrow from the class to each word, over its chances (2 by words) in genuine and spam."""
    node = {"ha": "center", "va": "center"}
    box = {"boxstyle": "round,pad=0.5", "fc": "white", "ec": INK}
    parent = ax.text((len(words) - 1) / 2, 3.6, "spam or genuine?", node, bbox=box)
    arrow = {"arrowstyle": "-|>", "color": MUTED, "patchA": parent.get_bbox_patch()}
    for x, word in enumerate(words):
        ax.annotate("", (x, 1.75), parent.get_position(), arrowprops=arrow, zorder=1)
        ax.text(x, 1.4, word, node, bbox=box)
    for y, name, colour, row in zip(
        (0, 0.55), ("genuine", "spam"), (TRAIN, MODEL), chances, strict=True
    ):
        ax.text(-0.6, y, f"in {name}:", ha="right", va="center", color=colour)
        for x, chance in enumerate(row):
            ax.text(x, y, f"{chance:.1%}", node, color=colour)
    ax.set(xlim=(-1.7, len(words) - 0.5), ylim=(-0.3, 4.1))
    ax.set_axis_off()


def maze(ax: Axes, layout: Sequence[str]) -> None:
    """Walls (#), the start (S) and prizes (digits), with row 0 at the top."""
    for row, line in enumerate(layout):
        for column, mark in enumerate(line):
            if mark == ".":
                continue
            colour = {"#": "#555555", "S": "none"}.get(mark, TRUTH)
            ax.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, fc=colour, lw=0))
            if mark == "S":
                ax.text(column, row + 0.42, "start", ha="center", size=9)
            elif mark != "#":
                ax.text(column, row, f"+{mark}", ha="center", va="center", c="white", size=15)
    ax.set(xlim=(0.35, len(layout[0]) - 1.35), ylim=(len(layout) - 1.35, 0.35))
    ax.set_axis_off()
