"""Gradient boosting: gradient descent on the predictions, with a small tree for each step.

Each tree is fitted to minus the slope of the loss at every training row, and a fraction of it,
the step size `learning_rate`, is added to the prediction f.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import Classifier, Estimator, Regressor
from mlcourse_lib.models.local.tree import DecisionTreeRegressor
from mlcourse_lib.models.neural.losses import softmax, softmax_cross_entropy
from mlcourse_lib.models.validation import Array


@dataclass(eq=False)
class Boosting(Estimator):
    n_estimators: int = 100
    learning_rate: float = 0.1
    max_depth: int | None = 3
    min_samples_leaf: int = 1


class GradientBoostingRegressor(Boosting, Regressor):
    """Starts from the mean, and fits each of `n_estimators` trees to what is still unexplained.

    The residual y - f is minus the slope of (y - f)^2 / 2. Learns `init_`, `estimators_` and
    `train_score_`, the mean squared error after each tree.

    >>> model = GradientBoostingRegressor(3, learning_rate=0.5).fit([[0], [1]], [0, 16])
    >>> [f.tolist() for f in model.staged_predict([[1]])]
    [[12.0], [14.0], [15.0]]
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = self._training_data(X, y)
        f, trees, losses = y.mean(), [], []
        for _ in range(self.n_estimators):
            tree = DecisionTreeRegressor(self.max_depth, min_samples_leaf=self.min_samples_leaf)
            trees.append(tree.fit(X, y - f))
            f = f + self.learning_rate * tree.predict(X)
            losses.append(np.mean((y - f) ** 2))
        self.init_, self.estimators_, self.train_score_ = y.mean(), trees, np.array(losses)
        return self

    def staged_predict(self, X: ArrayLike) -> Iterator[Array]:
        """The predictions after each tree in turn."""
        X, f = self._query(X), self.init_
        for tree in self.estimators_:
            f = f + self.learning_rate * tree.predict(X)
            yield f

    def predict(self, X: ArrayLike) -> Array:
        return deque(self.staged_predict(X), maxlen=1).pop()


class GradientBoostingClassifier(Boosting, Classifier):
    """The same with the logistic loss. Minus its slope is y - p, where y is 1 for the true class.

    Each leaf takes one Newton step. F holds a score for each class, and p is their softmax. Of two
    classes only the second gets trees, which makes p a sigmoid; of more, each gets one in a round.
    Learns `init_`, `estimators_` (by round, then by class) and `train_score_`, the mean loss.

    >>> model = GradientBoostingClassifier().fit([[0], [1], [2]], ["no", "yes", "no"])
    >>> model.predict([[0], [1]]).tolist()
    ['no', 'yes']
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, labels = self._training_data(X, y)
        K, init = len(self.classes_), np.log(np.bincount(labels) / len(X))
        # K classes that all step at once would overshoot, as only differences between scores count.
        moving, share = ([1], 1.0) if K == 2 else (list(range(K)), (K - 1) / K)
        F, rounds, losses = np.tile(init, (len(X), 1)), [], []
        for _ in range(self.n_estimators):
            P, trees = softmax(F), {}
            for k in moving:
                residual, curvature = (labels == k) - P[:, k], P[:, k] * (1 - P[:, k])
                tree = DecisionTreeRegressor(self.max_depth, min_samples_leaf=self.min_samples_leaf)
                leaf = tree.fit(X, residual).apply(X)
                step = share * np.bincount(leaf, residual) / (np.bincount(leaf, curvature) + 1e-12)
                tree.tree_.value, trees[k] = step[:, None], tree
                F[:, k] += self.learning_rate * step[leaf]
            rounds.append(trees)
            losses.append(softmax_cross_entropy(F, labels)[0])
        self.init_, self.estimators_, self.train_score_ = init, rounds, np.array(losses)
        return self

    def staged_predict_proba(self, X: ArrayLike) -> Iterator[Array]:
        """The class probabilities after each round in turn."""
        X = self._query(X)
        F = np.tile(self.init_, (len(X), 1))
        for trees in self.estimators_:
            for k, tree in trees.items():
                F[:, k] += self.learning_rate * tree.predict(X)
            yield softmax(F)

    def staged_predict(self, X: ArrayLike) -> Iterator[Array]:
        return (self.classes_[P.argmax(axis=1)] for P in self.staged_predict_proba(X))

    def predict_proba(self, X: ArrayLike) -> Array:
        return deque(self.staged_predict_proba(X), maxlen=1).pop()
