"""Answers to any challenge that take no thought: one-hot encoding and a model with its defaults."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from mlcourse_lib.checks.challenge import Challenge

# Rarer values of a text column share one feature, which keeps a column of dates or ids small.
MOST_CATEGORIES = 30
# Half of scikit-learn's default, which scores nearly the same in half the time.
TREES = 50
REGRESSORS = {
    "linear model": make_pipeline(StandardScaler(), Ridge()),
    "random forest": RandomForestRegressor(TREES),
    "gradient boosting": HistGradientBoostingRegressor(),
}
CLASSIFIERS = {
    "linear model": make_pipeline(StandardScaler(), LogisticRegression()),
    "random forest": RandomForestClassifier(TREES),
    "gradient boosting": HistGradientBoostingClassifier(),
}


def default_answers(challenge: Challenge, classes: int) -> dict[str, Callable[..., Any]]:
    """Make an answer from each default model. `classes` is the number of clusters to find."""
    models = {
        "number": REGRESSORS,
        "probability": CLASSIFIERS,
        "label": CLASSIFIERS,
        "cluster": {
            "k-means": KMeans(classes),
            "k-means on standardised columns": make_pipeline(StandardScaler(), KMeans(classes)),
        },
    }[challenge.scale.needs]
    answer = _predict_and_estimate if challenge.estimate else _predict
    return {name: partial(answer, challenge, model) for name, model in models.items()}


def _predict(challenge: Challenge, model: Any, train: pd.DataFrame, new: pd.DataFrame) -> Any:
    """Fit the model on every column that is known at the moment of prediction, and predict."""
    columns = new.columns.drop(list(challenge.afterwards))
    one_hot = OneHotEncoder(
        handle_unknown="infrequent_if_exist", max_categories=MOST_CATEGORIES, sparse_output=False
    )
    encode = make_column_transformer(
        (SimpleImputer(), make_column_selector(dtype_include=np.number)),
        (
            "drop" if challenge.scale.needs == "cluster" else one_hot,
            make_column_selector(dtype_exclude=np.number),
        ),
    )
    fitted = make_pipeline(encode, clone(model)).fit(train[columns], train.get(challenge.target))
    if challenge.scale.needs == "probability":
        return fitted.predict_proba(new[columns])[:, 1]
    return fitted.predict(new[columns])


def _predict_and_estimate(
    challenge: Challenge, model: Any, train: pd.DataFrame, new: pd.DataFrame
) -> tuple[Any, float]:
    """Predict, and estimate the error on a random split of the rows, which ignores any groups."""
    rest, held = train_test_split(train)
    predicted = _predict(challenge, model, rest, held[new.columns])
    estimate = challenge.scale.of(held[challenge.target].to_numpy(), predicted)
    return _predict(challenge, model, train, new), estimate
