"""The widget that the browser draws on, and its lifetime."""

from collections.abc import Callable
from pathlib import Path

import anywidget
import traitlets
from IPython import get_ipython
from ipywidgets import Widget

_closers: dict[str, tuple[str, list[Callable[[], None]]]] = {}


class Canvas(anywidget.AnyWidget):
    # Given paths, anywidget would watch the files and so keep every canvas alive.
    _esm = Path(__file__).with_name("canvas.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("canvas.css").read_text(encoding="utf-8")

    alt = traitlets.Unicode().tag(sync=True)
    width = traitlets.Float(help="In CSS pixels, where there is room.").tag(sync=True)
    stills = traitlets.Dict(help="PNG layers by name.").tag(sync=True)
    frame = traitlets.Dict(help="What to draw, in order: see `Scene.frame`.").tag(sync=True)
    targets: traitlets.List = traitlets.List(help="Boxes that take the pointer.").tag(sync=True)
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
    """Close what only the running cell showed last time, and leave `close` for its next run."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    cell = request.get("metadata", {}).get("cellId")
    if cell is None:
        return
    run = request["header"]["msg_id"]
    last_run, earlier = _closers.get(cell, (run, []))
    _closers[cell] = (run, [*earlier, close] if last_run == run else [close])
    for stale in set(earlier).difference(*(closers for _, closers in _closers.values())):
        stale()
