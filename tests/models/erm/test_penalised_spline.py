import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import block_diag
from sklearn import linear_model, preprocessing

from mlcourse_lib.models import PenalisedSpline
from tests.models.erm.problems import real


@pytest.mark.parametrize("lam", [1e-4, 1])
@pytest.mark.parametrize(("name", "columns"), [("motorcycle", [0]), ("diabetes", [0, 2, 3])])
def test_it_is_least_squares_with_a_row_for_each_second_difference(name, columns, lam):
    X, y = real(name)[0][:, columns], real(name)[1]
    B = preprocessing.SplineTransformer(n_knots=8).fit_transform(X)
    D = block_diag(*[np.eye(8, 10) - 2 * np.eye(8, 10, 1) + np.eye(8, 10, 2)] * len(columns))
    rows = np.vstack([B, np.sqrt(len(y) * lam) * D])
    w = np.linalg.lstsq(rows, np.append(y, np.zeros(len(D))), rcond=1e-10)[0]
    model = PenalisedSpline(lam, n_knots=8).fit(X, y)
    assert_allclose(model.predict(X), B @ w, atol=1e-6)
    hat = B @ np.linalg.pinv(rows, rcond=1e-10)[:, : len(y)]
    assert model.degrees_of_freedom_ == pytest.approx(hat.trace())


def test_a_large_penalty_leaves_a_line_or_a_constant():
    X, y = real("motorcycle")
    line = linear_model.LinearRegression().fit(X, y).predict(X)
    assert_allclose(PenalisedSpline(1e6).fit(X, y).predict(X), line, atol=0.01)
    assert_allclose(PenalisedSpline(1e6, order=1).fit(X, y).predict(X), y.mean(), atol=0.01)
