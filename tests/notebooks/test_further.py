"""The algorithms of lesson 08, taken from the notebook itself, against independent answers."""

from itertools import combinations, pairwise, product

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, DotProduct
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import KernelDensity
from sklearn.semi_supervised import LabelPropagation

from mlcourse_lib import datasets, models
from mlcourse_lib.demos.further import MAZE
from mlcourse_lib.demos.lesson_code import lesson_functions


@pytest.fixture(scope="module")
def lesson():
    return lesson_functions("08_further")


@pytest.fixture
def rng():
    return np.random.default_rng(8)


@pytest.mark.parametrize("h", [0.005, 0.1, 1])
def test_the_density_is_scikit_learns_and_has_area_one(lesson, h):
    x, grid = datasets.load_faithful().column("duration"), np.linspace(-5, 12, 5000)
    oracle = KernelDensity(bandwidth=h).fit(x[:, None]).score_samples(x[:, None] + h)
    assert lesson["log_density"](x, x + h, h) == pytest.approx(oracle)
    logs = lesson["log_density"](x, grid, h)
    assert np.isfinite(logs).all()
    assert np.exp(logs).sum() * (grid[1] - grid[0]) == pytest.approx(1)


@pytest.mark.parametrize("k", [1, 2, 10])
def test_an_outlier_score_is_the_distance_to_the_kth_other_row(lesson, rng, k):
    X = rng.normal(size=(40, 3))
    X[1] = X[0]
    distances = cdist(X, X)
    np.fill_diagonal(distances, np.inf)
    assert lesson["outlier_scores"](X, k) == pytest.approx(np.sort(distances)[:, k - 1])


@pytest.mark.parametrize("lam", [0.001, 0.05, 0.3, 100])
def test_change_points_are_the_best_of_every_way_to_cut(lesson, rng, lam):
    y = 1e9 + rng.normal(size=9) + np.repeat([0, 3, 1], 3)

    def cost(cuts):
        return sum(len(piece) * piece.var() for piece in np.split(y, cuts)) / 9 + lam * len(cuts)

    ways = (list(cuts) for count in range(9) for cuts in combinations(range(1, 9), count))
    assert lesson["change_points"](y, lam) == min(ways, key=cost)


@pytest.mark.parametrize("lam", [1000, 10_000])
def test_the_nile_changes_after_1898_as_cobb_found(lesson, lam):
    nile = datasets.load_nile()
    assert nile.X[lesson["change_points"](nile.y, lam), 0].tolist() == [1899]


@pytest.mark.parametrize("min_support", [0.05, 0.25, 0.5, 1])
def test_apriori_finds_what_counting_every_set_finds(lesson, rng, min_support):
    table = rng.random((40, 7)) < 0.6
    baskets = [set(np.flatnonzero(row)) for row in table]
    sets = (items for size in range(1, 8) for items in combinations(range(7), size))
    supports = {items: sum(set(items) <= basket for basket in baskets) / 40 for items in sets}
    wanted = {items: support for items, support in supports.items() if support >= min_support}
    assert lesson["apriori"](table, min_support) == wanted


def test_rules_worked_by_hand(lesson):
    baskets = np.array([[1, 1], [1, 1], [1, 0], [1, 0], [0, 0]], dtype=bool)
    found = {rule[2:]: rule[:2] for rule in lesson["rules"](lesson["apriori"](baskets, 0.4))}
    assert found == {((0,), 1): pytest.approx((1.25, 0.5)), ((1,), 0): pytest.approx((1.25, 1))}


def test_factorising_a_full_table_shrinks_its_singular_values(lesson, rng):
    R, lam = rng.normal(size=(12, 2)) @ rng.normal(size=(2, 8)) + rng.normal(0, 0.1, (12, 8)), 0.01
    left, values, right = np.linalg.svd(R)
    U, V = lesson["factorise"](R, 2, lam, rounds=100)
    wanted = left[:, :2] * (values[:2] - lam * R.size) @ right[:2]
    np.testing.assert_allclose(U @ V.T, wanted, atol=1e-6)


def test_factorising_with_holes_reaches_a_minimum_and_fills_them(lesson, rng):
    truth, lam = rng.normal(size=(20, 2)) @ rng.normal(size=(2, 15)), 1e-3
    R = np.where(rng.random(truth.shape) < 0.3, np.nan, truth)
    R[0] = np.nan  # a newcomer

    def cost(flat):
        U, V = np.split(flat.reshape(-1, 2), [20])
        return np.nanmean((R - U @ V.T) ** 2) + lam * flat @ flat

    U, V = lesson["factorise"](R, 2, lam, rounds=200)
    assert np.abs(approx_fprime(np.r_[U, V].ravel(), cost)).max() < 1e-5
    assert np.abs(U @ V.T - truth)[1:].mean() < 0.05 * np.abs(truth).mean()
    assert not U[0].any()


def test_naive_bayes_is_scikit_learns(lesson):
    spam = datasets.load_spam()
    X = (spam.X[:, :48] > 0).astype(float)
    got = lesson["class_probabilities"](X[1::2], *lesson["naive_bayes"](X[::2], spam.y[::2]))
    np.testing.assert_allclose(got, BernoulliNB().fit(X[::2], spam.y[::2]).predict_proba(X[1::2]))


@pytest.mark.parametrize("n", [2, 30])
def test_the_posterior_is_a_gaussian_process_and_its_mean_is_ridge(lesson, rng, n):
    X, y, new = rng.normal(size=(n, 4)), rng.normal(size=n), rng.normal(size=(5, 4))
    X -= X.mean(axis=0)  # so that ridge's intercept leaves the weights alone
    sigma, tau = 0.5, 2.0
    mean, S = lesson["posterior"](X, y, sigma, tau)
    kernel = ConstantKernel(tau**2, "fixed") * DotProduct(0, "fixed")
    oracle = GaussianProcessRegressor(kernel, alpha=sigma**2).fit(X, y)
    values, covariance = oracle.predict(new, return_cov=True)
    np.testing.assert_allclose(new @ mean, values)
    np.testing.assert_allclose(new @ S @ new.T, covariance)
    np.testing.assert_allclose(mean, models.Ridge(lam=sigma**2 / (n * tau**2)).fit(X, y).coef_)


def test_hedge_worked_by_hand(lesson):
    weights = lesson["hedge"](np.array([[1.0, 0], [1, 0], [0, 1]]), np.log(2))
    np.testing.assert_allclose(weights, [[1 / 2, 1 / 2], [1 / 3, 2 / 3], [1 / 5, 4 / 5]])


@pytest.mark.parametrize("eta", [0.1, np.sqrt(8 * np.log(2) / 6), 5])
def test_hedge_keeps_its_guarantee_on_every_short_sequence(lesson, eta):
    for rounds in product([(0, 1), (1, 0), (1, 1)], repeat=6):
        losses = np.array(rounds, dtype=float)
        regret = (lesson["hedge"](losses, eta) * losses).sum() - losses.sum(axis=0).min()
        assert regret <= np.log(2) / eta + eta * 6 / 8


def test_propagation_is_scikit_learns(lesson, rng):
    X, known = rng.normal(size=(30, 2)), np.array([4, 9, 20, 21])
    y = np.full(30, -1)
    y[known] = [2, 0, 1, 0]
    oracle = LabelPropagation(gamma=1, tol=1e-10, max_iter=10_000).fit(X, y)
    W = np.exp(-cdist(X, X, "sqeuclidean"))
    F = lesson["propagate"](W, known, np.eye(3)[y[known]], 1000)
    np.testing.assert_allclose(F, oracle.label_distributions_, atol=1e-6)


def test_q_learning_finds_the_discounted_prize_from_every_square(lesson, rng):
    Q = np.zeros((5, 8, 4))
    for _ in range(600):
        lesson["q_episode"](MAZE, Q, 1.0, rng)
    route = [(3, 2), (3, 3), (3, 4), (2, 4), (1, 4), (1, 5), (1, 6), (2, 6), (3, 6)]
    moves_left = {square: 8 - step for step, square in enumerate(route[:-1])}
    moves_left |= {(3, 1): 9, (2, 2): 9, (2, 1): 10, (1, 2): 10}
    for square, moves in moves_left.items():
        assert Q[square].max() == pytest.approx(9 * 0.9 ** (moves - 1), abs=0.01)
    assert lesson["q_episode"](MAZE, Q, 0.0, rng) == route


def test_an_agent_moves_one_square_at_a_time_and_never_into_a_wall(lesson, rng):
    path = lesson["q_episode"](MAZE, np.zeros((5, 8, 4)), 1.0, rng)
    assert all(MAZE[row][column] != "#" for row, column in path)
    assert max(np.abs(np.subtract(a, b)).sum() for a, b in pairwise(path)) == 1
