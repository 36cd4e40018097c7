"""Made-up answers to assignment 01."""

import numpy as np

from mlcourse_lib.grading.standard.answers import equivalent, expect, right, slip, wrong


@right("cost")
def cost_by_loop(X, y, w):
    total = 0
    for row, target in zip(X, y, strict=True):
        total += (np.dot(row, w) - target) ** 2
    return total / (2 * len(y))


@right("cost")
def cost_by_norm(X, y, w):
    return float(0.5 * np.linalg.norm(y - X.dot(w)) ** 2 / X.shape[0])


@wrong("cost", "This is n times too large: did you sum instead of average?")
def cost_summed(X, y, w):
    return np.sum((X @ w - y) ** 2) / 2


@wrong("cost", "This is twice too large: J is half the mean squared error.")
def cost_not_halved(X, y, w):
    return np.mean((X @ w - y) ** 2)


@wrong("cost", "This is n² times too large: `/ 2 * n` multiplies by n. Use brackets.")
def cost_without_brackets(X, y, w):
    return np.sum((X @ w - y) ** 2) / 2 * len(y)


@wrong("cost", expect("returned nothing"))
def cost_printed(X, y, w):
    print(np.mean((X @ w - y) ** 2) / 2)


slip(
    "cost",
    "This is only the sum of squares. Divide it by 2n.",
    "np.mean(np.square(X @ w - y)) / 2",
    "np.sum(np.square(X @ w - y))",
)
slip(
    "cost",
    "You divided by the number of columns. n is the number of rows.",
    "np.mean(np.square(X @ w - y)) / 2",
    "np.sum(np.square(X @ w - y)) / (2 * len(w))",
)
slip(
    "cost",
    "Square each error before you add them up, not after.",
    "np.mean(np.square(X @ w - y)) / 2",
    "np.sum(X @ w - y) ** 2 / (2 * len(y))",
).also("np.mean(np.square(X @ w - y)) / 2", "np.mean(X @ w - y) ** 2 / 2")
slip("cost", "The errors are not squared, so they cancel.", "np.square(X @ w - y)", "X @ w - y")
slip(
    "cost",
    "A column of shape (n, 1) and a vector of shape (n,) were broadcast to (n, n): every "
    "prediction was compared with every target.",
    "X @ w - y",
    "(X @ w)[:, None] - y",
).also(
    "np.mean(np.square(X @ w - y)) / 2", "np.sum(np.square((X @ w)[:, None] - y)) / (2 * len(y))"
)
slip("cost", "These are absolute errors. Square them.", "np.square", "np.abs")
slip(
    "cost",
    "This is the length of the error vector. J needs its square.",
    "np.mean(np.square(X @ w - y)) / 2",
    "np.linalg.norm(X @ w - y) / (2 * len(y))",
)
slip(
    "cost",
    "Only `y` is squared. Put brackets around the whole error.",
    "np.square(X @ w - y)",
    "X @ w - y**2",
)
slip(
    "cost",
    "This subtracts squares. Subtract first, then square.",
    "np.square(X @ w - y)",
    "(X @ w) ** 2 - y**2",
)
slip("cost", "This divides by n twice: `np.mean` has already done it.", "/ 2", "/ (2 * len(y))")
slip(
    "cost",
    "This divides by the number of entries of X. n is the number of rows.",
    "np.mean(np.square(X @ w - y)) / 2",
    "np.sum(np.square(X @ w - y)) / (2 * X.size)",
)
slip(
    "cost",
    "Only the last row counts. Does your loop use `=` where it needs `+=`?",
    "np.mean(np.square(X @ w - y)) / 2",
    "(X @ w - y)[-1] ** 2 / (2 * len(y))",
)
slip(
    "cost",
    "Only the first row counts. Is `return` inside the loop?",
    "np.mean(np.square(X @ w - y)) / 2",
    "(X @ w - y)[0] ** 2 / (2 * len(y))",
)
slip("cost", "The error is prediction minus target. This adds them.", "w - y", "w + y")


@right("gradient")
def gradient_as_list(X, y, w):
    return [np.mean((X @ w - y) * column) for column in X.T]


@right("gradient")
def gradient_expanded(X, y, w):
    return (X.T @ X @ w - X.T @ y) / len(y)


@wrong("gradient", "This is n times too large: did you sum instead of average?")
def gradient_summed(X, y, w):
    return X.T @ (X @ w - y)


@wrong("gradient", "The gradient has the wrong sign. The error is prediction minus target.")
def gradient_reversed(X, y, w):
    return X.T @ (y - X @ w) / len(y)


@wrong("gradient", expect("transposed by `.T`"))
def gradient_untransposed(X, y, w):
    return X @ (X @ w - y) / len(y)


@wrong("gradient", "This adds the entries together. Return one for each weight.")
def gradient_added_up(X, y, w):
    return np.sum((X @ w - y) @ X) / len(y)


slip(
    "gradient",
    "This is half the gradient: the 2 from the square cancels the ½.",
    "/ len(X)",
    "/ (2 * len(X))",
)
slip(
    "gradient", "This is twice the gradient: the ½ in J cancels the 2.", "/ len(X)", "* 2 / len(X)"
)
slip(
    "gradient", "You divided by the number of columns. n is the number of rows.", "len(X)", "len(w)"
)
slip(
    "gradient",
    "A column of shape (n, 1) and a vector of shape (n,) were broadcast to (n, n): every "
    "prediction was compared with every target.",
    "(X @ w - y) @ X / len(X)",
    "X.T @ ((X @ w)[:, None] - y) / len(X)",
).also("(X @ w - y) @ X / len(X)", "(X.T @ ((X @ w)[:, None] - y)).sum(axis=1) / len(X)").also(
    "(X @ w - y) @ X / len(X)", "(X.T @ ((X @ w)[:, None] - y)).mean(axis=1)"
)
slip(
    "gradient",
    "This gives one number for each row. Add down the columns, for one per weight: `axis=0`.",
    "(X @ w - y) @ X / len(X)",
    "np.mean((X @ w - y)[:, None] * X, axis=1)",
).also("(X @ w - y) @ X / len(X)", "np.sum((X @ w - y)[:, None] * X, axis=1) / len(X)")
slip(
    "gradient",
    "The errors are squared here. Differentiating has removed the square.",
    "(X @ w - y)",
    "(X @ w - y) ** 2",
)
slip(
    "gradient",
    "Each error must be multiplied by its row's feature j.",
    "(X @ w - y) @ X / len(X)",
    "np.full(len(w), np.mean(X @ w - y))",
).also("(X @ w - y) @ X / len(X)", "np.mean(X @ w - y)")
slip(
    "gradient",
    "This multiplies the mean error by the mean feature. Multiply row by row, then average.",
    "(X @ w - y) @ X / len(X)",
    "np.mean(X @ w - y) * X.mean(axis=0)",
)
slip(
    "gradient",
    "The total is not reset between weights. Start each entry's sum at 0.",
    "(X @ w - y) @ X / len(X)",
    "np.cumsum((X @ w - y) @ X / len(X))",
)
slip(
    "gradient",
    "Only the last row counts. Does your loop use `=` where it needs `+=`?",
    "(X @ w - y) @ X / len(X)",
    "(X @ w - y)[-1] * X[-1] / len(X)",
)
slip(
    "gradient",
    "The errors lose their signs. Use no absolute value.",
    "(X @ w - y)",
    "abs(X @ w - y)",
)
slip(
    "gradient",
    "Brackets are missing: `X.T` must multiply the whole error.",
    "(X @ w - y) @ X / len(X)",
    "X.T @ X @ w - X.T @ y / len(X)",
)
slip(
    "gradient",
    expect("a single column"),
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


@wrong(
    "numerical_gradient", "This changes the weight in one direction only. Compare w + h with w - h."
)
def nudge_forward(f, w, h):
    return np.array([(f(w + h * e) - f(w)) / h for e in np.eye(len(w))])


slip("numerical_gradient", nudge_forward.diagnosis, "f(w + offset)", "f(w)", "(2 * h)", "h")
slip("numerical_gradient", nudge_forward.diagnosis, "f(w - offset)", "f(w)")
slip("numerical_gradient", nudge_forward.diagnosis, "f(w + offset)", "f(w)")


@wrong("numerical_gradient", "This is twice too large: the two points are 2h apart.")
def nudge_over_h(f, w, h):
    return np.array([(f(w + h * e) - f(w - h * e)) / h for e in np.eye(len(w))])


@wrong("numerical_gradient", expect("holds integers"))
def nudge_into_integers(f, w, h):
    slopes = np.zeros_like(w)
    for j, e in enumerate(np.eye(len(w))):
        slopes[j] = (f(w + h * e) - f(w - h * e)) / (2 * h)
    return slopes


slip(
    "numerical_gradient",
    "This changes all the weights at once. Change one at a time.",
    "w + offset",
    "w + h",
    "w - offset",
    "w - h",
).also(
    "np.array([f(w + offset) - f(w - offset) for offset in offsets]) / (2 * h)",
    "(f(w + h) - f(w - h)) / (2 * h)",
)
slip(
    "numerical_gradient",
    "This is h² times the answer: `/ 2 * h` multiplies by h.",
    "/ (2 * h)",
    "/ 2 * h",
)
slip(
    "numerical_gradient",
    "Use the `h` that you are given, not a size of your own.",
    "offsets =",
    "h = 1e-5\n    offsets =",
).also("offsets =", "h = 1e-4\n    offsets =").also("offsets =", "h = 1e-3\n    offsets =")
slip(
    "numerical_gradient",
    "The changes add up: an earlier weight is still changed when you change the next. Start from "
    "`w` each time.",
    "f(w + offset) - f(w - offset) for offset in offsets",
    "f(w + offset) - f(w - offset) for offset in np.cumsum(offsets, axis=0)",
).also(
    "f(w + offset) - f(w - offset) for offset in offsets",
    "f(w - s + 2 * e) - f(w - s) for e, s in zip(offsets, np.cumsum(offsets, axis=0))",
)
slip(
    "numerical_gradient",
    "The result is always 0: both calls see the same point. `a = w` makes no copy, so a change to "
    "`a` also changes `w`.",
    "f(w - offset)",
    "f(w + offset)",
)
slip(
    "numerical_gradient",
    "The weight changes by 1. Multiply the unit vector by `h`.",
    "h * np.eye",
    "np.eye",
)
slip("numerical_gradient", "The two values are added. Subtract them.", ") - f(", ") + f(")
slip(
    "numerical_gradient",
    "Only the second value is divided by 2h. Put brackets around the difference.",
    "- f(w - offset) for",
    "- f(w - offset) / (2 * h) for",
    "]) / (2 * h)",
    "])",
)
slip("numerical_gradient", "The difference is not divided by 2h.", "/ (2 * h)", "")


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


@wrong("descend", "This increases the cost. Subtract the gradient.")
def ascend(grad, start, eta, steps):
    for _ in range(steps):
        start = start + eta * grad(start)
    return start


@wrong("descend", expect("changed one of its arguments"))
def descend_in_place(grad, start, eta, steps):
    for _ in range(steps):
        start -= eta * grad(start)
    return start


@wrong("descend", "This reuses the first gradient. Call `grad` at each new w.")
def descend_on_a_stale_slope(grad, start, eta, steps):
    w = start
    for _ in range(steps):
        w = w - eta * grad(start)
    return w


@wrong("descend", expect("all the steps"))
def descend_stopping_early(grad, start, eta, steps):
    for _ in range(steps):
        if np.linalg.norm(grad(start)) < 1e-3:
            break
        start = start - eta * grad(start)
    return start


slip("descend", "This stops one step early.", "range(steps)", "range(steps - 1)")
slip("descend", "This takes one step too many.", "range(steps)", "range(steps + 1)")
slip(
    "descend",
    "This takes one step only. Is `return` inside the loop?",
    "range(steps)",
    "range(min(steps, 1))",
)
slip(
    "descend",
    "`w` never moves: this returns `start`. Store each update back in the variable that you "
    "return.",
    "w = w - eta",
    "w_new = w - eta",
)
slip("descend", "The learning rate `eta` has no effect.", "eta * grad", "grad")
slip(
    "descend", "This replaces `w` by the step. Subtract the step from `w`.", "w - eta", "-eta"
).also("w - eta", "eta")
slip(
    "descend",
    "Every step starts from `start`. Step from the current `w`.",
    "w = w - eta",
    "w = start - eta",
)
slip("descend", "This divides by `eta`. Multiply by it.", "eta * grad(w)", "grad(w) / eta")
slip(
    "descend", "This subtracts a multiple of `w` itself. Call `grad`.", "eta * grad(w)", "eta * w"
).also("eta * grad(w)", "eta * 2 * w")
slip("descend", "This returns the gradient at the end. Return `w`.", "return w", "return grad(w)")
slip("descend", expect("steps = 0"), "range(steps)", "range(max(steps, 1))")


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


@wrong("standardise", "The test rows were scaled with their own statistics. Use the training ones.")
def standardise_separately(X_train, X_test):
    return tuple((X - X.mean(0)) / X.std(0) for X in (X_train, X_test))


slip(
    "standardise",
    standardise_separately.diagnosis,
    "(X_test - mean)",
    "(X_test - X_test.mean(axis=0))",
)
slip(
    "standardise",
    standardise_separately.diagnosis,
    "(X_test - mean) / std",
    "(X_test - mean) / X_test.std(axis=0)",
)


@wrong("standardise", "One mean was used for the whole table. Each column needs its own: `axis=0`.")
def standardise_whole_table(X_train, X_test):
    return tuple((X - X_train.mean()) / X_train.std() for X in (X_train, X_test))


slip("standardise", standardise_whole_table.diagnosis, "X_train.mean(axis=0)", "X_train.mean()")


@wrong("standardise", expect("column is constant"))
def standardise_dividing_by_zero(X_train, X_test):
    return tuple((X - X_train.mean(0)) / X_train.std(0) for X in (X_train, X_test))


@wrong("standardise", expect("small std"))
def standardise_by_at_least_one(X_train, X_test):
    mean, std = X_train.mean(0), np.maximum(X_train.std(0), 1)
    return (X_train - mean) / std, (X_test - mean) / std


@wrong(
    "standardise",
    "The test rows do not get the training mean and std. Compute the mean and std once, before "
    "you overwrite `X_train`.",
)
def standardise_after_overwriting(X_train, X_test):
    s = X_train.std(0)
    s = np.where(s == 0, 1, s)
    X_train = (X_train - X_train.mean(0)) / s
    X_test = (X_test - X_train.mean(0)) / s
    return X_train, X_test


slip("standardise", standardise_after_overwriting.diagnosis, "(X_test - mean) / std", "X_test")


slip(
    "standardise",
    "Your std divides by n - 1. Here it divides by n.",
    "std(axis=0)",
    "std(axis=0, ddof=1)",
)
slip(
    "standardise",
    "You divided by the variance. Use its square root.",
    "X_train.std(",
    "X_train.var(",
)
slip(
    "standardise",
    "The test rows helped to set the mean and std. Take both from `X_train` alone.",
    "X_train.mean(",
    "np.vstack([X_train, X_test]).mean(",
    "X_train.std(",
    "np.vstack([X_train, X_test]).std(",
).also("X_train.mean(", "np.vstack([X_train, X_test]).mean(").also(
    "X_train.std(", "np.vstack([X_train, X_test]).std("
)
slip(
    "standardise",
    "This scales each row. Each column needs its own mean and std: `axis=0`.",
    "(X_train - mean) / std, (X_test - mean) / std",
    "[(A - A.mean(1, keepdims=True)) / A.std(1, keepdims=True) for A in (X_train, X_test)]",
)
slip(
    "standardise",
    "One std was used for the whole table. Each column needs its own.",
    "X_train.std(axis=0)",
    "X_train.std()",
)
slip(
    "standardise",
    "Division comes before subtraction. Put brackets around x - mean.",
    "(X_train - mean) / std, (X_test - mean) / std",
    "X_train - mean / std, X_test - mean / std",
)
slip("standardise", "The mean is not subtracted.", "- mean)", ")")
slip("standardise", "Nothing is divided by the std.", ") / std", ")")
slip(
    "standardise",
    "Return the training array first.",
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


@wrong("raw_weights", "The slopes are right, but subtracting the means moves the intercept too.")
def raw_keeps_intercept(w, mean, std):
    return np.append(w[0], w[1:] / std)


@wrong("raw_weights", "The intercept's correction needs the new slopes, not the old.")
def raw_with_old_slopes(w, mean, std):
    return np.append(w[0] - w[1:] @ mean, w[1:] / std)


@wrong("raw_weights", "You multiplied by the std. The formula divides by it.")
def raw_multiplied(w, mean, std):
    return np.append(w[0] - (w[1:] * std) @ mean, w[1:] * std)


slip("raw_weights", raw_multiplied.diagnosis, "mean, slopes)", "mean, w[1:] * std)")


@wrong("raw_weights", "There is one intercept. Add up the corrections from all the features.")
def raw_with_many_intercepts(w, mean, std):
    return np.append(w[0] - w[1:] * mean / std, w[1:] / std)


slip("raw_weights", "The intercept moved the wrong way: check the sign.", "w[0] -", "w[0] +")
slip(
    "raw_weights",
    "The intercept is missing. Put it first.",
    "np.append(w[0] - slopes @ mean, slopes)",
    "slopes",
)
slip(
    "raw_weights",
    "The intercept is right, but the slopes are still per standard deviation.",
    "mean, slopes)",
    "mean, w[1:])",
)
slip(
    "raw_weights",
    "The intercept belongs first, not last.",
    "np.append(w[0] - slopes @ mean, slopes)",
    "np.append(slopes, w[0] - slopes @ mean)",
)
slip("raw_weights", "The new intercept is missing `w[0]`.", "w[0] - slopes", "-slopes")
slip(
    "raw_weights",
    "The intercept's correction divides by the std twice.",
    "slopes @ mean",
    "slopes @ (mean / std)",
)
slip(
    "raw_weights",
    "Only the last feature corrects the intercept. Add up the corrections from all of them.",
    "slopes @ mean",
    "slopes[-1] * mean[-1]",
)
slip(
    "raw_weights",
    "Only the first feature corrects the intercept. Every feature has a correction.",
    "slopes @ mean",
    "slopes[0] * mean[0]",
)
slip(
    "raw_weights",
    "The corrections to the intercept are averaged. Add them.",
    "slopes @ mean",
    "np.mean(slopes * mean)",
)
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
slip(
    "raw_weights",
    "The weights are matched to the wrong features: feature j goes with `w[j + 1]`.",
    "w[1:]",
    "w[:-1]",
)
slip(
    "raw_weights",
    "This divides by the variance. The formula divides by the std.",
    "/ std",
    "/ std**2",
)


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


@wrong("weighted_least_squares", "This is the ordinary fit: `c` had no effect.")
def unweighted(X, y, c):
    return np.linalg.lstsq(X, y)[0]


@wrong(
    "weighted_least_squares",
    "Each importance counts twice, as c². Scaling a row scales its squared error by the square.",
)
def weighted_rows(X, y, c):
    return np.linalg.lstsq(c[:, None] * X, c * y)[0]


@wrong("weighted_least_squares", "Only the side with y is weighted. Both sides need `c`.")
def weighted_targets(X, y, c):
    return np.linalg.solve(X.T @ X, X.T @ (c * y))


@wrong(
    "weighted_least_squares",
    "`c` enters the left side twice and the right side once. Each needs it once.",
)
def weighted_unevenly(X, y, c):
    A = c[:, None] * X
    return np.linalg.solve(A.T @ A, A.T @ y)


slip(
    "weighted_least_squares",
    "The side with y is not weighted. It needs `c` too.",
    "np.linalg.lstsq(root[:, None] * X, root * y)[0]",
    "np.linalg.solve((X.T * c) @ X, X.T @ y)",
)
slip(
    "weighted_least_squares",
    "Each importance counts only as its square root. In the normal equation, `c` itself appears on"
    " both sides.",
    "np.sqrt(c)",
    "c**0.25",
)
slip(
    "weighted_least_squares",
    "The rows of X are scaled, but `y` is not. Scale both alike.",
    "root * y",
    "y",
)
slip(
    "weighted_least_squares",
    "`y` is scaled, but the rows of X are not. Scale both alike.",
    "root[:, None] * X",
    "X",
)
slip(
    "weighted_least_squares",
    "This divides by the importances. A larger `c` must count for more.",
    "np.sqrt(c)",
    "1 / np.sqrt(c)",
).also("np.sqrt(c)", "1 / c")
slip(
    "weighted_least_squares",
    "The rows of X and `y` are scaled by different powers of `c`.",
    "root * y",
    "c * y",
).also("root[:, None]", "c[:, None]")
slip(
    "weighted_least_squares",
    "This divides entry by entry, or multiplies by the matrix. Solve the linear system.",
    "np.linalg.lstsq(root[:, None] * X, root * y)[0]",
    "(X.T * c) @ X @ (X.T @ (c * y))",
).also(
    "np.linalg.lstsq(root[:, None] * X, root * y)[0]", "(1 / ((X.T * c) @ X)) @ (X.T @ (c * y))"
).also("np.linalg.lstsq(root[:, None] * X, root * y)[0]", "X.T @ (c * y) / ((X.T * c) @ X)")
slip(
    "weighted_least_squares",
    expect("importance 0"),
    "root[:, None] * X, root * y",
    "np.where(c, root, 1)[:, None] * X, np.where(c, root, 1) * y",
)
slip(
    "weighted_least_squares",
    "The importances lose their decimal parts. They may be any fractions.",
    "np.sqrt(c)",
    "np.sqrt(c // 1)",
)


@right("huber_gradient")
def huber_by_cases(X, y, w, delta):
    r = X @ w - y
    return np.where(np.abs(r) <= delta, r, delta * np.sign(r)) @ X / len(r)


@right("huber_gradient")
def huber_by_rows(X, y, w, delta):
    rows = [max(-delta, min(delta, X[i] @ w - y[i])) * X[i] for i in range(len(y))]
    return np.mean(rows, axis=0)


@wrong("huber_gradient", "Only positive errors are limited. Large negative ones need it too.")
def huber_one_sided(X, y, w, delta):
    return X.T @ np.minimum(X @ w - y, delta) / len(y)


@wrong(
    "huber_gradient",
    "A large error keeps its sign: for a large negative error the derivative is -delta.",
)
def huber_unsigned(X, y, w, delta):
    r = X @ w - y
    return X.T @ np.where(np.abs(r) <= delta, r, delta) / len(y)


slip("huber_gradient", huber_unsigned.diagnosis, "return", "dH = abs(dH)\n    return")


@wrong("huber_gradient", "Limit each row's error, not the finished gradient.")
def huber_clipped_late(X, y, w, delta):
    return np.clip(X.T @ (X @ w - y) / len(y), -delta, delta)


slip(
    "huber_gradient",
    "This is the least-squares gradient: large errors are not limited.",
    "np.clip(X @ w - y, -delta, delta)",
    "X @ w - y",
)
slip(
    "huber_gradient",
    "Beyond delta the derivative is ±delta, not ±1.",
    "return",
    "dH = np.where(abs(dH) < delta, dH, np.sign(dH))\n    return",
)
slip(
    "huber_gradient",
    "Large errors were dropped. They still add to the gradient, with a derivative of ±delta.",
    "return",
    "dH = dH * (abs(dH) < delta)\n    return",
)
slip("huber_gradient", "This is n times too large: did you sum instead of average?", "/ len(y)", "")
slip(
    "huber_gradient",
    "The gradient has the wrong sign. The error is prediction minus target.",
    "X @ w - y",
    "y - X @ w",
)
slip(
    "huber_gradient",
    "Only negative errors are limited. Large positive ones need it too.",
    "-delta, delta",
    "-delta, None",
)
slip(
    "huber_gradient",
    "Beyond delta the derivative is constant. Here it still grows with the error.",
    "return",
    "dH = np.where(abs(dH) < delta, dH, delta * (X @ w - y))\n    return",
)
slip(
    "huber_gradient",
    "The two branches are swapped: for a small error, the derivative is the error itself.",
    "return",
    "dH = np.where(abs(dH) < delta, delta * np.sign(dH), X @ w - y)\n    return",
)
slip(
    "huber_gradient",
    "This uses the loss H where the gradient needs its derivative.",
    "return",
    "dH = dH * (X @ w - y - dH / 2)\n    return",
)
slip(
    "huber_gradient",
    "Beyond delta this uses the loss itself, where the gradient needs its derivative.",
    "return",
    "dH = np.where(abs(dH) < delta, dH, dH * (X @ w - y - dH / 2))\n    return",
)
slip(
    "huber_gradient",
    "Inside ±delta the derivative of ½r² is r. This is half of it.",
    "return",
    "dH = np.where(abs(dH) < delta, dH / 2, dH)\n    return",
)
slip(
    "huber_gradient",
    "Inside ±delta the derivative keeps the error's sign.",
    "return",
    "dH = np.where(abs(dH) < delta, abs(dH), dH)\n    return",
)
slip(
    "huber_gradient",
    "Every error gets the derivative ±delta. For a small error, the derivative is the error "
    "itself.",
    "return",
    "dH = delta * np.sign(dH)\n    return",
)
slip("huber_gradient", "The errors are limited to ±1. Use `delta`.", "-delta, delta", "-1, 1")
slip(
    "huber_gradient",
    "Negative errors add nothing to the gradient. The lower limit is -delta, not 0.",
    "-delta, delta",
    "0, delta",
)
slip(
    "huber_gradient",
    "You divided by the number of columns. n is the number of rows.",
    "len(y)",
    "len(w)",
)
slip(
    "huber_gradient",
    "Each row's derivative must be multiplied by that row's features.",
    "X.T @ dH / len(y)",
    "np.full(len(w), dH.mean())",
).also("X.T @ dH / len(y)", "dH.mean()").also("X.T @ dH / len(y)", "dH / len(y)")
slip(
    "huber_gradient",
    expect("exactly equal to delta"),
    "return",
    "dH = dH * (abs(X @ w - y) != delta)\n    return",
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
    "This limits each row's gradient. Limit its error, before you multiply by the features.",
    "X.T @ dH / len(y)",
    "np.clip((X @ w - y)[:, None] * X, -delta, delta).mean(axis=0)",
)
slip(
    "huber_gradient",
    "Beyond delta, the constant term of H is still in the derivative. A constant has derivative 0.",
    "T @ dH",
    "T @ (dH - (abs(dH) == delta) * delta**2 / 2)",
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


@wrong("momentum_path", "Every row is the last position: `w += v` rewrites what you stored.")
def momentum_aliased(grad, start, eta, beta, steps):
    w, v = start.copy(), 0
    path = [w]
    for _ in range(steps):
        v = beta * v - eta * grad(w)
        w += v
        path.append(w)
    return np.array(path)


slip(
    "momentum_path",
    momentum_aliased.diagnosis,
    "np.array(path)",
    "np.array([start] + [path[-1]] * steps)",
)


@wrong("momentum_path", "The path should begin with `start`.")
def momentum_without_start(grad, start, eta, beta, steps):
    w, v, path = start, 0, []
    for _ in range(steps):
        v = beta * v - eta * grad(w)
        w = w + v
        path.append(w)
    return np.array(path)


@wrong(
    "momentum_path",
    "The path is one step behind. Update the velocity first, then move with the new one, and only "
    "then store `w`.",
)
def momentum_moves_first(grad, start, eta, beta, steps):
    path, v = [start], 0
    for _ in range(steps):
        path.append(path[-1] + v)
        v = beta * v - eta * grad(path[-1])
    return np.array(path)


@wrong("momentum_path", momentum_moves_first.diagnosis)
def moves_with_the_old_velocity(grad, start, eta, beta, steps):
    path, v = [start], 0.0
    for _ in range(steps):
        v, w = beta * v - eta * grad(path[-1]), path[-1] + v
        path.append(w)
    return np.array(path)


slip(
    "momentum_path",
    "This is gradient descent without momentum. Keep the velocity from one step to the next.",
    "beta * velocity -",
    "-",
)
slip(
    "momentum_path", "This form of momentum has no factor 1 - beta.", "- eta", "- (1 - beta) * eta"
)
slip("momentum_path", "Return all the positions, not only the last.", "np.array(path)", "path[-1]")
slip(
    "momentum_path",
    "This increases the cost. The gradient must be subtracted from the velocity, and the velocity "
    "is added to `w`.",
    "- eta",
    "+ eta",
)
slip(
    "momentum_path",
    "The last position is missing: `steps` steps make steps + 1 positions.",
    "np.array(path)",
    "np.array(path[:-1])",
)
slip("momentum_path", "This takes one step too many.", "range(steps)", "range(steps + 1)")
slip(
    "momentum_path",
    "This reuses the first gradient. Call `grad` at each new w.",
    "grad(path[-1])",
    "grad(start)",
)
slip(
    "momentum_path",
    "This takes the gradient ahead, at w + beta * v. Take it at `w`.",
    "grad(path[-1])",
    "grad(path[-1] + beta * velocity)",
)
slip(
    "momentum_path",
    "The old velocity is not reduced. Multiply it by `beta`.",
    "beta * velocity",
    "velocity",
)
slip(
    "momentum_path",
    "`beta` multiplies only the old velocity, not the new gradient.",
    "beta * velocity - eta * grad(path[-1])",
    "beta * (velocity - eta * grad(path[-1]))",
)
slip(
    "momentum_path",
    "`eta` is applied twice. The velocity already holds it.",
    "+ velocity)",
    "+ eta * velocity)",
)
slip("momentum_path", "`eta` has no effect.", "eta * grad", "grad")
slip(
    "momentum_path",
    "`beta` and `eta` are swapped.",
    "beta * velocity - eta",
    "eta * velocity - beta",
)
slip("momentum_path", "The velocity starts at 0, not at `start`.", "[start], 0.0", "[start], start")
slip(
    "momentum_path",
    "Row 0 is all zeros. It should be `start`.",
    "np.array(path)",
    "np.array([0 * start, *path[1:]])",
)
slip(
    "momentum_path",
    "Row 0 is the last position: it is the array that you go on to change. Store a copy.",
    "np.array(path)",
    "np.array([path[-1], *path[1:]])",
)
slip(
    "momentum_path",
    "Every move starts from `start`. Move from the current `w`.",
    "path[-1] + velocity",
    "start + velocity",
)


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


@wrong("t_statistics", "The noise variance divides by n - d, not by n.")
def t_with_mean_square(X, y):
    w = np.linalg.lstsq(X, y)[0]
    return w / np.sqrt(np.mean((X @ w - y) ** 2) * np.diag(np.linalg.inv(X.T @ X)))


@wrong("t_statistics", "You divided by the variance of each weight. Take its square root.")
def t_over_variance(X, y):
    w, rss, rank, _ = np.linalg.lstsq(X, y)
    return w / (rss / (len(y) - rank) * np.diag(np.linalg.inv(X.T @ X)))


@wrong("t_statistics", "Invert the matrix first, then read its diagonal.")
def t_with_inverted_diagonal(X, y):
    w, rss, rank, _ = np.linalg.lstsq(X, y)
    return w / np.sqrt(rss / (len(y) - rank) / np.diag(X.T @ X))


slip("t_statistics", "The noise variance divides by n - d, not by n - 1.", "(n - d)", "(n - 1)")
slip(
    "t_statistics",
    "d already counts the column of ones: divide by n - d.",
    "(n - d)",
    "(n - d - 1)",
)
slip(
    "t_statistics",
    "d counts the column of ones too: the noise variance here divides by one too many.",
    "(n - d)",
    "(n - d + 1)",
)
slip(
    "t_statistics",
    "A t statistic has the sign of its weight. Use no absolute value.",
    "return w",
    "return abs(w)",
)
slip(
    "t_statistics",
    "The square root covers only the matrix entry. It must cover the noise variance too.",
    "np.sqrt(variance * np.diag(inverse))",
    "(variance * np.sqrt(np.diag(inverse)))",
)
slip(
    "t_statistics",
    "The square root covers only the noise variance. It must cover the matrix entry too.",
    "np.sqrt(variance * np.diag(inverse))",
    "(np.sqrt(variance) * np.diag(inverse))",
)
slip(
    "t_statistics",
    "This uses the noise's standard deviation in place of its variance, so the square root is "
    "taken twice.",
    "sqrt(variance *",
    "sqrt(variance**0.5 *",
)
slip(
    "t_statistics",
    "This reads the diagonal of XᵀX. It needs that of the inverse.",
    "np.diag(inverse)",
    "np.diag(X.T @ X)",
)
slip("t_statistics", "The noise variance is left out.", "variance * np.diag", "np.diag")
slip("t_statistics", "The matrix entry is left out.", "variance * np.diag(inverse)", "variance")
slip("t_statistics", "The squared errors are not divided by n - d.", "/ (n - d)", "")
slip(
    "t_statistics",
    "This averages the squared errors and then divides by n - d too. Sum them.",
    "np.sum(",
    "np.mean(",
)
slip(
    "t_statistics",
    "The noise variance is that of the errors, not that of `y`.",
    "np.sum((X @ w - y) ** 2) / (n - d)",
    "np.var(y)",
).also("(X @ w - y)", "(y - y.mean())")
slip(
    "t_statistics",
    "These are the standard errors. Divide the weights by them.",
    "return w /",
    "return",
)
slip(
    "t_statistics",
    "This takes the length of the error vector, not its square.",
    "np.sum((X @ w - y) ** 2)",
    "np.linalg.norm(X @ w - y)",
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


slip(
    "best_step",
    "This is n times too small: the 1/n of the cost was lost on one side.",
    "np.mean((X @ g)",
    "np.sum((X @ g)",
)
slip(
    "best_step",
    "This step goes twice too far, to a point with the same cost on the other side of the minimum.",
    "return g @ g",
    "return 2 * g @ g",
)
slip(
    "best_step",
    "This is 1/L, which is safe in every direction but not the best in this one.",
    "g @ g / np.mean((X @ g) ** 2)",
    "len(y) / np.linalg.norm(X, 2) ** 2",
)
slip("best_step", expect("gradient of zero"), " if g.any() else 0.0", "")
equivalent(
    "best_step",
    "the length of g cancels",
    "X.T @ (X @ w - y) / len(y) -> X.T @ (X @ w - y) * len(y)",
)
slip("best_step", expect("not zero"), "g.any()", "g @ g > 1e-8")
slip("best_step", expect("every entry"), "g.any()", "g.all()")
