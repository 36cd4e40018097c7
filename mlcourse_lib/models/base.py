"""What all estimators share. Each is a dataclass: its fields are its settings."""

from copy import deepcopy
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.validation import Array, NotFittedError, as_matrix, as_targets, as_vector


@dataclass(eq=False)
class Estimator:
    """The constructor only stores settings. `fit` learns values whose names end in `_`."""

    if TYPE_CHECKING:

        def fit(self, X: Any, y: Any) -> Self: ...

    def get_params(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        known = self.get_params()
        for name, value in params.items():
            if name not in known:
                raise ValueError(
                    f"{type(self).__name__} has no setting {name!r}. It has: {', '.join(known)}."
                )
            setattr(self, name, value)
        return self

    def _start_fit(self, X: ArrayLike) -> Array:
        """Forget any earlier fit, and return X as a clean matrix."""
        for name in self._learned():
            delattr(self, name)
        matrix = as_matrix(X)
        self.n_features_in_ = matrix.shape[1]
        self._columns = list(getattr(X, "columns", []))
        return matrix

    def _query(self, X: ArrayLike) -> Array:
        """X as a clean matrix, with the columns that the model was fitted on."""
        self._require_fitted()
        matrix = as_matrix(X)
        if matrix.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {matrix.shape[1]} columns, but the model was fitted on "
                f"{self.n_features_in_}."
            )
        columns = list(getattr(X, "columns", []))
        if columns and self._columns and columns != self._columns:
            raise ValueError(
                f"X has columns {columns}, but the model was fitted on {self._columns}."
            )
        return matrix

    def _require_fitted(self) -> None:
        # A fit that failed midway has learned only n_features_in_.
        if len(self._learned()) < 2:
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")

    def _learned(self) -> list[str]:
        return [name for name in vars(self) if name.endswith("_")]


class Regressor(Estimator):
    if TYPE_CHECKING:

        def predict(self, X: ArrayLike) -> Array: ...

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """R^2 on (X, y)."""
        predicted = self.predict(X)
        return r2_score(as_targets(y, len(predicted)), predicted)


class Classifier(Estimator):
    if TYPE_CHECKING:

        def predict(self, X: ArrayLike) -> Array: ...

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The fraction of (X, y) that is classified correctly."""
        predicted = self.predict(X)
        return float(np.mean(predicted == as_vector(y, len(predicted))))


class Transformer(Estimator):
    if TYPE_CHECKING:

        def transform(self, X: ArrayLike) -> Array: ...

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None) -> Array:
        return self.fit(X, y).transform(X)


def r2_score(y: Array, predicted: Array) -> float:
    """1 - RSS/TSS. A constant y has no variance to explain: it scores 1 if matched, else 0."""
    if np.ptp(y) == 0:
        return float(np.allclose(y, predicted))
    errors, deviations = y - predicted, y - np.mean(y)
    return float(1 - np.vdot(errors, errors) / np.vdot(deviations, deviations))


E = TypeVar("E", bound=Estimator)


def clone(model: E) -> E:
    """An unfitted model with the same settings, sharing nothing with the original."""
    return type(model)(**{name: _fresh(value) for name, value in model.get_params().items()})


def _fresh(setting: Any) -> Any:
    if isinstance(setting, Estimator):
        return clone(setting)
    if isinstance(setting, list | tuple):
        return type(setting)(_fresh(item) for item in setting)
    return deepcopy(setting)
