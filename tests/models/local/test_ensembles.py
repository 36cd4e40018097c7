import numpy as np
import pytest
from sklearn import ensemble, inspection, linear_model

from mlcourse_lib import datasets, models
from mlcourse_lib.models import (
    BaggingClassifier,
    BaggingRegressor,
    DecisionTreeRegressor,
    KNeighborsClassifier,
    LinearRegression,
    LinearSVC,
    RandomForestClassifier,
    RandomForestRegressor,
    StandardScaler,
    make_pipeline,
    oob_permutation_importance,
    permutation_importance,
)


@pytest.mark.parametrize(
    ("load", "name", "slack"),
    [
        (datasets.load_ames, "RandomForestRegressor", 0.02),
        (datasets.load_ames, "BaggingRegressor", 0.02),
        (datasets.load_spam, "RandomForestClassifier", 0.01),
        (datasets.load_digits, "RandomForestClassifier", 0.02),
        (datasets.load_tumours, "BaggingClassifier", 0.02),
    ],
)
def test_accuracy_matches_scikit_learns(load, name, slack):
    data = load()
    X, X_test, y, y_test = models.train_test_split(data.X, data.y, test_size=0.6, random_state=0)
    ours, theirs = (
        getattr(library, name)(n_estimators=40, oob_score=True, random_state=0).fit(X, y)
        for library in (models, ensemble)
    )
    assert ours.score(X_test, y_test) == pytest.approx(theirs.score(X_test, y_test), abs=slack)
    assert ours.oob_score_ == pytest.approx(theirs.oob_score_, abs=1.5 * slack)


def test_a_forests_members_are_the_trees_of_their_samples():
    data = datasets.load_motorcycle()
    forest = RandomForestRegressor(8, lam=5, random_state=0).fit(data.X, data.y)
    for member, rows in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        alone = DecisionTreeRegressor(lam=5).fit(data.X[rows], data.y[rows])
        np.testing.assert_allclose(member.predict(data.X), alone.predict(data.X), atol=1e-9)


def test_out_of_bag_predictions_use_only_members_that_never_saw_the_row():
    data = datasets.load_diabetes()
    model = BaggingRegressor(LinearRegression(), 3, True, random_state=0).fit(data.X, data.y)
    predictions = np.array([member.predict(data.X) for member in model.estimators_])
    unseen = np.array([~np.isin(np.arange(442), rows) for rows in model.estimators_samples_])
    judged = unseen.any(axis=0)
    expected = (predictions * unseen).sum(axis=0)[judged] / unseen.sum(axis=0)[judged]
    assert unseen.mean() == pytest.approx(0.368, abs=0.03)
    np.testing.assert_array_equal(model.oob_prediction_.mask, ~judged)
    np.testing.assert_allclose(model.oob_prediction_.compressed(), expected)
    error = np.mean((data.y[judged] - expected) ** 2)
    assert model.oob_score_ == pytest.approx(1 - error / data.y[judged].var())


def test_out_of_bag_accuracy_is_chance_on_noise():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(300, 4)), rng.integers(2, size=300)
    forest = RandomForestClassifier(40, oob_score=True, random_state=0).fit(X, y)
    assert forest.score(X, y) > 0.99
    assert forest.oob_score_ == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize(
    "member",
    [None, KNeighborsClassifier(1), make_pipeline(StandardScaler(), KNeighborsClassifier(1))],
)
def test_a_class_that_some_samples_miss_keeps_its_column(member):
    X, y = np.arange(9)[:, None], list("abbbbcccc")
    model = BaggingClassifier(member, 30, random_state=0).fit(X, y)
    share = np.mean([0 in rows for rows in model.estimators_samples_])
    assert 0 < share < 1
    assert model.predict_proba([[0]])[0, 0] == pytest.approx(share)
    assert model.predict([[8]]) == "c"


def test_members_without_probabilities_vote():
    X, y = datasets.synthetic.moons(60)
    model = BaggingClassifier(LinearSVC(), 5, random_state=0).fit(X, y)
    votes = np.mean([member.predict(X) for member in model.estimators_], axis=0)
    np.testing.assert_allclose(model.predict_proba(X)[:, 1], votes)


def test_a_forest_shares_importance_between_duplicated_columns():
    x = np.random.default_rng(0).normal(size=50)
    forest = RandomForestRegressor(random_state=0).fit(np.column_stack([x, x]), x)
    np.testing.assert_allclose(forest.feature_importances_, 0.5, atol=0.15)


def test_a_member_for_the_other_task_is_refused():
    with pytest.raises(ValueError, match="same task"):
        BaggingClassifier(LinearRegression()).fit([[0], [1]], [0, 1])


def test_an_out_of_bag_score_needs_rows_out_of_bag():
    with pytest.raises(ValueError, match="Too few rows"):
        RandomForestRegressor(oob_score=True).fit([[0]], [0])


def test_permutation_importance_is_scikit_learns_up_to_chance():
    data = datasets.load_diabetes()
    ours, theirs = (
        measure(kind().fit(data.X, data.y), data.X, data.y, n_repeats=40, random_state=0)
        for measure, kind in [
            (permutation_importance, LinearRegression),
            (inspection.permutation_importance, linear_model.LinearRegression),
        ]
    )
    assert ours.importances.shape == (10, 40)
    np.testing.assert_allclose(ours.importances_mean, theirs.importances_mean, rtol=0.1, atol=0.01)


def test_out_of_bag_importance_of_a_line_is_twice_each_terms_variance():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 3))
    y = X @ [2, 1, 0] + rng.normal(size=1000)
    lines = BaggingRegressor(LinearRegression(), 40, random_state=0).fit(X, y)
    found = oob_permutation_importance(lines, X, y, random_state=0)
    assert found.importances.shape == (3, 40)
    np.testing.assert_allclose(found.importances_mean, [8, 2, 0], rtol=0.15, atol=0.02)
    with pytest.raises(ValueError, match="that fit was given"):
        oob_permutation_importance(lines, X[:50], y[:50])


def test_out_of_bag_importance_is_not_fooled_by_a_memorised_column():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 2))
    y = np.where(X[:, 0] + rng.normal(size=400) > 0, "yes", "no")
    forest = RandomForestClassifier(30, random_state=0).fit(X, y)
    useful, noise = oob_permutation_importance(forest, X, y, random_state=0).importances_mean
    assert useful > 0.1 and abs(noise) < 0.02
    assert permutation_importance(forest, X, y, random_state=0).importances_mean[1] > 0.1
