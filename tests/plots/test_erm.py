import numpy as np
import pytest
from matplotlib.figure import Figure

from mlcourse_lib.plots.erm import level_line, weight_bars


@pytest.mark.parametrize("w", [(3.0, -1.0), (0.0, 2.0), (2.0, 0.0)])
def test_a_level_line_has_that_score_at_both_ends(w):
    ends = level_line(np.array(w), b=0.5, level=-1)
    assert w @ ends + 0.5 == pytest.approx([-1, -1])


def test_zero_weights_draw_no_line():
    assert np.isnan(level_line(np.zeros(2), b=1)).all()


def test_each_fit_gets_a_bar_beside_each_name():
    ax = Figure().subplots()
    weight_bars(ax, ["a", "b"], {"first": [1, -2], "second": [3, 4]})
    assert [bar.get_height() for bar in ax.patches] == [1, -2, 3, 4]
    assert [bar.get_center()[0] for bar in ax.patches] == pytest.approx([-0.2, 0.8, 0.2, 1.2])
