"""Diagrams of the lessons' ideas. Each lesson has a module here, with one function per diagram."""

from mlcourse_lib.plots.diagrams.drawing import Diagram, tint

__all__ = ["Diagram", "tint"]
