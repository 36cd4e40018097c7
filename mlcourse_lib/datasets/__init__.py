"""Real data, bundled with its credits, and `synthetic` generators. See docs/data.md."""

from . import synthetic
from .credits import CREDITS
from .dataset import Dataset
from .media import load_photo
from .tables import (
    load_ames,
    load_diabetes,
    load_digits,
    load_engel,
    load_faithful,
    load_mnist,
    load_motorcycle,
    load_nile,
    load_penguins,
    load_spam,
    load_tumours,
)

__all__ = [
    "CREDITS",
    "Dataset",
    "load_ames",
    "load_diabetes",
    "load_digits",
    "load_engel",
    "load_faithful",
    "load_mnist",
    "load_motorcycle",
    "load_nile",
    "load_penguins",
    "load_photo",
    "load_spam",
    "load_tumours",
    "synthetic",
]
