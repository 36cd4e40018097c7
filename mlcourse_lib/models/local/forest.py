"""Random forests: bagged trees whose every node may choose from only a few random features."""

from dataclasses import dataclass

import numpy as np

from mlcourse_lib.models.local.averaging import AveragingClassifier, AveragingRegressor
from mlcourse_lib.models.local.bagging import Ensemble
from mlcourse_lib.models.local.tree import (
    DecisionTree,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
)
from mlcourse_lib.models.validation import Array, Seed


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

    def _template(self) -> DecisionTree:
        return self._tree_type(
            max_depth=self.max_depth,
            min_samples_split=self.min_samples_split,
            min_samples_leaf=self.min_samples_leaf,
            max_features=self.max_features,
            lam=self.lam,
        )

    def _learn(self, X: Array, Y: Array) -> None:
        super()._learn(X, Y)
        shares = np.sum([tree.feature_importances_ for tree in self.estimators_], axis=0)
        self.feature_importances_ = shares / (shares.sum() or 1)


class RandomForestRegressor(RandomForest, AveragingRegressor):
    """The mean of `n_estimators` regression trees, each grown on its own bootstrap sample.

    A node tries `max_features` features: a count, a share, "sqrt" or "log2". As in scikit-learn the
    default is all of them, which is plain bagging; 1/3 is the classic choice. The other settings
    and the learned values are those of `DecisionTreeRegressor` and `BaggingRegressor`.

    >>> X = np.arange(40).reshape(-1, 1)
    >>> model = RandomForestRegressor(oob_score=True, random_state=0).fit(X, X[:, 0])
    >>> model.oob_score_ > 0.99
    True
    """

    _tree_type = DecisionTreeRegressor


@dataclass(eq=False)
class RandomForestClassifier(RandomForest, AveragingClassifier):
    """As `RandomForestRegressor`, averaging class shares. A node tries sqrt(d) features."""

    max_features: float | str | None = "sqrt"

    _tree_type = DecisionTreeClassifier
