import numpy as np
import pytest
from sklearn import metrics

from mlcourse_lib import models

rng = np.random.default_rng(0)
y, scores = rng.normal(size=(2, 101))
signs = np.sign(y)


def test_losses_match_scikit_learn():
    pairs = [
        (models.squared_loss(y - scores), metrics.mean_squared_error(y, scores)),
        (models.absolute_loss(y - scores), metrics.mean_absolute_error(y, scores)),
        (models.pinball_loss(y - scores, 0.8), metrics.mean_pinball_loss(y, scores, alpha=0.8)),
        (models.zero_one_loss(signs * scores), metrics.zero_one_loss(signs, np.sign(scores))),
        (models.hinge_loss(signs * scores), metrics.hinge_loss(signs, scores)),
        (models.logistic_loss(signs * scores), metrics.log_loss(signs, 1 / (1 + np.exp(-scores)))),
    ]
    for ours, theirs in pairs:
        assert ours.mean() == pytest.approx(theirs)


@pytest.mark.parametrize("quantile", [0.1, 0.5, 0.9])
def test_pinball_loss_is_least_at_its_own_quantile(quantile):
    risks = models.pinball_loss(y[:, None] - y, quantile).mean(axis=0)
    assert y[risks.argmin()] == np.quantile(y, quantile, method="inverted_cdf")
