import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import tree as oracle

from mlcourse_lib import datasets, models
from mlcourse_lib.models import DecisionTreeClassifier, DecisionTreeRegressor, export_text


@pytest.mark.parametrize(
    ("load", "name", "settings"),
    [
        (datasets.load_motorcycle, "DecisionTreeRegressor", {}),
        (datasets.load_diabetes, "DecisionTreeRegressor", {"min_samples_leaf": 5}),
        (datasets.load_ames, "DecisionTreeRegressor", {"min_samples_split": 40}),
        (datasets.load_penguins, "DecisionTreeClassifier", {}),
        (datasets.load_tumours, "DecisionTreeClassifier", {"max_depth": 2}),
        (datasets.load_spam, "DecisionTreeClassifier", {"max_depth": 4}),
        (datasets.load_digits, "DecisionTreeClassifier", {"max_depth": 4}),
    ],
)
def test_trees_are_scikit_learns_on_raw_data(load, name, settings):
    data = load()
    ours = getattr(models, name)(**settings).fit(data.X, data.y)
    # scikit-learn picks among equally good cuts at random, so one of its trees must be ours.
    for seed in range(20):
        theirs = getattr(oracle, name)(**settings, random_state=seed).fit(data.X, data.y)
        if np.allclose(ours.predict(data.X), theirs.predict(data.X)):
            break
    np.testing.assert_allclose(ours.predict(data.X), theirs.predict(data.X), atol=1e-9)
    assert (ours.get_depth(), ours.get_n_leaves()) == (theirs.get_depth(), theirs.get_n_leaves())


def test_new_rows_and_importances_are_scikit_learns_where_no_cuts_tie():
    data = datasets.load_ames()
    ours, theirs = (
        kind(min_samples_leaf=40).fit(data.X[::2], data.y[::2])
        for kind in (DecisionTreeRegressor, oracle.DecisionTreeRegressor)
    )
    np.testing.assert_allclose(ours.predict(data.X), theirs.predict(data.X))
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_)


def squared_error(Y):
    return np.sum((Y - Y.mean(axis=0)) ** 2)


@pytest.mark.parametrize("seed", range(8))
def test_every_cut_is_the_best_by_brute_force(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(5, size=(40, 3)), rng.integers(2 + seed % 3, size=40)
    Y, tree = np.eye(4)[y], DecisionTreeClassifier().fit(X, y).tree_
    reaches = {0: np.ones(40, dtype=bool)}
    for node in tree.splits:
        here = reaches[node]
        best = min(
            squared_error(Y[here & (x <= cut)]) + squared_error(Y[here & (x > cut)])
            for x in X.T
            for cut in np.unique(x[here])[:-1]
        )
        left = X[:, tree.feature[node]] <= tree.threshold[node]
        reaches[tree.left[node]], reaches[tree.left[node] + 1] = here & left, here & ~left
        assert squared_error(Y[here & left]) + squared_error(Y[here & ~left]) == pytest.approx(best)


def test_a_tree_thousands_of_levels_deep_grows_predicts_prunes_prints_and_pickles():
    X, y = np.arange(2200)[:, None], np.arange(2200) % 2
    model = pickle.loads(pickle.dumps(DecisionTreeClassifier(lam=1e-9).fit(X, y)))
    assert (model.get_depth(), model.score(X, y)) == (2199, 1)
    assert len(export_text(model, max_depth=3000).splitlines()) == 2 * 2199


def test_xor_is_learned_though_the_first_cut_gains_nothing():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert DecisionTreeClassifier().fit(X, y).predict(X).tolist() == y


def test_equal_rows_share_a_leaf():
    model = DecisionTreeRegressor().fit([[1, 5], [1, 5], [2, 5]], [0, 4, 9])
    assert model.predict([[1, 5], [2, 5]]).tolist() == [2, 9]
    assert model.apply([[1, 5], [2, 5]]).tolist() == [1, 2]


def test_of_duplicated_columns_the_first_is_used():
    x = np.random.default_rng(0).normal(size=50)
    model = DecisionTreeRegressor().fit(np.column_stack([np.ones(50), x, x]), np.sin(x))
    assert model.feature_importances_.tolist() == [0, 1, 0]


@pytest.mark.parametrize("x", [[1 + 2**-52, 1 + 2**-51], [1e99, 1.7e99], [1.7e9, 1.7e9 + 1]])
def test_a_threshold_parts_any_two_different_values(x):
    X = np.array(x)[:, None]
    assert DecisionTreeRegressor().fit(X, [0, 1]).predict(X).tolist() == [0, 1]


def test_huge_targets_in_one_node_do_not_disturb_another():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 3)), rng.normal(size=60)
    alone = DecisionTreeRegressor(max_depth=3).fit(X, y)
    beside = DecisionTreeRegressor(max_depth=4).fit(
        np.vstack([X - 100, X]), np.concatenate([1e17 * (100 + y), y])
    )
    np.testing.assert_allclose(beside.predict(X), alone.predict(X))


def test_a_node_draws_more_features_when_its_own_are_constant():
    X = np.column_stack([np.zeros((30, 9)), np.arange(30)])
    assert (
        DecisionTreeRegressor(max_features=1, random_state=0).fit(X, X[:, 9]).score(X, X[:, 9]) == 1
    )


def test_the_text_takes_names_from_a_frame_and_stops_at_max_depth():
    model = DecisionTreeRegressor().fit(pd.DataFrame({"age": [1, 2, 3]}), [0, 1, 9])
    assert export_text(model, max_depth=1) == "age <= 2.5: ... (n = 2)\nage > 2.5: 9 (n = 1)"


@pytest.mark.parametrize(
    "settings",
    [
        {"max_depth": -1},
        {"min_samples_leaf": 0},
        {"min_samples_split": 1},
        {"max_features": 2},
        {"max_features": "auto"},
        {"lam": -1},
    ],
)
def test_bad_settings_are_refused_by_name(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        DecisionTreeRegressor(**settings).fit([[0], [1]], [0, 1])
