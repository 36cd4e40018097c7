import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import kernel_ridge

from mlcourse_lib.models import KernelRidge, Ridge, StandardScaler, rbf_kernel
from tests.models.erm.problems import real

X, y = StandardScaler().fit_transform(real("diabetes")[0]), real("diabetes")[1]


@pytest.mark.parametrize(
    "settings",
    [
        {"kernel": "rbf"},
        {"kernel": "rbf", "gamma": 2},
        {"kernel": "linear"},
        {"kernel": "polynomial"},
        {"kernel": "polynomial", "degree": 2, "gamma": 1, "coef0": 0},
    ],
)
def test_matches_scikit_learn(settings):
    ours = KernelRidge(0.01, **settings).fit(X[:300], y[:300])
    theirs = kernel_ridge.KernelRidge(300 * 0.01, **settings).fit(X[:300], y[:300])
    assert_allclose(ours.dual_coef_, theirs.dual_coef_)
    assert_allclose(ours.predict(X), theirs.predict(X), atol=1e-8)


@pytest.mark.parametrize("lam", [0, 0.1])
def test_the_dot_product_as_a_kernel_is_ridge(lam):
    model = KernelRidge(lam, kernel=lambda A, B: A @ B.T).fit(X, y - y.mean())
    assert_allclose(model.predict(X) + y.mean(), Ridge(lam).fit(X, y).predict(X))


def test_the_rbf_kernel_is_accurate_far_from_the_origin():
    assert_allclose(rbf_kernel(X + 1e7, X[:5] + 1e7, 0.1), rbf_kernel(X, X[:5], 0.1), rtol=1e-6)


def test_refusals():
    with pytest.raises(ValueError, match="not a dot product"):
        KernelRidge(kernel=lambda A, B: -A @ B.T).fit(X, y)
    with pytest.raises(ValueError, match="kernel must be one of"):
        KernelRidge(kernel="gaussian").fit(X, y)
    with pytest.raises(ValueError, match="at most 10,000 rows"):
        KernelRidge().fit(np.ones((10_001, 1)), np.ones(10_001))
