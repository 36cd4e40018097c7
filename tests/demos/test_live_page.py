"""What the kernel tells the page, and makes of its answers."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from mlcourse_lib.demos import LiveFigure, Pointer
from mlcourse_lib.demos.live.page_controls import page_control
from mlcourse_lib.demos.live.reflow import Reflow
from mlcourse_lib.plots.night import night_shape


@pytest.fixture
def live():
    live = LiveFigure("A test figure.", ncols=2, size=(8, 2))
    live.figure.set_dpi(40)
    yield live
    live.close()


@pytest.mark.parametrize(
    ("kind", "arguments", "typed", "value", "shown"),
    [
        ("list_slider", ([1, 20, 500, 1000], 20), "1000", 1000, "1000"),
        ("list_slider", ([1, 20, 500, 1000], 20), " 1,000 ", 1000, "1000"),
        ("list_slider", ([1, 20, 500, 1000], 20), "430", 500, "500"),
        ("list_slider", ([1, 20, 500, 1000], 20), "", 20, "20"),
        ("list_slider", ({"1.0e-03": 0, "1.0e-02": 1}, 1), "0,001", 0, "1.0e-03"),
        ("list_slider", (["low", "high"], "low"), "high", "high", "high"),
        ("slider", (-1.0, 1.0, 0.5), "−0.001", 0.0, "0.00"),
        ("slider", (-1.0, 1.0, 0.5), "nan", 0.5, "0.50"),
        ("slider", (0, 10, 5), "1e99", 10, "10"),
        ("log_slider", (100, 30_000, 1000), "10000", 10_000, "10,000"),
        ("log_slider", (100, 30_000, 1000), "-3", 100, "100"),
    ],
)
def test_a_typed_value_goes_to_the_nearest_position(live, kind, arguments, typed, value, shown):
    slider = getattr(live, kind)("x", *arguments)
    live.widget()
    live.receive([{"kind": "type", "control": 0, "to": typed}])
    assert slider.value == pytest.approx(value)
    assert (live.canvas.controls[0]["text"], live.canvas.error) == (shown, "")


def test_a_slider_reaches_both_ends_and_each_position_is_its_own(live):
    for slider in [live.slider("a", 0.05, 0.95, 0.9, 0.01), live.log_slider("b", 0.005, 1, 0.05)]:
        values = []
        for index in range(page_control(slider).count):
            page_control(slider).move(index)
            assert page_control(slider).index == index
            values.append(slider.value)
        assert [values[0], values[-1]] in (pytest.approx([0.05, 0.95]), pytest.approx([0.005, 1]))


def test_a_batch_of_moves_restarts_a_run_once(live):
    starts, size = [], live.slider("Size", 0, 9, value=0)
    live.playback()(lambda: iter([starts.append(size.value)]))
    live.receive([{"kind": "set", "control": 0, "to": to} for to in (1, 2, 3)])
    assert starts == [0, 3]


def test_a_point_dragged_to_a_corner_stays_whole(live):
    ax = live.axes[0]
    points = live.drag_points(ax, [[0.5, 0.5]])
    live.point(ax, Pointer("down", 0.5, 0.5), Pointer("move", 1, 1))
    inches = (ax.bbox.max - ax.transData.transform(points.xy[0])) / live.figure.dpi
    assert inches == pytest.approx([0.08, 0.08])


def test_the_narrow_layout_stacks_the_panels_and_can_be_undone(live):
    twin = live.axes[1].twinx()
    live.widget()
    wide = [ax.get_position().bounds for ax in live.axes]
    live.receive([{"kind": "resize", "pixels": 200, "narrow": True}])
    first, second = (ax.get_position() for ax in live.axes)
    assert first.y0 > second.y1 and second.bounds == twin.get_position().bounds
    live.receive([{"kind": "resize", "pixels": 320, "narrow": False}])
    np.testing.assert_allclose([ax.get_position().bounds for ax in live.axes], wide, atol=0.02)


def test_a_table_of_panels_keeps_its_layout():
    figure = Figure(figsize=(9, 4))
    figure.subplots(2, 5)
    assert not Reflow(figure).possible


@pytest.mark.parametrize(
    ("values", "cmap", "kept"),
    [
        (np.ones((2, 2, 3)), None, True),
        (np.eye(2), "gray", True),
        (np.eye(2), "viridis", True),
        (np.eye(2), "gray_r", False),
        (np.eye(2), "RdBu", False),
        (np.full((2, 2, 4), 0.2), None, False),
    ],
)
def test_a_photo_or_an_ordered_scale_keeps_its_colours_in_the_dark(values, cmap, kept):
    figure = Figure()
    figure.subplots().imshow(values, cmap=cmap)
    assert (night_shape(figure) != night_shape(Figure())) == kept
