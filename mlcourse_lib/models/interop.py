"""What scikit-learn needs to use our models as its own. Only its calls lead to its import."""

import sys
from functools import cache
from typing import Any

from mlcourse_lib.models.validation import NotFittedError


def describe(task: str | None, transforms: bool) -> Any:
    """The tags from which scikit-learn learns what kind of model it has been given."""
    from sklearn import utils

    return utils.Tags(
        estimator_type=task,
        target_tags=utils.TargetTags(required=task in ("regressor", "classifier")),
        regressor_tags=utils.RegressorTags() if task == "regressor" else None,
        classifier_tags=utils.ClassifierTags() if task == "classifier" else None,
        transformer_tags=utils.TransformerTags() if transforms else None,
    )


def not_fitted(model: object) -> NotFittedError:
    """Our error, which is also scikit-learn's if that has been imported."""
    kind = _both_errors() if sys.modules.get("sklearn.exceptions") else NotFittedError
    return kind(f"This {type(model).__name__} is not fitted yet: call fit first.")


@cache
def _both_errors() -> type[NotFittedError]:
    theirs = sys.modules["sklearn.exceptions"].NotFittedError
    return type("NotFittedError", (NotFittedError, theirs), {})
