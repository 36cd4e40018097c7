"""A challenge as its author declares it, and how an answer earns its steps."""

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from mlcourse_lib.checks.cases import SEALED_ROWS, Check
from mlcourse_lib.checks.causes.tables import TARGET_AS_FEATURE
from mlcourse_lib.checks.challenge.metrics import METRICS, Metric, best_possible_accuracy
from mlcourse_lib.checks.challenge.practice import (
    Split,
    last_quarter,
    random_quarters,
    standard_error,
)
from mlcourse_lib.checks.challenge.predictions import read_predictions, split_estimate
from mlcourse_lib.checks.challenge.trial import Prediction, Trial, same

STEPS = ("baseline", "sound", "careful")
HONEST_WITHIN = 1.5
THIN_MARGIN = 2  # in standard errors of the practice score

NOT_LEARNED = (
    "Your predictions do not come from the argument `train`: they stay good, or the same, when "
    "`train` has nothing to learn from. Fit inside the function, on `train`: not on `new`, a "
    "file, or a table of the notebook."
)
OTHER_ROWS = (
    "Your predictions change when the other new rows do. Take every mean, scale, category, "
    "component and cluster from `train`, and only apply it to `new`."
)
HINDSIGHT = (
    "You rely on a column that is only known afterwards. In `new` such a column does not hold "
    "the true values, because nobody would have them yet. Which columns could you know at the "
    "moment of prediction?"
)
FIXED_ESTIMATE = "Your estimate stays the same when `train` changes. Compute it from `train`."
TOO_LOW = (
    "Your estimate is far below your real error. Hold out rows in the way that `new` differs "
    "from `train`, and never score a model on rows that it was fitted to."
)
TOO_HIGH = "Your estimate is far above your real error. Is it in the same measure and units?"
UNSEEDED = "Two calls gave different predictions. Set each `random_state` to a fixed number."
CONSTANT = "Nearly all your predictions are the same, so they say nothing about a new row."
TOO_GOOD = "The score on the sealed rows is far better than the top step needs."


@dataclass(frozen=True)
class Challenge:
    """A prediction task on a table, with three scores to reach. See docs/challenges.md."""

    table: str
    _: KW_ONLY
    target: str
    metric: str
    steps: tuple[float, float, float]
    sealed: str | None = None
    groups: str | None = None
    time: str | None = None
    shares: Sequence[float] = ()
    too_good: float | None = None
    afterwards: Sequence[str] = ()
    estimate: bool = False
    folds: int = 1
    seconds: float = 15
    traps: Mapping[str, Callable[[Trial], bool]] = field(default_factory=dict)
    advice: Sequence[str] = ("", "", "")

    @property
    def scale(self) -> Metric:
        return METRICS[self.metric]

    def score(self, check: Check) -> None:
        """Score the answer on practice rows or, when grading, on the sealed rows."""
        check.seconds_allowed = self.seconds
        table = _read(check, self.table)
        trials = self.practice_trials(check, table)
        practice = trials[0]
        if self.sealed:
            practice.look_for_a_crash()  # On practice rows, a crash can be shown in full.
            check.hidden(SEALED_ROWS)
            trials = [self.trial(check, table, _read(check, self.sealed))]
        score, claimed = mean_score(trials), mean_estimate(trials)
        earned, diagnosis = self._earned(trials[0], score, claimed)
        if earned < len(STEPS) and not diagnosis:
            diagnosis = self._diagnose(trials[0], practice) or self.advice[earned]
        if self.sealed:
            self._ask_for_review(check, trials[0], score, earned)
        else:
            check.note(self._score_note(score, claimed, earned))
            for warning in self._warnings(trials, earned):
                check.note(warning)
        check.measure(self.table, score=score, **dict(zip(STEPS, self.steps, strict=True)))
        for step in STEPS[earned:]:
            with check.part(step, 1 / len(STEPS)):
                check.fail(f"The {STEPS[earned]} step is not earned. {diagnosis}".strip())

    def reached(self, score: float) -> int:
        """Count the steps that this score reaches."""
        return sum(self.scale.reaches(score, step) for step in self.steps)

    def is_too_good(self, score: float) -> bool:
        """Whether a score is so far beyond the top step that a person should read the answer."""
        if self.too_good is not None:
            return self.scale.reaches(score, self.too_good)
        share = 1 / 2 if self.scale.is_error else 1 / 10
        return self.scale.error(score) <= share * self.scale.error(self.steps[-1])

    def practice_splits(self, table: pd.DataFrame) -> list[Split]:
        """Split the released table in the way that the sealed rows were split from it."""
        if self.time:
            return [last_quarter(table, self.time)]
        return random_quarters(table, self.groups, self.folds)

    def practice_trials(self, check: Check, table: pd.DataFrame) -> list[Trial]:
        """Make a trial for each practice split. With no labels, the score is an upper bound."""
        if not self.shares:
            return [self.trial(check, *split) for split in self.practice_splits(table)]
        bound = Metric(lambda _, found: best_possible_accuracy(self.shares, found), "cluster", "%")
        return [replace(self.trial(check, table, table.assign(**{self.target: ""})), metric=bound)]

    def close_step(self, trials: Sequence[Trial]) -> str | None:
        """Name the step, if any, that is within the uncertainty of the practice score."""
        if self.shares:
            return None
        score = mean_score(trials)
        gap, step = min((abs(score - s), name) for s, name in zip(self.steps, STEPS, strict=True))
        return step if gap < THIN_MARGIN * standard_error(trials, self.groups, self.time) else None

    def trial(self, check: Check, train: pd.DataFrame, held: pd.DataFrame) -> Trial:
        predict, late = partial(self._predict, check), list(self.afterwards)
        return Trial(predict, self.scale, self.target, train, held, late, check.rng)

    def _predict(
        self, check: Check, train: pd.DataFrame, new: pd.DataFrame, keep_target: bool = False
    ) -> Prediction:
        is_clustering = self.scale.needs == "cluster"
        given = train.drop(columns=self.target, errors="ignore") if is_clustering else train
        shown = new if keep_target else new.drop(columns=self.target)
        tables = [table.reset_index(drop=True) for table in (given, shown)]
        with threadpool_limits(1):  # On tables this small, threads mostly wait for each other.
            returned = check(*tables).returned
        values, estimate = split_estimate(returned) if self.estimate else (returned, None)
        values = read_predictions(values, len(new), self.scale.needs, train.get(self.target))
        return Prediction(values, estimate)

    def _earned(self, trial: Trial, score: float, claimed: float) -> tuple[int, str]:
        """Return the number of steps earned, and the rule that the answer broke, if any."""
        reached = self.reached(score)
        if reached and self._is_not_learned(trial):
            return 0, NOT_LEARNED
        if trial.depends_on_other_rows():
            return min(reached, 1), OTHER_ROWS
        if reached and self.estimate and (fault := self._estimate_fault(trial, score, claimed)):
            return 1, fault
        return reached, ""

    def _is_not_learned(self, trial: Trial) -> bool:
        """Whether the answer still does well when its training table has nothing to learn."""
        if trial.untaught is None:
            return False
        # Shuffled columns still give a rough scale, so clusters must do very well to be suspect.
        suspect = 3 if self.scale.needs == "cluster" else 2
        anyway = self.reached(trial.metric.of(trial.truth, trial.untaught.values))
        return anyway >= suspect or same(trial.untaught, trial.prediction)

    def _estimate_fault(self, trial: Trial, score: float, claimed: float) -> str | None:
        """Say what is wrong with the answer's estimate of its own error, if anything."""
        if not is_honest(claimed, score):
            return TOO_LOW if claimed < score else TOO_HIGH
        if trial.untaught and trial.untaught.estimate == trial.prediction.estimate:
            return FIXED_ESTIMATE
        return None

    def _diagnose(self, trial: Trial, practice: Trial) -> str | None:
        """Find a known reason for a low score."""
        if trial.uses_target():
            return TARGET_AS_FEATURE
        if practice.uses_hindsight():  # It hands over true values, so it never gets sealed rows.
            return HINDSIGHT
        if trap := next((words for words, shows in self.traps.items() if shows(trial)), None):
            return trap
        commonest = pd.Series(trial.predicted).value_counts(normalize=True).iloc[0]
        return CONSTANT if commonest > 0.9 else None

    def _ask_for_review(self, check: Check, trial: Trial, score: float, earned: int) -> None:
        """Leave the mark to a person if the score is too good, or an experiment had no result."""
        if self.is_too_good(score):
            check.review(TOO_GOOD)
        elif earned and trial.crashes:
            check.review(
                f"The function failed when {trial.crashes[0]}, so the check could not confirm "
                "that it follows the rules."
            )

    def _warnings(self, trials: Sequence[Trial], earned: int) -> Iterator[str]:
        """Yield each reason why the grade may differ from the result of practice."""
        if step := self.close_step(trials):
            yield (
                f"The margin is thin: your score is close to the {step} step, so on the sealed "
                "rows it may fall on the other side."
            )
        if not trials[0].is_repeatable and not trials[0].crashes:
            yield UNSEEDED
        if earned and trials[0].crashes:
            yield (
                f"The check also calls your function on changed tables, and it failed when "
                f"{trials[0].crashes[0]}. Make it work in that case too. Otherwise a person has "
                "to read your answer before it gets a mark."
            )

    def _score_note(self, score: float, claimed: float, earned: int) -> str:
        show = self.scale.show
        steps = ", ".join(f"{n} {show(step)}" for n, step in zip(STEPS, self.steps, strict=True))
        count = f"{earned} of the {len(STEPS)} steps ({steps})"
        if self.shares:
            return (
                "The check has no labels, so it can only look at the sizes of your clusters. With "
                f"these sizes your {self.metric} is at most {show(score)}, and it may be far "
                f"lower. That earns at most {count}."
            )
        claim = f" You claimed {show(claimed)}." if self.estimate else ""
        return f"On practice rows your {self.metric} is {show(score)}.{claim} That earns {count}."


def mean_score(trials: Sequence[Trial]) -> float:
    return float(np.mean([trial.score for trial in trials]))


def mean_estimate(trials: Sequence[Trial]) -> float:
    return float(np.mean([trial.prediction.estimate or 0 for trial in trials]))


def is_honest(claimed: float, score: float) -> bool:
    """Whether an answer's estimate of its own error is near enough to the real error."""
    return score / HONEST_WITHIN <= claimed <= score * HONEST_WITHIN


def _read(check: Check, name: str) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(check.file(name)))
