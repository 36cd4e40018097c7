"""Splits, cross-validation, grid search and pipelines (lesson 03)."""

from mlcourse_lib.models.selection.cross_validation import cross_val_score, learning_curve
from mlcourse_lib.models.selection.metrics import confusion_matrix
from mlcourse_lib.models.selection.pipeline import Pipeline, make_pipeline
from mlcourse_lib.models.selection.search import GridSearchCV
from mlcourse_lib.models.selection.splits import (
    KFold,
    LeaveOneOut,
    StratifiedKFold,
    train_test_split,
)

__all__ = [
    "GridSearchCV",
    "KFold",
    "LeaveOneOut",
    "Pipeline",
    "StratifiedKFold",
    "confusion_matrix",
    "cross_val_score",
    "learning_curve",
    "make_pipeline",
    "train_test_split",
]
