"""Figures for lesson 06: photos, Gaussian ellipses and dendrograms."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from mlcourse_lib.plots.general import class_colours


def photo(ax: Axes, image: np.ndarray, title: str) -> None:
    """An RGB image with values from 0 to 1."""
    ax.imshow(image.clip(0, 1))
    ax.set_title(title)
    ax.set_axis_off()


def ellipses(means: np.ndarray, covariances: np.ndarray, radius: float = 2) -> np.ndarray:
    """Closed outlines, K by 61 by 2, that lie `radius` standard deviations from each mean."""
    angle = np.linspace(0, 2 * np.pi, 61)
    circle = radius * np.column_stack([np.cos(angle), np.sin(angle)])
    return means[:, None] + circle @ np.linalg.cholesky(covariances).swapaxes(1, 2)


def mixture(ax: Axes, X: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> None:
    """Points, and an ellipse at two standard deviations for each component."""
    colours = class_colours(np.arange(len(means)))
    ax.scatter(X[:, 0], X[:, 1], s=10, color="0.55", lw=0)
    ax.scatter(means[:, 0], means[:, 1], s=70, color=colours, marker="X", lw=0)
    ax.add_collection(LineCollection(list(ellipses(means, covariances)), colors=colours))


def dendrogram_links(tree: np.ndarray) -> np.ndarray:
    """One bracket of four points for each merge, (n - 1) by 4 by 2. Leaves stand at 0 to n - 1."""
    n = len(tree) + 1
    children = tree[:, :2].astype(int)
    sizes, heights = np.r_[np.ones(n), tree[:, 3]], np.r_[np.zeros(n), tree[:, 2]]
    x = np.zeros(2 * n - 1)
    # From the root down, x is each node's leftmost leaf; from the leaves up, it becomes the middle.
    for t in reversed(range(n - 1)):
        left, right = children[t]
        x[left], x[right] = x[n + t], x[n + t] + sizes[left]
    for t in range(n - 1):
        x[n + t] = x[children[t]].mean()
    tops = tree[:, 2]
    y = np.column_stack([heights[children[:, 0]], tops, tops, heights[children[:, 1]]])
    return np.dstack([x[children].repeat(2, axis=1), y])


def link_clusters(tree: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The cluster that each merge lies within, or -1 if it joins different clusters."""
    cluster = labels.tolist()
    for left, right in tree[:, :2].astype(int).tolist():
        cluster.append(cluster[left] if cluster[left] == cluster[right] else -1)
    return np.array(cluster[len(labels) :])
