"""Made-up answers to assignment 03."""

import numpy as np

from mlcourse_lib.grading.standard.answers import equivalent, expect, right, slip, wrong


@right("make_folds")
def folds_as_lists(order, k):
    rows, folds = list(order), []
    for remaining in range(k, 0, -1):
        size = -(-len(rows) // remaining)
        folds.append(rows[:size])
        rows = rows[size:]
    return folds


@right("make_folds")
def folds_by_edges(order, k):
    size, spare = divmod(len(order), k)
    edges = [i * size + min(i, spare) for i in range(k + 1)]
    return tuple(order[edges[i] : edges[i + 1]] for i in range(k))


@wrong("make_folds", "A row is lost: k folds of n // k rows leave out n % k rows.")
def folds_without_the_remainder(order, k):
    size = len(order) // k
    return [order[i * size : (i + 1) * size] for i in range(k)]


@wrong("make_folds", "The remaining rows go to the first folds, not the last.")
def folds_with_a_long_tail(order, k):
    size = len(order) // k
    return [order[i * size : (i + 1) * size if i < k - 1 else None] for i in range(k)]


slip("make_folds", folds_with_a_long_tail.diagnosis, "np.arange(k) <", "np.arange(k)[::-1] <")


@wrong("make_folds", "Cut consecutive pieces, instead of giving the rows to the folds in turn.")
def folds_dealt(order, k):
    return [order[i::k] for i in range(k)]


@wrong("make_folds", expect("hands the work"))
def folds_by_numpy(order, k):
    return np.array_split(order, k)


slip(
    "make_folds",
    "Too many folds get an extra row, and the last fold is too small. The sizes may differ by one "
    "at most.",
    "[order[stop - size : stop] for size, stop in zip(sizes, stops, strict=True)]",
    "[order[i : i + sizes[0]] for i in range(0, len(order), sizes[0])]",
)
slip(
    "make_folds",
    "These are 0 to n - 1 in turn. Cut `order` as it is.",
    "stops =",
    "order = np.arange(len(order))\n    stops =",
)
slip(
    "make_folds",
    "All the remaining rows went to the first fold. Give one to each of the first `n % k` folds.",
    "(np.arange(k) < len(order) % k)",
    "(np.arange(k) == 0) * (len(order) % k)",
)
slip(
    "make_folds",
    "The folds overlap: fold i does not start at i * (n // k), once earlier folds have taken "
    "extra rows.",
    "order[stop - size : stop] for size, stop in zip(sizes, stops, strict=True)",
    "order[i * (len(order) // k) :][:size] for i, size in enumerate(sizes)",
)
slip(
    "make_folds",
    "Fold i does not start at i times its own size. Start where the one before it stopped.",
    "order[stop - size : stop] for size, stop in zip(sizes, stops, strict=True)",
    "order[i * size :][:size] for i, size in enumerate(sizes)",
)
slip(
    "make_folds",
    "Every fold starts at the beginning. Move the start forward after each fold.",
    "stop - size : stop",
    ":size",
)
slip(
    "make_folds",
    "Every fold runs from the beginning. Start where the one before it stopped.",
    "stop - size : stop",
    ":stop",
)
slip(
    "make_folds",
    "A row is skipped between folds: a slice already stops before its end.",
    "stop - size : stop",
    "stop - size : stop - 1",
).also("np.cumsum(sizes)", "np.cumsum(sizes) + np.arange(k)")
slip(
    "make_folds",
    "Neighbouring folds share a row: a slice stops before its end, so add no 1.",
    ": stop]",
    ": stop + 1]",
)
slip(
    "make_folds",
    "The remaining rows are taken from the end of `order`. Each fold must be one consecutive "
    "piece.",
    "[order[stop - size : stop] for size, stop in zip(sizes, stops, strict=True)]",
    "[np.r_[order[i * sizes[-1] :][: sizes[-1]], order[k * sizes[-1] "
    ":][i : i + 1]] for i in range(k)]",
)
slip(
    "make_folds",
    "This makes an extra fold of the remaining rows. There must be exactly k.",
    "[order[stop - size : stop] for size, stop in zip(sizes, stops, strict=True)]",
    "[order[i : i + sizes[-1]] for i in range(0, len(order), sizes[-1])]",
)
slip(
    "make_folds",
    "Rounding the cut points spreads the remaining rows over all the folds. They go to the first "
    "folds.",
    "stops = np.cumsum(sizes)",
    "stops = np.arange(1, k + 1) * len(order) // k\n    sizes = np.diff(stops, prepend=0)",
)
slip(
    "make_folds",
    "The rows were sorted. Cut `order` as it is.",
    "order[stop - size : stop]",
    "np.sort(order[stop - size : stop])",
)
slip(
    "make_folds",
    "This reads `order` backwards. Cut it from the front.",
    "[order[stop",
    "[order[::-1][stop",
)
equivalent("make_folds", "the extra edge is never used", "k + 1 -> k + 2")


@right("cv_error")
def error_by_mask(fit, X, y, folds):
    total = 0
    for fold in folds:
        mask = np.isin(np.arange(len(y)), fold)
        total += ((fit(X[~mask], y[~mask])(X[mask]) - y[mask]) ** 2).mean()
    return total / len(folds)


@right("cv_error")
def error_by_joining(fit, X, y, folds):
    errors = []
    for k, fold in enumerate(folds):
        train = np.concatenate(folds[:k] + folds[k + 1 :])
        errors.append(np.mean((y[fold] - fit(X[train], y[train])(X[fold])) ** 2))
    return float(np.mean(errors))


@wrong(
    "cv_error",
    "This takes one mean over all the rows. Take each fold's mean, then the mean of those.",
)
def error_pooled(fit, X, y, folds):
    misses = [fit(np.delete(X, f, 0), np.delete(y, f))(X[f]) - y[f] for f in folds]
    return np.mean(np.concatenate(misses) ** 2)


@wrong("cv_error", "The model was fitted on all the rows, so it has seen the held-out ones.")
def error_of_one_fit(fit, X, y, folds):
    return np.mean([np.mean((fit(X, y)(X[f]) - y[f]) ** 2) for f in folds])


@wrong("cv_error", "The roles are swapped: fit on the other rows, and score on the fold.")
def error_swapped(fit, X, y, folds):
    misses = [np.delete(fit(X[f], y[f])(X) - y, f) for f in folds]
    return np.mean([np.mean(miss**2) for miss in misses])


@wrong("cv_error", "Every model is scored on the first rows of X. Take the same rows of X as of y.")
def error_on_the_first_rows(fit, X, y, folds):
    misses = [fit(np.delete(X, f, 0), np.delete(y, f))(X[: len(f)]) - y[f] for f in folds]
    return np.mean([np.mean(miss**2) for miss in misses])


@wrong("cv_error", "These are root mean squared errors. Leave out the square root.")
def error_rooted(fit, X, y, folds):
    misses = [fit(np.delete(X, f, 0), np.delete(y, f))(X[f]) - y[f] for f in folds]
    return np.mean([np.sqrt(np.mean(miss**2)) for miss in misses])


slip(
    "cv_error",
    "This is the sum of the folds' errors. Average them.",
    "np.mean(fold_errors)",
    "np.sum(fold_errors)",
)
slip(
    "cv_error",
    "The model was fitted on the fold itself. Fit it on the other rows.",
    "np.setdiff1d(np.arange(len(y)), held)",
    "held",
)
slip(
    "cv_error",
    "This is the first fold alone. Is `return` inside your loop?",
    "np.mean(fold_errors)",
    "fold_errors[0]",
)
slip(
    "cv_error",
    "This is the last fold alone. Keep the error of every fold.",
    "np.mean(fold_errors)",
    "fold_errors[-1]",
).also("np.mean(fold_errors)", "fold_errors[-1] / len(folds)")
slip(
    "cv_error",
    "Within a fold, average the squared errors instead of summing them.",
    "np.mean(np.square",
    "np.sum(np.square",
)
slip("cv_error", "These are absolute errors. Square each error.", "np.square", "np.abs")
slip(
    "cv_error",
    "`~` on row numbers does not pick the other rows: it turns i into -i - 1. Use a boolean mask "
    "or `np.setdiff1d`.",
    "np.setdiff1d(np.arange(len(y)), held)",
    "~held",
)
slip(
    "cv_error",
    "`-fold` does not mean the other rows: it counts rows from the end. Use a boolean mask or "
    "`np.setdiff1d`.",
    "np.setdiff1d(np.arange(len(y)), held)",
    "-held",
)
slip(
    "cv_error",
    "This is the error on the training rows. Score on the fold.",
    "X[held]) - y[held]",
    "X[others]) - y[others]",
)
slip("cv_error", "This scores all the rows. Score only the fold.", "X[held]) - y[held]", "X) - y")
slip("cv_error", "The errors are not squared, so they cancel.", "np.square", "")
slip(
    "cv_error",
    "This squares the mean error. Square each error, then average.",
    "np.mean(np.square(",
    "np.square(np.mean(",
)
slip(
    "cv_error",
    "This halves the error. The mean squared error has no ½.",
    "np.mean(fold_errors)",
    "np.mean(fold_errors) / 2",
)
slip(
    "cv_error",
    "The folds' errors are divided by n. Divide their sum by the number of folds.",
    "np.mean(fold_errors)",
    "np.sum(fold_errors) / len(y)",
)
slip(
    "cv_error",
    "Return one number: the mean of the folds' errors.",
    "np.mean(fold_errors)",
    "fold_errors",
)
slip(
    "cv_error",
    "A column of shape (n, 1) and a vector of shape (n,) were broadcast: every prediction was "
    "compared with every target.",
    "- y[held]",
    "- y[held, None]",
)
slip(
    "cv_error",
    "Only one row, the fold's number, is left out. Leave out the rows that the fold lists.",
    "np.arange(len(y)), held)",
    "np.arange(len(y)), len(fold_errors))",
)
slip(
    "cv_error",
    "This assumes that the folds are consecutive blocks. They may list any rows.",
    "np.setdiff1d(np.arange(len(y)), held)",
    "np.r_[: held[0], held[-1] + 1 : len(y)]",
).also("np.setdiff1d(np.arange(len(y)), held)", "np.r_[: held.min(), held.max() + 1 : len(y)]")
slip(
    "cv_error",
    "Rows of earlier folds stay left out. Make a new mask for each fold.",
    "np.arange(len(y)), held)",
    "np.arange(len(y)), np.concatenate(folds[: len(fold_errors) + 1]))",
)
slip(
    "cv_error",
    "A boolean mask gives the rows in increasing order, and a fold's row numbers in its own order."
    " Select X and y in the same way.",
    "y[held]",
    "y[np.sort(held)]",
).also("X[held]", "X[np.sort(held)]")


@right("group_folds")
def groups_by_lists(groups, k):
    rows, folds = list(groups), [[] for _ in range(k)]
    for label in sorted(set(rows), key=lambda label: (-rows.count(label), label)):
        min(folds, key=len).extend([label] * rows.count(label))
    return [next(i for i in range(k) if label in folds[i]) for label in rows]


@right("group_folds")
def groups_by_inverse(groups, k):
    labels, inverse, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    home, load = np.zeros(len(labels)), np.zeros(k)
    for g in np.lexsort((labels, -sizes)):
        home[g] = load.argmin()
        load[load.argmin()] += sizes[g]
    return home[inverse]


@wrong(
    "group_folds",
    "The groups go to the folds in turn. Choose the one with the fewest rows, not the fewest "
    "groups.",
)
def groups_in_turn(groups, k):
    _, inverse, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return (np.argsort(np.argsort(-sizes, kind="stable")) % k)[inverse]


@wrong("group_folds", expect("is split"))
def groups_ignored(groups, k):
    return np.arange(len(groups)) % k


@wrong("group_folds", expect("smaller label first"))
def groups_with_ties_reversed(groups, k):
    result = np.full(len(groups), -1)
    for label in sorted(set(groups), key=lambda g: (np.sum(groups == g), g), reverse=True):
        result[groups == label] = np.argmin([np.sum(result == i) for i in range(k)])
    return result


@wrong(
    "group_folds",
    "The groups are placed in the order of their labels. Place the largest group first.",
)
def groups_by_label(groups, k):
    result = np.full(len(groups), -1)
    for label in np.unique(groups):
        result[groups == label] = np.argmin([np.sum(result == i) for i in range(k)])
    return result


slip(
    "group_folds",
    groups_by_label.diagnosis,
    'np.argsort(-sizes, kind="stable")',
    "range(len(sizes))",
)


@wrong("group_folds", "Return one fold number per row, not the rows of each fold.")
def groups_as_row_lists(groups, k):
    folds = [[] for _ in range(k)]
    for label in sorted(set(groups), key=lambda g: (-np.sum(groups == g), g)):
        min(folds, key=len).extend(np.flatnonzero(groups == label))
    return [np.array(fold) for fold in folds]


slip(
    "group_folds",
    "This places the smallest group first. Place the largest group first.",
    "-sizes",
    "sizes",
)
slip(
    "group_folds",
    "The groups are placed as they first appear. Place the largest group first.",
    'np.argsort(-sizes, kind="stable")',
    "np.argsort(np.unique(groups, return_index=True)[1])",
)
slip(
    "group_folds",
    "Return a fold number for each row, not for each group.",
    "return fold_of_row",
    "return [fold_of_row[groups == label][0] for label in labels]",
)
slip(
    "group_folds",
    "Every group went to fold 0. Add each group's rows to its fold's total, and choose the lowest "
    "total.",
    "argmin",
    "argmax",
)
slip(
    "group_folds",
    "A fold's total is overwritten. Add the group's rows to it.",
    "+= sizes",
    "= sizes",
)
slip(
    "group_folds",
    "A position among the sorted labels is used as if it were the label.",
    "labels[g]",
    "g",
)
slip(
    "group_folds",
    "This adds the group's label to the total. Add its number of rows.",
    "+= sizes[g]",
    "+= labels[g]",
)
slip(
    "group_folds",
    "Among folds of equal size, use the lowest fold number. This takes the highest.",
    "np.argmin(totals)",
    "k - 1 - np.argmin(totals[::-1])",
)


@right("time_splits")
def times_yielded(n, k, size, gap):
    for left in range(k, 0, -1):
        start = n - left * size
        yield list(range(start - gap)), list(range(start, start + size))


@right("time_splits")
def times_backwards(n, k, size, gap):
    days, pairs = np.arange(n), []
    for _ in range(k):
        days, held = days[:-size], days[-size:]
        pairs.insert(0, [days[: len(days) - gap], held])
    return pairs


@wrong("time_splits", "Leave out the `gap` rows just before each block.")
def times_without_gap(n, k, size, gap):
    return [(np.arange(s), np.arange(s, s + size)) for s in range(n - k * size, n, size)]


slip("time_splits", times_without_gap.diagnosis, "start - gap", "start")


@wrong("time_splits", "Some training rows come after held-out ones.")
def times_with_the_future(n, k, size, gap):
    starts = range(n - k * size, n, size)
    return [(np.r_[: s - gap, s + size : n], np.arange(s, s + size)) for s in starts]


@wrong("time_splits", expect("is empty"))
def times_by_negative_slice(n, k, size, gap):
    return [(np.arange(s)[:-gap], np.arange(s, s + size)) for s in range(n - k * size, n, size)]


@wrong("time_splits", "List the earliest block first.")
def times_latest_first(n, k, size, gap):
    return [
        (np.arange(n - i * size - gap), n - i * size + np.arange(size)) for i in range(1, k + 1)
    ]


@wrong("time_splits", "Too many rows are left out. Skip only `gap` of them.")
def times_with_a_wider_gap(n, k, size, gap):
    return [(np.arange(s - gap - 1), np.arange(s, s + size)) for s in range(n - k * size, n, size)]


slip(
    "time_splits",
    "Every training set starts at row 0.",
    "np.arange(start - gap)",
    "np.arange(max(0, start - gap - size), start - gap)",
).also("np.arange(start - gap)", "np.arange(start - (n - k * size), start - gap)")
slip(
    "time_splits",
    "The last block must end at row n - 1.",
    "range(n - k * size, n, size)",
    "range(n - k * size - 1, n - 1, size)",
).also("range(n - k * size, n, size)", "range(n - k * size - gap, n - gap, size)")
slip(
    "time_splits",
    "The blocks run past the last row, n - 1. Count back from n to find the first.",
    "range(n - k * size, n, size)",
    "range(n - k * size + 1, n + 1, size)",
).also("range(n - k * size, n, size)", "range(n - k * size + size, n + size, size)")
slip(
    "time_splits",
    "The gap changes the held-out block. Remove it from the end of the training rows.",
    "np.arange(start - gap), np.arange(start, start + size)",
    "np.arange(start), np.arange(start + gap, start + gap + size)",
).also(
    "np.arange(start - gap), np.arange(start, start + size)",
    "np.arange(start), np.arange(start + gap, start + size)",
)
slip(
    "time_splits",
    "The gap is taken from the start of the training rows. It lies just before the block.",
    "np.arange(start - gap)",
    "np.arange(gap, start)",
)
slip(
    "time_splits",
    "Too few rows are left out before each block. Leave out `gap` of them.",
    "start - gap",
    "start - gap + 1",
)
slip(
    "time_splits",
    "Every pair has the first one's training rows. They should grow with each block.",
    "start - gap",
    "starts[0] - gap",
)
slip(
    "time_splits",
    "The blocks are cut from the start of the data. They are its last k * size rows.",
    "range(n - k * size, n, size)",
    "range(size, (k + 1) * size, size)",
).also("range(n - k * size, n, size)", "range(size + gap, (k + 1) * size + gap, size)")
slip(
    "time_splits", "Each block holds exactly `size` rows.", "start + size)", "start + size + 1)"
).also("start + size)", "start + size - 1)").also("start + size)", "n)")
slip(
    "time_splits",
    "Each pair is (train, held). This has them in the opposite order.",
    "np.arange(start - gap), np.arange(start, start + size)",
    "np.arange(start, start + size), np.arange(start - gap)",
)


@right("one_se")
def rule_by_statistics(lams, errors):
    import statistics

    rows = errors.tolist()
    best = min(rows, key=statistics.mean)
    cutoff = statistics.mean(best) + statistics.stdev(best) / len(best) ** 0.5
    for lam, row in sorted(zip(lams, rows, strict=True), reverse=True):
        if statistics.mean(row) <= cutoff:
            return lam


@right("one_se")
def rule_by_loop(lams, errors):
    best = min(errors, key=np.mean)
    cutoff = np.mean(best) + np.sqrt(np.var(best) / (len(best) - 1))
    return max(lam for lam, row in zip(lams, errors, strict=True) if np.mean(row) <= cutoff)


@right("one_se")
def rule_by_sorting(lams, errors):
    means, ses = errors.mean(1), errors.std(1, ddof=1) / errors.shape[1] ** 0.5
    for j in np.argsort(-lams):
        if means[j] <= (means + ses)[means.argmin()]:
            return float(lams[j])


@wrong("one_se", "The limit is a little too low: s must divide by K - 1 (`ddof=1`).")
def rule_dividing_by_k(lams, errors):
    means = errors.mean(1)
    return lams[means <= means.min() + errors[means.argmin()].std() / errors.shape[1] ** 0.5].max()


@wrong("one_se", "The limit is too high. Divide the standard deviation by √K.")
def rule_by_deviation(lams, errors):
    means = errors.mean(1)
    return lams[means <= means.min() + errors[means.argmin()].std(ddof=1)].max()


@wrong("one_se", "Use the best row's standard error for all rows, not each row's own.")
def rule_by_own_errors(lams, errors):
    means = errors.mean(1)
    return lams[means <= means.min() + errors.std(1, ddof=1) / errors.shape[1] ** 0.5].max()


@wrong("one_se", expect("any order"))
def rule_by_position(lams, errors):
    means, ses = errors.mean(1), errors.std(1, ddof=1) / errors.shape[1] ** 0.5
    return lams[means <= means.min() + ses[means.argmin()]][-1]


@wrong("one_se", "This is a position in `lams`. Return the lambda at that position.")
def rule_returning_a_position(lams, errors):
    means, ses = errors.mean(1), errors.std(1, ddof=1) / errors.shape[1] ** 0.5
    return np.argmax(lams * (means <= means.min() + ses[means.argmin()]))


slip(
    "one_se",
    "This is the lambda with the lowest error. Take the largest within the limit.",
    "np.max(lams[means <= means.min() + allowance])",
    "lams[means.argmin()]",
)
slip(
    "one_se",
    "The limit is too low: the standard error divides s by √K, not by K.",
    "np.sqrt(len(best_row))",
    "len(best_row)",
)
slip(
    "one_se",
    "The standard error divides by the square root of the number of folds, not of lambdas.",
    "np.sqrt(len(best_row))",
    "np.sqrt(len(lams))",
)
slip(
    "one_se",
    "The standard error divides by √K, not by √(K - 1).",
    "len(best_row))",
    "len(best_row) - 1)",
)
slip(
    "one_se",
    "This takes the smallest lambda within the limit. Take the largest.",
    "np.max",
    "np.min",
)
slip(
    "one_se",
    "This uses the variance. The standard error starts from the standard deviation.",
    "np.std",
    "np.var",
)
slip(
    "one_se",
    "s is the standard deviation of the best row's fold errors, not of the rows' means.",
    "np.std(best_row",
    "np.std(means",
)
slip(
    "one_se",
    "s is the standard deviation of the best row's fold errors, not of the whole table.",
    "np.std(best_row",
    "np.std(errors",
)
slip(
    "one_se",
    "This averages the standard errors of all rows. Use the best row's.",
    "np.std(best_row, ddof=1)",
    "np.std(errors, axis=1, ddof=1).mean()",
)
slip(
    "one_se",
    "This is a mean error. Return the lambda that has it.",
    "np.max(lams[",
    "np.max(means[",
)
slip(
    "one_se",
    "This starts from the row with the highest mean. The best has the lowest.",
    "np.argmin",
    "np.argmax",
    "means.min()",
    "means.max()",
)


@right("ridge_loo")
def loo_by_svd(X, y, lam):
    U, s, _ = np.linalg.svd(X - X.mean(0), full_matrices=False)
    shrink = s**2 / (s**2 + (len(y) - 1) * lam)
    return (y - y.mean() - U @ (shrink * (y @ U))) / (1 - 1 / len(y) - U**2 @ shrink)


@right("ridge_loo")
def loo_with_ones(X, y, lam):
    A = np.column_stack([np.ones(len(y)), X])
    H = A @ np.linalg.inv(A.T @ A + np.diag([0] + [(len(y) - 1) * lam] * X.shape[1])) @ A.T
    return (y - H @ y) / (1 - H.diagonal())


@wrong("ridge_loo", "Multiply `lam` by n - 1, not by n.")
def loo_times_n(X, y, lam):
    Z = X - X.mean(0)
    H = 1 / len(y) + Z @ np.linalg.inv(Z.T @ Z + len(y) * lam * np.eye(X.shape[1])) @ Z.T
    return (y - H @ y) / (1 - np.diag(H))


@wrong("ridge_loo", "Add 1/n to every entry of H: it stands for the intercept.")
def loo_without_intercept(X, y, lam):
    Z = X - X.mean(0)
    H = Z @ np.linalg.inv(Z.T @ Z + (len(y) - 1) * lam * np.eye(X.shape[1])) @ Z.T
    return (y - H @ y) / (1 - np.diag(H))


@wrong("ridge_loo", "Subtract each column's mean from X first.")
def loo_uncentred(X, y, lam):
    H = 1 / len(y) + X @ np.linalg.inv(X.T @ X + (len(y) - 1) * lam * np.eye(X.shape[1])) @ X.T
    return (y - H @ y) / (1 - np.diag(H))


@wrong(
    "ridge_loo",
    "The penalty was added to every entry of the matrix in brackets. It belongs on the diagonal "
    "only.",
)
def loo_penalty_everywhere(X, y, lam):
    Z = X - X.mean(0)
    H = 1 / len(y) + Z @ np.linalg.inv(Z.T @ Z + (len(y) - 1) * lam) @ Z.T
    return (y - H @ y) / (1 - np.diag(H))


slip(
    "ridge_loo",
    "These are the training residuals. Divide each by 1 - H[i, i].",
    "/ (1 - np.diag(H))",
    "",
)
slip(
    "ridge_loo",
    "The penalty in the brackets is (n - 1) * lam, not lam alone.",
    "(n - 1) * lam",
    "lam",
)
slip(
    "ridge_loo",
    "The diagonal of H includes the 1/n too.",
    "(1 - np.diag(H))",
    "(1 + 1 / n - np.diag(H))",
)
slip(
    "ridge_loo",
    "This subtracts one mean for the whole table. Each column has its own: `axis=0`.",
    "X.mean(axis=0)",
    "X.mean()",
)
slip(
    "ridge_loo",
    "This centres the rows. Centre the columns: `axis=0`.",
    "axis=0",
    "axis=1, keepdims=True",
)
slip(
    "ridge_loo",
    "The 1/n is added only to the diagonal of H. Add it to every entry.",
    "1 / n +",
    "np.eye(n) / n +",
)
slip(
    "ridge_loo",
    "The residual is y minus the fitted value. This has the opposite sign.",
    "(y - H @ y)",
    "(H @ y - y)",
)
slip("ridge_loo", "This multiplies by 1 - H[i, i]. Divide by it.", "y) / (1", "y) * (1")
slip(
    "ridge_loo", "This divides by H[i, i]. Divide by 1 minus it.", "(1 - np.diag(H))", "np.diag(H)"
)
slip("ridge_loo", "This divides by 1 + H[i, i]. Subtract it.", "1 - np.diag", "1 + np.diag")
slip(
    "ridge_loo",
    "This divides every residual by one average leverage. Each row has its own H[i, i].",
    "np.diag(H)",
    "np.diag(H).mean()",
)
slip(
    "ridge_loo",
    "These are the left-out predictions. Return the residuals.",
    "return (y",
    "return y - (y",
)
slip(
    "ridge_loo",
    "Only the fitted value is divided. Put brackets around the residual.",
    "(y - H @ y)",
    "y - H @ y",
)
slip(
    "ridge_loo",
    "This multiplies by the matrix in brackets, or inverts it entry by entry. It needs the matrix "
    "inverse.",
    "np.linalg.solve(",
    "np.dot(",
).also(
    "np.linalg.solve(Z.T @ Z + (n - 1) * lam * np.eye(d), Z.T)",
    "(1 / (Z.T @ Z + (n - 1) * lam * np.eye(d))) @ Z.T",
)
slip(
    "ridge_loo",
    "The columns were rescaled. Only centre them.",
    "X - X.mean(axis=0)",
    "(X - X.mean(axis=0)) / X.std(axis=0)",
)
slip("ridge_loo", "This divides by the whole of 1 - H. Take its diagonal.", "np.diag(H)", "H")


@right("honest_predictions")
def repaired_in_place(fit, X, y, train, held):
    filled = np.where(np.isnan(X), np.nanmean(X[train], axis=0), X)
    strength = [abs(np.corrcoef(column[train], y[train])[0, 1]) for column in filled.T]
    kept = filled[:, [np.argmax(strength)]]
    return fit(kept[train], y[train])(kept[held])


@right("honest_predictions")
def repaired_by_parts(fit, X, y, train, held):
    seen, unseen = X[train], X[held]
    for j, mean in enumerate(np.nanmean(seen, axis=0)):
        seen[np.isnan(seen[:, j]), j] = unseen[np.isnan(unseen[:, j]), j] = mean
    j = np.argmax(abs((y[train] - y[train].mean()) @ seen) / seen.std(axis=0))
    return list(fit(seen[:, j], y[train])(unseen[:, j]))


@wrong("honest_predictions", "The held-out rows still help to choose the column.")
def only_the_means_repaired(fit, X, y, train, held):
    filled = np.where(np.isnan(X), np.nanmean(X[train], axis=0), X)
    x = max(filled.T, key=lambda column: abs(np.corrcoef(column, y)[0, 1]))
    return fit(x[train], y[train])(x[held])


@wrong(
    "honest_predictions", "The held-out rows still count in the means that fill the missing values."
)
def only_the_choice_repaired(fit, X, y, train, held):
    filled = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    x = max(filled.T, key=lambda column: abs(np.corrcoef(column[train], y[train])[0, 1]))
    return fit(x[train], y[train])(x[held])


@wrong("honest_predictions", "Fill held-out rows with the training means, not with their own.")
def each_part_filled_alone(fit, X, y, train, held):
    seen, unseen = (np.where(np.isnan(A), np.nanmean(A, axis=0), A) for A in (X[train], X[held]))
    j = np.argmax([abs(np.corrcoef(column, y[train])[0, 1]) for column in seen.T])
    return fit(seen[:, j], y[train])(unseen[:, j])


@wrong(
    "honest_predictions", "Compare correlations, not covariances: a column's units must not matter."
)
def chosen_by_covariance(fit, X, y, train, held):
    filled = np.where(np.isnan(X), np.nanmean(X[train], axis=0), X)
    x = max(filled.T, key=lambda column: abs(np.cov(column[train], y[train])[0, 1]))
    return fit(x[train], y[train])(x[held])


@wrong(
    "honest_predictions",
    "The column is chosen before the missing values are filled. Training rows have missing values "
    "too: fill them first.",
)
def chosen_before_filling(fit, X, y, train, held):
    j = np.nanargmax([abs(np.corrcoef(column, y[train])[0, 1]) for column in X[train].T])
    x = np.where(np.isnan(X[:, j]), np.nanmean(X[train, j]), X[:, j])
    return fit(x[train], y[train])(x[held])


slip("honest_predictions", chosen_before_filling.diagnosis, "complete[train].T", "X[train].T")


slip(
    "honest_predictions",
    "The held-out rows still count in the means, and still help to choose the column: both leaks "
    "remain.",
    "X[train], axis",
    "X, axis",
    "complete[train].T, y[train]",
    "complete.T, y",
)
slip(
    "honest_predictions",
    "A strong negative correlation is as useful as a positive one: compare sizes.",
    "np.abs(correlations)",
    "correlations",
)
slip(
    "honest_predictions",
    "The missing values are filled with 0. Use each column's training mean.",
    "np.nanmean(X[train], axis=0)",
    "0",
)
slip(
    "honest_predictions",
    "The missing values are filled with one mean for the whole table. Each column has its own: "
    "`axis=0`.",
    "X[train], axis=0",
    "X[train]",
)
slip(
    "honest_predictions",
    "The missing values are filled with medians. Keep the means.",
    "nanmean",
    "nanmedian",
)
slip(
    "honest_predictions",
    "The model is fitted on all the rows. Fit it on the training rows.",
    "fit(column[train], y[train])",
    "fit(column, y)",
)
slip(
    "honest_predictions",
    "The column is chosen on the held-out rows. Choose it on the training rows.",
    "complete[train].T, y[train]",
    "complete[held].T, y[held]",
)
slip(
    "honest_predictions",
    "The means come from the held-out rows. Take them from the training rows.",
    "X[train], axis",
    "X[held], axis",
)
slip("honest_predictions", "This keeps the weakest column. Keep the strongest.", "argmax", "argmin")
slip(
    "honest_predictions",
    "These are predictions for the training rows. Predict the held-out ones.",
    "column[held]",
    "column[train]",
)
slip(
    "honest_predictions",
    "The held-out rows choose a column of their own. Use the one that the training rows chose.",
    "(column[held])",
    "(complete[held][:, [np.argmax(abs(np.corrcoef(complete[held].T, y[held])[-1, :-1]))]])",
)
slip(
    "honest_predictions",
    expect("from `train` alone"),
    "complete[train].T, y[train]",
    "np.delete(complete, held, 0).T, np.delete(y, held)",
)
slip(
    "honest_predictions",
    "The held-out missing values become 0. Fill them with the training means too.",
    "(column[held])",
    "(np.where(np.isnan(X), 0, X)[held][:, [np.argmax(np.abs(correlations))]])",
)


@right("nested_cv")
def nested_by_min(fit, inner_error, lams, X, y, folds):
    errors, chosen = [], []
    for k, held in enumerate(folds):
        train = np.concatenate(folds[:k] + folds[k + 1 :])
        chosen.append(min(lams, key=lambda lam: inner_error(X[train], y[train], lam)))
        errors.append(np.mean((fit(X[train], y[train], chosen[-1])(X[held]) - y[held]) ** 2))
    return errors, chosen


@right("nested_cv")
def nested_by_running_best(fit, inner_error, lams, X, y, folds):
    errors, chosen = np.zeros(len(folds)), np.zeros(len(folds))
    for k, held in enumerate(folds):
        train, lowest = ~np.isin(np.arange(len(y)), held), np.inf
        for lam in lams:
            if (error := inner_error(X[train], y[train], lam)) < lowest:
                lowest, chosen[k] = error, lam
        errors[k] = np.mean((y[held] - fit(X[train], y[train], chosen[k])(X[held])) ** 2)
    return errors, chosen


@wrong("nested_cv", "Lambda was chosen on all the rows. Choose again in each fold.")
def tuned_once(fit, inner_error, lams, X, y, folds):
    lam = min(lams, key=lambda lam: inner_error(X, y, lam))
    misses = [fit(np.delete(X, f, 0), np.delete(y, f), lam)(X[f]) - y[f] for f in folds]
    return [np.mean(miss**2) for miss in misses], [lam] * len(folds)


@wrong("nested_cv", "The outer fold chose lambda: that is tuning on the test set.")
def tuned_on_the_outer_fold(fit, inner_error, lams, X, y, folds):
    def error(f, lam):
        return np.mean((fit(np.delete(X, f, 0), np.delete(y, f), lam)(X[f]) - y[f]) ** 2)

    table = np.array([[error(f, lam) for lam in lams] for f in folds])
    return table.min(1), lams[table.argmin(1)]


@wrong("nested_cv", "These are the inner errors of the chosen lambdas. Score on the outer fold.")
def inner_errors_reported(fit, inner_error, lams, X, y, folds):
    table = [[inner_error(np.delete(X, f, 0), np.delete(y, f), lam) for lam in lams] for f in folds]
    return np.min(table, 1), lams[np.argmin(table, 1)]


@wrong("nested_cv", expect("take the first"))
def ties_to_the_smallest(fit, inner_error, lams, X, y, folds):
    errors, chosen = [], []
    for f in folds:
        rest = np.delete(X, f, 0), np.delete(y, f)
        chosen.append(min((inner_error(*rest, lam), lam) for lam in lams)[1])
        errors.append(np.mean((fit(*rest, chosen[-1])(X[f]) - y[f]) ** 2))
    return errors, chosen


slip(
    "nested_cv",
    "The refit saw the outer fold. Refit on the other rows.",
    "fit(X_rest, y_rest, lam)",
    "fit(X, y, lam)",
)
slip("nested_cv", "This takes the highest inner error. Take the lowest.", "argmin", "argmax")
slip(
    "nested_cv",
    "Return the chosen lambdas, not their positions.",
    "winners.append(lam)",
    "winners.append(list(lams).index(lam))",
)
slip(
    "nested_cv",
    "Return the errors first, then the lambdas.",
    "np.array(outer_errors), np.array(winners)",
    "np.array(winners), np.array(outer_errors)",
)
slip(
    "nested_cv",
    "Lambda is chosen by the inner error of the outer fold's own rows. Choose it on the other "
    "rows.",
    "inner_error(X_rest, y_rest",
    "inner_error(X[held], y[held]",
)
slip(
    "nested_cv",
    "The best inner error is kept from fold to fold. Start a new search in each fold.",
    "outer_errors, winners = [], []",
    "outer_errors, winners, seen = [], [], []",
    "lam = lams[np.argmin([inner_error(X_rest, y_rest, lam) for lam in lams])]",
    "seen += [inner_error(X_rest, y_rest, lam) for lam in lams]\n        "
    "lam = lams[np.argmin(seen) % len(lams)]",
)
slip(
    "nested_cv",
    "The refit uses the last lambda of your loop, not the chosen one.",
    "y_rest, lam)(X",
    "y_rest, lams[-1])(X",
)
slip(
    "nested_cv",
    "The refit uses the position of the chosen lambda, not its value.",
    "y_rest, lam)(X",
    "y_rest, list(lams).index(lam))(X",
)
slip(
    "nested_cv",
    "The last lambda is always chosen. Update the lowest error along with the best lambda.",
    "lams[np.argmin([inner_error(X_rest, y_rest, lam) for lam in lams])]",
    "lams[-1]",
)
slip(
    "nested_cv",
    "The first fold's lambda is reused. Choose again in each fold.",
    "outer_errors.append",
    "lam = winners[0] if winners else lam\n        outer_errors.append",
)
slip(
    "nested_cv",
    "This is the error on the training rows. Score on the outer fold.",
    "(X[held]) - y[held]",
    "(X_rest) - y_rest",
)
slip(
    "nested_cv",
    "Within a fold, average the squared errors instead of summing them.",
    "np.mean",
    "np.sum",
)
slip("nested_cv", "These are absolute errors. Square each error.", "np.square", "np.abs")
slip(
    "nested_cv",
    "These are root mean squared errors. Leave out the square root.",
    "np.array(outer_errors)",
    "np.sqrt(outer_errors)",
)
slip(
    "nested_cv",
    "Return each fold's error, not their mean.",
    "np.array(outer_errors)",
    "np.mean(outer_errors)",
)
slip(
    "nested_cv",
    "`~` on row numbers does not pick the other rows: it turns i into -i - 1. Use a boolean mask "
    "or `np.setdiff1d`.",
    "np.delete(X, held, axis=0), np.delete(y, held)",
    "X[~held], y[~held]",
)
slip(
    "nested_cv",
    "Lambda is chosen by the training error. Call `inner_error`.",
    "inner_error(X_rest, y_rest, lam)",
    "np.mean((fit(X_rest, y_rest, lam)(X_rest) - y_rest) ** 2)",
)
slip(
    "nested_cv",
    "The roles are swapped: choose and fit on the other rows, and score on the fold.",
    "X_rest, y_rest =",
    "held = np.setdiff1d(range(len(y)), held)\n        X_rest, y_rest =",
)


@right("alarm_costs")
def costs_by_loop(p, y, cuts, miss_cost, alarm_cost):
    return [
        sum(miss_cost * (q <= cut) if y[i] else alarm_cost * (q > cut) for i, q in enumerate(p))
        for cut in cuts
    ]


@right("alarm_costs")
def costs_by_products(p, y, cuts, miss_cost, alarm_cost):
    alarms = np.less.outer(cuts, p).astype(float)
    return miss_cost * (1 - alarms) @ y + alarm_cost * alarms @ (1 - y)


@wrong(
    "alarm_costs",
    "The two costs are swapped. `miss_cost` is for a false negative: an ill patient who is "
    "predicted to be healthy.",
)
def costs_swapped(p, y, cuts, miss_cost, alarm_cost):
    return [alarm_cost * sum(p[y == 1] <= c) + miss_cost * sum(p[y == 0] > c) for c in cuts]


@wrong("alarm_costs", expect("equal to the threshold"))
def costs_at_or_above(p, y, cuts, miss_cost, alarm_cost):
    return [miss_cost * sum(p[y == 1] < c) + alarm_cost * sum(p[y == 0] >= c) for c in cuts]


@wrong(
    "alarm_costs",
    "This counts a cost for every prediction of ill. Only the false positives have that cost.",
)
def costs_of_all_alarms(p, y, cuts, miss_cost, alarm_cost):
    return [miss_cost * sum(p[y == 1] <= c) + alarm_cost * sum(p > c) for c in cuts]


@wrong("alarm_costs", expect("is a false negative"))
def costs_without_the_tied_miss(p, y, cuts, miss_cost, alarm_cost):
    return [miss_cost * sum(p[y == 1] < c) + alarm_cost * sum(p[y == 0] > c) for c in cuts]


slip(
    "alarm_costs",
    "This is the cost per patient. Return the total.",
    "miss_cost * misses.sum(axis=1) + alarm_cost * false_alarms.sum(axis=1)",
    "miss_cost * misses.mean(axis=1) + alarm_cost * false_alarms.mean(axis=1)",
)
slip(
    "alarm_costs",
    "This counts the mistakes. Multiply each kind by its cost.",
    "miss_cost *",
    "",
    "alarm_cost *",
    "",
)
slip("alarm_costs", "This predicts ill below the threshold. Predict ill above it.", "p >", "p <")
slip(
    "alarm_costs",
    "This counts a cost for every prediction of healthy. Only the false negatives have that cost.",
    "~alarms & (y == 1)",
    "~alarms",
)
slip(
    "alarm_costs",
    "This counts `miss_cost` for the true positives. It is for the false negatives.",
    "~alarms &",
    "alarms &",
)
slip(
    "alarm_costs",
    "This counts `alarm_cost` for the true negatives. It is for the false positives.",
    ", alarms &",
    ", ~alarms &",
)
slip(
    "alarm_costs",
    "False positives cost nothing here. A healthy patient has y = 0.",
    "y == 0",
    "y == -1",
)
slip("alarm_costs", "False negatives cost nothing here.", "miss_cost *", "0 *")
slip(
    "alarm_costs",
    "The counts are not reset between thresholds. Start them at 0 for each threshold.",
    "misses.sum(axis=1)",
    "misses.sum(axis=1).cumsum()",
    "alarms.sum(axis=1)",
    "alarms.sum(axis=1).cumsum()",
)
slip("alarm_costs", "This adds the costs together. Return one for each threshold.", "axis=1", "")
slip(
    "alarm_costs",
    "This gives a cost for each patient. Add over the patients, for each threshold.",
    "axis=1",
    "axis=0",
)
slip(
    "alarm_costs",
    "This weighs the rates of the two mistakes. Weigh their counts.",
    "miss_cost *",
    "miss_cost / np.sum(y) *",
    "alarm_cost *",
    "alarm_cost / np.sum(1 - y) *",
)
slip(
    "alarm_costs",
    "The thresholds were sorted. Keep the order of `cuts`.",
    "cuts[",
    "np.sort(cuts)[",
)
slip(
    "alarm_costs",
    "Every cost uses the threshold 0.5. Use `cuts`.",
    "cuts[:, None]",
    "0 * cuts[:, None] + 0.5",
)
slip(
    "alarm_costs",
    "The costs lose their decimal parts. An array of integers cannot store fractions: use "
    "`dtype=float`.",
    "miss_cost * misses.sum(axis=1) + alarm_cost * false_alarms.sum(axis=1)",
    "(miss_cost * misses.sum(axis=1) + alarm_cost * false_alarms.sum(axis=1)).astype(int)",
)
slip(
    "alarm_costs",
    "`~` on integers does not swap 0 and 1: it turns 0 into -1 and 1 into -2. Compare with `== 0`.",
    "alarms & (y == 0)",
    "alarms * ~y",
).also("~alarms & (y == 1)", "~alarms.astype(int) * y")


@right("copy_groups")
def copies_by_unique(X):
    return np.unique(X, axis=0, return_inverse=True)[1].ravel()


@right("copy_groups")
def copies_by_first_place(X):
    rows = X.tolist()
    return [rows.index(row) for row in rows]


slip(
    "copy_groups",
    "Rows with the same values in another order, or the same sum, are not copies.",
    "tuple(row)",
    "sum(row)",
)
slip("copy_groups", "Only the first column is compared.", "tuple(row)", "row[0]")


@wrong("copy_groups", "A copy need not be next to its original.")
def copies_that_touch(X):
    return np.r_[0, np.cumsum((X[1:] != X[:-1]).any(axis=1))]


slip("copy_groups", expect("Round nothing"), "tuple(row)", "tuple(row.round(6))")
slip(
    "copy_groups",
    "A set does not keep the order of the columns. Use a tuple.",
    "tuple(row)",
    "frozenset(row)",
)
slip(
    "copy_groups",
    "This gives one number for each different row. Every row needs one, the copies too.",
    "np.array([numbers.setdefault(tuple(row), len(numbers)) for row in X])",
    "np.unique(X, axis=0, return_index=True)[1]",
)


@wrong(
    "copy_groups", "This numbers single entries. To number whole rows, `np.unique` needs `axis=0`."
)
def unique_entries(X):
    return np.unique(X, return_inverse=True)[1]


@wrong("copy_groups", "Rows that agree in one column are joined. A copy agrees in all of them.")
def any_column(X):
    groups = np.arange(len(X))
    for i, row in enumerate(X):
        groups[i] = groups[(row == X).any(axis=1).argmax()]
    return groups


@right("paired_by_group")
def paired_by_counts(losses_a, losses_b, groups):
    which = np.unique(groups, return_inverse=True)[1]
    each = np.bincount(which, losses_a - losses_b) / np.bincount(which)
    return each.mean(), np.sqrt(each.var() / (len(each) - 1))


@right("paired_by_group")
def paired_by_sem(losses_a, losses_b, groups):
    from scipy.stats import sem

    each = [losses_a[groups == g].mean() - losses_b[groups == g].mean() for g in set(groups)]
    return [np.mean(each), sem(each)]


slip(
    "paired_by_group",
    "The standard error counts rows. The independent observations are the patients.",
    "len(each)",
    "len(gaps)",
).also("each.", "gaps.", "len(each)", "len(gaps)")
slip("paired_by_group", "Use the sample standard deviation, with `ddof=1`.", "ddof=1", "")
slip(
    "paired_by_group",
    "Patients with many visits count more in your mean. Each should count once.",
    "each.mean()",
    "gaps.mean()",
)
slip("paired_by_group", "Take each patient's mean, not their sum.", "group].mean()", "group].sum()")
slip(
    "paired_by_group",
    expect("negative labels"),
    "np.unique(groups)",
    "np.unique(groups[groups >= 0])",
)
slip(
    "paired_by_group",
    "This is the standard deviation over the patients. The standard error of their mean is "
    "smaller.",
    " / np.sqrt(len(each))",
    "",
)
slip(
    "paired_by_group",
    "The standard error divides by the square root of the number of patients, not by that number.",
    "np.sqrt(len(each))",
    "len(each)",
)
