"""Figures for lesson 10."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from mlcourse_lib.plots.style import INK, MODEL, MUTED, TRAIN, VALIDATION


def visible(text: str) -> str:
    return text.replace(" ", "␣")


def followers(ax: Axes, context: str, counts: Mapping[str, int]) -> None:
    """The shares of the six characters that most often follow `context`."""
    total = sum(counts.values())
    common = sorted(counts, key=lambda character: -counts[character])[:6]
    ax.bar([visible(c) for c in common], [counts[c] / total for c in common], color=TRAIN)
    ax.set(title=f"After “{visible(context)}” ({total:,} times)", xlabel="next character")
    ax.set(xlim=(-0.6, 5.6), ylim=(0, 1))


def counting_losses(ax: Axes, train: Sequence[float], validation: Sequence[float]) -> None:
    """Both losses, for contexts of 0, 1, 2, ... characters."""
    ax.plot(train, "o-", color=TRAIN, label="training text")
    ax.plot(validation, "s-", color=VALIDATION, label="validation text")
    ax.set(xlabel="characters of context, k", ylabel="loss (nats per character)", ylim=(0, None))
    ax.legend()


def embedding(ax: Axes, E: np.ndarray, characters: str) -> None:
    """Each character at its two coordinates: vowels, other letters and marks in three colours."""
    for character, (x, y) in zip(characters, E, strict=True):
        colour = MODEL if character in "aeiou" else TRAIN if character.isalpha() else INK
        size = 14 if character.isalpha() else 22
        ax.text(x, y, visible(character), color=colour, size=size, ha="center", va="center")
    ax.update_datalim(E)
    ax.margins(0.08)
    ax.autoscale()
    ax.set_title("Vowels in orange, consonants in blue, punctuation in black")
    ax.set(xlabel="first coordinate", ylabel="second coordinate")


def baseline(ax: Axes, loss: float, label: str) -> None:
    """A level to beat, on a plot of losses. Call it last: it also draws the legend."""
    ax.axhline(loss, color=MUTED, linestyle="--", label=label)
    ax.set(ylabel="loss (nats per character)", ylim=(0, None))
    ax.legend()
