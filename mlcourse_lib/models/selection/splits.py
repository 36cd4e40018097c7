"""Ways to divide rows into a part to learn from and a part to be judged on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import ceil
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import task_of
from mlcourse_lib.models.settings import check_settings, require_count
from mlcourse_lib.models.validation import Array, Seed, as_labels

Split = tuple[Array, Array]


def take_rows(data: Any, rows: Array) -> Any:
    """Rows by position. A DataFrame or Series stays one, whatever its index."""
    return data.iloc[rows] if hasattr(data, "iloc") else np.asarray(data)[rows]


def count_rows(*arrays: Any) -> int:
    """The number of rows, which all the arrays must share."""
    lengths = [len(array) for array in arrays]
    if len(set(lengths)) != 1:
        raise ValueError(f"Pass arrays with one row per example. These have lengths {lengths}.")
    return lengths[0]


def spread_classes(labels: Array) -> Array:
    """An order of the rows in which each class is spread evenly from start to end.

    >>> labels = np.array([0, 0, 0, 0, 1, 1])
    >>> labels[spread_classes(labels)]
    array([0, 1, 0, 0, 1, 0])
    """
    position = np.empty(len(labels))
    for label, size in enumerate(np.bincount(labels)):
        position[labels == label] = (np.arange(size) + 0.5) / size
    return np.argsort(position, kind="stable")


def train_test_split(
    *arrays: Any,
    test_size: float = 0.25,
    random_state: Seed = None,
    shuffle: bool = True,
    stratify: ArrayLike | None = None,
) -> list[Any]:
    """Cut each array into training and test rows: X_train, X_test, y_train, y_test.

    `test_size` is a share of the rows (rounded up) or a whole number of them. With `stratify=y`,
    both parts have the classes of y in the same proportions.

    >>> train_test_split([1, 2, 3, 4], shuffle=False)
    [array([1, 2, 3]), array([4])]
    """
    n = count_rows(*arrays)
    if isinstance(test_size, Integral):
        n_test = int(test_size)
    else:
        check_settings(test_size=test_size)
        n_test = ceil(round(test_size * n, 9))  # in floats, 0.07 * 100 is just above 7
    require_count("The number of test rows", n_test, 1, n - 1)
    order = np.random.default_rng(random_state).permutation(n) if shuffle else np.arange(n)
    if stratify is not None:
        order = order[spread_classes(as_labels(stratify, n)[1][order])]
    parts = order[:-n_test], order[-n_test:]
    return [take_rows(array, rows) for array in arrays for rows in parts]


@dataclass
class KFold:
    """K blocks whose sizes differ by at most one. Each is held out once.

    >>> [held_out.tolist() for train, held_out in KFold(3).split(range(7))]
    [[0, 1, 2], [3, 4], [5, 6]]
    """

    n_splits: int = 5
    shuffle: bool = False
    random_state: Seed = None

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        """K pairs of row numbers: (training rows, held-out rows)."""
        n = len(X)
        if groups is not None:
            raise ValueError("These folds ignore groups. Use scikit-learn's GroupKFold.")
        require_count("n_splits", self.n_splits, 2, n)
        if self.random_state is not None and not self.shuffle:
            raise ValueError("random_state does nothing unless you also pass shuffle=True.")
        rng = np.random.default_rng(self.random_state)
        order = rng.permutation(n) if self.shuffle else np.arange(n)
        strata = self._strata(y, n)[order]
        # Deal the rows out like cards, class after class, then put each class's hand in order.
        dealt = np.arange(n) % self.n_splits
        fold = np.empty(n, dtype=int)
        fold[order[np.argsort(strata, kind="stable")]] = dealt[np.lexsort((dealt, np.sort(strata)))]
        return ((np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in np.unique(fold))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits

    def _strata(self, y: Any, n: int) -> Array:
        return np.zeros(n, dtype=int)


class StratifiedKFold(KFold):
    """K folds that share out each class as evenly as they can.

    >>> y = ["a", "a", "a", "a", "b", "b"]
    >>> [held_out.tolist() for train, held_out in StratifiedKFold(2).split(y, y)]
    [[0, 1, 4], [2, 3, 5]]
    """

    def _strata(self, y: Any, n: int) -> Array:
        """Each row's class, named by the first row that has it."""
        if y is None:
            raise ValueError("StratifiedKFold needs the labels: call split(X, y).")
        labels = as_labels(y, n)[1]
        return np.unique(labels, return_index=True)[1][labels]


@dataclass
class LeaveOneOut:
    """n folds of one row each."""

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        return KFold(len(X)).split(X, y, groups)

    def get_n_splits(self, X: Any, y: Any = None, groups: Any = None) -> int:
        return len(X)


Folds = int | KFold | LeaveOneOut | Iterable[Split]


def make_splits(cv: Any, model: Any, X: Any, y: Any) -> list[Split]:
    """`cv` is a number of folds (stratified for a classifier), a splitter, or ready-made splits."""
    count_rows(X, y)
    if isinstance(cv, int | float | np.number | str):
        require_count("cv", cv, 2, len(X))
        cv = (StratifiedKFold if task_of(model) == "classifier" else KFold)(int(cv))
    splits = list(cv.split(X, y) if hasattr(cv, "split") else cv)
    if not splits:
        raise ValueError("cv holds no splits. A generator can be used only once: pass a list.")
    return splits
