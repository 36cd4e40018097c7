"""Bagging: fit one model to each of many bootstrap samples, and average what they say."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from mlcourse_lib.models.base import Estimator, clone
from mlcourse_lib.models.local.averaging import Averaging, AveragingClassifier, AveragingRegressor
from mlcourse_lib.models.local.tree import (
    DecisionTree,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
)
from mlcourse_lib.models.selection.metrics import final_model, is_classifier
from mlcourse_lib.models.validation import Array, Seed, require_count


def bootstrap_samples(n: int, count: int, rng: np.random.Generator) -> Array:
    """`count` samples of n row numbers, drawn with replacement. Each has about 63% of them."""
    return rng.integers(n, size=(count, n))


class Ensemble(Averaging):
    """What bagging and forests share. Members see classes as the numbers 0, 1, 2, ..."""

    n_estimators: int
    oob_score: bool
    random_state: Seed
    _tree_type: ClassVar[type[DecisionTree]]
    _score_averages: Callable[..., float]

    def _template(self) -> Any:
        """The unfitted model that each member is a copy of."""
        raise NotImplementedError

    def _learn(self, X: Array, Y: Array) -> None:
        require_count("n_estimators", self.n_estimators)
        rng = np.random.default_rng(self.random_state)
        template, samples = self._template(), bootstrap_samples(len(X), self.n_estimators, rng)
        fit_members = self._fit_trees if type(template) is self._tree_type else self._fit_copies
        members = fit_members(template, X, Y, samples, rng)
        self._Y = Y
        if self.oob_score:
            self._score_out_of_bag(members, samples, X, Y)
        self.estimators_, self.estimators_samples_ = members, samples

    def _fit_copies(
        self, template: Any, X: Array, Y: Array, samples: Array, rng: np.random.Generator
    ) -> list[Any]:
        y = Y.argmax(axis=1) if is_classifier(self) else Y[:, 0]
        members = [clone(template) for _ in samples]
        for member, rows in zip(members, samples, strict=True):
            if hasattr(final_model(member), "random_state"):
                final_model(member).random_state = int(rng.integers(2**32))
            member.fit(X[rows], y[rows])
        return members

    def _fit_trees(
        self, template: Any, X: Array, Y: Array, samples: Array, rng: np.random.Generator
    ) -> list[Any]:
        """The same for trees, which grow faster side by side."""
        members = []
        for tree in template._grow(X, Y, samples, rng):
            member = self._tree_type(**template.get_params())
            member._start_fit(X[:1])
            member._adopt(tree)
            if isinstance(member, AveragingClassifier):
                member.classes_ = np.arange(Y.shape[1])
            members.append(member)
        return members

    def _opinion(self, member: Any, sample: Array, X: Array) -> Array:
        """One member's estimate of Y: its prediction, its class shares, or else its vote."""
        if type(member) is self._tree_type:
            return member._average(X)
        if not is_classifier(self):
            return member.predict(X)[:, None]
        if hasattr(final_model(member), "predict_proba"):
            classes_seen = self._Y[sample].any(axis=0)
            return member.predict_proba(X) @ np.eye(self._Y.shape[1])[classes_seen]
        return np.eye(self._Y.shape[1])[member.predict(X)]

    def _average(self, X: Array) -> Array:
        total = np.zeros((len(X), self._Y.shape[1]))
        for member, rows in zip(self.estimators_, self.estimators_samples_, strict=True):
            total += self._opinion(member, rows, X)
        return total / len(self.estimators_)

    def _score_out_of_bag(self, members: list[Any], samples: Array, X: Array, Y: Array) -> None:
        """Predict each training row with only the members whose sample left it out."""
        total, votes = np.zeros_like(Y), np.zeros(len(X))
        for member, rows in zip(members, samples, strict=True):
            left_out = np.bincount(rows, minlength=len(X)) == 0
            if left_out.any():
                total[left_out] += self._opinion(member, rows, X[left_out])
                votes += left_out
        judged = votes > 0
        if judged.sum() < 2:
            raise ValueError("Too few rows were left out of a sample. Raise n_estimators.")
        averages = np.ma.divide(total, votes[:, None])
        self.oob_score_ = self._score_averages(Y[judged], averages.data[judged])
        if is_classifier(self):
            self.oob_decision_function_ = averages
        else:
            self.oob_prediction_ = averages[:, 0]


@dataclass(eq=False)
class Bagging(Ensemble):
    estimator: Estimator | None = None
    n_estimators: int = 10
    oob_score: bool = False
    random_state: Seed = None

    def _template(self) -> Estimator:
        template = self._tree_type() if self.estimator is None else self.estimator
        predicts = isinstance(template, Estimator) and hasattr(template, "predict")
        if not predicts or is_classifier(template) != is_classifier(self):
            raise ValueError(
                f"estimator must be a model for the same task, such as "
                f"{self._tree_type.__name__}(), not {template!r}."
            )
        return template


class BaggingRegressor(Bagging, AveragingRegressor):
    """The mean of `n_estimators` copies of `estimator` (a full tree, by default).

    Learns `estimators_` and their rows, `estimators_samples_`. With `oob_score=True` it also learns
    `oob_prediction_` and its R^2, `oob_score_`. A row that every sample holds has no out-of-bag
    prediction: it is masked, and the score leaves it out.

    >>> model = BaggingRegressor(random_state=0).fit([[0], [1], [2], [3]], [0, 0, 8, 8])
    >>> len(model.estimators_), model.estimators_samples_.shape
    (10, (10, 4))
    """

    _tree_type = DecisionTreeRegressor


class BaggingClassifier(Bagging, AveragingClassifier):
    """As `BaggingRegressor`, averaging class probabilities, or votes if the members give none.

    Out of bag it learns the class shares `oob_decision_function_` and the accuracy `oob_score_`.
    """

    _tree_type = DecisionTreeClassifier
