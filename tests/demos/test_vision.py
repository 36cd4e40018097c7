import numpy as np
import pytest
from scipy.signal import correlate2d

from mlcourse_lib import models
from mlcourse_lib.demos import Pointer, vision


def stroke(live, ax, *points, shift=False):
    kinds = ["down", *["move"] * (len(points) - 1)]
    live.point(ax, *(Pointer(k, *xy, shift) for k, xy in zip(kinds, points, strict=True)))
    live.point(ax, Pointer("up", *points[-1], shift))


def shown(ax):
    return np.asarray(ax.images[0].get_array())


RING = [(22 + 2 * np.sin(t), 5 + 3 * np.cos(t)) for t in np.linspace(0, 2 * np.pi, 20)]


@pytest.mark.parametrize(
    ("digit", "strokes"),
    [
        (0, [RING]),
        (1, [[(4, 15), (4, 26)]]),
        (4, [[(8, 3), (6, 14), (20, 14)], [(18, 3), (17, 26)]]),
        (7, [[(2, 2), (8, 2), (5, 11)]]),
    ],
)
def test_a_drawn_digit_replaces_the_example_and_is_read(digit, strokes):
    live = vision.draw_a_digit()
    pad, seen, verdict = live.axes
    assert "reads 3" in verdict.get_title()
    for points in strokes:
        stroke(live, pad, *points)
    assert f"reads {digit}" in verdict.get_title()
    live.buttons[0].click()
    assert not shown(seen).any()
    assert "reads" not in verdict.get_title()


def test_clicks_edit_the_filter_that_is_applied():
    live = vision.edit_filter()
    picture, editor, result, _ = live.axes
    live.buttons[-1].click()
    assert not shown(result).any()
    stroke(live, editor, (2.5, -0.5))
    stroke(live, editor, (0, 1), shift=True)
    expected = correlate2d(shown(picture), [[0, 0, 1], [-1, 0, 0], [0, 0, 0]], "valid")
    np.testing.assert_allclose(shown(result), expected / np.abs(expected).max(), atol=1e-6)


def test_the_repair_is_nearer_to_the_original_than_the_damage_is():
    original, damaged, repaired = map(shown, vision.repair_a_digit().axes)
    assert np.sum((repaired - original) ** 2) < 0.8 * np.sum((damaged - original) ** 2)


def test_the_given_network_sees_only_the_damaged_digit():
    live = vision.repair_a_digit(models.Sequential(), np.ones((2, 784)))
    stroke(live, live.axes[1], (3, 10), (20, 10))
    original, _, repaired = map(shown, live.axes)
    assert original.all()
    assert not repaired[10, 3:21].any()
