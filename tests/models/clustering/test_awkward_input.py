"""Every clustering method gives the right answer, or says what is wrong."""

from functools import partial

import numpy as np
import pytest

from mlcourse_lib import models
from tests.models.clustering.partitions import assert_same_partition, clumps

METHODS = {
    "k-means": partial(models.KMeans, random_state=0),
    "random starts": partial(models.KMeans, init="random", random_state=0),
    "mixture": partial(models.GaussianMixture, random_state=0),
    "ward": models.AgglomerativeClustering,
    "complete": partial(models.AgglomerativeClustering, linkage="complete"),
    "single": partial(models.AgglomerativeClustering, linkage="single"),
    "divisive": partial(models.BisectingKMeans, random_state=0),
    "spectral": partial(models.SpectralClustering, gamma=0.02, random_state=0),
    "birch": lambda k: models.Birch(n_clusters=k),
}
X, GROUPS = clumps(3, n=45, k=3, spread=20)
CASES = {
    "every row repeated": (np.repeat(X, 4, axis=0), np.repeat(GROUPS, 4)),
    "only K distinct rows": (X[:3][GROUPS], GROUPS),
    "a constant column": (np.column_stack([X, np.full(45, 0.1)]), GROUPS),
    "a repeated column": (np.column_stack([X, X[:, 0]]), GROUPS),
    "more columns than rows": clumps(0, n=12, d=40, k=3),
    "far from the origin": (X + 1e10, GROUPS),
    "a list of whole numbers": (X.round().astype(int).tolist(), GROUPS),
    "one cluster": (X, np.zeros(45)),
    "one row": (X[:1], [0]),
    "a cluster for each row": (X[:3], [0, 1, 2]),
}
pytestmark = pytest.mark.parametrize("make", METHODS.values(), ids=METHODS)


@pytest.mark.parametrize(("rows", "expected"), CASES.values(), ids=CASES)
def test_right_answer(make, rows, expected):
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        labels = make(len(set(expected))).fit_predict(rows)
    assert_same_partition(labels, expected)
    assert set(labels) == set(expected)


@pytest.mark.parametrize(
    ("k", "rows", "message"),
    [
        (4, X[:3][GROUPS], r"distinct rows \(3\)"),
        (2, [[0.0], [-0.0]], r"distinct rows \(1\)"),
        (46, X, "from 1 to 45"),
        (0, X, "from 1 to 45"),
        (2.5, X, "whole number"),
        (2, X * 1e200, "Rescale"),
        (2, X * 1e-200, "Rescale"),
    ],
)
def test_clear_error(make, k, rows, message):
    with pytest.raises(ValueError, match=message):
        make(k).fit(rows)
