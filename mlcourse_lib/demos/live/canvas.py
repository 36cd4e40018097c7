"""The widget that the browser draws on, and its lifetime."""

from collections.abc import Callable
from pathlib import Path

import anywidget
import traitlets
from IPython import get_ipython
from ipywidgets import Widget

_closers: dict[str, tuple[str, list[Callable[[], None]]]] = {}


class Canvas(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("canvas.js")
    _css = Path(__file__).with_name("canvas.css")

    alt = traitlets.Unicode().tag(sync=True)
    width = traitlets.Float(help="In CSS pixels, where there is room.").tag(sync=True)
    stills = traitlets.Dict(help="PNG layers by name.").tag(sync=True)
    frame = traitlets.Dict(help="What to draw, in order: see `Scene.frame`.").tag(sync=True)
    targets = traitlets.List(help="Boxes that take the pointer.").tag(sync=True)
    playing = traitlets.Bool().tag(sync=True)
    interval = traitlets.Float(help="Seconds between steps.").tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)


def close_widget(widget: Widget) -> None:
    """Close a widget with all its parts. ipywidgets holds on to each until it is closed."""
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in [*getattr(widget, "children", ()), *filter(None, parts)]:
        close_widget(part)
    widget.close()


def close_on_rerun(close: Callable[[], None]) -> None:
    """Close what the running cell showed last time, and call `close` on its next run."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    cell = request.get("metadata", {}).get("cellId")
    if cell is None:
        return
    run = request["header"]["msg_id"]
    last_run, closers = _closers.get(cell, (run, []))
    if last_run != run:
        for earlier in closers:
            if earlier != close:
                earlier()
        closers = []
    _closers[cell] = (run, [*closers, close])
