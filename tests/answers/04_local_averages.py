"""Made-up answers to assignment 04."""

import numpy as np

from mlcourse_lib.grading.standard.answers import equivalent, expect, right, slip, wrong


@right("squared_distances")
def distances_by_broadcasting(A, B):
    return ((A[:, None] - B) ** 2).sum(axis=2)


@right("squared_distances")
def distances_by_norm(A, B):
    return np.linalg.norm(B[None] - A[:, None], axis=-1) ** 2


@right("squared_distances")
def distances_by_absolute_value(A, B):
    return np.abs((A**2).sum(1).reshape(-1, 1) + (B**2).sum(1) - 2 * A @ B.T)


@wrong("squared_distances", "These are the distances. Leave out the square root.")
def distances_rooted(A, B):
    return np.linalg.norm(A[:, None] - B, axis=2)


@wrong("squared_distances", "The cross term is missing its factor of 2.")
def distances_without_the_two(A, B):
    return (A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - A @ B.T


slip("squared_distances", distances_without_the_two.diagnosis, "- 2 *", "-")


@wrong("squared_distances", expect("below zero"))
def distances_unclipped(A, B):
    return (A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * A @ B.T


@wrong("squared_distances", expect("array operations"))
def distances_by_loop(A, B):
    return np.array([((a - B) ** 2).sum(axis=1) for a in A])


slip(
    "squared_distances",
    "This is transposed: the rows belong to A.",
    "np.maximum(lengths - 2 * A @ B.T, 0)",
    "np.maximum(lengths - 2 * A @ B.T, 0).T",
)
slip(
    "squared_distances",
    "Square the differences; do not take absolute values.",
    "np.maximum(lengths - 2 * A @ B.T, 0)",
    "abs(A[:, None] - B).sum(axis=2)",
)
slip(
    "squared_distances",
    "Square each difference before you add them, not after.",
    "np.maximum(lengths - 2 * A @ B.T, 0)",
    "(A[:, None] - B).sum(axis=2) ** 2",
)
slip("squared_distances", "The cross term is subtracted, not added.", "- 2 *", "+ 2 *")
slip(
    "squared_distances",
    "The squared lengths of A must run down the rows, and those of B along the columns. Add an "
    "axis to A's.",
    "[:, None]",
    "",
).also("[:, None] + np.sum(B * B, axis=1)", "+ np.sum(B * B, axis=1)[:, None]").also(
    "np.maximum(lengths - 2 * A @ B.T, 0)",
    "np.sum(A * A, axis=1) + np.sum(B * B, axis=1) - 2 * A @ B.T",
)
slip(
    "squared_distances",
    "The squared lengths of B must run along the columns, not down the rows.",
    "B, axis=1)",
    "B, axis=1)[:, None]",
)
slip(
    "squared_distances",
    "The lengths are not squared.",
    "np.sum(A * A, axis=1)",
    "np.linalg.norm(A, axis=1)",
    "np.sum(B * B, axis=1)",
    "np.linalg.norm(B, axis=1)",
)
slip(
    "squared_distances",
    "This sums over the wrong axis. The features are the last one.",
    "np.maximum(lengths - 2 * A @ B.T, 0)",
    "((A[:, None] - B) ** 2).sum(axis=1)",
).also("np.maximum(lengths - 2 * A @ B.T, 0)", "((A[:, None] - B) ** 2).sum(axis=0)")
slip(
    "squared_distances",
    "The differences are not squared, so they cancel.",
    "np.maximum(lengths - 2 * A @ B.T, 0)",
    "(A[:, None] - B).sum(axis=2)",
)
slip(
    "squared_distances",
    "The squared lengths of B are missing or subtracted. Both lengths are added.",
    "+ np.sum(B",
    "- np.sum(B",
).also("+ np.sum(B * B, axis=1)", "")
slip(
    "squared_distances",
    "This keeps the negatives and drops the rest: `np.maximum`, not `np.minimum`.",
    "maximum",
    "minimum",
)
slip(
    "squared_distances",
    "`np.max` finds one largest value. `np.maximum` compares entry by entry.",
    "np.maximum",
    "np.max",
)


@right("weighted_knn")
def knn_by_sorting_pairs(D, y, k):
    predictions = []
    for row in D:
        pairs = sorted(zip(row, y, strict=True))[:k]
        exact = [target for distance, target in pairs if distance == 0]
        if exact:
            predictions.append(sum(exact) / len(exact))
        else:
            predictions.append(sum(t / d for d, t in pairs) / sum(1 / d for d, _ in pairs))
    return predictions


@right("weighted_knn")
def knn_vectorised(D, y, k):
    rows = np.argsort(D)[:, :k]
    near = np.take_along_axis(D, rows, 1)
    weights = np.where((near == 0).any(axis=1, keepdims=True), near == 0, 1 / near)
    return np.average(y[rows], weights=weights, axis=1)


@wrong("weighted_knn", "This is the plain mean of the neighbours. Weight each by 1 / distance.")
def knn_unweighted(D, y, k):
    return y[np.argsort(D)[:, :k]].mean(axis=1)


@wrong("weighted_knn", "Divide by the sum of the weights, not by k.")
def knn_divided_by_k(D, y, k):
    return (y[np.argsort(D)[:, :k]] / np.sort(D)[:, :k]).mean(axis=1)


@wrong("weighted_knn", expect("distance 0"))
def knn_dividing_by_zero(D, y, k):
    weights = 1 / np.sort(D)[:, :k]
    return (weights * y[np.argsort(D)[:, :k]]).sum(axis=1) / weights.sum(axis=1)


@wrong("weighted_knn", "Add up the weights of the k nearest only, not of all the points.")
def knn_over_all_weights(D, y, k):
    out = []
    for r in D:
        i = np.argsort(r)[:k]
        out.append(y[r == 0].mean() if (r == 0).any() else np.sum(y[i] / r[i]) / np.sum(1 / r))
    return np.array(out)


slip(
    "weighted_knn",
    "This weights by the distance, so far points count more. Use 1 / distance.",
    "1 / row[nearest]",
    "row[nearest]",
)
slip(
    "weighted_knn",
    "This weights by 1 / distance². D is not squared, and need not be.",
    "1 / row[nearest]",
    "row[nearest] ** -2",
)
slip(
    "weighted_knn",
    "This takes the square root of the distances. D holds them as they are.",
    "1 / row[nearest]",
    "row[nearest] ** -0.5",
)
slip(
    "weighted_knn",
    "The weighted sum is not divided by the sum of the weights.",
    "np.average(y[nearest], weights=weights)",
    "y[nearest] @ weights",
)
slip("weighted_knn", "This uses all the points. Keep only the k nearest.", "[:k]", "")
slip(
    "weighted_knn",
    "These are the k farthest points. Sorting puts the nearest first.",
    "[:k]",
    "[-k:]",
)
slip(
    "weighted_knn", "Keep each target with its own distance when you sort.", "y[nearest]", "y[:k]"
).also("1 / row[nearest]", "1 / row[:k]").also("y[nearest]", "np.sort(y)[:k]")
slip(
    "weighted_knn",
    "This skips the nearest point. A query is not among the training points, so start at 0.",
    "[:k]",
    "[1 : k + 1]",
)
slip("weighted_knn", "This uses k + 1 neighbours.", "[:k]", "[: k + 1]")
slip("weighted_knn", "This uses k - 1 neighbours.", "[:k]", "[: k - 1]")
slip(
    "weighted_knn",
    "These are the first k points, not the nearest. Sort by distance.",
    "np.argsort(row)",
    "np.arange(k)",
)
slip(
    "weighted_knn",
    "The weights are normalised over all the queries together. Each row needs its own sum: "
    "`axis=1`.",
    "np.average(y[nearest], weights=weights)",
    "y[nearest] @ weights / np.sum(1 / np.sort(D)[:, :k])",
)
slip(
    "weighted_knn",
    "This sorts down the columns. Sort along each query's row.",
    "nearest = np.argsort(row)[:k]",
    "nearest = np.argsort(D, axis=0)[len(predictions), :k]",
)
slip(
    "weighted_knn",
    "This divides by the sum of the distances. Divide by the sum of the weights.",
    "np.average(y[nearest], weights=weights)",
    "y[nearest] @ weights / row[nearest].sum()",
)
slip("weighted_knn", expect("at distance 0"), "row[nearest] == 0", "np.arange(k) == 0")
equivalent(
    "weighted_knn",
    "a common factor in the weights cancels",
    "1 / row[nearest] -> 2 / row[nearest]",
    "1 / near -> 2 / near",
)
slip("weighted_knn", expect("first point"), "row.min() == 0", "nearest[row[nearest] == 0].any()")
slip("weighted_knn", expect("counts places from 0"), "np.argsort(row)", "np.argpartition(row, k)")


@right("local_linear")
def local_by_normal_equation(x, y, queries, h):
    fits = []
    for q in queries:
        A = np.column_stack([np.ones(len(x)), x - q])
        K = np.exp(-0.5 * ((x - q) / h) ** 2)
        fits.append(np.linalg.solve(A.T * K @ A, A.T * K @ y)[0])
    return fits


@right("local_linear")
def local_by_polyfit(x, y, queries, h):
    roots = np.exp(-((x - queries[:, None]) ** 2) / (4 * h**2))
    return [np.polyfit(x - q, y, 1, w=w)[1] for q, w in zip(queries, roots, strict=True)]


@right("local_linear")
def local_without_centring(x, y, queries, h):
    return np.array(
        [
            np.polyval(np.polyfit(x, y, 1, w=np.exp(-((x - q) ** 2) / (4 * h * h))), q)
            for q in queries
        ]
    )


@wrong("local_linear", "This is Nadaraya–Watson's constant. Fit a slope as well.")
def local_constant(x, y, queries, h):
    K = np.exp(-((x - queries[:, None]) ** 2) / (2 * h**2))
    return K @ y / K.sum(axis=1)


@wrong(
    "local_linear",
    "Your weights are squared. Divide by 2h² in the kernel; and if you scale the rows or use "
    "np.polyfit, pass the square root of the weights.",
)
def local_with_squared_weights(x, y, queries, h):
    return [np.polyfit(x - q, y, 1, w=np.exp(-((x - q) ** 2) / (2 * h**2)))[1] for q in queries]


@wrong("local_linear", "This is the line's value at x = 0. Measure x from the query.")
def local_intercept_at_zero(x, y, queries, h):
    return [np.polyfit(x, y, 1, w=np.exp(-((x - q) ** 2) / (4 * h**2)))[1] for q in queries]


@wrong("local_linear", "Square h in the kernel.")
def local_with_h_unsquared(x, y, queries, h):
    return [np.polyfit(x - q, y, 1, w=np.exp(-((x - q) ** 2) / (4 * h)))[1] for q in queries]


@wrong("local_linear", "This uses the same line for every query. Weight the points by the kernel.")
def local_unweighted(x, y, queries, h):
    return np.polyval(np.polyfit(x, y, 1), queries)


@wrong("local_linear", "`/ 2 * h**2` multiplies by h². Put brackets around 2h².")
def local_without_brackets(x, y, queries, h):
    out = []
    for q in queries:
        K = np.diag(np.exp(-((x - q) ** 2) / 2 * h**2))
        A = np.column_stack([np.ones(len(x)), x - q])
        out.append(np.linalg.solve(A.T @ K @ A, A.T @ K @ y)[0])
    return np.array(out)


@wrong(
    "local_linear",
    "With x measured from the query, the line's value there is b alone. Do not add w * q.",
)
def local_adding_the_slope(x, y, queries, h):
    out = np.zeros_like(queries)
    for i, q in enumerate(queries):
        K = np.diag(np.exp(-((x - q) ** 2) / (2 * h**2)))
        A = np.column_stack([np.ones(len(x)), x - q])
        b, w = np.linalg.solve(A.T @ K @ A, A.T @ K @ y)
        out[i] = b + w * q
    return out


slip(
    "local_linear",
    "This is the slope w. Return the intercept b.",
    "(s2 * (K @ y) - s1 * ((K * offsets) @ y)) / (s0 * s2 - s1**2)",
    "(s0 * ((K * offsets) @ y) - s1 * (K @ y)) / (s0 * s2 - s1**2)",
)
slip("local_linear", "The kernel's exponent needs its minus sign.", "-(offsets**2)", "offsets**2")
slip(
    "local_linear",
    "Each weight counts only as its square root. Is the kernel's divisor 2h², and does the weight "
    "itself appear in the normal equation?",
    "2 * h**2",
    "4 * h**2",
)
slip(
    "local_linear", "The exponent needs the squared distance.", "offsets**2) /", "abs(offsets)) /"
).also("-(offsets**2)", "-offsets")
slip(
    "local_linear",
    "Only one side of the normal equation is weighted. Both need the weights.",
    "(K @ y)",
    "y.sum()",
    "(K * offsets)",
    "offsets",
).also("np.sum(K * offsets", "np.sum(offsets")
slip(
    "local_linear",
    "The weights enter the left side twice and the right side once. Each needs them once.",
    "np.sum(K *",
    "np.sum(K**2 *",
)
slip(
    "local_linear",
    "The rows are scaled by the square root of the weights, but `y` is not. Scale both alike.",
    "(K @ y)",
    "(K**0.5 @ y)",
    "(K * offsets)",
    "(K**0.5 * offsets)",
)
slip(
    "local_linear",
    "The kernel is centred on 0, not on the query.",
    "-(offsets**2)",
    "-((0 * offsets + x) ** 2)",
)
slip("local_linear", "The bandwidth `h` has no effect.", "2 * h**2", "2")
slip(
    "local_linear",
    "This fits a line through zero at the query. It needs a column of ones too.",
    "(s2 * (K @ y) - s1 * ((K * offsets) @ y)) / (s0 * s2 - s1**2)",
    "(K * offsets) @ y / s2",
)


@right("entropy_gain")
def gain_label_by_label(y, left):
    def bits(labels):
        return sum(np.log2(len(labels) / list(labels).count(label)) for label in labels)

    return (bits(y) - bits(y[left]) - bits(y[~left])) / len(y)


@right("entropy_gain")
def gain_as_mutual_information(y, left):
    total = 0.0
    for label, side in set(zip(y, left, strict=True)):
        joint = np.mean((y == label) & (left == side))
        total += joint * np.log2(joint / np.mean(y == label) / np.mean(left == side))
    return total


@wrong("entropy_gain", "This uses natural logarithms. Use base 2.")
def gain_in_nats(y, left):
    def nats(labels):
        return sum(np.log(len(labels) / list(labels).count(label)) for label in labels)

    return (nats(y) - nats(y[left]) - nats(y[~left])) / len(y)


slip("entropy_gain", gain_in_nats.diagnosis, "log2", "log10")


@wrong("entropy_gain", "Weight each side's entropy by its share of the rows, not by a half.")
def gain_with_sides_counted_equally(y, left):
    def entropy(labels):
        p = np.unique(labels, return_counts=True)[1] / len(labels)
        return -p @ np.log2(p)

    return entropy(y) - (entropy(y[left]) + entropy(y[~left])) / 2


slip("entropy_gain", gain_with_sides_counted_equally.diagnosis, "np.mean(side)", "0.5")


@wrong("entropy_gain", expect("log of 0"))
def gain_with_absent_classes(y, left):
    def entropy(labels):
        p = np.array([np.mean(labels == label) for label in np.unique(y)])
        return -np.sum(p * np.log2(p))

    return entropy(y) - left.mean() * entropy(y[left]) - (~left).mean() * entropy(y[~left])


@wrong(
    "entropy_gain", "Within a side, a class's share is its count over that side's size, not over n."
)
def gain_with_shares_of_all_rows(y, left):
    def entropy(v):
        p = np.unique(v, return_counts=True)[1] / len(y)
        return -np.sum(p * np.log2(p))

    return entropy(y) - left.mean() * entropy(y[left]) - (~left).mean() * entropy(y[~left])


slip(
    "entropy_gain",
    "The two sides' entropies are not weighted. Multiply each by its share of the rows.",
    "np.mean(side) *",
    "",
)
slip(
    "entropy_gain",
    "The two weights are swapped: each side is weighted by its own size.",
    "np.mean(side)",
    "np.mean(~side)",
)
slip(
    "entropy_gain", "This is the entropy that remains. Subtract it from H(all).", "entropy(y) -", ""
)
slip("entropy_gain", "The sign is flipped: H has a minus in front of its sum.", "-np.sum", "np.sum")
slip(
    "entropy_gain",
    "This is the gain in Gini impurity, not in entropy.",
    "-np.sum(shares * np.log2(shares))",
    "1 - shares @ shares",
)
slip(
    "entropy_gain",
    "The sides are weighted by their counts. Divide those by n.",
    "np.mean(side)",
    "np.sum(side)",
)
slip(
    "entropy_gain",
    "The entropy is of the counts. Divide them by their total, to get shares.",
    "/ len(labels)",
    "",
)
slip(
    "entropy_gain",
    "Brackets are missing: the right side's term is added, and both must be subtracted.",
    "entropy(y) - sum(np.mean(side) * entropy(y[side]) for side in (left, ~left))",
    "entropy(y) - left.mean() * entropy(y[left]) + (~left).mean() * entropy(y[~left])",
)
slip(
    "entropy_gain",
    "Only the left side is counted. The right side is `~left`, and `len(left)` is n, not the "
    "number that go left.",
    "(left, ~left)",
    "(left,)",
).also("(left, ~left)", "(left, left)").also("y[side]", "y[left]")
slip(
    "entropy_gain",
    "This averages over the classes. The entropy is their sum.",
    "-np.sum",
    "-np.mean",
)
slip("entropy_gain", "Each log must be multiplied by its share.", "shares * np", "np")
slip(
    "entropy_gain",
    "This allows for two classes only. There may be any number.",
    "np.unique(labels, return_counts=True)[1]",
    "np.array([np.sum(labels == 1), np.sum(labels != 1)])",
).also(
    "np.unique(labels, return_counts=True)[1]",
    "np.array([np.sum(labels == 0), np.sum(labels != 0)])",
).also(
    "np.unique(labels, return_counts=True)[1]",
    "np.array([np.sum(labels == 0), np.sum(labels == 1)])",
)


@right("best_split")
def split_by_max(X, y, gain, min_leaf):
    import itertools

    cuts = [
        (j, (low + high) / 2)
        for j in range(X.shape[1])
        for low, high in itertools.pairwise(sorted(set(X[:, j])))
        if min_leaf <= np.sum(X[:, j] <= low) <= len(y) - min_leaf
    ]
    return max(cuts, key=lambda cut: gain(y, X[:, cut[0]] <= cut[1]))


@right("best_split")
def split_by_sorting(X, y, gain, min_leaf):
    found = []
    for j, column in enumerate(X.T):
        x = np.sort(column)
        for size in range(min_leaf, len(y) - min_leaf + 1):
            if x[size - 1] < x[size]:
                found.append([-gain(y, column < x[size]), j, x[size - 1 : size + 1].mean()])
    return min(found)[1:]


@wrong("best_split", "The threshold lies halfway between two values, not on one.")
def split_at_a_value(X, y, gain, min_leaf):
    cuts = [(j, t) for j, x in enumerate(X.T) for t in np.unique(x)[:-1]]
    return max(cuts, key=lambda cut: gain(y, X[:, cut[0]] <= cut[1]))


slip("best_split", split_at_a_value.diagnosis, "(values[1:] + values[:-1]) / 2", "values")
slip(
    "best_split",
    split_at_a_value.diagnosis,
    "(values[1:] + values[:-1]) / 2",
    "values[1:]",
    "column <= t",
    "column < t",
)


@wrong(
    "best_split", "`min_leaf` has no effect. Allow a cut only if both sides have that many rows."
)
def split_of_any_size(X, y, gain, min_leaf):
    cuts = [(j, t) for j, x in enumerate(X.T) for t in np.convolve(np.unique(x), [0.5, 0.5])[1:-1]]
    return max(cuts, key=lambda cut: gain(y, X[:, cut[0]] <= cut[1]))


slip("best_split", split_of_any_size.diagnosis, ">= min_leaf", ">= 1")


@wrong("best_split", expect("equally good"))
def split_keeping_the_last(X, y, gain, min_leaf):
    cuts = [(j, t) for j, x in enumerate(X.T) for t in np.convolve(np.unique(x), [0.5, 0.5])[1:-1]]
    cuts = [(j, t) for j, t in cuts if min_leaf <= np.sum(X[:, j] <= t) <= len(y) - min_leaf]
    return max(cuts[::-1], key=lambda cut: gain(y, X[:, cut[0]] <= cut[1]))


slip(
    "best_split", "Return the column first, then the threshold.", "return best", "return best[::-1]"
)
slip(
    "best_split",
    "This is the worst cut. A larger gain is better.",
    "-np.inf",
    "np.inf",
    "> highest",
    "< highest",
)
slip(
    "best_split",
    "Sort a column's values before you take their midpoints.",
    "np.unique(column)",
    "column",
)
slip(
    "best_split",
    "A side with exactly `min_leaf` rows is allowed. This demands more.",
    ">= min_leaf",
    "> min_leaf",
)
slip(
    "best_split",
    "Only the left side's size is tested. Both sides need `min_leaf` rows.",
    "min(left.sum(), (~left).sum())",
    "left.sum()",
)
slip(
    "best_split",
    "Only the right side's size is tested. Both sides need `min_leaf` rows.",
    "min(left.sum(), (~left).sum())",
    "(~left).sum()",
)
slip(
    "best_split",
    "This is the last allowed cut. Update the best gain along with the best cut.",
    "best, highest = (j, t), gain(y, left)",
    "best = (j, t)",
)
slip(
    "best_split",
    "This is the best cut of the last column. The best gain so far must be kept from column to "
    "column.",
    "values =",
    "highest = -np.inf\n        values =",
)
slip(
    "best_split",
    "Only the first column is searched. Is `return` inside a loop?",
    "X.T)",
    "X.T[:1])",
)
slip("best_split", "The last column is never searched.", "X.T)", "X.T[:-1])")
slip(
    "best_split",
    "This returns the gain in place of the threshold.",
    "(j, t), gain",
    "(j, gain(y, left)), gain",
)
slip(
    "best_split",
    "This is half the difference between two values. The threshold is their midpoint.",
    "values[1:] + values[:-1]",
    "values[1:] - values[:-1]",
)
slip(
    "best_split",
    "Brackets are missing in the midpoint: both values are halved.",
    "(values[1:] + values[:-1]) / 2",
    "values[:-1] + values[1:] / 2",
)
slip(
    "best_split",
    "The column was sorted, but `y` was not moved with it.",
    "left = column",
    "left = np.sort(column)",
)
slip("best_split", expect("equally good"), "-np.inf", "0")
equivalent(
    "best_split",
    "no value equals a midpoint",
    "column <= t -> column < t",
    "X[:, cut[0]] <= cut[1] -> X[:, cut[0]] < cut[1]",
)


@right("tree_predict")
def predict_by_recursion(tree, X):
    def walk(node, x):
        if "value" in node:
            return node["value"]
        return walk(node["right" if x[node["feature"]] > node["threshold"] else "left"], x)

    return [walk(tree, x) for x in X]


@right("tree_predict")
def predict_by_masks(tree, X):
    predictions, waiting = np.zeros(len(X)), [(tree, np.ones(len(X), dtype=bool))]
    while waiting:
        node, here = waiting.pop()
        if "left" in node:
            left = X[:, node["feature"]] <= node["threshold"]
            waiting += [(node["left"], here & left), (node["right"], here & ~left)]
        else:
            predictions[here] = node["value"]
    return predictions


@right("tree_predict")
def predict_both_branches(tree, X):
    if "value" in tree:
        return np.full(len(X), tree["value"])
    return np.where(
        X[:, tree["feature"]] <= tree["threshold"],
        predict_both_branches(tree["left"], X),
        predict_both_branches(tree["right"], X),
    )


@wrong("tree_predict", expect("equal to the threshold"))
def predict_strictly(tree, X):
    def walk(node, x):
        while "value" not in node:
            node = node["left" if x[node["feature"]] < node["threshold"] else "right"]
        return node["value"]

    return [walk(tree, x) for x in X]


@wrong("tree_predict", "Left and right are swapped.")
def predict_mirrored(tree, X):
    def walk(node, x):
        while "value" not in node:
            node = node["right" if x[node["feature"]] <= node["threshold"] else "left"]
        return node["value"]

    return [walk(tree, x) for x in X]


@wrong("tree_predict", "Start each row from the root node again.")
def predict_without_restarting(tree, X):
    predictions = []
    for x in X:
        while "value" not in tree:
            tree = tree["left" if x[tree["feature"]] <= tree["threshold"] else "right"]
        predictions.append(tree["value"])
    return predictions


@wrong(
    "tree_predict",
    "The values lose their decimal parts. An array of integers cannot store fractions: use "
    "`dtype=float`.",
)
def predict_into_integers(tree, X):
    out = np.zeros(len(X), int)
    for i, x in enumerate(X):
        t = tree
        while "value" not in t:
            t = t["left"] if x[t["feature"]] <= t["threshold"] else t["right"]
        out[i] = t["value"]
    return out


slip(
    "tree_predict",
    "Each node asks about its own feature.",
    'x[node["feature"]]',
    'x[tree["feature"]]',
).also('x[node["feature"]]', "x[0]")
slip(
    "tree_predict",
    "Each node has its own threshold. This always uses the root node's.",
    'node["threshold"]',
    'tree["threshold"]',
)
slip(
    "tree_predict",
    'This returns each leaf\'s `"n"`. Return its `"value"`.',
    'append(node["value"])',
    'append(node["n"])',
)
slip(
    "tree_predict",
    "Only the first row is predicted. Is `return` inside the loop?",
    "in X:",
    "in X[:1]:",
)
slip(
    "tree_predict",
    "Only the last row's value is returned. Collect one for each row.",
    "in X:",
    "in X[-1:]:",
)
slip("tree_predict", expect("of integers"), "np.array(values)", "np.array(values, dtype=X.dtype)")


@right("predict_with_gaps")
def gaps_by_stack(tree, x):
    total, waiting = 0, [(tree, 1)]
    while waiting:
        node, share = waiting.pop()
        if "value" in node:
            total += share * node["value"]
        elif np.isnan(x[node["feature"]]):
            waiting += [(node[s], share * node[s]["n"] / node["n"]) for s in ("left", "right")]
        else:
            side = "left" if x[node["feature"]] <= node["threshold"] else "right"
            waiting.append((node[side], share))
    return total


@right("predict_with_gaps")
def gaps_by_weights(tree, x):
    def walk(node):
        if "value" in node:
            return node["value"]
        value = x[node["feature"]]
        left = node["left"]["n"] / node["n"] if np.isnan(value) else value <= node["threshold"]
        return left * walk(node["left"]) + (1 - left) * walk(node["right"])

    return walk(tree)


@wrong(
    "predict_with_gaps",
    "A comparison with NaN is always False, so a missing value goes one way only. Ask `np.isnan` "
    "first.",
)
def gaps_unnoticed(tree, x):
    while "value" not in tree:
        tree = tree["left" if x[tree["feature"]] <= tree["threshold"] else "right"]
    return tree["value"]


slip("predict_with_gaps", gaps_unnoticed.diagnosis, "np.isnan(known)", "known == np.nan")


@wrong("predict_with_gaps", "The two sides count equally here. Weight each by its n.")
def gaps_halved(tree, x):
    def walk(node):
        if "value" in node:
            return node["value"]
        value = x[node["feature"]]
        left = 0.5 if np.isnan(value) else value <= node["threshold"]
        return left * walk(node["left"]) + (1 - left) * walk(node["right"])

    return walk(tree)


@wrong(
    "predict_with_gaps", "This follows only one child where a value is missing. Ask both children."
)
def gaps_by_majority(tree, x):
    while "value" not in tree:
        value = x[tree["feature"]]
        left = 2 * tree["left"]["n"] > tree["n"] if np.isnan(value) else value <= tree["threshold"]
        tree = tree["left" if left else "right"]
    return tree["value"]


@wrong("predict_with_gaps", "Go both ways only where this node's own feature is missing.")
def gaps_everywhere(tree, x):
    if "value" in tree:
        return tree["value"]
    if np.isnan(x).any():
        return (
            sum(tree[s]["n"] * gaps_everywhere(tree[s], x) for s in ("left", "right")) / tree["n"]
        )
    return gaps_everywhere(tree["left" if x[tree["feature"]] <= tree["threshold"] else "right"], x)


slip(
    "predict_with_gaps",
    "The weights are swapped: each child is weighted by its own n.",
    'child["n"] *',
    '(tree["n"] - child["n"]) *',
)
slip(
    "predict_with_gaps",
    "The weighted sum is not divided by the node's number of rows.",
    '/ tree["n"]',
    "",
)
slip(
    "predict_with_gaps",
    "This divides the weighted sum by 2. Divide it by the node's number of rows.",
    '/ tree["n"]',
    "/ 2",
)
slip(
    "predict_with_gaps",
    "Left and right are swapped where the value is present.",
    "known >",
    "known <=",
)
slip(
    "predict_with_gaps",
    "Only the right child's term is divided. Put brackets around the sum.",
    'sum(child["n"] *',
    'sum(child["n"] / (tree["n"] if child is children[1] else 1) *',
    'children) / tree["n"]',
    "children)",
)
slip(
    "predict_with_gaps",
    "Below a missing feature, this ignores the features that are present. Pass `x` on as it is.",
    "predict_with_gaps(child, x)",
    "predict_with_gaps(child, x * np.nan)",
)
slip(
    "predict_with_gaps",
    "Both children are used only at the first missing value. A row may have several.",
    "predict_with_gaps(child, x)",
    "predict_with_gaps(child, np.nan_to_num(x, nan=np.inf))",
).also("predict_with_gaps(child, x)", "predict_with_gaps(child, np.nan_to_num(x, nan=-np.inf))")
slip(
    "predict_with_gaps",
    "A missing value is treated as 0. Go both ways there.",
    'x[tree["feature"]]',
    'np.nan_to_num(x[tree["feature"]])',
)
slip(
    "predict_with_gaps",
    "A child's share is its n over its own parent's n. This divides by the root node's.",
    'if "value" in tree',
    'tree = {"all": tree["n"], **tree}\n    if "value" in tree',
    '(tree["left"], tree["right"])',
    '[{**tree[side], "all": tree["all"]} for side in ("left", "right")]',
    '/ tree["n"]',
    '/ tree["all"]',
)


@right("majority_error")
def majority_by_table(errors):
    chances = [1.0] + [0.0] * len(errors)
    for error in errors:
        for count in range(len(errors), 0, -1):
            chances[count] = chances[count] * (1 - error) + chances[count - 1] * error
        chances[0] *= 1 - error
    return sum(p * (np.sign(2 * count - len(errors)) + 1) / 2 for count, p in enumerate(chances))


@right("majority_error")
def majority_by_enumeration(errors):
    import itertools

    mistaken = np.array(list(itertools.product([0, 1], repeat=len(errors))))
    chances = np.where(mistaken, errors, 1 - errors).prod(axis=1)
    return chances @ np.heaviside(2 * mistaken.sum(axis=1) - len(errors), 0.5)


@wrong(
    "majority_error",
    "This is the probability that all the voters are wrong. More than half is enough.",
)
def majority_unanimous(errors):
    return np.prod(errors)


@wrong("majority_error", "This gives everyone the mean error. Each voter has their own error.")
def majority_of_average_voters(errors):
    import math

    B, p = len(errors), np.mean(errors)
    return sum(math.comb(B, k) * p**k * (1 - p) ** (B - k) for k in range(B // 2 + 1, B + 1))


slip(
    "majority_error",
    majority_of_average_voters.diagnosis,
    "in errors:",
    "in np.full(len(errors), errors.mean()):",
)


@wrong("majority_error", "A tied vote is wrong half of the time, not never.")
def majority_ignoring_ties(errors):
    chances = [1.0]
    for error in errors:
        chances = np.convolve(chances, [1 - error, error])
    return chances[len(errors) // 2 + 1 :].sum()


@wrong(
    "majority_error", "The old probabilities were overwritten while still needed. Fill a new list."
)
def majority_overwriting_its_table(errors):
    B = len(errors)
    P = [1] + [0] * B
    for e in errors:
        for c in range(B + 1):
            P[c] = (1 - e) * P[c] + (e * P[c - 1] if c else 0)
    return sum(p * (1 if 2 * c > B else 0.5 if 2 * c == B else 0) for c, p in enumerate(P))


slip(
    "majority_error",
    "This is the probability that the majority is right.",
    "return",
    "return 1 - (",
    ".sum() / 2",
    ".sum() / 2)",
)
slip("majority_error", "A tied vote is wrong half of the time, not always.", ".sum() / 2", ".sum()")
slip(
    "majority_error",
    "This counts only the smallest majority. Any larger number of wrong votes is one too.",
    "excess > 0",
    "(excess > 0) & (excess < 3)",
)
slip(
    "majority_error",
    "An odd number of voters cannot tie: `B // 2` is not half of B here.",
    "len(errors)",
    "len(errors) // 2 * 2",
)
slip(
    "majority_error",
    "For an odd number of voters, this counts a minority as a majority: `B // 2` is less than "
    "half.",
    "excess > 0",
    "(excess > 0) | (excess == -1)",
)
slip(
    "majority_error",
    "`B // 2` wrong votes are counted in full. That is a tie, or less than half.",
    "chances[excess > 0].sum() + chances[excess == 0].sum() / 2",
    "chances[excess >= -1].sum()",
)
slip(
    "majority_error",
    "A tied vote is counted in full, and then half of it again.",
    "excess > 0",
    "excess >= 0",
)
slip(
    "majority_error",
    "The case in which every voter is wrong is left out. The counts run from 0 to B.",
    "chances[excess > 0]",
    "chances[excess > 0][:-1]",
)
slip(
    "majority_error",
    "The voters who are right have no factor. Each contributes 1 - error.",
    "(1 - error) *",
    "",
)
slip("majority_error", "The first voter is left out.", "in errors:", "in errors[1:]:")
slip(
    "majority_error",
    "This is the mean error of one voter.",
    "chances[excess > 0].sum() + chances[excess == 0].sum() / 2",
    "np.mean(errors)",
)


@right("oob_average")
def oob_row_by_row(predictions, samples, fallback):
    averages = []
    for i, column in enumerate(predictions.T):
        unseen = [value for value, rows in zip(column, samples, strict=True) if i not in rows]
        averages.append(np.mean(unseen) if unseen else fallback)
    return averages


@right("oob_average")
def oob_by_masking(predictions, samples, fallback):
    seen = np.zeros(predictions.shape, dtype=bool)
    np.put_along_axis(seen, samples, True, axis=1)
    return np.ma.array(predictions, mask=seen).mean(axis=0).filled(fallback)


@wrong("oob_average", "The trees that did see a row are voting on it.")
def oob_in_the_bag(predictions, samples, fallback):
    seen = np.array([np.isin(np.arange(predictions.shape[1]), rows) for rows in samples])
    return (predictions * seen).sum(axis=0) / np.maximum(seen.sum(axis=0), 1)


slip("oob_average", oob_in_the_bag.diagnosis, "== 0", "> 0")


@wrong("oob_average", "Divide by the number of trees that voted on each row, not by B.")
def oob_divided_by_all_trees(predictions, samples, fallback):
    seen = np.array([np.isin(np.arange(predictions.shape[1]), rows) for rows in samples])
    return (predictions * ~seen).mean(axis=0)


slip("oob_average", oob_divided_by_all_trees.diagnosis, "np.maximum(votes, 1)", "len(samples)")


@wrong("oob_average", expect("prediction of 0"))
def oob_mistaking_zero_for_no_vote(predictions, samples, fallback):
    seen = np.array([np.isin(np.arange(predictions.shape[1]), rows) for rows in samples])
    total = (predictions * ~seen).sum(axis=0)
    return np.where(total == 0, fallback, total / np.maximum((~seen).sum(axis=0), 1))


slip(
    "oob_average",
    "The trees that did see a row are voting on it, and the total is divided by B: two faults "
    "remain.",
    "== 0",
    "> 0",
    "np.maximum(votes, 1)",
    "len(samples)",
)
slip(
    "oob_average",
    "A row that every tree saw gets 0. It should get `fallback`.",
    "1), fallback)",
    "1), 0)",
)
slip(
    "oob_average",
    "All the trees' predictions are added, but divided by the number that voted. Add only the "
    "voters'.",
    "(predictions * unseen)",
    "predictions",
)
slip(
    "oob_average",
    "This divides by the number of trees that saw the row. Count those that did not.",
    "np.maximum(votes, 1)",
    "np.maximum(len(samples) - votes, 1)",
)
slip(
    "oob_average", "The total is not divided by the number of votes.", "/ np.maximum(votes, 1)", ""
).also("np.maximum(votes, 1)", "1")
slip(
    "oob_average",
    "The count of votes starts at 1. Start it at 0.",
    "np.maximum(votes, 1)",
    "(votes + 1)",
)
slip(
    "oob_average",
    "Only the last voter counts. Does your loop use `=` where it needs `+=`?",
    "(predictions * unseen)",
    "(predictions * (unseen & (unseen[::-1].cumsum(0)[::-1] == 1)))",
)
slip(
    "oob_average",
    "Every row gets `fallback`: no tree is ever counted as voting.",
    "== 0 for",
    "< 0 for",
)
equivalent(
    "oob_average",
    "the 0 / 0 is replaced by `fallback`",
    "np.maximum(votes, 1) -> np.maximum(votes, 0)",
)
slip(
    "oob_average",
    "This is the median of the votes. Take their mean.",
    "(predictions * unseen).sum(axis=0) / np.maximum(votes, 1)",
    "np.nanmedian(np.where(unseen, predictions, np.nan), axis=0)",
)
slip(
    "oob_average",
    "This looks only at `samples[b, i]`. Row i may be anywhere in a tree's sample.",
    "np.bincount(rows, minlength=len(rows)) == 0",
    "rows != np.arange(len(rows))",
)


@right("group_importance")
def importance_by_where(predict, X, y, columns, orders):
    chosen = np.isin(np.arange(X.shape[1]), columns)
    errors = [(predict(np.where(chosen, X[order], X)) - y) ** 2 for order in orders]
    return np.mean(errors) - np.mean((predict(X) - y) ** 2)


@right("group_importance")
def importance_column_by_column(predict, X, y, columns, orders):
    rise = 0
    for order in orders:
        shuffled = np.array(X)
        for j in columns:
            shuffled[:, j] = X[order, j]
        rise += np.sum((y - predict(shuffled)) ** 2 - (y - predict(X)) ** 2)
    return rise / orders.size


@wrong("group_importance", "This is the error after shuffling. Subtract the error on X itself.")
def importance_without_baseline(predict, X, y, columns, orders):
    chosen = np.isin(np.arange(X.shape[1]), columns)
    return np.mean([(predict(np.where(chosen, X[order], X)) - y) ** 2 for order in orders])


@wrong("group_importance", "This shuffles every column. Move only those in `columns`.")
def importance_of_everything(predict, X, y, columns, orders):
    errors = [(predict(X[order]) - y) ** 2 for order in orders]
    return np.mean(errors) - np.mean((predict(X) - y) ** 2)


@wrong("group_importance", "Each repeat must start from a new copy of X.")
def importance_shuffling_again(predict, X, y, columns, orders):
    shuffled, errors = X.copy(), []
    for order in orders:
        shuffled[:, columns] = shuffled[order][:, columns]
        errors.append(np.mean((predict(shuffled) - y) ** 2))
    return np.mean(errors) - np.mean((predict(X) - y) ** 2)


@wrong("group_importance", "This shuffles the columns one at a time. Move them together.")
def importance_summed_over_columns(predict, X, y, columns, orders):
    total = 0
    for chosen in np.eye(X.shape[1], dtype=bool)[columns]:
        errors = [(predict(np.where(chosen, X[order], X)) - y) ** 2 for order in orders]
        total += np.mean(errors) - np.mean((predict(X) - y) ** 2)
    return total


@wrong(
    "group_importance",
    "Nothing moved, or the original error was measured after the shuffle. Note that `Z[order][:, "
    "columns] = ...` writes into a copy, not into Z.",
)
def importance_into_a_copy(predict, X, y, columns, orders):
    e = []
    for o in orders:
        Z = X.copy()
        Z[o][:, columns] = X[:, columns]
        e.append(np.mean((predict(Z) - y) ** 2))
    return np.mean(e) - np.mean((predict(X) - y) ** 2)


slip(
    "group_importance",
    "The sign is flipped: it is the shuffled error minus the original.",
    "return",
    "return -(",
    "(X) - y))",
    "(X) - y)))",
)
slip(
    "group_importance",
    "Only one of the columns is moved. Move them all together.",
    "version = X",
    "columns = columns[:1]\n        version = X",
).also("version = X", "columns = columns[-1:]\n        version = X")
slip(
    "group_importance",
    "This adds up the squared errors. Take their mean.",
    "np.mean(np.square",
    "np.sum(np.square",
)
slip(
    "group_importance",
    "This uses only the first order. Average over them all.",
    "np.mean(errors)",
    "errors[0]",
)
slip(
    "group_importance",
    "This uses only the last order. Average over them all.",
    "np.mean(errors)",
    "errors[-1]",
)
slip(
    "group_importance",
    "Row i takes its values from row order[i]; it does not give them.",
    "np.ix_(order,",
    "np.ix_(np.argsort(order),",
)
slip(
    "group_importance",
    "The repeats' errors are added up. Average them.",
    "np.mean(errors)",
    "np.sum(errors)",
).also(
    "np.mean(errors) - np.mean(np.square(predict(X) - y))",
    "np.sum(errors) - len(errors) * np.mean(np.square(predict(X) - y))",
)
slip(
    "group_importance",
    "This divides by the original error. Subtract it.",
    "errors) - np",
    "errors) / np",
)
slip("group_importance", "These are absolute errors. Square each error.", "np.square", "np.abs")
slip(
    "group_importance",
    "These are root mean squared errors. Leave out the square root.",
    "np.mean(errors) - np.mean(np.square(predict(X) - y))",
    "np.mean(np.sqrt(errors)) - np.mean(np.square(predict(X) - y)) ** 0.5",
)
slip(
    "group_importance",
    "`y` is shuffled too. It stays where it is.",
    "(version) - y",
    "(version) - y[order]",
)
slip(
    "group_importance",
    "This shuffles the columns that are not in `columns`.",
    "version = X.copy()",
    "version = X[order]",
    "X[np.ix_(order, columns)]",
    "X[:, columns]",
)
slip(
    "group_importance",
    "This averages the predictions over the repeats. Average the errors.",
    "np.mean(np.square(predict(version) - y))",
    "predict(version)",
    "np.mean(errors)",
    "np.mean(np.square(np.mean(errors, axis=0) - y))",
)
slip(
    "group_importance",
    "This compares with the original predictions. Compare with `y`.",
    "np.mean(errors) - np.mean(np.square(predict(X) - y))",
    "np.mean([np.square(predict(np.where(np.isin(range(X.shape[1]), columns), "
    "X[o], X)) - predict(X)) for o in orders])",
)
slip(
    "group_importance",
    "This shuffles `X` itself, and measures the original error afterwards. Work on `X.copy()`.",
    "X.copy()",
    "X",
)
slip(
    "group_importance",
    expect("may be negative"),
    "return",
    "return abs(",
    "(X) - y))",
    "(X) - y)))",
)


@right("box_distance")
def box_by_gaps(query, low, high):
    return np.sqrt(np.sum(np.maximum(0, np.maximum(low - query, query - high)) ** 2))


@right("box_distance")
def box_by_median(query, low, high):
    return np.linalg.norm(np.median([low, query, high], axis=0) - query)


slip(
    "box_distance",
    "This is the distance to the nearest corner. A side can be nearer: a coordinate between `low` "
    "and `high` adds 0 to the distance.",
    "query - np.clip(query, low, high)",
    "np.minimum(abs(query - low), abs(query - high))",
)
slip("box_distance", "This is the squared distance.", "high))", "high)) ** 2")
slip(
    "box_distance",
    "This is the distance to the box in one feature only. Combine the distances in all the "
    "features.",
    "high))",
    "high), np.inf)",
)
slip(
    "box_distance",
    "A query below the box is taken to be inside it. Use `low` too.",
    "query, low, high))",
    "query, None, high))",
)
slip(
    "box_distance",
    "A query above the box is taken to be inside it. Use `high` too.",
    "query, low, high))",
    "query, low, None))",
)
slip(
    "box_distance",
    "This is the distance to the box's centre. Measure to its nearest point.",
    "np.clip(query, low, high)",
    "(low + high) / 2",
)
slip(
    "box_distance",
    "This adds the distances in each feature. The Euclidean distance adds their squares.",
    "high))",
    "high), 1)",
)


@right("typing_distance")
def typing_by_recursion(a, b, replace):
    from functools import cache

    @cache
    def least(a, b):
        if not (a and b):
            return len(a) + len(b)
        first = replace(a[0], b[0]) * (a[0] != b[0])
        return min(least(a[1:], b) + 1, least(a, b[1:]) + 1, least(a[1:], b[1:]) + first)

    return least(a, b)


@right("typing_distance")
def typing_in_a_table(a, b, replace):
    E = np.indices((len(a) + 1, len(b) + 1), dtype=float).sum(axis=0)
    for i, x in enumerate(a):
        for j, y in enumerate(b):
            across = E[i, j] + (x != y) * replace(x, y)
            E[i + 1, j + 1] = min(E[i, j + 1] + 1, E[i + 1, j] + 1, across)
    return E[len(a), len(b)]


slip(
    "typing_distance",
    "Keeping a letter has a cost here. Ask `replace` only about different letters.",
    "0 if x == y else ",
    "",
)
slip(
    "typing_distance",
    "The arguments are swapped: it is replace(letter of a, letter of b).",
    "replace(x, y)",
    "replace(y, x)",
)
slip("typing_distance", "Every replacement costs 1 here. Ask `replace`.", "replace(x, y)", "1")


@right("oob_rise")
def rise_by_nanmean(before, after, counts):
    return np.nanmean(np.nanmean(np.where(counts, np.nan, after - before), axis=1))


@right("oob_rise")
def rise_by_masks(before, after, counts):
    return np.ma.masked_array(after - before, counts > 0).mean(axis=1).mean()


slip(
    "oob_rise",
    "You take one mean over all the entries, so trees with more unseen rows count more.",
    "np.mean([rise[unseen].mean() for rise, unseen in trees if unseen.any()])",
    "(after - before)[counts == 0].mean()",
)
slip("oob_rise", "You use the rows that each tree was grown on.", "counts == 0", "counts > 0")
slip("oob_rise", "You use every row. Keep those that the tree never saw.", "rise[unseen]", "rise")
slip("oob_rise", expect("saw every row"), " if unseen.any()", "")
slip(
    "oob_rise",
    "This averages over the trees first, and then over the rows. Take each tree's mean first.",
    "np.mean([rise[unseen].mean() for rise, unseen in trees if unseen.any()])",
    "np.ma.array(after - before, mask=counts > 0).mean(axis=0).mean()",
)
slip(
    "oob_rise",
    "Each tree's rises are divided by n. Divide by the number of rows that it never saw.",
    "rise[unseen].mean()",
    "(rise * unseen).mean()",
)
slip(
    "oob_rise",
    "A row that was drawn twice or more is treated as out of bag. Only a count of 0 is.",
    "counts == 0",
    "counts != 1",
)
slip(
    "oob_rise",
    "A loss that falls is a negative rise. Take no absolute value.",
    "after - before",
    "abs(after - before)",
)


@right("boost_quantile")
def boost_by_sign(y, fit, tau, eta, rounds):
    f = np.zeros_like(y)
    for _ in range(rounds):
        f += eta * fit(np.sign(y - f) * abs(tau - (y < f)))
    return f


@right("boost_quantile")
def boost_by_select(y, fit, tau, eta, rounds):
    trees = [0 * y]
    for _ in range(rounds):
        f = eta * sum(trees)
        trees.append(fit(np.select([y > f, y < f], [tau, tau - 1])))
    return eta * sum(trees)


slip(
    "boost_quantile",
    "You fit the residuals, which boosts the square loss.",
    "tau * (y > f) - (1 - tau) * (y < f)",
    "y - f",
)
slip(
    "boost_quantile",
    "tau and 1 - tau are swapped: for a target above the prediction, the negative gradient is tau.",
    "tau * (y > f) - (1 - tau)",
    "(1 - tau) * (y > f) - tau",
)
slip(
    "boost_quantile",
    "The gradients are computed once. Compute them again from the predictions in each round.",
    "y > f",
    "y > 0",
    "y < f",
    "y < 0",
)
slip(
    "boost_quantile",
    "You add the negative gradients themselves. Add the tree that `fit` makes of them.",
    "eta * fit(",
    "eta * (",
)
slip("boost_quantile", expect("equal to its prediction"), "y < f", "y <= f")
equivalent(
    "typing_distance",
    "the extra row or column is never read",
    "len(a) + 1 -> len(a) + 2",
    "len(b) + 1 -> len(b) + 2",
)
slip("typing_distance", expect("more than 1"), "else replace(x, y)", "else min(1, replace(x, y))")
slip(
    "typing_distance",
    "Deleting the first letters of `a` costs nothing here. The table's first column counts those "
    "deletions.",
    "[above[0] + 1]",
    "[0]",
)
slip(
    "typing_distance",
    expect("inserted at the front"),
    "list(range(len(b) + 1))",
    "[0] * (len(b) + 1)",
)
equivalent("boost_quantile", "the sign is 0 there", "y < f -> y <= f")
slip(
    "boost_quantile",
    "You fit the loss, or the loss with a sign. Fit its negative gradient, whose size does not "
    "depend on the residual.",
    "fit(tau * (y > f) - (1 - tau) * (y < f))",
    "fit((tau - (y < f)) * abs(y - f))",
).also("fit(tau * (y > f) - (1 - tau) * (y < f))", "fit((tau - (y < f)) * (y - f))")
slip("boost_quantile", "`eta` has no effect.", "eta * fit", "fit")
slip(
    "boost_quantile", "Each round replaces the predictions. Add to them.", "f = f + eta", "f = eta"
)
slip(
    "boost_quantile",
    "A prediction that is too high is pushed further up. Check the sign on that side.",
    "- (1 - tau)",
    "+ (1 - tau)",
)
slip(
    "boost_quantile",
    "This increases the loss, because you fit its gradient. Fit the negative gradient.",
    "f + eta * fit(",
    "f - eta * fit(",
)
