import numpy as np
import pytest
from scipy.ndimage import center_of_mass

from mlcourse_lib.datasets import load_mnist
from mlcourse_lib.demos.handwriting import like_mnist, rasterise

FOUR = [np.array([[0.5, 0], [0, 0.6], [0.8, 0.6]]), np.array([[0.6, 0.1], [0.6, 1]])]


def measures(image):
    """The longer side of the box round the ink, the centre of mass, and the amount of ink."""
    return [1 + np.ptp(np.argwhere(image), axis=0).max(), *center_of_mass(image), image.sum()]


@pytest.mark.parametrize(("size", "corner"), [(4, (1, 22)), (12, (15, 2)), (28, (0, 0))])
def test_a_drawing_of_any_size_and_place_gives_the_same_picture(size, corner):
    moved = like_mnist([size * stroke + corner for stroke in FOUR])
    assert np.abs(moved - like_mnist([20 * stroke for stroke in FOUR])).sum() < 0.1 * moved.sum()


def test_a_drawing_has_the_size_centre_and_weight_of_real_digits():
    real = np.median([measures(row.reshape(28, 28)) for row in load_mnist().X[:200]], axis=0)
    drawn = measures(like_mnist([9 * stroke for stroke in FOUR]))
    assert drawn[0] == pytest.approx(real[0], abs=1)
    assert drawn[1:3] == pytest.approx(real[1:3], abs=0.3)
    assert drawn[3] == pytest.approx(real[3], rel=0.25)


def test_without_centring_the_ink_stays_where_it_was_drawn():
    assert center_of_mass(rasterise([[(5.5, 20.5)]])) == pytest.approx((20, 5), abs=0.2)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("stroke", [[(3, 3)], [(0, 0), (0, 28)], [(2, 9), (20, 9)]])
def test_a_dot_or_a_straight_line_is_centred(stroke):
    assert center_of_mass(like_mnist([stroke])) == pytest.approx((14, 14), abs=0.3)


def test_no_strokes_leave_the_paper_blank():
    assert not like_mnist([]).any()
