"""One look for all figures. Functions draw on the axes that they are given.

A lesson's own figures are in a module of their own, such as `mlcourse_lib.plots.clustering`.
"""

from mlcourse_lib.plots.general import (
    class_colours,
    decision_regions,
    grid_points,
    image_grid,
    scatter_classes,
    tile_images,
)
from mlcourse_lib.plots.style import (
    INK,
    MARKERS,
    MODEL,
    MUTED,
    PALETTE,
    TEST,
    TRAIN,
    TRUTH,
    VALIDATION,
    use_style,
)

__all__ = [
    "INK",
    "MARKERS",
    "MODEL",
    "MUTED",
    "PALETTE",
    "TEST",
    "TRAIN",
    "TRUTH",
    "VALIDATION",
    "class_colours",
    "decision_regions",
    "grid_points",
    "image_grid",
    "scatter_classes",
    "tile_images",
    "use_style",
]
