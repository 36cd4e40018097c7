"""The leading eigenvector, from nothing but matrix-vector products."""

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.validation import Array, as_matrix, as_numbers, warn_unconverged


def power_iteration(
    C: ArrayLike, start: ArrayLike, tol: float = 1e-8, max_iter: int = 10_000
) -> Array:
    """Repeat v <- Cv / |Cv| until Cv = (v'Cv) v, and return every v visited (steps by d).

    For a covariance matrix C (d by d) the last row is the first principal direction, provided
    that `start` (d,) is not perpendicular to it; a random start never is. Each step multiplies
    the error by about (second eigenvalue) / (first eigenvalue).

    >>> power_iteration([[2, 1], [1, 2]], start=[1, 0])[-1].round(3).tolist()
    [0.707, 0.707]
    """
    C, v = as_matrix(C, "C"), as_numbers(start, "start")
    if C.shape != 2 * v.shape or not v.any():
        raise ValueError(
            "C must be d by d, and start must hold d numbers that are not all zero. "
            f"Their shapes are {C.shape} and {v.shape}."
        )
    path = [v / np.linalg.norm(v)]
    for _ in range(max_iter):
        v = path[-1]
        stretched = C @ v
        length = np.linalg.norm(stretched)
        if np.linalg.norm(stretched - (v @ stretched) * v) <= tol * length:
            return np.array(path)
        path.append(stretched / length)
    warn_unconverged(
        "Power iteration", max_iter, "The two largest eigenvalues are close: raise max_iter."
    )
    return np.array(path)
