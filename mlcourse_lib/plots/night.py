"""Which part of a figure turns dark under a dark theme.

The page swaps light for dark and keeps each hue. That would make a negative of a photo, and
reverse a colour scale such as viridis, so panels that hold one stay as they are.
"""

import base64
import io
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.transforms import BboxBase, BboxTransformFrom

MARGIN = 0.1  # Inches, which a notebook leaves around a figure that it crops.
NIGHT_STYLE = " ".join(Path(__file__).with_name("night.css").read_text(encoding="utf-8").split())


def themed_output(figure: Figure, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
    """Show a figure in a notebook as a PNG, and as HTML that follows a dark theme."""
    if not figure.axes:
        return {}, {}
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=2 * figure.dpi, bbox_inches="tight", pad_inches=MARGIN)
    picture, shape = base64.b64encode(file.getvalue()).decode("ascii"), cropped_night_shape(figure)
    width = round((figure.get_tightbbox().width + 2 * MARGIN) * figure.dpi)
    html = (
        f'<style>{NIGHT_STYLE}</style><div style="position:relative;width:fit-content">'
        f'<img src="data:image/png;base64,{picture}" width="{width}" alt="A figure" '
        'style="display:block;max-width:100%;height:auto;margin:0">'
        f'<span class="live-night" style="clip-path:{shape}"></span></div>'
    )
    return {"image/png": picture, "text/html": html}, {
        "image/png": {"width": width, "night": shape}
    }


def cropped_night_shape(figure: Figure) -> str:
    """The `night_shape` of a figure that has been drawn, and cropped as a notebook crops it."""
    inches = figure.get_tightbbox().padded(MARGIN)
    return night_shape(figure, inches.transformed(figure.dpi_scale_trans))


def night_shape(figure: Figure, crop: BboxBase | None = None) -> str:
    """A CSS `clip-path`: the whole picture, with a hole for each panel that keeps its colours."""
    to_picture = figure.transFigure + BboxTransformFrom(figure.bbox if crop is None else crop)
    kept = filter(_keeps_colours, figure.axes)
    boxes = {tuple(ax.get_position().transformed(to_picture).extents) for ax in kept}
    corners = []
    for left, bottom, right, top in [(0, 0, 1, 1), *sorted(boxes)]:
        corners += [(left, top), (right, top), (right, bottom), (left, bottom), (left, top), (0, 1)]
    return f"polygon(evenodd,{','.join(f'{x:.2%} {1 - y:.2%}' for x, y in corners)})"


def _keeps_colours(ax: Axes) -> bool:
    *paper, opacity = to_rgba(ax.patch.get_facecolor())
    tinted = ax.axison and opacity == 1 and np.min(paper) < 0.95
    return bool(tinted) or any(map(_has_own_colours, ax.get_children()))


def _has_own_colours(artist: Artist) -> bool:
    if not isinstance(artist, ScalarMappable) or (values := artist.get_array()) is None:
        return False
    alpha = artist.get_alpha()
    if not getattr(artist, "filled", True) or (alpha is not None and np.max(alpha) < 0.6):
        return False
    if isinstance(artist, AxesImage) and values.ndim == 3:
        return values.shape[2] == 3
    # A scale that is white at its start or its middle says "nothing here" with the paper's colour.
    return bool(artist.get_cmap()([0.0, 0.5])[:, :3].min(axis=1).max() < 0.85)
