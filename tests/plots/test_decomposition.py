import numpy as np
import pytest
from matplotlib.figure import Figure

from mlcourse_lib.plots.decomposition import digit_rows, signed_images, waveforms, word_pairs


@pytest.fixture
def ax():
    return Figure().subplots()


def test_each_label_stands_beside_its_row(ax):
    digit_rows(ax, {"blank": np.zeros((3, 4)), "inked": np.ones((3, 4))})
    sheet = ax.images[0].get_array()
    assert sheet.shape == (5, 8) and (sheet[0, 0], sheet[-1, 0]) == (0, 1)
    assert {t.get_text(): t.get_position()[1] for t in ax.texts} == {"blank": 0.75, "inked": 0.25}


def test_zero_is_in_the_middle_of_a_signed_scale(ax):
    signed_images(ax, np.array([[-3.0, 0, 1, 2]]))
    assert ax.images[0].get_clim() == (-3, 3)


def test_waveforms_do_not_overlap_and_are_timed_in_seconds(ax):
    waveforms(ax, {"quiet": np.array([0.1, -0.1]), "loud": np.array([9.0, -9])}, rate=4)
    assert [line.get_ydata().tolist() for line in ax.lines] == [[0.5, -0.5], [-0.5, -1.5]]
    assert ax.lines[0].get_xdata().tolist() == [0, 0.25]


def test_words_label_their_own_points(ax):
    word_pairs(ax, ["go", "went"], np.array([[0.0, 1], [2, 3]]))
    assert {t.get_text(): tuple(t.xy) for t in ax.texts} == {
        "": (2, 3),
        "go": (0, 1),
        "went": (2, 3),
    }
