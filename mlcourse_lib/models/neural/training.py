"""Forward, loss, backward, step: the loop that trains every network."""

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.neural.layers import Layer
from mlcourse_lib.models.neural.losses import NetworkLoss
from mlcourse_lib.models.neural.optimisers import SGD
from mlcourse_lib.models.settings import check_settings
from mlcourse_lib.models.validation import Array, ConvergenceError, Seed, as_numbers


def backpropagate(net: Layer, loss: NetworkLoss, X: Array, y: Array, lam: float = 0.0) -> float:
    """Return mean loss + lam * (sum of squared weights), and store its gradient in `net`."""
    objective, G = loss(net.forward(X, training=True), y)
    net.backward(G)
    for w in net.parameters():
        if lam > 0 and w.value.ndim > 1:  # the biases, which are vectors, go unpenalised
            objective += lam * float(np.vdot(w.value, w.value))
            w.grad += 2 * lam * w.value
    return objective


@np.errstate(over="ignore", invalid="ignore")  # an overflow is reported as divergence
def train_epoch(
    net: Layer,
    loss: NetworkLoss,
    optimiser: SGD,
    X: ArrayLike,
    y: ArrayLike,
    batch_size: int = 32,
    lam: float = 0.0,
    random_state: Seed = None,
) -> float:
    """One pass over the data in shuffled mini-batches. Returns the mean objective on the way.

    >>> from mlcourse_lib.models import Dense, squared_distance_loss
    >>> net, X = Dense(1, 1), np.linspace(-1, 1, 200).reshape(-1, 1)
    >>> _ = train_epoch(net, squared_distance_loss, SGD(net.parameters()), X, 3 * X, batch_size=1)
    >>> net.W.value.round(2)
    array([[3.]], dtype=float32)
    """
    check_settings(batch_size=batch_size, lam=lam)
    X, y = _single_precision(X), _targets(y)
    if len(X) != len(y):
        raise ValueError(f"X has {len(X)} examples, but y has {len(y)}.")
    parameters = net.parameters()
    if not set(optimiser.parameters) <= set(parameters):
        raise ValueError("This optimiser belongs to another network. Give it net.parameters().")
    order = np.random.default_rng(random_state).permutation(len(X))
    total = 0.0
    for start in range(0, len(X), batch_size):
        batch = order[start : start + batch_size]
        total += len(batch) * backpropagate(net, loss, X[batch], y[batch], lam)
        optimiser.step()
    if not (np.isfinite(total) and all(np.isfinite(w.value).all() for w in parameters)):
        raise ConvergenceError(
            "The network diverged: its numbers overflowed. Start again from new weights, with a "
            f"step size smaller than eta={optimiser.eta:g}, or standardise the features."
        )
    return total / len(X)


def network_output(net: Layer, X: ArrayLike, batch_size: int = 256) -> Array:
    """The output at prediction time, with dropout off. Batches keep the memory small."""
    X = _single_precision(X)
    starts = range(0, len(X), batch_size)
    return np.concatenate([net.forward(X[start : start + batch_size]) for start in starts])


def _single_precision(X: ArrayLike) -> Array:
    return as_numbers(X, "X").astype(np.float32)


def _targets(y: ArrayLike) -> Array:
    as_numbers(y, "y")
    return np.asarray(y)  # class labels stay integers
