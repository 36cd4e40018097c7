import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import ensemble

from mlcourse_lib import datasets, models

SETTINGS = {"n_estimators": 20, "learning_rate": 0.3, "max_depth": 2, "min_samples_leaf": 20}


@pytest.mark.parametrize("load", [datasets.load_diabetes, datasets.load_ames])
def test_every_stage_of_the_regressor_is_scikit_learns(load):
    data = load()
    ours, theirs = (
        library.GradientBoostingRegressor(**SETTINGS).fit(data.X, data.y)
        for library in (models, ensemble)
    )
    assert_allclose(list(ours.staged_predict(data.X)), list(theirs.staged_predict(data.X)))
    assert_allclose(ours.predict(data.X), theirs.predict(data.X))
    assert_allclose(ours.train_score_, theirs.train_score_)


@pytest.mark.parametrize("classes", [2, 3])
def test_every_stage_of_the_classifier_is_scikit_learns(classes):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 3))
    y = np.array(list("abc"))[(X + rng.normal(size=X.shape))[:, :classes].argmax(axis=1)]
    ours, theirs = (
        library.GradientBoostingClassifier(**SETTINGS).fit(X, y) for library in (models, ensemble)
    )
    assert_allclose(list(ours.staged_predict_proba(X)), list(theirs.staged_predict_proba(X)))
    assert (list(ours.staged_predict(X))[-1] == theirs.predict(X)).all()
    likelihoods = ours.predict_proba(X)[y[:, None] == ours.classes_]
    assert ours.train_score_[-1] == pytest.approx(-np.log(likelihoods).mean())


def test_the_classifier_stays_finite_once_it_is_sure():
    model = models.GradientBoostingClassifier(200, learning_rate=1).fit([[0], [1]], [0, 1])
    assert_allclose(model.predict_proba([[0], [1]]), np.eye(2), atol=1e-9)
