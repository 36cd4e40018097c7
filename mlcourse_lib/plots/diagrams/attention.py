"""Diagrams for lesson 10: tokens, attention and the transformer."""

from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
from scipy.special import softmax

from mlcourse_lib.plots.attention import visible
from mlcourse_lib.plots.diagrams.drawing import Diagram
from mlcourse_lib.plots.style import MODEL, MUTED, PALETTE, TRAIN, TRUTH, VALIDATION

# The lesson's worked example.
WORDS = ["she", "was", "tired"]
SCORES = np.array([[1, 0], [1, 1], [1, 2]]) @ np.array([[2, 1], [1, -1], [0, 1]]).T / np.sqrt(2)


def next_token() -> None:
    """The targets are the inputs, moved by one position."""
    d = Diagram(3.5)
    text = visible("she was ")
    d.text(1.3, 2.8, "input")
    d.text(1.3, 0.7, "target")
    d.grid(2.8, 3.2, [list(text[:-1])], (1.2, 0.8), {(0, j): TRAIN for j in range(3)})
    d.grid(2.8, 1.1, [list(text[1:])], (1.2, 0.8), {(0, 2): MODEL})
    for j in range(3):
        d.arrow((3.4 + 1.2 * j, 2.4), (5.4 + 0.2 * j, 1.1))
    d.text(8.9, 1.75, "after “she” comes a space")


def merges() -> None:
    """Two merges of byte-pair encoding."""
    d = Diagram(4.9)
    stages = ["b a n a n a ␣ b a n d", "b an an a ␣ b an d", "ban an a ␣ ban d"]
    colours = {1: MUTED, 2: VALIDATION, 3: TRAIN}
    for stage, y in zip(stages, [4.3, 2.45, 0.6], strict=True):
        left = 0.5
        for token in stage.split():
            d.box(left + len(token) / 2, y, token, (len(token) - 0.12, 0.8), colours[len(token)])
            left += len(token)
    d.text(6, 3.38, "↓  merge 1: “a”, “n” occurs 3 times")
    d.text(6, 1.53, "↓  merge 2: “b”, “an” occurs 2 times")


def embedding() -> None:
    """Each token selects one row of the embedding table."""
    d = Diagram(3.8)
    E = np.array([[0.3, -1.2], [0.9, 0.4], [-0.5, 0.7]])
    d.text(3.1, 3.4, "table $E$")
    d.grid(2, 2.9, E, (1.1, 0.8), {(k, j): PALETTE[k] for k in range(3) for j in range(2)})
    tokens = [2, 0, 1]
    d.text(9.4, 3.4, "vectors for “cab”")
    colours = {(t, j): PALETTE[k] for t, k in enumerate(tokens) for j in range(2)}
    d.grid(8.3, 2.9, E[tokens], (1.1, 0.8), colours)
    for t, k in enumerate(tokens):
        d.text(1.4, 2.5 - 0.8 * k, "abc"[k])
        d.text(11, 2.5 - 0.8 * t, "abc"[k])
        d.arrow((4.3, 2.5 - 0.8 * k), (8.2, 2.5 - 0.8 * t), PALETTE[k])


def weighted_mean() -> None:
    """One word collects information from three words, with different weights."""
    d = Diagram(4)
    output = d.box(6, 3.4, "new vector for “tired”", (4.6, 0.9), TRUTH)
    places = zip([2, 6, 10], [2.6, 6.7, 9.3], WORDS, softmax(SCORES[2]), strict=True)
    for x, label_x, word, weight in places:
        d.arrow(d.box(x, 0.6, word), output, MODEL, linewidth=0.8 + 6 * weight)
        d.text(label_x, 2.1, f"{weight:.3f}", MODEL)


def attention_flow() -> None:
    """Scaled dot-product attention, with the shape of each matrix."""
    d = Diagram(7)
    X = d.box(6, 6.5, "$X$:  $T \\times d$", (3, 0.8), MUTED)
    Q, K, V = (
        d.box(x, 4.9, f"${name} = XW_{name}$\n$T \\times d_k$", (2.8, 1.2))
        for x, name in [(1.9, "Q"), (6, "K"), (10.1, "V")]
    )
    S = d.box(4, 3.3, "scores $S = QK^\\top / \\sqrt{d_k}$:  $T \\times T$", (7.2, 0.8), VALIDATION)
    A = d.box(4, 1.95, "weights $A$ = softmax($S$):  $T \\times T$", (7.2, 0.8), VALIDATION)
    output = d.box(7.5, 0.55, "output $AV$:  $T \\times d_k$", (7.6, 0.8), TRUTH)
    for start, end in [(X, Q), (X, K), (X, V), (Q, S), (K, S), (S, A), (A, output)]:
        d.arrow(start, end)
    d.arrow(V, (10.1, 0.95))


def causal_mask() -> None:
    """The example's scores with the future hidden, and the weights that follow."""
    d = Diagram(4.4)
    masked = np.where(np.tri(3) == 1, SCORES, -np.inf)
    scores = [[f"{s:.2f}".replace("inf", "∞") for s in row] for row in masked]
    weights = [[f"{a:.2f}" for a in row] for row in softmax(masked, axis=1)]
    future = dict.fromkeys([(0, 1), (0, 2), (1, 2)], MODEL)
    for left, name, rows in [(1.5, "masked scores", scores), (7.9, "attention weights", weights)]:
        d.text(left + 1.95, 4, name)
        d.grid(left, 2.9, rows, (1.3, 0.85), future)
        for s, word in enumerate(WORDS):
            d.text(left + 0.65 + 1.3 * s, 3.2, word)
    for t, word in enumerate(WORDS):
        d.text(0.75, 2.48 - 0.85 * t, word)
    d.arrow((5.6, 1.6), (7.7, 1.6))
    d.text(6.65, 2, "softmax")


def sinusoids() -> None:
    """The first three sine columns of a sinusoidal position encoding of width 16."""
    _, axes = plt.subplots(3, 1, figsize=(6, 3.2), sharex=True)
    t = np.arange(64)
    for i, ax in enumerate(axes):
        ax.plot(t, np.sin(t / 10_000 ** (2 * i / 16)), ".-", color=PALETTE[i], linewidth=1)
        ax.set(ylabel=f"column {2 * i}", yticks=[-1, 1])
    axes[-1].set_xlabel("position t")


def heads() -> None:
    """The columns are shared among two heads, whose outputs are joined again."""
    d = Diagram(6.6)
    colours = {(0, j): PALETTE[j // 2] for j in range(4)}
    for top, name in [(6.4, "columns of $Q$, $K$, $V$"), (2.5, "joined outputs")]:
        d.grid(5.2, top, [[1, 2, 3, 4]], (1.1, 0.7), colours)
        d.text(2.6, top - 0.35, name)
    for h, (x, middle) in enumerate([(5.1, 6.3), (9.7, 8.5)]):
        head = d.box(x, 4.1, f"head {h + 1}: attention\nwith two columns", (4.1, 1.3), PALETTE[h])
        d.arrow((middle, 5.7), head)
        d.arrow(head, (middle, 2.5))
    d.arrow((7.4, 1.8), d.box(7.4, 0.6, "multiply by $W_O$", (4.4, 0.8), TRUTH))


def layer_norm() -> None:
    """Batch normalisation works along columns, and layer normalisation along rows."""
    d = Diagram(4.3)
    X = [[2, 4, 4, 10], [0, 3, 1, 8], [5, 9, 6, 7]]
    d.grid(0.9, 3.4, X, (1, 0.7), {(i, 0): VALIDATION for i in range(3)})
    d.grid(7.1, 3.4, X, (1, 0.7), {(0, j): TRAIN for j in range(4)})
    d.text(2.9, 3.9, "batch normalisation")
    d.text(9.1, 3.9, "layer normalisation")
    d.text(2.9, 0.65, "one column,\nover all the rows")
    d.text(9.1, 0.65, "one row: the vector\nof one position")


def block() -> None:
    """A pre-norm transformer block: two steps, each with a residual connection."""
    d = Diagram(7.6)
    previous = d.box(4.5, 7.25, "input $X$", (2.4, 0.6), MUTED)
    steps = [(6.2, "multi-head self-attention", VALIDATION), (2.8, "feed-forward network", TRUTH)]
    for y, name, colour in steps:
        norm = d.box(4.5, y, "layer normalisation", (5.4, 0.65))
        step, plus = (
            d.box(4.5, y - 1.15, name, (5.4, 0.65), colour),
            d.circle(4.5, y - 2.2, "+", 0.3),
        )
        for start, end in pairwise([previous, norm, step, plus]):
            d.arrow(start, end, shrinkA=0, shrinkB=0)
        d.ax.plot([4.5, 8.2, 8.2], [y + 0.62, y + 0.62, y - 2.2], color=MODEL, linewidth=1.6)
        d.arrow((8.2, y - 2.2), plus, MODEL, shrinkA=0)
        d.text(9.7, y - 0.8, "residual\nconnection", MODEL)
        previous = plus
    d.arrow(previous, (2.9, 0.6))
    d.text(2, 0.6, "output")


def transformer() -> None:
    """The whole network, with the shape after each part."""
    d = Diagram(6.4)
    parts = [
        ("tokens", "$T$", MUTED),
        ("token + position embeddings", "$T \\times d$", TRAIN),
        ("transformer block 1", "$T \\times d$", VALIDATION),
        ("transformer block 2", "$T \\times d$", VALIDATION),
        ("layer normalisation", "$T \\times d$", TRAIN),
        ("dense layer", "$T \\times C$ logits", TRUTH),
    ]
    boxes = []
    for i, (name, shape, colour) in enumerate(parts):
        boxes.append(d.box(4.4, 5.9 - 1.08 * i, name, (6.8, 0.64), colour))
        d.text(8.4, 5.9 - 1.08 * i, shape, ha="left")
    for above, below in pairwise(boxes):
        d.arrow(above, below, shrinkA=0, shrinkB=0)


def encoder_and_decoder() -> None:
    """Which keys each query may use, in the three kinds of attention."""
    d = Diagram(4.7)
    kinds = [
        ("encoder", "every position", np.ones((4, 4))),
        ("decoder", "no later position", np.tri(4)),
        ("cross-attention", "all of the other text", np.ones((4, 3))),
    ]
    for x, (name, caption, allowed) in zip([2.2, 6, 9.9], kinds, strict=True):
        marked = {(int(t), int(s)): TRAIN for t, s in np.argwhere(allowed)}
        d.grid(x - 0.3 * allowed.shape[1], 3.3, np.full(allowed.shape, ""), (0.6, 0.6), marked)
        d.text(x, 4.3, name, weight="bold")
        d.text(x, 3.6, "keys", fontsize=11)
        d.text(x, 0.45, caption, fontsize=12)
    d.text(0.6, 2.1, "queries", rotation=90, fontsize=11)
