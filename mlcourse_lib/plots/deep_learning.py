"""Figures for the lesson on deep learning."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.image import AxesImage
from numpy.typing import ArrayLike

from mlcourse_lib.plots.general import image_grid
from mlcourse_lib.plots.style import INK, MODEL, MUTED, TRAIN, VALIDATION


def network_diagram(ax: Axes, sizes: Sequence[int]) -> None:
    """A column of circles for each layer, with the weights of one hidden neuron picked out."""
    columns = [[(k, (n - 1) / 2 - i) for i in range(n)] for k, n in enumerate(sizes)]
    wires = [wire for left, right in pairwise(columns) for wire in product(left, right)]
    neuron = columns[1][0]
    ax.add_collection(LineCollection(wires, color=MUTED, lw=0.7))
    ax.add_collection(LineCollection([(x, neuron) for x in columns[0]], color=MODEL, lw=2.5))
    x, y = np.vstack(columns).T
    ax.scatter(x, y, s=330, color="white", edgecolor=INK, zorder=2)
    ax.scatter(*neuron, s=330, color=MODEL, edgecolor=INK, zorder=3)
    names = ["inputs", *(f"hidden layer {k}" for k in range(1, len(sizes) - 1)), "output"]
    ax.set_xticks(range(len(sizes)), names)
    ax.set(yticks=[], ylim=(-max(sizes) / 2, max(sizes) / 2))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def loss_curves(ax: Axes, history: ArrayLike, title: str) -> None:
    """Training and validation loss, one pair for each epoch, with the gap between them shaded."""
    train, validation = np.transpose(history)
    epochs = np.arange(1, len(train) + 1)
    ax.fill_between(epochs, train, validation, color=MUTED, alpha=0.2, lw=0)
    ax.plot(epochs, train, color=TRAIN, label="training")
    ax.plot(epochs, validation, color=VALIDATION, label="validation")
    ax.set(xlabel="epoch", ylabel="cross-entropy", title=title)
    ax.legend(loc="upper right")


def image_rows(ax: Axes, rows: Mapping[str, ArrayLike]) -> None:
    """A named row of square images for each entry, with values from 0 (white) to 1 (black)."""
    images = [np.asarray(row) for row in rows.values()]
    flat = np.concatenate([row.reshape(len(row), -1) for row in images])
    image_grid(ax, flat, columns=len(images[0]), vmin=0, vmax=1)
    for k, name in enumerate(rows):
        ax.text(
            -0.01, 1 - (k + 0.5) / len(rows), name, ha="right", va="center", transform=ax.transAxes
        )


def captioned_digits(axes: np.ndarray, images: np.ndarray, captions: Sequence[str]) -> None:
    """One digit on each of the axes, for as long as both last."""
    for ax in axes.flat:
        ax.set_axis_off()
    for ax, image, caption in zip(axes.flat, images, captions, strict=False):
        digit_panel(ax, caption).set_data(image.reshape(28, 28))
        ax.title.set_fontsize(10)


def digit_panel(ax: Axes, title: str) -> AxesImage:
    """A framed, blank picture of 28 by 28 pixels."""
    frame(ax, title)
    return ax.imshow(np.zeros((28, 28)), cmap="gray_r", vmin=0, vmax=1, interpolation="nearest")


def frame(ax: Axes, title: str) -> None:
    """Square units, four borders and no ticks."""
    ax.set(xticks=[], yticks=[], title=title, aspect="equal")
    ax.spines[:].set_visible(True)
