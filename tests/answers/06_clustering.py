"""Made-up answers to assignment 06."""

import numpy as np

from mlcourse_lib.grading.standard.answers import equivalent, expect, right, slip, wrong


@right("assign")
def assign_by_loop(X, centres):
    return [min(range(len(centres)), key=lambda k: np.linalg.norm(x - centres[k])) for x in X]


@right("assign")
def assign_by_products(X, centres):
    return (np.sum(centres**2, axis=1) - 2 * X @ centres.T).argmin(axis=1)


@wrong("assign", "This is the Manhattan distance. Square the differences.")
def assign_manhattan(X, centres):
    return np.abs(X[:, None] - centres).sum(axis=2).argmin(axis=1)


@wrong("assign", "This is each centre's nearest row. Minimise along the other axis.")
def assign_wrong_axis(X, centres):
    return np.linalg.norm(X[:, None] - centres, axis=2).argmin(axis=0)


@wrong("assign", "These are distances. Return which centre is nearest: `argmin`.")
def assign_distances(X, centres):
    return np.linalg.norm(X[:, None] - centres, axis=2).min(axis=1)


@wrong("assign", expect("In a tie"))
def assign_last_in_tie(X, centres):
    return len(centres) - 1 - np.linalg.norm(X[:, None] - centres[::-1], axis=2).argmin(axis=1)


@wrong("assign", "Square each difference first, then add them up.")
def assign_squaring_the_sum(X, centres):
    return ((X[:, None] - centres).sum(axis=2) ** 2).argmin(axis=1)


slip("assign", "These are the farthest centres. You want the nearest.", "argmin", "argmax")
slip(
    "assign",
    "The differences are not squared, so negative ones count as near.",
    "np.square(gaps)",
    "gaps",
)
slip(
    "assign",
    "This is one number for the whole table. Minimise along each row: `axis=1`.",
    ", axis=1",
    "",
)
slip(
    "assign",
    "This adds over the centres. Add over the columns, and minimise over the centres.",
    "axis=-1",
    "axis=1",
)
slip(
    "assign",
    "This picks the largest dot product, which is not the smallest distance.",
    "np.square(gaps).sum(axis=-1)",
    "-X @ centres.T",
)
slip("assign", "Clusters are numbered from 0, and this counts from 1.", "axis=1)", "axis=1) + 1")
slip(
    "assign",
    "These are the centres themselves. Return their numbers.",
    "return np",
    "return centres[np",
    "axis=1)",
    "axis=1)]",
)
slip(
    "assign",
    "The best distance is kept from row to row. Start a new search for each row.",
    "np.argmin(np.square(gaps).sum(axis=-1), axis=1)",
    "[np.square(gaps[: i + 1]).sum(axis=-1).argmin() % len(centres) for i in range(len(X))]",
)
slip(
    "assign",
    "This is the last centre that is nearer than the first. Update the best distance along with "
    "the best number.",
    "np.argmin(np.square(gaps).sum(axis=-1), axis=1)",
    "[np.flatnonzero(row <= row[0])[-1] for row in np.square(gaps).sum(axis=-1)]",
)
slip(
    "assign",
    "Every row gets the last centre. Update the best distance along with the best number.",
    "np.argmin(np.square(gaps).sum(axis=-1), axis=1)",
    "np.full(len(X), len(centres) - 1)",
)
slip(
    "assign",
    "Only the first two columns count. Use all d.",
    "np.square(gaps)",
    "np.square(gaps[..., :2])",
)
slip(
    "assign",
    "The cross term of the expanded square is missing its factor 2.",
    "np.square(gaps).sum(axis=-1)",
    "np.sum(centres**2, axis=1) - X @ centres.T",
)
equivalent(
    "assign",
    "a common factor does not change which is least",
    "np.square(gaps).sum(axis=-1) -> np.square(gaps).mean(axis=-1)",
)


@right("update")
def update_as_list(X, labels, centres):
    return [X[labels == k].mean(0) if any(labels == k) else c for k, c in enumerate(centres)]


@right("update")
def update_by_product(X, labels, centres):
    members = np.eye(len(centres))[labels].T
    sizes = members.sum(axis=1, keepdims=True)
    return np.where(sizes > 0, members @ X / sizes, centres)


@wrong("update", expect("mean of nothing"))
def update_unguarded(X, labels, centres):
    return np.array([X[labels == k].mean(axis=0) for k in range(len(centres))])


@wrong("update", expect("all K centres"))
def update_drops_empty(X, labels, centres):
    return np.array([X[labels == k].mean(axis=0) for k in np.unique(labels)])


@wrong("update", expect("changed one of its arguments"))
def update_in_place(X, labels, centres):
    for k in set(labels):
        centres[k] = X[labels == k].mean(axis=0)
    return centres


@wrong("update", expect("Take K from"))
def update_counts_labels(X, labels, centres):
    return [X[labels == k].mean(0) if k in labels else centres[k] for k in range(max(labels) + 1)]


slip("update", "This averages across the columns too. Use `axis=0`.", "axis=0", "")
slip("update", "These are sums. Divide by each cluster's size.", ".mean(", ".sum(")
slip(
    "update",
    "This averages along each row. Average down the columns: `axis=0`.",
    "axis=0",
    "axis=1",
)
slip(
    "update",
    "This divides by n. Divide by each cluster's own size.",
    ".mean(axis=0)",
    ".sum(axis=0) / len(X)",
)
slip(
    "update",
    "These are medians. Take the mean.",
    "X[labels == k].mean(axis=0)",
    "np.median(X[labels == k], axis=0)",
)
slip("update", "The centres have not moved. Return the new ones.", "return moved", "return centres")
slip(
    "update",
    "The sums start from the old centres. Start them at 0.",
    "X[labels == k].mean(axis=0)",
    "X[labels == k].mean(axis=0) + centres[k] / np.sum(labels == k)",
).also("X[labels == k].mean(axis=0)", "np.vstack([X[labels == k], centres[k]]).mean(axis=0)")
slip(
    "update",
    "Every centre goes to the mean of all the rows. Select each cluster's own.",
    "X[labels == k]",
    "X",
)
slip(
    "update",
    "The last cluster is never updated. The labels run from 0 to K - 1.",
    "np.unique(labels)",
    "range(labels.max())",
)
slip(
    "update",
    "`sums[labels] += X` adds only one row for each label. Use a loop, or `np.add.at`.",
    "X[labels == k].mean(axis=0)",
    "X[labels == k][-1] / np.sum(labels == k)",
)
slip("update", expect("stays where it was"), "centres.copy()", "np.zeros_like(centres)")
slip(
    "update",
    "A cluster with a single row is left where it was. Only an empty one stays.",
    "np.unique(labels)",
    "np.flatnonzero(np.bincount(labels) > 1)",
)


@right("k_medians")
def medians_by_lists(X, centres, steps):
    for _ in range(steps):
        groups = [[] for _ in centres]
        for x in X:
            groups[np.argmin([sum(abs(x - c)) for c in centres])].append(x)
        centres = [np.median(g, axis=0) if g else c for g, c in zip(groups, centres, strict=True)]
    return centres


@right("k_medians")
def medians_by_recursion(X, centres, steps):
    if steps == 0:
        return centres
    nearest = np.linalg.norm(X - centres[:, None], ord=1, axis=2).argmin(axis=0)
    moved = np.array([np.median(X[nearest == k], axis=0) for k in range(len(centres))])
    return medians_by_recursion(X, np.where(np.isnan(moved), centres, moved), steps - 1)


@wrong("k_medians", "This assigns by Euclidean distance. Use Manhattan.")
def medians_euclidean(X, centres, steps):
    for _ in range(steps):
        z = np.linalg.norm(X[:, None] - centres, axis=2).argmin(axis=1)
        centres = np.array([np.median(X[z == k], axis=0) for k in range(len(centres))])
    return centres


@wrong("k_medians", "This is a mean, which outliers can move a long way. Take the median.")
def medians_are_means(X, centres, steps):
    for _ in range(steps):
        z = abs(X[:, None] - centres).sum(axis=2).argmin(axis=1)
        centres = np.array([X[z == k].mean(axis=0) for k in range(len(centres))])
    return centres


@wrong(
    "k_medians",
    "This is the same as one step. Make `steps` of them, and assign the rows again in every step.",
)
def medians_assign_once(X, centres, steps):
    z = abs(X[:, None] - centres).sum(axis=2).argmin(axis=1)
    return np.array([np.median(X[z == k], axis=0) for k in range(len(centres))])


@wrong("k_medians", expect("no rows stays"))
def medians_unguarded(X, centres, steps):
    for _ in range(steps):
        z = abs(X[:, None] - centres).sum(axis=2).argmin(axis=1)
        centres = np.array([np.median(X[z == k], axis=0) for k in range(len(centres))])
    return centres


slip(
    "k_medians",
    "This is one step too many. Make exactly `steps`.",
    "range(steps)",
    "range(steps + 1)",
)
slip(
    "k_medians",
    "The centres have not moved. Make `steps` steps and return the new ones.",
    "range(steps)",
    "range(0)",
)
slip("k_medians", "Take each column's median on its own: use `axis=0`.", ", axis=0)", ")")
slip(
    "k_medians",
    "The differences are added with their signs. Take absolute values first, then add.",
    "np.abs(X[:, None] - centres).sum(axis=2)",
    "(X[:, None] - centres).sum(axis=2)",
).also("np.abs(X[:, None] - centres).sum(axis=2)", "np.abs((X[:, None] - centres).sum(axis=2))")
slip("k_medians", "This assigns each row to its farthest centre.", "argmin", "argmax")
slip(
    "k_medians",
    "This uses the largest difference. The Manhattan distance adds them all.",
    ".sum(axis=2)",
    ".max(axis=2)",
)
slip(
    "k_medians",
    "For an even count, the median is the mean of the two middle values. Use `np.median`.",
    "np.median(X[labels == k], axis=0)",
    "np.sort(X[labels == k], axis=0)[np.sum(labels == k) // 2]",
)
slip(
    "k_medians",
    "This is plain k-means. Change both steps: Manhattan distance, and medians.",
    "np.abs",
    "np.square",
    "np.median",
    "np.mean",
)
slip(
    "k_medians",
    "The rows are assigned again after each centre moves. Assign them all, then move all the "
    "centres.",
    "centres[k] =",
    "labels = np.abs(X[:, None] - centres).sum(axis=2).argmin(axis=1)\n            centres[k] =",
)
slip("k_medians", "Return the centres, not the labels.", "return centres", "return labels")
equivalent(
    "k_medians",
    "a common factor does not change which is least",
    "np.abs(X[:, None] - centres).sum(axis=2) -> np.abs(X[:, None] - centres).mean(axis=2)",
)
slip(
    "k_medians",
    expect("where it last was"),
    "centres = centres.copy()",
    "start, centres = centres, centres.copy()",
    "for k in",
    "centres = start.copy()\n        for k in",
)


@right("farthest_first")
def farthest_by_max(X, K):
    rows = [0]
    for _ in range(K - 1):
        rows.append(max(range(len(X)), key=lambda i: min(np.linalg.norm(X[i] - X[rows], axis=1))))
    return rows


@right("farthest_first")
def farthest_by_table(X, K):
    rows = np.zeros(K, dtype=int)
    for k in range(1, K):
        rows[k] = ((X[:, None] - X[rows[:k]]) ** 2).sum(axis=2).min(axis=1).argmax()
    return rows


@wrong(
    "farthest_first",
    "This measures only to the latest choice. Measure each row to its nearest chosen row.",
)
def farthest_from_latest(X, K):
    rows = [0]
    for _ in range(K - 1):
        rows.append(np.linalg.norm(X - X[rows[-1]], axis=1).argmax())
    return rows


slip(
    "farthest_first",
    farthest_from_latest.diagnosis,
    "np.minimum(gaps, np.square(X - X[chosen[-1]]).sum(axis=1))",
    "np.square(X - X[chosen[-1]]).sum(axis=1) * ~np.isin(range(len(X)), chosen)",
)


@wrong("farthest_first", "These are the farthest from row 0 alone. Every chosen row counts.")
def farthest_from_first(X, K):
    return [0, *np.argsort(-np.linalg.norm(X - X[0], axis=1))[: K - 1]]


slip("farthest_first", farthest_from_first.diagnosis, "chosen[-1]", "0")


@wrong("farthest_first", "Return the row numbers, not the rows.")
def farthest_returns_rows(X, K):
    rows = X[:1]
    for _ in range(K - 1):
        rows = np.vstack([rows, X[np.linalg.norm(X[:, None] - rows, axis=2).min(axis=1).argmax()]])
    return rows


slip(
    "farthest_first",
    "Keep the order in which the rows were chosen.",
    "np.array(chosen)",
    "np.sort(chosen)",
)
slip("farthest_first", "That is K + 1 rows. Row 0 counts as the first.", "< K", "<= K")
slip("farthest_first", "This is the Manhattan distance. Use the Euclidean.", "np.square", "np.abs")
slip(
    "farthest_first",
    "This adds up, or averages, the distances to all the chosen rows. Take the distance to the "
    "nearest.",
    "np.minimum(gaps, np.square(X - X[chosen[-1]]).sum(axis=1))",
    "np.linalg.norm(X[:, None] - X[chosen], axis=2).sum(axis=1)",
).also(
    "np.minimum(gaps, np.square(X - X[chosen[-1]]).sum(axis=1))",
    "np.square(X[:, None] - X[chosen]).sum(axis=(1, 2))",
).also(
    "np.minimum(gaps, np.square(X - X[chosen[-1]]).sum(axis=1))",
    "np.linalg.norm(X[:, None] - X[chosen], axis=2).sum(axis=1) * ~np.isin(range(len(X)), chosen)",
)
slip(
    "farthest_first",
    "This measures to the farthest chosen row. Take the distance to the nearest: `np.minimum`.",
    "np.minimum",
    "np.maximum",
    "np.inf",
    "0",
)
slip(
    "farthest_first",
    "Row 0 is chosen again and again. Start the distances at infinity, and take the row where they"
    " are greatest.",
    "argmax",
    "argmin",
)
slip(
    "farthest_first",
    "The first row, row 0, is missing from the result.",
    "np.array(chosen)",
    "np.array(chosen[1:])",
)
slip(
    "farthest_first",
    "The distances mix squared and unsquared values. Keep them all on one scale.",
    "np.square(X - X[chosen[-1]]).sum(axis=1)",
    "np.square(X - X[chosen[-1]]).sum(axis=1) ** (0.5 if chosen[1:] else 1)",
).also(
    "np.square(X - X[chosen[-1]]).sum(axis=1)",
    "np.square(X - X[chosen[-1]]).sum(axis=1) ** (1 if chosen[1:] else 0.5)",
)
slip(
    "farthest_first",
    "Square each difference first, then add them up.",
    "np.square(X - X[chosen[-1]]).sum(axis=1)",
    "np.square((X - X[chosen[-1]]).sum(axis=1))",
)
slip("farthest_first", expect("In a tie"), "gaps.argmax()", "len(X) - 1 - gaps[::-1].argmax()")
equivalent(
    "farthest_first",
    "a common factor does not change which is greatest",
    "np.square(X - X[chosen[-1]]).sum(axis=1) -> np.square(X - X[chosen[-1]]).mean(axis=1)",
    "((X[:, None] - X[rows[:k]]) ** 2).sum(axis=2) -> ((X[:, None] "
    "- X[rows[:k]]) ** 2).mean(axis=2)",
)
equivalent(
    "farthest_first", "the places not yet filled hold row 0, which is chosen", "rows[:k] -> rows[:]"
)
slip(
    "farthest_first",
    "Only the latest choices are remembered. Every chosen row counts.",
    "np.minimum(gaps,",
    "np.minimum(np.square(X - X[chosen[-2:][0]]).sum(axis=1),",
)
slip(
    "farthest_first",
    "This measures from rows 0, 1, 2 in turn. Measure from the rows that were chosen.",
    "X[chosen[-1]]",
    "X[len(chosen) - 1]",
)


@right("silhouette")
def silhouette_by_loops(D, labels):
    scores = []
    for i, own in enumerate(labels):
        mates = [D[i, j] for j in range(len(D)) if labels[j] == own and j != i]
        b = min(np.mean(D[i][labels == k]) for k in set(labels) - {own})
        scores.append((b - np.mean(mates)) / max(b, np.mean(mates)) if mates else 0)
    return scores


@right("silhouette")
def silhouette_by_product(D, labels):
    own = labels[:, None] == np.arange(labels.max() + 1)
    totals, sizes = D @ own, own.sum(axis=0)
    a = totals[own] / (sizes[labels] - 1)
    b = np.where(own, np.inf, totals / sizes).min(axis=1)
    return np.nan_to_num((b - a) / np.maximum(a, b))


@wrong("silhouette", "a counts the row itself. Divide by its cluster's size minus 1.")
def silhouette_counts_itself(D, labels):
    a = np.array([row[labels == z].mean() for row, z in zip(D, labels, strict=True)])
    b = np.min([np.where(labels == k, np.inf, D[labels == k].mean(0)) for k in set(labels)], 0)
    return (b - a) / np.maximum(a, b)


@wrong("silhouette", "b is for the nearest other cluster, not for all the other rows together.")
def silhouette_pools_the_rest(D, labels):
    same = labels[:, None] == labels
    a, b = (D * same).sum(1) / (same.sum(1) - 1), (D * ~same).sum(1) / (~same).sum(1)
    return np.nan_to_num((b - a) / np.maximum(a, b))


@wrong("silhouette", expect("alone in its cluster"))
def silhouette_of_a_loner(D, labels):
    same = labels[:, None] == labels
    a = (D * same).sum(1) / (same.sum(1) - 1)
    b = np.min([np.where(labels == k, np.inf, D[labels == k].mean(0)) for k in set(labels)], 0)
    return (b - a) / np.maximum(a, b)


slip(
    "silhouette",
    "Return every row's silhouette, not their mean.",
    "return scores",
    "return scores.mean()",
)
slip(
    "silhouette",
    "b is a mean distance to a cluster, not the distance to its closest row.",
    "np.delete(totals / sizes, own).min()",
    "D[i, labels != own].min()",
)
slip("silhouette", "Divide by the larger of a and b.", "max(a, b)", "b").also(
    "max(a, b)", "a"
).also("max(a, b)", "min(a, b)").also("max(a, b)", "(a + b)")
slip(
    "silhouette",
    "b must come from another cluster, even if the row's own is nearer.",
    "np.delete(totals / sizes, own)",
    "(totals / sizes)",
).also("np.delete(totals / sizes, own).min()", "min(a, *np.delete(totals / sizes, own))")
slip("silhouette", "The sign is flipped: it is b - a.", "(b - a)", "(a - b)")
slip(
    "silhouette", "b is for the farthest other cluster here. Take the nearest.", ".min()", ".max()"
)
slip("silhouette", "b averages over the other clusters. Take the nearest.", ".min()", ".mean()")
slip("silhouette", "b is for the last other cluster only. Keep the least.", ".min()", "[-1]")
slip(
    "silhouette",
    "b divides by the size minus 1. Only a leaves a row out.",
    "totals / sizes",
    "totals / (sizes - 1)",
)
slip(
    "silhouette",
    "a and b are means. This uses sums.",
    "/ (sizes[own] - 1)",
    "",
    "totals / sizes",
    "totals",
).also("/ (sizes[own] - 1)", "").also("totals / sizes", "totals")
slip("silhouette", "The distances are squared. Use `D` as it is.", "D[i]", "D[i] ** 2")
slip("silhouette", "Only a is divided. Put brackets around b - a.", "(b - a)", "b - a")
slip(
    "silhouette",
    "Negative silhouettes are lost. A row may be nearer to another cluster than to its own.",
    "(b - a)",
    "max(b - a, 0)",
).also("(b - a)", "abs(b - a)")
slip(
    "silhouette",
    "The last cluster is never considered for b. The labels run from 0 to K - 1.",
    "np.delete(totals / sizes, own)",
    "np.delete(totals / sizes, [own, -1])",
)
slip(
    "silhouette",
    "The least b is kept from row to row. Reset it for each row.",
    "for i, own",
    "b = np.inf\n    for i, own",
    "b = np.delete(totals / sizes, own).min()",
    "b = min(b, *np.delete(totals / sizes, own))",
)
slip(
    "silhouette",
    "The next cluster is chosen by its closest row. Choose it by the mean distance.",
    "np.delete(totals / sizes, own).min()",
    "(totals / sizes)[labels[np.where(labels == own, np.inf, D[i]).argmin()]]",
)


@right("responsibilities")
def e_step_by_logaddexp(X, weights, means, variances):
    squared = np.sum((X[:, None] - means) ** 2, axis=2)
    logs = (
        np.log(weights) - squared / (2 * variances) - X.shape[1] / 2 * np.log(2 * np.pi * variances)
    )
    return np.exp(logs - np.logaddexp.reduce(logs, axis=1)[:, None])


@right("responsibilities")
def e_step_by_odds(X, weights, means, variances):
    table = []
    for x in X:
        logs = np.log(weights) - np.sum((x - means).T ** 2 / variances + np.log(variances), 0) / 2
        table.append([1 / np.exp(logs - own).sum() for own in logs])
    return table


@right("responsibilities")
def e_step_by_columns(X, weights, means, variances):
    from scipy.special import softmax
    from scipy.stats import norm

    logs = norm.logpdf(X[:, None], means, np.sqrt(variances)[:, None]).sum(axis=2)
    return softmax(logs + np.log(weights), axis=1)


@wrong("responsibilities", expect("round to 0"))
def e_step_unrepaired(X, weights, means, variances):
    joint = weights * np.exp(-np.sum((X[:, None] - means) ** 2, axis=2) / (2 * variances))
    joint /= variances ** (X.shape[1] / 2)
    return joint / joint.sum(axis=1, keepdims=True)


@wrong("responsibilities", expect("tiny constant"))
def e_step_with_epsilon(X, weights, means, variances):
    joint = weights * np.exp(-np.sum((X[:, None] - means) ** 2, axis=2) / (2 * variances))
    joint /= variances ** (X.shape[1] / 2)
    return joint / (joint.sum(axis=1, keepdims=True) + 1e-300)


@wrong("responsibilities", expect("its own largest"))
def e_step_one_shift(X, weights, means, variances):
    logs = np.log(weights) - np.sum((X[:, None] - means) ** 2, axis=2) / (2 * variances)
    logs -= X.shape[1] / 2 * np.log(variances)
    joint = np.exp(logs - logs.max())
    return joint / joint.sum(axis=1, keepdims=True)


@wrong("responsibilities", "The log of the variance is multiplied by d/2, and here d is 2.")
def e_step_forgets_d(X, weights, means, variances):
    logs = np.log(weights / variances**0.5) - ((X[:, None] - means) ** 2).sum(2) / (2 * variances)
    return np.exp(logs - np.logaddexp.reduce(logs, axis=1)[:, None])


@wrong("responsibilities", expect("even the power"))
def e_step_with_log_of_power(X, weights, means, variances):
    logs = np.log(weights) - ((X[:, None] - means) ** 2).sum(2) / (2 * variances)
    logs -= np.log(variances ** (X.shape[1] / 2))
    return np.exp(logs - np.logaddexp.reduce(logs, axis=1)[:, None])


slip(
    "responsibilities",
    "The mixing weights have no effect. Add their logs, and no tiny constant.",
    "np.log(weights) -",
    "-",
)
slip(
    "responsibilities",
    "These are logs. Take `exp` at the end.",
    "shares / shares.sum(axis=1, keepdims=True)",
    "np.log(shares / shares.sum(axis=1, keepdims=True))",
)
slip(
    "responsibilities",
    "Make each row sum to 1, not each column.",
    "shares.sum(axis=1",
    "shares.sum(axis=0",
).also("axis=1, keep", "axis=0, keep")
slip(
    "responsibilities",
    "A Gaussian with a larger variance has a lower peak. Keep the term in the log of the variance.",
    "+ X.shape[1] * np.log(variances)",
    "",
)
slip(
    "responsibilities",
    "The squared distance is divided by twice the variance.",
    "/ variances",
    "* 2 / variances",
)
slip(
    "responsibilities",
    "`variances` are already squared. Do not square them again.",
    "/ variances",
    "/ variances**2",
).also("spread =", "variances = variances**2\n    spread =")
slip(
    "responsibilities",
    "The weights are added as they are. In logs, add their logs.",
    "np.log(weights)",
    "weights",
)
slip(
    "responsibilities",
    "The log of the variance is added. It belongs to the divisor, so subtract it.",
    "+ X.shape[1]",
    "- X.shape[1]",
)
slip(
    "responsibilities",
    "The log of the variance is missing its ½.",
    "X.shape[1] *",
    "2 * X.shape[1] *",
)
slip(
    "responsibilities",
    "d is the number of columns. This uses another size.",
    "X.shape[1]",
    "len(X)",
).also("X.shape[1]", "len(means)")
slip(
    "responsibilities",
    "`/ 2 * variances` multiplies by the variances. Put brackets around the divisor.",
    "/ variances",
    "* variances",
)
slip("responsibilities", "The exponent is missing its minus sign.", "(spread +", "(-spread +")
slip(
    "responsibilities",
    "The rows do not sum to 1. Divide each by its sum.",
    "shares / shares.sum(axis=1, keepdims=True)",
    "shares",
)
slip(
    "responsibilities",
    "Each row's maximum or sum is broadcast along the wrong axis. `keepdims=True` gives it the "
    "shape (n, 1).",
    ", keepdims=True",
    "",
).also("sum(axis=1, keepdims=True)", "sum(axis=1)").also(
    "max(axis=1, keepdims=True)", "max(axis=1)"
)
slip(
    "responsibilities",
    "Each column is shifted by its own maximum, which changes the answer. Shift each row: "
    "`axis=1`.",
    "max(axis=1",
    "max(axis=0",
)
slip(
    "responsibilities",
    "The whole table sums to 1. Each row should.",
    "sum(axis=1, keepdims=True)",
    "sum()",
)
slip(
    "responsibilities",
    "This divides the logs by their sum. Take `exp` first.",
    "shares / shares.sum(axis=1, keepdims=True)",
    "logs / logs.sum(axis=1, keepdims=True)",
)
slip(
    "responsibilities",
    "The distance is not squared.",
    "np.square(X[:, None] - means).sum(axis=2)",
    "np.linalg.norm(X[:, None] - means, axis=2)",
)
equivalent(
    "responsibilities",
    "a constant cancels in each row",
    "2 * np.pi -> 2 / np.pi",
    "2 * np.pi -> 3 * np.pi",
    "2 * np.pi -> 1 * np.pi",
)


@right("average_linkage")
def average_by_lists(D, K):
    groups = [[i] for i in range(len(D))]
    while len(groups) > K:
        _, a, b = min(
            (D[np.ix_(groups[a], groups[b])].mean(), a, b)
            for b in range(len(groups))
            for a in range(b)
        )
        groups[a] += groups.pop(b)
    return [next(k + 1 for k, group in enumerate(groups) if i in group) for i in range(len(D))]


@right("average_linkage")
def average_by_updating(D, K):
    D, labels = D + np.diag(np.full(len(D), np.inf)), np.arange(len(D))
    for _ in range(len(D) - K):
        a, b = divmod(D.argmin(), len(D))
        D[a] = D[:, a] = np.average(D[[a, b]], axis=0, weights=np.bincount(labels)[[a, b]])
        D[b] = D[:, b] = np.inf
        labels[labels == b] = a
    return labels


@wrong("average_linkage", "This uses the largest distance between two clusters. Use the mean.")
def linkage_complete(D, K):
    D, labels = D + np.diag(np.full(len(D), np.inf)), np.arange(len(D))
    for _ in range(len(D) - K):
        a, b = divmod(D.argmin(), len(D))
        D[a] = D[:, a] = np.maximum(D[a], D[b])
        D[b] = D[:, b] = D[a, a] = np.inf
        labels[labels == b] = a
    return labels


@wrong("average_linkage", "This uses the least distance between two clusters. Use the mean.")
def linkage_single(D, K):
    D, labels = D + np.diag(np.full(len(D), np.inf)), np.arange(len(D))
    for _ in range(len(D) - K):
        a, b = divmod(D.argmin(), len(D))
        D[a] = D[:, a] = np.minimum(D[a], D[b])
        D[b] = D[:, b] = D[a, a] = np.inf
        labels[labels == b] = a
    return labels


@wrong(
    "average_linkage",
    "Each row counts equally. A mean of two distances ignores the clusters' sizes.",
)
def linkage_unweighted(D, K):
    D, labels = D + np.diag(np.full(len(D), np.inf)), np.arange(len(D))
    for _ in range(len(D) - K):
        a, b = divmod(D.argmin(), len(D))
        D[a] = D[:, a] = (D[a] + D[b]) / 2
        D[b] = D[:, b] = D[a, a] = np.inf
        labels[labels == b] = a
    return labels


@wrong(
    "average_linkage",
    "Divide the sum by the number of pairs: the product of both sizes, in brackets.",
)
def linkage_without_brackets(D, K):
    groups = [[i] for i in range(len(D))]
    while len(groups) > K:
        _, a, b = min(
            (D[np.ix_(groups[a], groups[b])].sum() / len(groups[a]) * len(groups[b]), a, b)
            for b in range(len(groups))
            for a in range(b)
        )
        groups[a] += groups.pop(b)
    return [next(k for k, group in enumerate(groups) if i in group) for i in range(len(D))]


slip(
    "average_linkage",
    linkage_without_brackets.diagnosis,
    ".mean()",
    ".sum() / np.sum(labels == a) * np.sum(labels == b)",
)


@wrong("average_linkage", expect("hands the work to a library"))
def linkage_from_scipy(D, K):
    from scipy.cluster.hierarchy import average, fcluster

    return fcluster(average(D[np.triu_indices(len(D), 1)]), K, "maxclust")


slip(
    "average_linkage",
    "This uses the sum of the distances between two clusters. Divide it by the number of pairs.",
    ".mean()",
    ".sum()",
)
slip(
    "average_linkage",
    "This divides by the sum of the two sizes. The number of pairs is their product.",
    ".mean()",
    ".sum() / np.isin(labels, [a, b]).sum()",
)
slip(
    "average_linkage",
    "This divides by one cluster's size only. Divide by the number of pairs.",
    ".mean()",
    ".sum() / np.sum(labels == a)",
).also(".mean()", ".sum() / np.sum(labels == b)")
slip(
    "average_linkage",
    "This makes one merge too many, and leaves K - 1 clusters.",
    "- K)",
    "- K + 1)",
)
slip(
    "average_linkage",
    "This makes one merge too few, and leaves K + 1 clusters.",
    "- K)",
    "- K - 1)",
)
slip("average_linkage", "This makes K merges. Merge until K clusters remain.", "len(D) - K", "K")
slip("average_linkage", "This merges the farthest pair. Merge the closest.", "argmin", "argmax")
slip(
    "average_linkage",
    "This looks only at the first row of each cluster. Average over all the pairs.",
    "D[labels == a][:, labels == b].mean()",
    "D[a, b]",
)
slip(
    "average_linkage",
    "This averages over all pairs within the merged cluster. Use only the pairs between the two.",
    "D[labels == a][:, labels == b]",
    "D[np.isin(labels, [a, b])][:, np.isin(labels, [a, b])]",
)
slip(
    "average_linkage",
    "Only one row moves at each merge. The whole cluster must move.",
    "labels[labels == b] = a",
    "labels[b] = a",
)
equivalent(
    "average_linkage",
    "the clusters may have any numbers",
    "a < b -> a > b",
    "k + 1 -> k - 1",
    "k + 1 -> k + 2",
    "k + 1 -> k + 0",
)
slip(
    "average_linkage",
    "This uses the median of the distances between two clusters. Use the mean.",
    "D[labels == a][:, labels == b].mean()",
    "np.median(D[labels == a][:, labels == b])",
)


@right("normalised_laplacian")
def laplacian_by_entries(W):
    N, d = np.zeros(W.shape), W.sum(axis=0)
    for i, j in zip(*W.nonzero(), strict=True):
        N[i, i], N[i, j] = 1, -W[i, j] / (d[i] * d[j]) ** 0.5
    return N


@right("normalised_laplacian")
def laplacian_by_matrices(W):
    D = np.diag(W.sum(axis=1))
    half = np.linalg.pinv(np.sqrt(D))
    return half @ (D - W) @ half


@wrong("normalised_laplacian", "This is D - W. Now normalise it by the degrees.")
def laplacian_plain(W):
    return np.diag(W.sum(axis=1)) - W


@wrong(
    "normalised_laplacian",
    "This is not symmetric. Scale the rows and the columns, each by a square root.",
)
def laplacian_random_walk(W):
    return np.eye(len(W)) - W / W.sum(axis=1, keepdims=True)


slip("normalised_laplacian", laplacian_random_walk.diagnosis, "np.outer(roots, roots)", "roots**2")
slip("normalised_laplacian", laplacian_random_walk.diagnosis, "np.outer(roots, roots)", "roots")
slip(
    "normalised_laplacian",
    laplacian_random_walk.diagnosis,
    "np.outer(roots, roots)",
    "roots[:, None]",
)


@wrong("normalised_laplacian", expect("Do not divide by"))
def laplacian_unguarded(W):
    return np.eye(len(W)) - W / np.sqrt(np.outer(W.sum(0), W.sum(0)))


@wrong("normalised_laplacian", expect("0 on the diagonal"))
def laplacian_keeps_the_one(W):
    return np.eye(len(W)) - np.nan_to_num(W / np.sqrt(np.outer(W.sum(0), W.sum(0))))


slip(
    "normalised_laplacian",
    "The entries outside the diagonal are all 0. Between diagonal matrices use `@`, not `*`.",
    "(np.diag(degrees) - W) / np.outer(roots, roots)",
    "np.eye(len(W))",
)
slip(
    "normalised_laplacian",
    "Divide by the square root of the two degrees' product.",
    "np.outer(roots, roots)",
    "np.outer(degrees, degrees)",
).also(
    "(np.diag(degrees) - W) / np.outer(roots, roots)",
    "np.eye(len(W)) - W / np.outer(degrees, degrees)",
)
slip(
    "normalised_laplacian",
    "The edges' weights need a minus sign: the Laplacian is D - W.",
    "- W)",
    "+ W)",
).also("(np.diag(degrees) - W)", "W")
slip(
    "normalised_laplacian",
    "The sign is flipped: the Laplacian is D - W.",
    "np.diag(degrees) - W",
    "W - np.diag(degrees)",
)
slip(
    "normalised_laplacian",
    "The diagonal is missing. A row with edges has 1 there.",
    "np.diag(degrees) -",
    "-",
)
slip(
    "normalised_laplacian",
    "This multiplies by the square roots of the degrees. Divide by them.",
    ") / np.outer",
    ") * np.outer",
)
slip(
    "normalised_laplacian",
    "The degree is the sum of a row's weights, not the number of its edges.",
    "W.sum",
    "(W > 0).sum",
)
slip(
    "normalised_laplacian",
    "This adds the two degrees. Multiply them.",
    "(np.diag(degrees) - W) / np.outer(roots, roots)",
    "np.eye(len(W)) - W / np.sqrt(degrees[:, None] + degrees)",
)
slip(
    "normalised_laplacian",
    "The degrees are spread over whole rows. D is a diagonal matrix: `np.diag`.",
    "np.diag(degrees)",
    "degrees",
)
equivalent("normalised_laplacian", "W is symmetric", "axis=1 -> axis=0", "axis=0 -> axis=1")
equivalent(
    "normalised_laplacian",
    "only zeros are divided by it",
    "np.where(degrees > 0, degrees, 1) -> np.where(degrees > 0, degrees, 2)",
)
slip(
    "normalised_laplacian",
    "Degrees below 1 are replaced by 1. Replace only a degree of exactly 0.",
    "np.where(degrees > 0, degrees, 1)",
    "np.maximum(degrees, 1)",
).also(
    "(np.diag(degrees) - W) / np.outer(roots, roots)",
    "np.eye(len(W)) - W / np.outer(roots.clip(1), roots.clip(1))",
)


@right("dither")
def dither_by_gathering(image, palette):
    errors, chosen = {}, np.empty(image.shape[:2], dtype=int)
    for i, j in np.ndindex(*chosen.shape):
        sources = {(i, j - 1): 7, (i - 1, j + 1): 3, (i - 1, j): 5, (i - 1, j - 1): 1}
        value = np.clip(
            image[i, j] + sum(errors.get(p, 0) * s for p, s in sources.items()) / 16, 0, 1
        )
        chosen[i, j] = np.argmin([np.linalg.norm(value - colour) for colour in palette])
        errors[i, j] = value - palette[chosen[i, j]]
    return chosen


@right("dither")
def dither_testing_edges(image, palette):
    work, chosen = image.copy(), np.zeros(image.shape[:2], dtype=int)
    for i, j in np.ndindex(*chosen.shape):
        value = work[i, j].clip(0, 1)
        chosen[i, j] = np.linalg.norm(palette - value, axis=1).argmin()
        for down, across, share in [(0, 1, 7), (1, -1, 3), (1, 0, 5), (1, 1, 1)]:
            if i + down < len(work) and 0 <= j + across < work.shape[1]:
                work[i + down, j + across] += (value - palette[chosen[i, j]]) * share / 16
    return chosen


@wrong(
    "dither",
    "The left pixel's share for below left goes to column -1, which is the last column. Drop it.",
)
def dither_wraps(image, palette):
    work, chosen = image.copy(), np.zeros(image.shape[:2], dtype=int)
    for i, j in np.ndindex(*chosen.shape):
        value = work[i, j].clip(0, 1)
        chosen[i, j] = np.linalg.norm(palette - value, axis=1).argmin()
        for down, across, share in [(0, 1, 7), (1, -1, 3), (1, 0, 5), (1, 1, 1)]:
            if i + down < len(work) and j + across < work.shape[1]:
                work[i + down, j + across] += (value - palette[chosen[i, j]]) * share / 16
    return chosen


@wrong(
    "dither",
    "The value is not clipped. Clip the value to between 0 and 1 first, and take the error from "
    "the clipped value.",
)
def dither_unclipped(image, palette):
    work, chosen = image.copy(), np.zeros(image.shape[:2], dtype=int)
    for i, j in np.ndindex(*chosen.shape):
        value = work[i, j]
        chosen[i, j] = np.linalg.norm(palette - value, axis=1).argmin()
        for down, across, share in [(0, 1, 7), (1, -1, 3), (1, 0, 5), (1, 1, 1)]:
            if i + down < len(work) and 0 <= j + across < work.shape[1]:
                work[i + down, j + across] += (value - palette[chosen[i, j]]) * share / 16
    return chosen


@wrong("dither", "The next row's shares are mirrored. Below left gets 3/16, and below right 1/16.")
def dither_mirrored(image, palette):
    work, chosen = image.copy(), np.zeros(image.shape[:2], dtype=int)
    for i, j in np.ndindex(*chosen.shape):
        value = work[i, j].clip(0, 1)
        chosen[i, j] = np.linalg.norm(palette - value, axis=1).argmin()
        for down, across, share in [(0, 1, 7), (1, -1, 1), (1, 0, 5), (1, 1, 3)]:
            if i + down < len(work) and 0 <= j + across < work.shape[1]:
                work[i + down, j + across] += (value - palette[chosen[i, j]]) * share / 16
    return chosen


@wrong("dither", "Each share replaces its neighbour's value. Add it: `+=`, not `=`.")
def dither_overwrites(image, palette):
    work, chosen = np.pad(image, [(0, 1), (0, 1), (0, 0)]), np.zeros(image.shape[:2], dtype=int)
    for i, j in np.ndindex(*chosen.shape):
        value = work[i, j].clip(0, 1)
        chosen[i, j] = np.linalg.norm(palette - value, axis=1).argmin()
        for down, across, share in [(0, 1, 7), (1, -1, 3), (1, 0, 5), (1, 1, 1)]:
            work[i + down, j + across] = (value - palette[chosen[i, j]]) * share / 16
    return chosen


@wrong("dither", "The share for below right is missing.")
def dither_forgets_a_corner(image, palette):
    work, chosen = np.pad(image, [(0, 1), (0, 1), (0, 0)]), np.zeros(image.shape[:2], dtype=int)
    for i, j in np.ndindex(*chosen.shape):
        value = work[i, j].clip(0, 1)
        chosen[i, j] = np.linalg.norm(palette - value, axis=1).argmin()
        for down, across, share in [(0, 1, 7), (1, -1, 3), (1, 0, 5)]:
            work[i + down, j + across] += (value - palette[chosen[i, j]]) * share / 16
    return chosen


@wrong(
    "dither",
    "No error is being passed on. Add the shares to your working copy, and read each pixel from "
    "it.",
)
def dither_is_nearest(image, palette):
    return np.linalg.norm(image[:, :, None] - palette, axis=3).argmin(axis=2)


slip("dither", "The error's sign is wrong: it is value minus colour.", "+= shares", "-= shares")
slip(
    "dither",
    "The error is taken from the value before it was clipped. Take it from the clipped value.",
    "shares * errors[k]",
    "shares * (work[i, j + 1] - palette[k])",
)
slip(
    "dither",
    "The error is taken from the original pixel. Take it from the present, clipped value.",
    "shares * errors[k]",
    "shares * (image[i, j] - palette[k])",
)
slip(
    "dither",
    "The neighbours are clipped as the shares arrive. Clip a pixel only when you reach it.",
    "errors[k]",
    "errors[k]\n        work = work.clip(0, 1)",
)
slip(
    "dither",
    "The share for below left never counts. It is missing, or you go down the columns instead of "
    "along the rows.",
    "[3, 5, 1]",
    "[0, 5, 1]",
)
slip(
    "dither",
    "The shares for the right and for below are swapped.",
    "7], [3, 5",
    "5], [3, 7",
)
slip("dither", "The shares for below left and below are swapped.", "3, 5", "5, 3")
slip(
    "dither",
    "Only the right neighbour gets a share. The next row gets three.",
    "[3, 5, 1]",
    "[0, 0, 0]",
)
slip("dither", "The shares are not divided by 16.", "/ 16", "")
slip(
    "dither",
    "This chooses by Manhattan distance. Use the Euclidean.",
    "(errors * errors)",
    "abs(errors)",
)
slip(
    "dither",
    "This chooses by the sum of the differences. Square each first.",
    "(errors * errors).sum(axis=1)",
    "abs(errors.sum(axis=1))",
).also("(errors * errors)", "errors")
slip(
    "dither",
    "Column 0 gets no share from above right. The test for the left edge excludes one column too "
    "many.",
    "errors[k]",
    "errors[k] * np.array([[1, 1, 1], [j != 1, 1, 1]])[..., None]",
)
slip(
    "dither",
    "Return palette numbers, one for each pixel, not colours.",
    "return chosen",
    "return palette[chosen]",
)
equivalent(
    "dither",
    "the margin is never read",
    "[(0, 1), (1, 1), (0, 0)] -> [(0, 2), (1, 1), (0, 0)]",
    "[(0, 1), (1, 1), (0, 0)] -> [(0, 1), (1, 2), (0, 0)]",
)
equivalent(
    "dither",
    "a common factor does not change which is least",
    "(errors * errors).sum(axis=1) -> (errors * errors).mean(axis=1)",
)
equivalent(
    "dither", "those pixels are already painted", "[0, 0, 7] -> [1, 0, 7]", "[0, 0, 7] -> [0, 1, 7]"
)
slip(
    "dither",
    "Column 0 never gets a share. The test for the left edge excludes one column too many.",
    "errors[k]",
    "errors[k] * (j + np.arange(-1, 2) > 0)[:, None]",
)
slip(
    "dither",
    "Each share overwrites the earlier shares of that neighbour. Add it to the working copy.",
    "    chosen = np.zeros",
    "    start = work.copy()\n    chosen = np.zeros",
    "work[i : i + 2, j : j + 3] += shares * errors[k]",
    "at = np.s_[i : i + 2, j : j + 3]\n        work[at] = np.where(shares, new, work[at])",
    "        work[at]",
    "        new = start[at] + shares * errors[k]\n        work[at]",
)


@right("merge")
def merge_by_ward(n_a, centre_a, inertia_a, n_b, centre_b, inertia_b):
    n, gap = n_a + n_b, centre_b - centre_a
    return n, centre_a + gap * n_b / n, inertia_a + inertia_b + n_a * n_b / n * gap @ gap


@right("merge")
def merge_by_sums(n_a, centre_a, inertia_a, n_b, centre_b, inertia_b):
    n, total = n_a + n_b, n_a * centre_a + n_b * centre_b
    squares = inertia_a + inertia_b + n_a * centre_a @ centre_a + n_b * centre_b @ centre_b
    return n, total / n, squares - total @ total / n


slip(
    "merge",
    "The centre is halfway, but it should be nearer to the larger cluster.",
    "(n_a * centre_a + n_b * centre_b) / (n_a + n_b)",
    "(centre_a + centre_b) / 2",
)
slip(
    "merge",
    "The inertias are only added. The rows are now measured from a new centre.",
    " + moved",
    "",
)
slip(
    "merge",
    "When a centre moves, the distance changes for every row of its cluster, not just for one.",
    "n_a * np.sum",
    "np.sum",
    "n_b * np.sum",
    "np.sum",
)
slip(
    "merge",
    "The squared distance between centres is averaged over the columns. It is their sum.",
    "np.sum",
    "np.mean",
)
slip(
    "merge",
    "One of the two old inertias is lost. Both still count.",
    "inertia_a + inertia_b",
    "inertia_a",
).also("inertia_a + inertia_b", "inertia_b").also("inertia_a + inertia_b +", "")
slip("merge", "The distances to the new centre are not squared.", ") ** 2)", ") ** 2) ** 0.5")
slip(
    "merge",
    "The distance between the two centres is not squared. Inertia adds up squares.",
    "+ moved",
    "+ n_a * n_b / (n_a + n_b) * np.linalg.norm(centre_a - centre_b)",
)
slip(
    "merge",
    "`//` rounds the sizes' factor down. Divide with `/`.",
    "+ moved",
    "+ n_a * n_b // (n_a + n_b) * np.sum((centre_a - centre_b) ** 2)",
)


@right("move_cost")
def move_by_the_rest(x, centre_from, n_from, centre_to, n_to):
    rest = (n_from * centre_from - x) / (n_from - 1)
    a, b = x - rest, x - centre_to
    return b @ b * n_to / (n_to + 1) - a @ a * (n_from - 1) / n_from


@right("move_cost")
def move_by_sums(x, centre_from, n_from, centre_to, n_to):
    a, b = n_from * centre_from, n_to * centre_to
    after = (a - x) @ (a - x) / (n_from - 1) + (b + x) @ (b + x) / (n_to + 1)
    return a @ centre_from + b @ centre_to - after


slip(
    "move_cost",
    "This keeps both centres fixed, as the assignment step does. They move too.",
    "n_to / (n_to + 1) * ",
    "",
    "n_from / (n_from - 1) * ",
    "",
)
slip(
    "move_cost",
    "`centre_from` still includes x, so leaving is not the same formula as joining.",
    "n_from - 1",
    "n_from + 1",
).also("n_from / (n_from - 1)", "(n_from - 1) / n_from")
slip(
    "move_cost",
    "The sizes are on the wrong side of the fractions.",
    "n_to / (n_to + 1)",
    "(n_to + 1) / n_to",
    "n_from / (n_from - 1)",
    "(n_from - 1) / n_from",
)
slip(
    "move_cost",
    "Leaving a cluster lowers its inertia. Subtract that part.",
    "joining - leaving",
    "joining + leaving",
)
slip(
    "move_cost",
    "The distances to the centres are not squared.",
    "np.sum((x - centre_to) ** 2)",
    "np.linalg.norm(x - centre_to)",
    "np.sum((x - centre_from) ** 2)",
    "np.linalg.norm(x - centre_from)",
)


@wrong(
    "move_cost",
    "Only x's own distance is counted. The centres move, so the other rows' distances change too.",
)
def only_the_moved_row(x, centre_from, n_from, centre_to, n_to):
    moved = (n_to * centre_to + x) / (n_to + 1)
    return np.sum((x - moved) ** 2) - np.sum((x - centre_from) ** 2)


@right("round_variances")
def variances_by_loop(X, R, means):
    return [R[:, k] @ ((X - m) ** 2).mean(axis=1) / sum(R[:, k]) for k, m in enumerate(means)]


@right("round_variances")
def variances_by_cdist(X, R, means):
    from scipy.spatial.distance import cdist

    return np.average(cdist(X, means) ** 2, axis=0, weights=R) / len(X.T)


slip(
    "round_variances",
    "This is d times too large: the squared distance is shared among d coordinates.",
    "X.shape[1] * ",
    "",
)
slip(
    "round_variances",
    "You divide by all n rows. Divide by the component's total responsibility.",
    "R.sum(axis=0)",
    "len(X)",
)
slip(
    "round_variances",
    "These are standard deviations. Return the variances.",
    "return ",
    "return np.sqrt(",
    "R.sum(axis=0))",
    "R.sum(axis=0)))",
)
slip("round_variances", "This divides by 2 whatever d is.", "X.shape[1]", "2")
slip(
    "round_variances",
    "This measures from means of your own. Use the `means` that you are given.",
    "- means",
    "- R.T @ X / R.sum(axis=0)[:, None]",
)
slip(
    "round_variances",
    "This multiplies by the total responsibility. Put brackets around the whole divisor.",
    "(X.shape[1] * R.sum(axis=0))",
    "X.shape[1] * R.sum(axis=0)",
)
slip(
    "round_variances",
    "This measures from the mean of all rows. Each component has its own, in `means`.",
    "- means)",
    "- X.mean(axis=0))",
)
slip(
    "round_variances",
    "The distances to the means are not squared.",
    "R * squares",
    "R * np.sqrt(squares)",
)
