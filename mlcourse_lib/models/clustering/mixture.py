"""Gaussian mixtures, p(x) = sum_k pi_k N(x; mu_k, Sigma_k), fitted by expectation-maximisation."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.clustering.base import Clusterer, in_order_of_appearance, require_clusters
from mlcourse_lib.models.clustering.kmeans import KMeans, as_start, assign_step
from mlcourse_lib.models.validation import Array, ConvergenceError, Seed, warn_unconverged


class Mixture(NamedTuple):
    """K weights that sum to 1, K by d means and K by d by d covariances."""

    weights: Array
    means: Array
    covariances: Array


def log_gaussian(X: Array, mean: Array, covariance: Array) -> Array:
    """log N(x; mean, covariance) for each row. With covariance = LL', z = L^-1 (x - mean).

    >>> np.exp(log_gaussian(np.array([[0.0]]), np.zeros(1), np.eye(1))).round(4)
    array([0.3989])
    """
    try:
        L = np.linalg.cholesky(covariance)
    except np.linalg.LinAlgError:
        raise ConvergenceError(
            "A component collapsed: its points have no spread in some direction, so its density is "
            "infinite. Raise reg_covar, use fewer components, or drop redundant columns."
        ) from None
    z = np.linalg.inv(L) @ (X - mean).T
    log_determinant = 2 * np.log(L.diagonal()).sum()
    return -0.5 * (np.einsum("ij,ij->j", z, z) + log_determinant + len(mean) * np.log(2 * np.pi))


def e_step(X: Array, mixture: Mixture) -> tuple[Array, Array]:
    """Bayes' rule: the n by K responsibilities P(component k | x_i), and each log p(x_i).

    >>> twins = Mixture(np.array([0.25, 0.75]), np.zeros((2, 1)), np.ones((2, 1, 1)))
    >>> e_step(np.array([[100.0]]), twins)[0]
    array([[0.25, 0.75]])
    """
    log_joint = np.array(
        [np.log(pi) + log_gaussian(X, mu, Sigma) for pi, mu, Sigma in zip(*mixture, strict=True)]
    )
    largest = log_joint.max(axis=0)
    joint = np.exp(log_joint - largest)
    total = joint.sum(axis=0)
    return (joint / total).T, largest + np.log(total)


def m_step(X: Array, responsibilities: Array, floor: float | Array = 0.0) -> Mixture:
    """Each component's share, weighted mean and weighted covariance, plus floor on its diagonal.

    >>> m_step(np.array([[0.0], [4.0]]), np.ones((2, 1)))
    Mixture(weights=array([1.]), means=array([[2.]]), covariances=array([[[4.]]]))
    """
    sizes = responsibilities.sum(axis=0)
    if not sizes.all():
        raise ConvergenceError("A component has lost all its points. Use fewer components.")
    means = responsibilities.T @ X / sizes[:, None]
    covariances = []
    for r, mean, size in zip(responsibilities.T, means, sizes, strict=True):
        centred = X - mean
        covariances.append((r * centred.T) @ centred / size)
    return Mixture(sizes / len(X), means, np.array(covariances) + floor * np.eye(X.shape[1]))


def expectation_maximisation(
    X: Array, mixture: Mixture, floor: float | Array = 1e-6, tol: float = 1e-5
) -> Iterator[tuple[Mixture, Array, float]]:
    """Yield each mixture with its responsibilities and mean log-likelihood, until that settles."""
    previous = -np.inf
    while True:
        responsibilities, log_density = e_step(X, mixture)
        log_likelihood = float(log_density.mean())
        yield mixture, responsibilities, log_likelihood
        if abs(log_likelihood - previous) <= tol:
            return
        mixture, previous = m_step(X, responsibilities, floor), log_likelihood


@dataclass(eq=False)
class GaussianMixture(Clusterer):
    """EM with full covariances from `n_init` k-means starts, or once from `means_init` (K by d).

    A component on a single point would have infinite density, so `reg_covar` is added to every
    variance. Learns `weights_`, `means_`, `covariances_`, `labels_`, `n_iter_` and `history_`,
    the mean log-likelihood at each step of the run that was kept.

    >>> model = GaussianMixture(n_components=2, random_state=0).fit([[0], [2], [20], [22]])
    >>> np.sort(model.means_.ravel()), model.weights_
    (array([ 1., 21.]), array([0.5, 0.5]))
    """

    n_components: int = 1
    reg_covar: float = 1e-6
    means_init: ArrayLike | None = None
    n_init: int = 1
    max_iter: int = 2000
    tol: float = 1e-5
    random_state: Seed = None

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        X = self._start_fit(X)
        require_clusters("n_components", self.n_components, X)
        runs = (self._run(X, labels) for labels in self._starts(X))
        mixture, self.labels_, history = max(runs, key=lambda run: run[2][-1])
        self.weights_, self.means_, self.covariances_ = mixture
        self.history_ = np.array(history)
        self.n_iter_ = len(history) - 1
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """The probability that each row came from each component, n by K."""
        return self._e_step(X)[0]

    def predict(self, X: ArrayLike) -> Array:
        """Each row's most probable component."""
        return self.predict_proba(X).argmax(axis=1)

    def score_samples(self, X: ArrayLike) -> Array:
        """log p(x) for each row."""
        return self._e_step(X)[1]

    def score(self, X: ArrayLike, y: ArrayLike | None = None) -> float:
        """The mean log-likelihood."""
        return float(self.score_samples(X).mean())

    def bic(self, X: ArrayLike) -> float:
        """-2 log-likelihood + (number of free parameters) log n. Lower is better."""
        log_density = self.score_samples(X)
        K, d = self.means_.shape
        parameters = (K - 1) + K * d + K * d * (d + 1) // 2
        return float(-2 * log_density.sum() + parameters * np.log(len(log_density)))

    def _e_step(self, X: ArrayLike) -> tuple[Array, Array]:
        return e_step(self._query(X), Mixture(self.weights_, self.means_, self.covariances_))

    def _starts(self, X: Array) -> list[Array]:
        if self.means_init is not None:
            means = as_start("means_init", self.means_init, self.n_components, X)
            return [assign_step(X, means).labels]
        rng = np.random.default_rng(self.random_state)
        # EM crawls away from a poor start, so a few cheap k-means runs for each pay for themselves.
        kmeans = KMeans(self.n_components, n_init=3, tol=1e-4, random_state=rng)
        starts = [kmeans.fit_predict(X) for _ in range(self.n_init)]
        distinct = {in_order_of_appearance(labels).tobytes(): labels for labels in starts}
        return list(distinct.values())

    def _run(self, X: Array, labels: Array) -> tuple[Mixture, Array, list[float]]:
        # The floor is scaled down where it would swamp a column in small units.
        floor = self.reg_covar * np.where((X[0] != X).any(axis=0), np.minimum(X.var(axis=0), 1), 1)
        start = m_step(X, np.eye(self.n_components)[labels], floor)
        history: list[float] = []
        steps = expectation_maximisation(X, start, floor, self.tol)
        for step in islice(steps, self.max_iter + 1):
            mixture, responsibilities, log_likelihood = step
            history.append(log_likelihood)
        if next(steps, None):
            warn_unconverged("EM", self.max_iter, "Raise max_iter or tol.")
        return mixture, responsibilities.argmax(axis=1), history
