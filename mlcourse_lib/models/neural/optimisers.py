"""Ways to turn the stored gradients into a step. `step` moves the parameters in place."""

import numpy as np

from mlcourse_lib.models.neural.layers import Parameter
from mlcourse_lib.models.settings import check_settings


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
