"""Demos of networks that look at images."""

from functools import cache, partial

import numpy as np

from mlcourse_lib import models, plots
from mlcourse_lib.datasets import load_mnist, load_photo
from mlcourse_lib.demos import LiveFigure, Pointer
from mlcourse_lib.demos.handwriting import SIDE, like_mnist, rasterise
from mlcourse_lib.plots.deep_learning import digit_panel, frame

FILTERS = {
    "Vertical edges": [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]],
    "Horizontal edges": [[-1, -2, -1], [0, 0, 0], [1, 2, 1]],
    "Blur": [[1, 1, 1], [1, 1, 1], [1, 1, 1]],
    "All zero": [[0, 0, 0], [0, 0, 0], [0, 0, 0]],
}


def edit_filter() -> LiveFigure:
    """What can nine numbers find in a picture?"""
    alt = "A picture, a 3 by 3 filter to edit, their convolution, and that after ReLU and pooling."
    live = LiveFigure(alt, ncols=4, size=(10, 3))
    titles = ["Input", "Click +1, Shift-click −1", "Convolution", "ReLU, then pooling"]
    looks = [("gray", 0, 1), ("RdBu_r", -6, 6), ("RdBu_r", -1, 1), ("Reds", 0, 1)]
    panels = []
    for ax, title, side, (cmap, low, high) in zip(
        live.axes, titles, [112, 3, 110, 55], looks, strict=True
    ):
        frame(ax, title)
        panels.append(ax.imshow(np.zeros((side, side)), cmap, vmin=low, vmax=high))
    numbers = {
        (i, j): live.axes[1].text(j, i, "", ha="center", va="center", size=15)
        for i, j in np.ndindex(3, 3)
    }
    photo = load_photo()[20:356, 130:466].reshape(112, 3, 112, -1).mean(axis=(1, 3))
    digits = load_mnist().X[::313].reshape(4, 4, SIDE, SIDE).swapaxes(1, 2).reshape(112, 112)
    pictures = {"Digits": digits, "Photo": photo}
    picture = live.choice("Picture", list(pictures))
    layer = models.Conv2D(1, 1, size=3)
    W = layer.W.value[:, :, 0, 0]
    W[:] = FILTERS["Vertical edges"]
    for name, preset in FILTERS.items():
        live.button(name)(partial(np.copyto, W, preset))

    @live.on_pointer(live.axes[1])
    def nudge(pointer: Pointer) -> None:
        if pointer.kind == "down":
            i, j = np.clip(np.rint([pointer.y, pointer.x]), 0, 2).astype(int)
            W[i, j] = np.clip(W[i, j] + (-1 if pointer.shift else 1), -4, 4)

    @live.on_update
    def update() -> None:
        Z = layer.forward(pictures[picture.value][None, :, :, None])
        Z = Z / (np.abs(Z).max() or 1)
        pooled = models.MaxPool2D().forward(np.maximum(Z, 0))
        for panel, values in zip(panels, [pictures[picture.value], W, Z, pooled], strict=True):
            panel.set_data(values.squeeze())
        for cell, number in numbers.items():
            number.set_text(f"{W[cell]:z.0f}".replace("-", "−"))

    return live


def draw_a_digit(net: models.Layer | None = None) -> LiveFigure:
    """Can the network read your handwriting?

    `net` maps (n, 28, 28, 1) images to ten scores. Without it, a small one is trained on the spot.
    """
    reader = net or _quick_reader()
    alt = "A pad to draw on, the 28 by 28 picture made from it, and the probability of each digit."
    live = LiveFigure(alt, ncols=3, size=(10, 3.9), width_ratios=[1.3, 0.8, 1.2])
    pad, seen, verdict = live.axes
    frame(pad, "Draw a digit here")
    pad.set(xlim=(0, SIDE), ylim=(SIDE, 0))
    (ink,) = pad.plot([], [], color=plots.INK, lw=11, solid_capstyle="round", snap=False)
    pixels = digit_panel(seen, "What the network sees")
    verdict.set(ylim=(0, 1.02), xticks=range(10), xlabel="digit", ylabel="probability")
    bars = verdict.bar(range(10), 0, color=plots.MODEL)
    centred = live.checkbox("Centre and scale", True)
    turn = np.linspace(-2.4, np.pi / 2, 20)
    top, bottom = 8 + 3 * np.exp(1j * turn), 8 + 3.5 * np.exp(-1j * turn[::-1])
    example = [(z.real, z.imag) for z in [*(top + 6j), *(bottom + 12.5j)]]
    strokes = [example]
    live.button("Clear")(strokes.clear)

    @live.on_pointer(pad)
    def draw(pointer: Pointer) -> None:
        if example in strokes:
            strokes.clear()
        if pointer.kind == "down" or not strokes:
            strokes.append([(pointer.x + 0.05, pointer.y)])  # so that a tap leaves a dot
        strokes[-1].append((pointer.x, pointer.y))

    @live.on_update
    def update() -> None:
        lifted = [point for stroke in strokes for point in [*stroke, (np.nan, np.nan)]]
        ink.set_data(*np.reshape(lifted, (-1, 2)).T)
        image = like_mnist(strokes) if centred.value else rasterise(strokes)
        pixels.set_data(image)
        P = models.softmax(models.network_output(reader, image[None, :, :, None]))[0]
        for bar, probability in zip(bars, P, strict=True):
            bar.set_height(probability if strokes else 0)
        reading = f"It reads {P.argmax()}  ({P.max():.0%})" if strokes else "Waiting for ink"
        verdict.set_title(reading, size=18)

    return live


def repair_a_digit(net: models.Layer | None = None, digits: np.ndarray | None = None) -> LiveFigure:
    """How much damage can the autoencoder undo?

    `net` maps rows of 784 pixels to the same, and `digits` are rows that it was not trained on.
    Without them, a small network is trained on the spot.
    """
    mender = net or _quick_mender()
    originals = (load_mnist().X[::100] if digits is None else digits[:50]).reshape(-1, SIDE, SIDE)
    alt = "A digit, a copy with noise and missing pixels, and the autoencoder's repair of the copy."
    live = LiveFigure(alt, ncols=3, size=(9, 3.3))
    titles = ["Original", "Damaged: drag to erase", "Repaired"]
    panels = [digit_panel(ax, title) for ax, title in zip(live.axes, titles, strict=True)]
    which = live.slider("Example", 1, len(originals), value=min(5, len(originals)))
    noise = live.slider("Noise", 0.0, 1.0, value=0.3)
    seed = live.new_sample("New noise")
    erased = live.sketch(live.axes[1], np.zeros((SIDE, SIDE)), brush=2)
    live.button("Undo the erasing")(erased.clear)

    @live.on_update
    def update() -> None:
        original = originals[which.value - 1]
        speckle = np.random.default_rng([seed.value, which.value]).normal(size=original.shape)
        damaged = np.clip(original + noise.value * speckle, 0, 1)
        damaged *= 1 - erased.pixels
        repaired = models.network_output(mender, damaged.reshape(1, -1))
        for panel, image in zip(panels, [original, damaged, repaired], strict=True):
            panel.set_data(image.reshape(SIDE, SIDE))

    return live


@cache
def _quick_reader() -> models.Layer:
    mnist = load_mnist()
    classifier = models.MLPClassifier(epochs=5, random_state=0).fit(mnist.X, mnist.y)
    return models.Sequential(models.Flatten(), classifier.network_)


@cache
def _quick_mender() -> models.Layer:
    rng = np.random.default_rng(0)
    clean = load_mnist().X[1::2]
    noisy = np.clip(rng.normal(clean, 0.3), 0, 1)
    decoder = models.Dense(100, 784, 1, rng)
    decoder.b.value[:] = -2
    net = models.Sequential(
        models.Dense(784, 100, 2, rng), models.ReLU(), decoder, models.Sigmoid()
    )
    adam = models.Adam(net.parameters(), 0.003)
    for _ in range(6):
        models.train_epoch(net, models.squared_distance_loss, adam, noisy, clean, 50, 0, rng)
    return net
