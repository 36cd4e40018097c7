"""Live demos: one module for each lesson, all built on `LiveFigure`."""

from mlcourse_lib.demos.live.figure import LiveFigure
from mlcourse_lib.demos.live.pointer import Pointer

__all__ = ["LiveFigure", "Pointer"]
