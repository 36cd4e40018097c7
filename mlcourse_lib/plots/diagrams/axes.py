"""Plain axes for a diagram that is a plot, as wide as a `Diagram`."""

from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from mlcourse_lib.plots.diagrams.drawing import INCHES_PER_UNIT, WIDTH


def new_axes(inches_high: float, **settings: Any) -> Axes:
    """Make a figure with one pair of axes, and pass `settings` to their `set`."""
    ax = plt.figure(figsize=(WIDTH * INCHES_PER_UNIT, inches_high)).gca()
    ax.set(**settings)
    return ax
