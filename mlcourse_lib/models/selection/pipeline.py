"""Preparation and prediction as one model, so that both learn from the training rows alone."""

from dataclasses import dataclass
from typing import Any, Self

from numpy.typing import ArrayLike

from mlcourse_lib.models.base import Estimator, clone
from mlcourse_lib.models.validation import Array


@dataclass(eq=False)
class Pipeline(Estimator):
    """Named transformers, applied in order, and then a model.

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

    def set_params(self, **params: Any) -> Self:
        """`ridge__lam=1` changes a setting of the step "ridge"; `ridge=model` replaces the step."""
        for key, value in sorted(params.items()):
            name, _, setting = key.partition("__")
            steps = dict(self.steps)
            if key == "steps":
                self.steps = value
            elif name in steps:
                step = clone(steps[name]).set_params(**{setting: value}) if setting else value
                self.steps = list({**steps, name: step}.items())
            else:
                raise ValueError(
                    f"This Pipeline has no setting {key!r}. Write step__setting, with two "
                    f"underscores. Its steps are: {', '.join(steps)}."
                )
        return self

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        X = self._start_fit(X)
        self._check_steps()
        steps = [(name, clone(step)) for name, step in self.steps]
        for _, transformer in steps[:-1]:
            X = transformer.fit_transform(X, y)
        steps[-1][1].fit(X, y)
        self.steps_ = steps
        return self

    def predict(self, X: ArrayLike) -> Array:
        return self._call("predict", X)

    def predict_proba(self, X: ArrayLike) -> Array:
        return self._call("predict_proba", X)

    def decision_function(self, X: ArrayLike) -> Array:
        return self._call("decision_function", X)

    def transform(self, X: ArrayLike) -> Array:
        return self._call("transform", X)

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None) -> Array:
        return self.fit(X, y).transform(X)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        return self._call("score", X, y)

    def _call(self, method: str, X: ArrayLike, *args: Any) -> Any:
        """Pass X through the transformers, and on to a method of the last step."""
        X = self._query(X)
        for _, transformer in self.steps_[:-1]:
            X = transformer.transform(X)
        return getattr(self[-1], method)(X, *args)

    def _check_steps(self) -> None:
        pairs = all(isinstance(step, tuple | list) and len(step) == 2 for step in self.steps)
        if not self.steps or not pairs or len(dict(self.steps)) < len(self.steps):
            raise ValueError(
                "steps must list (name, model) pairs with different names. "
                "make_pipeline(first, second) names them for you."
            )
        for name, step in self.steps:
            if not isinstance(step, Estimator):
                raise ValueError(f"Step {name!r} must be a model such as StandardScaler().")
        for name, step in self.steps[:-1]:
            if not hasattr(step, "transform"):
                raise ValueError(f"Step {name!r} has no transform, so it can only come last.")

    def _inner(self) -> Estimator:
        self._check_steps()
        return self.steps[-1][1]


def make_pipeline(*steps: Estimator) -> Pipeline:
    """A Pipeline whose steps are named after their classes, in lower case; repeats are numbered."""
    kinds = [type(step).__name__.lower() for step in steps]
    names = [
        f"{kind}-{kinds[: i + 1].count(kind)}" if kinds.count(kind) > 1 else kind
        for i, kind in enumerate(kinds)
    ]
    return Pipeline(list(zip(names, steps, strict=True)))
