"""Diagrams for lesson 05: neurons, layers, backpropagation and training."""

from collections.abc import Collection, Sequence
from itertools import pairwise, product

import numpy as np

from mlcourse_lib.plots.diagrams.drawing import Diagram
from mlcourse_lib.plots.style import INK, MODEL, MUTED, TRAIN, TRUTH, VALIDATION


def neuron() -> None:
    """One neuron with three inputs, and the numbers of the lesson's example."""
    d = Diagram(4.2)
    total = d.box(6.3, 2.4, "weighted sum\n$z = 1.5$", (2.9, 1.4))
    for j, (x, w, y) in enumerate([("2", "0.5", 3.6), ("-1", "2", 2.4), ("3", "1", 1.2)], start=1):
        d.arrow(d.box(1, y, f"$x_{j} = {x}$", (1.8, 0.8), MUTED), (4.85, 2.4 + (y - 2.4) / 2))
        d.text(3.1, 2.8 + (y - 2.4) * 0.72, f"$w_{j} = {w}$", MODEL)
    d.text(6.3, 0.5, "$b = -0.5$", MODEL)
    d.arrow((6.3, 0.8), total)
    d.arrow(total, d.box(10.2, 2.4, "activation\n$a = \\phi(z) = 1.5$", (3.3, 1.4), TRUTH))


def _columns(
    d: Diagram,
    sizes: Sequence[int],
    places: Sequence[float],
    middle: float,
    dropped: Collection[tuple[int, int]] = (),
) -> None:
    """Draw a column of circles for each layer. `dropped` holds (layer, neuron) pairs to cut off."""
    columns = []
    for layer, (size, x) in enumerate(zip(sizes, places, strict=True)):
        kept = []
        for i in range(size):
            y = middle + 0.85 * ((size - 1) / 2 - i)
            if (layer, i) in dropped:
                d.circle(x, y, "0", 0.3, MODEL)
            else:
                d.circle(x, y, "", 0.3, TRAIN if layer else MUTED)
                kept.append((x, y))
        columns.append(kept)
    for left, right in pairwise(columns):
        for start, end in product(left, right):
            d.ax.plot(*np.transpose([start, end]), color=MUTED, linewidth=0.9)


def network() -> None:
    """A dense network with three inputs, two hidden layers of five neurons, and two outputs."""
    d = Diagram(5.6)
    places = [1.3, 4.4, 7.6, 10.7]
    _columns(d, [3, 5, 5, 2], places, 3.4)
    names = [
        "3 inputs",
        "hidden layer,\n5 neurons",
        "hidden layer,\n5 neurons",
        "output,\n2 neurons",
    ]
    for x, name in zip(places, names, strict=True):
        d.text(x, 0.65, name)


def softmax() -> None:
    """Three logits become three probabilities."""
    d = Diagram(4.4)
    z = np.array([2, 1, -1])
    columns = {"logits $z_k$": z, "$e^{z_k}$": np.exp(z).round(2)}
    columns["probabilities $p_k$"] = (np.exp(z) / np.exp(z).sum()).round(3)
    for x, (name, values) in zip([2.6, 6, 10], columns.items(), strict=True):
        d.text(x, 3.9, name)
        d.grid(x - 0.75, 3.4, values[:, None], (1.5, 0.8))
    for k in range(3):
        d.text(0.9, 3 - 0.8 * k, f"class {k}")
    d.arrow((3.5, 2.2), (5.1, 2.2))
    d.text(4.3, 2.6, "exp")
    d.arrow((6.9, 2.2), (9.1, 2.2))
    d.text(8, 2.6, "÷ 10.48")
    d.text(6, 0.5, "sum 10.48")
    d.text(10, 0.5, "sum 1")


def _neuron_graph(d: Diagram, y: float) -> None:
    operations = {3.3: "$z = wx + b$", 6.75: "$a = \\max(z, 0)$", 10.3: "$L = (a - y)^2$"}
    boxes = [d.box(x, y, words, (2.8, 1)) for x, words in operations.items()]
    d.text(0.7, y, "$x = 3$\n$w = 2$\n$b = 1$")
    d.arrow((1.3, y), boxes[0])
    for left, right in pairwise(boxes):
        d.arrow(left, right)
    for x, value in zip(operations, ["$z = 7$", "$a = 7$", "$y = 4$, $L = 9$"], strict=True):
        d.text(x, y + 0.9, value, TRAIN)


def forward_pass() -> None:
    """The computational graph of one neuron and its loss, with each value."""
    _neuron_graph(Diagram(2.4), 0.95)


def backward_pass() -> None:
    """The same graph, with the gradients that flow back through it."""
    d = Diagram(5.2)
    _neuron_graph(d, 3.8)
    local = {3.3: "× 3\nsince $x = 3$", 6.75: "× 1\nsince $z > 0$", 10.3: "× 6\n$= 2(a - y)$"}
    boxes = [d.box(x, 2.1, words, (2.15, 1.3), MODEL) for x, words in local.items()]
    for left, right in pairwise(boxes):
        d.arrow(right, left, MODEL)
    d.arrow((12, 2.1), boxes[-1], MODEL)
    d.arrow(boxes[0], (0.9, 2.1), MODEL)
    for x, name, value in [(1.3, "w", 18), (5, "z", 6), (8.5, "a", 6), (11.4, "L", 1)]:
        d.text(x, 0.7, rf"$\dfrac{{\partial L}}{{\partial {name}}} = {value}$", MODEL)


def one_operation() -> None:
    """The rule that each operation follows in the backward pass."""
    d = Diagram(3.9)
    d.box(6, 2.1, "operation\n\nlocal gradient\n$\\partial v / \\partial u$", (3.2, 2.8))
    for left, right, name in [(0.3, 4.3, "input $u$"), (7.7, 11.7, "output $v$")]:
        d.arrow((left, 2.9), (right, 2.9))
        d.text((left + right) / 2, 3.3, name)
        d.arrow((right, 1.9), (left, 1.9), MODEL)
    d.text(9.8, 1.1, "upstream gradient\n$\\partial L / \\partial v$", MODEL)
    d.text(2.2, 1.1, "upstream × local\n$= \\partial L / \\partial u$", MODEL)


def two_paths() -> None:
    """A value that is used twice receives the sum of two gradients."""
    d = Diagram(4.8)
    w, loss = (
        d.box(1.2, 2.4, "$w = 3$", (1.9, 1), MUTED),
        d.box(10.4, 2.4, "$L = uv = 45$", (2.8, 1)),
    )
    for y, words in [(3.7, "$u = w + 2 = 5$"), (1.1, "$v = w^2 = 9$")]:
        middle = d.box(5.8, y, words, (3.1, 1))
        d.arrow(w, middle)
        d.arrow(middle, loss)
    d.text(9.4, 3.8, r"← $\partial L / \partial u = v = 9$", MODEL)
    d.text(9.4, 1, r"← $\partial L / \partial v = u = 5$", MODEL)
    d.text(2.3, 4, "$\\partial u / \\partial w = 1$\n← 9 × 1 = 9", MODEL)
    d.text(2.3, 0.8, "$\\partial v / \\partial w = 2w = 6$\n← 5 × 6 = 30", MODEL)
    d.text(5.3, 2.4, r"$\partial L / \partial w = 9 + 30 = 39$", MODEL)


def two_layers() -> None:
    """The forward and backward passes of a network with one hidden layer."""
    d = Diagram(6.6)
    forward = ["$Z_1 = XW_1 + b_1$", r"$A = \max(Z_1, 0)$", "$Z_2 = AW_2 + b_2$", "loss $L$"]
    backward = [
        r"$\partial L/\partial W_1 = X^\top G_1$",
        "$G_1 = G_A$ where $Z_1 > 0$, else 0",
        r"$\partial L/\partial W_2 = A^\top G_2$,  $G_A = G_2 W_2^\top$",
        "$G_2$ = (probabilities − one-hot) / $n$",
    ]
    heights = [5.2, 3.7, 2.2, 0.7]
    left = [d.box(2.1, y, words, (3.7, 0.9)) for y, words in zip(heights, forward, strict=True)]
    right = [
        d.box(8.3, y, words, (7, 0.9), MODEL) for y, words in zip(heights, backward, strict=True)
    ]
    for above, below in pairwise(left):
        d.arrow(above, below)
    for above, below in pairwise(right):
        d.arrow(below, above, MODEL)
    d.arrow(left[-1], right[-1], MODEL)
    d.text(2.1, 6.2, "forward pass", TRAIN)
    d.text(8.3, 6.2, "backward pass", MODEL)


def broadcasting() -> None:
    """A row is copied in the forward pass, so its gradients are added in the backward pass."""
    d = Diagram(5.6)
    cell = (0.9, 0.65)
    d.grid(1.3, 4.6, [[10, 20]], cell)
    d.grid(8.4, 5.25, [[10, 20]] * 3, cell)
    d.arrow((3.5, 4.25), (8, 4.25))
    d.text(5.75, 4.7, "forward: copy to each row")
    d.text(2.2, 5, "$b$")
    d.grid(8.4, 2.5, [[1, 2], [3, 4], [5, 6]], cell)
    d.grid(1.3, 1.85, [[9, 12]], cell)
    d.arrow((8, 1.5), (3.5, 1.5), MODEL)
    d.text(5.75, 1.95, "backward: add the rows", MODEL)
    d.text(2.2, 2.25, r"$\partial L / \partial b$", MODEL)
    d.text(10.8, 1.5, "$G$", MODEL)


def training_loop() -> None:
    """The four parts of a training step, which are repeated for each mini-batch."""
    d = Diagram(4.2)
    steps = [
        (2.7, 3.3, "1. forward pass\non a mini-batch", TRAIN),
        (9.3, 3.3, "2. loss\nof its logits", TRAIN),
        (9.3, 0.9, "3. backward pass\ngives the gradients", MODEL),
        (2.7, 0.9, "4. optimiser\nupdates the weights", TRUTH),
    ]
    boxes = [d.box(x, y, words, (4.4, 1.4), colour) for x, y, words, colour in steps]
    for start, end in pairwise([*boxes, boxes[0]]):
        d.arrow(start, end)


def dropout() -> None:
    """A network with some values set to zero, beside the whole network."""
    d = Diagram(4.9)
    _columns(d, [4, 4, 2], [0.8, 2.9, 5], 3, dropped={(0, 1), (0, 2), (1, 0), (1, 2)})
    _columns(d, [4, 4, 2], [7, 9.1, 11.2], 3)
    d.text(2.9, 0.6, "one training step:\nsome values are set to 0")
    d.text(9.1, 0.6, "prediction:\nall values are used")


def batch_norm() -> None:
    """Batch normalisation standardises each column of a mini-batch."""
    d = Diagram(4.8)
    Z = np.array([[1, 40], [3, 10], [5, 20], [7, 90]])
    first_column = {(i, 0): VALIDATION for i in range(4)}
    d.grid(1.6, 3.7, Z, (1.4, 0.7), first_column)
    d.grid(8.6, 3.7, ((Z - Z.mean(axis=0)) / Z.std(axis=0)).round(2), (1.4, 0.7), first_column)
    for i in range(4):
        d.text(0.8, 3.35 - 0.7 * i, f"row {i + 1}", INK)
    d.text(3, 4.2, "two neurons")
    d.arrow((4.7, 2.3), (8.3, 2.3))
    d.text(6.5, 3.1, "standardise\neach column")
    d.text(3, 0.4, "first column: mean 4, variance 5", fontsize=11)
    d.text(10, 0.4, "mean 0, variance 1", fontsize=11)


def autoencoder() -> None:
    """A damaged image passes through a narrow layer, and is compared with the clean image."""
    d = Diagram(4)
    damaged = d.box(1.4, 2, "damaged\nimage\n\n784\npixels", (2.4, 3.6), MUTED)
    code = d.box(6, 2, "code\n128\nnumbers", (2.2, 1.8))
    output = d.box(10.6, 2, "repaired\nimage\n\n784\npixels", (2.4, 3.6), TRUTH)
    d.arrow(damaged, code)
    d.arrow(code, output)
    d.text(3.75, 2.45, "encoder")
    d.text(8.25, 2.45, "decoder")
