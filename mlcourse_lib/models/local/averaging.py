"""The idea behind every model here: a prediction is an average of training targets.

The targets form a matrix Y. In regression it has one column, y. In classification it has a column
of zeros and ones for each class, so the average of some rows is each class's share among them.
A model only has to say which rows to average, and it can then do both tasks.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import Classifier, Estimator, Regressor, r2_score
from mlcourse_lib.models.validation import Array, as_labels, as_targets

MAX_CLASSES = 1000


class Averaging(Estimator):
    def _learn(self, X: Array, Y: Array) -> None:
        """Learn from X (n by d) and Y (n by c)."""
        raise NotImplementedError

    def _average(self, X: Array) -> Array:
        """An average of the rows of Y for each row of X."""
        raise NotImplementedError


class AveragingRegressor(Averaging, Regressor):
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = self._start_fit(X)
        self._learn(X, as_targets(y, len(X))[:, None].copy())
        return self

    def predict(self, X: ArrayLike) -> Array:
        return self._average(self._query(X))[:, 0]

    def _score_averages(self, Y: Array, averages: Array) -> float:
        return r2_score(Y[:, 0], averages[:, 0])


class AveragingClassifier(Averaging, Classifier):
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = self._start_fit(X)
        classes, labels = as_labels(y, len(X))
        if len(classes) > MAX_CLASSES:
            raise ValueError(
                f"y has {len(classes):,} different labels, and the limit is {MAX_CLASSES:,}. "
                "If y is a quantity, use a regressor."
            )
        self._learn(X, np.eye(len(classes))[labels])
        self.classes_ = classes
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each class's share, in the order of `classes_`."""
        return self._average(self._query(X))

    def predict(self, X: ArrayLike) -> Array:
        """The class with the largest share. A tie goes to the first in `classes_`."""
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def _score_averages(self, Y: Array, averages: Array) -> float:
        return float(np.mean(Y.argmax(axis=1) == averages.argmax(axis=1)))
