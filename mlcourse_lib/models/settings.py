"""What each setting may be. A name means the same in every model, so one table checks them all."""

from numbers import Integral, Real
from typing import Any

import numpy as np

COUNTS_FROM = {
    0: "degree length max_depth n_blocks order",
    1: "batch_size context epochs max_iter min_samples_leaf n_estimators n_heads n_in n_init "
    "n_neighbors n_out n_repeats n_tokens size width",
    2: "branching_factor min_samples_split n_knots",
}
NUMBERS = {
    "of at least 0": ("coef0 gain lam reg_covar tol", lambda x: x >= 0),
    "above 0": (
        "bandwidth distance_threshold eta gamma learning_rate temperature threshold",
        lambda x: x > 0,
    ),
    "from 0 to 1": ("beta l1_ratio", lambda x: 0 <= x <= 1),
    "above 0 and below 1": ("beta_1 beta_2 level quantile test_size", lambda x: 0 < x < 1),
    "of at least 0 and below 1": ("dropout p", lambda x: 0 <= x < 1),
}
CHOICES = {
    "activation": ("relu", "tanh", "logistic", "identity"),
    "affinity": ("rbf", "nearest_neighbors"),
    "knots": ("uniform", "quantile"),
    "linkage": ("ward", "complete", "single"),
    "metric": ("euclidean", "manhattan", "cosine"),
    "solver": ("newton", "descent"),
}
_LOWEST = {name: low for low, names in COUNTS_FROM.items() for name in names.split()}
_RANGES = {name: words for words, (names, _) in NUMBERS.items() for name in names.split()}


def check_settings(**settings: Any) -> None:
    """Refuse, by name, any setting that breaks its rule above.

    >>> check_settings(lam=-1)
    Traceback (most recent call last):
    ValueError: lam must be a number of at least 0, not -1.
    """
    for name, value in settings.items():
        if name in _LOWEST:
            require_count(name, value, _LOWEST[name])
        elif name in CHOICES:
            require_choice(name, value, CHOICES[name])
        elif name in _RANGES:
            words = _RANGES[name]
            if not (isinstance(value, Real) and value < np.inf and NUMBERS[words][1](value)):
                raise ValueError(f"{name} must be a number {words}, not {value!r}.")


def require_count(name: str, value: object, low: int = 1, high: float = np.inf) -> None:
    """For a count whose limit depends on the data, such as a number of clusters."""
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        allowed = f"of at least {low}" if high == np.inf else f"from {low} to {high} on this data"
        raise ValueError(f"{name} must be a whole number {allowed}, not {value!r}.")


def require_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
