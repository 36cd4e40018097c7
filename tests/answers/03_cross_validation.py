"""Made-up answers to assignment 03."""

import numpy as np

from mlcourse_lib.grading.standard.answers import right, wrong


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


@wrong("make_folds", "A row is lost")
def folds_without_the_remainder(order, k):
    size = len(order) // k
    return [order[i * size : (i + 1) * size] for i in range(k)]


@wrong("make_folds", "not the last")
def folds_with_a_long_tail(order, k):
    size = len(order) // k
    return [order[i * size : (i + 1) * size if i < k - 1 else None] for i in range(k)]


@wrong("make_folds", "consecutive")
def folds_dealt(order, k):
    return [order[i::k] for i in range(k)]


@wrong("make_folds", "hands the work")
def folds_by_numpy(order, k):
    return np.array_split(order, k)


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


@wrong("cv_error", "pools")
def error_pooled(fit, X, y, folds):
    misses = [fit(np.delete(X, f, 0), np.delete(y, f))(X[f]) - y[f] for f in folds]
    return np.mean(np.concatenate(misses) ** 2)


@wrong("cv_error", "all the rows, so")
def error_of_one_fit(fit, X, y, folds):
    return np.mean([np.mean((fit(X, y)(X[f]) - y[f]) ** 2) for f in folds])


@wrong("cv_error", "swapped")
def error_swapped(fit, X, y, folds):
    misses = [np.delete(fit(X[f], y[f])(X) - y, f) for f in folds]
    return np.mean([np.mean(miss**2) for miss in misses])


@wrong("cv_error", "same rows of X")
def error_on_the_first_rows(fit, X, y, folds):
    misses = [fit(np.delete(X, f, 0), np.delete(y, f))(X[: len(f)]) - y[f] for f in folds]
    return np.mean([np.mean(miss**2) for miss in misses])


@wrong("cv_error", "square root")
def error_rooted(fit, X, y, folds):
    misses = [fit(np.delete(X, f, 0), np.delete(y, f))(X[f]) - y[f] for f in folds]
    return np.mean([np.sqrt(np.mean(miss**2)) for miss in misses])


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


@wrong("group_folds", "took turns")
def groups_in_turn(groups, k):
    _, inverse, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return (np.argsort(np.argsort(-sizes, kind="stable")) % k)[inverse]


@wrong("group_folds", "is split")
def groups_ignored(groups, k):
    return np.arange(len(groups)) % k


@wrong("group_folds", "smaller label first")
def groups_with_ties_reversed(groups, k):
    result = np.full(len(groups), -1)
    for label in sorted(set(groups), key=lambda g: (np.sum(groups == g), g), reverse=True):
        result[groups == label] = np.argmin([np.sum(result == i) for i in range(k)])
    return result


@wrong("group_folds", "largest group first")
def groups_by_label(groups, k):
    result = np.full(len(groups), -1)
    for label in np.unique(groups):
        result[groups == label] = np.argmin([np.sum(result == i) for i in range(k)])
    return result


@wrong("group_folds", "not the rows of each fold")
def groups_as_row_lists(groups, k):
    folds = [[] for _ in range(k)]
    for label in sorted(set(groups), key=lambda g: (-np.sum(groups == g), g)):
        min(folds, key=len).extend(np.flatnonzero(groups == label))
    return [np.array(fold) for fold in folds]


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


@wrong("time_splits", "`gap` rows")
def times_without_gap(n, k, size, gap):
    return [(np.arange(s), np.arange(s, s + size)) for s in range(n - k * size, n, size)]


@wrong("time_splits", "come after")
def times_with_the_future(n, k, size, gap):
    starts = range(n - k * size, n, size)
    return [(np.r_[: s - gap, s + size : n], np.arange(s, s + size)) for s in starts]


@wrong("time_splits", "is empty")
def times_by_negative_slice(n, k, size, gap):
    return [(np.arange(s)[:-gap], np.arange(s, s + size)) for s in range(n - k * size, n, size)]


@wrong("time_splits", "earliest block first")
def times_latest_first(n, k, size, gap):
    return [
        (np.arange(n - i * size - gap), n - i * size + np.arange(size)) for i in range(1, k + 1)
    ]


@wrong("time_splits", "Too many rows")
def times_with_a_wider_gap(n, k, size, gap):
    return [(np.arange(s - gap - 1), np.arange(s, s + size)) for s in range(n - k * size, n, size)]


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


@wrong("one_se", "ddof=1")
def rule_dividing_by_k(lams, errors):
    means = errors.mean(1)
    return lams[means <= means.min() + errors[means.argmin()].std() / errors.shape[1] ** 0.5].max()


@wrong("one_se", "√K")
def rule_by_deviation(lams, errors):
    means = errors.mean(1)
    return lams[means <= means.min() + errors[means.argmin()].std(ddof=1)].max()


@wrong("one_se", "each row's own")
def rule_by_own_errors(lams, errors):
    means = errors.mean(1)
    return lams[means <= means.min() + errors.std(1, ddof=1) / errors.shape[1] ** 0.5].max()


@wrong("one_se", "any order")
def rule_by_position(lams, errors):
    means, ses = errors.mean(1), errors.std(1, ddof=1) / errors.shape[1] ** 0.5
    return lams[means <= means.min() + ses[means.argmin()]][-1]


@wrong("one_se", "a position")
def rule_returning_a_position(lams, errors):
    means, ses = errors.mean(1), errors.std(1, ddof=1) / errors.shape[1] ** 0.5
    return np.argmax(lams * (means <= means.min() + ses[means.argmin()]))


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


@wrong("ridge_loo", "not by n")
def loo_times_n(X, y, lam):
    Z = X - X.mean(0)
    H = 1 / len(y) + Z @ np.linalg.inv(Z.T @ Z + len(y) * lam * np.eye(X.shape[1])) @ Z.T
    return (y - H @ y) / (1 - np.diag(H))


@wrong("ridge_loo", "stands for the intercept")
def loo_without_intercept(X, y, lam):
    Z = X - X.mean(0)
    H = Z @ np.linalg.inv(Z.T @ Z + (len(y) - 1) * lam * np.eye(X.shape[1])) @ Z.T
    return (y - H @ y) / (1 - np.diag(H))


@wrong("ridge_loo", "column's mean")
def loo_uncentred(X, y, lam):
    H = 1 / len(y) + X @ np.linalg.inv(X.T @ X + (len(y) - 1) * lam * np.eye(X.shape[1])) @ X.T
    return (y - H @ y) / (1 - np.diag(H))


@wrong("ridge_loo", "diagonal only")
def loo_penalty_everywhere(X, y, lam):
    Z = X - X.mean(0)
    H = 1 / len(y) + Z @ np.linalg.inv(Z.T @ Z + (len(y) - 1) * lam) @ Z.T
    return (y - H @ y) / (1 - np.diag(H))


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


@wrong("honest_predictions", "choose the column")
def only_the_means_repaired(fit, X, y, train, held):
    filled = np.where(np.isnan(X), np.nanmean(X[train], axis=0), X)
    x = max(filled.T, key=lambda column: abs(np.corrcoef(column, y)[0, 1]))
    return fit(x[train], y[train])(x[held])


@wrong("honest_predictions", "count in the means")
def only_the_choice_repaired(fit, X, y, train, held):
    filled = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    x = max(filled.T, key=lambda column: abs(np.corrcoef(column[train], y[train])[0, 1]))
    return fit(x[train], y[train])(x[held])


@wrong("honest_predictions", "their own")
def each_part_filled_alone(fit, X, y, train, held):
    seen, unseen = (np.where(np.isnan(A), np.nanmean(A, axis=0), A) for A in (X[train], X[held]))
    j = np.argmax([abs(np.corrcoef(column, y[train])[0, 1]) for column in seen.T])
    return fit(seen[:, j], y[train])(unseen[:, j])


@wrong("honest_predictions", "not covariances")
def chosen_by_covariance(fit, X, y, train, held):
    filled = np.where(np.isnan(X), np.nanmean(X[train], axis=0), X)
    x = max(filled.T, key=lambda column: abs(np.cov(column[train], y[train])[0, 1]))
    return fit(x[train], y[train])(x[held])


@wrong("honest_predictions", "Training rows have gaps")
def chosen_before_filling(fit, X, y, train, held):
    j = np.nanargmax([abs(np.corrcoef(column, y[train])[0, 1]) for column in X[train].T])
    x = np.where(np.isnan(X[:, j]), np.nanmean(X[train, j]), X[:, j])
    return fit(x[train], y[train])(x[held])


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


@wrong("nested_cv", "chosen on all the rows")
def tuned_once(fit, inner_error, lams, X, y, folds):
    lam = min(lams, key=lambda lam: inner_error(X, y, lam))
    misses = [fit(np.delete(X, f, 0), np.delete(y, f), lam)(X[f]) - y[f] for f in folds]
    return [np.mean(miss**2) for miss in misses], [lam] * len(folds)


@wrong("nested_cv", "tuning on the test set")
def tuned_on_the_outer_fold(fit, inner_error, lams, X, y, folds):
    def error(f, lam):
        return np.mean((fit(np.delete(X, f, 0), np.delete(y, f), lam)(X[f]) - y[f]) ** 2)

    table = np.array([[error(f, lam) for lam in lams] for f in folds])
    return table.min(1), lams[table.argmin(1)]


@wrong("nested_cv", "inner errors. Score")
def inner_errors_reported(fit, inner_error, lams, X, y, folds):
    table = [[inner_error(np.delete(X, f, 0), np.delete(y, f), lam) for lam in lams] for f in folds]
    return np.min(table, 1), lams[np.argmin(table, 1)]


@wrong("nested_cv", "take the first")
def ties_to_the_smallest(fit, inner_error, lams, X, y, folds):
    errors, chosen = [], []
    for f in folds:
        rest = np.delete(X, f, 0), np.delete(y, f)
        chosen.append(min((inner_error(*rest, lam), lam) for lam in lams)[1])
        errors.append(np.mean((fit(*rest, chosen[-1])(X[f]) - y[f]) ** 2))
    return errors, chosen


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


@wrong("alarm_costs", "swapped")
def costs_swapped(p, y, cuts, miss_cost, alarm_cost):
    return [alarm_cost * sum(p[y == 1] <= c) + miss_cost * sum(p[y == 0] > c) for c in cuts]


@wrong("alarm_costs", "equal to the cut-off")
def costs_at_or_above(p, y, cuts, miss_cost, alarm_cost):
    return [miss_cost * sum(p[y == 1] < c) + alarm_cost * sum(p[y == 0] >= c) for c in cuts]


@wrong("alarm_costs", "every alarm")
def costs_of_all_alarms(p, y, cuts, miss_cost, alarm_cost):
    return [miss_cost * sum(p[y == 1] <= c) + alarm_cost * sum(p > c) for c in cuts]


@wrong("alarm_costs", "counts as a miss")
def costs_without_the_tied_miss(p, y, cuts, miss_cost, alarm_cost):
    return [miss_cost * sum(p[y == 1] < c) + alarm_cost * sum(p[y == 0] > c) for c in cuts]
