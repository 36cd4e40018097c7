"""Empirical risk minimisation: losses, feature maps and penalised linear models (lesson 02)."""

from mlcourse_lib.models.erm.features import PolynomialFeatures, SplineTransformer
from mlcourse_lib.models.erm.group_lasso import GroupLasso
from mlcourse_lib.models.erm.lasso import ElasticNet, Lasso, lasso_path
from mlcourse_lib.models.erm.logistic import LogisticRegression
from mlcourse_lib.models.erm.losses import (
    absolute_loss,
    hinge_loss,
    logistic_loss,
    pinball_loss,
    squared_loss,
    zero_one_loss,
)
from mlcourse_lib.models.erm.quantile import QuantileRegressor
from mlcourse_lib.models.erm.ridge import Ridge
from mlcourse_lib.models.erm.svm import LinearSVC

__all__ = [
    "ElasticNet",
    "GroupLasso",
    "Lasso",
    "LinearSVC",
    "LogisticRegression",
    "PolynomialFeatures",
    "QuantileRegressor",
    "Ridge",
    "SplineTransformer",
    "absolute_loss",
    "hinge_loss",
    "lasso_path",
    "logistic_loss",
    "pinball_loss",
    "squared_loss",
    "zero_one_loss",
]
