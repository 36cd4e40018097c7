"""Decision trees (CART): cut the space into boxes, and average the targets in the query's box."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import clone
from mlcourse_lib.models.local.averaging import Averaging, AveragingClassifier, AveragingRegressor
from mlcourse_lib.models.local.growing import Grower
from mlcourse_lib.models.local.nodes import LEAF, Tree
from mlcourse_lib.models.local.pruning import PruningPath, prune, pruning_path
from mlcourse_lib.models.local.splitting import SortedColumns
from mlcourse_lib.models.validation import (
    Array,
    NotFittedError,
    Seed,
    require_choice,
    require_count,
    require_number,
)


def count_features(max_features: float | str | None, d: int) -> int:
    """How many of d features a node tries: a count, a share, "sqrt", "log2", or None for all.

    >>> [count_features(setting, 30) for setting in (4, 0.5, "sqrt", None)]
    [4, 15, 5, 30]
    """
    if max_features is None or isinstance(max_features, str):
        counts = {None: d, "sqrt": np.sqrt(d), "log2": np.log2(d)}
        require_choice("max_features, unless a number,", max_features, tuple(counts))
        return max(1, int(counts[max_features]))
    if isinstance(max_features, Integral):
        require_count("max_features", max_features, 1, d)
        return int(max_features)
    require_number("max_features, as a share,", max_features, 0, 1)
    return max(1, int(max_features * d))


@dataclass(eq=False)
class DecisionTree(Averaging):
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_features: float | str | None = None
    lam: float = 0.0
    random_state: Seed = None

    def _grow(self, X: Array, Y: Array, samples: Array, rng: np.random.Generator) -> list[Tree]:
        if self.max_depth is not None:
            require_count("max_depth", self.max_depth, 0)
        require_count("min_samples_split", self.min_samples_split, 2)
        require_count("min_samples_leaf", self.min_samples_leaf)
        require_number("lam", self.lam)
        if not (np.ptp(Y) == 0 or 1e-100 < np.ptp(Y) < 1e100):
            raise ValueError("The spread of y is too large or too small to square. Rescale y.")
        max_features = count_features(self.max_features, X.shape[1])
        grower = Grower(
            SortedColumns(X),
            Y,
            max_depth=np.inf if self.max_depth is None else self.max_depth,
            min_split=max(self.min_samples_split, 2 * self.min_samples_leaf),
            min_leaf=self.min_samples_leaf,
            max_features=max_features,
            # In a forest, ties must not all fall to the first feature.
            rng=rng if max_features < X.shape[1] or len(samples) > 1 else None,
        )
        return [prune(tree, self.lam) if self.lam else tree for tree in grower.grow(samples)]

    def _learn(self, X: Array, Y: Array) -> None:
        rng = np.random.default_rng(self.random_state)
        self._adopt(self._grow(X, Y, np.arange(len(X))[None], rng)[0])

    def _adopt(self, tree: Tree) -> None:
        self.tree_ = tree
        self.feature_importances_ = tree.importances(self.n_features_in_)

    def _average(self, X: Array) -> Array:
        return self.tree_.value.take(self.tree_.find_leaves(X), axis=0)

    def apply(self, X: ArrayLike) -> Array:
        """The number of the leaf that each row falls in."""
        X = self._query(X)
        return self.tree_.find_leaves(X)

    def get_depth(self) -> int:
        return int(fitted_tree(self).depth[-1])

    def get_n_leaves(self) -> int:
        return len(fitted_tree(self).splits) + 1

    def cost_complexity_pruning_path(self, X: ArrayLike, y: ArrayLike) -> PruningPath:
        """The values of `lam` worth trying on (X, y), each with its tree's loss and leaves."""
        return pruning_path(clone(self).set_params(lam=0).fit(X, y).tree_)


class DecisionTreeRegressor(DecisionTree, AveragingRegressor):
    """Greedily makes the cut that most lowers the squared error, and repeats on both sides.

    Growth stops at `max_depth`, in nodes smaller than `min_samples_split`, and where a side would
    be smaller than `min_samples_leaf`. With `lam` above 0 (scikit-learn's `ccp_alpha`) the tree is
    then pruned to minimise mean squared error + lam * leaves. Unless `max_features` makes each node
    draw some of the features, nothing is random. Learns `tree_` and `feature_importances_`.

    >>> model = DecisionTreeRegressor(max_depth=1).fit([[1], [2], [3], [4]], [5, 7, 20, 22])
    >>> model.predict([[2.4], [2.6]])
    array([ 6., 21.])
    """


class DecisionTreeClassifier(DecisionTree, AveragingClassifier):
    """As `DecisionTreeRegressor`, with the Gini impurity 1 - sum_c p_c^2 as the mean loss.

    >>> model = DecisionTreeClassifier().fit([[1], [2], [3]], ["no", "no", "yes"])
    >>> print(export_text(model, feature_names=["size"]))
    size <= 2.5: no (n = 2)
    size > 2.5: yes (n = 1)
    """


def fitted_tree(model: Any) -> Tree:
    if not hasattr(model, "tree_"):
        raise NotFittedError(f"This {type(model).__name__} is not a fitted tree: call fit first.")
    return model.tree_


def export_text(
    model: DecisionTree, feature_names: Sequence[str] | None = None, max_depth: int = 10
) -> str:
    """A fitted tree's questions and answers, indented by level, down to `max_depth`."""
    tree, d = fitted_tree(model), model.n_features_in_
    names = model._columns or [f"x{j}" for j in range(d)]
    names = names if feature_names is None else list(feature_names)
    if len(names) != d:
        raise ValueError(f"The tree has {d} features, but there are {len(names)} names.")
    lines, waiting = [], [(0, "always")]
    while waiting:
        node, condition = waiting.pop()
        line = "    " * (tree.depth[node] - 1) + condition
        if tree.feature[node] == LEAF:
            lines.append(f"{line}: {_answer(model, tree.value[node])} (n = {tree.size[node]})")
        elif tree.depth[node] >= max_depth:
            lines.append(f"{line}: ... (n = {tree.size[node]})")
        else:
            lines += [line] if node else []
            name, cut, left = names[tree.feature[node]], tree.threshold[node], tree.left[node]
            waiting += [(left + 1, f"{name} > {cut:.6g}"), (left, f"{name} <= {cut:.6g}")]
    return "\n".join(lines)


def _answer(model: DecisionTree, value: Array) -> str:
    if isinstance(model, AveragingClassifier):
        return str(model.classes_[value.argmax()])
    return f"{value[0]:.6g}"
