"""What an author declares: a question, and the three kinds of variant that it can ask."""

import math
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Redraw(Exception):
    """The numbers that were drawn do not make a good question."""


def require(condition: object, reason: str = "its `require` is false") -> None:
    """Draw the question's numbers again, unless the condition holds."""
    if not condition:
        raise Redraw(reason)


@dataclass(frozen=True)
class Picture:
    description: str
    """What a reader who cannot see the picture is told."""
    draw: "Callable[[Axes], object]"


@dataclass(frozen=True)
class Variant:
    """One question as a student sees it. All text is markdown, with $maths$."""

    text: str
    _: KW_ONLY
    solution: str
    picture: Picture | None = None

    def validate(self) -> None:
        """Raise `Redraw` if the variant could not be marked fairly."""


@dataclass(frozen=True, kw_only=True)
class Number(Variant):
    """A variant that is answered with one number."""

    answer: float
    mistakes: Mapping[str, float]
    """What to tell the student about each likely mistake, and the number that it gives."""
    decimals: int = 2

    @property
    def tolerance(self) -> float:
        """One unit in the last decimal, so that rounding on the way costs nothing."""
        return 10.0**-self.decimals if self.decimals else 0.0

    @property
    def instruction(self) -> str:
        if self.decimals == 0:
            return "Give a whole number."
        return f"Give {self.decimals} decimal{'s' if self.decimals > 1 else ''}."

    def validate(self) -> None:
        values = [self.answer, *self.mistakes.values()]
        require(all(map(math.isfinite, values)), "the answer or a mistake is not a finite number")
        is_whole = abs(self.answer - round(self.answer)) < 1e-9
        require(self.decimals or is_whole, "the answer is not a whole number")
        apart = all(abs(a - b) > 2 * self.tolerance + 1e-9 for a, b in combinations(values, 2))
        require(apart, "a mistake gives the same number as the answer or as another mistake")


@dataclass(frozen=True, kw_only=True)
class Choice(Variant):
    """A variant that is answered by choosing one option. Every outlet shuffles the options."""

    right: str
    wrong: Mapping[str, str]
    """Each wrong option, and the mistake that leads to it."""

    def shuffled(self, *seed: int) -> list[str]:
        """List all the options, in an order that the seed decides."""
        options = [self.right, *self.wrong]
        np.random.default_rng(seed).shuffle(options)
        return options

    def validate(self) -> None:
        require(self.wrong, "it has no wrong option")
        require(self.right not in self.wrong, "the right option is also among the wrong ones")


@dataclass(frozen=True, kw_only=True)
class Problem(Variant):
    """A longer task, which a person marks."""

    rubric: Mapping[str, float]
    """Each thing that earns points, and how many."""

    def validate(self) -> None:
        require(self.rubric, "it has no rubric")


Drawing = Callable[[np.random.Generator], Variant]


@dataclass(frozen=True)
class Question:
    """A fixed variant, or a function that draws one. The variable that holds it is its name."""

    ask: Variant | Drawing
    _: KW_ONLY
    topic: str
    section: str
    """The id of the cell that holds the heading of the lesson's section."""
    difficulty: int = 1
    """From 1 to 3. On a paper, a short question is worth this many points."""
    minutes: float = 2


def drawn(
    *, topic: str, section: str, difficulty: int = 1, minutes: float = 2
) -> Callable[[Drawing], Question]:
    """Make a question of a function that takes a numpy random generator and returns a variant."""
    return lambda ask: Question(
        ask, topic=topic, section=section, difficulty=difficulty, minutes=minutes
    )
