"""What a demo leaves under its cell: the widget, then a picture that is saved with the notebook.

They are two outputs since JupyterLab has no fallback for a widget whose kernel has gone. The live
demo hides the picture.
"""

import base64
import sys
from html import escape
from typing import Any

from ipywidgets import Widget

from mlcourse_lib.demos.live.canvas import Canvas, page_files
from mlcourse_lib.plots.night import NIGHT_STYLE

WIDGET = "application/vnd.jupyter.widget-view+json"
_STYLE = " ".join(page_files("still.css").split()) + NIGHT_STYLE


def outputs(widget: Widget, canvas: Canvas, png: bytes) -> list[dict[str, Any]]:
    """Return the arguments of `publish_display_data` for each of a demo's outputs."""
    # ipywidgets 7 makes no bundle, and anywidget's also tells Colab how to show it.
    bundle, hints = canvas._repr_mimebundle_()  # type: ignore[misc]
    view = {WIDGET: bundle[WIDGET] | {"model_id": widget.model_id}}
    picture, geometry = base64.b64encode(png).decode("ascii"), canvas.geometry
    width = round(geometry["width"])
    still = {"image/png": picture, "text/plain": canvas.alt}
    about = {"width": width, "alt": canvas.alt, "night": geometry["night"], "demo": canvas.model_id}
    if "google.colab" in sys.modules:  # There, one output cannot hide another.
        return [{"data": view | still, "metadata": hints | {"image/png": about}}]
    still["text/html"] = (
        f'<div class="live-still {canvas.still}"><style>{_STYLE}</style><div class="live-paper">'
        f'<img src="data:image/png;base64,{picture}" alt="{escape(canvas.alt)}" width="{width}">'
        f'<span class="live-night" style="clip-path:{geometry["night"]}"></span></div>'
        "<p>This demo is asleep. To wake it, run the cells above and then this one.</p></div>"
    )
    return [
        {"data": view | {"text/plain": ""}, "metadata": hints},
        {"data": still, "metadata": {"image/png": about}},
    ]
