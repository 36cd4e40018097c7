"""The widget that the browser draws on, and its lifetime."""

from collections.abc import Callable
from pathlib import Path

import anywidget
import traitlets
from IPython import get_ipython
from ipywidgets import Widget

from mlcourse_lib.plots.night import NIGHT_STYLE

_closers: dict[str, tuple[str, list[Callable[[], None]]]] = {}


def page_files(*names: str) -> str:
    """Read these files of the folder page/, joined into one text."""
    folder = Path(__file__).with_name("page")
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


# One text, since anywidget takes one module and a page on the disk can import none.
SCRIPT = page_files("draw.js", "controls.js", "pointer.js", "event_queue.js", "view.js")
STYLE = page_files("demo.css") + NIGHT_STYLE


class Canvas(anywidget.AnyWidget):
    """The widget whose traits carry frames and controls from the kernel to the browser."""

    # Given paths, anywidget would watch the files and so keep every canvas alive.
    _esm = SCRIPT + "\nexport default { render: showDemo };"
    _css = STYLE

    alt = traitlets.Unicode().tag(sync=True)
    still = traitlets.Unicode(help="The class of the picture that this replaces.").tag(sync=True)
    geometry = traitlets.Dict(help="Widths, and the boxes that take the pointer.").tag(sync=True)
    stills = traitlets.Dict(help="PNG layers by name.").tag(sync=True)
    frame = traitlets.Dict(help="What to draw, in order: see `Scene.frame`.").tag(sync=True)
    controls: traitlets.List = traitlets.List(help="See `PageControl.describe`.").tag(sync=True)
    handles: traitlets.List = traitlets.List(help="Each box's movable points.").tag(sync=True)
    playing = traitlets.Bool().tag(sync=True)
    interval = traitlets.Float(help="Seconds between steps.").tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)
    answered = traitlets.Unicode(help="The last batch of events that was handled.").tag(sync=True)


def close_widget(widget: Widget) -> None:
    """Close a widget with all its parts. ipywidgets holds on to each until it is closed."""
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in [*getattr(widget, "children", ()), *filter(None, parts)]:
        close_widget(part)
    widget.close()


def close_on_rerun(close: Callable[[], None]) -> None:
    """Call `close` when the running cell is run again, and close its earlier demos now."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    about = request.get("metadata", {})
    cell = about.get("cellId") or about.get("colab", {}).get("cell_id")
    if cell is None:
        return
    run = request["header"]["msg_id"]
    last_run, earlier = _closers.get(cell, (run, []))
    _closers[cell] = (run, [*earlier, close] if last_run == run else [close])
    for stale in set(earlier).difference(*(closers for _, closers in _closers.values())):
        stale()
