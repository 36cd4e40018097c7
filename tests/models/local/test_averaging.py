import numpy as np
import pytest

from mlcourse_lib import models

FAMILIES = ["KNeighbors", "DecisionTree", "Bagging", "RandomForest"]
rng = np.random.default_rng(0)
TABLES = {"wide": rng.normal(size=(8, 30)), "constant": np.ones((8, 3))}


@pytest.mark.parametrize("family", FAMILIES)
def test_one_class_is_always_predicted(family):
    model = getattr(models, family + "Classifier")().fit(TABLES["wide"], ["cat"] * 8)
    assert model.predict(np.zeros((1, 30))).tolist() == ["cat"]
    assert model.predict_proba(np.zeros((1, 30))).tolist() == [[1]]


@pytest.mark.parametrize("name", [family + "Regressor" for family in FAMILIES] + ["NadarayaWatson"])
@pytest.mark.parametrize("table", TABLES)
def test_an_average_never_leaves_the_range_of_the_targets(name, table):
    X = TABLES[table]
    predicted = getattr(models, name)().fit(X, np.arange(8)).predict(np.vstack([X, 1e6 * X]))
    assert np.all((predicted >= 0) & (predicted <= 7))


def test_a_quantity_passed_as_labels_is_refused():
    with pytest.raises(ValueError, match="use a regressor"):
        models.DecisionTreeClassifier().fit(np.ones((2000, 1)), np.arange(2000))
