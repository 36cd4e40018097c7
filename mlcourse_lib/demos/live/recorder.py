"""A matplotlib renderer that writes down what an artist draws, for `draw.js` to draw again.

Positions are in pixels from the bottom left corner. A mark is a JSON object whose arrays are
given as [offset, length] within a block of bytes.
"""

import json
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.image import AxesImage
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform
from numpy.typing import ArrayLike
from PIL import Image

from mlcourse_lib.demos.live.glyphs import EM, typeset


class Recording(NamedTuple):
    """What one artist draws: its marks as JSON, their arrays, and their glyphs' outlines."""

    marks: str
    data: bytes
    glyphs: dict[str, str]


class NeedsAgg(Exception):
    """The artist uses a feature that draw.js lacks, so matplotlib must draw it as an image."""


def rasterise(
    figure: Figure, artists: Sequence[Artist]
) -> tuple[Image.Image, tuple[int, int]] | None:
    """Draw the artists as a cropped image. Returns it and its top left corner, or None."""
    width, height = (int(side) for side in figure.bbox.size)
    renderer = RendererAgg(width, height, figure.dpi)
    for artist in artists:
        artist.draw(renderer)
    image = Image.fromarray(np.asarray(renderer.buffer_rgba()))
    box = image.getbbox()
    return (image.crop(box), box[:2]) if box else None


def path_codes(path: Path) -> np.ndarray:
    """Return a path's drawing commands, which matplotlib omits for a plain polyline."""
    if path.codes is not None:
        return np.asarray(path.codes)
    codes = np.full(len(path), Path.LINETO)
    codes[:1] = Path.MOVETO
    return codes


class Recorder(RendererBase):
    """A renderer that records marks: paths, text and images. matplotlib calls `draw_*`."""

    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self._figure = figure
        self.dpi = figure.dpi
        self.width, self.height = (int(side) for side in figure.bbox.size)
        self._measurer = RendererAgg(1, 1, self.dpi)

    def record(self, artist: Artist) -> Recording:
        """Record what one artist draws. What draw.js cannot draw becomes an image."""
        self._marks: list[dict[str, Any]] = []
        self._data = bytearray()
        self._glyphs: dict[str, str] = {}
        try:
            if not (isinstance(artist, AxesImage) and self._record_unscaled(artist)):
                artist.draw(self)
        except NeedsAgg:
            self._marks, self._data = [], bytearray()
            if drawn := rasterise(self._figure, [artist]):
                image, (left, top) = drawn
                self._add_image(
                    self.new_gc(), np.asarray(image), [1, 0, 0, -1, left, self.height - top]
                )
        return Recording(json.dumps(self._marks), bytes(self._data), self._glyphs)

    def flipy(self) -> bool:
        return False

    def option_image_nocomposite(self) -> bool:
        return True

    def get_canvas_width_height(self) -> tuple[int, int]:
        return self.width, self.height

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.dpi / 72

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        if ismath:
            return self._measurer.get_text_width_height_descent(s, prop, ismath)
        line, scale = typeset(s, prop), self.points_to_pixels(prop.get_size_in_points()) / EM
        return scale * line.width, scale * (line.top - line.bottom), -scale * line.bottom

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if ismath:
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        line, scale = typeset(s, prop), self.points_to_pixels(prop.get_size_in_points()) / EM
        c, d = scale * math.cos(math.radians(angle)), scale * math.sin(math.radians(angle))
        self._glyphs.update({glyph.name: glyph.svg for glyph in line.glyphs})
        self._marks.append(
            {
                "clip": self._clip(gc),
                "text": s,
                "glyphs": [glyph.name for glyph in line.glyphs],
                "pens": line.pens,
                "matrix": [c, d, -d, c, round(float(x), 1), round(float(y), 1)],
                "colour": [round(255 * float(part)) for part in gc.get_rgb()],
            }
        )

    def start_filter(self) -> None:
        raise NeedsAgg

    def draw_gouraud_triangles(self, *_: Any, **__: Any) -> None:
        raise NeedsAgg

    def draw_quad_mesh(self, *_: Any, **__: Any) -> None:
        raise NeedsAgg

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        clip = (0, 0, self.width, self.height) if rgbFace is None else None
        self._add_path(gc, self._clean(gc, path, transform, clip), rgbFace, [0, 0])

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        marker = self._clean(gc, marker_path, marker_trans, None)
        self._add_path(gc, marker, rgbFace, trans.transform(path.vertices))

    def draw_path_collection(
        self,
        gc: GraphicsContextBase,
        master_transform: Transform,
        paths: Sequence[Path],
        all_transforms: Any,
        offsets: Any,
        offset_trans: Transform,
        facecolors: Any,
        edgecolors: Any,
        linewidths: Any,
        linestyles: Any,
        *_: Any,
        **__: Any,
    ) -> None:
        if len(paths):
            shapes = np.reshape(all_transforms, (-1, 3, 3)) if len(all_transforms) else np.eye(3)
            matrices = master_transform.get_matrix() @ shapes
            offsets = offset_trans.transform(offsets) if len(offsets) else [0, 0]
            self._add_paths(
                gc, paths, matrices, offsets, facecolors, edgecolors, linewidths, linestyles
            )

    def draw_image(
        self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None
    ) -> None:
        self._add_image(gc, im, [1, 0, 0, 1, round(x), round(y)])

    def _record_unscaled(self, image: AxesImage) -> bool:
        """Record an image at its own size, if the browser can scale it. Returns whether so."""
        values, transform = image.get_array(), image.get_transform()
        interpolation, alpha = image.get_interpolation(), image.get_alpha()
        if values is None or not image.get_visible():
            return True
        if image.get_clip_path() is not None:
            return False
        if not transform.is_affine or isinstance(alpha, np.ndarray) or type(image) is not AxesImage:
            return False
        left, right, bottom, top = image.get_extent()
        first, last = (top, bottom) if image.origin == "upper" else (bottom, top)
        rows, columns = values.shape[:2]
        place = Affine2D().scale((right - left) / columns, (last - first) / rows)
        matrix = (place.translate(left, first) + transform).get_matrix()
        if interpolation in ("auto", "antialiased"):
            smooth = min(abs(matrix[0, 0]), abs(matrix[1, 1])) <= 3
        else:
            smooth = interpolation not in ("nearest", "none")
        gc = self.new_gc()
        gc.set_clip_rectangle(image.get_clip_box() if image.get_clip_on() else None)
        pixels = image.to_rgba(values, bytes=True)
        if alpha is not None:
            pixels = pixels * [1, 1, 1, alpha]
        self._add_image(gc, pixels, matrix[:2].T.ravel().tolist(), smooth)
        return True

    def _clean(self, gc: GraphicsContextBase, path: Path, transform: Transform, clip: Any) -> Path:
        """Return the path in pixels, clipped, simplified and snapped as Agg would."""
        return path.cleaned(
            transform,
            remove_nans=True,
            clip=clip,
            simplify=clip is not None and path.should_simplify,
            curves=True,
            stroke_width=self.points_to_pixels(gc.get_linewidth()),
            snap=gc.get_snap(),
        )

    def _add_path(self, gc: GraphicsContextBase, path: Path, face: Any, offsets: Any) -> None:
        """Record one path, which is drawn at each of the offsets."""
        if len(offsets) == 0:
            return
        if face is not None and (gc.get_forced_alpha() or len(face) == 3):
            face = (*face[:3], gc.get_alpha())
        fills = [] if face is None else [face]
        widths, dashes = [gc.get_linewidth()], [gc.get_dashes()]
        self._add_paths(gc, [path], np.eye(3), offsets, fills, [gc.get_rgb()], widths, dashes)

    def _add_paths(
        self,
        gc: GraphicsContextBase,
        paths: Sequence[Path],
        matrices: np.ndarray,
        offsets: Any,
        fills: Any,
        strokes: Any,
        widths: Any,
        dashes: Any,
    ) -> None:
        """Record shapes that take their path, matrix, offset and style from each list in turn."""
        if gc.get_hatch() or gc.get_sketch_params():
            raise NeedsAgg
        scale = self.points_to_pixels(1)
        self._marks.append(
            {
                "clip": self._clip(gc),
                "vertices": self._pack(np.concatenate([path.vertices for path in paths])),
                "codes": self._pack(np.concatenate([path_codes(path) for path in paths]), "u1"),
                "starts": self._pack(np.cumsum([0, *map(len, paths)])),
                "matrices": self._pack(matrices[..., :2, :].swapaxes(-1, -2)),
                "offsets": self._pack(np.ma.filled(offsets, np.nan)),
                "fills": self._pack(np.multiply(fills, 255) + 0.5, "u1"),
                "strokes": self._pack(np.multiply(strokes, 255) + 0.5, "u1"),
                "widths": self._pack(np.multiply(widths, scale)),
                "dashes": [
                    [] if pattern is None else [float(scale * n) for n in (start, *pattern)]
                    for start, pattern in dashes
                ],
                "cap": gc.get_capstyle().replace("projecting", "square"),
                "join": gc.get_joinstyle(),
            }
        )

    def _add_image(
        self, gc: GraphicsContextBase, pixels: np.ndarray, matrix: list[float], smooth: bool = False
    ) -> None:
        """Record RGBA pixels, which `matrix` places on the canvas."""
        self._marks.append(
            {
                "clip": self._clip(gc),
                "pixels": self._pack(pixels, "u1"),
                "columns": pixels.shape[1],
                "matrix": matrix,
                "smooth": bool(smooth),
            }
        )

    def _clip(self, gc: GraphicsContextBase) -> list[int] | None:
        """Return the clipping rectangle in pixels, if any. Another shape raises NeedsAgg."""
        if gc.get_clip_path()[0] is not None:
            raise NeedsAgg
        box = gc.get_clip_rectangle()
        return None if box is None else [round(edge) for edge in box.extents]

    def _pack(self, values: ArrayLike, dtype: str = "<f8") -> list[int]:
        """Append an array to the block of bytes, and return its [offset, length]."""
        array = np.asarray(values).astype(dtype, copy=False)
        start = len(self._data)
        self._data += array.tobytes() + bytes(-array.nbytes % 8)
        return [start, array.size]
