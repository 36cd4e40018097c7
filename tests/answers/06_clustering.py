"""Made-up answers to assignment 06."""

import numpy as np

from mlcourse_lib.grading.standard.answers import right, wrong


@right("assign")
def assign_by_loop(X, centres):
    return [min(range(len(centres)), key=lambda k: np.linalg.norm(x - centres[k])) for x in X]


@right("assign")
def assign_by_products(X, centres):
    return (np.sum(centres**2, axis=1) - 2 * X @ centres.T).argmin(axis=1)


@wrong("assign", "Manhattan")
def assign_manhattan(X, centres):
    return np.abs(X[:, None] - centres).sum(axis=2).argmin(axis=1)


@wrong("assign", "other axis")
def assign_wrong_axis(X, centres):
    return np.linalg.norm(X[:, None] - centres, axis=2).argmin(axis=0)


@wrong("assign", "These are distances")
def assign_distances(X, centres):
    return np.linalg.norm(X[:, None] - centres, axis=2).min(axis=1)


@wrong("assign", "In a tie")
def assign_last_in_tie(X, centres):
    return len(centres) - 1 - np.linalg.norm(X[:, None] - centres[::-1], axis=2).argmin(axis=1)


@wrong("assign", "Square each difference first")
def assign_squaring_the_sum(X, centres):
    return ((X[:, None] - centres).sum(axis=2) ** 2).argmin(axis=1)


@right("update")
def update_as_list(X, labels, centres):
    return [X[labels == k].mean(0) if any(labels == k) else c for k, c in enumerate(centres)]


@right("update")
def update_by_product(X, labels, centres):
    members = np.eye(len(centres))[labels].T
    sizes = members.sum(axis=1, keepdims=True)
    return np.where(sizes > 0, members @ X / sizes, centres)


@wrong("update", "is NaN")
def update_unguarded(X, labels, centres):
    return np.array([X[labels == k].mean(axis=0) for k in range(len(centres))])


@wrong("update", "vanished")
def update_drops_empty(X, labels, centres):
    return np.array([X[labels == k].mean(axis=0) for k in np.unique(labels)])


@wrong("update", "changed one of its arguments")
def update_in_place(X, labels, centres):
    for k in set(labels):
        centres[k] = X[labels == k].mean(axis=0)
    return centres


@wrong("update", "Take K from")
def update_counts_labels(X, labels, centres):
    return [X[labels == k].mean(0) if k in labels else centres[k] for k in range(max(labels) + 1)]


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


@wrong("k_medians", "Use Manhattan")
def medians_euclidean(X, centres, steps):
    for _ in range(steps):
        z = np.linalg.norm(X[:, None] - centres, axis=2).argmin(axis=1)
        centres = np.array([np.median(X[z == k], axis=0) for k in range(len(centres))])
    return centres


@wrong("k_medians", "this is a mean")
def medians_are_means(X, centres, steps):
    for _ in range(steps):
        z = abs(X[:, None] - centres).sum(axis=2).argmin(axis=1)
        centres = np.array([X[z == k].mean(axis=0) for k in range(len(centres))])
    return centres


@wrong("k_medians", "again in every step")
def medians_assign_once(X, centres, steps):
    z = abs(X[:, None] - centres).sum(axis=2).argmin(axis=1)
    return np.array([np.median(X[z == k], axis=0) for k in range(len(centres))])


@wrong("k_medians", "no rows stays")
def medians_unguarded(X, centres, steps):
    for _ in range(steps):
        z = abs(X[:, None] - centres).sum(axis=2).argmin(axis=1)
        centres = np.array([np.median(X[z == k], axis=0) for k in range(len(centres))])
    return centres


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


@wrong("farthest_first", "not to the latest")
def farthest_from_latest(X, K):
    rows = [0]
    for _ in range(K - 1):
        rows.append(np.linalg.norm(X - X[rows[-1]], axis=1).argmax())
    return rows


@wrong("farthest_first", "row 0 alone")
def farthest_from_first(X, K):
    return [0, *np.argsort(-np.linalg.norm(X - X[0], axis=1))[: K - 1]]


@wrong("farthest_first", "not the rows")
def farthest_returns_rows(X, K):
    rows = X[:1]
    for _ in range(K - 1):
        rows = np.vstack([rows, X[np.linalg.norm(X[:, None] - rows, axis=2).min(axis=1).argmax()]])
    return rows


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


@wrong("silhouette", "counts the row itself")
def silhouette_counts_itself(D, labels):
    a = np.array([row[labels == z].mean() for row, z in zip(D, labels, strict=True)])
    b = np.min([np.where(labels == k, np.inf, D[labels == k].mean(0)) for k in set(labels)], 0)
    return (b - a) / np.maximum(a, b)


@wrong("silhouette", "all the other rows together")
def silhouette_pools_the_rest(D, labels):
    same = labels[:, None] == labels
    a, b = (D * same).sum(1) / (same.sum(1) - 1), (D * ~same).sum(1) / (~same).sum(1)
    return np.nan_to_num((b - a) / np.maximum(a, b))


@wrong("silhouette", "alone in its cluster")
def silhouette_of_a_loner(D, labels):
    same = labels[:, None] == labels
    a = (D * same).sum(1) / (same.sum(1) - 1)
    b = np.min([np.where(labels == k, np.inf, D[labels == k].mean(0)) for k in set(labels)], 0)
    return (b - a) / np.maximum(a, b)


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


@wrong("responsibilities", "rounded to 0")
def e_step_unrepaired(X, weights, means, variances):
    joint = weights * np.exp(-np.sum((X[:, None] - means) ** 2, axis=2) / (2 * variances))
    return joint / joint.sum(axis=1, keepdims=True)


@wrong("responsibilities", "tiny constant hides")
def e_step_with_epsilon(X, weights, means, variances):
    joint = weights * np.exp(-np.sum((X[:, None] - means) ** 2, axis=2) / (2 * variances))
    return joint / (joint.sum(axis=1, keepdims=True) + 1e-300)


@wrong("responsibilities", "its own largest")
def e_step_one_shift(X, weights, means, variances):
    logs = np.log(weights) - np.sum((X[:, None] - means) ** 2, axis=2) / (2 * variances)
    joint = np.exp(logs - logs.max())
    return joint / joint.sum(axis=1, keepdims=True)


@wrong("responsibilities", "multiplied by d/2")
def e_step_forgets_d(X, weights, means, variances):
    logs = np.log(weights / variances**0.5) - ((X[:, None] - means) ** 2).sum(2) / (2 * variances)
    return np.exp(logs - np.logaddexp.reduce(logs, axis=1)[:, None])


@wrong("responsibilities", "even the power")
def e_step_with_log_of_power(X, weights, means, variances):
    logs = np.log(weights) - ((X[:, None] - means) ** 2).sum(2) / (2 * variances)
    logs -= np.log(variances ** (X.shape[1] / 2))
    return np.exp(logs - np.logaddexp.reduce(logs, axis=1)[:, None])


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


@wrong("average_linkage", "largest distance")
def linkage_complete(D, K):
    D, labels = D + np.diag(np.full(len(D), np.inf)), np.arange(len(D))
    for _ in range(len(D) - K):
        a, b = divmod(D.argmin(), len(D))
        D[a] = D[:, a] = np.maximum(D[a], D[b])
        D[b] = D[:, b] = D[a, a] = np.inf
        labels[labels == b] = a
    return labels


@wrong("average_linkage", "least distance")
def linkage_single(D, K):
    D, labels = D + np.diag(np.full(len(D), np.inf)), np.arange(len(D))
    for _ in range(len(D) - K):
        a, b = divmod(D.argmin(), len(D))
        D[a] = D[:, a] = np.minimum(D[a], D[b])
        D[b] = D[:, b] = D[a, a] = np.inf
        labels[labels == b] = a
    return labels


@wrong("average_linkage", "ignores the clusters' sizes")
def linkage_unweighted(D, K):
    D, labels = D + np.diag(np.full(len(D), np.inf)), np.arange(len(D))
    for _ in range(len(D) - K):
        a, b = divmod(D.argmin(), len(D))
        D[a] = D[:, a] = (D[a] + D[b]) / 2
        D[b] = D[:, b] = D[a, a] = np.inf
        labels[labels == b] = a
    return labels


@wrong("average_linkage", "in brackets")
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


@wrong("average_linkage", "hands the work to a library")
def linkage_from_scipy(D, K):
    from scipy.cluster.hierarchy import average, fcluster

    return fcluster(average(D[np.triu_indices(len(D), 1)]), K, "maxclust")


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


@wrong("normalised_laplacian", "Now normalise")
def laplacian_plain(W):
    return np.diag(W.sum(axis=1)) - W


@wrong("normalised_laplacian", "not symmetric")
def laplacian_random_walk(W):
    return np.eye(len(W)) - W / W.sum(axis=1, keepdims=True)


@wrong("normalised_laplacian", "you divided by it")
def laplacian_unguarded(W):
    return np.eye(len(W)) - W / np.sqrt(np.outer(W.sum(0), W.sum(0)))


@wrong("normalised_laplacian", "0 on the diagonal")
def laplacian_keeps_the_one(W):
    return np.eye(len(W)) - np.nan_to_num(W / np.sqrt(np.outer(W.sum(0), W.sum(0))))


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


@wrong("dither", "wrap")
def dither_wraps(image, palette):
    work, chosen = image.copy(), np.zeros(image.shape[:2], dtype=int)
    for i, j in np.ndindex(*chosen.shape):
        value = work[i, j].clip(0, 1)
        chosen[i, j] = np.linalg.norm(palette - value, axis=1).argmin()
        for down, across, share in [(0, 1, 7), (1, -1, 3), (1, 0, 5), (1, 1, 1)]:
            if i + down < len(work) and j + across < work.shape[1]:
                work[i + down, j + across] += (value - palette[chosen[i, j]]) * share / 16
    return chosen


@wrong("dither", "Clip the value")
def dither_unclipped(image, palette):
    work, chosen = image.copy(), np.zeros(image.shape[:2], dtype=int)
    for i, j in np.ndindex(*chosen.shape):
        value = work[i, j]
        chosen[i, j] = np.linalg.norm(palette - value, axis=1).argmin()
        for down, across, share in [(0, 1, 7), (1, -1, 3), (1, 0, 5), (1, 1, 1)]:
            if i + down < len(work) and 0 <= j + across < work.shape[1]:
                work[i + down, j + across] += (value - palette[chosen[i, j]]) * share / 16
    return chosen


@wrong("dither", "Below left gets")
def dither_mirrored(image, palette):
    work, chosen = image.copy(), np.zeros(image.shape[:2], dtype=int)
    for i, j in np.ndindex(*chosen.shape):
        value = work[i, j].clip(0, 1)
        chosen[i, j] = np.linalg.norm(palette - value, axis=1).argmin()
        for down, across, share in [(0, 1, 7), (1, -1, 1), (1, 0, 5), (1, 1, 3)]:
            if i + down < len(work) and 0 <= j + across < work.shape[1]:
                work[i + down, j + across] += (value - palette[chosen[i, j]]) * share / 16
    return chosen


@wrong("dither", "stay white")
def dither_overwrites(image, palette):
    work, chosen = np.pad(image, [(0, 1), (0, 1), (0, 0)]), np.zeros(image.shape[:2], dtype=int)
    for i, j in np.ndindex(*chosen.shape):
        value = work[i, j].clip(0, 1)
        chosen[i, j] = np.linalg.norm(palette - value, axis=1).argmin()
        for down, across, share in [(0, 1, 7), (1, -1, 3), (1, 0, 5), (1, 1, 1)]:
            work[i + down, j + across] = (value - palette[chosen[i, j]]) * share / 16
    return chosen


@wrong("dither", "below right 1/16")
def dither_forgets_a_corner(image, palette):
    work, chosen = np.pad(image, [(0, 1), (0, 1), (0, 0)]), np.zeros(image.shape[:2], dtype=int)
    for i, j in np.ndindex(*chosen.shape):
        value = work[i, j].clip(0, 1)
        chosen[i, j] = np.linalg.norm(palette - value, axis=1).argmin()
        for down, across, share in [(0, 1, 7), (1, -1, 3), (1, 0, 5)]:
            work[i + down, j + across] += (value - palette[chosen[i, j]]) * share / 16
    return chosen


@wrong("dither", "No error is being passed on")
def dither_is_nearest(image, palette):
    return np.linalg.norm(image[:, :, None] - palette, axis=3).argmin(axis=2)
