"""Made-up answers to assignment 01."""

import numpy as np

from mlcourse_lib.grading.standard.answers import right, wrong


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


@wrong("standardise", "`axis=0`")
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
