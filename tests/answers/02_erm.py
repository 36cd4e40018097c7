"""Made-up answers to assignment 02."""

import numpy as np

from mlcourse_lib.grading.standard.answers import equivalent, right, slip, wrong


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


@wrong("log_loss", "overflow")
def log_loss_unrepaired(scores, y):
    p = 1 / (1 + np.exp(-scores))
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


@wrong("log_loss", "Clipping")
def log_loss_clipped(scores, y):
    p = np.clip(1 / (1 + np.exp(-scores)), 1e-15, 1 - 1e-15)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


@wrong("log_loss", "labels are 0 and 1")
def log_loss_with_zero_labels(scores, y):
    return np.logaddexp(0, -y * scores).mean()


@wrong("log_loss", "sum instead of average")
def log_loss_summed(scores, y):
    return np.logaddexp(0, (1 - 2 * y) * scores).sum()


@wrong("log_loss", "rewards wrong answers")
def log_loss_flipped(scores, y):
    return np.logaddexp(0, (2 * y - 1) * scores).mean()


slip("log_loss", "This is the log-likelihood.", "return np.mean", "return -np.mean")
slip("log_loss", "The labels have no", "(2 * y - 1) * scores", "scores")
slip("log_loss", "This keeps only log(1", "-margins", "-abs(margins)")
slip("log_loss", "This is max(0, -m),", "np.logaddexp", "np.maximum")
slip("log_loss", "`np.logaddexp(a, b)` is log(exp(a)", "logaddexp(0", "logaddexp(1")
slip(
    "log_loss",
    "The logarithm is the",
    "np.mean(np.logaddexp(0, -margins))",
    "np.mean(np.logaddexp(0, -margins)) / np.log(2)",
)
slip(
    "log_loss",
    "The logarithm is the",
    "np.mean(np.logaddexp(0, -margins))",
    "np.mean(np.logaddexp(0, -margins)) / np.log(10)",
)
slip(
    "log_loss",
    "The examples of label",
    "np.logaddexp(0, -margins)",
    "y * np.logaddexp(0, -margins)",
)
slip(
    "log_loss",
    "Clipping",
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
    "This adds max(s, 0)",
    "np.mean(np.logaddexp(0, -margins))",
    "np.mean(np.maximum(scores, 0) - scores * y + np.logaddexp(0, -scores))",
)
slip("log_loss", "clip nothing", "-margins", "-margins.clip(-1e4, 1e4)")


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


@wrong("newton_step", "This penalises the intercept,")
def newton_penalises_all(X, y, w, lam):
    q = 1 / (1 + np.exp(y * (X @ w)))
    H = (X.T * q * (1 - q)) @ X / len(y) + 2 * lam * np.eye(len(w))
    return w - np.linalg.solve(H, -X.T @ (q * y) / len(y) + 2 * lam * w)


@wrong("newton_step", "Both derivatives of the")
def newton_half_penalty(X, y, w, lam):
    q, P = 1 / (1 + np.exp(y * (X @ w))), lam * np.diag(np.arange(len(w)) > 0)
    return w - np.linalg.solve((X.T * q * (1 - q)) @ X / len(y) + P, P @ w - X.T @ (q * y) / len(y))


@wrong("newton_step", "not in the Hessian")
def newton_plain_hessian(X, y, w, lam):
    q, P = 1 / (1 + np.exp(y * (X @ w))), 2 * lam * np.diag(np.arange(len(w)) > 0)
    return w - np.linalg.solve((X.T * q * (1 - q)) @ X / len(y), P @ w - X.T @ (q * y) / len(y))


@wrong("newton_step", "not in the gradient")
def newton_plain_gradient(X, y, w, lam):
    q, P = 1 / (1 + np.exp(y * (X @ w))), 2 * lam * np.diag(np.arange(len(w)) > 0)
    return w + np.linalg.solve((X.T * q * (1 - q)) @ X / len(y) + P, X.T @ (q * y) / len(y))


@wrong("newton_step", "only the step")
def newton_step_alone(X, y, w, lam):
    q, P = 1 / (1 + np.exp(y * (X @ w))), 2 * lam * np.diag(np.arange(len(w)) > 0)
    return np.linalg.solve((X.T * q * (1 - q)) @ X / len(y) + P, X.T @ (q * y) / len(y) - P @ w)


@wrong("newton_step", "divide both by n")
def newton_summed(X, y, w, lam):
    q, P = 1 / (1 + np.exp(y * (X @ w))), 2 * lam * np.diag(np.arange(len(w)) > 0)
    return w - np.linalg.solve((X.T * q * (1 - q)) @ X + P, P @ w - X.T @ (q * y))


@wrong("newton_step", "whole columns")
def newton_adds_a_row(X, y, w, lam):
    p = 1 / (1 + np.exp(y * (X @ w)))
    D = np.ones(len(w))
    D[0] = 0
    return w - np.linalg.solve(
        (X.T * p * (1 - p)) @ X / len(X) + 2 * lam * D, -X.T @ (p * y) / len(X) + 2 * lam * D * w
    )


@wrong("newton_step", "H[0, 0]")
def newton_intercept_in_hessian(X, y, w, lam):
    p = 1 / (1 + np.exp(y * (X @ w)))
    D = np.ones(len(w))
    D[0] = 0
    return w - np.linalg.solve(
        (X.T * p * (1 - p)) @ X / len(X) + 2 * lam * np.eye(len(w)),
        -X.T @ (p * y) / len(X) + 2 * lam * D * w,
    )


slip("newton_step", "The intercept is penalised in the gradient:", "2 * lams * w", "2 * lam * w")
slip("newton_step", "The penalty was added to all", "np.diag(2 * lams)", "2 * lam")
slip("newton_step", "The penalty has had", "lams = lam *", "lams = 0 *")
slip("newton_step", "This steps uphill. Subtract", "w - np", "w + np")
slip("newton_step", "This is only the", "w - np", "np")
slip("newton_step", "The loss is a", "y) / n", "y)")
slip("newton_step", "The loss is a", "@ X / n", "@ X")
slip("newton_step", "The penalty's second derivative", "np.diag(2 * lams)", "np.diag(lams)")
slip("newton_step", "The penalty's slope has", "2 * lams * w", "lams * w")
slip("newton_step", "The loss's gradient has", "g = -X.T", "g = X.T")
slip("newton_step", "The gradient weighs each", "np.exp(y *", "np.exp(-y *")
slip("newton_step", "The gradient weighs each", "np.exp(y *", "np.exp(-y *", "g = -X.T", "g = X.T")
slip("newton_step", "`p - y` is", "-X.T @ (p_wrong * y)", "X.T @ (1 / (1 + np.exp(-X @ w)) - y)")
slip("newton_step", "The gradient has lost", "(p_wrong * y)", "p_wrong")
slip("newton_step", "The margin is the", "y * (X @ w)", "X @ w")
slip("newton_step", "The Hessian weighs each", "* (1 - p_wrong)", "")
slip("newton_step", "The Hessian weighs each", "* p_wrong * (1 - p_wrong)", "")
slip("newton_step", "This multiplies by H,", "np.linalg.solve(H, g)", "H @ g")
slip("newton_step", "This multiplies by H,", "np.linalg.solve(H, g)", "g / np.diag(H)")
slip("newton_step", "This multiplies by H,", "np.linalg.solve(H, g)", "(1 / H) @ g")
slip("newton_step", "This is a gradient", "np.linalg.solve(H, g)", "g")
slip("newton_step", "The unpenalised weight is", "np.arange(d) > 0", "np.arange(d) < d - 1")
slip("newton_step", "The penalty's gradient is", "2 * lams * w", "2 * lams")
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


@wrong("squared_hinge", "An example beyond the")
def hinge_without_max(X, y, w, b, lam):
    s = 1 - y * (X @ w + b)
    return np.mean(s**2) + lam * w @ w, 2 * lam * w - 2 * (s * y) @ X / len(y), -2 * np.mean(s * y)


@wrong("squared_hinge", "The penalty's gradient is")
def hinge_forgets_penalty(X, y, w, b, lam):
    s = np.maximum(0, 1 - y * (X @ w + b))
    return np.mean(s**2) + lam * w @ w, -2 * (s * y) @ X / len(y), -2 * np.mean(s * y)


@wrong("squared_hinge", "The chain rule brings")
def hinge_forgets_labels(X, y, w, b, lam):
    s = np.maximum(0, 1 - y * (X @ w + b))
    return np.mean(s**2) + lam * w @ w, 2 * lam * w - 2 * s @ X / len(y), -2 * np.mean(s)


@wrong("squared_hinge", "The square brings a")
def hinge_forgets_two(X, y, w, b, lam):
    s = np.maximum(0, 1 - y * (X @ w + b))
    return np.mean(s**2) + lam * w @ w, 2 * lam * w - (s * y) @ X / len(y), -np.mean(s * y)


@wrong("squared_hinge", "all n examples")
def hinge_averages_the_active(X, y, w, b, lam):
    s = 1 - y * (X @ w + b)
    a = s > 0
    return (
        np.mean(s[a] ** 2) + lam * w @ w,
        -2 * X[a].T @ (s[a] * y[a]) / a.sum() + 2 * lam * w,
        -2 * np.mean(s[a] * y[a]),
    )


@wrong("squared_hinge", "part of the score")
def hinge_adds_b_late(X, y, w, b, lam):
    s = np.maximum(0, 1 - y * (X @ w) + b)
    return (
        np.mean(s**2) + lam * w @ w,
        -2 * X.T @ (s * y) / len(y) + 2 * lam * w,
        -2 * np.mean(s * y),
    )


@wrong("squared_hinge", "no square root")
def hinge_with_plain_norm(X, y, w, b, lam):
    s = np.maximum(0, 1 - y * (X @ w + b))
    return (
        np.mean(s**2) + lam * np.linalg.norm(w),
        -2 * X.T @ (s * y) / len(y) + 2 * lam * w,
        -2 * np.mean(s * y),
    )


slip("squared_hinge", "The value leaves out", "+ lam * w @ w", "")
slip("squared_hinge", "The value sums the", "np.mean(shortfall**2)", "np.sum(shortfall**2)")
slip(
    "squared_hinge",
    "The value sums the",
    "np.mean(shortfall**2)",
    "np.sum(shortfall**2)",
    "/ len(y)",
    "",
)
slip("squared_hinge", "The value penalises b.", "lam * w @ w", "lam * (w @ w + b * b)")
slip(
    "squared_hinge",
    "The value penalises b.",
    "lam * w @ w",
    "lam * (w @ w + b * b)",
    "slopes.sum()",
    "slopes.sum() + 2 * lam * b",
)
slip(
    "squared_hinge",
    "The penalty is the",
    "lam * w @ w",
    "lam * np.linalg.norm(w)",
    "2 * lam * w",
    "lam * w / np.linalg.norm(w)",
)
slip("squared_hinge", "b is part of", "y * (X @ w + b)", "(y * (X @ w) + b)")
slip("squared_hinge", "The value is right, but the derivatives of", "= -2", "= 2")
slip("squared_hinge", "The value is right, but the derivatives are", "/ len(y)", "")
slip("squared_hinge", "The penalty's gradient has", "2 * lam * w", "lam * w")
slip(
    "squared_hinge",
    "The penalty is halved.",
    "2 * lam * w",
    "lam * w",
    "lam * w @ w",
    "lam * w @ w / 2",
)
slip("squared_hinge", "The penalty is halved.", "lam * w @ w", "lam * w @ w / 2")
slip("squared_hinge", "grad_b includes a penalty.", "slopes.sum()", "slopes.sum() + 2 * lam * b")
slip("squared_hinge", "grad_b has the wrong", "slopes.sum()", "-slopes.sum()")
slip("squared_hinge", "grad_b has lost its factor y.", "slopes.sum()", "(slopes * y).sum()")
slip("squared_hinge", "grad_b has lost its factor 2.", "slopes.sum()", "slopes.sum() / 2")
slip("squared_hinge", "grad_b is a sum.", "slopes.sum()", "slopes.sum() * len(y)")
slip("squared_hinge", "grad_b is divided by", "slopes.sum()", "slopes.mean()")
slip("squared_hinge", "grad_w's loss term is", "X.T @ slopes", "X.T @ slopes * len(y)")
slip("squared_hinge", "grad_w's loss term has the", "X.T @ slopes", "-X.T @ slopes")
slip("squared_hinge", "grad_w's loss term has lost", "X.T @ slopes", "X.T @ (slopes * y)")
slip("squared_hinge", "The value uses the", "shortfall**2", "shortfall")
slip(
    "squared_hinge",
    "The value uses the",
    "shortfall**2",
    "shortfall",
    "-2 * shortfall",
    "-1.0 * (shortfall > 0)",
)
slip("squared_hinge", "The derivatives are those", "-2 * shortfall", "-1.0 * (shortfall > 0)")
slip("squared_hinge", "The derivatives are those", "-2 * shortfall", "-2 * (shortfall > 0)")
slip(
    "squared_hinge",
    "The derivatives count examples",
    "-2 * shortfall",
    "-2 * (1 - y * (X @ w + b))",
)
slip("squared_hinge", "`b` has no effect.", "X @ w + b", "X @ w")
slip("squared_hinge", "This squares the mean", "np.mean(shortfall**2)", "np.mean(shortfall) ** 2")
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
    "Only examples on the",
    "slopes =",
    "shortfall = shortfall * (shortfall > 1)\n    slopes =",
)
slip(
    "squared_hinge",
    "The shortfall is capped",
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


@wrong("cheapest_threshold", "swapped")
def threshold_swaps_costs(scores, y, false_alarm, miss):
    prices = np.where(y > 0, false_alarm, miss)
    return min([min(scores) - 1, *scores], key=lambda t: prices @ ((scores > t) != (y > 0)))


@wrong("cheapest_threshold", "below the lowest score")
def threshold_only_at_scores(scores, y, false_alarm, miss):
    prices = np.where(y > 0, miss, false_alarm)
    return min(scores, key=lambda t: prices @ ((scores > t) != (y > 0)))


@wrong("cheapest_threshold", "strictly above")
def threshold_inclusive(scores, y, false_alarm, miss):
    prices = np.where(y > 0, miss, false_alarm)
    return min([max(scores) + 1, *scores], key=lambda t: prices @ ((scores >= t) != (y > 0)))


@wrong("cheapest_threshold", "Equal scores")
def threshold_splits_ties(scores, y, false_alarm, miss):
    order = np.argsort(scores, kind="stable")
    changes = np.cumsum(np.where(y > 0, miss, -false_alarm)[order])
    return scores[order][changes.argmin()] if changes.min() < 0 else min(scores) - 1


@wrong("cheapest_threshold", "very narrow")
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


@wrong("cheapest_threshold", "not 0")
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


@wrong("cheapest_threshold", "equals t is a miss")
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


slip("cheapest_threshold", "This counts the mistakes.", "false_alarm *", "", "miss *", "")
slip("cheapest_threshold", "The alarm needs a", "scores > c", "scores >= c")
slip("cheapest_threshold", "This is a position", "candidates[costs.argmin()]", "costs.argmin()")
slip("cheapest_threshold", "This is the least", "candidates[costs.argmin()]", "costs.min()")
slip("cheapest_threshold", "This is the dearest", "argmin", "argmax")
slip("cheapest_threshold", "A +1 whose score", "(~alarms &", "((scores < candidates[:, None]) &")
slip("cheapest_threshold", "This charges for every", "(alarms & (y == -1))", "alarms")
slip(
    "cheapest_threshold",
    "The scores were sorted,",
    "candidates =",
    "scores = np.sort(scores)\n    candidates =",
)
slip(
    "cheapest_threshold",
    "This weighs the rates",
    "false_alarm *",
    "false_alarm / np.sum(y < 0) *",
    "miss *",
    "miss / np.sum(y > 0) *",
)
slip(
    "cheapest_threshold",
    "never counts a false alarm",
    "np.append(scores, scores.min() - 1)",
    "np.append(scores.min() - 1, scores)",
    "y == -1",
    "y == 0",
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


@wrong("spline_basis", "before you raise")
def basis_cut_late(x, knots, degree):
    x = x[:, None]
    return np.hstack([x ** np.arange(1, degree + 1), np.maximum(0, (x - knots) ** degree)])


@wrong("spline_basis", "column of ones")
def basis_with_ones(x, knots, degree):
    x = x[:, None]
    return np.hstack([x ** np.arange(degree + 1), np.maximum(0, x - knots) ** degree])


@wrong("spline_basis", "power `degree` too")
def basis_with_kinks(x, knots, degree):
    x = x[:, None]
    return np.hstack([x ** np.arange(1, degree + 1), np.maximum(0, x - knots)])


@wrong("spline_basis", "right of its knot")
def basis_mirrored(x, knots, degree):
    x = x[:, None]
    return np.hstack([x ** np.arange(1, degree + 1), np.maximum(0, knots - x) ** degree])


slip("spline_basis", "The powers start at", "np.arange(1, degree + 1)", "np.arange(degree)")
slip("spline_basis", "The highest power is", "degree + 1", "degree")
slip("spline_basis", "The powers run from", "np.arange(1, degree + 1)", "np.arange(degree, 0, -1)")
slip("spline_basis", "The powers come first,", "[powers, pieces]", "[pieces, powers]")
slip(
    "spline_basis",
    "The pieces are not",
    "np.maximum(0, x[:, None] - knots)",
    "(x[:, None] - knots)",
)
slip(
    "spline_basis",
    "The pieces rise on",
    "np.maximum(0, x[:, None] - knots)",
    "abs(x[:, None] - knots)",
)
slip("spline_basis", "The pieces are always", "** degree", "** 2")
slip(
    "spline_basis",
    "The knot is not",
    "np.maximum(0, x[:, None] - knots)",
    "((x[:, None] > knots) * x[:, None])",
)
slip(
    "spline_basis",
    "Subtract the knot first,",
    "np.maximum(0, x[:, None] - knots) ** degree",
    "np.maximum(0, x[:, None] ** degree - knots)",
)
slip(
    "spline_basis",
    "Subtract the knot first,",
    "np.maximum(0, x[:, None] - knots) ** degree",
    "np.maximum(0, x[:, None] - knots**degree)",
)
slip("spline_basis", "Only the highest power", "np.arange(1, degree + 1)", "degree")
slip("spline_basis", "Only x itself is", "np.arange(1, degree + 1)", "1")
slip(
    "spline_basis",
    "Each knot gets one",
    "[powers, pieces]",
    "[powers, *(np.maximum(0, x[:, None] - k) ** np.arange(1, degree + 1) for k in knots)]",
)
equivalent("spline_basis", "the piece is 0 at its knot", "v > k -> v >= k")
slip("spline_basis", "in no order", "- knots", "- np.sort(knots)")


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


@wrong("ridge", "n times lam")
def ridge_forgets_n(X, y, lam):
    C = X - X.mean(axis=0)
    w = np.linalg.solve(C.T @ C + lam * np.eye(X.shape[1]), C.T @ y)
    return w, np.mean(y - X @ w)


@wrong("ridge", "penalises the intercept")
def ridge_penalises_all(X, y, lam):
    A = np.column_stack([X, np.ones(len(y))])
    v = np.linalg.solve(A.T @ A + len(y) * lam * np.eye(A.shape[1]), A.T @ y)
    return v[:-1], v[-1]


@wrong("ridge", "uncentred")
def ridge_mean_intercept(X, y, lam):
    C = X - X.mean(axis=0)
    return np.linalg.solve(C.T @ C + len(y) * lam * np.eye(X.shape[1]), C.T @ y), y.mean()


@wrong("ridge", "diagonal")
def ridge_adds_everywhere(X, y, lam):
    C = X - X.mean(axis=0)
    w = np.linalg.solve(C.T @ C + len(y) * lam, C.T @ y)
    return w, np.mean(y - X @ w)


@wrong("ridge", "b is 0")
def ridge_loses_the_means(X, y, lam):
    X = X - X.mean(0)
    y = y - y.mean()
    w = np.linalg.solve(X.T @ X + len(y) * lam * np.eye(X.shape[1]), X.T @ y)
    return w, y.mean() - X.mean(0) @ w


@wrong("ridge", "axis=0")
def ridge_about_the_grand_mean(X, y, lam):
    Z = X - X.mean()
    w = np.linalg.solve(Z.T @ Z + len(y) * lam * np.eye(X.shape[1]), Z.T @ (y - y.mean()))
    return w, y.mean() - X.mean(0) @ w


slip("ridge", "Centre X as well", "X - X.mean(axis=0)", "X")
slip(
    "ridge",
    "Centre X as well",
    "X - X.mean(axis=0)",
    "X",
    "y.mean() - X.mean(axis=0) @ w",
    "y.mean()",
)
slip("ridge", "Neither X nor y", "X - X.mean(axis=0)", "X", "(y - y.mean())", "y")
slip(
    "ridge",
    "Neither X nor y",
    "X - X.mean(axis=0)",
    "X",
    "(y - y.mean())",
    "y",
    "y.mean() - X.mean(axis=0) @ w",
    "0",
)
slip(
    "ridge",
    "Neither X nor y",
    "X - X.mean(axis=0)",
    "X",
    "(y - y.mean())",
    "y",
    "y.mean() - X.mean(axis=0) @ w",
    "y.mean()",
)
slip("ridge", "Each column has a", "X.mean(axis=0)", "X.mean() * np.ones(d)")
slip("ridge", "The penalty was added", "n * lam * np.eye(d)", "lam")
slip("ridge", "w is right, but b adds", "y.mean() - X", "y.mean() + X")
slip("ridge", "w is right, but b has", "y.mean() - X", "-X")
slip("ridge", "The penalty is twice", "n * lam", "2 * n * lam")
slip("ridge", "The penalty is half", "n * lam", "n * lam / 2")
slip("ridge", "This multiplies `lam` by", "n * lam", "d * lam")
slip("ridge", "This divides `lam` by", "n * lam", "lam / n")
slip("ridge", "The penalty has had", "n * lam", "0")
slip("ridge", "The penalty is subtracted.", "+ n * lam", "- n * lam")
slip("ridge", "The columns were rescaled,", "np.eye(d)", "np.diag(X.var(axis=0))")
slip(
    "ridge",
    "The columns were rescaled,",
    "X - X.mean(axis=0)",
    "(X - X.mean(axis=0)) / X.std(axis=0)",
)
slip("ridge", "One side of the", "centred.T @ (y - y.mean())", "n * centred.T @ (y - y.mean())")
slip(
    "ridge",
    "Return `w` first, then",
    "w, y.mean() - X.mean(axis=0) @ w",
    "y.mean() - X.mean(axis=0) @ w, w",
)
slip(
    "ridge",
    "one mean for the whole table",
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


@wrong("soft_threshold", "hard threshold")
def threshold_hard(z, t):
    return np.where(abs(z) > t, z, 0)


@wrong("soft_threshold", "Negative entries survive too,")
def threshold_one_sided(z, t):
    return np.maximum(z - t, 0)


@wrong("soft_threshold", "past zero")
def threshold_overshoots(z, t):
    return z - t * np.sign(z)


@wrong("soft_threshold", "`np.max` finds one largest")
def threshold_by_np_max(z, t):
    return np.sign(z) * np.max(abs(z) - t, 0)


slip("soft_threshold", "Each entry keeps its", "np.sign(z) *", "")
slip("soft_threshold", "Move by the whole", "- t", "- t / 2")
slip("soft_threshold", "Negative entries survive too,", "np.abs(z)", "z")
slip(
    "soft_threshold",
    "Negative entries move away",
    "np.sign(z) * np.maximum(np.abs(z) - t, 0)",
    "np.where(abs(z) > t, z - t, 0)",
)
slip("soft_threshold", "Every entry moves away", "- t", "+ t")
slip(
    "soft_threshold",
    "Small entries are left",
    "np.sign(z) * np.maximum(np.abs(z) - t, 0)",
    "np.where(abs(z) > t, z - t * np.sign(z), z)",
)
slip(
    "soft_threshold",
    "This is the part",
    "np.sign(z) * np.maximum(np.abs(z) - t, 0)",
    "np.clip(z, -t, t)",
)
slip("soft_threshold", "This keeps the entries", "maximum", "minimum")
slip(
    "soft_threshold", "This subtracts t from", "np.sign(z) * np.maximum(np.abs(z) - t, 0)", "z - t"
)
slip("soft_threshold", "A small entry bounces", "np.maximum(np.abs(z) - t, 0)", "abs(abs(z) - t)")
slip(
    "soft_threshold",
    "exactly equal to t",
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


@wrong("proximal_lasso", "The second argument of `shrink` is")
def proximal_threshold_lam(X, y, lam, eta, steps, shrink):
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w = shrink(w - eta * 2 * X.T @ (X @ w - y) / len(y), lam)
    return w


@wrong("proximal_lasso", "factor 2")
def proximal_half_gradient(X, y, lam, eta, steps, shrink):
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w = shrink(w - eta * X.T @ (X @ w - y) / len(y), eta * lam)
    return w


@wrong("proximal_lasso", "after every step")
def proximal_shrinks_once(X, y, lam, eta, steps, shrink):
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w = w - eta * 2 * X.T @ (X @ w - y) / len(y)
    return shrink(w, eta * lam)


@wrong("proximal_lasso", "that you are given")
def proximal_ignores_shrink(X, y, lam, eta, steps, shrink):
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w = w - eta * 2 * X.T @ (X @ w - y) / len(y)
        w = w - np.clip(w, -eta * lam, eta * lam)
    return w


slip("proximal_lasso", "The gradient is of a", "y) / n", "y)")
slip("proximal_lasso", "Pass all of eta", "eta * lam)", "eta * lam / 2)")
slip("proximal_lasso", "This takes one step only.", "range(steps)", "range(min(steps, 1))")
slip("proximal_lasso", "This stops one step", "range(steps)", "range(steps - 1)")
slip("proximal_lasso", "This takes one step too", "range(steps)", "range(steps + 1)")
slip("proximal_lasso", "This steps uphill. The", "X @ w - y", "y - X @ w")
slip(
    "proximal_lasso",
    "This shrinks first and",
    "shrink(w - eta * gradient, eta * lam)",
    "shrink(w, eta * lam) - eta * gradient",
)
slip(
    "proximal_lasso",
    "This shrinks first and",
    "gradient =",
    "w = shrink(w, eta * lam)\n        gradient =",
    "shrink(w - eta * gradient, eta * lam)",
    "w - eta * gradient",
)
slip(
    "proximal_lasso",
    "This shrinks the step",
    "shrink(w - eta * gradient, eta * lam)",
    "w - shrink(eta * gradient, eta * lam)",
)
slip("proximal_lasso", "This reuses the first", "(X @ w - y)", "-y")
slip(
    "proximal_lasso",
    "`shrink` has no effect.",
    "shrink(w - eta * gradient, eta * lam)",
    "w - eta * gradient",
)
slip("proximal_lasso", "The gradient includes a", "y) / n", "y) / n + lam * np.sign(w)")
slip("proximal_lasso", "Start from zeros, not", "np.zeros", "np.ones")
slip("proximal_lasso", "The step is not", "w - eta * gradient", "w - gradient")
slip("proximal_lasso", "The second argument of `shrink` has", "eta * lam)", "eta)")
slip("proximal_lasso", "You divided by the", "y) / n", "y) / d")
slip("proximal_lasso", "The gradient is a", "2 * X.T", "0.5 * X.T")
slip("proximal_lasso", "steps = 0", "range(steps)", "range(max(steps, 1))")


@right("nonnegative_sweep")
def sweep_with_running_residual(X, y, w, lam):
    residual, new = y - X @ w, []
    for column, old in zip(X.T, w, strict=True):
        residual = residual + old * column
        pull = 2 * np.mean(column * residual) - lam
        new.append(pull / (2 * np.mean(column**2)) if pull > 0 else 0)
        residual = residual - new[-1] * column
    return new


@right("nonnegative_sweep")
def sweep_by_newton(X, y, w, lam):
    w = w.copy()
    for j in range(len(w)):
        slope = 2 * X[:, j] @ (X @ w - y) + len(y) * lam
        w[j] = max(0, w[j] - slope / (2 * X[:, j] @ X[:, j]))
    return w


@wrong("nonnegative_sweep", "not standardised")
def sweep_assumes_unit_columns(X, y, w, lam):
    w = w.copy()
    for j in range(len(w)):
        w[j] = 0
        w[j] = max(0, np.mean(X[:, j] * (y - X @ w)) - lam / 2)
    return w


@wrong("nonnegative_sweep", "old weights")
def sweep_all_at_once(X, y, w, lam):
    return np.maximum(0, w + (X.T @ (y - X @ w) / len(y) - lam / 2) / np.mean(X**2, axis=0))


@wrong("nonnegative_sweep", "reduced by lam / 2")
def sweep_whole_lam(X, y, w, lam):
    w = w.copy()
    for j in range(len(w)):
        w[j] = 0
        w[j] = max(0, np.mean(X[:, j] * (y - X @ w)) - lam) / np.mean(X[:, j] ** 2)
    return w


@wrong("nonnegative_sweep", "before you divide")
def sweep_divides_first(X, y, w, lam):
    w = w.copy()
    for j in range(len(w)):
        w[j] = 0
        w[j] = max(0, X[:, j] @ (y - X @ w) / (X[:, j] @ X[:, j]) - lam / 2)
    return w


@wrong("nonnegative_sweep", "go below 0")
def sweep_of_the_plain_lasso(X, y, w, lam):
    w = w.copy()
    for j in range(len(w)):
        w[j] = 0
        z = np.mean(X[:, j] * (y - X @ w))
        w[j] = np.sign(z) * max(0, abs(z) - lam / 2) / np.mean(X[:, j] ** 2)
    return w


@wrong("nonnegative_sweep", "own share")
def sweep_keeps_own_share(X, y, w, lam):
    w = w.copy()
    for j in range(len(w)):
        w[j] = max(0, np.mean(X[:, j] * (y - X @ w)) - lam / 2) / np.mean(X[:, j] ** 2)
    return w


@wrong("nonnegative_sweep", "not the variance")
def sweep_divides_by_variance(X, y, w, lam):
    w = w.copy()
    for j in range(len(w)):
        w[j] = 0
        w[j] = max(0, (X[:, j] @ (y - X @ w) / len(y) - lam / 2) / X[:, j].var())
    return w


slip("nonnegative_sweep", "The loss is a mean:", "lam / 2", "lam / 2 / len(y)")
slip("nonnegative_sweep", "This lets a weight", "max(pull - lam / 2, 0)", "(pull - lam / 2)")
slip(
    "nonnegative_sweep",
    "Negative weights are set",
    "max(pull - lam / 2, 0)",
    "(pull - lam / 2)",
    "return w",
    "return np.maximum(w, 0)",
)
slip("nonnegative_sweep", "The penalty has had", "pull - lam / 2", "pull")
slip("nonnegative_sweep", "The penalty pushes the", "- lam / 2", "+ lam / 2")
slip("nonnegative_sweep", "A negative best value", "max(pull - lam / 2, 0)", "abs(pull - lam / 2)")
slip("nonnegative_sweep", "A negative best value", "max(pull -", "max(abs(pull) -")
slip("nonnegative_sweep", "The pull is a sum", "np.mean(column *", "np.sum(column *")
slip("nonnegative_sweep", "The pull is a mean", "np.mean(column**2)", "np.sum(column**2)")
slip("nonnegative_sweep", "`lam` stands beside a", "lam / 2", "lam / len(y)")
slip("nonnegative_sweep", "This starts from zeros.", "w.copy()", "0 * w")
slip(
    "nonnegative_sweep", "This sweeps from the", "enumerate(X.T)", "reversed(list(enumerate(X.T)))"
)
slip("nonnegative_sweep", "The last weight is", "enumerate(X.T)", "enumerate(X.T[:-1])")
slip("nonnegative_sweep", "The first weight is", "enumerate(X.T)", "list(enumerate(X.T))[1:]")
slip("nonnegative_sweep", "Only the first weight", "enumerate(X.T)", "enumerate(X.T[:1])")
slip(
    "nonnegative_sweep",
    "A weight that would",
    "w[j] = 0",
    "old, w[j] = w[j], 0",
    "np.mean(column**2)",
    "np.mean(column**2) or old",
)
slip("nonnegative_sweep", "The residual is target", "y - X @ w", "X @ w - y")
slip("nonnegative_sweep", "This divides by the", "np.mean(column**2)", "np.mean(column**2) ** 0.5")
equivalent("nonnegative_sweep", "a pull of 0 gives 0 either way", "pull > 0 -> pull >= 0")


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


@wrong("pinball_risks", "opposite quantile")
def pinball_reversed(y, predictions, taus):
    r = predictions - y[:, None]
    return np.mean(r * (taus - (r < 0)), axis=0)


@wrong("pinball_risks", "sum instead of average")
def pinball_summed(y, predictions, taus):
    r = y[:, None] - predictions
    return np.sum(r * (taus - (r < 0)), axis=0)


@wrong("pinball_risks", "each example")
def pinball_across_columns(y, predictions, taus):
    r = y[:, None] - predictions
    return np.mean(r * (taus - (r < 0)), axis=1)


slip(
    "pinball_risks",
    "This scores the opposite",
    "residuals * (taus - (residuals < 0))",
    "abs(residuals) * np.where(residuals < 0, taus, 1 - taus)",
)
slip("pinball_risks", "The indicator is the", "residuals < 0", "residuals > 0")
slip("pinball_risks", "The residual is y - prediction. This", "residuals *", "-residuals *")
slip("pinball_risks", "The indicator has no", "(taus - (residuals < 0))", "taus")
slip("pinball_risks", "The first factor keeps", "residuals *", "abs(residuals) *")
slip("pinball_risks", "This averages over the", ", axis=0", "")
slip("pinball_risks", "This uses the first", "(taus -", "(taus[0] -")
slip("pinball_risks", "This uses the last", "(taus -", "(taus[-1] -")
slip(
    "pinball_risks",
    "This divides by the",
    "np.mean(residuals * (taus - (residuals < 0)), axis=0)",
    "np.sum(residuals * (taus - (residuals < 0)), axis=0) / len(taus)",
)
slip("pinball_risks", "This is the mean", "residuals * (taus - (residuals < 0))", "abs(residuals)")
slip("pinball_risks", "Too high a forecast", "(taus - (residuals < 0))", "taus * (residuals > 0)")
slip(
    "pinball_risks",
    "Brackets are missing: the",
    "(taus - (residuals < 0))",
    "taus - (residuals < 0)",
)
slip(
    "pinball_risks",
    "The total runs on",
    "return np.mean(",
    "return np.cumsum(np.mean(",
    "axis=0)",
    "axis=0))",
)
slip(
    "pinball_risks",
    "A column of shape",
    "y[:, None] - predictions",
    "(y[:, None, None] - predictions).reshape(-1, len(taus))",
)
equivalent(
    "pinball_risks",
    "a residual of 0 costs nothing",
    "residuals < 0 -> residuals <= 0",
    "y > a -> y >= a",
)
slip("pinball_risks", "The quantiles were sorted.", "(taus -", "(np.sort(taus) -")
slip(
    "pinball_risks",
    "gets a negative loss",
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


slip("clearance", "least margin", " / np.linalg.norm(w)", "")
slip("clearance", "squared length", "np.linalg.norm(w)", "(w @ w)")
slip("clearance", "must count as negative", "y * (X", "abs(X")
slip("clearance", "intercept", "norm(w)", "norm([*w, b])")
slip(
    "clearance", "This is the distance", "np.min(y * (X @ w + b))", "min(y * (X @ w + b), key=abs)"
)
slip("clearance", "The labels have no", "y * (", "(")
slip("clearance", "This is the greatest", "np.min", "np.max")
slip("clearance", "`b` is part of", "y * (X @ w + b)", "y * (X @ w) + b")
slip("clearance", "`b` is part of", "X @ w + b", "X @ w")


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


slip("smooth", "reading of 0", "np.diag(seen)", "np.eye(n)")
slip("smooth", "multiplied by n", "n * lam", "lam")
slip("smooth", "multiplied by n", "n * lam", "seen.sum() * lam")
slip("smooth", "first differences", "2, axis", "1, axis")
slip("smooth", "spreads", "np.nan_to_num(y)", "seen * y")
slip("smooth", "not a gap", "~np.isnan(y)", "np.nan_to_num(y) != 0")
slip("smooth", "The penalty's weight is squared", "n * lam", "(n * lam) ** 2")
slip(
    "smooth",
    "The gaps are filled with the mean",
    "np.nan_to_num(y)",
    "np.nan_to_num(y, nan=np.nanmean(y))",
)


@right("largest_useful_lam")
def lam_by_centred_columns(X, y):
    return np.linalg.norm(y @ (X - X.mean(axis=0)), np.inf) * 2 / len(X)


@right("largest_useful_lam")
def lam_by_loop(X, y):
    return max(abs(2 * (np.mean(x * y) - x.mean() * y.mean())) for x in X.T)


slip("largest_useful_lam", "intercept", "(y - y.mean())", "y")
slip("largest_useful_lam", "factor of 2", "2 * ", "")
slip("largest_useful_lam", "negative", "np.abs", "")
slip("largest_useful_lam", "n times", " / len(y)", "")
slip(
    "largest_useful_lam",
    "the length of the whole gradient",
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


slip("distance_to_centre", "is missing", " + G.mean()", "")
slip("distance_to_centre", "every pair", " + G.mean()", " + np.diag(G).mean()")
slip("distance_to_centre", "twice", "2 * ", "")
slip("distance_to_centre", "their squares", "return ", "return np.sqrt(", "G.mean()", "G.mean())")


@right("nearest_fit")
def nearest_by_lstsq(X, y, start):
    return start + np.linalg.lstsq(X, y - X @ start)[0]


@right("nearest_fit")
def nearest_by_projection(X, y, start):
    inverse = np.linalg.pinv(X)
    return inverse @ y + (np.eye(len(start)) - inverse @ X) @ start


slip("nearest_fit", "not used", "start + ", "", " - X @ start", "")
slip("nearest_fit", "no longer fits", " - X @ start", "")
slip("nearest_fit", "Add it", "start + ", "")
slip(
    "nearest_fit",
    "This treats the rows",
    "np.linalg.solve(X @ X.T, y - X @ start)",
    "((y - X @ start) / np.sum(X**2, axis=1))",
)
slip("nearest_fit", "exactly", "X @ X.T", "X @ X.T + 1e-3 * np.eye(len(y))")
slip("nearest_fit", "goes the wrong way", "y - X @ start", "X @ start - y")
equivalent("distance_to_centre", "G is symmetric", "axis=1 -> axis=0")
slip(
    "distance_to_centre",
    "Only one side of",
    "np.diag(G) - 2 * G.mean(axis=1) + G.mean()",
    "np.diag(G) - G.mean(axis=1)",
)
slip("distance_to_centre", "The centre's squared length is", "+ G.mean()", "- G.mean()")
slip("distance_to_centre", "divided by n only once", "+ G.mean()", "+ G.sum() / len(G)")
slip(
    "distance_to_centre",
    "rows of G for the points",
    "np.diag(G) - 2 * G.mean(axis=1) + G.mean()",
    "np.sum((G - G.mean(axis=0)) ** 2, axis=1)",
)
