import numpy as np
import pytest

from mlcourse_lib.models import LinearRegression, Pipeline, StandardScaler, make_pipeline

X, y = np.array([[0.0], [2.0], [4.0]]), np.array([1.0, 2.0, 4.0])


def test_a_step_fitted_elsewhere_is_neither_used_nor_changed():
    scaler = StandardScaler().fit(X + 100)
    model = make_pipeline(scaler, LinearRegression()).fit(X, y)
    assert (model[0].mean_, scaler.mean_) == (2, 102)


def test_predicting_learns_nothing_from_the_new_rows():
    model = make_pipeline(StandardScaler(), LinearRegression()).fit(X, y)
    assert model.predict([[6.0], [1e6]])[0] == pytest.approx(16 / 3)


def test_repeated_steps_are_numbered():
    model = make_pipeline(StandardScaler(), StandardScaler())
    assert list(model.named_steps) == ["standardscaler-1", "standardscaler-2"]
    assert model.fit_transform(X).std() == pytest.approx(1)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([], "pairs"),
        ([StandardScaler()], "pairs"),
        ([("a", StandardScaler()), ("a", LinearRegression())], "different names"),
        ([("a", StandardScaler)], "such as StandardScaler"),
        ([("a", LinearRegression()), ("b", StandardScaler())], "only come last"),
    ],
)
def test_bad_steps_are_refused(steps, message):
    with pytest.raises(ValueError, match=message):
        Pipeline(steps).fit(X, y)


def test_a_setting_without_its_step_is_explained():
    with pytest.raises(ValueError, match="no setting 'lam'.*linearregression__fit_intercept"):
        make_pipeline(LinearRegression()).set_params(lam=1)
