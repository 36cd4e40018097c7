import numpy as np
import pytest
from statsmodels.nonparametric.kernel_regression import KernelReg

from mlcourse_lib.datasets import load_diabetes, load_motorcycle
from mlcourse_lib.models import NadarayaWatson


@pytest.mark.filterwarnings("ignore::FutureWarning")  # about statsmodels' own random numbers
@pytest.mark.parametrize(("load", "bandwidth"), [(load_motorcycle, 1.0), (load_diabetes, 20.0)])
def test_the_smoother_is_statsmodels(load, bandwidth):
    data = load()
    d, queries = data.X.shape[1], data.X[::10] + 0.3
    expected = KernelReg(data.y, data.X, "c" * d, "lc", bw=[bandwidth] * d).fit(queries)[0]
    got = NadarayaWatson(bandwidth).fit(data.X, data.y).predict(queries)
    np.testing.assert_allclose(got, expected)


@pytest.mark.parametrize(("bandwidth", "expected"), [(1e-9, [10, 30]), (1e12, [20, 20])])
def test_extreme_bandwidths_give_the_nearest_target_and_the_mean(bandwidth, expected):
    model = NadarayaWatson(bandwidth).fit([[0], [1]], [10, 30])
    np.testing.assert_allclose(model.predict([[0.4], [1e6]]), expected)


@pytest.mark.parametrize("bandwidth", [0, -1, np.nan, "wide"])
def test_a_bandwidth_must_be_positive(bandwidth):
    with pytest.raises(ValueError, match="bandwidth"):
        NadarayaWatson(bandwidth).fit([[0]], [0])
