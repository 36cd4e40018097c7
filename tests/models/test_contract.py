"""What every exported estimator promises, whatever its algorithm."""

import inspect

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

from mlcourse_lib import models

BASES = (models.Estimator, models.Regressor, models.Classifier, models.Transformer)
ESTIMATORS = [
    cls
    for _, cls in inspect.getmembers(models, inspect.isclass)
    if issubclass(cls, models.Estimator) and cls not in BASES
]
REQUIRED_SETTINGS = {
    "estimator": lambda: models.Ridge(),
    "param_grid": lambda: {"lam": [0.1, 1.0]},
    "steps": lambda: [("scale", models.StandardScaler()), ("fit", models.LinearRegression())],
}
SUITED_SETTINGS = {"random_state": 0, "gamma": 0.01}
pytestmark = [
    pytest.mark.parametrize("cls", ESTIMATORS, ids=lambda cls: cls.__name__),
    pytest.mark.filterwarnings("ignore::mlcourse_lib.models.ConvergenceWarning"),
]


def build(cls):
    parameters = inspect.signature(cls).parameters
    required = [name for name, p in parameters.items() if p.default is p.empty]
    model = cls(**{name: REQUIRED_SETTINGS[name]() for name in required})
    return model.set_params(**{k: v for k, v in SUITED_SETTINGS.items() if k in parameters})


def sample(cls):
    rng = np.random.default_rng(0)
    X = rng.integers(-20, 20, size=(60, 3)).astype(float)
    y = X[:, 0] + rng.integers(-15, 15, size=60)
    return X, (y > 0).astype(int) if issubclass(cls, models.Classifier) else y


def query_method(model):
    return getattr(model, "predict", None) or getattr(model, "transform", None)


def output(model, X):
    method = query_method(model)
    return method(X) if method else model.labels_


def test_fit_returns_the_model_and_changes_neither_settings_nor_inputs(cls):
    model, (X, y) = build(cls), sample(cls)
    settings = repr(model)
    X.flags.writeable = y.flags.writeable = False
    assert not [name for name in vars(model) if name.endswith("_")]
    assert model.fit(X, y) is model
    assert repr(model) == settings
    assert len(output(model, X)) == len(X)
    assert np.isfinite(output(model, X)).all()


def test_lists_integers_and_data_frames_give_the_same_result(cls):
    X, y = sample(cls)
    expected = output(build(cls).fit(X, y), X)
    frame = pd.DataFrame(X, columns=list("abc"), index=np.arange(60)[::-1])
    for features, target in [
        (X.tolist(), y.tolist()),
        (X.astype(int), y.astype(int)),
        (frame, pd.Series(y, index=frame.index)),
    ]:
        got = output(build(cls).fit(features, target), features)
        np.testing.assert_allclose(got, expected, atol=1e-5)


def test_a_second_fit_equals_a_fresh_clone(cls):
    X, y = sample(cls)
    used = build(cls).fit(X[:40, :2], y[:40])
    fresh = models.clone(used)
    np.testing.assert_allclose(output(used.fit(X, y), X), output(fresh.fit(X, y), X))


def test_bad_features_are_refused_by_name(cls):
    X, y = sample(cls)
    with pytest.raises(ValueError, match="reshape"):
        build(cls).fit(X[:, 0], y)
    X[7, 1] = np.nan
    with pytest.raises(ValueError, match="row 7"):
        build(cls).fit(X, y)


def test_misuse_is_refused_by_name(cls):
    model, (X, y) = build(cls), sample(cls)
    with pytest.raises(ValueError, match="no setting"):
        model.set_params(alhpa=1)
    if isinstance(model, models.Regressor | models.Classifier):
        with pytest.raises(ValueError, match="60 rows"):
            model.fit(X, y[:-1])
    if query_method(model):
        with pytest.raises(models.NotFittedError):
            output(model, X)
        with pytest.raises(ValueError, match="2 features"):
            output(model.fit(X, y), X[:, :2])


def test_outputs_depend_on_neither_class_names_nor_other_query_rows(cls):
    X, y = sample(cls)
    model = build(cls).fit(X, y)
    if issubclass(cls, models.Classifier):
        names = np.array(["ham", "spam"])
        assert (build(cls).fit(X, names[y]).predict(X) == names[model.predict(X)]).all()
    if query_method(model):
        np.testing.assert_allclose(output(model, X[::-3]), output(model, X)[::-3], atol=1e-5)
    else:
        assert model.labels_.dtype.kind == "i"


@pytest.mark.filterwarnings("ignore:.*does not inherit from")
def test_scikit_learn_accepts_it(cls):
    model = build(cls)
    check_estimator(model, legacy=False)


def test_a_senseless_number_in_any_setting_is_refused_by_name(cls):
    X, y = sample(cls)
    for name, value in build(cls).get_params(deep=False).items():
        if type(value) in (int, float) and name != "random_state":
            for bad in (-1, np.nan, "3"):
                with pytest.raises(ValueError, match=name):
                    build(cls).set_params(**{name: bad}).fit(X, y)
