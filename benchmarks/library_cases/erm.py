from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn import linear_model, preprocessing, svm

from library_cases import Case, Data
from mlcourse_lib import models

LAM = 0.01
# scikit-learn's exact SVM and quantile solvers take minutes beyond this.
SLOW_ROWS = 4000


def cases(data: Data) -> Iterator[Case]:
    X, y, labels, n = data.X, data.target, data.labels, len(data.X)
    yield Case("Ridge", models.Ridge(LAM), linear_model.Ridge(n * LAM), X, y)
    yield Case("Lasso", models.Lasso(LAM), linear_model.Lasso(LAM / 2), X, y)
    net = linear_model.ElasticNet(LAM * 3 / 4, l1_ratio=1 / 3)
    yield Case("ElasticNet", models.ElasticNet(LAM), net, X, y)

    thirds = np.digitize(y, np.quantile(y, [1 / 3, 2 / 3]))
    for name, classes in [
        ("LogisticRegression", labels),
        ("LogisticRegression, 3 classes", thirds),
    ]:
        theirs = linear_model.LogisticRegression(C=1 / (2 * n * LAM))
        yield Case(name, models.LogisticRegression(LAM), theirs, X, classes, slack=0.005)

    rows = min(n, SLOW_ROWS)
    note = f" n={rows}" * (rows < n)
    exact = svm.SVC(kernel="linear", C=1 / (2 * rows * LAM))
    yield Case(f"LinearSVC{note}", models.LinearSVC(LAM), exact, X[:rows], labels[:rows])
    median = linear_model.QuantileRegressor(alpha=0)
    yield Case(f"QuantileRegressor{note}", models.QuantileRegressor(), median, X[:rows], y[:rows])

    def total(model: Any) -> float:
        return float(np.square(model.transform(X[:100])).sum())

    for name in ("PolynomialFeatures", "SplineTransformer"):
        ours, theirs = (getattr(library, name)() for library in (models, preprocessing))
        yield Case(name, ours, theirs, X, then="transform", quality=total)
