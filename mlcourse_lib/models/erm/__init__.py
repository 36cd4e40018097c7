"""Empirical risk minimisation: losses, feature maps and penalised linear models (lesson 02)."""

from mlcourse_lib.models.erm.features import PolynomialFeatures, SplineTransformer
from mlcourse_lib.models.erm.group_lasso import GroupLasso
from mlcourse_lib.models.erm.kernel_ridge import KernelRidge, polynomial_kernel, rbf_kernel
from mlcourse_lib.models.erm.lasso import (
    ElasticNet,
    Lasso,
    coordinate_descent,
    lasso_path,
    soft_threshold,
)
from mlcourse_lib.models.erm.logistic import LogisticRegression, LogisticRisk
from mlcourse_lib.models.erm.losses import (
    absolute_loss,
    hinge_loss,
    logistic_loss,
    pinball_loss,
    squared_loss,
    zero_one_loss,
)
from mlcourse_lib.models.erm.newton import newton
from mlcourse_lib.models.erm.penalised_spline import PenalisedSpline
from mlcourse_lib.models.erm.quantile import QuantileRegressor
from mlcourse_lib.models.erm.ridge import Ridge
from mlcourse_lib.models.erm.svm import LinearSVC, RoundedHingeRisk, minimise_hinge

__all__ = [
    "ElasticNet",
    "GroupLasso",
    "KernelRidge",
    "Lasso",
    "LinearSVC",
    "LogisticRegression",
    "LogisticRisk",
    "PenalisedSpline",
    "PolynomialFeatures",
    "QuantileRegressor",
    "Ridge",
    "RoundedHingeRisk",
    "SplineTransformer",
    "absolute_loss",
    "coordinate_descent",
    "hinge_loss",
    "lasso_path",
    "logistic_loss",
    "minimise_hinge",
    "newton",
    "pinball_loss",
    "polynomial_kernel",
    "rbf_kernel",
    "soft_threshold",
    "squared_loss",
    "zero_one_loss",
]
