"""Forward, loss, backward, step. An optimiser's `step` moves the parameters in place."""

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.neural.layers import Layer, Parameter
from mlcourse_lib.models.neural.losses import NetworkLoss
from mlcourse_lib.models.settings import check_settings
from mlcourse_lib.models.validation import Array, ConvergenceError, Seed, as_numbers


class SGD:
    """w <- w - eta g, where g is the gradient on one mini-batch.

    >>> w = Parameter([1.0])
    >>> w.grad[:] = 2
    >>> SGD([w], eta=0.25).step()
    >>> w.value
    array([0.5], dtype=float32)
    """

    def __init__(self, parameters: list[Parameter], eta: float = 0.1) -> None:
        check_settings(eta=eta)
        self.parameters = parameters
        self.eta = eta

    def step(self) -> None:
        for w in self.parameters:
            w.value -= self.eta * w.grad


class Momentum(SGD):
    """v <- beta v + g, then w <- w - eta v. Gradients that agree add up, and zigzags cancel."""

    def __init__(self, parameters: list[Parameter], eta: float = 0.01, beta: float = 0.9) -> None:
        super().__init__(parameters, eta)
        check_settings(beta=beta)
        self.beta = beta
        self.velocities = [np.zeros_like(w.value) for w in parameters]

    def step(self) -> None:
        for w, v in zip(self.parameters, self.velocities, strict=True):
            v *= self.beta
            v += w.grad
            w.value -= self.eta * v


class Adam(SGD):
    """w <- w - eta g_bar / (sqrt(s) + 1e-8), where g_bar and s are running means of g and g^2.

    Each weight moves by roughly eta at most, whatever the size of its gradient. Both means start
    at 0, so at step t they are too small by a factor 1 - beta^t, which is divided out.
    """

    def __init__(
        self,
        parameters: list[Parameter],
        eta: float = 0.001,
        beta_1: float = 0.9,
        beta_2: float = 0.999,
    ) -> None:
        super().__init__(parameters, eta)
        check_settings(beta_1=beta_1, beta_2=beta_2)
        self.beta_1, self.beta_2, self.t = beta_1, beta_2, 0
        self.means = [np.zeros_like(w.value) for w in parameters]
        self.squares = [np.zeros_like(w.value) for w in parameters]

    def step(self) -> None:
        self.t += 1
        for w, g_bar, s in zip(self.parameters, self.means, self.squares, strict=True):
            g_bar += (1 - self.beta_1) * (w.grad - g_bar)
            s += (1 - self.beta_2) * (w.grad**2 - s)
            g_hat = g_bar / (1 - self.beta_1**self.t)
            s_hat = s / (1 - self.beta_2**self.t)
            w.value -= self.eta * g_hat / (np.sqrt(s_hat) + 1e-8)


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
    as_numbers(y, "y")  # only a check, since class labels must stay integers
    X, y = as_numbers(X, "X").astype(np.float32), np.asarray(y)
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
    X = as_numbers(X, "X").astype(np.float32)
    starts = range(0, len(X), batch_size)
    return np.concatenate([net.forward(X[start : start + batch_size]) for start in starts])
