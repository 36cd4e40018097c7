"""Least squares and gradient descent (lesson 01)."""

from mlcourse_lib.models.regression.descent import gradient_descent, minibatch_descent
from mlcourse_lib.models.regression.linear_regression import LinearRegression
from mlcourse_lib.models.regression.objective import add_ones, cost, cost_gradient, curvatures
from mlcourse_lib.models.regression.qr import least_squares
from mlcourse_lib.models.regression.scaling import StandardScaler

__all__ = [
    "LinearRegression",
    "StandardScaler",
    "add_ones",
    "cost",
    "cost_gradient",
    "curvatures",
    "gradient_descent",
    "least_squares",
    "minibatch_descent",
]
