"""Real data, bundled with its credits, and `synthetic` generators. See docs/data.md."""

from . import synthetic
from .credits import CREDITS
from .dataset import Dataset
from .media import load_photo, load_voices
from .messy import load_departures
from .tables import (
    load_ames,
    load_diabetes,
    load_digits,
    load_engel,
    load_faithful,
    load_groceries,
    load_mnist,
    load_motorcycle,
    load_nile,
    load_penguins,
    load_spam,
    load_tumours,
)
from .text import load_novel
from .words import WordVectors, load_word_vectors

__all__ = [
    "CREDITS",
    "Dataset",
    "WordVectors",
    "load_ames",
    "load_departures",
    "load_diabetes",
    "load_digits",
    "load_engel",
    "load_faithful",
    "load_groceries",
    "load_mnist",
    "load_motorcycle",
    "load_nile",
    "load_novel",
    "load_penguins",
    "load_photo",
    "load_spam",
    "load_tumours",
    "load_voices",
    "load_word_vectors",
    "synthetic",
]
