"""A project that offers several challenges, of which each student solves one."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from mlcourse_lib.checks.cases import Check
from mlcourse_lib.checks.challenge.task import Challenge


def solves(table: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Say which table an answer is for. Called with no arguments, the answer then names it."""

    def mark(answer: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(answer)
        def marked(train: Any = None, new: Any = None) -> Any:
            return table if train is None else answer(train, new)

        return marked

    return mark


def score_chosen(check: Check, *offered: Challenge) -> None:
    """Ask the answer which table it solves, and score it on that challenge."""
    chosen = check(hint="Keep the line `@solves(...)` above the function.").returned
    for challenge in offered:
        if isinstance(chosen, str) and chosen.casefold().removesuffix(".csv") + ".csv" == (
            challenge.table.casefold()
        ):
            return challenge.score(check)
    tables = " or ".join(f'`@solves("{challenge.table}")`' for challenge in offered)
    check.fail(f"Say which table you chose: write {tables} above the function.")
