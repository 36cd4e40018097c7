import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import cluster

from mlcourse_lib.models import Birch, ConvergenceWarning
from mlcourse_lib.models.clustering import birch
from tests.models.clustering.partitions import assert_same_partition, clumps


@pytest.mark.parametrize("threshold", [0.4, 1.2])
@pytest.mark.parametrize("branching_factor", [2, 5, 50])
def test_agrees_with_scikit_learn(threshold, branching_factor):
    X, _ = clumps(branching_factor, n=300)
    settings = {"threshold": threshold, "branching_factor": branching_factor, "n_clusters": 4}
    ours, theirs = Birch(**settings).fit(X), cluster.Birch(**settings).fit(X)
    assert_allclose(*(np.unique(model.subcluster_centers_, axis=0) for model in (ours, theirs)))
    assert_same_partition(ours.labels_, theirs.labels_)


def test_the_summary_keeps_the_count_and_the_mean():
    X, _ = clumps(0)
    model = Birch(1.0, branching_factor=4, n_clusters=None).fit(X)
    assert model.subcluster_sizes_.sum() == len(X) > len(model.subcluster_sizes_)
    assert_allclose(model.subcluster_sizes_ @ model.subcluster_centers_, X.sum(axis=0))


def test_a_threshold_that_leaves_too_few_or_too_many(monkeypatch):
    with pytest.warns(ConvergenceWarning, match="Lower threshold"):
        Birch(threshold=100).fit(clumps(0)[0])
    monkeypatch.setitem(birch.MAX_ROWS, "ward", 100)
    with pytest.raises(ValueError, match="Raise threshold"):
        Birch(threshold=0.01).fit(clumps(0)[0])
