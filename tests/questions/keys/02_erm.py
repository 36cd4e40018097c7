"""Independent answers to the drawn questions of lesson 02."""

from itertools import product

import numpy as np
from scipy import interpolate, optimize, stats
from scipy.special import expit
from sklearn import metrics
from sklearn.linear_model import Lasso, Ridge
from sklearn.metrics.pairwise import polynomial_kernel
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC


def argmin(function, reach=50):
    return optimize.fminbound(function, -reach, reach, xtol=1e-9)


def root(function, low=-50, high=50):
    return optimize.brentq(function, low, high)


def hard_margin(X, y):
    return SVC(kernel="linear", C=1e4, tol=1e-7).fit(np.reshape(X, (len(y), -1)), y)


def best_constant(y, loss):
    power = {"square": 2, "absolute": 1}[loss]
    return argmin(lambda a: np.sum(np.abs(y - a) ** power))


def bayes_risk_from_table(shares, positive):
    return min(
        shares @ np.where(rule, 1 - positive, positive) for rule in product([0, 1], repeat=3)
    )


def mean_hinge_loss(y, scores):
    return metrics.hinge_loss(y, scores)


def probability_of_a_class(w, x, b, label):
    return stats.logistic.cdf(x @ w, -b) if label == 1 else stats.logistic.sf(x @ w, -b)


def probability_after_a_change(before, weight, change):
    return expit(root(lambda s: expit(s) - before) + weight * change)


def point_on_the_boundary(w, b, first):
    return root(lambda second: expit(w @ [first, second] + b) - 0.5)


def mean_logistic_loss(x, y, w, b):
    return metrics.log_loss(y, expit(w * x + b))


def logistic_gradient_step(x, y, w, eta):
    above, below = (metrics.log_loss(y, expit((w + h) * x)) for h in (1e-5, -1e-5))
    return w - eta * (above - below) / 2e-5


def threshold_from_costs(alarm, miss):
    return root(lambda p: alarm * (1 - p) - miss * p, 0, 1)


def geometric_margin(w, x, b, y):
    distance = np.linalg.norm(np.linalg.lstsq(w[None], [-b - x @ w])[0])
    return distance if np.sign(x @ w + b) == y else -distance


def hard_margin_weight(x, y):
    return hard_margin(x, y).coef_[0, 0]


def band_width_from_picture(circles, triangles):
    return 2 / np.linalg.norm(hard_margin([*circles, *triangles], [0] * 4 + [1] * 4).coef_)


def soft_margin_objective(x, y, w, b, lam):
    return metrics.hinge_loss(y, w * x + b) + lam * w * w


def number_of_quadratic_features(d):
    return PolynomialFeatures(2, include_bias=False).fit(np.ones((1, d))).n_output_features_


def value_of_linear_spline(knots, w, x):
    return float(interpolate.BSpline([knots[0], *knots, knots[-1]], w, 1)(x))


def ridge_with_one_feature(x, y, lam):
    return Ridge(alpha=len(x) * lam).fit(x[:, None], y).coef_[0]


def strength_from_prior(n, sigma, prior):
    """With every feature and target equal to 1, find the ridge fit that is the posterior's mode."""
    mode = argmin(lambda w: n * ((1 - w) / sigma) ** 2 + (w / prior) ** 2)
    return root(lambda lam: 2 * (mode - 1) + 2 * lam * mode, 0, 1000)


def lasso_with_one_feature(z, lam):
    return Lasso(alpha=lam / 2).fit([[-1], [1]], [-z, z]).coef_[0]


def best_pinball_constant(y, tau):
    return round(argmin(lambda a: np.maximum(tau * (y - a), (1 - tau) * (a - y)).sum()))


def kernel_prediction(rows, x, alpha):
    return polynomial_kernel([x], rows, degree=2, gamma=1)[0] @ alpha


def dose_for_a_probability(w, b, wanted):
    return root(lambda x: expit(w * x + b) - wanted)


def weight_from_two_probabilities(x, chances):
    return stats.linregress(x, stats.logistic.ppf(chances)).slope


def best_intercept_alone(positives, negatives):
    return argmin(lambda b: -((expit(b) ** positives * expit(-b) ** negatives) ** 0.01), 5)


def boundary_after_removal(x, y, removed):
    svm = hard_margin(np.delete(x, removed), np.delete(y, removed))
    return -svm.intercept_[0] / svm.coef_[0, 0]


def strength_at_a_tie(long, short, low, high):
    return root(lambda lam: low + lam * sum(long**2) - high - lam * sum(short**2))


def weight_from_two_points(negative, positive, j):
    return hard_margin([negative, positive], [-1, 1]).coef_[0, j - 1]


def strength_for_a_weight(n, spread, product, wanted):
    def weight(lam):
        return argmin(lambda w: (spread * w**2 - 2 * product * w) / n + lam * w**2)

    return root(lambda lam: weight(lam) - wanted, 0)


def strength_that_removes_a_feature(x, y):
    def weight(lam):
        return argmin(lambda w: sum((y - w * x) ** 2) / 4 + lam * abs(w))

    return next(lam for lam in range(40) if abs(weight(lam)) < 1e-3)


def coordinate_update(moment, correlation, other, lam):
    first = np.array([-1, -1, 1, 1])
    second = correlation * first + np.sqrt(1 - correlation**2) * np.array([-1, 1, -1, 1])
    return Lasso(alpha=lam / 2).fit(first[:, None], moment * first - other * second).coef_[0]
