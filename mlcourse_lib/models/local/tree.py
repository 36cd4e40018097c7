"""Decision trees: make the cut that most lowers the squared error, and repeat on both sides.

In classification the targets y have a column of zeros and ones for each class. Their means are the
classes' shares, and their squared error is the node's size times its Gini impurity. So one
algorithm serves both tasks.
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mlcourse_lib.models.base import Classifier, Estimator, Regressor, clone
from mlcourse_lib.models.interop import not_fitted
from mlcourse_lib.models.local.nodes import LEAF, TIE, PruningPath, Tree, prune, pruning_path
from mlcourse_lib.models.settings import require_choice, require_count
from mlcourse_lib.models.validation import Array, Seed

FindCut = Callable[[Array, Array], tuple[int, float] | None]


def best_cut(X: Array, residuals: Array, min_leaf: int = 1) -> tuple[int, float] | None:
    """The feature j and threshold t of the best question "x_j <= t?", or None if none is allowed.

    `residuals` is y minus its mean. If those left of a cut sum to s, those right of it sum to -s,
    and giving each side its own mean lowers the squared error by s^2 / n_left + s^2 / n_right.
    Of equally good cuts, the one with the fewest rows on its left wins, then the first feature.

    >>> best_cut(np.array([[1, 5], [2, 9], [3, 6]]), np.array([-1.0, 2.0, -1.0]))
    (1, 7.5)
    """
    n, order, x = len(X), X.argsort(axis=0), np.sort(X, axis=0)
    n_left = np.arange(1.0, n)[:, None]  # tables below are thresholds by features
    n_right = n - n_left
    s_squared = sum(r[order[:-1]].cumsum(axis=0) ** 2 for r in residuals.reshape(n, -1).T)
    gain = s_squared * (1 / n_left + 1 / n_right)
    allowed = (x[:-1] < x[1:]) & (np.minimum(n_left, n_right) >= min_leaf)
    if not allowed.any():
        return None
    i, j = first_largest(np.where(allowed, gain, -1))
    return j, halfway(x.item(i, j), x.item(i + 1, j))


def first_largest(table: Array) -> tuple[int, int]:
    """The row and column of the first entry that equals the largest, apart from rounding."""
    largest = table.item(table.argmax())
    return divmod(int((table >= largest * (1 - TIE)).argmax()), table.shape[1])


def halfway(below: float, above: float) -> float:
    """The midpoint, or `below` if the floats are so close that the midpoint rounds to `above`."""
    middle = (below + above) / 2
    return middle if middle < above else below


def grow_tree(X: Array, y: Array, max_depth: float = np.inf, find_cut: FindCut = best_cut) -> Tree:
    """Cut each node in turn, from the root down, until no node can be cut.

    `find_cut(X, residuals)` chooses a node's cut, or returns None to make the node a leaf.
    """
    nodes, waiting = [], deque([(X, y, 0)])
    while waiting:
        X, y, depth = waiting.popleft()
        mean, loss = mean_and_loss(y)
        cut = find_cut(X, y - mean) if loss > 0 and depth < max_depth else None
        j, t = cut or (LEAF, 0.0)
        nodes.append((j, t, mean, len(y), loss, depth))
        if cut:
            left = X[:, j] <= t
            waiting += [(X[side], y[side], depth + 1) for side in (left, ~left)]
    return Tree.from_nodes(nodes)


def mean_and_loss(y: Array) -> tuple[Array, float]:
    """The mean of the targets and their squared error, which is exactly 0 if they are all equal."""
    if len(y) == 1 or not np.count_nonzero(y != y[0]):
        return y[0], 0.0
    mean = y.sum(axis=0) / len(y)
    residuals = y - mean
    return mean, float(np.vdot(residuals, residuals))


def best_of_a_few(
    X: Array, residuals: Array, min_leaf: int, max_features: int, rng: np.random.Generator
) -> tuple[int, float] | None:
    """The best cut on `max_features` random features. It draws more only if none can be cut."""
    shuffled = rng.permutation(X.shape[1])
    for start in range(0, len(shuffled), max_features):
        drawn = shuffled[start : start + max_features]
        if cut := best_cut(X.take(drawn, axis=1), residuals, min_leaf):
            return drawn[cut[0]], cut[1]
    return None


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
    if not 0 <= max_features <= 1:
        raise ValueError(f"max_features, as a share, must be from 0 to 1, not {max_features!r}.")
    return max(1, int(max_features * d))


@dataclass(eq=False)
class DecisionTree(Estimator):
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_features: float | str | None = None
    lam: float = 0.0
    random_state: Seed = None

    def _grow(self, X: Array, y: Array) -> Tree:
        d, rng = X.shape[1], np.random.default_rng(self.random_state)
        max_features = count_features(self.max_features, d)
        depth = np.inf if self.max_depth is None else self.max_depth

        def find_cut(X: Array, residuals: Array) -> tuple[int, float] | None:
            if len(X) < self.min_samples_split:
                return None
            if max_features < d:
                return best_of_a_few(X, residuals, self.min_samples_leaf, max_features, rng)
            return best_cut(X, residuals, self.min_samples_leaf)

        # In a forest, ties must not all fall to the first feature.
        order = np.arange(d) if self.random_state is None else rng.permutation(d)
        tree = grow_tree(X.take(order, axis=1), y, depth, find_cut)
        tree.feature[tree.splits] = order[tree.feature[tree.splits]]
        return tree

    @property
    def feature_importances_(self) -> Array:
        return fitted_tree(self).importances(self.n_features_in_)

    def apply(self, X: ArrayLike) -> Array:
        """The number of the leaf that each row falls in."""
        return fitted_tree(self).find_leaves(self._query(X))

    def get_depth(self) -> int:
        return int(fitted_tree(self).depth[-1])

    def get_n_leaves(self) -> int:
        return len(fitted_tree(self).splits) + 1

    def cost_complexity_pruning_path(self, X: ArrayLike, y: ArrayLike) -> PruningPath:
        """The values of `lam` worth trying on (X, y), each with its tree's loss and leaves."""
        return pruning_path(clone(self).set_params(lam=0).fit(X, y).tree_)


class DecisionTreeRegressor(DecisionTree, Regressor):
    """Greedily makes the cut that most lowers the squared error, and repeats on both sides.

    Growth stops at `max_depth`, in nodes smaller than `min_samples_split`, and where a side would
    be smaller than `min_samples_leaf`. With `lam` above 0 (scikit-learn's `ccp_alpha`) the tree is
    then pruned to minimise mean squared error + lam * leaves. Ties between features go to the
    first, or are drawn if `max_features` or `random_state` is set.

    Learns `tree_` and `feature_importances_`.

    >>> model = DecisionTreeRegressor(max_depth=1).fit([[1], [2], [3], [4]], [5, 7, 20, 22])
    >>> model.predict([[2.4], [2.6]])
    array([ 6., 21.])
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = self._training_data(X, y)
        tree = self._grow(X, y)
        self.tree_ = prune(tree, self.lam) if self.lam > 0 else tree
        return self

    def predict(self, X: ArrayLike) -> Array:
        return fitted_tree(self).value[self.apply(X), 0]


class DecisionTreeClassifier(DecisionTree, Classifier):
    """As `DecisionTreeRegressor`, with the Gini impurity 1 - sum_c p_c^2 as the mean loss.

    >>> model = DecisionTreeClassifier().fit([[1], [2], [3]], ["no", "no", "yes"])
    >>> print(export_text(model, feature_names=["size"]))
    size <= 2.5: no (n = 2)
    size > 2.5: yes (n = 1)
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, labels = self._training_data(X, y)
        if len(self.classes_) == 2:  # one 0-or-1 target is enough, as the other mirrors it
            tree = self._grow(X, labels.astype(float))
            tree.value, tree.loss = np.hstack([1 - tree.value, tree.value]), 2 * tree.loss
        else:
            tree = self._grow(X, np.eye(len(self.classes_))[labels])
        self.tree_ = prune(tree, self.lam) if self.lam > 0 else tree
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each class's share of the training rows in the leaf, in the order of `classes_`."""
        return fitted_tree(self).value[self.apply(X)]


def fitted_tree(model: Any) -> Tree:
    if not hasattr(model, "tree_"):
        raise not_fitted(model)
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
    lines, waiting, classes = [], [(0, "always")], getattr(model, "classes_", None)
    while waiting:
        node, condition = waiting.pop()
        line = "    " * (tree.depth[node] - 1) + condition
        if tree.feature[node] == LEAF:
            mean = tree.value[node]
            answer = f"{mean[0]:.6g}" if classes is None else classes[mean.argmax()]
            lines.append(f"{line}: {answer} (n = {tree.size[node]})")
        elif tree.depth[node] >= max_depth:
            lines.append(f"{line}: ... (n = {tree.size[node]})")
        else:
            lines += [line] if node else []
            name, cut, left = names[tree.feature[node]], tree.threshold[node], tree.left[node]
            waiting += [(left + 1, f"{name} > {cut:.6g}"), (left, f"{name} <= {cut:.6g}")]
    return "\n".join(lines)
