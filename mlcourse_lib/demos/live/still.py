"""A demo's picture, saved with the notebook. The live demo hides it, and it shows otherwise."""

import base64
from html import escape
from typing import Any

from mlcourse_lib.demos.live.canvas import Canvas, page_files

_STYLE = " ".join(page_files("still.css", "night.css").split())


def still_output(canvas: Canvas, png: bytes) -> dict[str, Any]:
    """The arguments of `publish_display_data`."""
    picture, geometry = base64.b64encode(png).decode("ascii"), canvas.geometry
    width = round(geometry["width"])
    html = (
        f'<div class="live-still {canvas.still}"><style>{_STYLE}</style><div class="live-paper">'
        f'<img src="data:image/png;base64,{picture}" alt="{escape(canvas.alt)}" width="{width}">'
        f'<span class="live-night" style="clip-path:{geometry["night"]}"></span></div>'
        "<p>This demo is asleep. To wake it, run the cells above and then this one.</p></div>"
    )
    about = {"width": width, "alt": canvas.alt, "night": geometry["night"], "demo": canvas.model_id}
    return {
        "data": {"text/html": html, "image/png": picture, "text/plain": canvas.alt},
        "metadata": {"image/png": about},
    }
