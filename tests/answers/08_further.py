"""Made-up answers to assignment 08."""

import numpy as np

from mlcourse_lib.grading.standard.answers import equivalent, right, slip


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
    "own bump",
    "np.fill_diagonal(exponents, -np.inf)",
    "pass",
    "(len(x) - 1)",
    "len(x)",
)
slip("loo_log_density", "own bump", "np.fill_diagonal(exponents, -np.inf)", "pass")
slip("loo_log_density", "own bump", "-np.inf", "0")
slip("loo_log_density", "only n - 1", "(len(x) - 1)", "len(x)")
slip("loo_log_density", "area 1", "* h * np.sqrt", "* np.sqrt")
slip(
    "loo_log_density",
    "sum of the logs",
    "return np.mean",
    "return len(x) * (np.mean",
    "np.pi))",
    "np.pi)))",
)
slip(
    "loo_log_density",
    "Stay in logs",
    "logsumexp(exponents, axis=1)",
    "np.log(np.exp(exponents).sum(1))",
)
slip(
    "loo_log_density",
    "same value",
    "np.fill_diagonal(exponents, -np.inf)",
    "exponents[exponents == 0] = -np.inf",
)
slip("loo_log_density", "h is under the root", "h * np.sqrt(2 * np.pi)", "np.sqrt(2 * np.pi * h)")
slip("loo_log_density", "has lost its half", "-0.5 * ", "-")
slip(
    "loo_log_density",
    "divided by h only once",
    "((x[:, None] - x) / h) ** 2",
    "(x[:, None] - x) ** 2 / h",
)
slip("loo_log_density", "The root of 2π is missing", " * np.sqrt(2 * np.pi)", "")
slip("loo_log_density", "sure to remove", "-np.inf", "-1000")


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


slip("local_scores", "own neighbours", "1 : k + 1", ":k")
slip("local_scores", "own neighbours", "1 : k + 1", ": k + 1")
slip("local_scores", "squared", "axis=2)", "axis=2) ** 2")
slip("local_scores", "all rows", "radius[nearest].mean(axis=1)", "radius.mean()")
slip("local_scores", "all rows", "radius[nearest].mean(axis=1)", "radius[nearest].mean()")
slip(
    "local_scores",
    "upside down",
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
    "back to 0",
    "max(0.0, total + level - slack - value)",
    "total + level - slack - value",
    "append(total)",
    "append(max(total, 0))",
)
slip("evidence_of_drop", "a rise", "level - slack - value", "value - level - slack")
slip("evidence_of_drop", "a rise", "level - slack - value", "value - level + slack")
slip("evidence_of_drop", "forgives", "- slack", "+ slack")
slip("evidence_of_drop", "forgives", "- slack", "")
slip(
    "evidence_of_drop",
    "lower the total",
    "max(0.0, total + level - slack - value)",
    "total + max(0, level - slack - value)",
)
slip(
    "evidence_of_drop",
    "first value counts",
    "max(0.0, total + level - slack - value)",
    "max(0.0, total + level - slack - value) * bool(totals)",
)
slip("evidence_of_drop", "integers", "np.array(totals)", "np.array(totals, dtype=y.dtype)")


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


slip("is_closed", "part of itself", "a < b", "a <= b")
slip("is_closed", "counts are equal", " and m == n", "")
slip("is_closed", "dictionary order", "map(set, sets)", "sets")
slip("is_closed", "Drop the smaller", "a < b", "a > b")
slip(
    "is_closed",
    "anywhere in the list",
    "for a, m in pairs",
    "for i, (a, m) in enumerate(pairs)",
    "b, n in pairs",
    "b, n in pairs[i:]",
)
slip("is_closed", "This looks for the", "map(set, sets)", "sets", "a < b", "a == b[: len(a)] != b")
slip("is_closed", "Sharing an item", "a < b", "len(a) < len(b) and a & b")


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
    "taste_gradient", "rating of 0", "np.where(seen, U @ V.T - R, 0)", "U @ V.T - np.nan_to_num(R)"
)
slip("taste_gradient", "ratings seen", "seen.sum()", "R.size")
slip("taste_gradient", "is missing", " + 2 * lam * U", "")
slip("taste_gradient", "factor of 2", "2 * lam", "lam")
slip("taste_gradient", "reversed", "U @ V.T - R", "R - U @ V.T")
slip("taste_gradient", "spreads", "np.where(seen, U @ V.T - R, 0)", "seen * (U @ V.T - R)")
slip("taste_gradient", "The penalty is divided too", "2 * lam * U", "2 * lam * U / seen.sum()")
slip("taste_gradient", "Only positive ratings are counted", "seen.sum()", "(R > 0).sum()")
slip("taste_gradient", "The errors are summed", " / seen.sum()", "")
slip("taste_gradient", "Each error is squared", "2 * errors", "errors")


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


slip("diagnose", "as a no", "(X == 0)", "(X != 1)")
slip("diagnose", "evidence too", " + (X == 0) @ np.log(1 - chances).T", "")
slip("diagnose", "prior is left out", "np.log(prior) + ", "")
slip("diagnose", "not each column", "axis=1", "axis=0")
slip(
    "diagnose",
    "rounds to 0",
    "softmax(np.log(prior) + evidence, axis=1)",
    "prior * np.exp(evidence) / (np.exp(evidence) @ prior)[:, None]",
)
slip("diagnose", "The prior is added", "np.log(prior)", "prior")
slip(
    "diagnose",
    "its own largest",
    "softmax(np.log(prior) + evidence, axis=1)",
    "(E := np.exp((L := np.log(prior) + evidence) - L.max())) / E.sum(axis=1)[:, None]",
)
slip(
    "diagnose",
    "subtract from 1 before you take the log",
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


slip("learn_one", "forgotten", "old @ mu + ", "")
slip("learn_one", "its square", "sigma**2", "sigma")
slip("learn_one", "is a number", "np.outer(x, x)", "x.T @ x")
slip("learn_one", "the Hessian", "), new", "), np.linalg.inv(new)")
slip("learn_one", "S is inverted entry", "np.linalg.inv(S)", "1 / S")
slip("learn_one", "S is inverted entry", "np.linalg.inv(S)", "np.diag(1 / np.diag(S))")
slip(
    "learn_one",
    "The new row is",
    "new @ (old @ mu + x * y / sigma**2)",
    "mu + new @ x * y / sigma**2",
)
slip("learn_one", "S stands where its", "np.linalg.inv(S)", "S")
slip("learn_one", "`mu` is not weighted", "old @ mu", "mu")
slip("learn_one", "the new row is not weighted", "x * y / sigma**2", "x * y")
slip(
    "learn_one",
    "`*` stands for a matrix product",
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
    "already knows",
    "rounds.append(p)",
    "pass",
    "alpha / K",
    "alpha / K; rounds.append(p)",
)
slip("fixed_share", "before the pot", " / p.sum()", "")
slip("fixed_share", "before the pot", " / p.sum()", "", "alpha / K", "alpha / K; p /= p.sum()")
slip("fixed_share", "alpha / K", "alpha / K", "alpha")
slip("fixed_share", "lower a weight", "-eta", "eta")
slip("fixed_share", "Row t is updated", "in losses:", "in np.roll(losses, -1, axis=0):")
slip("fixed_share", "The pot is dealt", "(1 - alpha) *", "")
slip("fixed_share", "Each expert's share goes", "alpha / K", "alpha * (1 - p / p.sum()) / (K - 1)")
slip("fixed_share", "`alpha` has no effect.", "(1 - alpha) *", "", "+ alpha / K", "")
slip("fixed_share", "A stored row is changed afterwards", "p = p * np.exp", "p *= np.exp")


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


slip("settled", "sorted order", "    A, b =", "    known = np.sort(known)\n    A, b =")
slip("settled", "divides by it", "np.diag(W.sum(axis=1))", "np.eye(len(W))")
slip("settled", "change sign", ")) - W", ")) + W")
slip("settled", "Use the weights", "    A, b =", "    W = np.sign(W)\n    A, b =")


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


slip("replay", "same action", "Q[after].max()", "Q[after, a]")
slip("replay", "still looks ahead", "r if done else ", "")
slip("replay", "both of its bugs", "r if done else ", "", "Q[after].max()", "Q[after, a]")
slip("replay", "its reward", "r if done", "0 if done")
slip("replay", "its reward", "r if done", "Q[s, a] if done")
slip("replay", "changed one of its arguments", "Q = Q.copy()", "pass")
slip(
    "replay",
    "The look ahead reads",
    "Q = Q.copy()",
    "old, Q = Q, Q.copy()",
    "Q[after]",
    "old[after]",
)
slip(
    "replay",
    "This stops at the",
    "in moves:",
    "in moves[: [*(move[4] for move in moves), True].index(True) + 1]:",
)
slip("replay", "The best next value", "Q[after].max()", "max(0, *Q[after])")
slip("replay", "the best action's number", ".max()", ".argmax()")
slip("replay", "not discounted", "gamma * ", "")
slip("replay", "a share of the gap", "(target - Q[s, a])", "target")

equivalent("loo_log_density", "the table is symmetric", "axis=1 -> axis=0")
equivalent(
    "local_scores", "the default axis", "np.argsort(distances, axis=1) -> np.argsort(distances)"
)
slip(
    "local_scores",
    "This is the mean",
    "radius / radius[nearest].mean(axis=1)",
    "(radius[:, None] / radius[nearest]).mean(axis=1)",
)
slip(
    "local_scores",
    "The radius is the",
    "distances[np.arange(len(X)), nearest[:, -1]]",
    "np.sort(distances)[:, 1 : k + 1].mean(axis=1)",
)
slip(
    "local_scores",
    "own neighbours",
    "radius[nearest].mean",
    "radius[np.argsort(distances)[:, :k]].mean",
)
slip(
    "local_scores",
    "one neighbour's radius",
    "radius[nearest].mean(axis=1)",
    "radius[nearest[:, -1]]",
)
equivalent("settled", "W is symmetric", "axis=1 -> axis=0")
slip(
    "settled",
    "This divides each column",
    "np.diag(W.sum(axis=1)) - W",
    "np.eye(len(W)) - W / W.sum(axis=1)",
)
slip("settled", "This divides by the", "W.sum(axis=1)", "(W > 0).sum(axis=1)")
slip(
    "settled",
    "still holds its neighbours",
    "A[known], b[known] = np.eye(len(W))[known], values",
    "A[known, known], b[known] = 1, values",
)
slip(
    "settled",
    "unknown rows have the wrong sign",
    "return np.linalg.solve(A, b)",
    "return 2 * b - np.linalg.solve(A, b)",
)
