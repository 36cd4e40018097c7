"""Figures for the lesson on deep learning."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from numpy.typing import ArrayLike

from mlcourse_lib.plots.general import image_grid
from mlcourse_lib.plots.style import MUTED, TRAIN, VALIDATION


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
