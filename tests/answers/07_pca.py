"""Made-up answers to assignment 07."""

import numpy as np

from mlcourse_lib.grading.standard.answers import right, wrong


@right("covariance")
def covariance_by_outer_products(X):
    return sum(np.outer(row, row) for row in X - np.mean(X, 0)) / X.shape[0]


@right("covariance")
def covariance_by_moments(X):
    return (X.T @ X / len(X) - np.outer(X.mean(0), X.mean(0))).tolist()


@wrong("covariance", "Divide by n")
def covariance_unbiased(X):
    return (X - X.mean(0)).T @ (X - X.mean(0)) / (len(X) - 1)


@wrong("covariance", "Centre the columns")
def covariance_uncentred(X):
    return X.T @ X / len(X)


@wrong("covariance", "axis=0")
def covariance_about_the_grand_mean(X):
    return (X - X.mean()).T @ (X - X.mean()) / len(X)


@wrong("covariance", "library")
def covariance_by_numpy(X):
    return np.cov(X.T, bias=True)


@right("deflate")
def deflate_by_projection(C, k, leading):
    P, rest = np.zeros((k, len(C)), dtype=float), np.eye(len(C))
    for j in range(k):
        P[j] = -leading(rest @ C @ rest)
        rest -= P[j][:, None] * P[j]
    return np.diag(P @ C @ P.T), P


@right("deflate")
def deflate_recursively(C, k, leading):
    if k == 0:
        return [], []
    u = leading(C)
    variance = np.linalg.norm(C @ u)
    variances, rows = deflate_recursively(C - variance * np.outer(u, u), k - 1, leading)
    return [variance, *variances], [u, *rows]


@wrong("deflate", "outer product")
def deflate_with_inner_product(C, k, leading):
    variances, rows = [], []
    for _ in range(k):
        rows.append(leading(C))
        variances.append(rows[-1] @ C @ rows[-1])
        C = C - variances[-1] * rows[-1] @ rows[-1].T
    return variances, rows


@wrong("deflate", "keep earlier subtractions")
def deflate_forgetfully(C, k, leading):
    variances, rows, rest = [], [], C
    for _ in range(k):
        rows.append(leading(rest))
        variances.append(rows[-1] @ C @ rows[-1])
        rest = C - variances[-1] * np.outer(rows[-1], rows[-1])
    return variances, rows


@wrong("deflate", "changed one of its arguments")
def deflate_in_place(C, k, leading):
    variances, rows = [], []
    for _ in range(k):
        rows.append(leading(C))
        variances.append(rows[-1] @ C @ rows[-1])
        C -= variances[-1] * np.outer(rows[-1], rows[-1])
    return variances, rows


@wrong("deflate", "library")
def deflate_by_svd(C, k, leading):
    _, variances, P = np.linalg.svd(C)
    return variances[:k], P[:k]


@wrong("deflate", "do not square it again")
def deflate_squares_the_variance(C, k, leading):
    vs, P = [], []
    for _ in range(k):
        u = leading(C)
        v = u @ C @ u
        vs.append(v)
        P.append(u)
        C = C - v**2 * np.outer(u, u)
    return np.array(vs), np.array(P)


@right("choose_k")
def choose_k_by_loop(variances, share):
    explained = 0
    for k, variance in enumerate(sorted(variances, reverse=True), start=1):
        explained += variance / sum(variances)
        if explained >= share:
            return k


@right("choose_k")
def choose_k_by_search(variances, share):
    return 1 + np.searchsorted(np.cumsum(-np.sort(-variances)) / variances.sum(), share)


@wrong("choose_k", "counted from 0")
def choose_k_as_position(variances, share):
    return np.argmax(np.cumsum(np.sort(variances)[::-1]) / variances.sum() >= share)


@wrong("choose_k", "Sort the variances")
def choose_k_unsorted(variances, share):
    return 1 + np.argmax(np.cumsum(variances) / variances.sum() >= share)


@wrong("choose_k", "exactly is enough")
def choose_k_strictly(variances, share):
    return 1 + np.argmax(np.cumsum(np.sort(variances)[::-1]) / variances.sum() > share)


@wrong("choose_k", "any order")
def choose_k_only_reversed(variances, share):
    v = variances[::-1]
    return np.argmax(np.cumsum(v) / v.sum() >= share) + 1


@right("rebuild")
def rebuild_row_by_row(X, mean, P):
    return [mean + P.T @ P @ (x - mean) for x in X]


@right("rebuild")
def rebuild_by_sums(X, mean, P):
    return mean + sum(np.outer((X - mean) @ u, u) for u in P)


@wrong("rebuild", "Add the mean back")
def rebuild_without_mean(X, mean, P):
    return (X - mean) @ P.T @ P


@wrong("rebuild", "that you are given")
def rebuild_about_own_mean(X, mean, P):
    return X.mean(0) + (X - X.mean(0)) @ P.T @ P


@wrong("rebuild", "before you project")
def rebuild_uncentred(X, mean, P):
    return mean + X @ P.T @ P


@wrong("rebuild", "from the right")
def rebuild_from_the_left(X, mean, P):
    return mean + P.T @ P @ (X - mean)


@right("new_scores")
def scores_by_svd(X_train, X_new, k):
    mean = X_train.mean(0)
    return (X_new - mean) @ np.linalg.svd(X_train - mean)[2][:k].T


@right("new_scores")
def scores_by_eig(X_train, X_new, k):
    values, vectors = np.linalg.eig(np.cov(X_train, rowvar=False))
    return (X_new - X_train.mean(0)) @ -vectors[:, np.argsort(-values)[:k]]


@wrong("new_scores", "Whose mean")
def scores_about_new_mean(X_train, X_new, k):
    return (X_new - X_new.mean(0)) @ np.linalg.eigh(np.cov(X_train.T))[1][:, ::-1][:, :k]


@wrong("new_scores", "least variance")
def scores_unrepaired(X_train, X_new, k):
    return (X_new - X_new.mean(0)) @ np.linalg.eigh(np.cov(X_train.T))[1][:k].T


@wrong("new_scores", "is a column")
def scores_from_rows(X_train, X_new, k):
    return (X_new - X_train.mean(0)) @ np.linalg.eigh(np.cov(X_train.T))[1][::-1][:k].T


@wrong("new_scores", "not the rows")
def scores_with_rows_reversed(X_train, X_new, k):
    v, U = np.linalg.eigh(np.cov(X_train.T))
    return (X_new - X_train.mean(0)) @ U[::-1].T[:k].T


@right("whitener")
def whitener_by_loop(C, eps):
    values, vectors = np.linalg.eigh(C)
    return sum(np.outer(u, u) / (v + eps) ** 0.5 for v, u in zip(values, vectors.T, strict=True))


@right("whitener")
def whitener_by_svd(C, eps):
    U, s, _ = np.linalg.svd(C)
    return U @ np.diag((s + eps) ** -0.5) @ U.T


@wrong("whitener", "turn back")
def whitener_that_stays_turned(C, eps):
    values, vectors = np.linalg.eigh(C)
    return vectors / np.sqrt(values + eps)


@wrong("whitener", "inside the square root")
def whitener_with_eps_outside(C, eps):
    values, vectors = np.linalg.eigh(C)
    return vectors / (np.sqrt(values) + eps) @ vectors.T


@wrong("whitener", "not a row")
def whitener_from_rows(C, eps):
    values, vectors = np.linalg.eigh(C)
    return vectors.T / np.sqrt(values + eps) @ vectors


@right("gram_components")
def gram_scaled_by_eigenvalues(X, k):
    X = X - X.mean(0)
    values, vectors = np.linalg.eigh(X @ X.T)
    return [X.T @ vectors[:, -j] / np.sqrt(values[-j]) for j in range(1, k + 1)]


@right("gram_components")
def gram_by_scipy(X, k):
    from scipy.linalg import eigh

    X = X - X.mean(0)
    columns = X.T @ eigh(-X @ X.T)[1][:, :k]
    return (columns / np.sqrt((columns**2).sum(0))).T


@wrong("gram_components", "d by d array")
def gram_avoided(X, k):
    return np.linalg.eigh(np.cov(X.T))[1].T[::-1][:k]


@wrong("gram_components", "its own length")
def gram_with_one_norm(X, k):
    X = X - X.mean(0)
    P = np.linalg.eigh(X @ X.T)[1].T[::-1][:k] @ X
    return P / np.linalg.norm(P)


@wrong("gram_components", "Centre X first")
def gram_uncentred(X, k):
    P = np.linalg.eigh(X @ X.T)[1].T[::-1][:k] @ X
    return P / np.linalg.norm(P, axis=1)[:, None]


@wrong("gram_components", "is a column")
def gram_from_rows(X, k):
    X = X - X.mean(0)
    v, V = np.linalg.eigh(X @ X.T / len(X))
    P = V[::-1][:k] @ X
    return P / np.linalg.norm(P, axis=1, keepdims=True)


@right("draw_map")
def map_by_means(D, k):
    S = D * D
    values, vectors = np.linalg.eigh((S.mean(0) + S.mean(1)[:, None] - S - S.mean()) / 2)
    return np.transpose([max(values[-j], 0) ** 0.5 * vectors[:, -j] for j in range(1, k + 1)])


@right("draw_map")
def map_by_sorting(D, k):
    J = np.identity(len(D)) - np.ones(D.shape) / len(D)
    values, vectors = np.linalg.eigh(-J @ np.square(D) @ J / 2)
    top = np.argsort(values)[::-1][:k]
    return -vectors[:, top] @ np.diag(np.sqrt(values[top].clip(0)))


@wrong("draw_map", "Compare your B")
def map_unsquared(D, k):
    J = np.eye(len(D)) - 1 / len(D)
    values, vectors = np.linalg.eigh(-J @ D @ J / 2)
    return (vectors * np.sqrt(values.clip(0)))[:, ::-1][:, :k]


@wrong("draw_map", "Treat it as 0")
def map_with_negative_roots(D, k):
    J = np.eye(len(D)) - 1 / len(D)
    values, vectors = np.linalg.eigh(-J @ D**2 @ J / 2)
    return (vectors * np.sqrt(values))[:, ::-1][:, :k]


@wrong("draw_map", "Stretch it")
def map_unstretched(D, k):
    J = np.eye(len(D)) - 1 / len(D)
    return np.linalg.eigh(-J @ D**2 @ J / 2)[1][:, ::-1][:, :k]


@wrong("draw_map", "as a matrix")
def map_by_entrywise_products(D, k):
    J = np.eye(len(D)) - 1 / len(D)
    b, V = np.linalg.eigh(-0.5 * J * D**2 * J)
    return V[:, ::-1][:, :k] * np.sqrt(np.maximum(b[::-1][:k], 0))


@right("suspects")
def suspects_by_sorted(X, reconstruct, m):
    distances = np.linalg.norm(reconstruct(X) - X, axis=1)
    return sorted(range(len(X)), key=lambda i: -distances[i])[:m]


@right("suspects")
def suspects_one_at_a_time(X, reconstruct, m):
    errors = [np.mean((x - reconstruct(x[None])) ** 2) for x in X]
    return np.argsort(errors)[-m:][::-1]


@right("suspects")
def suspects_from_single_rows(X, reconstruct, m):
    e = [np.sum((x - reconstruct(x)) ** 2) for x in X]
    return np.argsort(e)[::-1][:m]


@wrong("suspects", "rebuilt best")
def suspects_ascending(X, reconstruct, m):
    return np.argsort(((X - reconstruct(X)) ** 2).sum(1))[:m]


@wrong("suspects", "worst first")
def suspects_worst_last(X, reconstruct, m):
    return np.argsort(((X - reconstruct(X)) ** 2).sum(1))[-m:]


@wrong("suspects", "Square each difference")
def suspects_summed_first(X, reconstruct, m):
    return np.argsort(-((X - reconstruct(X)).sum(1) ** 2))[:m]


@right("fill_in")
def fill_in_by_normal_equation(x, mean, P):
    gaps, filled = np.isnan(x), x.copy()
    A = P[:, ~gaps]
    filled[gaps] = (mean + P.T @ np.linalg.solve(A @ A.T, A @ (x - mean)[~gaps]))[gaps]
    return filled


@right("fill_in")
def fill_in_by_zero_weights(x, mean, P):
    z = np.nan_to_num(x - mean) @ np.linalg.pinv(P * np.isfinite(x))
    return [guess if np.isnan(v) else v for v, guess in zip(x, mean + z @ P, strict=True)]


@wrong("fill_in", "Use least squares")
def fill_in_by_projection(x, mean, P):
    return np.where(np.isnan(x), mean + np.nan_to_num(x - mean) @ P.T @ P, x)


@wrong("fill_in", "keep the known")
def fill_in_everything(x, mean, P):
    known = ~np.isnan(x)
    return mean + np.linalg.lstsq(P.T[known], (x - mean)[known])[0] @ P


@wrong("fill_in", "never true")
def fill_in_comparing_with_nan(x, mean, P):
    known = x != np.nan
    return np.where(known, x, mean + (x - mean)[known] @ np.linalg.pinv(P[:, known]) @ P)


@wrong("fill_in", "four things")
def fill_in_with_all_of_lstsq(x, mean, P):
    k = ~np.isnan(x)
    z = np.linalg.lstsq(P[:, k].T, (x - mean)[k])
    return np.where(k, x, mean + P.T @ z)


@right("least_gaussian")
def angle_by_max(Z, angles):
    return max(angles, key=lambda a: (np.mean((Z @ [np.cos(a), np.sin(a)]) ** 4) - 3) ** 2)


@right("least_gaussian")
def angle_by_standardised_kurtosis(Z, angles):
    shadows = np.outer(np.cos(angles), Z[:, 0]) + np.outer(np.sin(angles), Z[:, 1])
    excess = (shadows**4).mean(1) / shadows.var(1) ** 2 - 3
    return float(angles[abs(excess).argmax()])


@wrong("least_gaussian", "either way")
def angle_of_largest_kurtosis(Z, angles):
    return max(angles, key=lambda a: np.mean((Z @ [np.cos(a), np.sin(a)]) ** 4))


@wrong("least_gaussian", "(cos, sin)")
def angle_from_the_other_axis(Z, angles):
    return max(angles, key=lambda a: abs(np.mean((Z @ [np.sin(a), np.cos(a)]) ** 4) - 3))


@wrong("least_gaussian", "the angle itself")
def angle_as_position(Z, angles):
    return np.argmax([abs(np.mean((Z @ [np.cos(a), np.sin(a)]) ** 4) - 3) for a in angles])


@wrong("least_gaussian", "fourth powers")
def angle_by_mean_gap(Z, angles):
    return angles[np.argmax([np.mean(abs((Z @ [np.cos(a), np.sin(a)]) ** 4 - 3)) for a in angles])]
