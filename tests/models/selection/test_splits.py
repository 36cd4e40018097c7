import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection as oracle

from mlcourse_lib.models import KFold, LeaveOneOut, StratifiedKFold, train_test_split


def listed(splits):
    return [(train.tolist(), held_out.tolist()) for train, held_out in splits]


@pytest.mark.parametrize("seed", range(10))
def test_unshuffled_folds_are_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    y = rng.choice(["c", "a", "b"], size=rng.integers(60, 90))
    k = int(rng.integers(2, 8))
    for ours, theirs in [
        (KFold(k), oracle.KFold(k)),
        (StratifiedKFold(k), oracle.StratifiedKFold(k)),
        (LeaveOneOut(), oracle.LeaveOneOut()),
    ]:
        assert listed(ours.split(y, y)) == listed(theirs.split(y, y))


@pytest.mark.parametrize("kind", [KFold, StratifiedKFold])
def test_shuffled_folds_hold_out_each_row_once(kind):
    y = np.repeat([0, 1, 2], [40, 11, 2])
    splits = listed(kind(5, shuffle=True, random_state=0).split(y, y))
    assert sorted(row for _, held_out in splits for row in held_out) == list(range(53))
    assert all(sorted(train + held_out) == list(range(53)) for train, held_out in splits)
    assert {len(held_out) for _, held_out in splits} == {10, 11}
    assert splits == listed(kind(5, shuffle=True, random_state=0).split(y, y))
    assert splits != listed(kind(5, shuffle=True, random_state=1).split(y, y))


def test_stratified_folds_share_each_class_evenly():
    y = np.repeat([0, 1, 2], [40, 11, 2])
    splits = StratifiedKFold(5, shuffle=True, random_state=0).split(y, y)
    counts = np.array([np.bincount(y[held_out], minlength=3) for _, held_out in splits])
    assert np.ptp(counts, axis=0).max() == 1


def test_a_split_keeps_rows_together_and_frames_as_frames():
    X = pd.DataFrame({"a": range(100)}, index=range(200, 100, -1))
    X_train, X_test, y_train, y_test = train_test_split(X, list(range(100)), test_size=0.07)
    assert (len(X_train), len(X_test)) == (93, 7)
    assert X_train["a"].tolist() == y_train.tolist()
    assert sorted([*y_train, *y_test]) == list(range(100))


@pytest.mark.parametrize("seed", range(5))
def test_a_stratified_split_keeps_proportions(seed):
    y = np.repeat([0, 1, 2], [70, 20, 10])
    _, test = train_test_split(y, test_size=30, stratify=y, random_state=seed)
    assert np.bincount(test).tolist() == [21, 6, 3]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: train_test_split([1, 2], [1]), "lengths"),
        (lambda: train_test_split([1, 2], test_size=30), "test rows"),
        (lambda: train_test_split([1, 2], test_size=1.5), "test_size"),
        (lambda: KFold(5).split([1, 2, 3]), "from 2 to 3"),
        (lambda: KFold(2, random_state=0).split([1, 2, 3]), "shuffle=True"),
        (lambda: StratifiedKFold(2).split([1, 2, 3]), "needs the labels"),
    ],
)
def test_impossible_splits_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
