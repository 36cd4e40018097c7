"""The counts that the class report shows."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from mlcourse_lib.checks import State
from mlcourse_lib.grading.record.standings import Standing

BANDS = 10


@dataclass
class ExerciseTally:
    name: str
    points: float
    states: Counter[str] = field(default_factory=Counter)

    def share(self, state: str) -> float:
        return self.states[state] / self.states.total()


@dataclass(frozen=True)
class CommonMistake:
    exercise: str
    diagnosis: str
    section: str
    students: list[Standing]


def score_bands(points: list[float], maximum: float) -> list[int]:
    """How many scored in each tenth of the maximum. The last band includes full marks."""
    bands = Counter(min(int(BANDS * p / (maximum or 1) + 1e-9), BANDS - 1) for p in points)
    return [bands[band] for band in range(BANDS)]


def exercise_tallies(students: list[Standing]) -> list[ExerciseTally]:
    tallies: dict[str, ExerciseTally] = {}
    for standing in students:
        for result in standing.outcome.exercises if standing.outcome else []:
            tally = ExerciseTally(result.exercise, result.max_points)
            tallies.setdefault(result.cell, tally).states[result.state] += 1
    return list(tallies.values())


def common_mistakes(students: list[Standing]) -> list[CommonMistake]:
    """Each diagnosis with the students who got it, the most frequent first."""
    made = defaultdict(list)
    for standing in students:
        for result in standing.outcome.exercises if standing.outcome else []:
            if result.state == State.WRONG:
                made[result.exercise, result.diagnosis, result.section].append(standing)
    mistakes = [CommonMistake(*mistake, who) for mistake, who in made.items()]
    return sorted(mistakes, key=lambda mistake: -len(mistake.students))


def sections_to_revisit(mistakes: list[CommonMistake]) -> list[tuple[str, int]]:
    """Lesson sections, by how many students made a mistake that the section explains."""
    pairs = ((m.section, s.student) for m in mistakes if m.section for s in m.students)
    return Counter(section for section, _ in dict.fromkeys(pairs)).most_common()
