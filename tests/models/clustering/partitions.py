"""Data and comparisons that the clustering tests share."""

import numpy as np


def clumps(seed, n=150, d=3, k=4, spread=4.0):
    """Overlapping Gaussian groups, and each row's group."""
    rng = np.random.default_rng(seed)
    groups = np.arange(n) % k
    return spread * rng.normal(size=(k, d))[groups] + rng.normal(size=(n, d)), groups


def assert_same_partition(got, expected):
    got, expected = np.asarray(got), np.asarray(expected)
    np.testing.assert_array_equal(got[:, None] == got, expected[:, None] == expected)
