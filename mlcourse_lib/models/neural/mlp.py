"""The multi-layer perceptron: dense layers with an activation between each pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import Classifier
from mlcourse_lib.models.neural.activations import ReLU, Sigmoid, Tanh
from mlcourse_lib.models.neural.layers import Dense, Dropout, Layer, Sequential
from mlcourse_lib.models.neural.losses import softmax, softmax_cross_entropy
from mlcourse_lib.models.neural.training import Adam, network_output, train_epoch
from mlcourse_lib.models.settings import check_settings, require_count
from mlcourse_lib.models.validation import Array, Seed, warn_unconverged

# Each activation, and the gain of the starting weights that feed it.
ACTIVATIONS: dict[str, tuple[type[Layer], float]] = {
    "relu": (ReLU, 2.0),
    "tanh": (Tanh, 1.0),
    "logistic": (Sigmoid, 1.0),
    "identity": (Sequential, 1.0),  # with no layers in it, a Sequential changes nothing
}


def dense_network(
    sizes: Sequence[int], activation: str = "relu", dropout: float = 0.0, random_state: Seed = None
) -> Sequential:
    """Dense layers from sizes[0] inputs to sizes[-1] scores. The last has no activation.

    >>> [type(layer).__name__ for layer in dense_network([64, 32, 10], dropout=0.5).layers]
    ['Dense', 'ReLU', 'Dropout', 'Dense']
    """
    check_settings(activation=activation)
    bend, gain = ACTIVATIONS[activation]
    rng = np.random.default_rng(random_state)
    layers: list[Layer] = []
    for n_in, n_out in pairwise(sizes[:-1]):
        layers += [Dense(n_in, n_out, gain, rng), bend()]
        if dropout:
            layers.append(Dropout(dropout, rng))
    return Sequential(*layers, Dense(sizes[-2], sizes[-1], 1.0, rng))


@dataclass(eq=False)
class MLPClassifier(Classifier):
    """Lower mean cross-entropy + lam * (sum of squared weights) by Adam, for a set time.

    The objective is not convex, and training is not run to a minimum: it makes `epochs` passes.
    Learns `network_`, and `loss_curve_`, the objective in each epoch.

    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["same", "differ", "differ", "same"]
    >>> MLPClassifier(random_state=0).fit(X, y).predict(X).tolist()
    ['same', 'differ', 'differ', 'same']
    """

    hidden_layer_sizes: int | Sequence[int] = (100,)
    activation: str = "relu"
    lam: float = 1e-4
    dropout: float = 0.0
    eta: float = 0.01
    batch_size: int = 200
    epochs: int = 50
    random_state: Seed = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, labels = self._training_data(X, y)
        hidden, K = np.atleast_1d(self.hidden_layer_sizes).tolist(), len(self.classes_)
        for size in hidden:
            require_count("Each of hidden_layer_sizes", size)
        rng = np.random.default_rng(self.random_state)
        net = dense_network([X.shape[1], *hidden, K], self.activation, self.dropout, rng)
        adam = Adam(net.parameters(), self.eta)
        curve = [
            train_epoch(net, softmax_cross_entropy, adam, X, labels, self.batch_size, self.lam, rng)
            for _ in range(self.epochs)
        ]
        self.network_, self.loss_curve_ = net, np.array(curve)
        guessing = -np.mean(np.log(np.bincount(labels) / len(X))[labels])
        if K > 1 and (curve[-1] > guessing or curve[-1] > min(curve) + 0.1):
            advice = (
                f"Its loss ended at {curve[-1]:.3g}: its lowest was {min(curve):.3g}, and ignoring "
                f"X gives {guessing:.3g}. Standardise the features, use a step size smaller than "
                f"eta={self.eta:g}, or train for more epochs."
            )
            warn_unconverged("The network", adam.t, advice)
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        X = self._query(X)
        return softmax(network_output(self.network_, X).astype(float))
