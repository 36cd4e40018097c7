"""A challenge as its author declares it, and how an answer earns its steps."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from mlcourse_lib.checks.cases import SEALED_ROWS, Check
from mlcourse_lib.checks.causes.tables import TARGET_AS_FEATURE
from mlcourse_lib.checks.challenge.metrics import METRICS, Metric
from mlcourse_lib.checks.challenge.predictions import read_predictions, split_estimate
from mlcourse_lib.checks.challenge.trial import Prediction, Trial, same

STEPS = ("baseline", "sound", "careful")
QUARTERS = 4
HONEST_WITHIN = 1.5

NOT_LEARNED = (
    "Your predictions do not come from the argument `train`: they hold up when it is replaced by "
    "a table with nothing to learn. Fit inside the function, on `train`: not on `new`, a file, "
    "or a table of the notebook."
)
OTHER_ROWS = (
    "Your predictions change when the other new rows do. Take every mean, scale, category, "
    "component and cluster from `train`, and only apply it to `new`."
)
HINDSIGHT = (
    "You rely on a column that is only known afterwards. In `new` such a column holds stale "
    "values, as it would in real use. Which columns could you know at the moment of prediction?"
)
FIXED_ESTIMATE = "Your estimate stays the same when `train` changes. Compute it from `train`."
TOO_LOW = (
    "Your estimate is far below your real error. Hold out rows in the way that `new` differs "
    "from `train`, and never score a model on rows that it was fitted to."
)
TOO_HIGH = "Your estimate is far above your real error. Is it in the same measure and units?"
UNSEEDED = "Two calls gave different predictions. Fix each `random_state`, or luck has a say."
CONSTANT = "Nearly all your predictions are the same, so they say nothing about a new row."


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
        """Practise on a split of the training rows or, when grading, face the sealed rows."""
        check.seconds_allowed = self.seconds
        table = _read(check, self.table)
        trials = [self.trial(check, *split) for split in self.practice_splits(table)]
        if self.sealed:
            _ = trials[0].prediction  # A crash is met here first, where it can be shown in full.
            check.hidden(SEALED_ROWS)
            trials = [self.trial(check, table, _read(check, self.sealed))]
        score = float(np.mean([trial.score for trial in trials]))
        claimed = float(np.mean([trial.prediction.estimate or 0 for trial in trials]))
        earned, diagnosis = self._earned(trials[0], score, claimed)
        check.measure(self.table, score=score, **dict(zip(STEPS, self.steps, strict=True)))
        check.note(self._score_note(score, claimed, earned))
        if not self.sealed and not trials[0].is_repeatable:
            check.note(UNSEEDED)
        for step in STEPS[earned:]:
            with check.part(step, 1 / len(STEPS)):
                check.fail(f"The {STEPS[earned]} step is not earned. {diagnosis}".strip())

    def reached(self, score: float) -> int:
        """Count the steps that this score reaches."""
        return sum(self.scale.reaches(score, step) for step in self.steps)

    def practice_splits(self, table: pd.DataFrame) -> list[tuple[pd.DataFrame, pd.DataFrame]]:
        """Split off a quarter of the rows, or of the groups, in the same way for every student."""
        rng = np.random.RandomState(0)

        units = pd.factorize(table[self.groups])[0] if self.groups else np.arange(len(table))
        quarter = rng.permutation(units.max() + 1)[units] % QUARTERS
        return [
            (table[quarter != k], table[quarter == k].sample(frac=1, random_state=rng))
            for k in range(min(self.folds, QUARTERS))
        ]

    def trial(self, check: Check, train: pd.DataFrame, held: pd.DataFrame) -> Trial:
        predict, late = partial(self._predict, check), list(self.afterwards)
        return Trial(predict, self.scale, self.target, train, held, late, check.rng)

    def _predict(
        self, check: Check, train: pd.DataFrame, new: pd.DataFrame, keep_target: bool = False
    ) -> Prediction:
        given = train.drop(columns=self.target) if self.scale.needs == "cluster" else train
        shown = new if keep_target else new.drop(columns=self.target)
        tables = [table.reset_index(drop=True) for table in (given, shown)]
        returned = check(*tables).returned
        values, estimate = split_estimate(returned) if self.estimate else (returned, None)
        values = read_predictions(values, len(new), self.scale.needs, train[self.target])
        return Prediction(values, estimate)

    def _earned(self, trial: Trial, score: float, claimed: float) -> tuple[int, str]:
        """Return the number of steps earned, and the reason that the next one is missed."""
        reached = self.reached(score)
        if reached and self._is_not_learned(trial):
            return 0, NOT_LEARNED
        if trial.depends_on_other_rows():
            return min(reached, 1), OTHER_ROWS
        if reached and self.estimate and (fault := self._estimate_fault(trial, score, claimed)):
            return 1, fault
        if reached == len(STEPS):
            return reached, ""
        return reached, self._diagnose(trial) or self.advice[reached]

    def _is_not_learned(self, trial: Trial) -> bool:
        """Whether the answer still does well when its training table has nothing to learn."""
        if trial.untaught is None:
            return False
        # One kind's rows can still give a rough scale, so clusters must do very well to be suspect.
        suspect = 3 if self.scale.needs == "cluster" else 2
        anyway = self.reached(self.scale.of(trial.truth, trial.untaught.values))
        return anyway >= suspect or same(trial.untaught, trial.prediction)

    def _estimate_fault(self, trial: Trial, score: float, claimed: float) -> str | None:
        """Say what is wrong with the answer's estimate of its own error, if anything."""
        if claimed * HONEST_WITHIN < score:
            return TOO_LOW
        if claimed > score * HONEST_WITHIN:
            return TOO_HIGH
        if trial.untaught and trial.untaught.estimate == trial.prediction.estimate:
            return FIXED_ESTIMATE
        return None

    def _diagnose(self, trial: Trial) -> str | None:
        """Find a known reason for a low score."""
        if trial.uses_target():
            return TARGET_AS_FEATURE
        if trial.uses_hindsight():
            return HINDSIGHT
        if trap := next((words for words, shows in self.traps.items() if shows(trial)), None):
            return trap
        commonest = pd.Series(trial.predicted).value_counts(normalize=True).iloc[0]
        return CONSTANT if commonest > 0.9 else None

    def _score_note(self, score: float, claimed: float, earned: int) -> str:
        show = self.scale.show
        steps = ", ".join(f"{n} {show(step)}" for n, step in zip(STEPS, self.steps, strict=True))
        claim = f" You claimed {show(claimed)}." if self.estimate else ""
        return (
            f"On practice rows your {self.metric} is {show(score)}.{claim} That earns {earned} of "
            f"the {len(STEPS)} steps ({steps})."
        )


def _read(check: Check, name: str) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(check.file(name)))
