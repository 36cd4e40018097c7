"""Independent answers to the drawn questions of lesson 01."""

from itertools import product

import numpy as np
from scipy import linalg, optimize, stats
from sklearn import metrics
from sklearn.preprocessing import StandardScaler
from sklearn.utils import gen_batches
from statsmodels.regression.linear_model import OLS


def descend(cost, start, eta, steps=1):
    """Gradient descent with central differences, which are exact for a quadratic cost."""
    w = np.atleast_1d(start).astype(float)
    for _ in range(steps):
        w = w - eta * np.array([cost(w + h) - cost(w - h) for h in np.eye(len(w))]).ravel() / 2
    return w


def rate_limit(cost, best):
    """The learning rate at which a step stops bringing every weight closer to the minimum."""
    return optimize.brentq(
        lambda eta: np.abs(descend(cost, best + 1, eta) - best).max() - 1, 1e-4, 50
    )


def with_ones(x):
    return np.column_stack([np.ones(len(x)), x])


def fit_with(X, rss, fitted):
    """Fit made-up targets that have these fitted values and this residual sum of squares."""
    return OLS(fitted + linalg.null_space(X.T)[:, 0] * np.sqrt(rss), X).fit()


def fit_with_sums(n, features, rss, tss):
    X = with_ones(linalg.helmert(n)[:features].T)
    return fit_with(X, rss, X[:, 1] * np.sqrt(tss - rss))


def cost_of_a_line(x, y, w):
    return metrics.mean_squared_error(y, with_ones(x) @ w) / 2


def mse_from_picture(y, line):
    return metrics.mean_squared_error(y, line)


def two_steps_on_a_parabola(a, centre, start, eta):
    return descend(lambda t: a * (t - centre) ** 2, start, eta, 2)[0]


def one_step_for_a_line(x, y, w, eta, j):
    return descend(lambda v: np.mean((with_ones(x) @ v - y) ** 2) / 2, w, eta)[j]


def largest_learning_rate(a, b):
    return rate_limit(lambda t: a * t[0] ** 2 + b * t[1] ** 2, np.zeros(2))


def behaviour_of_descent(a, start, eta):
    first, third = (descend(lambda t: a * t**2, start, eta, steps)[0] for steps in (1, 3))
    if np.isclose(first, third):
        return "It jumps between the same two values for ever."
    if abs(third) > start:
        return "It moves further and further from 0."
    if first < 0:
        return "It approaches 0 and changes sign at each step."
    return "It approaches 0 and never changes sign."


def standardise_a_new_row(x, new):
    return StandardScaler().fit(x[:, None]).transform([[new]])[0, 0]


def number_of_updates(n, batch, epochs):
    return sum(1 for _ in range(epochs) for _ in gen_batches(n, batch))


def mini_batch_step(x, y, w, eta):
    for rows in gen_batches(4, 2):
        w = descend(lambda v, rows=rows: np.mean((v * x[rows] - y[rows]) ** 2) / 2, w, eta)
    return w[0]


def slope_through_origin(x, y):
    return OLS(y, x).fit().params[0]


def line_through_three_points(x, y):
    return stats.linregress(x, y).slope


def predict_from_sums(gram, right_side, new):
    return linalg.solve(gram, right_side) @ [1, new]


def r_squared_from_predictions(y, predicted):
    return metrics.r2_score(y, predicted)


def noise_variance_estimate(n, features, rss):
    return fit_with_sums(n, features, rss, 2 * rss).scale


def t_statistic_of_slope(slope, variance, spread):
    x = np.array([-1, 0, 1]) * np.sqrt(spread / 2)
    return fit_with(with_ones(x), variance, slope * x).tvalues[1]


def prediction_interval_end(predicted, error, sigma, end):
    targets = [predicted + s * error + t * sigma for s, t in product([-1, 1], repeat=2)]
    lower, upper = np.mean(targets) + np.array([-2, 2]) * np.std(targets)
    return upper if end == "upper" else lower


def error_from_three_parts(truth, sigma, mean, spread):
    pairs = product([truth - sigma, truth + sigma], [mean - spread, mean + spread])
    return np.mean([(target - prediction) ** 2 for target, prediction in pairs])


def variance_of_predictions(predictions):
    return np.mean([(a - b) ** 2 / 2 for a, b in product(predictions, repeat=2)])


def intercept_for_fixed_slope(x, y, slope):
    return optimize.minimize_scalar(lambda b: np.sum((b + slope * x - y) ** 2)).x


def missing_residual(x, known):
    possible = linalg.null_space(with_ones(x).T)
    return possible[3] @ linalg.solve(possible[:2], known)


def weight_of_an_indicator(x, y):
    return stats.linregress(x, y).slope


def step_on_one_row(x, y, w, eta, j):
    return descend(lambda v: (x @ v - y) ** 2 / 2, w, eta)[j - 1]


def rate_limit_from_data(x, y):
    return rate_limit(lambda w: np.mean((w * x - y) ** 2) / 2, OLS(y, x).fit().params)


def cost_after_a_step(a, b, start, eta):
    def cost(point):
        return a * point[0] ** 2 + b * point[1] ** 2

    return cost(descend(cost, start, eta))


def f_statistic_from_sums(n, features, rss, tss):
    return fit_with_sums(n, features, rss, tss).fvalue


def r_squared_from_noise(n, features, sigma, tss):
    freedom = fit_with_sums(n, features, 1, tss).df_resid
    return fit_with_sums(n, features, freedom * sigma**2, tss).rsquared


def slope_error_from_design(x, rss):
    return fit_with(with_ones(x), rss, x).bse[1]
