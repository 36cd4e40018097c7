"""Chooses the questions of each version of an exam or a tutorial sheet.

Questions with the same lesson, topic, difficulty and points form a pool. Every version takes one
question from each of the same pools, so the versions match although their questions differ.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlcourse_lib.errors import CourseError
from mlcourse_lib.questions.bank import BankQuestion

Pool = list[BankQuestion]

POOL_SIZE = 3
VARIANTS = 40
"""The most variants of a question that one exam uses. A picture for each paper would be slow."""
LEAST_FILLED = 0.85


@dataclass(frozen=True)
class Item:
    """One question on one paper."""

    question: BankQuestion
    seed: int


def named(questions: Sequence[BankQuestion], names: Sequence[str]) -> list[BankQuestion]:
    """Find the question that each name means, given as `name` or as `lesson/name`."""
    found = []
    for name in names:
        matches = [question for question in questions if name in (question.name, question.id)]
        if not matches:
            raise CourseError(
                f"These lessons have no question named '{name}'. "
                "`mlcourse exam LESSON --catalogue -o DIR` lists the names."
            )
        if len(matches) > 1:
            raise CourseError(f"'{name}' could be {' or '.join(q.id for q in matches)}. Say which.")
        found += matches
    return list(dict.fromkeys(found))


def pools_of(questions: Sequence[BankQuestion], size: int, rng: np.random.Generator) -> list[Pool]:
    """Group interchangeable questions into pools of at least `size`, where there are so many.

    Kept and public questions never share a pool: students have practised only the public ones.
    """
    alike: dict[tuple[object, ...], Pool] = defaultdict(list)
    for at in rng.permutation(len(questions)):
        q = questions[at]
        topic, difficulty = q.question.topic, q.question.difficulty
        alike[q.lesson, topic, difficulty, q.points, q.is_problem, q.kept].append(q)
    pools = []
    for group in alike.values():
        count = max(1, len(group) // size)
        pools += [group[start::count] for start in range(count)]
    return pools


def minutes_of(pools: Sequence[Pool]) -> float:
    """The time that a paper takes, on average over its versions."""
    return sum(float(np.mean([q.question.minutes for q in pool])) for pool in pools)


def fill(chosen: list[Pool], candidates: list[Pool], minutes: float) -> None:
    """Add pools to `chosen` while the time allows, spreading them over lessons and topics."""
    while fitting := [p for p in candidates if minutes_of([p]) <= minutes - minutes_of(chosen)]:
        time_on = Counter[str]()
        for pool in chosen:  # One long problem does not cover its lesson.
            if pool[0].is_problem == fitting[0][0].is_problem:
                time_on[pool[0].lesson] += round(minutes_of([pool]))
        topics = Counter((pool[0].lesson, pool[0].question.topic) for pool in chosen)
        best = min(
            fitting,
            key=lambda pool: (
                time_on[pool[0].lesson],
                topics[pool[0].lesson, pool[0].question.topic],
                not pool[0].kept,
                len(pool) == 1,
            ),
        )
        chosen.append(best)
        candidates.remove(best)


def assemble(
    questions: Sequence[BankQuestion],
    fixed: Sequence[BankQuestion],
    minutes: float,
    problem_share: float,
    versions: int,
    seed: int,
) -> list[list[Item]]:
    """Choose each version's items. The `fixed` questions are on every version."""
    rng = np.random.default_rng(seed)
    chosen = [[question] for question in fixed]
    if minutes_of(chosen) > minutes:
        raise CourseError(f"The questions that you fixed take {minutes_of(chosen):g} minutes.")
    pools = pools_of([q for q in questions if q not in fixed], min(versions, POOL_SIZE), rng)
    fixed_short = minutes_of([pool for pool in chosen if not pool[0].is_problem])
    with_problems = min(minutes, fixed_short + problem_share * minutes)
    fill(chosen, [pool for pool in pools if pool[0].is_problem], with_problems)
    fill(chosen, [pool for pool in pools if not pool[0].is_problem], minutes)
    if minutes_of(chosen) < LEAST_FILLED * minutes:
        raise CourseError(
            f"These lessons have questions for only {minutes_of(chosen):.0f} minutes. "
            "Name more lessons, or ask for fewer minutes or versions."
        )
    chosen.sort(key=lambda p: (p[0].is_problem, p[0].lesson, p[0].section.positions.start))
    columns = [_deal(pool, versions, rng) for pool in chosen]
    return [list(paper) for paper in zip(*columns, strict=True)]


def _deal(pool: Pool, versions: int, rng: np.random.Generator) -> list[Item]:
    """Deal a pool's questions evenly to the versions, each time with other numbers."""
    first_seed = int(rng.integers(10**6))
    needed = min(VARIANTS, -(-versions // len(pool)))
    seeds = [list(question.variants(needed, first_seed)) for question in pool]
    items = []
    for turn in rng.permutation(versions):
        use, member = divmod(int(turn), len(pool))
        items.append(Item(pool[member], seeds[member][use % len(seeds[member])]))
    return items
