import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from sklearn.svm import SVC

from mlcourse_lib.models import LinearSVC, RoundedHingeRisk, hinge_loss
from tests.models.erm.problems import messy, real, wide


def objective(model, X, y, lam):
    margins = np.where(y, 1, -1) * model.decision_function(X)
    return hinge_loss(margins).mean() + lam * np.sum(model.coef_**2)


@pytest.mark.parametrize(
    ("X", "y"),
    [
        (real("tumours")[0][:, [0, 1, 2, 21, 26]], real("tumours")[1]),
        (real("penguins")[0][:, :2], real("penguins")[1] == 0),
        (wide()[0], wide()[1] > 0),
    ],
)
def test_matches_scikit_learn_on_raw_data(X, y):
    ours = LinearSVC().fit(X, y)
    theirs = SVC(kernel="linear", C=1 / (2 * len(y) * ours.lam), tol=1e-8).fit(X, y)
    # libsvm keeps its kernel in single precision.
    assert_allclose(ours.coef_, theirs.coef_, atol=2e-3)
    assert objective(ours, X, y, ours.lam) <= objective(theirs, X, y, ours.lam) + 1e-7
    assert_array_equal(ours.support_, np.sort(theirs.support_))


def assert_optimal(X, y, lam):
    """Any feasible multipliers bound the minimum from below, so a closed gap is a proof."""
    model = LinearSVC(lam).fit(X, y)
    (dual,) = model.dual_coef_
    alpha = dual * np.where(y[model.support_], 1, -1) * 2 * len(y) * lam
    assert alpha.min() > 0 and alpha.max() <= 1 + 1e-12
    assert abs(dual.sum()) <= 1e-6 * np.abs(dual).sum()
    bound = alpha.sum() / len(y) - lam * np.sum((dual @ (X - X.mean(0))[model.support_]) ** 2)
    assert objective(model, X, y, lam) == pytest.approx(bound, rel=1e-4)


@pytest.mark.parametrize("lam", [1e-5, 0.01, 10])
@pytest.mark.parametrize("name", ["tumours", "spam"])
def test_the_duality_gap_closes_on_raw_data(name, lam):
    assert_optimal(*real(name), lam)


@pytest.mark.parametrize("seed", range(40))
def test_the_duality_gap_closes_on_messy_data(seed):
    X, target = messy(seed)
    assert_optimal(X, target > np.median(target), 10.0 ** (seed % 4 - 3))


def test_the_rounded_hinge_has_the_stated_derivatives_and_tends_to_the_hinge():
    rng = np.random.default_rng(0)
    A, w, lams = rng.normal(size=(20, 3)), rng.normal(size=3), np.array([0, 0.1, 0.3])
    risk = RoundedHingeRisk(A, lams, h=0.5)
    assert_allclose(risk.gradient(w), approx_fprime(w, risk.value), atol=1e-6)
    assert_allclose(risk.hessian(w), approx_fprime(w, risk.gradient), atol=1e-6)
    sharp = RoundedHingeRisk(A, lams, h=1e-9)
    assert sharp.value(w) == pytest.approx(hinge_loss(A @ w).mean() + lams @ w**2)


def test_only_the_support_vectors_matter():
    X, y = real("tumours")
    model = LinearSVC().fit(X, y)
    rows = model.support_
    refit = LinearSVC(model.lam * len(y) / len(rows)).fit(model.support_vectors_, y[rows])
    assert len(rows) < len(y) / 5
    assert_allclose(refit.decision_function(X), model.decision_function(X), atol=1e-5)


def test_each_of_three_classes_is_fitted_against_the_rest():
    X, y = real("penguins")
    model = LinearSVC().fit(X, y)
    assert_allclose(model.coef_, [LinearSVC().fit(X, y == k).coef_[0] for k in range(3)])
    assert_allclose(model.dual_coef_ @ model.support_vectors_, model.coef_, atol=1e-5)
    assert model.score(X, y) > 0.98


def test_identical_rows_give_the_majority():
    model = LinearSVC().fit(np.ones((3, 2)), ["a", "b", "b"])
    assert_allclose(model.decision_function([[1, 1]]), 1)


def test_the_penalty_must_be_positive():
    with pytest.raises(ValueError, match="lam must be a number above 0"):
        LinearSVC(lam=0).fit([[0], [1]], [0, 1])
