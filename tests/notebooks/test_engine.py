"""Assignment 05's automatic differentiation, against finite differences and PyTorch."""

import importlib
import os

import numpy as np
import pytest

from mlcourse_lib import layout, models, outline
from tests.course import ROOT

CELLS = "setup operation_backward unbroadcast topological_order backward_pass engine"


@pytest.fixture(scope="module")
def engine():
    cells = outline.read_cells(layout.source_notebook(ROOT, "05_deep_learning"))
    names = {}
    for cell in cells:
        if cell["id"] in CELLS.split():
            exec(outline.source_of(cell), names)
    return names


@pytest.fixture(scope="module")
def torch():
    return (
        importlib.import_module("torch") if os.environ.get("CI") else pytest.importorskip("torch")
    )


def tangle(X, W, row, column, number):
    """Every operation, with shared values and each kind of broadcasting."""
    Z = (X @ W + row) * column
    A = Z.relu() + Z * Z * number
    return ((A * number).exp() + (row * column).exp()).log().sum() * number + W.sum()


def tangle_inputs(seed):
    rng = np.random.default_rng(seed)
    return [np.array(rng.normal(0, 0.7, shape)) for shape in [(4, 3), (3, 5), 5, (4, 1), ()]]


def tangle_gradients(Tensor, arrays):
    tensors = [Tensor(array) for array in arrays]
    tangle(*tensors).backward()
    return [tensor.grad for tensor in tensors]


@pytest.mark.parametrize("seed", range(5))
def test_gradients_match_finite_differences(engine, seed):
    Tensor, arrays = engine["Tensor"], tangle_inputs(seed)
    for array, gradient in zip(arrays, tangle_gradients(Tensor, arrays), strict=True):
        measured = models.numerical_gradient(lambda: tangle(*map(Tensor, arrays)).value, array)
        assert gradient.shape == array.shape
        np.testing.assert_allclose(gradient, measured, rtol=1e-5, atol=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_gradients_match_pytorch(engine, torch, seed):
    arrays = tangle_inputs(seed)
    theirs = [torch.tensor(array, requires_grad=True) for array in arrays]
    tangle(*theirs).backward()
    for ours, tensor in zip(tangle_gradients(engine["Tensor"], arrays), theirs, strict=True):
        np.testing.assert_allclose(ours, tensor.grad.numpy(), rtol=1e-10, atol=1e-12)


@pytest.mark.slow
def test_the_networks_gradients_match_pytorchs_cross_entropy(engine, torch):
    rng = np.random.default_rng(0)
    weights = [rng.normal(size=shape) for shape in [(6, 8), 8, (8, 3), 3]]
    X, y = rng.normal(size=(20, 6)), rng.integers(3, size=20)
    W1, b1, W2, b2 = theirs = [torch.tensor(w, requires_grad=True) for w in weights]
    logits = (torch.tensor(X) @ W1 + b1).relu() @ W2 + b2
    torch.nn.functional.cross_entropy(logits, torch.tensor(y)).backward()
    for ours, tensor in zip(engine["engine_gradients"](weights, X, y), theirs, strict=True):
        np.testing.assert_allclose(ours, tensor.grad.numpy(), rtol=1e-10, atol=1e-12)
