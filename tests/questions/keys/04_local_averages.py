"""The answers to the drawn questions on local averages, from scikit-learn, scipy or brute force."""

from functools import cache
from itertools import product

import numpy as np
from scipy.optimize import brentq
from scipy.stats import binom, norm
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.metrics import mean_squared_error
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

FOUR_INPUTS = [[1], [2], [3], [4]]


def column(values):
    return np.reshape(values, (-1, 1))


def impurities(is_right, labels):
    """The Gini impurity before and after a given cut."""
    tree = DecisionTreeClassifier().fit(column(is_right), labels).tree_
    return tree.impurity[0], np.average(tree.impurity[1:], weights=tree.n_node_samples[1:])


def neighbours_mean(x, y, query, k):
    return KNeighborsRegressor(k).fit(column(x), y).predict([[query]])[0]


def neighbours_vote(points, is_circle, query, k):
    return KNeighborsClassifier(k).fit(points, is_circle).predict_proba([query])[0, 1]


def kernel_average(x, y, query, h):
    return np.average(y, weights=norm.pdf(x, query, h))


def neighbourhood_side(n, k, d):
    return brentq(lambda side: n * np.prod([side] * d) - k, 0, 1)


def leaf_prediction(X, y, query, first, second):
    def leaf(rows):
        return column([1 if a <= first else 2 if b <= second else 3 for a, b in rows])

    return DecisionTreeRegressor().fit(leaf(X), y).predict(leaf([query]))[0]


def gain_of_a_cut(x, y, threshold):
    tree = DecisionTreeRegressor().fit(column(x > threshold), y).tree_
    return tree.impurity * tree.n_node_samples @ [1, -1, -1]


def node_impurity(counts):
    labels = np.repeat([0, 1, 2], counts)
    return np.mean(column(labels) != labels)


def impurity_after_a_cut(left, right):
    counts = [*left, *right]
    return impurities(np.repeat([0, 0, 1, 1], counts), np.repeat([0, 1, 0, 1], counts))[1]


def pruned_size(leaves, losses, lam):
    """Prune the weakest link for as long as it saves less loss per leaf than the penalty."""
    last = len(leaves) - 1
    while last and losses[last - 1] - losses[last] < lam * (leaves[last] - leaves[last - 1]):
        last -= 1
    return leaves[last]


def majority_of_three(errors):
    wrong_votes = np.polynomial.Polynomial([1])
    for error in errors:
        wrong_votes *= np.polynomial.Polynomial([1 - error, error])
    return wrong_votes.coef[2:].sum()


@cache
def trees_without_a_row(n, trees):
    return binom.mean(trees, np.mean([0 not in sample for sample in product(range(n), repeat=n)]))


def out_of_bag_prediction(samples, predictions, row, target):
    unseen = [p for sample, p in zip(samples, predictions, strict=True) if row not in sample]
    return mean_squared_error([target], [sum(unseen) / len(unseen)])


def variance_of_a_forest(variance, trees, rho):
    covariance = np.where(np.eye(trees), variance, rho * variance)
    weights = np.full(trees, 1 / trees)
    return weights @ covariance @ weights


def importance_from_one_shuffle(slope, first, second, y, shuffled):
    before, after = (mean_squared_error(y, slope * x + second) for x in (first, shuffled))
    return after - before


def boosted_prediction(start, eta, thresholds, lefts, rights, x):
    for threshold, left, right in zip(thresholds, lefts, rights, strict=True):
        stump = DecisionTreeRegressor().fit([[threshold - 1], [threshold + 1]], [left, right])
        start += eta * stump.predict([[x]])[0]
    return start


def residual_after_a_round(y, eta, row):
    sides = np.array(FOUR_INPUTS) > 2.5
    model = GradientBoostingRegressor(n_estimators=1, learning_rate=eta).fit(sides, y)
    return (y - model.predict(sides))[row - 1]


def residual_after_many_rounds(y, eta, rounds):
    model = GradientBoostingRegressor(n_estimators=rounds, learning_rate=eta)
    return model.fit([[0], [1]], y).predict([[1]])[0]


def left_out_neighbour(inputs, targets):
    others = NearestNeighbors(n_neighbors=1).fit(column(inputs)).kneighbors()[1]
    return mean_squared_error(targets, targets[others[:, 0]])


def nearest_after_standardising(flats, flat, spreads):
    search = NearestNeighbors(n_neighbors=1, metric="seuclidean", metric_params={"V": spreads**2.0})
    return search.fit(flats).kneighbors([flat])[0][0, 0]


def kernel_class_probability(away, labels, bandwidth):
    model = KNeighborsClassifier(3, weights=lambda distances: norm.pdf(distances, 0, bandwidth))
    return model.fit(column(away), labels).predict_proba([[0]])[0, 1]


def best_stump_prediction(targets, place):
    return DecisionTreeRegressor(max_depth=1).fit(FOUR_INPUTS, targets).predict([[place]])[0]


def impurity_decrease(classes, cut):
    before, after = impurities(np.arange(1, len(classes) + 1) > cut + 0.5, classes)
    return before - after


def penalty_that_prunes(leaf_errors, merged, rows):
    return brentq(lambda lam: np.sum(leaf_errors / rows + lam) - (merged / rows + lam), 0, 1000)
