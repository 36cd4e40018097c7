"""Demos of what a network computes and how it trains. Those on images are in `vision`."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from scipy.special import expit

from mlcourse_lib import models, plots
from mlcourse_lib.datasets import load_motorcycle, synthetic
from mlcourse_lib.demos import LiveFigure
from mlcourse_lib.plots.deep_learning import frame

EPOCHS = 300
DIVERGED = 1000  # a loss from which there is no way back, though nothing has overflowed yet
ACTIVATIONS = {"ReLU": "relu", "tanh": "tanh", "sigmoid": "logistic"}
TWO_CLASSES = LinearSegmentedColormap.from_list("", [plots.PALETTE[0], "white", plots.PALETTE[1]])


def bumps() -> LiveFigure:
    """How many neurons does it take to draw a curve?"""
    live = LiveFigure("Bumps, each made of two neurons, add up to a curve through crash-test data.")
    ax, data = live.axes, load_motorcycle()
    ax.set(xlim=(0, 60), ylim=(-160, 100), xlabel="time (ms)", ylabel="acceleration (g)")
    ax.scatter(data.X, data.y, s=14, color=plots.TRAIN, lw=0, label="measured")
    pieces = ax.add_collection(LineCollection([], color=plots.MUTED, lw=1.2, label="one bump"))
    t = np.linspace(0, 60, 400)
    (total,) = ax.plot([], [], color=plots.MODEL, lw=2.5, label="their sum")
    ax.legend(loc="lower right")
    count = live.slider("Bumps", 1, 30, value=8)
    steepness = live.log_slider("Steepness", 2, 50, 8)

    def heights(times: np.ndarray) -> np.ndarray:
        edges = np.linspace(0, 60, count.value + 1)
        steps = expit(steepness.value * (times.reshape(-1, 1) - edges) / edges[1])
        return steps[:, :-1] - steps[:, 1:]

    @live.on_update
    def update() -> None:
        H = heights(data.X)
        w = np.linalg.lstsq(H, data.y, rcond=1e-2)[0]
        curves = heights(t) * w
        pieces.set_segments([np.column_stack([t, curve]) for curve in curves.T])
        total.set_data(t, curves.sum(axis=1))
        error = np.sqrt(np.mean((H @ w - data.y) ** 2))
        ax.title.set_text(f"RMS error on the training points: {error:.0f} g")

    return live


def starting_weights() -> LiveFigure:
    """How large should the weights be, for a signal to survive twenty layers?"""
    live = LiveFigure("The size of the signal and of the gradient in each of 20 layers.", ncols=2)
    layers = np.arange(1, 21)
    lines = []
    for ax, title in zip(
        live.axes, ["Activations, forward pass →", "← Gradients, backward pass"], strict=True
    ):
        ax.set(xlim=(0.5, 20.5), ylim=(-10, 10), xticks=[1, 5, 10, 15, 20], title=title)
        ax.set(xlabel="layer", ylabel="root mean square")
        ax.set_yticks([-9, -6, -3, 0, 3, 6, 9], ["10⁻⁹", "10⁻⁶", "10⁻³", "1", "10³", "10⁶", "10⁹"])
        ax.axhspan(-1, 1, color=plots.TRUTH, alpha=0.15, lw=0)
        lines += ax.plot([], [], "o-", color=plots.MODEL)
    gain = live.list_slider("Gain", [0.25, 0.5, 1, 1.5, 2, 3, 4, 8, 16], 0.5)
    activation = live.choice(
        "Activation", {"ReLU": models.ReLU, "tanh": models.Tanh, "sigmoid": models.Sigmoid}
    )
    seed = live.new_sample("New weights")

    @lru_cache(maxsize=1)
    def draw(seed: int) -> tuple[np.ndarray, np.ndarray, list[models.Dense]]:
        rng = np.random.default_rng(seed)
        X, G = rng.normal(size=(2, 32, 100))
        return X, G, [models.Dense(100, 100, gain=1, random_state=rng) for _ in layers]

    @live.on_update
    def update() -> None:
        X, G, dense = draw(seed.value)
        blocks = [models.Sequential(layer, activation.value()) for layer in dense]
        signals, gradients, scale = [X], [G], np.sqrt(gain.value)
        for block in blocks:
            signals.append(block.forward(scale * signals[-1]))
        for block in reversed(blocks):
            gradients.append(scale * block.backward(gradients[-1]))
        for line, values in zip(lines, [signals[1:], gradients[:0:-1]], strict=True):
            line.set_data(layers, np.log10(np.mean(np.square(values), axis=(1, 2))) / 2)

    return live


def playground() -> LiveFigure:
    """Can this network learn this shape?"""
    alt = "A network learns to separate two classes, beside its last hidden layer and its loss."
    live = LiveFigure(alt, ncols=3, size=(10, 3.9), width_ratios=[1.15, 1, 1])
    plane, inside, progress = live.axes
    frame(plane, "")
    plane.set(xlim=(-2.5, 2.5), ylim=(-2.5, 2.5))
    grid = plots.grid_points(plane, 56).astype(np.float32)
    look = {"cmap": TWO_CLASSES, "vmin": -1.6, "vmax": 1.6, "origin": "lower"}
    surface = plane.imshow([[0]], extent=(-2.5, 2.5, -2.5, 2.5), interpolation="bilinear", **look)
    dots = plane.scatter([], [], s=20, edgecolor=plots.INK, lw=0.5)
    neurons = plots.image_grid(inside, np.zeros((16, 28, 28)), 4, "PRGn", -1, 1)
    progress.set(xlim=(-10, EPOCHS), ylim=(0, 0.8), xlabel="epoch", title="Cross-entropy")
    latest_point = {"marker": "o", "markevery": slice(-1, None)}
    curves = progress.plot([], [], plots.TRAIN, [], [], plots.VALIDATION, **latest_point)
    progress.legend(curves, ["training", "validation"], loc="upper right")
    shapes = [synthetic.spirals, synthetic.circles, synthetic.xor, synthetic.moons]
    shape = live.choice("Data", {make.__name__: make for make in shapes})
    activation = live.choice("Activation", ACTIVATIONS, "tanh")
    depth = live.slider("Hidden layers", 0, 4, value=2)
    width = live.slider("Neurons in each", 1, 16, value=16)
    rule = live.choice(
        "Optimiser", {kind.__name__: kind for kind in (models.Adam, models.Momentum, models.SGD)}
    )
    eta = live.list_slider("Learning rate η", [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3], 0.01)
    seed = live.new_sample("New start")

    @live.playback(interval=0.04)
    def train() -> Iterator[None]:
        X, y = shape.value(600)
        X = models.StandardScaler().fit_transform(X)
        dots.set(offsets=X[:300], facecolor=plots.class_colours(y[:300]))
        sizes = [2, *[width.value] * depth.value, 2]
        net = models.dense_network(sizes, activation.value, random_state=seed.value)
        inside.title.set_text("The last hidden layer" if depth.value else "No hidden layer")
        neurons.set_visible(depth.value > 0)
        history = []
        for epoch, *losses, accuracy in _train_on_half(net, rule.value, eta.value, X, y):
            history.append([epoch, *losses])
            epochs, *columns = np.transpose(history)
            for curve, column in zip(curves, columns, strict=True):
                curve.set_data(epochs, column)
            features = models.Sequential(*net.layers[:-1]).forward(grid)
            probability = models.softmax(net.layers[-1].forward(features))[:, 1]
            surface.set_data(2 * probability.reshape(56, 56) - 1)
            neurons.set_data(_thumbnails(features.T.reshape(-1, 56, 56)[:, ::-2, ::2]))
            verdict = (
                "Diverged: lower η" if losses[0] > DIVERGED else f"{accuracy:.0%} on validation"
            )
            plane.title.set_text(f"Epoch {epoch}. {verdict}")
            yield

    return live


def _train_on_half(
    net: models.Sequential, rule: type[models.SGD], eta: float, X: np.ndarray, y: np.ndarray
) -> Iterator[tuple[int, float, float, float]]:
    """After each epoch: its number, the training and validation loss, and validation accuracy."""
    optimiser, rng = rule(net.parameters(), eta), np.random.default_rng(0)
    loss = models.softmax_cross_entropy
    (X_train, X_valid), (y_train, y_valid) = np.split(X, 2), np.split(y, 2)
    for epoch in range(1, EPOCHS + 1):
        for batch in np.split(rng.permutation(len(y_train)), 10):
            if models.backpropagate(net, loss, X_train[batch], y_train[batch]) > DIVERGED:
                yield epoch, np.inf, np.inf, np.nan
                return
            optimiser.step()
        Z_train, Z_valid = net.forward(X_train), net.forward(X_valid)
        accuracy = np.mean(Z_valid.argmax(axis=1) == y_valid)
        yield epoch, loss(Z_train, y_train)[0], loss(Z_valid, y_valid)[0], accuracy


def _thumbnails(maps: np.ndarray) -> np.ndarray:
    """Up to 16 pictures in a square, each on its own scale."""
    scaled = np.full((16, *maps.shape[1:]), np.nan)
    scaled[: len(maps)] = maps / (np.abs(maps).max(axis=(1, 2), keepdims=True) + 1e-12)
    return plots.tile_images(scaled, 4)
