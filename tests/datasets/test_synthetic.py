import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import KNeighborsClassifier

from mlcourse_lib.datasets import synthetic

TANGLED = [synthetic.moons, synthetic.circles, synthetic.spirals, synthetic.xor]
CLASSES = [*TANGLED, synthetic.blobs, synthetic.stretched_blobs]


@pytest.mark.parametrize("make", [*CLASSES, synthetic.noisy_curve])
def test_the_seed_decides_the_data(make):
    assert_array_equal(make()[0], make()[0])
    assert not np.allclose(make()[0], make(random_state=1)[0])


@pytest.mark.parametrize("make", CLASSES)
def test_classes_are_balanced_and_can_be_learned(make):
    X, y = make(301)
    assert X.shape == (301, 2) and np.ptp(np.bincount(y)) <= 1
    assert KNeighborsClassifier(3).fit(X, y).score(*make(random_state=1)) > 0.9


@pytest.mark.parametrize("make", TANGLED)
def test_no_line_separates_the_tangled_shapes(make):
    assert LogisticRegression().fit(*make()).score(*make()) < 0.92


def test_the_curve_has_the_stated_noise():
    X, y = synthetic.noisy_curve(5000, noise=0.2)
    assert np.std(y - synthetic.true_curve(X[:, 0])) == pytest.approx(0.2, rel=0.05)
    X, y = synthetic.noisy_curve(noise=0, truth=np.square)
    assert_allclose(y, X[:, 0] ** 2)


def test_blobs_sit_on_their_centres():
    centres = np.array([[0, 0, 0], [5, 6, 7]])
    X, y = synthetic.blobs(noise=0, centres=centres)
    assert_array_equal(X, centres[y])


def test_k_means_finds_round_blobs_but_not_stretched_ones():
    def agreement(X, y):
        return adjusted_rand_score(y, KMeans(3, n_init=3, random_state=0).fit_predict(X))

    assert agreement(*synthetic.blobs()) > 0.95
    assert agreement(*synthetic.stretched_blobs()) < 0.7
