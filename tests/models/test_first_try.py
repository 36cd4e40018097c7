"""What a beginner types first: default settings, on raw and well-known data."""

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from mlcourse_lib import models

CLASSICS = [datasets.load_iris, datasets.load_wine, datasets.load_breast_cancer]


@pytest.mark.parametrize("load", [*CLASSICS, datasets.load_digits])
def test_logistic_regression_on_separable_classes_is_usable_and_says_why_it_stopped(load):
    X, X_new, y, y_new = models.train_test_split(*load(return_X_y=True), random_state=0)
    with pytest.warns(models.ConvergenceWarning, match="weights grow.*lam=0.001") as caught:
        model = models.LogisticRegression().fit(X, y)
    assert len(caught) == 1
    assert model.score(X_new, y_new) > 0.9
    np.testing.assert_allclose(model.predict_proba(X_new).sum(axis=1), 1)


@pytest.mark.parametrize("seed", range(5))
def test_a_network_on_unscaled_wine_either_learns_or_says_to_standardise(seed, recwarn):
    X, y = datasets.load_wine(return_X_y=True)
    score = models.MLPClassifier(random_state=seed).fit(X, y).score(X, y)
    assert score > 0.8 or "Standardise" in str(recwarn.pop(models.ConvergenceWarning).message)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("load", CLASSICS)
def test_a_network_on_standardised_data_learns_in_silence(load):
    X, y = load(return_X_y=True)
    model = models.make_pipeline(models.StandardScaler(), models.MLPClassifier(random_state=0))
    assert model.fit(X, y).score(X, y) > 0.95


@pytest.mark.filterwarnings("ignore::mlcourse_lib.models.ConvergenceWarning")
@pytest.mark.parametrize("kind", [models.Ridge, models.Lasso, models.ElasticNet])
@pytest.mark.parametrize("top", [10, 1000])
def test_raw_powers_give_a_fit(kind, top):
    x = np.linspace(0, top, 60)
    X, y = x[:, None] ** np.arange(11), np.sin(6 * x / top)
    assert kind().fit(X, y).score(X, y) > 0.95


@pytest.mark.parametrize(
    "labels",
    [
        ["a", "b", np.nan],
        ["a", "b", None],
        [["a"], ["b"], [np.nan]],
        [0, 1, np.nan],
        pd.Series(["a", "b", None]),
        pd.Series(["a", "b", None], dtype="string"),
        pd.Series(["a", "b", None], dtype="category"),
        pd.Series([True, False, None], dtype="boolean"),
        pd.Series([0, 1, np.nan], dtype=object),
    ],
)
def test_a_missing_label_is_refused_wherever_labels_go_in(labels):
    X, model = [[0], [1], [2]], models.KNeighborsClassifier(1)
    fitted = models.clone(model).fit(X, ["a", "b", "b"])
    for call in [
        lambda: model.fit(X, labels),
        lambda: fitted.score(X, labels),
        lambda: models.confusion_matrix(labels, labels),
        lambda: models.cross_val_score(model, X, labels, cv=models.LeaveOneOut()),
        lambda: model.fit(*models.train_test_split(X, labels, shuffle=False)[1::2]),
    ]:
        with pytest.raises(ValueError, match="missing"):
            call()
