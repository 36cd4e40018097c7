from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn import kernel_ridge, linear_model, preprocessing, svm

from library_cases import Case, Data
from mlcourse_lib import models

LAM = 0.01
# Kernel ridge and scikit-learn's quantile solver take minutes beyond this.
SLOW_ROWS = 4000


def cases(data: Data) -> Iterator[Case]:
    X, y, labels, n = data.X, data.target, data.labels, len(data.X)
    yield Case("Ridge", models.Ridge(LAM), linear_model.Ridge(n * LAM), X, y)
    yield Case("Lasso", models.Lasso(LAM), linear_model.Lasso(LAM / 2), X, y)
    net = linear_model.ElasticNet(LAM * 3 / 4, l1_ratio=1 / 3)
    yield Case("ElasticNet", models.ElasticNet(LAM), net, X, y)

    edges = np.quantile(y, [1 / 3, 2 / 3])
    C = 1 / (2 * n * LAM)

    def three_class_accuracy(model: Any) -> float:
        return model.score(data.held_out.X, np.digitize(data.held_out.target, edges))

    for name, classes, quality in [
        ("LogisticRegression", labels, None),
        ("LogisticRegression, 3 classes", np.digitize(y, edges), three_class_accuracy),
    ]:
        ours, theirs = models.LogisticRegression(LAM), linear_model.LogisticRegression(C=C)
        yield Case(name, ours, theirs, X, classes, quality=quality)
    # The same loss. scikit-learn's also penalises the intercept, hence the slack.
    theirs = svm.LinearSVC(loss="hinge", C=C, random_state=0)
    yield Case("LinearSVC", models.LinearSVC(LAM), theirs, X, labels, slack=0.005)

    rows = min(n, SLOW_ROWS)
    note = f" n={rows}" * (rows < n)
    theirs = kernel_ridge.KernelRidge(rows * LAM, kernel="rbf")
    yield Case(f"KernelRidge{note}", models.KernelRidge(LAM), theirs, X[:rows], y[:rows])
    median = linear_model.QuantileRegressor(alpha=0)
    yield Case(f"QuantileRegressor{note}", models.QuantileRegressor(), median, X[:rows], y[:rows])

    def total(model: Any) -> float:
        return float(np.square(model.transform(X[:100])).sum())

    for name in ("PolynomialFeatures", "SplineTransformer"):
        ours, theirs = (getattr(library, name)() for library in (models, preprocessing))
        yield Case(name, ours, theirs, X, then="transform", quality=total)
