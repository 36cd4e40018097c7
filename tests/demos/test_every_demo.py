"""Finds every demo of the course and works all its controls."""

import re

import pytest

from mlcourse_lib.demos.live.catalogue import find_demos
from tests.demos.driving import button, drag, settings

DEMOS = find_demos()

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


class Screen:
    """A demo on show, small for speed."""

    def __init__(self, live):
        self.live = live
        live.figure.set_dpi(50)
        live.widget()

    def look(self):
        assert not self.live.canvas.error, self.live.canvas.error
        titles = " ".join(ax.get_title() for ax in self.live.figure.axes)
        assert not re.search(r"(?<!e)-0(\.0*)?(?![\d.])", titles), "format it as {x:z.1f}"
        return self.live.canvas.frame, self.live.picture()

    def step(self, times):
        for _ in range(times if self.live.player else 0):
            button(self.live, "Step").click()
            assert not self.live.canvas.error, self.live.canvas.error

    def stir(self):
        """Leave the first state, in which some controls have nothing to act on yet."""
        for ax in self.live.pointer_handlers:
            drag(self.live, ax, (0.15, 0.8), (0.4, 0.35))
        self.step(2)


def differ(first, second):
    """Both in what the browser is sent and in what matplotlib draws."""
    return all(a != b for a, b in zip(first, second, strict=True))


def changes_picture(screen, control):
    trait, values = settings(screen.live, control)
    start, looks = getattr(control, trait), []
    for value in values:
        setattr(control, trait, value)
        screen.step(2)
        assert not screen.live.canvas.error, screen.live.canvas.error
        if len(looks) < 2 or not differ(looks[0], looks[-1]):
            looks.append(screen.look())
    setattr(control, trait, start)
    return differ(looks[0], looks[-1])


def test_demos_are_found():
    assert {"regression.step_size", "regression.outlier"} <= DEMOS.keys()


@pytest.mark.slow
@pytest.mark.parametrize("name", DEMOS)
def test_on_a_phone_no_title_runs_off_the_picture(name):
    live = DEMOS[name]()
    Screen(live).live.receive([{"kind": "resize", "pixels": 480, "narrow": True}])
    assert not live.canvas.error, live.canvas.error
    boxes = {ax.get_title(): ax.title.get_window_extent() for ax in live.figure.axes}
    assert [title for title, box in boxes.items() if box.x0 < 0 or box.x1 > 480] == []
    live.close()


@pytest.mark.parametrize("name", DEMOS)
def test_every_control_changes_the_picture(name):
    assert DEMOS[name].__doc__
    live = DEMOS[name]()
    assert len(live.alt.split()) >= 6, "describe the picture for a reader who cannot see it"
    assert live.controls or live.buttons or live.pointer_handlers
    assert all(control.description for control in [*live.controls, *live.buttons])
    screen = Screen(live)

    if live.player:
        first = screen.look()
        screen.step(2)
        assert differ(first, screen.look()), "Step changes nothing"
    for control in live.controls:
        for choice in live.controls if control.disabled else ():  # Another option enables it.
            if hasattr(choice, "options"):
                choice.index = len(choice.options) - 1
        assert changes_picture(screen, control), f"{control.description!r} changes nothing"
    for ax in live.pointer_handlers:
        drag(live, ax, (0.5, 0.5), (0, 0))
        before = screen.look()
        drag(live, ax, (0.6, 0.4), (1, 1))
        assert differ(before, screen.look()), "dragging changes nothing"
    for pressed in live.buttons:
        if not (live.player and pressed.description in ("Play", "Step")):
            screen.stir()
            before = screen.look()
            pressed.click()
            assert differ(before, screen.look()), f"{pressed.description!r} changes nothing"
    live.close()
