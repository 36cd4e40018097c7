"""Lesson 10's transformer after longer training. tools/train_language_model.py rebuilds it."""

from pathlib import Path

import numpy as np

from mlcourse_lib.models.neural.transformer import LanguageModel

WEIGHTS = Path(__file__).with_name("stored.npz")


def stored_language_model() -> LanguageModel:
    """The default network, after 20 passes over the first 600,000 characters of the novel.

    Its tokens are those of `Alphabet(datasets.load_novel())`.
    """
    with np.load(WEIGHTS) as stored:
        arrays = list(stored.values())
    net = LanguageModel(n_tokens=len(arrays[0]))
    for w, values in zip(net.parameters(), arrays, strict=True):
        w.value[:] = values
    return net
