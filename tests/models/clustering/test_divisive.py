import pytest
from numpy.testing import assert_array_equal
from sklearn import cluster

from mlcourse_lib.models import BisectingKMeans
from tests.models.clustering.partitions import assert_same_partition, clumps


@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_scikit_learn(seed):
    X, _ = clumps(seed, spread=8)
    ours = BisectingKMeans(4, random_state=0).fit(X)
    theirs = cluster.BisectingKMeans(4, n_init=10, random_state=0).fit(X)
    assert_same_partition(ours.labels_, theirs.labels_)
    assert_same_partition(ours.predict(X + 2), theirs.predict(X + 2))
    assert ours.inertia_ == pytest.approx(theirs.inertia_)


def test_each_partition_refines_the_one_before():
    X, _ = clumps(0, spread=1)
    coarse, fine = (BisectingKMeans(k, random_state=0).fit(X) for k in (5, 6))
    assert len(set(zip(coarse.labels_, fine.labels_, strict=True))) == 6
    assert_array_equal(fine.predict(X), fine.labels_)
    assert_array_equal(fine.predict(X[:1]), fine.labels_[:1])
