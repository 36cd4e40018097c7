"""Each library's pipelines, searches and cross-validation take the other's models."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import (
    base,
    compose,
    datasets,
    ensemble,
    impute,
    inspection,
    linear_model,
    model_selection,
    neighbors,
    pipeline,
    preprocessing,
    utils,
)

from mlcourse_lib import models

X, y = datasets.load_wine(return_X_y=True)
TOOLS = {
    "ours": (models.make_pipeline, models.GridSearchCV, models.cross_val_score),
    "theirs": (
        pipeline.make_pipeline,
        model_selection.GridSearchCV,
        model_selection.cross_val_score,
    ),
}
STEPS = {
    "ours": (models.StandardScaler, models.KNeighborsClassifier),
    "theirs": (preprocessing.StandardScaler, neighbors.KNeighborsClassifier),
}


def nested_scores(steps, pipe, search, validate):
    model = TOOLS[pipe][0](*(step() for step in STEPS[steps]))
    tuned = TOOLS[search][1](model, {"kneighborsclassifier__n_neighbors": [1, 9]}, cv=2)
    return TOOLS[validate][2](tuned, X, y, cv=2)


@pytest.mark.parametrize("steps", TOOLS)
@pytest.mark.parametrize("pipe", TOOLS)
@pytest.mark.parametrize("search", TOOLS)
@pytest.mark.parametrize("validate", TOOLS)
def test_any_mixture_of_the_two_gives_the_same_scores(steps, pipe, search, validate):
    assert_allclose(nested_scores(steps, pipe, search, validate), nested_scores(*["theirs"] * 4))


@pytest.mark.parametrize("scoring", ["roc_auc", "neg_log_loss", "f1"])
def test_their_scorers_find_the_right_method_through_our_wrappers(scoring):
    def scores(library):
        make, search, _ = TOOLS[library]
        model = make(*(step() for step in STEPS[library]))
        tuned = search(model, {"kneighborsclassifier__n_neighbors": [9]}, cv=2)
        return model_selection.cross_val_score(tuned, X, y == 1, cv=2, scoring=scoring)

    assert_allclose(scores("ours"), scores("theirs"))


@pytest.mark.parametrize("name", ["KFold", "StratifiedKFold", "LeaveOneOut"])
def test_splitters_work_in_the_other_librarys_search(name):
    scores = [
        tools.GridSearchCV(models.KNeighborsClassifier(), {"n_neighbors": [3]}, cv=splitter())
        .fit(X[::6], y[::6])
        .best_score_
        for tools, splitter in [
            (model_selection, getattr(models, name)),
            (models, getattr(model_selection, name)),
        ]
    ]
    assert scores[0] == pytest.approx(scores[1])


def test_our_tools_pass_on_a_table_with_text_and_gaps():
    table = pd.DataFrame({"size": X[:, 0], "kind": np.array(list("abc"))[y]})
    table.loc[::9, "size"] = np.nan
    prepare = compose.make_column_transformer(
        (impute.SimpleImputer(), ["size"]),
        (preprocessing.OneHotEncoder(), ["kind"]),
        sparse_threshold=1,
    )
    theirs = pipeline.make_pipeline(prepare, linear_model.Ridge(len(y) * 0.1, tol=1e-12))
    ours = models.GridSearchCV(models.make_pipeline(prepare, models.Ridge()), {"ridge__lam": [0.1]})
    ours.fit(table, X[:, 1])
    assert_allclose(ours.predict(table), theirs.fit(table, X[:, 1]).predict(table))
    size, kind = models.permutation_importance(ours, table, X[:, 1]).importances_mean
    assert kind > size


def test_each_librarys_bagging_takes_the_others_members():
    ours = models.BaggingClassifier(ensemble.ExtraTreesClassifier(2), random_state=0)
    theirs = ensemble.BaggingClassifier(models.DecisionTreeClassifier(), random_state=0)
    for model in (ours, theirs):
        first, second = (base.clone(model).fit(X[::2], y[::2]) for _ in range(2))
        assert first.score(X[1::2], y[1::2]) > 0.85
        assert_allclose(first.predict_proba(X), second.predict_proba(X))


def test_their_inspection_and_display_take_our_models():
    model = pipeline.make_pipeline(models.StandardScaler(), models.Ridge()).fit(X, y)
    curve = inspection.partial_dependence(model, X, [0], grid_resolution=2)
    slope = np.diff(curve["average"][0]) / np.diff(curve["grid_values"][0])
    assert slope == pytest.approx(model[-1].coef_[0] / X[:, 0].std())
    assert "Ridge" in utils.estimator_html_repr(model)


def test_a_nested_setting_leaves_a_shared_model_alone():
    shared = models.Ridge()
    bag = models.BaggingRegressor(shared).set_params(estimator__lam=5)
    assert (bag.get_params()["estimator__lam"], shared.lam) == (5, 0.01)


def test_the_library_works_where_scikit_learn_cannot_be_imported():
    program = """
import sys
sys.modules["sklearn"] = None
from mlcourse_lib import models
model = models.make_pipeline(models.StandardScaler(), models.Ridge())
try:
    model.predict([[0]])
except models.NotFittedError:
    search = models.GridSearchCV(model, {"ridge__lam": [0, 1]}, cv=2)
    print(search.fit([[0], [1], [2], [3]], [0, 1, 2, 3]).best_params_)
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout.strip() == "{'ridge__lam': 0}", result.stderr
