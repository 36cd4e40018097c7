from functools import cache

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor
from sklearn.neighbors import NearestNeighbors

from mlcourse_lib import models
from mlcourse_lib.demos.lesson_code import lesson_functions
from tests.notebooks.rerun import reruns, run

LESSON = "04_local_averages"


def test_middling_neighbourhoods_win_on_all_the_readings():
    twenty_ahead = 0
    for r in reruns(LESSON, "knn_fits kernel_code"):
        knns = {k: models.KNeighborsRegressor(k) for k in (1, 3, 10, 20, 60)}
        cv = {k: r.cv_rmse(knn, r.crash.X, r.crash.y) for k, knn in knns.items()}
        assert cv[10] < min(cv[3], cv[20]) and max(cv[3], cv[20]) + 4 < min(cv[1], cv[60])
        twenty_ahead += cv[20] < cv[3]
        narrow, middling, wide = (row[1] for row in r.rows[1:])
        assert middling < min(narrow, wide)
    assert twenty_ahead >= 8


def test_noise_ruins_neighbours_spares_a_small_tree_and_dents_big_ones():
    losses = []
    for r in reruns(LESSON, "knn_fits units noise"):
        small, full = run(LESSON, "rules", names=vars(r)).rows[-2:]
        forest = run(LESSON, "forest_noise", names=vars(r)).rows
        assert r.rows[0][1] > 90 and r.rows[3][1] < 72 and r.rows[4][1] < 62
        losses.append([small[1] - small[2], full[0] - full[1], forest[0][0] - forest[1][1]])
    small, full, forest = np.mean(losses, axis=0)
    assert small < 1 < full < 8 and forest > 8


def test_standardising_helps_the_neighbours():
    for r in reruns(LESSON, "knn_fits units"):
        assert r.rows[1][0] > r.rows[0][0] + 8


@pytest.mark.parametrize(("d", "low", "high"), [(2, 7, 30), (16, 800, 1000)])
def test_a_kd_tree_finds_the_nearest_row_and_saves_work_only_in_few_dimensions(d, low, high):
    lesson, counts = lesson_functions(LESSON), []
    for seed in range(10):
        query, *rows = np.random.default_rng(seed).random((1001, d))
        distance, measured = lesson["kd_search"](lesson["kd_tree"](np.array(rows)), query)
        assert distance == pytest.approx(
            NearestNeighbors().fit(rows).kneighbors([query], 1)[0].item()
        )
        counts.append(len(measured))
    assert low <= np.mean(counts) <= high


def test_the_edit_distance_is_the_fewest_edits():
    def one_edit(word):
        cuts = [(word[:i], word[i:]) for i in range(len(word) + 1)]
        return {x + new + y[drop:] for x, y in cuts for new in ("", "a", "b") for drop in (0, 1)}

    table, reached = lesson_functions(LESSON)["edit_table"], {"abba": 0}
    for edits in range(1, 4):
        reached = {new: edits for word in reached for new in one_edit(word)} | reached
    assert {word: table("abba", word)[-1][-1] for word in reached} == reached
    assert table("kitten", "sitting")[-1][-1] == 3


def test_larger_leaves_cure_a_forest_that_overfits():
    for r in reruns(LESSON, "knn_fits overfit"):
        deep, shallow = (float(title.split()[-1]) for title in r.fits)
        assert shallow < deep


@cache
def houses():
    cells = "knn_fits prune bag_by_hand bag_oob max_features permute boost_houses test_scores"
    return reruns(LESSON, cells, setup="opening knn_fits units noise")


@pytest.mark.slow
def test_pruning_costs_little_and_bagging_beats_it():
    for r in houses():
        assert r.leaves[r.best] < r.leaves[0] / 5 and r.held_out[r.best] < r.held_out[0] + 1
        assert r.rmse(r.bagged.oob_prediction_, r.price) < r.held_out[r.best] - 3


@pytest.mark.slow
def test_four_features_beat_twelve_on_average_and_one_loses():
    together = [[r.rmse(f.oob_prediction_, r.price) for f in r.forests.values()] for r in houses()]
    alone = [[r.one_tree_rmse(f) for f in r.forests.values()] for r in houses()]
    twelve, four, one = np.mean(together, axis=0)
    assert 0.5 < twelve - four < 1.5 and one > twelve
    assert (np.diff(np.mean(alone, axis=0)) > 0).all()


@pytest.mark.slow
def test_a_random_column_fools_only_the_training_rows():
    found = [[result.importances_mean for result in r.results.values()] for r in houses()]
    training, out_of_bag = np.transpose(found, (1, 0, 2))
    assert (training[:, -1] > 0).all()
    assert abs(out_of_bag[:, -1].mean()) < training[:, -1].mean() / 2
    for r, importances in zip(houses(), out_of_bag, strict=True):
        assert {r.names[j] for j in importances.argsort()[-4:]} >= {"quality", "area"}


@pytest.mark.slow
def test_the_order_by_typical_miss_holds_and_the_order_by_rmse_does_not():
    mae = np.array([[size.mean() for size in r.miss.values()] for r in houses()])
    line, tree, bagging, forest, boosting = mae.T
    assert (tree > line - 0.5).all() and (np.maximum(bagging, forest) < line - 3).all()
    assert np.sum(boosting < forest) >= 8 and np.mean(forest - boosting) < 1
    wins = [np.mean(r.miss["boosting"] ** 2) < np.mean(r.miss["forest"] ** 2) for r in houses()]
    assert 0 < sum(wins) < len(wins)


@pytest.mark.slow
def test_a_forest_beats_one_tree_on_distinct_emails():
    for seed, r in enumerate(houses(), start=1):
        gap, bar = run(LESSON, "spam_scores", seed, vars(r)).rows[-1]
        assert gap > 2 * bar


def test_the_worked_local_averages():
    X, y = [[1], [2], [4], [7], [9]], [10, 20, 60, 40, 30]
    methods = models.KNeighborsRegressor(1), models.KNeighborsRegressor(3), models.NadarayaWatson(2)
    assert [method.fit(X, y).predict([[5]]).round().item() for method in methods] == [60, 40, 43]


def test_the_worked_pruning_and_boosting():
    X, y = [[1], [2], [3], [4]], [5, 7, 20, 24]
    pruned = [models.DecisionTreeRegressor(lam=lam).fit(X, y).predict(X).tolist() for lam in (1, 5)]
    assert pruned == [[6, 6, 20, 24], [6, 6, 22, 22]]
    boosted = models.GradientBoostingRegressor(2, 0.5, max_depth=1).fit(X, y)
    assert [f.tolist() for f in boosted.staged_predict(X)] == [[10, 10, 18, 18], [8, 8, 20, 20]]
    assert boosted.train_score_.tolist() == [18.5, 6.5]


def test_another_loss_changes_the_start_and_the_leaves_of_boosting():
    X, one_stump = [[0]] * 4 + [[1]] * 3, {"n_estimators": 1, "learning_rate": 1, "max_depth": 1}
    y = 10 + np.array([-9, -5, -1, 0, 2, 3, 40])
    absolute = GradientBoostingRegressor(loss="absolute_error", **one_stump).fit(X, y)
    assert absolute.predict([[1]]).item() == np.median(y) + 3

    labels, p = [0, 0, 0, 1, 0, 1, 1], 3 / 7
    logit = np.log(p / (1 - p)) + (2 - 3 * p) / (3 * p * (1 - p))
    for kind in (models.GradientBoostingClassifier, GradientBoostingClassifier):
        no, yes = kind(**one_stump).fit(X, labels).predict_proba([[1]])[0]
        assert np.log(yes / no) == pytest.approx(logit)


def test_boosting_overfits_in_the_end():
    crash, rises = run(LESSON, "opening").crash, []
    for seed in range(10):
        X, X_new, y, y_new = models.train_test_split(crash.X, crash.y, random_state=seed)
        model = models.GradientBoostingRegressor(200, 0.3, max_depth=2).fit(X, y)
        errors = [np.mean((f - y_new) ** 2) for f in model.staged_predict(X_new)]
        assert (np.diff(model.train_score_) <= 1e-9).all()
        rises.append(errors[-1] / min(errors))
    assert min(rises) > 1.05
