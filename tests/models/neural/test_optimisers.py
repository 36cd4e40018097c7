import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

from mlcourse_lib.models import SGD, Adam, Momentum, Parameter


@pytest.mark.parametrize(
    ("ours", "theirs", "settings"),
    [
        (SGD, SGDOptimizer, {"momentum": 0, "nesterov": False}),
        (Momentum, SGDOptimizer, {"momentum": 0.9, "nesterov": False}),
        (Adam, AdamOptimizer, {}),
    ],
)
def test_steps_agree_with_scikit_learn(ours, theirs, settings):
    rng = np.random.default_rng(0)
    expected = [rng.normal(size=(3, 2)), rng.normal(size=2)]
    parameters = [Parameter(value) for value in expected]
    optimiser, oracle = ours(parameters, 0.05), theirs(expected, 0.05, **settings)
    for _ in range(20):
        for w in parameters:
            w.grad = rng.normal(size=w.value.shape)
        optimiser.step()
        oracle.update_params(expected, [w.grad for w in parameters])
    for w, value in zip(parameters, expected, strict=True):
        assert_allclose(w.value, value, atol=1e-5)


@pytest.mark.parametrize("kind", [SGD, Momentum, Adam])
def test_a_step_size_must_be_positive(kind):
    with pytest.raises(ValueError, match="eta"):
        kind([], eta=-0.1)
