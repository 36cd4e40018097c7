import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy

from mlcourse_lib.plots.clustering import dendrogram_links, ellipses, link_clusters


@pytest.mark.parametrize("linkage", ["single", "ward"])
def test_the_dendrogram_is_scipys(linkage):
    tree = hierarchy.linkage(np.random.default_rng(0).normal(size=(30, 2)), linkage)
    drawn = hierarchy.dendrogram(tree, no_plot=True)
    expected = np.dstack([(np.array(drawn["icoord"]) - 5) / 10, drawn["dcoord"]])
    assert_allclose(dendrogram_links(tree), expected[expected[:, 1, 1].argsort()])


def test_links_above_the_cut_belong_to_no_cluster():
    tree = hierarchy.linkage([[0], [1], [10], [12], [40]])
    assert link_clusters(tree, np.array([0, 0, 1, 1, 2])).tolist() == [0, 1, -1, -1]


def test_an_ellipse_lies_two_standard_deviations_out():
    mean, covariance = np.array([1.0, 5]), np.array([[2.0, 1.5], [1.5, 3]])
    offsets = ellipses(mean[None], covariance[None])[0] - mean
    assert_allclose(np.sum(offsets @ np.linalg.inv(covariance) * offsets, axis=1), 4)
