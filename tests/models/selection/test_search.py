import numpy as np
import pytest
from sklearn import datasets, neighbors, pipeline, preprocessing
from sklearn import model_selection as oracle

from mlcourse_lib.models import (
    GridSearchCV,
    KNeighborsClassifier,
    StandardScaler,
    cross_val_score,
    make_pipeline,
)

X, y = datasets.load_breast_cancer(return_X_y=True)
GRID = {"kneighborsclassifier__n_neighbors": [1, 5, 15, 5]}


def searches():
    ours = make_pipeline(StandardScaler(), KNeighborsClassifier())
    theirs = pipeline.make_pipeline(
        preprocessing.StandardScaler(), neighbors.KNeighborsClassifier()
    )
    return GridSearchCV(ours, GRID, cv=3), oracle.GridSearchCV(theirs, GRID, cv=3)


def test_a_search_through_a_pipeline_is_scikit_learns():
    ours, theirs = (search.fit(X, y) for search in searches())
    assert (ours.best_index_, ours.best_params_) == (theirs.best_index_, theirs.best_params_)
    for column in set(ours.cv_results_) - {"params"}:
        np.testing.assert_allclose(ours.cv_results_[column], theirs.cv_results_[column])
    np.testing.assert_allclose(ours.fold_scores_[:, 1], theirs.cv_results_["split1_test_score"])
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))


def test_nested_cross_validation_is_scikit_learns():
    ours, theirs = searches()
    np.testing.assert_allclose(
        cross_val_score(ours, X, y, cv=2), oracle.cross_val_score(theirs, X, y, cv=2)
    )


def test_without_refit_there_is_nothing_to_predict_with():
    search = searches()[0].set_params(refit=False).fit(X, y)
    with pytest.raises(ValueError, match="refit=True"):
        search.predict(X)


@pytest.mark.parametrize("grid", [{"n_neighbors": 3}, {"n_neighbors": []}, {"k": [3]}])
def test_a_bad_grid_is_refused(grid):
    with pytest.raises(ValueError, match="must list the values|no setting 'k'"):
        GridSearchCV(KNeighborsClassifier(), grid).fit(X, y)
