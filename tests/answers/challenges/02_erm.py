import numpy as np
from sklearn.linear_model import Lasso, LogisticRegression

from mlcourse_lib import models
from mlcourse_lib.grading.standard.challenges import lands


def features(table):
    return np.array([[a == b for a in text for b in "ACGT"] for text in table.sequence], float)


def chances(model, train, new, kept=slice(None)):
    model.fit(features(train)[:, kept], train.splice)
    return model.predict_proba(features(new)[:, kept])[:, 1]


@lands(1)
def heavy_ridge(train, new):
    return chances(models.LogisticRegression(lam=0.1), train, new)


@lands(2)
def tuned_ridge(train, new):
    return chances(LogisticRegression(C=1), train, new)


@lands(3)
def lasso_then_logistic(train, new):
    kept = Lasso(alpha=0.02).fit(features(train), train.splice).coef_ != 0
    return chances(LogisticRegression(C=3), train, new, kept)


@lands(3)
def the_middle_alone(train, new):
    return chances(LogisticRegression(C=3), train, new, slice(4 * 27, 4 * 36))


@lands(1, "almost certain")
def hardly_any_penalty(train, new):
    return chances(models.LogisticRegression(lam=1e-7), train, new)


@lands(0, "reversed")
def wrong_column(train, new):
    return 1 - chances(LogisticRegression(), train, new)


@lands(0, "only 0s and 1s")
def labels(train, new):
    return chances(LogisticRegression(), train, new).round()
