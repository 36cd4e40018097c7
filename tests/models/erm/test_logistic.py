import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime, linprog
from sklearn import linear_model
from statsmodels.discrete.discrete_model import Logit, MNLogit

from mlcourse_lib.models import ConvergenceWarning, LinearSVC, LogisticRegression
from mlcourse_lib.models.erm import logistic
from tests.models.erm.problems import messy, real, wide, with_copies_and_a_constant

pytestmark = pytest.mark.filterwarnings("error::mlcourse_lib.models.ConvergenceWarning")
both_solvers = pytest.mark.parametrize("solver", ["newton", "descent"])


def oracle(X, y, lam):
    model = linear_model.LogisticRegression(C=1 / (2 * len(y) * lam), solver="newton-cholesky")
    return model.set_params(tol=1e-13).fit(X, y)


@pytest.mark.filterwarnings("ignore:overflow", "ignore:divide by zero")
def test_the_default_matches_statsmodels_on_raw_spam():
    X, y = real("spam")
    ours, theirs = LogisticRegression().fit(X, y), Logit(y, np.c_[X, np.ones(len(y))]).fit(disp=0)
    assert_allclose(np.append(ours.coef_, ours.intercept_), theirs.params, rtol=1e-8)


@both_solvers
def test_three_classes_match_statsmodels(solver):
    X, y = real("penguins")
    X = X[:, 2:]
    theirs = MNLogit(y, np.c_[X, np.ones(len(y))]).fit(disp=0).predict()
    assert_allclose(LogisticRegression(solver=solver).fit(X, y).predict_proba(X), theirs, atol=1e-6)


@both_solvers
@pytest.mark.parametrize("name", ["tumours", "penguins"])
def test_penalised_fits_match_scikit_learn_on_raw_data(name, solver):
    X, y = real(name)
    ours, theirs = LogisticRegression(0.01, solver).fit(X, y), oracle(X, y, 0.01)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-6)
    assert_allclose(ours.intercept_, theirs.intercept_, rtol=1e-4)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-6)
    assert (ours.predict(X) == theirs.predict(X)).all()


def test_many_weights_are_fitted_without_forming_the_hessian(monkeypatch):
    X, y = (values[:200] for values in real("digits"))
    expected = LogisticRegression(0.001).fit(X, y).coef_
    monkeypatch.setattr(logistic, "LARGEST_HESSIAN", 0)
    monkeypatch.delattr(logistic.SoftmaxRisk, "hessian")
    assert_allclose(LogisticRegression(0.001).fit(X, y).coef_, expected, atol=1e-5)


def test_wide_data_matches_scikit_learn():
    X, y = wide()
    assert_allclose(
        LogisticRegression(0.01).fit(X, y > 0).coef_, oracle(X, y > 0, 0.01).coef_, atol=1e-9
    )


@both_solvers
def test_copies_and_constants_change_no_probability(solver):
    X, y = real("tumours")
    X, more = X[:, :4], with_copies_and_a_constant(X[:, :4])
    expected = LogisticRegression().fit(X, y).predict_proba(X)
    model = LogisticRegression(solver=solver).fit(more, y)
    assert_allclose(model.predict_proba(more), expected, atol=1e-6)
    assert model.coef_[0, -1] == 0


@both_solvers
def test_constant_features_give_the_class_frequencies(solver):
    model = LogisticRegression(solver=solver).fit(np.ones((4, 2)), list("abbb"))
    assert_allclose(model.predict_proba([[1, 1]]), [[0.25, 0.75]], atol=1e-6)


@both_solvers
@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[0], [1], [2], [3]], [0, 0, 1, 1]),
        ([[0], [1], [1], [2]], [0, 0, 1, 1]),
        ([[0], [0], [0], [0], [1]], [0, 1, 0, 1, 1]),
        ([[0], [1], [0], [1], [5], [6]], [0, 0, 1, 1, 2, 2]),
        (wide()[0], wide()[1] > 0),
        real("penguins"),
    ],
)
def test_separable_classes_need_a_penalty(X, y, solver):
    with pytest.warns(ConvergenceWarning, match="separable"):
        assert LogisticRegression(solver=solver).fit(X, y).score(X, y) > 0.5
    assert LogisticRegression(0.001, solver).fit(X, y).score(X, y) > 0.5


@pytest.mark.parametrize("seed", range(40))
def test_a_fit_warns_exactly_when_a_linear_program_separates_the_classes(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(3, size=(14, 3)) * [1.0, 100.0, 0.01]
    y = np.where(np.arange(14) < 6, 1, -1)
    y = y[np.argsort(np.argsort(X[:, 0] + rng.normal(size=14)))]
    A = y[:, None] * np.c_[X, np.ones(14)]
    if linprog(-A.sum(axis=0), A_ub=-A, b_ub=np.zeros(14), bounds=(-1, 1)).fun < -1e-7:
        with pytest.warns(ConvergenceWarning, match="separable"):
            LogisticRegression().fit(X, y)
    else:
        p = LogisticRegression().fit(X, y).predict_proba(X)[:, 1]
        assert_allclose(X.T @ (p - (y > 0)), 0, atol=1e-8)


@pytest.mark.parametrize("seed", range(20))
def test_the_gradient_vanishes_on_messy_data(seed):
    X, target = messy(seed)
    y = np.argsort(np.argsort(target)) % 3 if seed % 3 else target > np.median(target)
    model = LogisticRegression(0.01).fit(X, y)
    errors = model.predict_proba(X) - (y[:, None] == model.classes_)
    slope = (errors.T @ X / len(y))[-len(model.coef_) :]
    assert_allclose(slope, -2 * 0.01 * model.coef_, atol=1e-6)


@pytest.mark.parametrize("outlier", np.geomspace(1e5, 1e7, 9))
def test_a_far_outlier_on_its_own_side_is_not_mistaken_for_separation(outlier):
    X, y = [[0], [1], [2], [3]], [0, 1, 0, 1]
    with_outlier = LogisticRegression().fit([*X, [outlier]], [*y, 1])
    assert_allclose(with_outlier.coef_, LogisticRegression().fit(X, y).coef_, rtol=1e-4)


@pytest.mark.parametrize("classes", [2, 3])
def test_derivatives_match_finite_differences(classes):
    rng = np.random.default_rng(0)
    X, y, lams = rng.normal(size=(20, 3)), rng.integers(classes, size=20), np.array([0.1, 0.3, 0])
    if classes == 2:
        risk, w = logistic.LogisticRisk(X, 2 * y - 1, lams), rng.normal(size=3)
    else:
        risk, w = logistic.SoftmaxRisk(X, y == np.c_[:3], lams), rng.normal(size=9)
    assert_allclose(risk.gradient(w), approx_fprime(w, risk.value), atol=1e-6)
    assert_allclose(risk.hessian(w), approx_fprime(w, risk.gradient), atol=1e-6)


@both_solvers
def test_the_history_is_the_objective_along_the_recorded_weights(solver):
    X, y = real("tumours")
    model = LogisticRegression(0.1, solver).fit(X[:, :3], y)
    w, b = model.coef_history_[:, 0], model.intercept_history_
    losses = np.logaddexp(0, -(2 * y - 1) * (w @ X[:, :3].T + b))
    assert_allclose(model.history_, losses.mean(axis=1) + 0.1 * np.sum(w**2, axis=1))
    assert np.diff(model.history_).max() <= 1e-14
    assert len(w) == model.n_iter_ + 1


@pytest.mark.parametrize(
    "model",
    [LogisticRegression(0.01, solver, 2) for solver in ("newton", "descent")] + [LinearSVC(1, 2)],
)
def test_an_unfinished_fit_warns(model):
    with pytest.warns(ConvergenceWarning, match="did not converge in 2 steps"):
        model.fit(*real("tumours"))


@pytest.mark.parametrize("kind", [LogisticRegression, LinearSVC])
def test_labels_that_are_not_two_or_more_classes_are_refused(kind):
    with pytest.raises(ValueError, match="only one class, 'a'"):
        kind().fit([[0], [1]], ["a", "a"])
    with pytest.raises(ValueError, match="214 classes in 442 rows.*regressor"):
        kind().fit(*real("diabetes"))
