import numpy as np
from matplotlib.colors import same_color
from matplotlib.figure import Figure

from mlcourse_lib import plots
from mlcourse_lib.plots.local import crash_fits, ranked_bars


def test_each_panel_shows_its_own_fit():
    axes = Figure().subplots(1, 2)
    crash_fits(axes, np.ones((3, 1)), np.zeros(3), {"up": np.positive, "down": np.negative})
    assert [(ax.get_title(), ax.lines[0].get_ydata()[-1]) for ax in axes] == [
        ("up", 60),
        ("down", -60),
    ]


def test_names_and_the_mark_follow_their_bars():
    ax = Figure().subplots()
    ranked_bars(ax, ["a", "b", "c"], np.array([2, 3, 1]), mark="a")
    assert [label.get_text() for label in ax.get_yticklabels()] == ["c", "a", "b"]
    assert [bar.get_width() for bar in ax.patches if same_color(bar.get_fc(), plots.MODEL)] == [2]
