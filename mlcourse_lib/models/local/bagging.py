"""Bagging fits a model to each of many bootstrap samples, and averages what they say.

A random forest is bagged trees whose every node may choose from only a few random features.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import Classifier, Estimator, Regressor, clone, r2_score, task_of
from mlcourse_lib.models.local.tree import (
    DecisionTree,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
)
from mlcourse_lib.models.validation import Array, Seed


def bag(
    model: Any, X: Array, y: Array, n_estimators: int, random_state: Seed = None
) -> tuple[list[Any], Array]:
    """Fit a copy of `model` to each bootstrap sample. Returns the copies, and the rows of each."""
    n, rng = len(X), np.random.default_rng(random_state)
    samples = rng.integers(n, size=(n_estimators, n))  # n rows from n, with replacement
    members = [seeded_copy(model, rng).fit(X[rows], y[rows]) for rows in samples]
    return members, samples


def seeded_copy(model: Any, rng: np.random.Generator) -> Any:
    """An unfitted copy of `model` with new random seeds, so that each copy makes its own draws."""
    seeds = [name for name in model.get_params() if name.endswith("random_state")]
    return clone(model).set_params(**{name: int(rng.integers(2**32)) for name in seeds})


def out_of_bag(rows: Array) -> Array:
    """Which of the n training rows a bootstrap sample left out: about 37% of them.

    >>> out_of_bag(np.array([0, 2, 2]))
    array([False,  True, False])
    """
    return np.bincount(rows, minlength=len(rows)) == 0


class Ensemble(Estimator):
    """What bagged regressors and classifiers share. Members see classes as 0, 1, 2, ..."""

    n_estimators: int
    oob_score: bool
    random_state: Seed

    def _bag(self, model: Any, X: Array, y: Array) -> Self:
        members, samples = bag(model, X, y, self.n_estimators, self.random_state)
        self.estimators_, self.estimators_samples_ = members, samples
        if self.oob_score:
            self._score_out_of_bag(X, y)
        return self

    def _average(self, X: ArrayLike) -> Array:
        X = self._query(X)
        total: Any = sum(self._opinion(member, X) for member in self.estimators_)
        return total / len(self.estimators_)

    def _opinion(self, member: Any, X: Array) -> Array:
        """A member's predictions as one column, or its class probabilities, or else its votes."""
        if not isinstance(self, Classifier):
            return member.predict(X)[:, None]
        indicators = np.eye(len(self.classes_))
        if hasattr(member, "predict_proba"):
            return member.predict_proba(X) @ indicators[member.classes_]  # it may lack a class
        return indicators[member.predict(X)]

    def _score_out_of_bag(self, X: Array, y: Array) -> None:
        """Predict each training row with only the members whose sample left it out."""
        total, votes = np.zeros(1), np.zeros((len(X), 1))
        for member, rows in zip(self.estimators_, self.estimators_samples_, strict=True):
            unseen = out_of_bag(rows)[:, None]
            total, votes = total + unseen * self._opinion(member, X), votes + unseen
        average, judged = np.ma.divide(total, votes), votes[:, 0] > 0
        if judged.sum() < 2:
            raise ValueError("Too few rows were left out of a sample. Raise n_estimators.")
        if isinstance(self, Classifier):
            self.oob_decision_function_ = average
            self.oob_score_ = float(np.mean(total[judged].argmax(axis=1) == y[judged]))
        else:
            self.oob_prediction_ = average[:, 0]
            self.oob_score_ = r2_score(y[judged], average.data[judged, 0])


@dataclass(eq=False)
class Bagging(Ensemble):
    estimator: Any = None
    n_estimators: int = 10
    oob_score: bool = False
    random_state: Seed = None

    def _member(self, default: Estimator) -> Any:
        if self.estimator is not None and task_of(self.estimator) != task_of(default):
            raise ValueError(
                f"estimator must be a model for the same task, such as "
                f"{type(default).__name__}(), not {self.estimator!r}."
            )
        return default if self.estimator is None else self.estimator


class BaggingRegressor(Bagging, Regressor):
    """The mean of `n_estimators` copies of `estimator` (a full tree, by default).

    Learns `estimators_` and their rows, `estimators_samples_`. With `oob_score=True` it also learns
    `oob_prediction_` and its R^2, `oob_score_`. A row that every sample holds has no out-of-bag
    prediction: it is masked, and the score leaves it out.

    >>> model = BaggingRegressor(random_state=0).fit([[0], [1], [2], [3]], [0, 0, 8, 8])
    >>> len(model.estimators_), model.estimators_samples_.shape
    (10, (10, 4))
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = self._training_data(X, y)
        return self._bag(self._member(default=DecisionTreeRegressor()), X, y)

    def predict(self, X: ArrayLike) -> Array:
        return self._average(X)[:, 0]


class BaggingClassifier(Bagging, Classifier):
    """As `BaggingRegressor`, averaging class probabilities, or votes if the members give none.

    Out of bag it learns the class shares `oob_decision_function_` and the accuracy `oob_score_`.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, labels = self._training_data(X, y)
        return self._bag(self._member(default=DecisionTreeClassifier()), X, labels)

    def predict_proba(self, X: ArrayLike) -> Array:
        return self._average(X)


@dataclass(eq=False)
class RandomForest(Ensemble):
    n_estimators: int = 100
    max_features: float | str | None = 1.0
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    lam: float = 0.0
    oob_score: bool = False
    random_state: Seed = None

    def _tree(self, kind: type[DecisionTree]) -> DecisionTree:
        """A tree that may try only `max_features` features at each node."""
        limits = self.max_depth, self.min_samples_split, self.min_samples_leaf
        return kind(*limits, max_features=self.max_features, lam=self.lam)

    @property
    def feature_importances_(self) -> Array:
        self._require_fitted()
        shares = np.sum([tree.feature_importances_ for tree in self.estimators_], axis=0)
        return shares / (shares.sum() or 1)


class RandomForestRegressor(RandomForest, Regressor):
    """The mean of `n_estimators` regression trees, each grown on its own bootstrap sample.

    A node tries `max_features` features: a count, a share, "sqrt" or "log2". As in scikit-learn the
    default is all of them, which is plain bagging; 1/3 is the classic choice. The other settings
    and the learned values are those of `DecisionTreeRegressor` and `BaggingRegressor`.

    >>> X = np.arange(40).reshape(-1, 1)
    >>> model = RandomForestRegressor(oob_score=True, random_state=0).fit(X, X[:, 0])
    >>> model.oob_score_ > 0.99
    True
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = self._training_data(X, y)
        return self._bag(self._tree(DecisionTreeRegressor), X, y)

    def predict(self, X: ArrayLike) -> Array:
        X = self._query(X)
        total: Any = sum(tree.predict(X) for tree in self.estimators_)
        return total / len(self.estimators_)


@dataclass(eq=False)
class RandomForestClassifier(RandomForest, Classifier):
    """As `RandomForestRegressor`, averaging class shares. A node tries sqrt(d) features."""

    max_features: float | str | None = "sqrt"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, labels = self._training_data(X, y)
        return self._bag(self._tree(DecisionTreeClassifier), X, labels)

    def predict_proba(self, X: ArrayLike) -> Array:
        return self._average(X)
