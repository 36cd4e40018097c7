"""Independent answers to the drawn questions of lesson 08."""

from functools import cache
from itertools import count, product

import numpy as np
from scipy import optimize, special, stats
from scipy.spatial import KDTree
from sklearn.linear_model import SGDRegressor
from sklearn.metrics import mean_squared_error
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import KernelDensity, NearestNeighbors


def cost(y, cuts, lam):
    segments = np.split(y, cuts)
    fitted = [segment.mean() for segment in segments for _ in segment]
    return mean_squared_error(y, fitted) + lam * len(segments)


def density_at_a_point(x, h, query):
    return np.exp(KernelDensity(bandwidth=h).fit(x[:, None]).score([[query]]))


def probability_from_boxes(x, width, limit):
    return stats.uniform.cdf(limit, x - width / 2, width).mean()


def outlier_score(x, k, i):
    return NearestNeighbors(n_neighbors=k).fit(x[:, None]).kneighbors()[0][i, -1]


@cache
def outliers_hide_each_other(n, copies, reading):
    X = np.append(np.linspace(10, 30, n), [reading] * copies)[:, None]
    scores = KDTree(X).query(X, 20)[0]
    return next(k for k in count(1) if scores[n:, k].min() > scores[:n, k].max())


def cost_of_segments(y, cut, lam):
    return cost(y, [cut], lam)


def step_of_dynamic_programming(y, lam):
    return min(cost(y, np.flatnonzero(cuts) + 1, lam) for cuts in product([0, 1], repeat=3))


def lift_of_a_rule(n, tea, milk, both):
    counts = [[both, tea - both], [milk - both, n - tea - milk + both]]
    return both / stats.contingency.expected_freq(counts)[0, 0]


def naive_bayes(prior, p):
    X = np.vstack([np.arange(10)[:, None] < np.rint(10 * row) for row in p])
    model = BernoulliNB(alpha=1e-10, class_prior=[prior, 1 - prior]).fit(X, np.repeat([0, 1], 10))
    return model.predict_proba([[1, 0]])[0, 0]


def hedge_weight(losses, k):
    """Hedge's weights minimise the expected total loss minus the entropy divided by eta."""
    best = optimize.minimize(
        lambda w: (w @ losses).sum() - special.entr(w).sum() / np.log(2),
        np.full(3, 1 / 3),
        bounds=[(1e-6, 1)] * 3,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        tol=1e-10,
    )
    return best.x[k]


def q_learning_update(old, reward, following, eta, gamma):
    """The update is one step of gradient descent towards the best discounted return."""
    returns = [np.polyval([value, reward], gamma) for value in following]
    model = SGDRegressor(
        penalty=None, fit_intercept=False, learning_rate="constant", eta0=eta, max_iter=1, tol=None
    )
    return model.fit([[1]], [max(returns)], coef_init=[float(old)]).coef_[0]
