"""Demos for lesson 10. Those that take a network use the stored one unless given another."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np
from matplotlib.patches import Ellipse

from mlcourse_lib import datasets, models, plots
from mlcourse_lib.demos import LiveFigure
from mlcourse_lib.plots.attention import visible

# The page that `writing` fills, in characters. The site must record it for every setting.
LINE, LINES = 42, 4
SHOWN = 16  # the most characters whose labels `heads` can keep apart on a phone


def learned_distance() -> LiveFigure:
    """Which idea of "near" makes a kernel smoother predict best?"""
    live = LiveFigure(
        "Points whose values run in slanted stripes, an elliptical kernel around a query, and the "
        "smoother's prediction for each point against its true value.",
        ncols=2,
    )
    plane, fit = live.axes
    rng = np.random.default_rng(0)
    X = rng.uniform(-2, 2, (250, 2))
    y = np.sin(3 * X @ [np.cos(np.pi / 6), np.sin(np.pi / 6)]) + rng.normal(0, 0.1, len(X))
    dots = plane.scatter(*X.T, c=y, vmin=-1.2, vmax=1.2)
    outline = Ellipse((0, 0), 1, 1, fill=False, color=plots.MODEL, linewidth=2)
    plane.add_patch(outline)
    (cross,) = plane.plot([], [], "X", color=plots.MODEL, markersize=10)
    plane.set(xlim=(-2.1, 2.1), ylim=(-2.1, 2.1), aspect="equal")
    plane.set(xlabel="feature 1", ylabel="feature 2")
    fit.axline((0, 0), slope=1, color=plots.MUTED, linewidth=1)
    (predictions,) = fit.plot([], [], ".", color=plots.MODEL)
    fit.set(xlim=(-1.4, 1.4), ylim=(-1.4, 1.4), xlabel="value", ylabel="predicted from the others")
    query = live.drag_points(plane, np.zeros((1, 2)))
    angle = live.slider("Direction (degrees)", 0, 170, value=60, step=10)
    stretch = live.list_slider("Stretch", [1, 2, 4, 8, 16], 2)

    @live.on_update
    def update() -> None:
        cos, sin = np.cos(np.radians(angle.value)), np.sin(np.radians(angle.value))
        widths = 0.3 * float(stretch.value) ** np.array([0.5, -0.5])
        W = np.array([[cos, -sin], [sin, cos]]) / widths
        keys, queries = X @ W, np.vstack([X, query.xy]) @ W
        scores = queries @ keys.T - np.sum(keys**2, axis=1) / 2
        np.fill_diagonal(scores, -np.inf)  # no point helps to predict itself
        A = models.softmax(scores)
        y_hat = A @ y
        dots.set_sizes(16 + 900 * A[-1])
        cross.set_data(*query.xy.T)
        outline.set(center=query.xy[0], width=4 * widths[0], height=4 * widths[1])
        outline.set_angle(angle.value)
        predictions.set_data(y, y_hat[:-1])
        plane.title.set_text(f"Drag the query: its output is {y_hat[-1]:z.2f}")
        fit.title.set_text(f"Leave-one-out MSE {np.mean((y - y_hat[:-1]) ** 2):.3f}")

    return live


def score_scale() -> LiveFigure:
    """What do long random queries and keys do to the weights?"""
    live = LiveFigure("The weights that one random query gives to twelve keys.", size=(7, 3.2))
    ax = live.axes
    bars = ax.bar(range(1, 13), np.zeros(12), color=plots.MODEL)
    ax.set(ylim=(0, 1), xticks=range(1, 13), xlabel="key", ylabel="weight")
    d_k = live.list_slider("Numbers in a key, dₖ", [1, 4, 16, 64, 256, 1024], 64)
    divide = live.checkbox("Divide by √dₖ")
    seed = live.new_sample()

    @live.on_update
    def update() -> None:
        query, *keys = np.random.default_rng(seed.value).normal(size=(13, d_k.value))
        scores = np.array(keys) @ query / (d_k.value**0.5 if divide.value else 1)
        weights = models.softmax(scores)
        for bar, weight in zip(bars, weights, strict=True):
            bar.set_height(weight)
        ax.title.set_text(
            f"Standard deviation of the scores {scores.std():.1f}\n"
            f"Largest weight {weights.max():.2f}"
        )

    return live


def heads(net: models.LanguageModel | None = None) -> LiveFigure:
    """Where does each head look, in text that you type?"""
    net = net or models.stored_language_model()
    layers, T = _attention_layers(net), min(SHOWN, net.context)
    live = LiveFigure(
        "One head's attention weights between the characters of a typed text, and its mean "
        "weight at each distance back.",
        ncols=2,
        size=(9, 4.8),
        width_ratios=[3, 2],
    )
    table, profile = live.axes
    live.figure.set_layout_engine("constrained", wspace=0.08)  # a gap after the colour bar
    image = table.imshow(np.zeros((T, T)), cmap="Blues", vmin=0, vmax=1)
    table.set(xlim=(-1.7, T - 0.5), ylim=(T + 0.7, -0.5), xticks=[], yticks=[])
    table.set(xlabel="key", ylabel="query")
    table.spines[:].set_visible(False)
    live.figure.colorbar(image, ax=table, shrink=0.7).ax.set_title("weight", size="medium")
    letter = partial(table.text, s="", family="monospace", size=9, ha="center", va="center")
    rows, columns = [letter(-1.1, t) for t in range(T)], [letter(t, T + 0.1) for t in range(T)]
    (curve,) = profile.plot([], [], "o-", color=plots.MODEL, markersize=4)
    profile.set(xlim=(-1, T), ylim=(0, 1), xlabel="characters back", ylabel="share of all weight")
    profile.set_xticks(range(0, T, 2))
    examples = ["he was very prou", '"my dear mr. ben', "elizabet"]
    text = live.text("Text", examples[0], examples)
    block = live.choice("Block", {str(i + 1): layer for i, layer in enumerate(layers)})
    head = live.choice("Head", {str(i + 1): i for i in range(layers[0].n_heads)})

    @live.on_update
    def update() -> None:
        typed = _readable(text.value)[-T:]
        p = models.softmax(net.forward(_alphabet().encode(typed)[None])[0, -1])
        A = block.value.A[0, head.value]
        image.set_data(np.pad(A, (0, T - len(A))))
        for row, column, character in zip(rows, columns, visible(typed).ljust(T), strict=True):
            row.set_text(character.strip())
            column.set_text(character.strip())
        curve.set_data(range(len(A)), [np.trace(A, -back) / len(A) for back in range(len(A))])
        guess = visible(_alphabet().decode(p.argmax()))
        table.title.set_text(f"The network expects “{guess}” next ({p.max():.0%})")

    return live


def writing(net: models.LanguageModel | None = None) -> LiveFigure:
    """What does the temperature do to the next character, and to a page of them?"""
    net, alphabet = net or models.stored_language_model(), _alphabet()
    live = LiveFigure(
        "Text that grows by one character at a time, above the probabilities of the next one.",
        nrows=2,
        size=(7, 4.2),
        height_ratios=[2, 3],
    )
    page, probabilities = live.axes
    page.set_axis_off()
    page.set_title("Press Play, and the network continues the text")
    lines = [
        page.text(0, 1 - (i + 1) / LINES, "", family="monospace", size=12) for i in range(LINES)
    ]
    bars = probabilities.bar(list(visible(alphabet.characters)), 0, color=plots.MODEL)
    probabilities.set(
        xlim=(-1, len(alphabet)), ylim=(0, 1), xlabel="next character", ylabel="probability"
    )
    prompt = live.text("Prompt", "elizabeth was ", ["elizabeth was ", "elizab"])
    temperature = live.list_slider("Temperature", [0.05, 0.4, 0.7, 1.0, 2.0], 0.7)

    @live.playback(interval=0.04)
    def write() -> Iterator[None]:
        rng, text = np.random.default_rng(0), _readable(prompt.value)[-2 * LINE :]
        while len(text) <= LINE * LINES:
            scores = net.forward(alphabet.encode(text[-net.context :])[None])[0, -1]
            p = models.softmax(scores.astype(float) / temperature.value)
            for bar, probability in zip(bars, p, strict=True):
                bar.set_height(probability)
            for i, line in enumerate(lines):
                line.set_text((text + "▌")[i * LINE : (i + 1) * LINE])
            yield
            text += alphabet.decode(rng.choice(len(p), p=p))

    return live


@cache
def _alphabet() -> models.Alphabet:
    return models.Alphabet(datasets.load_novel())


def _readable(text: str) -> str:
    """What the network can read of typed text. It needs at least one character."""
    return "".join(c for c in text.lower() if c in _alphabet().characters) or " "


def _attention_layers(layer: models.Layer) -> list[models.SelfAttention]:
    if isinstance(layer, models.Sequential):
        return [found for inner in layer.layers for found in _attention_layers(inner)]
    return [layer] if isinstance(layer, models.SelfAttention) else []
