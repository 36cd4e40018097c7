"""A demo of the backward pass through a computational graph, for lesson 05."""

from collections.abc import Iterator

import numpy as np
from matplotlib.patches import Rectangle

from mlcourse_lib import plots
from mlcourse_lib.demos import LiveFigure
from mlcourse_lib.plots.diagrams import tint

# The formula and the centre of each node, in the order of the forward pass.
NODES = {
    "w": ("w", (0, 0)),
    "z": ("z = 3w + 1", (0, 2)),
    "a": ("a = max(z, 0)", (3, 2)),
    "s": ("s = (a − 4)²", (6, 2)),
    "r": ("r = w²", (3, 0)),
    "L": ("L = s + r", (6, 0)),
}
BOX = np.array([2.2, 1.2])


def _forward_pass(w: float) -> tuple[dict[str, float], dict[tuple[str, str], float]]:
    """Each node's value, and the local gradient on each edge (input, output)."""
    z = 3 * w + 1
    a = max(z, 0)
    values = {"w": w, "z": z, "a": a, "s": (a - 4) ** 2, "r": w**2, "L": (a - 4) ** 2 + w**2}
    local = {
        ("w", "z"): 3,
        ("z", "a"): 1 if z > 0 else 0,
        ("a", "s"): 2 * (a - 4),
        ("w", "r"): 2 * w,
        ("r", "L"): 1,
        ("s", "L"): 1,
    }
    return values, local


def _edge_ends(source: str, target: str) -> np.ndarray:
    """Where the edge leaves one box, and where it meets the other."""
    start, end = np.array(NODES[source][1]), np.array(NODES[target][1])
    margin = np.sign(end - start) * BOX / 2
    return np.array([start + margin, end - margin])


def _number(x: float) -> str:
    return f"{x:zg}".replace("-", "−")


def backward_steps() -> LiveFigure:
    """How does the gradient get from the loss back to a weight that is used twice?"""
    alt = "A graph of six nodes. Each step sends a gradient back along one edge."
    live = LiveFigure(alt, size=(6.5, 3.8))
    ax = live.axes
    ax.set(xlim=(-1.2, 7.2), ylim=(-0.7, 2.7), title=" \n ")
    ax.set_axis_off()
    centred = {"ha": "center", "va": "center", "size": 11}
    value_labels, gradient_labels, edge_labels = {}, {}, {}
    for name, (formula, (x, y)) in NODES.items():
        corner = (x - BOX[0] / 2, y - BOX[1] / 2)
        ax.add_patch(Rectangle(corner, *BOX, fc=tint(plots.TRAIN, 0.1), ec=plots.TRAIN))
        ax.text(x, y + 0.35, formula, weight="bold", **centred | {"size": 10})
        value_labels[name] = ax.text(x, y, "", **centred)
        gradient_labels[name] = ax.text(x, y - 0.35, "", color=plots.MODEL, **centred)
    for edge in _forward_pass(0)[1]:
        start, end = _edge_ends(*edge)
        ax.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": plots.INK})
        offset = (0, 0.25) if start[1] == end[1] else (0.45, 0)
        x, y = (start + end) / 2 + offset
        edge_labels[edge] = ax.text(x, y, "", **centred | {"size": 10})
    (active,) = ax.plot([], [], color=plots.MODEL, linewidth=9, alpha=0.45)
    w = live.slider("Weight w", -2, 3, value=2)

    @live.playback(interval=2.0)
    def backward_pass() -> Iterator[None]:
        values, local = _forward_pass(w.value)
        gradients = dict.fromkeys(NODES, 0.0) | {"L": 1.0}
        for name in NODES:
            value_labels[name].set_text(f"value {_number(values[name])}")
            gradient_labels[name].set_text("")
        for edge, label in edge_labels.items():
            label.set_text(f"×{_number(local[edge])}")
        gradient_labels["L"].set_text("gradient 1")
        active.set_data([], [])
        ax.title.set_text("The forward pass is done.\nPress Step to send a gradient back.")
        yield
        for (source, target), slope in reversed(local.items()):
            gradients[source] += gradients[target] * slope
            gradient_labels[source].set_text(f"gradient {_number(gradients[source])}")
            active.set_data(*_edge_ends(source, target).T)
            ax.title.set_text(
                f"From {target} back to {source}:\nupstream {_number(gradients[target])} × "
                f"local {_number(slope)} adds {_number(gradients[target] * slope)}"
            )
            yield

    return live
