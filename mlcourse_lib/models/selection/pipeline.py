"""Preparation and prediction as one model, so that both learn from the training rows alone."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from mlcourse_lib.models.base import Estimator, Transformer, clone, is_model, task_of
from mlcourse_lib.models.validation import Array


def if_inner_has_it(method: Callable[..., Any]) -> Any:
    """Offer a method only if the inner model does. scikit-learn chooses by what it finds."""

    def offer(self: "Wrapper") -> Callable[..., Any]:
        getattr(self._inner(), method.__name__)
        return method.__get__(self)

    return property(offer, doc=method.__doc__)


class Wrapper(Estimator):
    """What pipelines and searches share: each stands in for a model inside it."""

    _inner: Callable[..., Any]  # the model that predicts: the fitted one, once there is one
    _call: Callable[..., Any]  # hands X to one of that model's methods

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

    @property
    def _task(self) -> str | None:
        return task_of(self._inner())


@dataclass(eq=False)
class Pipeline(Wrapper):
    """Named transformers, applied in order, and then a model. Any may be scikit-learn's.

    `fit` works on fresh copies of the steps and keeps them in `steps_`, so nothing that a step
    learned elsewhere can leak in. Reach a step as `pipeline[-1]` or `pipeline["ridge"]`,
    and its settings as `ridge__lam`.

    >>> from mlcourse_lib.models import LinearRegression, StandardScaler
    >>> model = make_pipeline(StandardScaler(), LinearRegression()).fit([[0], [2]], [1, 5])
    >>> model.predict([[3]]).round(6), model["standardscaler"].mean_
    (array([7.]), array([1.]))
    """

    steps: list[tuple[str, Any]]

    @property
    def named_steps(self) -> dict[str, Any]:
        """The steps by name: the fitted ones, once there are any."""
        return dict(getattr(self, "steps_", self.steps))

    def __getitem__(self, key: int | str) -> Any:
        steps = self.named_steps
        return steps[key] if isinstance(key, str) else list(steps.values())[key]

    def fit(self, X: Any, y: Any = None) -> Self:
        self._forget()
        self._check_steps()
        X = self._start_fit(X) if self._takes_numbers() else X
        steps = clone(self.steps)
        for _, transformer in steps[:-1]:
            X = transformer.fit_transform(X, y)
        steps[-1][1].fit(X, y)
        self.steps_ = steps
        return self

    @if_inner_has_it
    def score(self, X: Any, y: Any = None) -> float:
        return self._call("score", X, y)

    def _call(self, method: str, X: Any, *args: Any) -> Any:
        """Pass X through the transformers, and on to a method of the last step."""
        self._require_fitted()
        X = self._query(X) if self._takes_numbers() else X
        for _, transformer in self.steps_[:-1]:
            X = transformer.transform(X)
        return getattr(self[-1], method)(X, *args)

    def _takes_numbers(self) -> bool:
        """Our transformers do. scikit-learn's may want the table as it is, with text and gaps."""
        return isinstance(self[0], Transformer)

    def _parts(self) -> dict[str, Any]:
        self._check_steps()
        return dict(self.steps)

    def _replace_part(self, name: str, part: Any) -> None:
        self.steps = list({**self._parts(), name: part}.items())

    def _check_steps(self) -> None:
        pairs = all(isinstance(step, tuple | list) and len(step) == 2 for step in self.steps)
        if not self.steps or not pairs or len(dict(self.steps)) < len(self.steps):
            raise ValueError(
                "steps must list (name, model) pairs with different names. "
                "make_pipeline(first, second) names them for you."
            )
        for name, step in self.steps:
            if not is_model(step):
                raise ValueError(f"Step {name!r} must be a model such as StandardScaler().")
        for name, step in self.steps[:-1]:
            if not hasattr(step, "transform"):
                raise ValueError(f"Step {name!r} has no transform, so it can only come last.")

    def _inner(self) -> Any:
        self._check_steps()
        return self[-1]


def make_pipeline(*steps: Any) -> Pipeline:
    """A Pipeline whose steps are named after their classes, in lower case; repeats are numbered."""
    kinds = [type(step).__name__.lower() for step in steps]
    names = [
        f"{kind}-{kinds[: i + 1].count(kind)}" if kinds.count(kind) > 1 else kind
        for i, kind in enumerate(kinds)
    ]
    return Pipeline(list(zip(names, steps, strict=True)))
