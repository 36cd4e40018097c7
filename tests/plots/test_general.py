import subprocess
import sys

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from mlcourse_lib import plots


def test_importing_leaves_matplotlib_as_it_was():
    code = (
        "import sys, matplotlib; before = matplotlib.rcParams.copy()\n"
        "import mlcourse_lib.plots, mlcourse_lib.demos\n"
        "assert 'matplotlib.pyplot' not in sys.modules\n"
        "assert dict.items(matplotlib.rcParams) == dict.items(before)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_regions_take_the_colour_of_their_class_even_if_another_is_never_predicted():
    ax = Figure().subplots()
    y = ["cat", "ant", "bee"]
    _, bee, cat = plots.scatter_classes(ax, [[0, 9], [1, 5], [2, 0]], y)
    limits = ax.get_xlim(), ax.get_ylim()
    image = plots.decision_regions(ax, lambda X: np.where(X[:, 1] > 5, "cat", "bee"), classes=y)
    tints = image.get_array()
    assert cat.get_label() == "cat" and cat.get_offsets().tolist() == [[0, 9]]
    np.testing.assert_allclose(tints[-1, 0, :3], cat.get_facecolor()[0, :3])
    np.testing.assert_allclose(tints[0, -1, :3], bee.get_facecolor()[0, :3])
    assert (ax.get_xlim(), ax.get_ylim()) == limits


def test_colours_come_round_again_and_no_class_is_grey():
    expected = [to_rgb(colour) for colour in (plots.PALETTE[1], plots.PALETTE[1], plots.MUTED)]
    np.testing.assert_allclose(plots.class_colours([1, 11, -1])[:, :3], expected)


def test_flat_images_are_tiled_row_by_row():
    sheet = plots.image_grid(Figure().subplots(), np.arange(12).reshape(3, 4), columns=2)
    assert sheet.get_array().filled(-1).tolist() == [
        [0, 1, -1, 4, 5],
        [2, 3, -1, 6, 7],
        [-1, -1, -1, -1, -1],
        [8, 9, -1, -1, -1],
        [10, 11, -1, -1, -1],
    ]
