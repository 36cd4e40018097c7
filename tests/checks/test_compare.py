import numpy as np
import pandas as pd
import pytest

from mlcourse_lib.checks.compare import Tolerance, same


@pytest.mark.parametrize("seed", range(10))
def test_each_freedom_accepts_its_own_change_and_no_other(seed):
    rng = np.random.default_rng(seed)
    A, signs = rng.normal(size=(4, 4)), np.array([1, -1, -1, 1])
    changed = {"column signs": A * signs, "row signs": A * signs[:, None], "order": A[::-1]}
    for freedom in [*changed, None]:
        for change, B in changed.items():
            assert same(B, A, Tolerance(up_to=freedom)) == (freedom == change)


def test_labels_may_be_renamed_but_not_merged_or_split():
    labels = Tolerance(up_to="labels")
    assert same([5, 5, 0, 1], [0, 0, 1, 2], labels)
    assert not same([0, 0, 1, 1], [0, 0, 1, 2], labels)
    assert not same([0, 3, 1, 2], [0, 0, 1, 2], labels)


@pytest.mark.parametrize(
    ("got", "expected", "verdict"),
    [
        (pd.Series([1, 2]), [1.0, 2.0], True),
        (np.float32(0.1), 0.1, True),
        ([np.array([1, 2]), [3]], ([1, 2], [3]), True),
        ({"a": [1]}, {"a": np.ones(1)}, True),
        (np.array(["a", "b"], dtype=object), ["a", "b"], True),
        ([1, 1], 1, False),
        (["1"], [1], False),
        (np.nan, 0, False),
        (5, np.inf, False),
        (1 + 1j, 1, False),
        (([1], [2], [3]), ([1], [2]), False),
    ],
)
def test_equality_ignores_spelling_but_not_meaning(got, expected, verdict):
    assert same(got, expected, Tolerance()) == verdict
