"""Finds the course's demos, so that no list of them is kept."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable

from mlcourse_lib import demos
from mlcourse_lib.demos import LiveFigure


def find_demos() -> dict[str, Callable[[], LiveFigure]]:
    """Each public function of a lesson's module that returns a LiveFigure, as `topic.name`."""
    found: dict[str, Callable[[], LiveFigure]] = {}
    for topic in pkgutil.iter_modules(demos.__path__):
        module = importlib.import_module(f"{demos.__name__}.{topic.name}")
        for name, function in inspect.getmembers(module, inspect.isfunction):
            returns = function.__annotations__.get("return")
            if returns in (LiveFigure, "LiveFigure") and not name.startswith("_"):
                found[f"{topic.name}.{name}"] = function
    return found
