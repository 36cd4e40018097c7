"""Made-up answers to assignment 02."""

import numpy as np

from mlcourse_lib.grading.standard.answers import equivalent, expect, right, slip, wrong


@right("log_loss")
def log_loss_by_cases(scores, y):
    total = 0.0
    for s, label in zip(scores, y, strict=True):
        m = s if label == 1 else -s
        total += np.log(1 + np.exp(-m)) if m > 0 else -m + np.log(1 + np.exp(m))
    return total / len(y)


@right("log_loss")
def log_loss_from_scores(scores, y):
    return np.mean(np.maximum(scores, 0) - scores * y + np.log1p(np.exp(-np.abs(scores))))


@right("log_loss")
def log_loss_that_warns(scores, y):
    m = np.where(y == 1, scores, -scores)
    return np.where(m < -30, -m, np.log(1 + np.exp(-m))).mean()


@wrong("log_loss", expect("overflow"))
def log_loss_unrepaired(scores, y):
    p = 1 / (1 + np.exp(-scores))
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


@wrong("log_loss", expect("Clipping"))
def log_loss_clipped(scores, y):
    p = np.clip(1 / (1 + np.exp(-scores)), 1e-15, 1 - 1e-15)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


@wrong("log_loss", "The labels are 0 and 1 here. A margin needs -1 and +1.")
def log_loss_with_zero_labels(scores, y):
    return np.logaddexp(0, -y * scores).mean()


@wrong("log_loss", "This is n times too large: did you sum instead of average?")
def log_loss_summed(scores, y):
    return np.logaddexp(0, (1 - 2 * y) * scores).sum()


@wrong("log_loss", "This gives wrong predictions a low loss: check the sign of the margin.")
def log_loss_flipped(scores, y):
    return np.logaddexp(0, (2 * y - 1) * scores).mean()


slip(
    "log_loss",
    "This is the log-likelihood. The loss is minus that.",
    "return np.mean",
    "return -np.mean",
)
slip(
    "log_loss",
    "The labels have no effect: every example is scored as a 1.",
    "(2 * y - 1) * scores",
    "scores",
)
slip(
    "log_loss",
    "This keeps only log(1 + exp(-|m|)). A wrong answer also costs the size of its margin.",
    "-margins",
    "-abs(margins)",
)
slip(
    "log_loss",
    "This is max(0, -m), which is right only for huge margins. Small ones need the log term.",
    "np.logaddexp",
    "np.maximum",
)
slip(
    "log_loss",
    "`np.logaddexp(a, b)` is log(exp(a) + exp(b)), so a 1 inside the log is passed as 0.",
    "logaddexp(0",
    "logaddexp(1",
)
slip(
    "log_loss",
    "The logarithm is the natural one.",
    "np.mean(np.logaddexp(0, -margins))",
    "np.mean(np.logaddexp(0, -margins)) / np.log(2)",
).also("np.mean(np.logaddexp(0, -margins))", "np.mean(np.logaddexp(0, -margins)) / np.log(10)")
slip(
    "log_loss",
    "The examples of label 0 cost nothing here. They have a term too.",
    "np.logaddexp(0, -margins)",
    "y * np.logaddexp(0, -margins)",
)
slip(
    "log_loss",
    expect("Clipping"),
    "np.mean(np.logaddexp(0, -margins))",
    "np.mean(np.logaddexp(0, -np.clip(margins, -700, 700)))",
)
equivalent(
    "log_loss",
    "both forms are exact there, and neither overflows",
    "m > 0 -> m >= 0",
    "m > 0 -> m > 1",
    "m < -30 -> m <= -30",
)
slip(
    "log_loss",
    "This adds max(s, 0) to a log term that is already complete, or has |s| in place of max(s, "
    "0): a negative score is counted twice. Inside that log, only minus the size of the score is "
    "safe.",
    "np.mean(np.logaddexp(0, -margins))",
    "np.mean(np.maximum(scores, 0) - scores * y + np.logaddexp(0, -scores))",
)
slip("log_loss", expect("clip nothing"), "-margins", "-margins.clip(-1e4, 1e4)")


@right("newton_step")
def newton_by_rows(X, y, w, lam):
    penalty = 2 * lam * np.eye(len(w))
    penalty[0, 0] = 0
    g, H = penalty @ w, penalty.copy()
    for row, label in zip(X, y, strict=True):
        p = 1 / (1 + np.exp(-row @ w))
        g += (p - (label + 1) / 2) * row / len(y)
        H += p * (1 - p) * np.outer(row, row) / len(y)
    return w - np.linalg.inv(H) @ g


@right("newton_step")
def newton_by_reweighted_least_squares(X, y, w, lam):
    p = 1 / (1 + np.exp(-X @ w))
    C = np.diag(p * (1 - p))
    penalty = np.diag([0] + [2 * len(y) * lam] * (len(w) - 1))
    return list(np.linalg.solve(X.T @ C @ X + penalty, X.T @ (C @ X @ w + (y > 0) - p)))


@wrong("newton_step", "This penalises the intercept, w[0], as well.")
def newton_penalises_all(X, y, w, lam):
    q = 1 / (1 + np.exp(y * (X @ w)))
    H = (X.T * q * (1 - q)) @ X / len(y) + 2 * lam * np.eye(len(w))
    return w - np.linalg.solve(H, -X.T @ (q * y) / len(y) + 2 * lam * w)


@wrong("newton_step", "Both derivatives of the penalty carry a factor 2.")
def newton_half_penalty(X, y, w, lam):
    q, P = 1 / (1 + np.exp(y * (X @ w))), lam * np.diag(np.arange(len(w)) > 0)
    return w - np.linalg.solve((X.T * q * (1 - q)) @ X / len(y) + P, P @ w - X.T @ (q * y) / len(y))


@wrong("newton_step", "The penalty is in the gradient but not in the Hessian.")
def newton_plain_hessian(X, y, w, lam):
    q, P = 1 / (1 + np.exp(y * (X @ w))), 2 * lam * np.diag(np.arange(len(w)) > 0)
    return w - np.linalg.solve((X.T * q * (1 - q)) @ X / len(y), P @ w - X.T @ (q * y) / len(y))


@wrong("newton_step", "The penalty is in the Hessian but not in the gradient.")
def newton_plain_gradient(X, y, w, lam):
    q, P = 1 / (1 + np.exp(y * (X @ w))), 2 * lam * np.diag(np.arange(len(w)) > 0)
    return w + np.linalg.solve((X.T * q * (1 - q)) @ X / len(y) + P, X.T @ (q * y) / len(y))


@wrong("newton_step", "This is only the step. Return the weights that it leads to.")
def newton_step_alone(X, y, w, lam):
    q, P = 1 / (1 + np.exp(y * (X @ w))), 2 * lam * np.diag(np.arange(len(w)) > 0)
    return np.linalg.solve((X.T * q * (1 - q)) @ X / len(y) + P, X.T @ (q * y) / len(y) - P @ w)


slip("newton_step", newton_step_alone.diagnosis, "w - np", "np")


@wrong(
    "newton_step",
    "The loss is a mean, and the penalty is not. For the loss's g and H, divide both by n.",
)
def newton_summed(X, y, w, lam):
    q, P = 1 / (1 + np.exp(y * (X @ w))), 2 * lam * np.diag(np.arange(len(w)) > 0)
    return w - np.linalg.solve((X.T * q * (1 - q)) @ X + P, P @ w - X.T @ (q * y))


slip("newton_step", newton_summed.diagnosis, "y) / n", "y)")
slip("newton_step", newton_summed.diagnosis, "@ X / n", "@ X")


@wrong(
    "newton_step", "The penalty was added to whole columns of H. It belongs on the diagonal only."
)
def newton_adds_a_row(X, y, w, lam):
    p = 1 / (1 + np.exp(y * (X @ w)))
    D = np.ones(len(w))
    D[0] = 0
    return w - np.linalg.solve(
        (X.T * p * (1 - p)) @ X / len(X) + 2 * lam * D, -X.T @ (p * y) / len(X) + 2 * lam * D * w
    )


@wrong("newton_step", "The intercept is penalised in the Hessian: leave H[0, 0] alone.")
def newton_intercept_in_hessian(X, y, w, lam):
    p = 1 / (1 + np.exp(y * (X @ w)))
    D = np.ones(len(w))
    D[0] = 0
    return w - np.linalg.solve(
        (X.T * p * (1 - p)) @ X / len(X) + 2 * lam * np.eye(len(w)),
        -X.T @ (p * y) / len(X) + 2 * lam * D * w,
    )


slip(
    "newton_step",
    "The intercept is penalised in the gradient: leave g[0] alone.",
    "2 * lams * w",
    "2 * lam * w",
)
slip(
    "newton_step",
    "The penalty was added to all of H. It belongs on the diagonal only.",
    "np.diag(2 * lams)",
    "2 * lam",
)
slip("newton_step", "The penalty has had no effect.", "lams = lam *", "lams = 0 *")
slip("newton_step", "This step increases the loss. Subtract H⁻¹g.", "w - np", "w + np")
slip(
    "newton_step",
    "The penalty's second derivative is missing its factor 2.",
    "np.diag(2 * lams)",
    "np.diag(lams)",
)
slip("newton_step", "The penalty's derivative is missing its factor 2.", "2 * lams * w", "lams * w")
slip(
    "newton_step",
    "The loss's gradient has the wrong sign: a larger margin lowers the loss.",
    "g = -X.T",
    "g = X.T",
)
slip(
    "newton_step",
    "The gradient weighs each row by the probability of being right. It needs that of being wrong.",
    "np.exp(y *",
    "np.exp(-y *",
).also("np.exp(y *", "np.exp(-y *", "g = -X.T", "g = X.T")
slip(
    "newton_step",
    "`p - y` is the gradient for labels 0 and 1. Here they are -1 and +1.",
    "-X.T @ (p_wrong * y)",
    "X.T @ (1 / (1 + np.exp(-X @ w)) - y)",
)
slip("newton_step", "The gradient is missing its factor y.", "(p_wrong * y)", "p_wrong")
slip(
    "newton_step",
    "The margin is the label times the score. This uses the score alone.",
    "y * (X @ w)",
    "X @ w",
)
slip(
    "newton_step",
    "The Hessian weighs each row by p(1 - p). This uses p alone, or no weight.",
    "* (1 - p_wrong)",
    "",
).also("* p_wrong * (1 - p_wrong)", "")
slip(
    "newton_step",
    "This multiplies by H, or divides entry by entry. Solve the linear system.",
    "np.linalg.solve(H, g)",
    "H @ g",
).also("np.linalg.solve(H, g)", "g / np.diag(H)").also("np.linalg.solve(H, g)", "(1 / H) @ g")
slip("newton_step", "This is a gradient step: H has no effect.", "np.linalg.solve(H, g)", "g")
slip(
    "newton_step",
    "The unpenalised weight is the last one. The intercept is `w[0]`.",
    "np.arange(d) > 0",
    "np.arange(d) < d - 1",
)
slip("newton_step", "The penalty's gradient is missing its `w`.", "2 * lams * w", "2 * lams")
equivalent(
    "newton_step",
    "the labels are -1 and +1",
    "p_wrong * y -> p_wrong / y",
    "(label + 1) / 2 -> (label + 1) // 2",
    "y > 0 -> y >= 0",
)


@right("squared_hinge")
def hinge_by_loop(X, y, w, b, lam):
    value, grad_w, grad_b = lam * sum(w**2), 2 * lam * w, 0
    for row, label in zip(X, y, strict=True):
        if (short := 1 - label * (row @ w + b)) > 0:
            value += short**2 / len(y)
            grad_w = grad_w - 2 * short * label * row / len(y)
            grad_b -= 2 * short * label / len(y)
    return [value, grad_w, grad_b]


@right("squared_hinge")
def hinge_as_least_squares(X, y, w, b, lam):
    inside = y * (X @ w + b) < 1
    r, n = (X @ w + b - y)[inside], len(y)
    return r @ r / n + lam * w @ w, 2 * r @ X[inside] / n + 2 * lam * w, 2 * r.sum() / n


@wrong(
    "squared_hinge",
    "An example beyond the margin costs nothing: take the max with 0 before squaring.",
)
def hinge_without_max(X, y, w, b, lam):
    s = 1 - y * (X @ w + b)
    return np.mean(s**2) + lam * w @ w, 2 * lam * w - 2 * (s * y) @ X / len(y), -2 * np.mean(s * y)


@wrong("squared_hinge", "The penalty's gradient is missing from grad_w.")
def hinge_forgets_penalty(X, y, w, b, lam):
    s = np.maximum(0, 1 - y * (X @ w + b))
    return np.mean(s**2) + lam * w @ w, -2 * (s * y) @ X / len(y), -2 * np.mean(s * y)


@wrong("squared_hinge", "The chain rule brings a factor y into both derivatives.")
def hinge_forgets_labels(X, y, w, b, lam):
    s = np.maximum(0, 1 - y * (X @ w + b))
    return np.mean(s**2) + lam * w @ w, 2 * lam * w - 2 * s @ X / len(y), -2 * np.mean(s)


@wrong("squared_hinge", "The square brings a factor 2 into both derivatives.")
def hinge_forgets_two(X, y, w, b, lam):
    s = np.maximum(0, 1 - y * (X @ w + b))
    return np.mean(s**2) + lam * w @ w, 2 * lam * w - (s * y) @ X / len(y), -np.mean(s * y)


@wrong("squared_hinge", "Divide by all n examples, those that cost nothing too.")
def hinge_averages_the_active(X, y, w, b, lam):
    s = 1 - y * (X @ w + b)
    a = s > 0
    return (
        np.mean(s[a] ** 2) + lam * w @ w,
        -2 * X[a].T @ (s[a] * y[a]) / a.sum() + 2 * lam * w,
        -2 * np.mean(s[a] * y[a]),
    )


@wrong("squared_hinge", "b is part of the score: add it before you multiply by y.")
def hinge_adds_b_late(X, y, w, b, lam):
    s = np.maximum(0, 1 - y * (X @ w) + b)
    return (
        np.mean(s**2) + lam * w @ w,
        -2 * X.T @ (s * y) / len(y) + 2 * lam * w,
        -2 * np.mean(s * y),
    )


slip("squared_hinge", hinge_adds_b_late.diagnosis, "y * (X @ w + b)", "(y * (X @ w) + b)")


@wrong("squared_hinge", "The penalty is the squared length of w: no square root.")
def hinge_with_plain_norm(X, y, w, b, lam):
    s = np.maximum(0, 1 - y * (X @ w + b))
    return (
        np.mean(s**2) + lam * np.linalg.norm(w),
        -2 * X.T @ (s * y) / len(y) + 2 * lam * w,
        -2 * np.mean(s * y),
    )


slip(
    "squared_hinge",
    hinge_with_plain_norm.diagnosis,
    "lam * w @ w",
    "lam * np.linalg.norm(w)",
    "2 * lam * w",
    "lam * w / np.linalg.norm(w)",
)


slip("squared_hinge", "The value leaves out the penalty.", "+ lam * w @ w", "")
slip(
    "squared_hinge",
    "The value sums the losses. Average them.",
    "np.mean(shortfall**2)",
    "np.sum(shortfall**2)",
).also("np.mean(shortfall**2)", "np.sum(shortfall**2)", "/ len(y)", "")
slip(
    "squared_hinge",
    "The value penalises b. Only w is penalised.",
    "lam * w @ w",
    "lam * (w @ w + b * b)",
).also("lam * w @ w", "lam * (w @ w + b * b)", "slopes.sum()", "slopes.sum() + 2 * lam * b")
slip(
    "squared_hinge",
    "The value is right, but the derivatives of the loss have the wrong sign: a larger margin "
    "lowers the loss.",
    "= -2",
    "= 2",
)
slip(
    "squared_hinge",
    "The value is right, but the derivatives are sums. Divide them by n too.",
    "/ len(y)",
    "",
)
slip("squared_hinge", "The penalty's gradient is missing its factor 2.", "2 * lam * w", "lam * w")
slip(
    "squared_hinge",
    "The penalty is halved. Here it is lam times the squared length.",
    "2 * lam * w",
    "lam * w",
    "lam * w @ w",
    "lam * w @ w / 2",
).also("lam * w @ w", "lam * w @ w / 2")
slip(
    "squared_hinge",
    "grad_b includes a penalty. Only w is penalised.",
    "slopes.sum()",
    "slopes.sum() + 2 * lam * b",
)
slip("squared_hinge", "grad_b has the wrong sign.", "slopes.sum()", "-slopes.sum()")
slip("squared_hinge", "grad_b is missing its factor y.", "slopes.sum()", "(slopes * y).sum()")
slip("squared_hinge", "grad_b is missing its factor 2.", "slopes.sum()", "slopes.sum() / 2")
slip("squared_hinge", "grad_b is a sum. Divide it by n.", "slopes.sum()", "slopes.sum() * len(y)")
slip("squared_hinge", "grad_b is divided by n twice.", "slopes.sum()", "slopes.mean()")
slip(
    "squared_hinge",
    "grad_w's loss term is a sum. Divide it by n.",
    "X.T @ slopes",
    "X.T @ slopes * len(y)",
)
slip("squared_hinge", "grad_w's loss term has the wrong sign.", "X.T @ slopes", "-X.T @ slopes")
slip(
    "squared_hinge",
    "grad_w's loss term is missing its factor y.",
    "X.T @ slopes",
    "X.T @ (slopes * y)",
)
slip(
    "squared_hinge",
    "The value uses the plain hinge. Square each hinge loss.",
    "shortfall**2",
    "shortfall",
).also("shortfall**2", "shortfall", "-2 * shortfall", "-1.0 * (shortfall > 0)")
slip(
    "squared_hinge",
    "The derivatives are those of the plain hinge. The square's derivative grows with the hinge "
    "loss.",
    "-2 * shortfall",
    "-1.0 * (shortfall > 0)",
).also("-2 * shortfall", "-2 * (shortfall > 0)")
slip(
    "squared_hinge",
    "The derivatives count examples beyond the margin, whose derivative is 0.",
    "-2 * shortfall",
    "-2 * (1 - y * (X @ w + b))",
)
slip("squared_hinge", "`b` has no effect. It is part of every score.", "X @ w + b", "X @ w")
slip(
    "squared_hinge",
    "This squares the mean hinge loss. Square each, then average.",
    "np.mean(shortfall**2)",
    "np.mean(shortfall) ** 2",
)
equivalent(
    "squared_hinge",
    "the labels are -1 and +1",
    "-2 * shortfall * y -> -2 * shortfall / y",
    "2 * short * label -> 2 * short / label",
)
equivalent(
    "squared_hinge",
    "a margin of exactly 1 adds nothing",
    "(short := (1 - label * (row @ w + b))) > 0 -> (short := (1 - label * (row @ w + b))) >= 0",
    "y * (X @ w + b) < 1 -> y * (X @ w + b) <= 1",
)
slip(
    "squared_hinge",
    "Only examples on the wrong side count here. Every margin below 1 has a cost.",
    "slopes =",
    "shortfall = shortfall * (shortfall > 1)\n    slopes =",
)
slip(
    "squared_hinge",
    "The hinge loss is limited to 1 here. It has no upper limit.",
    "slopes =",
    "shortfall = shortfall.clip(0, 1)\n    slopes =",
)


@right("cheapest_threshold")
def threshold_by_midpoints(scores, y, false_alarm, miss):
    levels = np.unique(scores)
    options = [levels[0] - 1, *(levels[1:] + levels[:-1]) / 2, levels[-1] + 1]
    costs = [
        false_alarm * sum((scores > t) & (y < 0)) + miss * sum((scores <= t) & (y > 0))
        for t in options
    ]
    return options[::-1][np.argmin(costs[::-1])]


@right("cheapest_threshold")
def threshold_by_running_total(scores, y, false_alarm, miss):
    levels, place = np.unique(scores, return_inverse=True)
    changes = np.cumsum(np.bincount(place, np.where(y > 0, miss, -false_alarm)))
    return levels[changes.argmin()] if changes.min() < 0 else -np.inf


@wrong("cheapest_threshold", "The two costs are swapped. A miss is a +1 with no alarm.")
def threshold_swaps_costs(scores, y, false_alarm, miss):
    prices = np.where(y > 0, false_alarm, miss)
    return min([min(scores) - 1, *scores], key=lambda t: prices @ ((scores > t) != (y > 0)))


@wrong("cheapest_threshold", expect("below the lowest score"))
def threshold_only_at_scores(scores, y, false_alarm, miss):
    prices = np.where(y > 0, miss, false_alarm)
    return min(scores, key=lambda t: prices @ ((scores > t) != (y > 0)))


@wrong(
    "cheapest_threshold",
    "The alarm needs a score strictly above t: this finds the best t for `>=`.",
)
def threshold_inclusive(scores, y, false_alarm, miss):
    prices = np.where(y > 0, miss, false_alarm)
    return min([max(scores) + 1, *scores], key=lambda t: prices @ ((scores >= t) != (y > 0)))


slip("cheapest_threshold", threshold_inclusive.diagnosis, "scores > c", "scores >= c")


@wrong("cheapest_threshold", expect("Equal scores"))
def threshold_splits_ties(scores, y, false_alarm, miss):
    order = np.argsort(scores, kind="stable")
    changes = np.cumsum(np.where(y > 0, miss, -false_alarm)[order])
    return scores[order][changes.argmin()] if changes.min() < 0 else min(scores) - 1


@wrong("cheapest_threshold", expect("very narrow"))
def threshold_on_a_grid(scores, y, false_alarm, miss):
    ts = np.linspace(scores.min() - 1, scores.max() + 1, 1000)
    return ts[
        np.argmin(
            [
                false_alarm * np.sum((scores > t) & (y < 0))
                + miss * np.sum((scores <= t) & (y > 0))
                for t in ts
            ]
        )
    ]


@wrong(
    "cheapest_threshold",
    "The labels are -1 and +1, not 0 and 1, so this never counts a false alarm.",
)
def threshold_with_zero_labels(scores, y, false_alarm, miss):
    ts = np.append(scores, scores.min() - 1)
    return ts[
        np.argmin(
            [
                false_alarm * np.sum((scores > t) & (y == 0))
                + miss * np.sum((scores <= t) & (y > 0))
                for t in ts
            ]
        )
    ]


slip(
    "cheapest_threshold",
    threshold_with_zero_labels.diagnosis,
    "np.append(scores, scores.min() - 1)",
    "np.append(scores.min() - 1, scores)",
    "y == -1",
    "y == 0",
)


@wrong("cheapest_threshold", "A +1 whose score equals t is a miss. Here it costs nothing.")
def threshold_forgives_equality(scores, y, false_alarm, miss):
    ts = np.append(scores, scores.min() - 1)
    return ts[
        np.argmin(
            [
                false_alarm * np.sum((scores > t) & (y < 0)) + miss * np.sum((scores < t) & (y > 0))
                for t in ts
            ]
        )
    ]


slip(
    "cheapest_threshold",
    threshold_forgives_equality.diagnosis,
    "(~alarms &",
    "((scores < candidates[:, None]) &",
)


slip(
    "cheapest_threshold",
    "This counts the mistakes. Weigh each kind by its own cost.",
    "false_alarm *",
    "",
    "miss *",
    "",
)
slip(
    "cheapest_threshold",
    "This is a position in your list. Return the threshold at that position.",
    "candidates[costs.argmin()]",
    "costs.argmin()",
)
slip(
    "cheapest_threshold",
    "This is the least cost. Return the threshold that has it.",
    "candidates[costs.argmin()]",
    "costs.min()",
)
slip(
    "cheapest_threshold",
    "This threshold has the highest cost. Take the one with the lowest cost, with the alarm above "
    "t and not below.",
    "argmin",
    "argmax",
)
slip(
    "cheapest_threshold",
    "This counts a cost for every alarm. Only an alarm for the label -1 has a cost.",
    "(alarms & (y == -1))",
    "alarms",
)
slip(
    "cheapest_threshold",
    "The scores were sorted, but the labels were not moved with them.",
    "candidates =",
    "scores = np.sort(scores)\n    candidates =",
)
slip(
    "cheapest_threshold",
    "This weighs the rates of the two mistakes. Weigh their counts.",
    "false_alarm *",
    "false_alarm / np.sum(y < 0) *",
    "miss *",
    "miss / np.sum(y > 0) *",
)
equivalent(
    "cheapest_threshold",
    "it is on the same stair",
    "scores.min() - 1 -> scores.min() - 2",
    "levels[0] - 1 -> levels[0] - 2",
    "levels[-1] + 1 -> levels[-1] + 2",
    "levels[-1] + 1 -> levels[-1] + 0",
)
equivalent(
    "cheapest_threshold",
    "no score equals a midpoint",
    "scores > t -> scores >= t",
    "scores <= t -> scores < t",
)
equivalent(
    "cheapest_threshold",
    "the labels are -1 and +1",
    "y < 0 -> y <= 0",
    "y > 0 -> y >= 0",
    "y < 0 -> y < 1",
)
equivalent(
    "cheapest_threshold", "both thresholds cost the same", "changes.min() < 0 -> changes.min() <= 0"
)


@right("spline_basis")
def basis_by_rows(x, knots, degree):
    return [
        [v**p for p in range(1, degree + 1)] + [(v - k) ** degree if v > k else 0 for k in knots]
        for v in x
    ]


@right("spline_basis")
def basis_by_vandermonde(x, knots, degree):
    powers = np.vander(x, degree + 1, increasing=True)[:, 1:]
    return np.c_[powers, np.subtract.outer(x, knots).clip(0) ** degree]


@wrong(
    "spline_basis", "Take the max with 0 before you raise to the power: a square is never negative."
)
def basis_cut_late(x, knots, degree):
    x = x[:, None]
    return np.hstack([x ** np.arange(1, degree + 1), np.maximum(0, (x - knots) ** degree)])


@wrong("spline_basis", "The powers start at x, with no column of ones.")
def basis_with_ones(x, knots, degree):
    x = x[:, None]
    return np.hstack([x ** np.arange(degree + 1), np.maximum(0, x - knots) ** degree])


slip("spline_basis", basis_with_ones.diagnosis, "np.arange(1, degree + 1)", "np.arange(degree)")


@wrong("spline_basis", "Raise each knot's feature to the power `degree` too.")
def basis_with_kinks(x, knots, degree):
    x = x[:, None]
    return np.hstack([x ** np.arange(1, degree + 1), np.maximum(0, x - knots)])


@wrong(
    "spline_basis",
    "Each knot's feature should be 0 on the left, and rise to the right of its knot.",
)
def basis_mirrored(x, knots, degree):
    x = x[:, None]
    return np.hstack([x ** np.arange(1, degree + 1), np.maximum(0, knots - x) ** degree])


slip(
    "spline_basis",
    "The highest power is missing: `range` and `np.arange` do not include their end.",
    "degree + 1",
    "degree",
)
slip(
    "spline_basis",
    "The powers run from high to low. Start with x.",
    "np.arange(1, degree + 1)",
    "np.arange(degree, 0, -1)",
)
slip(
    "spline_basis",
    "The powers come first, then the knots' features.",
    "[powers, pieces]",
    "[pieces, powers]",
)
slip(
    "spline_basis",
    "The max with 0 is missing: each knot's feature must be 0 to the left of its knot.",
    "np.maximum(0, x[:, None] - knots)",
    "(x[:, None] - knots)",
)
slip(
    "spline_basis",
    "The knots' features rise on both sides. Each must be 0 to the left of its knot.",
    "np.maximum(0, x[:, None] - knots)",
    "abs(x[:, None] - knots)",
)
slip(
    "spline_basis",
    "The knots' features are always squared. Let `degree` set the power.",
    "** degree",
    "** 2",
)
slip(
    "spline_basis",
    "The knot is not subtracted inside the power, so each feature jumps at its knot.",
    "np.maximum(0, x[:, None] - knots)",
    "((x[:, None] > knots) * x[:, None])",
)
slip(
    "spline_basis",
    "Subtract the knot first, then raise to the power.",
    "np.maximum(0, x[:, None] - knots) ** degree",
    "np.maximum(0, x[:, None] ** degree - knots)",
).also("np.maximum(0, x[:, None] - knots) ** degree", "np.maximum(0, x[:, None] - knots**degree)")
slip(
    "spline_basis",
    "Only the highest power of x is there. Give every power from 1 to `degree`.",
    "np.arange(1, degree + 1)",
    "degree",
)
slip(
    "spline_basis",
    "Only x itself is there. Give every power from 1 to `degree`.",
    "np.arange(1, degree + 1)",
    "1",
)
slip(
    "spline_basis",
    "Each knot gets one feature, of the power `degree`. This gives it one of every power.",
    "[powers, pieces]",
    "[powers, *(np.maximum(0, x[:, None] - k) ** np.arange(1, degree + 1) for k in knots)]",
)
equivalent("spline_basis", "the piece is 0 at its knot", "v > k -> v >= k")
slip("spline_basis", expect("in no order"), "- knots", "- np.sort(knots)")


@right("ridge")
def ridge_with_ones(X, y, lam):
    n, d = X.shape
    A = np.column_stack([X, np.ones(n)])
    v = np.linalg.inv(A.T @ A + n * lam * np.diag([1] * d + [0])) @ A.T @ y
    return v[:-1], v[-1]


@right("ridge")
def ridge_by_extra_rows(X, y, lam):
    n, d = X.shape
    A = np.vstack([X - X.mean(axis=0), np.sqrt(n * lam) * np.eye(d)])
    w = np.linalg.lstsq(A, np.append(y, np.zeros(d)))[0]
    return [list(w), float(np.mean(y - X @ w))]


@wrong("ridge", "The loss is a mean, so the equation needs n times lam.")
def ridge_forgets_n(X, y, lam):
    C = X - X.mean(axis=0)
    w = np.linalg.solve(C.T @ C + lam * np.eye(X.shape[1]), C.T @ y)
    return w, np.mean(y - X @ w)


@wrong("ridge", "This penalises the intercept too.")
def ridge_penalises_all(X, y, lam):
    A = np.column_stack([X, np.ones(len(y))])
    v = np.linalg.solve(A.T @ A + len(y) * lam * np.eye(A.shape[1]), A.T @ y)
    return v[:-1], v[-1]


@wrong("ridge", "w is right, but b = mean(y) suits only centred X. Use the uncentred means.")
def ridge_mean_intercept(X, y, lam):
    C = X - X.mean(axis=0)
    return np.linalg.solve(C.T @ C + len(y) * lam * np.eye(X.shape[1]), C.T @ y), y.mean()


@wrong("ridge", "The penalty was added to every entry. It belongs on the diagonal only.")
def ridge_adds_everywhere(X, y, lam):
    C = X - X.mean(axis=0)
    w = np.linalg.solve(C.T @ C + len(y) * lam, C.T @ y)
    return w, np.mean(y - X @ w)


slip("ridge", ridge_adds_everywhere.diagnosis, "n * lam * np.eye(d)", "lam")


@wrong("ridge", "w is right, but b is 0. Keep the means from before you centred.")
def ridge_loses_the_means(X, y, lam):
    X = X - X.mean(0)
    y = y - y.mean()
    w = np.linalg.solve(X.T @ X + len(y) * lam * np.eye(X.shape[1]), X.T @ y)
    return w, y.mean() - X.mean(0) @ w


@wrong("ridge", "Each column has a mean of its own: use `axis=0`.")
def ridge_about_the_grand_mean(X, y, lam):
    Z = X - X.mean()
    w = np.linalg.solve(Z.T @ Z + len(y) * lam * np.eye(X.shape[1]), Z.T @ (y - y.mean()))
    return w, y.mean() - X.mean(0) @ w


slip("ridge", ridge_about_the_grand_mean.diagnosis, "X.mean(axis=0)", "X.mean() * np.ones(d)")


slip("ridge", "Centre X as well as y.", "X - X.mean(axis=0)", "X").also(
    "X - X.mean(axis=0)", "X", "y.mean() - X.mean(axis=0) @ w", "y.mean()"
)
slip(
    "ridge",
    "Neither X nor y is centred, so `w` is fitted as if there were no intercept.",
    "X - X.mean(axis=0)",
    "X",
    "(y - y.mean())",
    "y",
).also("X - X.mean(axis=0)", "X", "(y - y.mean())", "y", "y.mean() - X.mean(axis=0) @ w", "0").also(
    "X - X.mean(axis=0)", "X", "(y - y.mean())", "y", "y.mean() - X.mean(axis=0) @ w", "y.mean()"
)
slip(
    "ridge",
    "w is right, but b adds the means' prediction. It should subtract it.",
    "y.mean() - X",
    "y.mean() + X",
)
slip(
    "ridge",
    "w is right, but b is missing the mean of y. Keep that mean from before you centred.",
    "y.mean() - X",
    "-X",
)
slip(
    "ridge",
    "The penalty is twice too strong: the 2s from the two squares cancel.",
    "n * lam",
    "2 * n * lam",
)
slip(
    "ridge",
    "The penalty is half as strong as it should be: the 2s from the two squares cancel.",
    "n * lam",
    "n * lam / 2",
)
slip(
    "ridge",
    "This multiplies `lam` by the number of columns. n is the number of rows.",
    "n * lam",
    "d * lam",
)
slip(
    "ridge",
    "This divides `lam` by n. Multiply the whole equation by n, and see what then multiplies "
    "`lam`.",
    "n * lam",
    "lam / n",
)
slip("ridge", "The penalty has had no effect.", "n * lam", "0")
slip("ridge", "The penalty is subtracted. Add it.", "+ n * lam", "- n * lam")
slip(
    "ridge",
    "The columns were rescaled, which changes the penalty. Only centre them.",
    "np.eye(d)",
    "np.diag(X.var(axis=0))",
).also("X - X.mean(axis=0)", "(X - X.mean(axis=0)) / X.std(axis=0)")
slip(
    "ridge",
    "One side of the equation is a mean and the other a sum.",
    "centred.T @ (y - y.mean())",
    "n * centred.T @ (y - y.mean())",
)
slip(
    "ridge",
    "Return `w` first, then `b`.",
    "w, y.mean() - X.mean(axis=0) @ w",
    "y.mean() - X.mean(axis=0) @ w, w",
)
slip(
    "ridge",
    "X is centred with one mean for the whole table. Each column needs its own.",
    "X - X.mean(axis=0)",
    "X - X.mean()",
    "(y - y.mean()))",
    "y)",
)
equivalent(
    "ridge",
    "centred columns ignore a constant in y",
    "y - y.mean() -> y + y.mean()",
    "y.mean() -> y.sum()",
)


@right("soft_threshold")
def threshold_by_clip(z, t):
    return z - np.clip(z, -t, t)


@right("soft_threshold")
def threshold_by_cases(z, t):
    return [v - t if v > t else v + t if v < -t else 0 for v in z]


@wrong(
    "soft_threshold",
    "This is a hard threshold. The entries that are not set to 0 must also move towards 0.",
)
def threshold_hard(z, t):
    return np.where(abs(z) > t, z, 0)


@wrong("soft_threshold", "A negative entry below -t must not become 0. Add t to it.")
def threshold_one_sided(z, t):
    return np.maximum(z - t, 0)


slip("soft_threshold", threshold_one_sided.diagnosis, "np.abs(z)", "z")


@wrong("soft_threshold", "A small entry was pushed past zero. It should stop there.")
def threshold_overshoots(z, t):
    return z - t * np.sign(z)


@wrong("soft_threshold", "`np.max` finds one largest value. `np.maximum` compares entry by entry.")
def threshold_by_np_max(z, t):
    return np.sign(z) * np.max(abs(z) - t, 0)


slip("soft_threshold", "Each entry keeps its sign.", "np.sign(z) *", "")
slip("soft_threshold", "Move each entry by t, not by half of t.", "- t", "- t / 2")
slip(
    "soft_threshold",
    "Negative entries move away from 0. Moving towards 0 adds t to them.",
    "np.sign(z) * np.maximum(np.abs(z) - t, 0)",
    "np.where(abs(z) > t, z - t, 0)",
)
slip("soft_threshold", "Every entry moves away from 0. Subtract t from its size.", "- t", "+ t")
slip(
    "soft_threshold",
    "Small entries are left as they were. They should become 0.",
    "np.sign(z) * np.maximum(np.abs(z) - t, 0)",
    "np.where(abs(z) > t, z - t * np.sign(z), z)",
)
slip(
    "soft_threshold",
    "This is the part that the threshold removes. Return what is left.",
    "np.sign(z) * np.maximum(np.abs(z) - t, 0)",
    "np.clip(z, -t, t)",
)
slip(
    "soft_threshold",
    "This keeps the entries that should become 0: `np.maximum`, not `np.minimum`.",
    "maximum",
    "minimum",
)
slip(
    "soft_threshold",
    "This subtracts t from every entry. Negative ones must move up, and none may cross 0.",
    "np.sign(z) * np.maximum(np.abs(z) - t, 0)",
    "z - t",
)
slip(
    "soft_threshold",
    "A small entry reaches 0, and then moves away again. It should stay at 0.",
    "np.maximum(np.abs(z) - t, 0)",
    "abs(abs(z) - t)",
)
slip(
    "soft_threshold",
    expect("exactly equal to t"),
    "np.sign(z) * np.maximum(np.abs(z) - t, 0)",
    "np.where(abs(z) == t, z, z - np.clip(z, -t, t))",
)
equivalent("soft_threshold", "both branches give 0 there", "v > t -> v >= t", "v < -t -> v <= -t")


@right("proximal_lasso")
def proximal_with_gram(X, y, lam, eta, steps, shrink):
    G, c, w = X.T @ X / len(y), X.T @ y / len(y), np.zeros(len(X.T))
    for _ in range(steps):
        w = shrink(w + 2 * eta * (c - G @ w), lam * eta)
    return w


@right("proximal_lasso")
def proximal_in_place(X, y, lam, eta, steps, shrink):
    w = np.zeros(X.shape[1])
    while steps:
        w -= eta * np.mean(2 * (X @ w - y)[:, None] * X, axis=0)
        w[:], steps = shrink(z=w, t=eta * lam), steps - 1
    return w.tolist()


@wrong("proximal_lasso", "The second argument of `shrink` is eta * lam, not lam.")
def proximal_threshold_lam(X, y, lam, eta, steps, shrink):
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w = shrink(w - eta * 2 * X.T @ (X @ w - y) / len(y), lam)
    return w


@wrong("proximal_lasso", "The gradient of the mean squared error has a factor 2.")
def proximal_half_gradient(X, y, lam, eta, steps, shrink):
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w = shrink(w - eta * X.T @ (X @ w - y) / len(y), eta * lam)
    return w


@wrong("proximal_lasso", "Shrink after every step, not only at the end.")
def proximal_shrinks_once(X, y, lam, eta, steps, shrink):
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w = w - eta * 2 * X.T @ (X @ w - y) / len(y)
    return shrink(w, eta * lam)


@wrong("proximal_lasso", "Call the `shrink` that you are given: here it is not the soft threshold.")
def proximal_ignores_shrink(X, y, lam, eta, steps, shrink):
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w = w - eta * 2 * X.T @ (X @ w - y) / len(y)
        w = w - np.clip(w, -eta * lam, eta * lam)
    return w


slip("proximal_lasso", "The gradient is of a mean: divide by n.", "y) / n", "y)")
slip(
    "proximal_lasso",
    "Pass all of eta * lam to `shrink`, not half of it.",
    "eta * lam)",
    "eta * lam / 2)",
)
slip(
    "proximal_lasso",
    "This takes one step only. Is `return` inside the loop?",
    "range(steps)",
    "range(min(steps, 1))",
)
slip("proximal_lasso", "This stops one step early.", "range(steps)", "range(steps - 1)")
slip("proximal_lasso", "This takes one step too many.", "range(steps)", "range(steps + 1)")
slip(
    "proximal_lasso",
    "This step increases the loss. The gradient is of prediction minus target, and it is "
    "subtracted.",
    "X @ w - y",
    "y - X @ w",
)
slip(
    "proximal_lasso",
    "This shrinks first and then steps. Shrink the result of the step.",
    "shrink(w - eta * gradient, eta * lam)",
    "shrink(w, eta * lam) - eta * gradient",
).also(
    "gradient =",
    "w = shrink(w, eta * lam)\n        gradient =",
    "shrink(w - eta * gradient, eta * lam)",
    "w - eta * gradient",
)
slip(
    "proximal_lasso",
    "This shrinks the step alone. Shrink the point that it leads to.",
    "shrink(w - eta * gradient, eta * lam)",
    "w - shrink(eta * gradient, eta * lam)",
)
slip(
    "proximal_lasso",
    "This reuses the first gradient. Compute it again at each new w.",
    "(X @ w - y)",
    "-y",
)
slip(
    "proximal_lasso",
    "`shrink` has no effect. Store what it returns.",
    "shrink(w - eta * gradient, eta * lam)",
    "w - eta * gradient",
)
slip(
    "proximal_lasso",
    "The gradient includes a penalty. Leave the penalty to `shrink`.",
    "y) / n",
    "y) / n + lam * np.sign(w)",
)
slip("proximal_lasso", "Start from zeros, not ones.", "np.zeros", "np.ones")
slip("proximal_lasso", "The step is not multiplied by `eta`.", "w - eta * gradient", "w - gradient")
slip("proximal_lasso", "The second argument of `shrink` is missing `lam`.", "eta * lam)", "eta)")
slip(
    "proximal_lasso",
    "You divided by the number of columns. n is the number of rows.",
    "y) / n",
    "y) / d",
)
slip(
    "proximal_lasso",
    "The gradient is a quarter of what it should be: there is no ½ in this mean squared error.",
    "2 * X.T",
    "0.5 * X.T",
)
slip("proximal_lasso", expect("steps = 0"), "range(steps)", "range(max(steps, 1))")


@right("nonnegative_sweep")
def sweep_with_running_residual(X, y, w, lam):
    residual, new = y - X @ w, []
    for column, old in zip(X.T, w, strict=True):
        residual = residual + old * column
        product = 2 * np.mean(column * residual) - lam
        new.append(product / (2 * np.mean(column**2)) if product > 0 else 0)
        residual = residual - new[-1] * column
    return new


@right("nonnegative_sweep")
def sweep_by_newton(X, y, w, lam):
    w = w.copy()
    for j in range(len(w)):
        slope = 2 * X[:, j] @ (X @ w - y) + len(y) * lam
        w[j] = max(0, w[j] - slope / (2 * X[:, j] @ X[:, j]))
    return w


@wrong("nonnegative_sweep", "The columns are not standardised: divide by each one's mean square.")
def sweep_assumes_unit_columns(X, y, w, lam):
    w = w.copy()
    for j in range(len(w)):
        w[j] = 0
        w[j] = max(0, np.mean(X[:, j] * (y - X @ w)) - lam / 2)
    return w


@wrong("nonnegative_sweep", "Every update used the old weights. Each must see the ones before it.")
def sweep_all_at_once(X, y, w, lam):
    return np.maximum(0, w + (X.T @ (y - X @ w) / len(y) - lam / 2) / np.mean(X**2, axis=0))


@wrong(
    "nonnegative_sweep", "The square's derivative has a factor 2, so subtract lam / 2, and not lam."
)
def sweep_whole_lam(X, y, w, lam):
    w = w.copy()
    for j in range(len(w)):
        w[j] = 0
        w[j] = max(0, np.mean(X[:, j] * (y - X @ w)) - lam) / np.mean(X[:, j] ** 2)
    return w


@wrong("nonnegative_sweep", "Subtract lam / 2 before you divide by the column's mean square.")
def sweep_divides_first(X, y, w, lam):
    w = w.copy()
    for j in range(len(w)):
        w[j] = 0
        w[j] = max(0, X[:, j] @ (y - X @ w) / (X[:, j] @ X[:, j]) - lam / 2)
    return w


@wrong("nonnegative_sweep", "This lets a weight go below 0. The best allowed value is then 0.")
def sweep_of_the_plain_lasso(X, y, w, lam):
    w = w.copy()
    for j in range(len(w)):
        w[j] = 0
        z = np.mean(X[:, j] * (y - X @ w))
        w[j] = np.sign(z) * max(0, abs(z) - lam / 2) / np.mean(X[:, j] ** 2)
    return w


slip(
    "nonnegative_sweep",
    sweep_of_the_plain_lasso.diagnosis,
    "max(product - lam / 2, 0)",
    "(product - lam / 2)",
)


@wrong(
    "nonnegative_sweep", "Leave column j's own contribution out of the residual before you fit it."
)
def sweep_keeps_own_share(X, y, w, lam):
    w = w.copy()
    for j in range(len(w)):
        w[j] = max(0, np.mean(X[:, j] * (y - X @ w)) - lam / 2) / np.mean(X[:, j] ** 2)
    return w


@wrong(
    "nonnegative_sweep", "The columns are not centred: divide by the mean square, not the variance."
)
def sweep_divides_by_variance(X, y, w, lam):
    w = w.copy()
    for j in range(len(w)):
        w[j] = 0
        w[j] = max(0, (X[:, j] @ (y - X @ w) / len(y) - lam / 2) / X[:, j].var())
    return w


slip("nonnegative_sweep", "The loss is a mean: is an n missing?", "lam / 2", "lam / 2 / len(y)")
slip(
    "nonnegative_sweep",
    "Negative weights are set to 0 only after the sweep, so the later updates saw them. Do it at "
    "once.",
    "max(product - lam / 2, 0)",
    "(product - lam / 2)",
    "return w",
    "return np.maximum(w, 0)",
)
slip("nonnegative_sweep", "The penalty has had no effect.", "product - lam / 2", "product")
slip(
    "nonnegative_sweep",
    "The penalty pushes the weights up. It should make them smaller.",
    "- lam / 2",
    "+ lam / 2",
)
slip(
    "nonnegative_sweep",
    "A negative best value is turned positive. It should become 0.",
    "max(product - lam / 2, 0)",
    "abs(product - lam / 2)",
).also("max(product -", "max(abs(product) -")
slip(
    "nonnegative_sweep",
    "Your numerator is a sum over the rows, but your denominator is a mean.",
    "np.mean(column *",
    "np.sum(column *",
)
slip(
    "nonnegative_sweep",
    "Your numerator is a mean over the rows, but your denominator is a sum.",
    "np.mean(column**2)",
    "np.sum(column**2)",
)
slip(
    "nonnegative_sweep",
    "`lam` is subtracted from a sum without being scaled. The loss is a mean, and its derivative "
    "has a factor 2.",
    "lam / 2",
    "lam / len(y)",
)
slip(
    "nonnegative_sweep",
    "This starts from zeros. Start from the `w` that you are given.",
    "w.copy()",
    "0 * w",
)
slip(
    "nonnegative_sweep",
    "This sweeps from the last weight to the first. Go from 0 to d - 1.",
    "enumerate(X.T)",
    "reversed(list(enumerate(X.T)))",
)
slip(
    "nonnegative_sweep",
    "The last weight is never updated.",
    "enumerate(X.T)",
    "enumerate(X.T[:-1])",
)
slip(
    "nonnegative_sweep",
    "The first weight is never updated. There is no intercept here.",
    "enumerate(X.T)",
    "list(enumerate(X.T))[1:]",
)
slip(
    "nonnegative_sweep",
    "Only the first weight is updated. Is `return` inside the loop?",
    "enumerate(X.T)",
    "enumerate(X.T[:1])",
)
slip(
    "nonnegative_sweep",
    "A weight whose best value is negative keeps its old value. It should become 0.",
    "w[j] = 0",
    "old, w[j] = w[j], 0",
    "np.mean(column**2)",
    "np.mean(column**2) or old",
)
slip(
    "nonnegative_sweep",
    "The residual is target minus prediction. This has the opposite sign.",
    "y - X @ w",
    "X @ w - y",
)
slip(
    "nonnegative_sweep",
    "This divides by the column's length, not its square.",
    "np.mean(column**2)",
    "np.mean(column**2) ** 0.5",
)
equivalent("nonnegative_sweep", "a value of 0 gives 0 either way", "product > 0 -> product >= 0")


@right("pinball_risks")
def pinball_by_columns(y, predictions, taus):
    return [
        np.mean(np.where(y > a, tau * (y - a), (1 - tau) * (a - y)))
        for a, tau in zip(predictions.T, taus, strict=True)
    ]


@right("pinball_risks")
def pinball_by_maximum(y, predictions, taus):
    r = y.reshape(-1, 1) - predictions
    return np.maximum(taus * r, (taus - 1) * r).sum(axis=0) / len(y)


@wrong(
    "pinball_risks", "This scores the opposite quantile, 1 - tau. The residual is y - prediction."
)
def pinball_reversed(y, predictions, taus):
    r = predictions - y[:, None]
    return np.mean(r * (taus - (r < 0)), axis=0)


slip(
    "pinball_risks",
    pinball_reversed.diagnosis,
    "residuals * (taus - (residuals < 0))",
    "abs(residuals) * np.where(residuals < 0, taus, 1 - taus)",
)


@wrong("pinball_risks", "This is n times too large: did you sum instead of average?")
def pinball_summed(y, predictions, taus):
    r = y[:, None] - predictions
    return np.sum(r * (taus - (r < 0)), axis=0)


@wrong("pinball_risks", "This is one mean for each example. Average down the columns: `axis=0`.")
def pinball_across_columns(y, predictions, taus):
    r = y[:, None] - predictions
    return np.mean(r * (taus - (r < 0)), axis=1)


slip(
    "pinball_risks",
    "The indicator is reversed: it is 1 where y is below the prediction.",
    "residuals < 0",
    "residuals > 0",
)
slip(
    "pinball_risks",
    "The residual is y - prediction. This has the opposite sign, so no loss is positive.",
    "residuals *",
    "-residuals *",
)
slip(
    "pinball_risks",
    "The indicator has no effect, so errors of opposite signs cancel.",
    "(taus - (residuals < 0))",
    "taus",
)
slip(
    "pinball_risks",
    "The first factor keeps its sign. With an absolute value, a forecast that is too high gets a "
    "negative loss.",
    "residuals *",
    "abs(residuals) *",
)
slip(
    "pinball_risks",
    "This averages over the columns too. Return one mean for each: `axis=0`.",
    ", axis=0",
    "",
)
slip("pinball_risks", "This uses the first tau for every column.", "(taus -", "(taus[0] -")
slip("pinball_risks", "This uses the last tau for every column.", "(taus -", "(taus[-1] -")
slip(
    "pinball_risks",
    "This divides by the number of columns. Divide by n.",
    "np.mean(residuals * (taus - (residuals < 0)), axis=0)",
    "np.sum(residuals * (taus - (residuals < 0)), axis=0) / len(taus)",
)
slip(
    "pinball_risks",
    "This is the mean absolute error: `taus` has no effect.",
    "residuals * (taus - (residuals < 0))",
    "abs(residuals)",
)
slip(
    "pinball_risks",
    "A forecast that is too high costs nothing here. It costs 1 - tau for each unit.",
    "(taus - (residuals < 0))",
    "taus * (residuals > 0)",
)
slip(
    "pinball_risks",
    "Brackets are missing: the residual multiplies the whole of tau minus the indicator.",
    "(taus - (residuals < 0))",
    "taus - (residuals < 0)",
)
slip(
    "pinball_risks",
    "The total is not reset between columns. Start each column's sum at 0.",
    "return np.mean(",
    "return np.cumsum(np.mean(",
    "axis=0)",
    "axis=0))",
)
slip(
    "pinball_risks",
    "A column of shape (n, 1) and a vector of shape (n,) were broadcast to (n, n): every forecast "
    "was compared with every target.",
    "y[:, None] - predictions",
    "(y[:, None, None] - predictions).reshape(-1, len(taus))",
)
equivalent(
    "pinball_risks",
    "a residual of 0 costs nothing",
    "residuals < 0 -> residuals <= 0",
    "y > a -> y >= a",
)
slip(
    "pinball_risks",
    "The quantiles were sorted. Column j goes with `taus[j]`, in the order given.",
    "(taus -",
    "(np.sort(taus) -",
)
slip(
    "pinball_risks",
    "A forecast above y gets a negative loss. Check the sign in that branch.",
    "residuals * (taus - (residuals < 0))",
    "np.maximum(taus * residuals, (1 - taus) * residuals)",
)


@right("clearance")
def clearance_by_loop(X, y, w, b):
    return min(y[i] * (X[i] @ w + b) / np.sqrt(w @ w) for i in range(len(y)))


@right("clearance")
def clearance_by_side(X, y, w, b):
    distances = (X @ w + b) / np.sum(w**2) ** 0.5
    return np.where(y == 1, distances, -distances).min()


slip(
    "clearance",
    "This is the smallest functional margin. The geometric margin does not grow with the length "
    "of w.",
    " / np.linalg.norm(w)",
    "",
)
slip("clearance", "You divide by the squared length of w.", "np.linalg.norm(w)", "(w @ w)")
slip("clearance", "A row on the wrong side must count as negative.", "y * (X", "abs(X")
slip("clearance", "The intercept is not part of the length of w.", "norm(w)", "norm([*w, b])")
slip(
    "clearance",
    "This is the distance with the smallest absolute value. Keep the signs: a row far on the "
    "wrong side has the smallest margin.",
    "np.min(y * (X @ w + b))",
    "min(y * (X @ w + b), key=abs)",
)
slip(
    "clearance",
    "The labels have no effect. The label times the score says which side is the right one.",
    "y * (",
    "(",
)
slip("clearance", "This is the greatest distance. Return the least.", "np.min", "np.max")
slip(
    "clearance",
    "`b` is part of the score: add it before you multiply by y.",
    "y * (X @ w + b)",
    "y * (X @ w) + b",
).also("X @ w + b", "X @ w")


@right("smooth")
def smooth_by_rows(y, lam):
    eye, seen = np.eye(len(y)), np.isfinite(y)
    D = eye[2:] - 2 * eye[1:-1] + eye[:-2]
    return np.linalg.inv(eye[seen].T @ eye[seen] + lam * len(y) * D.T @ D)[:, seen] @ y[seen]


@right("smooth")
def smooth_by_loop(y, lam):
    A = np.diag(np.isfinite(y) / len(y))
    for i in range(len(y) - 2):
        A[i : i + 3, i : i + 3] += lam * np.outer([1, -2, 1], [1, -2, 1])
    return np.linalg.solve(A, np.where(np.isnan(y), 0, y) / len(y))


slip(
    "smooth",
    "A missing reading is treated as a reading of 0. It should have no term at all.",
    "np.diag(seen)",
    "np.eye(n)",
)
slip(
    "smooth",
    "The loss is a mean, so lam is multiplied by n, which includes the missing readings.",
    "n * lam",
    "lam",
).also("n * lam", "seen.sum() * lam")
slip(
    "smooth",
    "These are first differences. The penalty has second differences.",
    "2, axis",
    "1, axis",
)
slip("smooth", expect("spreads"), "np.nan_to_num(y)", "seen * y")
slip("smooth", expect("not a missing reading"), "~np.isnan(y)", "np.nan_to_num(y) != 0")
slip(
    "smooth",
    "The penalty's weight is squared. Rows stacked for least squares get squared, so scale them "
    "by its square root.",
    "n * lam",
    "(n * lam) ** 2",
)
slip(
    "smooth",
    "Missing readings are replaced by the mean. A missing reading must add nothing to either side "
    "of the equation.",
    "np.nan_to_num(y)",
    "np.nan_to_num(y, nan=np.nanmean(y))",
)


@right("largest_useful_lam")
def lam_by_centred_columns(X, y):
    return np.linalg.norm(y @ (X - X.mean(axis=0)), np.inf) * 2 / len(X)


@right("largest_useful_lam")
def lam_by_loop(X, y):
    return max(abs(2 * (np.mean(x * y) - x.mean() * y.mean())) for x in X.T)


slip(
    "largest_useful_lam",
    "The intercept is forgotten. With w = 0, it takes the mean out of y.",
    "(y - y.mean())",
    "y",
)
slip("largest_useful_lam", "The derivative of a square has a factor of 2.", "2 * ", "")
slip("largest_useful_lam", "A weight can also help by going negative.", "np.abs", "")
slip("largest_useful_lam", "This is n times too large: the loss is a mean.", " / len(y)", "")
slip(
    "largest_useful_lam",
    "This is the length of the whole gradient. Look at each weight separately: which is the first "
    "to become non-zero as lam falls?",
    "np.abs(X.T @ (y - y.mean())).max()",
    "np.linalg.norm(X.T @ (y - y.mean()))",
)


@right("distance_to_centre")
def centre_the_gram_matrix(G):
    centring = np.eye(len(G)) - 1 / len(G)
    return np.diag(centring @ G @ centring)


@right("distance_to_centre")
def centre_by_loop(G):
    n = len(G)
    return [G[i, i] - 2 * sum(G[i]) / n + G.sum() / n**2 for i in range(n)]


slip("distance_to_centre", "The centre's own squared length is missing.", " + G.mean()", "")
slip(
    "distance_to_centre",
    "The centre's squared length includes every pair of rows, not only the diagonal.",
    " + G.mean()",
    " + np.diag(G).mean()",
)
slip(
    "distance_to_centre", "The cross term appears twice when you multiply out a square.", "2 * ", ""
)
slip(
    "distance_to_centre",
    "These are distances. Return their squares.",
    "return ",
    "return np.sqrt(",
    "G.mean()",
    "G.mean())",
)


@right("nearest_fit")
def nearest_by_lstsq(X, y, start):
    return start + np.linalg.lstsq(X, y - X @ start)[0]


@right("nearest_fit")
def nearest_by_projection(X, y, start):
    inverse = np.linalg.pinv(X)
    return inverse @ y + (np.eye(len(start)) - inverse @ X) @ start


slip(
    "nearest_fit",
    "This is the exact fit nearest to 0. The start is not used.",
    "start + ",
    "",
    " - X @ start",
    "",
)
slip(
    "nearest_fit",
    "This no longer fits: the move should fit only the residuals of `start`.",
    " - X @ start",
    "",
)
slip("nearest_fit", "This is the move. Add it to the start.", "start + ", "")
slip(
    "nearest_fit",
    "This treats the rows as perpendicular to each other. Solve for all their moves together.",
    "np.linalg.solve(X @ X.T, y - X @ start)",
    "((y - X @ start) / np.sum(X**2, axis=1))",
)
slip("nearest_fit", expect("exactly"), "X @ X.T", "X @ X.T + 1e-3 * np.eye(len(y))")
slip(
    "nearest_fit",
    "The move goes the wrong way. It should fit y minus the predictions of `start`.",
    "y - X @ start",
    "X @ start - y",
)
equivalent("distance_to_centre", "G is symmetric", "axis=1 -> axis=0")
slip(
    "distance_to_centre",
    "Only one side of G is centred. Multiply out the square: the centre appears in both factors.",
    "np.diag(G) - 2 * G.mean(axis=1) + G.mean()",
    "np.diag(G) - G.mean(axis=1)",
)
slip(
    "distance_to_centre",
    "The centre's squared length is subtracted. Multiply out the square, and check its sign.",
    "+ G.mean()",
    "- G.mean()",
)
slip(
    "distance_to_centre",
    "The sum of all of G is divided by n only once. Both factors of that term are means.",
    "+ G.mean()",
    "+ G.sum() / len(G)",
)
slip(
    "distance_to_centre",
    "This treats the rows of G as the points. G holds only their dot products.",
    "np.diag(G) - 2 * G.mean(axis=1) + G.mean()",
    "np.sum((G - G.mean(axis=0)) ** 2, axis=1)",
)
