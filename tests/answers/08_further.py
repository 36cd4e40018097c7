"""Made-up answers to assignment 08."""

import numpy as np

from mlcourse_lib.grading.standard.answers import equivalent, expect, right, slip


@right("loo_log_density")
def loo_by_loop(x, h):
    from scipy.stats import norm

    logs = [np.logaddexp.reduce(norm.logpdf(np.delete(x, i), x[i], h)) for i in range(len(x))]
    return np.mean(logs) - np.log(len(x) - 1)


@right("loo_log_density")
def loo_by_weights(x, h):
    from scipy.special import logsumexp
    from scipy.stats import norm

    others = (1 - np.eye(len(x))) / (len(x) - 1)
    return logsumexp(norm.logpdf(np.subtract.outer(x, x), scale=h), b=others, axis=1).mean()


slip(
    "loo_log_density",
    "Each point still counts its own kernel. Leave it out.",
    "np.fill_diagonal(exponents, -np.inf)",
    "pass",
    "(len(x) - 1)",
    "len(x)",
).also("np.fill_diagonal(exponents, -np.inf)", "pass").also("-np.inf", "0")
slip(
    "loo_log_density",
    "You average over n kernels, but only n - 1 are left.",
    "(len(x) - 1)",
    "len(x)",
)
slip(
    "loo_log_density",
    "A kernel of bandwidth h must be divided by h, to have area 1.",
    "* h * np.sqrt",
    "* np.sqrt",
)
slip(
    "loo_log_density",
    "This is the sum of the logs. Return their mean.",
    "return np.mean",
    "return len(x) * (np.mean",
    "np.pi))",
    "np.pi)))",
)
slip(
    "loo_log_density",
    expect("Compute with logarithms"),
    "logsumexp(exponents, axis=1)",
    "np.log(np.exp(exponents).sum(1))",
)
slip(
    "loo_log_density",
    expect("same value"),
    "np.fill_diagonal(exponents, -np.inf)",
    "exponents[exponents == 0] = -np.inf",
)
slip(
    "loo_log_density",
    "h is inside the square root. A kernel of bandwidth h is divided by h itself.",
    "h * np.sqrt(2 * np.pi)",
    "np.sqrt(2 * np.pi * h)",
)
slip("loo_log_density", "The exponent is missing its factor ½.", "-0.5 * ", "-")
slip(
    "loo_log_density",
    "The exponent is divided by h only once. It needs h squared.",
    "((x[:, None] - x) / h) ** 2",
    "(x[:, None] - x) ** 2 / h",
)
slip(
    "loo_log_density",
    "The square root of 2π is missing from each kernel's divisor.",
    " * np.sqrt(2 * np.pi)",
    "",
)
slip("loo_log_density", expect("sure to remove"), "-np.inf", "-1000")


@right("local_scores")
def local_by_tree(X, k):
    from scipy.spatial import KDTree

    distances, rows = KDTree(X).query(X, k + 1)
    return distances[:, k] / distances[rows[:, 1:], k].mean(axis=1)


@right("local_scores")
def local_by_loop(X, k):
    from scipy.spatial.distance import cdist

    distances = cdist(X, X)
    np.fill_diagonal(distances, np.inf)
    radius = np.array([sorted(row)[k - 1] for row in distances])
    return [r / radius[row <= r].mean() for r, row in zip(radius, distances, strict=True)]


slip("local_scores", "A row counts as one of its own neighbours. Skip it.", "1 : k + 1", ":k").also(
    "1 : k + 1", ": k + 1"
).also("radius[nearest].mean", "radius[np.argsort(distances)[:, :k]].mean")
slip(
    "local_scores",
    "These are ratios of squared distances. Take the square root.",
    "axis=2)",
    "axis=2) ** 2",
)
slip(
    "local_scores",
    "You divide by the mean radius of all rows, not of the row's neighbours.",
    "radius[nearest].mean(axis=1)",
    "radius.mean()",
).also("radius[nearest].mean(axis=1)", "radius[nearest].mean()")
slip(
    "local_scores",
    "The ratio is upside down: an outlier should score high.",
    "radius / radius[nearest].mean(axis=1)",
    "radius[nearest].mean(axis=1) / radius",
)


@right("evidence_of_drop")
def drop_from_the_lowest_sum(y, level, slack):
    sums = np.cumsum(level - slack - y)
    return sums - np.minimum.accumulate(np.minimum(sums, 0))


@right("evidence_of_drop")
def drop_as_a_list(y, level, slack):
    totals = [0]
    for short in level - slack - y:
        totals.append(max(totals[-1] + short, 0))
    return totals[1:]


slip(
    "evidence_of_drop",
    "The running total stays below 0. Set the running total itself back to 0.",
    "max(0.0, total + level - slack - value)",
    "total + level - slack - value",
    "append(total)",
    "append(max(total, 0))",
)
slip(
    "evidence_of_drop",
    "This detects a rise. To detect a drop, add `level - slack - value`.",
    "level - slack - value",
    "value - level - slack",
).also("level - slack - value", "value - level + slack")
slip(
    "evidence_of_drop",
    "Compare each value with level - slack, so that small drops are ignored.",
    "- slack",
    "+ slack",
).also("- slack", "")
slip(
    "evidence_of_drop",
    "A value above level - slack should lower the total.",
    "max(0.0, total + level - slack - value)",
    "total + max(0, level - slack - value)",
)
slip(
    "evidence_of_drop",
    expect("first value counts"),
    "max(0.0, total + level - slack - value)",
    "max(0.0, total + level - slack - value) * bool(totals)",
)
slip("evidence_of_drop", expect("integers"), "np.array(totals)", "np.array(totals, dtype=y.dtype)")


@right("is_closed")
def closed_by_loops(sets, counts):
    closed = np.ones(len(sets), dtype=bool)
    for i, small in enumerate(sets):
        for j, large in enumerate(sets):
            if i != j and counts[i] == counts[j] and set(small).issubset(large):
                closed[i] = False
    return closed


@right("is_closed")
def closed_by_count(sets, counts):
    alike = {}
    for items, count in zip(sets, counts, strict=True):
        alike.setdefault(count, []).append(set(items))
    return [sum(b >= set(a) for b in alike[n]) == 1 for a, n in zip(sets, counts, strict=True)]


slip("is_closed", "Every set is part of itself. Look only at larger sets.", "a < b", "a <= b")
slip(
    "is_closed",
    "A larger set stops a smaller one from being closed only if their counts are equal.",
    " and m == n",
    "",
)
slip(
    "is_closed", "`<` on tuples is dictionary order. Turn them into sets.", "map(set, sets)", "sets"
)
slip("is_closed", "You drop the larger set of the two. Drop the smaller.", "a < b", "a > b")
slip(
    "is_closed",
    expect("anywhere in the list"),
    "for a, m in pairs",
    "for i, (a, m) in enumerate(pairs)",
    "b, n in pairs",
    "b, n in pairs[i:]",
)
slip(
    "is_closed",
    "This looks for the smaller set at the start of the larger. Its items may be anywhere in it.",
    "map(set, sets)",
    "sets",
    "a < b",
    "a == b[: len(a)] != b",
)
slip("is_closed", expect("Sharing an item"), "a < b", "len(a) < len(b) and a & b")


@right("taste_gradient")
def taste_by_loop(R, U, V, lam):
    gradient, seen = 2 * lam * U, np.argwhere(np.isfinite(R))
    for i, j in seen:
        gradient[i] -= 2 * (R[i, j] - U[i] @ V[j]) * V[j] / len(seen)
    return gradient


@right("taste_gradient")
def taste_by_filling(R, U, V, lam):
    return 2 * (lam * U - np.nan_to_num(R - U @ V.T) @ V / np.isfinite(R).sum())


slip(
    "taste_gradient",
    "You treat a missing rating as a rating of 0. It is the error that should be 0 there.",
    "np.where(seen, U @ V.T - R, 0)",
    "U @ V.T - np.nan_to_num(R)",
)
slip(
    "taste_gradient",
    "Divide by the number of ratings seen, not by the size of the table.",
    "seen.sum()",
    "R.size",
)
slip("taste_gradient", "The penalty's gradient is missing.", " + 2 * lam * U", "")
slip(
    "taste_gradient",
    "The penalty is a square, so its derivative has a factor of 2.",
    "2 * lam",
    "lam",
)
slip(
    "taste_gradient",
    "The error's sign is reversed: a prediction that is too high should be pushed down.",
    "U @ V.T - R",
    "R - U @ V.T",
)
slip("taste_gradient", expect("spreads"), "np.where(seen, U @ V.T - R, 0)", "seen * (U @ V.T - R)")
slip(
    "taste_gradient",
    "The penalty is divided too. Only the errors are averaged.",
    "2 * lam * U",
    "2 * lam * U / seen.sum()",
)
slip(
    "taste_gradient",
    "Only positive ratings are counted as seen. Only NaN is a missing rating.",
    "seen.sum()",
    "(R > 0).sum()",
)
slip(
    "taste_gradient", "The errors are summed. The objective takes their mean.", " / seen.sum()", ""
)
slip(
    "taste_gradient",
    "Each error is squared in the objective: that part of the derivative is only half what it "
    "should be.",
    "2 * errors",
    "errors",
)


@right("diagnose")
def diagnose_by_nansum(X, prior, chances):
    from scipy.special import softmax

    terms = np.log(X[:, None] * chances + (1 - X[:, None]) * (1 - chances))
    return softmax(np.nansum(terms, axis=2) + np.log(prior), axis=1)


@right("diagnose")
def diagnose_one_answer_at_a_time(X, prior, chances):
    rows = []
    for row in X:
        belief = prior
        for j in np.flatnonzero(~np.isnan(row)):
            belief = belief * (chances[:, j] if row[j] else 1 - chances[:, j])
            belief = belief / belief.sum()
        rows.append(belief)
    return rows


slip("diagnose", "You count a skipped question as a no.", "(X == 0)", "(X != 1)")
slip(
    "diagnose",
    "A no is evidence too: its probability is 1 - chances.",
    " + (X == 0) @ np.log(1 - chances).T",
    "",
)
slip("diagnose", "The prior is left out.", "np.log(prior) + ", "")
slip("diagnose", "Each row should add up to 1, not each column.", "axis=1", "axis=0")
slip(
    "diagnose",
    expect("rounds to 0"),
    "softmax(np.log(prior) + evidence, axis=1)",
    "prior * np.exp(evidence) / (np.exp(evidence) @ prior)[:, None]",
)
slip(
    "diagnose",
    "The prior is added to the logs as it is. Take its log too.",
    "np.log(prior)",
    "prior",
)
slip(
    "diagnose",
    expect("its own largest"),
    "softmax(np.log(prior) + evidence, axis=1)",
    "(E := np.exp((L := np.log(prior) + evidence) - L.max())) / E.sum(axis=1)[:, None]",
)
slip(
    "diagnose",
    "For a no, subtract from 1 before you take the log, not after.",
    "np.log(1 - chances)",
    "(1 - np.log(chances))",
)


@right("learn_one")
def learn_by_gain(mu, S, x, y, sigma):
    gain = S @ x / (x @ S @ x + sigma**2)
    return mu + (y - mu @ x) * gain, S - np.outer(gain, x) @ S


@right("learn_one")
def learn_by_newton(mu, S, x, y, sigma):
    hessian = np.linalg.pinv(S) + np.outer(x / sigma, x / sigma)
    return [mu - np.linalg.solve(hessian, (x @ mu - y) * x / sigma**2), np.linalg.inv(hessian)]


slip("learn_one", "The old mean is forgotten, as if it were 0.", "old @ mu + ", "")
slip(
    "learn_one", "sigma is a standard deviation. The formula needs its square.", "sigma**2", "sigma"
)
slip("learn_one", "`x.T @ x` is a number, where a matrix is needed.", "np.outer(x, x)", "x.T @ x")
slip(
    "learn_one",
    "You return the Hessian. The covariance is its inverse.",
    "), new",
    "), np.linalg.inv(new)",
)
slip(
    "learn_one",
    "S is inverted entry by entry, or only on its diagonal. It needs the matrix inverse.",
    "np.linalg.inv(S)",
    "1 / S",
).also("np.linalg.inv(S)", "np.diag(1 / np.diag(S))")
slip(
    "learn_one",
    "The new row is compared with 0, not with what the old mean predicts for it.",
    "new @ (old @ mu + x * y / sigma**2)",
    "mu + new @ x * y / sigma**2",
)
slip("learn_one", "S is used in place of its inverse.", "np.linalg.inv(S)", "S")
slip(
    "learn_one",
    "The covariance is right. In the mean, `mu` is not weighted by the inverse of `S`.",
    "old @ mu",
    "mu",
)
slip(
    "learn_one",
    "The covariance is right. In the mean, the new row is not weighted by its noise.",
    "x * y / sigma**2",
    "x * y",
)
slip(
    "learn_one",
    "The mean is right. In the covariance, `*` stands for a matrix product. Use `@`.",
    "sigma**2), new",
    "sigma**2), S - np.outer(new @ x / sigma**2, x) * S",
)


@right("fixed_share")
def share_in_a_table(losses, eta, alpha):
    table = np.ones_like(losses) / losses.shape[1]
    for t in range(1, len(losses)):
        p = table[t - 1] / np.exp(eta * losses[t - 1])
        p /= p.sum()
        table[t] = p + alpha * (p.mean() - p)
    return table


@right("fixed_share")
def share_by_softmax(losses, eta, alpha):
    from scipy.special import softmax

    rows = [softmax(np.zeros(losses.shape[1]))]
    for loss in losses[:-1]:
        rows.append((1 - alpha) * softmax(np.log(rows[-1]) - eta * loss) + alpha * rows[0])
    return rows


slip(
    "fixed_share",
    "Each row already uses its own round's losses. Store the weights before the update.",
    "rounds.append(p)",
    "pass",
    "alpha / K",
    "alpha / K; rounds.append(p)",
)
slip("fixed_share", "The weights must add up to 1 before step 3.", " / p.sum()", "").also(
    " / p.sum()", "", "alpha / K", "alpha / K; p /= p.sum()"
)
slip(
    "fixed_share",
    "Divide the collected total among all K experts: each gets alpha / K.",
    "alpha / K",
    "alpha",
)
slip("fixed_share", "A loss should lower a weight.", "-eta", "eta")
slip(
    "fixed_share",
    "Row t is updated with round t's own losses. It may use only those of earlier rounds.",
    "in losses:",
    "in np.roll(losses, -1, axis=0):",
)
slip(
    "fixed_share",
    "The collected total is added to the weights, but was never taken from them. They no longer "
    "add up to 1.",
    "(1 - alpha) *",
    "",
)
slip(
    "fixed_share",
    "Each expert's share goes only to the others. Divide the collected total among all K experts.",
    "alpha / K",
    "alpha * (1 - p / p.sum()) / (K - 1)",
)
slip("fixed_share", "`alpha` has no effect.", "(1 - alpha) *", "", "+ alpha / K", "")
slip(
    "fixed_share",
    "A stored row is changed afterwards: `*=` writes into the array that the list holds.",
    "p = p * np.exp",
    "p *= np.exp",
)


@right("settled")
def settled_by_blocks(W, known, values):
    rest, f = np.setdiff1d(np.arange(len(W)), known), np.empty(len(W))
    A = np.diag(W[rest].sum(axis=1)) - W[np.ix_(rest, rest)]
    f[known], f[rest] = values, np.linalg.solve(A, W[np.ix_(rest, known)] @ values)
    return f


@right("settled")
def settled_by_averages(W, known, values):
    average, eye = W / W.sum(axis=1, keepdims=True), np.eye(len(W))
    average[known] = 0
    return np.linalg.inv(eye - average) @ eye[:, known] @ values


slip(
    "settled",
    "The values are matched to the known rows in sorted order. Keep the order of `known`.",
    "    A, b =",
    "    known = np.sort(known)\n    A, b =",
)
slip(
    "settled",
    "The sum of a row's weights is missing: an average divides by it.",
    "np.diag(W.sum(axis=1))",
    "np.eye(len(W))",
)
slip("settled", "The neighbours' terms change sign when they move to the left.", ")) - W", ")) + W")
slip(
    "settled",
    "Every edge counts equally. Use the weights.",
    "    A, b =",
    "    W = np.sign(W)\n    A, b =",
)


@right("replay")
def replay_as_a_blend(Q, moves, eta, gamma):
    table = np.array(Q)
    for s, a, r, after, done in moves:
        table[s, a] = (1 - eta) * table[s, a] + eta * (r + (not done) * gamma * max(table[after]))
    return table


@right("replay")
def replay_on_lists(Q, moves, eta, gamma):
    table = Q.tolist()
    for s, a, r, after, done in moves:
        if not done:
            r += gamma * max(table[after])
        table[s][a] -= eta * (table[s][a] - r)
    return table


slip(
    "replay",
    "The target assumes that the same action comes next. Which would the agent choose?",
    "Q[after].max()",
    "Q[after, a]",
)
slip(
    "replay",
    "A move that ends the episode still uses the value of the next state.",
    "r if done else ",
    "",
)
slip(
    "replay",
    "The target has both of its bugs: look at the next action, and at the end of the episode.",
    "r if done else ",
    "",
    "Q[after].max()",
    "Q[after, a]",
)
slip(
    "replay",
    "A move that ends the episode still has its reward to learn from.",
    "r if done",
    "0 if done",
).also("r if done", "Q[s, a] if done")
slip("replay", expect("changed one of its arguments"), "Q = Q.copy()", "pass")
slip(
    "replay",
    "The next state's value comes from the old table. Later moves use what earlier ones learned.",
    "Q = Q.copy()",
    "old, Q = Q, Q.copy()",
    "Q[after]",
    "old[after]",
)
slip(
    "replay",
    "This stops at the end of the first episode. The list may hold several episodes.",
    "in moves:",
    "in moves[: [*(move[4] for move in moves), True].index(True) + 1]:",
)
slip(
    "replay",
    "The best next value is never below 0 here. All of a state's values may be negative.",
    "Q[after].max()",
    "max(0, *Q[after])",
)
slip(
    "replay",
    "The target uses the best action's number. It needs that action's value.",
    ".max()",
    ".argmax()",
)
slip("replay", "The next state's value is not discounted by `gamma`.", "gamma * ", "")
slip(
    "replay",
    "`Q[s, a]` moves by `eta` times the target. Move it by `eta` times the difference between the "
    "target and `Q[s, a]`.",
    "(target - Q[s, a])",
    "target",
)

equivalent("loo_log_density", "the table is symmetric", "axis=1 -> axis=0")
equivalent(
    "local_scores", "the default axis", "np.argsort(distances, axis=1) -> np.argsort(distances)"
)
slip(
    "local_scores",
    "This is the mean of the ratios. Divide by the mean of the neighbours' radii.",
    "radius / radius[nearest].mean(axis=1)",
    "(radius[:, None] / radius[nearest]).mean(axis=1)",
)
slip(
    "local_scores",
    "The radius is the distance to the kth nearest row, not the mean distance to the k nearest.",
    "distances[np.arange(len(X)), nearest[:, -1]]",
    "np.sort(distances)[:, 1 : k + 1].mean(axis=1)",
)
slip(
    "local_scores",
    "You divide by one neighbour's radius. Take the mean over all k of them.",
    "radius[nearest].mean(axis=1)",
    "radius[nearest[:, -1]]",
)
equivalent("settled", "W is symmetric", "axis=1 -> axis=0")
slip(
    "settled",
    "This divides each column by its sum. A row's average divides by that row's sum: "
    "`keepdims=True`.",
    "np.diag(W.sum(axis=1)) - W",
    "np.eye(len(W)) - W / W.sum(axis=1)",
)
slip(
    "settled",
    "This divides by the number of edges. Divide by the sum of their weights.",
    "W.sum(axis=1)",
    "(W > 0).sum(axis=1)",
)
slip(
    "settled",
    "A known row's equation still holds its neighbours. Clear the whole row before you put in its "
    "1.",
    "A[known], b[known] = np.eye(len(W))[known], values",
    "A[known, known], b[known] = 1, values",
)
slip(
    "settled",
    "The unknown rows have the wrong sign. A known value changes sign when it moves to the right "
    "side.",
    "return np.linalg.solve(A, b)",
    "return 2 * b - np.linalg.solve(A, b)",
)
