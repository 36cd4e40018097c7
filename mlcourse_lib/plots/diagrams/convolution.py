"""Diagrams for lesson 05: convolution, pooling and a convolutional network."""

from itertools import pairwise, product

import numpy as np
from matplotlib.patches import Rectangle
from scipy.signal import correlate2d

from mlcourse_lib.plots.diagrams.drawing import Diagram, tint
from mlcourse_lib.plots.style import MODEL, MUTED, PALETTE, TRAIN, TRUTH, VALIDATION

IMAGE = np.array([[1, 2, 0, 3], [4, 0, 1, 2], [0, 5, 2, 1], [3, 1, 0, 4]])
FILTER = np.array([[2, -1], [1, 3]])


def _square(row: int, column: int, size: int, colour: str) -> dict[tuple[int, int], str]:
    """Colours for the cells of a square whose top left cell is (row, column)."""
    return dict.fromkeys(product(range(row, row + size), range(column, column + size)), colour)


def sliding_filter() -> None:
    """The first two positions of a 2 by 2 filter on a 4 by 4 image."""
    d = Diagram(7.2)
    Z = correlate2d(IMAGE, FILTER, "valid")
    for x, name in [(1.9, "image"), (6, "filter"), (10.1, "feature map")]:
        d.text(x, 6.85, name)
    for column, top in enumerate([6.4, 3]):
        d.grid(0.5, top, IMAGE, colours=_square(0, column, 2, VALIDATION))
        d.grid(5.3, top - 0.2, FILTER, colours=_square(0, 0, 2, TRAIN))
        d.grid(9.3, top - 0.2, Z, colours={(0, column): VALIDATION})
        d.arrow((3.5, top - 0.9), (5.1, top - 0.9))
        d.arrow((6.9, top - 0.9), (9.1, top - 0.9))
        pairs = zip(IMAGE[:2, column : column + 2].flat, FILTER.flat, strict=True)
        terms = " + ".join(f"{x}·{w}" if w > 0 else f"{x}·(−{-w})" for x, w in pairs)
        d.text(6.3, top - 2.2, f"{terms} = {Z[0, column]}", fontsize=12)


def stride_and_padding() -> None:
    """A 3 by 3 filter at its three positions along a padded row, with a stride of 2."""
    d = Diagram(5.7)
    padded = np.pad(np.full((5, 5), "", dtype=object), 1, constant_values="0")
    image = _square(1, 1, 5, MUTED)
    for step, left in enumerate([0.2, 4.2, 8.2]):
        d.grid(left, 5.5, padded, (0.5, 0.5), image)
        patch = Rectangle((left + step, 4), 1.5, 1.5, fill=False, ec=MODEL, lw=3.5, zorder=6)
        d.ax.add_patch(patch)
        d.grid(left + 1.15, 1.35, [[""] * 3] * 3, (0.4, 0.4), {(0, step): MODEL})
        d.arrow((left + 1.75, 1.95), (left + 1.75, 1.4))
    d.text(0.65, 0.75, "output", fontsize=11)


def channels() -> None:
    """Two filters each read all three input channels, and give one output channel each."""
    d = Diagram(5)

    def stack(x: float, y: float, side: float, colours: list[str]) -> None:
        for k, colour in enumerate(colours):
            corner = (x + 0.22 * k, y - 0.22 * k)
            d.ax.add_patch(Rectangle(corner, side, side, fc=tint(colour), ec=colour, lw=1.5))

    stack(0.6, 2.2, 2.2, [MUTED] * 3)
    stack(9, 2.2, 1.9, [TRAIN, MODEL])
    for y, colour in [(3.9, TRAIN), (2.1, MODEL)]:
        stack(5.4, y, 0.8, [colour] * 3)
        d.arrow((3.4, 3), (5.2, y + 0.2))
        d.arrow((6.8, y + 0.2), (8.9, (y + 3.2) / 2), colour)
    d.text(1.9, 0.7, "input:\n3 channels")
    d.text(6, 0.7, "2 filters, each\nwith 3 channels")
    d.text(10.1, 0.7, "output:\n2 channels")


def max_pooling() -> None:
    """The largest value of each 2 by 2 block."""
    d = Diagram(3.6)
    values = np.array([[1, 6, 0, 3], [4, 2, 1, 2], [0, 5, 8, 1], [3, 1, 7, 4]])
    blocks = dict(zip(product(range(2), range(2)), PALETTE, strict=False))
    colours = {(i, j): blocks[i // 2, j // 2] for i, j in np.ndindex(4, 4)}
    d.grid(0.8, 3.4, values, (0.8, 0.8), colours)
    d.grid(9.2, 2.6, values.reshape(2, 2, 2, 2).max(axis=(1, 3)), (0.8, 0.8), blocks)
    d.arrow((4.3, 1.8), (8.9, 1.8))
    d.text(6.6, 2.5, "the largest value\nof each block")


def receptive_field() -> None:
    """After two convolutions of width 3, one value depends on five pixels."""
    d = Diagram(4.6)
    layers = [("image", 7, range(1, 6)), ("layer 1", 5, range(1, 4)), ("layer 2", 3, range(1, 2))]
    for level, (name, width, used) in enumerate(layers):
        left, top = 3.2 + 1.1 * level, 1 + 1.7 * level
        d.text(1.5, top - 0.35, name)
        d.grid(left, top, [[""] * width], (1.1, 0.7), {(0, j): VALIDATION for j in used})
        if level:
            for j, shift in product(used, [-1.1, 0, 1.1]):
                x = left + 1.1 * (j + 0.5)
                d.ax.plot([x + shift, x], [top - 1.7, top - 0.7], color=MODEL, linewidth=1.2)


def cnn() -> None:
    """The lesson's convolutional network, with the shape after each layer."""
    d = Diagram(7.4)
    layers = [
        ("image", "28 × 28 × 1", MUTED),
        ("convolution: 8 filters of 5 × 5", "24 × 24 × 8", TRAIN),
        ("max pooling, ReLU", "12 × 12 × 8", VALIDATION),
        ("convolution: 24 filters of 5 × 5", "8 × 8 × 24", TRAIN),
        ("max pooling, ReLU", "4 × 4 × 24 = 384", VALIDATION),
        ("flatten, dense layer, ReLU", "96", TRUTH),
        ("dense layer", "10 logits", TRUTH),
    ]
    boxes = []
    for i, (name, shape, colour) in enumerate(layers):
        boxes.append(d.box(3.9, 6.9 - 1.07 * i, name, (7, 0.64), colour))
        d.text(7.9, 6.9 - 1.07 * i, shape, ha="left")
    for above, below in pairwise(boxes):
        d.arrow(above, below, shrinkA=0, shrinkB=0)
