import inspect

import numpy as np
import pytest

from mlcourse_lib import models

ROWS, IMAGES, SEQUENCES, TOKENS = (4, 3), (2, 5, 6, 2), (2, 4, 6), (2, 3)

# Arguments and input shapes. A layer that is not listed is built with no arguments.
SETTINGS = {
    "Dense": [((3, 2), ROWS), ((1, 1), (1, 1))],
    "Conv2D": [((2, 3, 3), IMAGES), ((2, 1, 1), IMAGES), ((2, 2, 5), IMAGES)],
    "MaxPool2D": [((2,), IMAGES), ((3,), IMAGES), ((1,), IMAGES)],
    "Sequential": [((models.Dense(3, 4), models.Tanh(), models.Dropout(0.3)), ROWS)],
    "Projection": [((6,), SEQUENCES)],
    "SelfAttention": [((6, 3), SEQUENCES), ((6, 1, False), SEQUENCES)],
    "LayerNorm": [((6,), SEQUENCES), ((3,), ROWS)],
    "Positions": [((5, 6), SEQUENCES)],
    "EachPosition": [((models.Dense(6, 2),), SEQUENCES)],
    "Residual": [((models.Dense(3, 3), models.Tanh()), ROWS)],
    "Embedding": [((5, 4), TOKENS)],
    "LanguageModel": [((5, 4, 4, 2, 1), TOKENS)],
}


def layer_classes(base=models.Layer):
    for kind in base.__subclasses__():
        if kind.__module__.startswith("mlcourse_lib.") and not inspect.isabstract(kind):
            yield kind
        yield from layer_classes(kind)


def randomised(layer, rng):
    for w in layer.parameters():
        w.value[...] = rng.normal(0, 0.5, w.value.shape)
    return layer


def test_every_layer_is_found_and_exported():
    found = {kind.__name__ for kind in layer_classes()}
    assert found >= {*SETTINGS, "ReLU", "Tanh", "Sigmoid", "Dropout", "Flatten"}
    assert found <= set(vars(models))


@pytest.mark.parametrize("kind", list(layer_classes()))
def test_backward_matches_finite_differences(kind):
    rng = np.random.default_rng(0)
    for arguments, shape in SETTINGS.get(kind.__name__, [((), ROWS), ((), IMAGES)]):
        layer = randomised(kind(*arguments), rng)
        X = rng.integers(5, size=shape) if shape is TOKENS else rng.normal(size=shape)
        assert models.gradient_error(layer, X) < 1e-7


@pytest.mark.parametrize("kind", list(layer_classes()))
def test_layer_keeps_single_precision_and_its_inputs(kind):
    arguments, shape = SETTINGS.get(kind.__name__, [((), ROWS)])[0]
    layer, X = kind(*arguments), np.ones(shape, np.float32)
    X.flags.writeable = False
    G = np.ones_like(layer.forward(X, training=True))
    G.flags.writeable = False
    results = [G, layer.backward(G), *(w.grad for w in layer.parameters())]
    assert {result.dtype for result in results} == {np.dtype(np.float32)}


def test_a_whole_convolutional_network():
    rng = np.random.default_rng(1)
    net = models.Sequential(
        models.Conv2D(1, 2, 3),
        models.MaxPool2D(),
        models.ReLU(),
        models.Conv2D(2, 3, 2),
        models.Flatten(),
        models.Dropout(0.3, 0),
        models.Dense(12, 2),
    )
    assert models.gradient_error(randomised(net, rng), rng.normal(size=(2, 8, 8, 1))) < 1e-7


@pytest.mark.parametrize("spoiled", ["X", "W", "b"])
@pytest.mark.parametrize("factor", [1.01, 0, np.nan])
def test_the_check_catches_a_wrong_gradient(spoiled, factor):
    class Wrong(models.Dense):
        def backward(self, G):
            dX = super().backward(G)
            {"X": dX, "W": self.W.grad, "b": self.b.grad}[spoiled][...] *= factor
            return dX

    X = np.random.default_rng(0).normal(size=ROWS)
    assert not models.gradient_error(Wrong(3, 2, random_state=0), X) < 1e-3


def test_the_check_names_a_wrong_shape():
    class Transposed(models.Tanh):
        def backward(self, G):
            return super().backward(G).T

    with pytest.raises(ValueError, match=r"shape \(3, 4\)"):
        models.gradient_error(Transposed(), np.ones(ROWS))


def test_single_precision_is_refused():
    with pytest.raises(ValueError, match="float64"):
        models.numerical_gradient(lambda: 0.0, np.ones(2, np.float32))
