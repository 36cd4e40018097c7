"""The counts that the class report shows. They follow the gradebook, overrides included."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean, median

from mlcourse_lib.grading.present.outline import Part
from mlcourse_lib.grading.present.results import CellGrade, Level
from mlcourse_lib.grading.record.rubrics import RubricItem

BANDS = 10
CHALLENGE_BANDS = 24
STEPS = ("baseline", "sound", "careful")
VERY_LOW = 0.25
Results = dict[str, dict[str, CellGrade]]
"""By student and cell."""


def score_bands(points: list[float], maximum: float) -> list[int]:
    """Counts the scores in each tenth of the maximum. The last band includes full marks."""
    bands = Counter(max(0, min(int(BANDS * p / (maximum or 1) + 1e-9), BANDS - 1)) for p in points)
    return [bands[band] for band in range(BANDS)]


def part_results(results: Results, part: Part) -> dict[str, CellGrade]:
    """Returns each student's result on one part."""
    return {student: own[part.key] for student, own in results.items() if part.key in own}


def exercise_levels(results: Results, parts: list[Part]) -> list[tuple[str, Counter[Level]]]:
    """Counts, for each checked exercise, the students at each level, such as passed or wrong."""
    return [
        (part.graded.exercise or part.key, Counter(result.level for result in found.values()))
        for part in parts
        if not part.graded.is_manual and (found := part_results(results, part))
    ]


@dataclass(frozen=True)
class CommonMistake:
    """A diagnosis, and the students who got it."""

    exercise: str
    diagnosis: str
    section: str
    students: list[str]


def common_mistakes(results: Results) -> list[CommonMistake]:
    """Lists each diagnosis with the students who got it, the most frequent first."""
    made = defaultdict(list)
    for student, own in results.items():
        for mistake in filter(None, (result.mistake for result in own.values())):
            made[mistake.exercise, mistake.diagnosis, mistake.section].append(student)
    mistakes = [CommonMistake(*mistake, who) for mistake, who in sorted(made.items())]
    return sorted(mistakes, key=lambda mistake: -len(mistake.students))


def sections_to_revisit(mistakes: list[CommonMistake]) -> list[tuple[str, int]]:
    """Ranks lesson sections by how many students made a mistake that the section explains."""
    pairs = ((m.section, student) for m in mistakes if m.section for student in m.students)
    return Counter(section for section, _ in dict.fromkeys(pairs)).most_common()


def low_scores(results: Results) -> dict[str, str]:
    """Returns a remark for each student whose work is blank or scores very low."""
    low = {}
    for student, own in results.items():
        settled = [result.mark for result in own.values() if not result.mark.awaited]
        points, most = sum(m.score for m in settled), sum(m.max_points for m in settled)
        if all(result.level is Level.NOT_ATTEMPTED for result in own.values()):
            low[student] = "Nothing is attempted. It may be the wrong copy of the notebook."
        elif points < VERY_LOW * most:
            low[student] = f"Only {round(points, 2):g} of the {most:g} points decided so far."
    return low


@dataclass(frozen=True)
class MarkerTally:
    """How one marker marked one question."""

    marker: str
    count: int
    mean: float
    shares: list[float | None]
    """For each rubric item, the share of the marks given by items that have it."""

    @classmethod
    def of(cls, marker: str, results: list[CellGrade], items: list[RubricItem]) -> "MarkerTally":
        """Computes one marker's count, mean score, and how often they ticked each item."""
        ticks = [{item.id for item, on in result.items if on} for result in results if result.items]
        shares = [fmean(item.id in own for own in ticks) if ticks else None for item in items]
        return cls(marker, len(results), fmean(result.points for result in results), shares)


@dataclass(frozen=True)
class QuestionTally:
    """How one written question was marked, overall and by each marker."""

    part: Part
    items: list[RubricItem]
    levels: Counter[Level]
    overall: MarkerTally | None
    markers: list[MarkerTally]


def question_tally(results: Results, part: Part, items: list[RubricItem]) -> QuestionTally:
    """Summarises the marks of one written question, for the class and for each marker."""
    found, by_marker = part_results(results, part).values(), defaultdict(list)
    marked = [r for r in found if r.mark.by_hand is not None and not r.mark.awaited]
    for result in marked:
        by_marker[result.mark.marker or "in Formgrader"].append(result)
    return QuestionTally(
        part,
        items,
        Counter(result.level for result in found),
        MarkerTally.of("All", marked, items) if marked else None,
        [MarkerTally.of(marker, own, items) for marker, own in sorted(by_marker.items())],
    )


@dataclass(frozen=True)
class ScoreDistribution:
    """A challenge's scores against its three steps, on an axis where better is to the right."""

    part: Part
    table: str
    is_lower_better: bool
    steps: list[tuple[str, float, float, int]]
    """Each step's name, threshold, place on the axis from 0 to 1, and how many reached it."""
    bands: list[int]
    count: int
    median: float
    best: float


def challenge_spreads(results: Results, part: Part) -> list[ScoreDistribution]:
    """Returns the distribution of a challenge's scores, one for each table on offer."""
    scores = defaultdict(list)
    for result in part_results(results, part).values():
        measures = result.exercise.measures if result.exercise else {}
        if measures.keys() >= {"score", *STEPS} and measures["careful"] != measures["baseline"]:
            steps = tuple(float(measures[step]) for step in STEPS)
            scores[str(measures.get("table", "")), steps].append(float(measures["score"]))
    return [_spread(part, *key, scores[key]) for key in sorted(scores)]


def _spread(
    part: Part, table: str, thresholds: tuple[float, ...], scores: list[float]
) -> ScoreDistribution:
    """Builds the histogram of one table's scores, and counts who reached each step."""
    known = dict(zip(STEPS, thresholds, strict=True))
    span = known["careful"] - known["baseline"]

    def place(score: float) -> float:
        """Maps a score to the axis from 0 to 1. The steps span its middle two thirds."""
        return min(max(1 / 6 + 2 / 3 * (score - known["baseline"]) / span, 0), 1 - 1e-9)

    bands = Counter(int(CHALLENGE_BANDS * place(score) + 1e-10) for score in scores)
    steps = [
        (step, known[step], place(known[step]), sum((s - known[step]) * span >= 0 for s in scores))
        for step in STEPS
    ]
    return ScoreDistribution(
        part,
        table,
        span < 0,
        steps,
        [bands[band] for band in range(CHALLENGE_BANDS)],
        len(scores),
        median(scores),
        min(scores) if span < 0 else max(scores),
    )
