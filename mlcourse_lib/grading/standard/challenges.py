"""Made-up answers to a challenge, kept in tests/answers/challenges/NAME.py."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Function = Callable[..., Any]


@dataclass(frozen=True)
class ChallengeAnswer:
    """An answer that must earn exactly `steps`. If it has a mistake, it must be told `says`."""

    function: Function
    steps: int
    says: str | None = None
    table: str | None = None


def lands(
    steps: int, says: str | None = None, table: str | None = None
) -> Callable[[Function], ChallengeAnswer]:
    """Declare a made-up answer. `table` names its challenge, where there is a choice."""
    return lambda function: ChallengeAnswer(function, steps, says, table)
