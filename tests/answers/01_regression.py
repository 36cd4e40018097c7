"""Made-up answers to assignment 01."""

import numpy as np

from mlcourse_lib.grading.standard.answers import equivalent, right, slip, wrong


@right("cost")
def cost_by_loop(X, y, w):
    total = 0
    for row, target in zip(X, y, strict=True):
        total += (np.dot(row, w) - target) ** 2
    return total / (2 * len(y))


@right("cost")
def cost_by_norm(X, y, w):
    return float(0.5 * np.linalg.norm(y - X.dot(w)) ** 2 / X.shape[0])


@wrong("cost", "sum instead of average")
def cost_summed(X, y, w):
    return np.sum((X @ w - y) ** 2) / 2


@wrong("cost", "half the mean")
def cost_not_halved(X, y, w):
    return np.mean((X @ w - y) ** 2)


@wrong("cost", "Use brackets")
def cost_without_brackets(X, y, w):
    return np.sum((X @ w - y) ** 2) / 2 * len(y)


@wrong("cost", "returned nothing")
def cost_printed(X, y, w):
    print(np.mean((X @ w - y) ** 2) / 2)


slip(
    "cost", "This is the bare", "np.mean(np.square(X @ w - y)) / 2", "np.sum(np.square(X @ w - y))"
)
slip(
    "cost",
    "You divided by the",
    "np.mean(np.square(X @ w - y)) / 2",
    "np.sum(np.square(X @ w - y)) / (2 * len(w))",
)
slip(
    "cost",
    "Square each error before",
    "np.mean(np.square(X @ w - y)) / 2",
    "np.sum(X @ w - y) ** 2 / (2 * len(y))",
)
slip(
    "cost",
    "Square each error before",
    "np.mean(np.square(X @ w - y)) / 2",
    "np.mean(X @ w - y) ** 2 / 2",
)
slip("cost", "The errors are not", "np.square(X @ w - y)", "X @ w - y")
slip("cost", "A column of shape", "X @ w - y", "(X @ w)[:, None] - y")
slip(
    "cost",
    "A column of shape",
    "np.mean(np.square(X @ w - y)) / 2",
    "np.sum(np.square((X @ w)[:, None] - y)) / (2 * len(y))",
)
slip("cost", "These are absolute errors.", "np.square", "np.abs")
slip(
    "cost",
    "This is the length",
    "np.mean(np.square(X @ w - y)) / 2",
    "np.linalg.norm(X @ w - y) / (2 * len(y))",
)
slip("cost", "Only `y` is squared.", "np.square(X @ w - y)", "X @ w - y**2")
slip("cost", "This subtracts squares. Subtract", "np.square(X @ w - y)", "(X @ w) ** 2 - y**2")
slip("cost", "This divides by n", "/ 2", "/ (2 * len(y))")
slip(
    "cost",
    "This divides by the",
    "np.mean(np.square(X @ w - y)) / 2",
    "np.sum(np.square(X @ w - y)) / (2 * X.size)",
)
slip(
    "cost",
    "Only the last row",
    "np.mean(np.square(X @ w - y)) / 2",
    "(X @ w - y)[-1] ** 2 / (2 * len(y))",
)
slip(
    "cost",
    "Only the first row",
    "np.mean(np.square(X @ w - y)) / 2",
    "(X @ w - y)[0] ** 2 / (2 * len(y))",
)
slip("cost", "The error is prediction", "w - y", "w + y")


@right("gradient")
def gradient_as_list(X, y, w):
    return [np.mean((X @ w - y) * column) for column in X.T]


@right("gradient")
def gradient_expanded(X, y, w):
    return (X.T @ X @ w - X.T @ y) / len(y)


@wrong("gradient", "sum instead of average")
def gradient_summed(X, y, w):
    return X.T @ (X @ w - y)


@wrong("gradient", "prediction minus target")
def gradient_reversed(X, y, w):
    return X.T @ (y - X @ w) / len(y)


@wrong("gradient", "`.T` missing")
def gradient_untransposed(X, y, w):
    return X @ (X @ w - y) / len(y)


@wrong("gradient", "one for each weight")
def gradient_added_up(X, y, w):
    return np.sum((X @ w - y) @ X) / len(y)


slip("gradient", "This is half the", "/ len(X)", "/ (2 * len(X))")
slip("gradient", "This is twice the", "/ len(X)", "* 2 / len(X)")
slip("gradient", "You divided by the", "len(X)", "len(w)")
slip(
    "gradient",
    "A column of shape",
    "(X @ w - y) @ X / len(X)",
    "X.T @ ((X @ w)[:, None] - y) / len(X)",
)
slip(
    "gradient",
    "A column of shape",
    "(X @ w - y) @ X / len(X)",
    "(X.T @ ((X @ w)[:, None] - y)).sum(axis=1) / len(X)",
)
slip(
    "gradient",
    "A column of shape",
    "(X @ w - y) @ X / len(X)",
    "(X.T @ ((X @ w)[:, None] - y)).mean(axis=1)",
)
slip(
    "gradient",
    "This gives one number",
    "(X @ w - y) @ X / len(X)",
    "np.mean((X @ w - y)[:, None] * X, axis=1)",
)
slip(
    "gradient",
    "This gives one number",
    "(X @ w - y) @ X / len(X)",
    "np.sum((X @ w - y)[:, None] * X, axis=1) / len(X)",
)
slip("gradient", "The errors are squared", "(X @ w - y)", "(X @ w - y) ** 2")
slip(
    "gradient",
    "Each error must be",
    "(X @ w - y) @ X / len(X)",
    "np.full(len(w), np.mean(X @ w - y))",
)
slip("gradient", "Each error must be", "(X @ w - y) @ X / len(X)", "np.mean(X @ w - y)")
slip(
    "gradient",
    "This multiplies the mean",
    "(X @ w - y) @ X / len(X)",
    "np.mean(X @ w - y) * X.mean(axis=0)",
)
slip(
    "gradient",
    "The total runs on",
    "(X @ w - y) @ X / len(X)",
    "np.cumsum((X @ w - y) @ X / len(X))",
)
slip(
    "gradient", "Only the last row", "(X @ w - y) @ X / len(X)", "(X @ w - y)[-1] * X[-1] / len(X)"
)
slip("gradient", "The errors lose their", "(X @ w - y)", "abs(X @ w - y)")
slip(
    "gradient",
    "Brackets are missing: `X.T`",
    "(X @ w - y) @ X / len(X)",
    "X.T @ X @ w - X.T @ y / len(X)",
)
slip(
    "gradient",
    "a single column",
    "(X @ w - y) @ X / len(X)",
    "np.squeeze((X @ w - y) @ X / len(X))",
)


@right("numerical_gradient")
def nudge_copies(f, w, h):
    slopes = np.zeros(len(w))
    for j in range(len(w)):
        up, down = w.astype(float), w.astype(float)
        up[j] += h
        down[j] -= h
        slopes[j] = (f(up) - f(down)) / (2 * h)
    return slopes


@right("numerical_gradient")
def nudge_by_mask(f, w, h):
    place = np.arange(w.size)
    return [(f(w + h * (place == j)) - f(w - h * (place == j))) / 2 / h for j in place]


@right("numerical_gradient")
def nudge_and_restore(f, w, h):
    w = w.astype(float)
    g = []
    for j in range(len(w)):
        w[j] += h
        a = f(w)
        w[j] -= 2 * h
        b = f(w)
        w[j] += h
        g.append((a - b) / (2 * h))
    return g


@wrong("numerical_gradient", "one way only")
def nudge_forward(f, w, h):
    return np.array([(f(w + h * e) - f(w)) / h for e in np.eye(len(w))])


@wrong("numerical_gradient", "2h apart")
def nudge_over_h(f, w, h):
    return np.array([(f(w + h * e) - f(w - h * e)) / h for e in np.eye(len(w))])


@wrong("numerical_gradient", "holds integers")
def nudge_into_integers(f, w, h):
    slopes = np.zeros_like(w)
    for j, e in enumerate(np.eye(len(w))):
        slopes[j] = (f(w + h * e) - f(w - h * e)) / (2 * h)
    return slopes


slip("numerical_gradient", "This nudges one way", "f(w + nudge)", "f(w)", "(2 * h)", "h")
slip("numerical_gradient", "This nudges all the", "w + nudge", "w + h", "w - nudge", "w - h")
slip(
    "numerical_gradient",
    "This nudges all the",
    "np.array([f(w + nudge) - f(w - nudge) for nudge in nudges]) / (2 * h)",
    "(f(w + h) - f(w - h)) / (2 * h)",
)
slip("numerical_gradient", "This is h² times", "/ (2 * h)", "/ 2 * h")
slip("numerical_gradient", "Use the `h` that", "nudges =", "h = 1e-5\n    nudges =")
slip("numerical_gradient", "Use the `h` that", "nudges =", "h = 1e-4\n    nudges =")
slip("numerical_gradient", "Use the `h` that", "nudges =", "h = 1e-3\n    nudges =")
slip("numerical_gradient", "This nudges one way", "f(w - nudge)", "f(w)")
slip("numerical_gradient", "This nudges one way", "f(w + nudge)", "f(w)")
slip(
    "numerical_gradient",
    "The nudges pile up:",
    "f(w + nudge) - f(w - nudge) for nudge in nudges",
    "f(w + nudge) - f(w - nudge) for nudge in np.cumsum(nudges, axis=0)",
)
slip(
    "numerical_gradient",
    "The nudges pile up:",
    "f(w + nudge) - f(w - nudge) for nudge in nudges",
    "f(w - s + 2 * e) - f(w - s) for e, s in zip(nudges, np.cumsum(nudges, axis=0))",
)
slip("numerical_gradient", "The result is always", "f(w - nudge)", "f(w + nudge)")
slip("numerical_gradient", "The nudge has size", "h * np.eye", "np.eye")
slip("numerical_gradient", "The two values are", ") - f(", ") + f(")
slip(
    "numerical_gradient",
    "Only the second value",
    "- f(w - nudge) for",
    "- f(w - nudge) / (2 * h) for",
    "]) / (2 * h)",
    "])",
)
slip("numerical_gradient", "The difference is not", "/ (2 * h)", "")


@right("descend")
def descend_on_a_copy(grad, start, eta, steps):
    w = start.copy()
    while steps > 0:
        w -= eta * grad(w)
        steps -= 1
    return w


@right("descend")
def descend_recursively(grad, start, eta, steps):
    if steps == 0:
        return start
    return descend_recursively(grad, start - eta * grad(start), eta, steps - 1)


@wrong("descend", "uphill")
def ascend(grad, start, eta, steps):
    for _ in range(steps):
        start = start + eta * grad(start)
    return start


@wrong("descend", "changed one of its arguments")
def descend_in_place(grad, start, eta, steps):
    for _ in range(steps):
        start -= eta * grad(start)
    return start


@wrong("descend", "reuses the first gradient")
def descend_on_a_stale_slope(grad, start, eta, steps):
    w = start
    for _ in range(steps):
        w = w - eta * grad(start)
    return w


@wrong("descend", "all the steps")
def descend_stopping_early(grad, start, eta, steps):
    for _ in range(steps):
        if np.linalg.norm(grad(start)) < 1e-3:
            break
        start = start - eta * grad(start)
    return start


slip("descend", "This stops one step", "range(steps)", "range(steps - 1)")
slip("descend", "This takes one step too", "range(steps)", "range(steps + 1)")
slip("descend", "This takes one step only.", "range(steps)", "range(min(steps, 1))")
slip("descend", "`w` never moves: this", "w = w - eta", "w_new = w - eta")
slip("descend", "The step size `eta`", "eta * grad", "grad")
slip("descend", "This replaces `w` by", "w - eta", "-eta")
slip("descend", "This replaces `w` by", "w - eta", "eta")
slip("descend", "Every step sets out", "w = w - eta", "w = start - eta")
slip("descend", "This divides by `eta`.", "eta * grad(w)", "grad(w) / eta")
slip("descend", "This subtracts a share", "eta * grad(w)", "eta * w")
slip("descend", "This subtracts a share", "eta * grad(w)", "eta * 2 * w")
slip("descend", "This returns the gradient", "return w", "return grad(w)")
slip("descend", "steps = 0", "range(steps)", "range(max(steps, 1))")


@right("standardise")
def standardise_by_column(X_train, X_test):
    train, test = X_train.astype(float), X_test.astype(float)
    for j, column in enumerate(X_train.T):
        for table in (train, test):
            table[:, j] = (table[:, j] - column.mean()) / (column.std() or 1)
    return [train, test]


@right("standardise")
def standardise_with_a_warning(X_train, X_test):
    mean, std = np.mean(X_train, 0), np.std(X_train, 0)
    return tuple(np.where(std > 0, (X - mean) / std, X - mean) for X in (X_train, X_test))


@wrong("standardise", "their own statistics")
def standardise_separately(X_train, X_test):
    return tuple((X - X.mean(0)) / X.std(0) for X in (X_train, X_test))


@wrong("standardise", "One mean was used")
def standardise_whole_table(X_train, X_test):
    return tuple((X - X_train.mean()) / X_train.std() for X in (X_train, X_test))


@wrong("standardise", "column is constant")
def standardise_dividing_by_zero(X_train, X_test):
    return tuple((X - X_train.mean(0)) / X_train.std(0) for X in (X_train, X_test))


@wrong("standardise", "small std")
def standardise_by_at_least_one(X_train, X_test):
    mean, std = X_train.mean(0), np.maximum(X_train.std(0), 1)
    return (X_train - mean) / std, (X_test - mean) / std


@wrong("standardise", "before you overwrite")
def standardise_after_overwriting(X_train, X_test):
    s = X_train.std(0)
    s = np.where(s == 0, 1, s)
    X_train = (X_train - X_train.mean(0)) / s
    X_test = (X_test - X_train.mean(0)) / s
    return X_train, X_test


slip("standardise", "Your std divides by", "std(axis=0)", "std(axis=0, ddof=1)")
slip("standardise", "You divided by the", "X_train.std(", "X_train.var(")
slip(
    "standardise",
    "The test rows helped",
    "X_train.mean(",
    "np.vstack([X_train, X_test]).mean(",
    "X_train.std(",
    "np.vstack([X_train, X_test]).std(",
)
slip("standardise", "The test rows helped", "X_train.mean(", "np.vstack([X_train, X_test]).mean(")
slip("standardise", "The test rows helped", "X_train.std(", "np.vstack([X_train, X_test]).std(")
slip("standardise", "The test rows were", "(X_test - mean)", "(X_test - X_test.mean(axis=0))")
slip(
    "standardise",
    "The test rows were",
    "(X_test - mean) / std",
    "(X_test - mean) / X_test.std(axis=0)",
)
slip("standardise", "The test rows do", "(X_test - mean) / std", "X_test")
slip(
    "standardise",
    "This scales each row.",
    "(X_train - mean) / std, (X_test - mean) / std",
    "[(A - A.mean(1, keepdims=True)) / A.std(1, keepdims=True) for A in (X_train, X_test)]",
)
slip("standardise", "One mean was used", "X_train.mean(axis=0)", "X_train.mean()")
slip("standardise", "One std was used", "X_train.std(axis=0)", "X_train.std()")
slip(
    "standardise",
    "Division comes before subtraction.",
    "(X_train - mean) / std, (X_test - mean) / std",
    "X_train - mean / std, X_test - mean / std",
)
slip("standardise", "The mean is not", "- mean)", ")")
slip("standardise", "Nothing is divided by", ") / std", ")")
slip(
    "standardise",
    "Return the training array",
    "(X_train - mean) / std, (X_test - mean) / std",
    "(X_test - mean) / std, (X_train - mean) / std",
)


@right("raw_weights")
def raw_by_loop(w, mean, std):
    v = [w[0]]
    for weight, centre, spread in zip(w[1:], mean, std, strict=True):
        v[0] -= weight * centre / spread
        v.append(weight / spread)
    return v


@right("raw_weights")
def raw_on_a_copy(w, mean, std):
    v = w / np.insert(std, 0, 1)
    v[0] -= np.sum(v[1:] * mean)
    return v


@wrong("raw_weights", "moves the intercept too")
def raw_keeps_intercept(w, mean, std):
    return np.append(w[0], w[1:] / std)


@wrong("raw_weights", "new slopes")
def raw_with_old_slopes(w, mean, std):
    return np.append(w[0] - w[1:] @ mean, w[1:] / std)


@wrong("raw_weights", "multiplied by the std")
def raw_multiplied(w, mean, std):
    return np.append(w[0] - (w[1:] * std) @ mean, w[1:] * std)


@wrong("raw_weights", "one intercept")
def raw_with_many_intercepts(w, mean, std):
    return np.append(w[0] - w[1:] * mean / std, w[1:] / std)


slip("raw_weights", "The intercept moved the", "w[0] -", "w[0] +")
slip(
    "raw_weights", "The intercept is missing.", "np.append(w[0] - slopes @ mean, slopes)", "slopes"
)
slip("raw_weights", "The intercept is right,", "mean, slopes)", "mean, w[1:])")
slip(
    "raw_weights",
    "The intercept belongs first,",
    "np.append(w[0] - slopes @ mean, slopes)",
    "np.append(slopes, w[0] - slopes @ mean)",
)
slip("raw_weights", "The new intercept has", "w[0] - slopes", "-slopes")
slip("raw_weights", "The intercept's correction divides", "slopes @ mean", "slopes @ (mean / std)")
slip("raw_weights", "Only the last feature", "slopes @ mean", "slopes[-1] * mean[-1]")
slip("raw_weights", "Only the first feature", "slopes @ mean", "slopes[0] * mean[0]")
slip("raw_weights", "The corrections to the", "slopes @ mean", "np.mean(slopes * mean)")
slip(
    "raw_weights",
    "The intercept's correction leaves out the weights.",
    "slopes @ mean",
    "np.sum(mean / std)",
)
slip(
    "raw_weights",
    "The intercept's correction leaves out the means.",
    "slopes @ mean",
    "np.sum(slopes)",
)
slip("raw_weights", "The weights are out", "w[1:]", "w[:-1]")
slip("raw_weights", "This divides by the", "/ std", "/ std**2")
slip("raw_weights", "You multiplied by the", "mean, slopes)", "mean, w[1:] * std)")


@right("weighted_least_squares")
def weighted_with_a_diagonal(X, y, c):
    return np.linalg.inv(X.T @ np.diag(c) @ X) @ X.T @ np.diag(c) @ y


@right("weighted_least_squares")
def weighted_by_solve(X, y, c):
    return np.linalg.solve((X.T * c) @ X, X.T @ (c * y))


@right("weighted_least_squares")
def weighted_by_qr(X, y, c):
    Q, R = np.linalg.qr(np.diag(np.sqrt(c)) @ X)
    return np.linalg.inv(R) @ Q.T @ (np.sqrt(c) * y)


@wrong("weighted_least_squares", "had no effect")
def unweighted(X, y, c):
    return np.linalg.lstsq(X, y)[0]


@wrong("weighted_least_squares", "counts twice")
def weighted_rows(X, y, c):
    return np.linalg.lstsq(c[:, None] * X, c * y)[0]


@wrong("weighted_least_squares", "Both sides")
def weighted_targets(X, y, c):
    return np.linalg.solve(X.T @ X, X.T @ (c * y))


@wrong("weighted_least_squares", "left side twice")
def weighted_unevenly(X, y, c):
    A = c[:, None] * X
    return np.linalg.solve(A.T @ A, A.T @ y)


slip(
    "weighted_least_squares",
    "The side with y",
    "np.linalg.lstsq(root[:, None] * X, root * y)[0]",
    "np.linalg.solve((X.T * c) @ X, X.T @ y)",
)
slip("weighted_least_squares", "Each importance counts only", "np.sqrt(c)", "c**0.25")
slip("weighted_least_squares", "The rows of X are", "root * y", "y")
slip("weighted_least_squares", "`y` is scaled, but", "root[:, None] * X", "X")
slip("weighted_least_squares", "This divides by the", "np.sqrt(c)", "1 / np.sqrt(c)")
slip("weighted_least_squares", "This divides by the", "np.sqrt(c)", "1 / c")
slip("weighted_least_squares", "The rows of X and", "root * y", "c * y")
slip("weighted_least_squares", "The rows of X and", "root[:, None]", "c[:, None]")
slip(
    "weighted_least_squares",
    "This divides entry by",
    "np.linalg.lstsq(root[:, None] * X, root * y)[0]",
    "(X.T * c) @ X @ (X.T @ (c * y))",
)
slip(
    "weighted_least_squares",
    "This divides entry by",
    "np.linalg.lstsq(root[:, None] * X, root * y)[0]",
    "(1 / ((X.T * c) @ X)) @ (X.T @ (c * y))",
)
slip(
    "weighted_least_squares",
    "This divides entry by",
    "np.linalg.lstsq(root[:, None] * X, root * y)[0]",
    "X.T @ (c * y) / ((X.T * c) @ X)",
)
slip(
    "weighted_least_squares",
    "importance 0",
    "root[:, None] * X, root * y",
    "np.where(c, root, 1)[:, None] * X, np.where(c, root, 1) * y",
)
slip("weighted_least_squares", "The importances are cut", "np.sqrt(c)", "np.sqrt(c // 1)")


@right("huber_gradient")
def huber_by_cases(X, y, w, delta):
    r = X @ w - y
    return np.where(np.abs(r) <= delta, r, delta * np.sign(r)) @ X / len(r)


@right("huber_gradient")
def huber_by_rows(X, y, w, delta):
    rows = [max(-delta, min(delta, X[i] @ w - y[i])) * X[i] for i in range(len(y))]
    return np.mean(rows, axis=0)


@wrong("huber_gradient", "Only positive errors")
def huber_one_sided(X, y, w, delta):
    return X.T @ np.minimum(X @ w - y, delta) / len(y)


@wrong("huber_gradient", "keeps its sign")
def huber_unsigned(X, y, w, delta):
    r = X @ w - y
    return X.T @ np.where(np.abs(r) <= delta, r, delta) / len(y)


@wrong("huber_gradient", "not the finished gradient")
def huber_clipped_late(X, y, w, delta):
    return np.clip(X.T @ (X @ w - y) / len(y), -delta, delta)


slip(
    "huber_gradient", "This is the least-squares", "np.clip(X @ w - y, -delta, delta)", "X @ w - y"
)
slip(
    "huber_gradient",
    "Beyond delta the slope is ±delta,",
    "return",
    "pulls = np.where(abs(pulls) < delta, pulls, np.sign(pulls))\n    return",
)
slip(
    "huber_gradient",
    "Large errors were dropped.",
    "return",
    "pulls = pulls * (abs(pulls) < delta)\n    return",
)
slip("huber_gradient", "This is n times", "/ len(y)", "")
slip("huber_gradient", "This points downhill. The", "X @ w - y", "y - X @ w")
slip("huber_gradient", "Only negative errors are", "-delta, delta", "-delta, None")
slip(
    "huber_gradient",
    "Beyond delta the slope is constant.",
    "return",
    "pulls = np.where(abs(pulls) < delta, pulls, delta * (X @ w - y))\n    return",
)
slip(
    "huber_gradient",
    "The two branches are",
    "return",
    "pulls = np.where(abs(pulls) < delta, delta * np.sign(pulls), X @ w - y)\n    return",
)
slip(
    "huber_gradient",
    "This uses the loss",
    "return",
    "pulls = pulls * (X @ w - y - pulls / 2)\n    return",
)
slip(
    "huber_gradient",
    "Beyond delta this uses",
    "return",
    "pulls = np.where(abs(pulls) < delta, pulls, pulls * (X @ w - y - pulls / 2))\n    return",
)
slip(
    "huber_gradient",
    "Inside ±delta the slope of",
    "return",
    "pulls = np.where(abs(pulls) < delta, pulls / 2, pulls)\n    return",
)
slip(
    "huber_gradient",
    "Inside ±delta the slope keeps",
    "return",
    "pulls = np.where(abs(pulls) < delta, abs(pulls), pulls)\n    return",
)
slip(
    "huber_gradient",
    "Every error pulls with",
    "return",
    "pulls = delta * np.sign(pulls)\n    return",
)
slip("huber_gradient", "The errors are limited", "-delta, delta", "-1, 1")
slip("huber_gradient", "Negative errors have no", "-delta, delta", "0, delta")
slip("huber_gradient", "You divided by the", "len(y)", "len(w)")
slip(
    "huber_gradient",
    "Each row's slope must",
    "X.T @ pulls / len(y)",
    "np.full(len(w), pulls.mean())",
)
slip("huber_gradient", "Each row's slope must", "X.T @ pulls / len(y)", "pulls.mean()")
slip("huber_gradient", "Each row's slope must", "X.T @ pulls / len(y)", "pulls / len(y)")
slip("huber_gradient", "A large error keeps", "return", "pulls = abs(pulls)\n    return")
slip(
    "huber_gradient",
    "exactly equal to delta",
    "return",
    "pulls = pulls * (abs(X @ w - y) != delta)\n    return",
)
equivalent(
    "huber_gradient",
    "both branches give the same slope there",
    "np.abs(r) <= delta -> np.abs(r) < delta",
)
equivalent(
    "huber_gradient", "a sign is its own reciprocal", "delta * np.sign(r) -> delta / np.sign(r)"
)
slip(
    "huber_gradient",
    "This limits each row's",
    "X.T @ pulls / len(y)",
    "np.clip((X @ w - y)[:, None] * X, -delta, delta).mean(axis=0)",
)
slip(
    "huber_gradient",
    "the constant term of H",
    "T @ pulls",
    "T @ (pulls - (abs(pulls) == delta) * delta**2 / 2)",
)


@right("momentum_path")
def momentum_into_an_array(grad, start, eta, beta, steps):
    path, v = np.tile(start, (steps + 1, 1)), np.zeros(len(start))
    for k in range(steps):
        v = beta * v - eta * grad(path[k])
        path[k + 1] = path[k] + v
    return path


@right("momentum_path")
def momentum_of_gradients(grad, start, eta, beta, steps):
    path, total = [start], 0
    for _ in range(steps):
        total = beta * total + grad(path[-1])
        path.append(path[-1] - eta * total)
    return path


@wrong("momentum_path", "rewrites what you stored")
def momentum_aliased(grad, start, eta, beta, steps):
    w, v = start.copy(), 0
    path = [w]
    for _ in range(steps):
        v = beta * v - eta * grad(w)
        w += v
        path.append(w)
    return np.array(path)


@wrong("momentum_path", "begin with `start`")
def momentum_without_start(grad, start, eta, beta, steps):
    w, v, path = start, 0, []
    for _ in range(steps):
        v = beta * v - eta * grad(w)
        w = w + v
        path.append(w)
    return np.array(path)


@wrong("momentum_path", "velocity first")
def momentum_moves_first(grad, start, eta, beta, steps):
    path, v = [start], 0
    for _ in range(steps):
        path.append(path[-1] + v)
        v = beta * v - eta * grad(path[-1])
    return np.array(path)


slip("momentum_path", "This is plain descent:", "beta * velocity -", "-")
slip("momentum_path", "This form of momentum", "- eta", "- (1 - beta) * eta")
slip("momentum_path", "Return all the positions,", "np.array(path)", "path[-1]")
slip(
    "momentum_path", "Every row is the", "np.array(path)", "np.array([start] + [path[-1]] * steps)"
)
slip("momentum_path", "This climbs: the gradient", "- eta", "+ eta")
slip("momentum_path", "The last position is", "np.array(path)", "np.array(path[:-1])")
slip("momentum_path", "This takes one step", "range(steps)", "range(steps + 1)")
slip("momentum_path", "This reuses the first", "grad(path[-1])", "grad(start)")
slip(
    "momentum_path", "This takes the gradient", "grad(path[-1])", "grad(path[-1] + beta * velocity)"
)
slip("momentum_path", "The old velocity is", "beta * velocity", "velocity")
slip(
    "momentum_path",
    "`beta` multiplies only the",
    "beta * velocity - eta * grad(path[-1])",
    "beta * (velocity - eta * grad(path[-1]))",
)
slip("momentum_path", "`eta` is applied twice.", "+ velocity)", "+ eta * velocity)")
slip("momentum_path", "`eta` has no effect.", "eta * grad", "grad")
slip("momentum_path", "`beta` and `eta` have", "beta * velocity - eta", "eta * velocity - beta")
slip("momentum_path", "The velocity starts at", "[start], 0.0", "[start], start")
slip("momentum_path", "Row 0 is all", "np.array(path)", "np.array([0 * start, *path[1:]])")
slip("momentum_path", "Row 0 is the", "np.array(path)", "np.array([path[-1], *path[1:]])")
slip("momentum_path", "Every move sets out", "path[-1] + velocity", "start + velocity")


@wrong("momentum_path", "lags by one step")
def moves_with_the_old_velocity(grad, start, eta, beta, steps):
    path, v = [start], 0.0
    for _ in range(steps):
        v, w = beta * v - eta * grad(path[-1]), path[-1] + v
        path.append(w)
    return np.array(path)


@right("t_statistics")
def t_by_qr(X, y):
    Q, R = np.linalg.qr(X)
    w = np.linalg.solve(R, Q.T @ y)
    sigma = np.linalg.norm(y - X @ w) / np.sqrt(X.shape[0] - X.shape[1])
    return w / sigma / np.linalg.norm(np.linalg.inv(R), axis=1)


@right("t_statistics")
def t_one_by_one(X, y):
    w, rss, rank, _ = np.linalg.lstsq(X, y)
    covariance = rss[0] / (len(y) - rank) * np.linalg.inv(X.T @ X)
    return [w[j] / covariance[j, j] ** 0.5 for j in range(rank)]


@wrong("t_statistics", "not by n.")
def t_with_mean_square(X, y):
    w = np.linalg.lstsq(X, y)[0]
    return w / np.sqrt(np.mean((X @ w - y) ** 2) * np.diag(np.linalg.inv(X.T @ X)))


@wrong("t_statistics", "square root")
def t_over_variance(X, y):
    w, rss, rank, _ = np.linalg.lstsq(X, y)
    return w / (rss / (len(y) - rank) * np.diag(np.linalg.inv(X.T @ X)))


@wrong("t_statistics", "Invert the matrix first")
def t_with_inverted_diagonal(X, y):
    w, rss, rank, _ = np.linalg.lstsq(X, y)
    return w / np.sqrt(rss / (len(y) - rank) / np.diag(X.T @ X))


slip("t_statistics", "The noise variance divides by n - d, not by n -", "(n - d)", "(n - 1)")
slip("t_statistics", "d already counts the", "(n - d)", "(n - d - 1)")
slip("t_statistics", "d counts the column", "(n - d)", "(n - d + 1)")
slip("t_statistics", "A t statistic has", "return w", "return abs(w)")
slip(
    "t_statistics",
    "The root covers only the matrix",
    "np.sqrt(variance * np.diag(inverse))",
    "(variance * np.sqrt(np.diag(inverse)))",
)
slip(
    "t_statistics",
    "The root covers only the noise",
    "np.sqrt(variance * np.diag(inverse))",
    "(np.sqrt(variance) * np.diag(inverse))",
)
slip("t_statistics", "The noise's standard deviation", "sqrt(variance *", "sqrt(variance**0.5 *")
slip("t_statistics", "This reads the diagonal", "np.diag(inverse)", "np.diag(X.T @ X)")
slip("t_statistics", "The noise variance is left", "variance * np.diag", "np.diag")
slip("t_statistics", "The matrix entry is", "variance * np.diag(inverse)", "variance")
slip("t_statistics", "The squared errors are", "/ (n - d)", "")
slip("t_statistics", "This averages the squared", "np.sum(", "np.mean(")
slip(
    "t_statistics", "The noise variance is that", "np.sum((X @ w - y) ** 2) / (n - d)", "np.var(y)"
)
slip("t_statistics", "The noise variance is that", "(X @ w - y)", "(y - y.mean())")
slip("t_statistics", "These are the standard", "return w /", "return")
slip(
    "t_statistics", "This takes the length", "np.sum((X @ w - y) ** 2)", "np.linalg.norm(X @ w - y)"
)


@right("best_step")
def step_from_the_errors(X, y, w):
    errors = X @ w - y
    change = X @ X.T @ errors / len(y)
    return 0 if change @ change == 0 else errors @ change / (change @ change)


@right("best_step")
def step_from_the_curvature(X, y, w):
    g = (X @ w - y) @ X
    if np.all(g == 0):
        return 0
    return len(y) * (g @ g) / (g @ X.T @ X @ g)


slip("best_step", "n times too small", "np.mean((X @ g)", "np.sum((X @ g)")
slip("best_step", "twice too far", "return g @ g", "return 2 * g @ g")
slip("best_step", "1/L", "g @ g / np.mean((X @ g) ** 2)", "len(y) / np.linalg.norm(X, 2) ** 2")
slip("best_step", "gradient of zero", " if g.any() else 0.0", "")
equivalent(
    "best_step",
    "the length of g cancels",
    "X.T @ (X @ w - y) / len(y) -> X.T @ (X @ w - y) * len(y)",
)
slip("best_step", "not zero", "g.any()", "g @ g > 1e-8")
slip("best_step", "every entry", "g.any()", "g.all()")
