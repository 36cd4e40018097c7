"""What all estimators share. Each is a dataclass: its fields are its settings.

Every `fit` begins with `_start_fit` or `_training_data`, and every prediction with `_query`. They
are the door at which settings and data are checked, so what follows them is only the algorithm.
"""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.interop import describe, not_fitted
from mlcourse_lib.models.settings import check_settings
from mlcourse_lib.models.validation import Array, as_labels, as_matrix, as_targets, as_vector

MOST_CLASSES = 1000


@dataclass(eq=False)
class Estimator:
    """The constructor only stores settings. `fit` learns values whose names end in `_`."""

    fit: ClassVar[Callable[..., Any]]
    _task: ClassVar[Any] = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings. If deep, also those of the models inside this one, as `part__setting`."""
        params = {field.name: getattr(self, field.name) for field in fields(self)}
        for name, part in self._parts().items() if deep else ():
            params[name] = part
            params |= {f"{name}__{key}": value for key, value in part.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Change settings. A model inside this one is changed in a copy, as it may be shared."""
        for key, value in sorted(params.items()):
            name, _, setting = key.partition("__")
            if key in self.get_params(deep=False):
                setattr(self, key, value)
            elif name in (parts := self._parts()):
                part = clone(parts[name]).set_params(**{setting: value}) if setting else value
                self._replace_part(name, part)
            else:
                known = ", ".join(self.get_params())
                raise ValueError(f"{type(self).__name__} has no setting {key!r}. It has: {known}.")
        return self

    def _parts(self) -> dict[str, Any]:
        return {name: part for name, part in self.get_params(deep=False).items() if is_model(part)}

    def _replace_part(self, name: str, part: Any) -> None:
        setattr(self, name, part)

    def _start_fit(self, X: ArrayLike) -> Array:
        """Forget any earlier fit, check the settings, and return X as a clean matrix."""
        self._forget()
        for field in fields(self):
            value = getattr(self, field.name)
            if value is field.default or value is None and "None" in str(field.type):
                continue
            check_settings(**{field.name: value})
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
                f"X has {matrix.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input, the columns that it was fitted on."
            )
        columns = list(getattr(X, "columns", []))
        if columns and self._columns and columns != self._columns:
            raise ValueError(
                f"X has columns {columns}, but the model was fitted on {self._columns}."
            )
        return matrix

    def _forget(self) -> None:
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise not_fitted(self)

    def __sklearn_is_fitted__(self) -> bool:
        from_the_door = {"n_features_in_", "classes_"}  # all that a fit learns if it fails midway
        return any(name.endswith("_") for name in vars(self).keys() - from_the_door)

    def __sklearn_tags__(self) -> Any:
        return describe(self._task, transforms=hasattr(self, "transform"))


class Regressor(Estimator):
    predict: Callable[..., Array]
    _task = "regressor"

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """R^2 on (X, y)."""
        predicted = self.predict(X)
        return r2_score(as_targets(y, len(predicted)), predicted)

    def _training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        X = self._start_fit(X)
        return X, as_targets(y, len(X))


class LinearRegressor(Regressor):
    coef_: Array
    intercept_: float

    def predict(self, X: ArrayLike) -> Array:
        return self._query(X) @ self.coef_ + self.intercept_


class Classifier(Estimator):
    predict_proba: Callable[..., Array]
    _task = "classifier"

    def predict(self, X: ArrayLike) -> Array:
        """The most probable class. A tie goes to the first in `classes_`."""
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The fraction of (X, y) that is classified correctly."""
        predicted = self.predict(X)
        return float(np.mean(predicted == as_vector(y, len(predicted))))

    def _training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """X, and each example's class as its index in `classes_`, which this learns."""
        X = self._start_fit(X)
        self.classes_, labels = as_labels(y, len(X))
        if len(self.classes_) > MOST_CLASSES:
            raise ValueError(
                f"y has {len(self.classes_):,} different labels, and the limit is "
                f"{MOST_CLASSES:,}. If y is a quantity, use a regressor."
            )
        return X, labels


class Transformer(Estimator):
    transform: Callable[..., Array]

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None) -> Array:
        return self.fit(X, y).transform(X)


def r2_score(y: Array, predicted: Array) -> float:
    """1 - RSS/TSS. A constant y has no variance to explain: it scores 1 if matched, else 0."""
    if np.ptp(y) == 0:
        return float(np.allclose(y, predicted))
    errors, deviations = y - predicted, y - np.mean(y)
    return float(1 - np.vdot(errors, errors) / np.vdot(deviations, deviations))


def is_model(value: Any) -> bool:
    """Ours or scikit-learn's: `Ridge()` is a model, and the class `Ridge` is not."""
    return hasattr(value, "get_params") and not isinstance(value, type)


def task_of(model: Any) -> str | None:
    """Whether a model, ours or scikit-learn's, is a "regressor", a "classifier" or neither."""
    if not is_model(model):
        raise ValueError(f"Expected a model such as Ridge(), with its brackets, not {model!r}.")
    return model._task if isinstance(model, Estimator) else model.__sklearn_tags__().estimator_type


def clone(model: Any) -> Any:
    """An unfitted model with the same settings, sharing nothing with the original."""
    if isinstance(model, list | tuple):
        return type(model)(clone(item) for item in model)
    if not is_model(model):
        return deepcopy(model)
    if hasattr(model, "__sklearn_clone__"):
        return model.__sklearn_clone__()
    return type(model)(**{name: clone(v) for name, v in model.get_params(deep=False).items()})
