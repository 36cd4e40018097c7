import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import neighbors

from mlcourse_lib.datasets import load_diabetes, load_penguins, load_tumours
from mlcourse_lib.models import KNeighborsClassifier, KNeighborsRegressor
from mlcourse_lib.models.local import nearest


@pytest.mark.parametrize("k", [1, 3, 20])
def test_regression_is_scikit_learns_on_raw_data(k):
    data = load_diabetes()
    ours, theirs = (
        kind(k).fit(data.X[::2], data.y[::2])
        for kind in (KNeighborsRegressor, neighbors.KNeighborsRegressor)
    )
    np.testing.assert_allclose(ours.predict(data.X), theirs.predict(data.X))
    for got, expected in zip(ours.kneighbors(data.X), theirs.kneighbors(data.X), strict=True):
        np.testing.assert_allclose(got, expected)


@pytest.mark.parametrize("load", [load_tumours, load_penguins])
@pytest.mark.parametrize("k", [1, 4, 20])
def test_classification_is_scikit_learns_on_raw_data(load, k):
    data = load()
    names = np.array(data.class_names)[data.y]
    ours, theirs = (
        kind(k).fit(data.X[::2], names[::2])
        for kind in (KNeighborsClassifier, neighbors.KNeighborsClassifier)
    )
    np.testing.assert_allclose(ours.predict_proba(data.X), theirs.predict_proba(data.X))
    np.testing.assert_array_equal(ours.predict(data.X), theirs.predict(data.X))


@pytest.mark.parametrize("d", [1, 3, 12, 80])
@pytest.mark.parametrize("k", [1, 5, 30, 59, 60])
@pytest.mark.parametrize("far", [0, 1e9])
def test_ties_go_to_earlier_rows_however_far_from_the_origin(d, k, far, monkeypatch):
    monkeypatch.setattr(nearest, "BLOCK_CELLS", 400)
    rng = np.random.default_rng(d)
    X, queries = (
        rng.integers(3, size=(n, d)) + far * rng.integers(2, size=(n, 1)) for n in (60, 25)
    )
    _, rows = KNeighborsRegressor(k).fit(X, np.zeros(60)).kneighbors(queries)
    expected = np.argsort(cdist(queries, X, "sqeuclidean"), axis=1, kind="stable")[:, :k]
    np.testing.assert_array_equal(np.sort(rows), np.sort(expected))


def test_more_neighbours_than_rows_are_refused():
    with pytest.raises(ValueError, match="n_neighbors.*from 1 to 3"):
        KNeighborsRegressor(4).fit([[0], [1], [2]], [0, 1, 2])


def test_values_whose_squares_overflow_are_refused():
    with pytest.raises(ValueError, match="Rescale"):
        KNeighborsRegressor(1).fit([[0], [1]], [0, 1]).predict([[1e200]])


def test_changing_the_data_after_the_fit_changes_nothing():
    X, y = np.array([[0.0], [1.0]]), np.array([5.0, 7.0])
    model = KNeighborsRegressor(1).fit(X, y)
    X[0], y[0] = 9, 9
    assert model.predict([[0]]) == 5
