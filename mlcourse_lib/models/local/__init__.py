"""Local averages: neighbours, kernels, trees, forests and boosting (lesson 04)."""

from mlcourse_lib.models.local.bagging import (
    BaggingClassifier,
    BaggingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
    bag,
)
from mlcourse_lib.models.local.boosting import GradientBoostingClassifier, GradientBoostingRegressor
from mlcourse_lib.models.local.growing import best_cut, grow_tree
from mlcourse_lib.models.local.importance import oob_permutation_importance, permutation_importance
from mlcourse_lib.models.local.kernel import NadarayaWatson, kernel_weights
from mlcourse_lib.models.local.neighbours import KNeighborsClassifier, KNeighborsRegressor
from mlcourse_lib.models.local.pruning import prune
from mlcourse_lib.models.local.tree import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    export_text,
)

__all__ = [
    "BaggingClassifier",
    "BaggingRegressor",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "KNeighborsClassifier",
    "KNeighborsRegressor",
    "NadarayaWatson",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "bag",
    "best_cut",
    "export_text",
    "grow_tree",
    "kernel_weights",
    "oob_permutation_importance",
    "permutation_importance",
    "prune",
]
