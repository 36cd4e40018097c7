"""Made-up data whose truth is known. The same `random_state` gives the same data.

Every generator returns `X, y` with n rows in random order. Classes are numbered from 0, and
their sizes differ by at most one. `noise` is the standard deviation of Gaussian noise.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

Sample = tuple[np.ndarray, np.ndarray]


def true_curve(x: ArrayLike) -> np.ndarray:
    """sin(2 pi x): the truth behind `noisy_curve`, with the shape of x."""
    return np.sin(2 * np.pi * np.asarray(x))


def noisy_curve(
    n: int = 30,
    noise: float = 0.3,
    random_state: int | None = 0,
    truth: Callable[[np.ndarray], np.ndarray] = true_curve,
) -> Sample:
    """X (n by 1) uniform on [0, 1], and y = truth(x) + noise. The Bayes risk is noise squared."""
    rng = np.random.default_rng(random_state)
    x = rng.uniform(size=n)
    return x[:, None], rng.normal(truth(x), noise)


def _labels(n: int, classes: int, rng: "np.random.Generator") -> np.ndarray:
    return rng.permutation(n) % classes


def _polar(radius: np.ndarray | float, angle: np.ndarray) -> np.ndarray:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def moons(n: int = 200, noise: float = 0.1, random_state: int | None = 0) -> Sample:
    """Two interlocking half circles of radius 1, centred on (0, 0) and (1, 0.5)."""
    rng = np.random.default_rng(random_state)
    y = _labels(n, 2, rng)
    X = _polar(1, np.pi * (rng.uniform(size=n) + y)) + np.outer(y, [1, 0.5])
    return rng.normal(X, noise), y


def circles(n: int = 200, noise: float = 0.05, random_state: int | None = 0) -> Sample:
    """A ring of radius 1 (class 0) around a ring of radius 0.4 (class 1)."""
    rng = np.random.default_rng(random_state)
    y = _labels(n, 2, rng)
    X = _polar(1 - 0.6 * y, rng.uniform(0, 2 * np.pi, n))
    return rng.normal(X, noise), y


def spirals(
    n: int = 200, noise: float = 0.03, random_state: int | None = 0, turns: float = 1.5
) -> Sample:
    """Two arms that wind around each other, out to radius 1."""
    rng = np.random.default_rng(random_state)
    y = _labels(n, 2, rng)
    radius = np.sqrt(rng.uniform(0.01, 1, n))  # The root spreads points evenly along an arm.
    X = _polar(radius, 2 * np.pi * turns * radius + np.pi * y)
    return rng.normal(X, noise), y


def xor(n: int = 200, noise: float = 0.05, random_state: int | None = 0) -> Sample:
    """The square from -1 to 1. Class 1 is where the two signs differ, before noise is added."""
    rng = np.random.default_rng(random_state)
    y = _labels(n, 2, rng)
    X = rng.uniform(-1, 1, (n, 2))
    X[:, 1] = np.copysign(X[:, 1], X[:, 0]) * (1 - 2 * y)
    return rng.normal(X, noise), y


def blobs(
    n: int = 300, noise: float = 0.5, random_state: int | None = 0, centres: int | ArrayLike = 3
) -> Sample:
    """Round Gaussian clusters.

    `centres` is a K by d array, or a number K to space evenly on a circle of radius 2.
    """
    rng = np.random.default_rng(random_state)
    means = np.asarray(centres)
    if means.ndim == 0:
        means = _polar(2, 2 * np.pi * np.arange(int(means)) / means + np.pi / 2)
    y = _labels(n, len(means), rng)
    return rng.normal(means[y], noise), y


def stretched_blobs(n: int = 300, noise: float = 0.2, random_state: int | None = 0) -> Sample:
    """Three parallel, slanted clusters, eight times as long as wide, which k-means cuts across."""
    X, y = blobs(n, noise, random_state, centres=np.outer([-1, 0, 1], [0, 1.4]))
    stretch_and_turn = np.array([[8, 8], [-1, 1]]) / np.sqrt(2)
    return X @ stretch_and_turn, y
