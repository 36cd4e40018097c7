"""Working a demo as a reader would, for the tests and the benchmark."""

from typing import Any

import ipywidgets as widgets
from matplotlib.axes import Axes

from mlcourse_lib.demos import LiveFigure, Pointer
from mlcourse_lib.demos.live.controls import Sample


def settings(live: LiveFigure, control: widgets.Widget) -> tuple[str, list[Any]]:
    """The trait that a control sets, and values for it that include both ends."""
    if isinstance(control, Sample):
        return "value", [control.value, control.value + 1]
    if control in live.examples:
        return "value", ["", "no such thing ", *live.examples[control]]
    if isinstance(control, widgets.FloatLogSlider):
        return "value", [control.base**control.min, control.base**control.max]
    if isinstance(control, widgets.SelectionSlider):
        return "index", [0, len(control.options) - 1]
    if hasattr(control, "options"):
        return "index", list(range(len(control.options)))
    if hasattr(control, "max"):
        return "value", [control.min, control.max]
    return "value", [False, True]


def drag(live: LiveFigure, ax: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    """Between two places, given as fractions of the axes."""
    first, last = (ax.transAxes - ax.transData).transform([start, end]).tolist()
    live.point(ax, Pointer("down", *first), Pointer("move", *last), Pointer("up", *last))


def button(live: LiveFigure, label: str) -> widgets.Button:
    return next(button for button in live.buttons if button.description == label)
