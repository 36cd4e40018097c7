"""Local averages: neighbours, kernels, trees and forests (lesson 04)."""

from mlcourse_lib.models.local.bagging import BaggingClassifier, BaggingRegressor
from mlcourse_lib.models.local.forest import RandomForestClassifier, RandomForestRegressor
from mlcourse_lib.models.local.importance import permutation_importance
from mlcourse_lib.models.local.kernel import NadarayaWatson, kernel_weights
from mlcourse_lib.models.local.neighbours import KNeighborsClassifier, KNeighborsRegressor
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
    "KNeighborsClassifier",
    "KNeighborsRegressor",
    "NadarayaWatson",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "export_text",
    "kernel_weights",
    "permutation_importance",
]
