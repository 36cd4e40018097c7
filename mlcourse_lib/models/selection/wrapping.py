"""What pipelines and searches share: each stands in for a model inside it."""

from collections.abc import Callable
from typing import Any

from mlcourse_lib.models.base import Estimator, task_of
from mlcourse_lib.models.validation import Array


def if_inner_has_it(method: Callable[..., Any]) -> Any:
    """Offer a method only if the inner model does. scikit-learn chooses by what it finds."""

    def offer(self: "Wrapper") -> Callable[..., Any]:
        getattr(self._inner(), method.__name__)
        return method.__get__(self)

    return property(offer, doc=method.__doc__)


class Wrapper(Estimator):
    @if_inner_has_it
    def predict(self, X: Any) -> Array:
        return self._call("predict", X)

    @if_inner_has_it
    def predict_proba(self, X: Any) -> Array:
        return self._call("predict_proba", X)

    @if_inner_has_it
    def decision_function(self, X: Any) -> Array:
        return self._call("decision_function", X)

    @if_inner_has_it
    def transform(self, X: Any) -> Array:
        return self._call("transform", X)

    @if_inner_has_it
    def fit_transform(self, X: Any, y: Any = None) -> Array:
        return self.fit(X, y).transform(X)

    @property
    def classes_(self) -> Array:
        return self._inner().classes_

    def _task(self) -> str | None:
        return task_of(self._inner())

    def _inner(self) -> Any:
        """The model that makes the predictions: the fitted one, once there is one."""
        raise NotImplementedError

    def _call(self, method: str, X: Any, *args: Any) -> Any:
        raise NotImplementedError
