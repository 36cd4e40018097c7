from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn import decomposition

from library_cases import Case, Data
from mlcourse_lib import models


def cases(data: Data) -> Iterator[Case]:
    yield Case(
        "PCA",
        models.PCA(n_components=3),
        decomposition.PCA(n_components=3),
        data.X,
        then="transform",
        quality=lambda model: model.explained_variance_ratio_.sum(),
    )

    # Gaussian features have no independent components to find, so mix heavy-tailed sources.
    rng = np.random.default_rng(0)
    sources = rng.laplace(size=(len(data.X), 5))
    mixed = sources @ rng.normal(size=(5, data.X.shape[1]))

    def recovery(model: Any) -> float:
        correlations = np.corrcoef(sources.T, model.transform(mixed).T)[:5, 5:]
        return np.abs(correlations).max(axis=1).mean()

    yield Case(
        "FastICA",
        models.FastICA(n_components=5, random_state=0),
        decomposition.FastICA(n_components=5, random_state=0),
        mixed,
        then="transform",
        quality=recovery,
    )
