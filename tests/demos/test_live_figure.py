import base64
import gc
import io
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from mlcourse_lib.demos import LiveFigure, Pointer
from mlcourse_lib.demos.live import canvas, figure
from mlcourse_lib.demos.live.outputs import WIDGET
from tests.demos.driving import button


@pytest.fixture
def live():
    live = LiveFigure("A test figure.", size=(2, 1.5))
    live.axes.set(xlim=(0, 10), ylim=(0, 10))
    yield live
    live.close()


def test_the_output_holds_a_widget_and_a_sharp_picture_with_its_description(live, monkeypatch):
    outputs = []
    monkeypatch.setattr(figure, "publish_display_data", lambda **still: outputs.append(still))
    live._ipython_display_()
    widget, (data, metadata) = outputs[0], outputs[1].values()
    assert widget["data"][WIDGET]["model_id"] == live.canvas.model_id
    assert metadata["image/png"].items() >= {"width": 192, "alt": "A test figure."}.items()
    assert Image.open(io.BytesIO(base64.b64decode(data["image/png"]))).width == 2 * 192


def test_still_layers_are_not_redrawn_when_artists_move_come_or_go(live):
    (line,) = live.axes.plot([], [])
    height = live.slider("Height", 0, 10, value=5)

    @live.on_update
    def update():
        line.set_data([0, 10], [0, height.value])
        for band in list(live.axes.collections):
            band.remove()
        if height.value:
            live.axes.fill_between([0, 10], height.value)

    live.widget()
    stills, frames = live.canvas.stills, set()
    for height.value in (1, 0, 7):
        frames.add(live.canvas.frame["data"])
        assert live.canvas.stills == stills
    assert len(frames) == 3


def test_an_error_is_raised_before_the_demo_is_shown_and_shown_after(live):
    divisor = live.slider("Divisor", 0, 2, value=1)
    live.on_update(lambda: 1 / divisor.value)
    with pytest.raises(ZeroDivisionError):
        divisor.value = 0
    live.widget()
    divisor.value = 2
    divisor.value = 0
    assert "ZeroDivisionError" in live.canvas.error
    divisor.value = 1
    assert live.canvas.error == ""


def test_a_button_that_sets_controls_costs_one_update(live):
    a, b, seen = live.slider("a", 0, 9, value=0), live.checkbox("b"), []

    @live.button("Both")
    def both():
        a.value, b.value = 3, True

    live.on_update(lambda: seen.append((a.value, b.value)))
    button(live, "Both").click()
    assert seen == [(0, False), (3, True)]


def test_a_batch_of_events_arrives_in_data_coordinates_and_costs_one_update(live):
    live.axes.set(xlim=(1, 100), xscale="log")
    pointers, updates = [], []
    live.on_pointer(live.axes)(pointers.append)
    live.on_update(lambda: updates.append(len(pointers)))
    live.widget()
    ((left, bottom, right, top),) = live.canvas.geometry["targets"]
    places = {"down": [(left + right) / 2, top], "up": [right, bottom]}
    live.receive(
        [{"kind": k, "target": 0, "position": p, "shift": False} for k, p in places.items()]
    )
    np.testing.assert_allclose([(p.x, p.y) for p in pointers], [(10, 10), (100, 0)], atol=1e-9)
    assert updates == [0, 2]


def test_points_are_dragged_added_and_reset(live):
    start = np.array([[2.0, 2.0], [8.0, 8.0]])
    points = live.drag_points(live.axes, start, add=True)
    live.point(live.axes, Pointer("down", 7.9, 8.1), Pointer("move", 5, 9), Pointer("up", 5, 9))
    live.point(live.axes, Pointer("down", 9, 1), Pointer("up", 9, 1))
    assert points.xy.tolist() == [[2, 2], [5, 9], [9, 1]]
    points.reset()
    assert points.xy.tolist() == start.tolist() == [[2, 2], [8, 8]]


def test_a_sketch_joins_up_a_stroke_but_not_two_and_shift_rubs_out(live):
    sketch = live.sketch(live.axes, np.zeros((10, 10)), brush=0.5)
    live.point(live.axes, Pointer("down", 1, 2), Pointer("move", 8, 2), Pointer("down", 8, 7))
    live.point(live.axes, Pointer("down", 4, 2, shift=True))
    expected = np.zeros((10, 10))
    expected[2, [1, 2, 3, 5, 6, 7, 8]] = expected[7, 8] = 1
    np.testing.assert_allclose(sketch.pixels, expected, atol=1e-9)


def test_playback_plays_pauses_ends_and_restarts(live):
    restarts, kept, shown = live.checkbox("restarts"), live.checkbox("kept"), []

    @live.playback(keep=[kept])
    def count():
        for number in range(4):
            shown.append(number)
            yield

    def tick():
        live.receive([{"kind": "tick"}])

    play = button(live, "Play")
    tick()
    assert shown == [0]
    play.click()
    tick()
    kept.value = True
    assert (shown, play.description, live.canvas.playing) == ([0, 1], "Pause", True)
    restarts.value = True
    button(live, "Step").click()
    tick()
    assert (shown, live.canvas.playing) == ([0, 1, 0, 1], False)
    play.click()
    for _ in range(5):
        tick()
    assert (shown[-1], play.description) == (3, "Play")
    play.click()
    assert (shown[-1], live.canvas.playing) == (0, True)


def test_a_larger_canvas_gets_more_pixels_up_to_a_limit(live):
    live.widget()
    for asked, given in [(800, 800), (100_000, 4096)]:
        live.receive([{"kind": "resize", "pixels": asked, "narrow": False}])
        assert live.canvas.frame["size"][0] == given


def test_rerunning_a_cell_frees_what_it_showed_and_nothing_else(monkeypatch):
    history = []

    def run_cell(cell, request):
        parent = {"metadata": {"cellId": cell}, "header": {"msg_id": request}}
        shell = SimpleNamespace(kernel=SimpleNamespace(get_parent=lambda: parent))
        monkeypatch.setattr(canvas, "get_ipython", lambda: shell)
        live = LiveFigure("A test figure.", size=(1, 1))
        live.slider("a", 0, 1, value=0)
        live._ipython_display_()
        history.append(live)
        return weakref.ref(live.figure)

    figures = [run_cell("a", "1"), run_cell("b", "2"), run_cell("a", "3"), run_cell("a", "3")]
    gc.collect()
    assert [figure() is not None for figure in figures] == [False, True, True, True]
