"""Made-up answers to assignment 07."""

import numpy as np

from mlcourse_lib.grading.standard.answers import equivalent, expect, right, slip, wrong


@right("covariance")
def covariance_by_outer_products(X):
    return sum(np.outer(row, row) for row in X - np.mean(X, 0)) / X.shape[0]


@right("covariance")
def covariance_by_moments(X):
    return (X.T @ X / len(X) - np.outer(X.mean(0), X.mean(0))).tolist()


@wrong("covariance", "This divides by n - 1. Divide by n.")
def covariance_unbiased(X):
    return (X - X.mean(0)).T @ (X - X.mean(0)) / (len(X) - 1)


@wrong("covariance", "Centre the columns first.")
def covariance_uncentred(X):
    return X.T @ X / len(X)


@wrong(
    "covariance",
    "This subtracts one mean for the whole table. Each column has its own: use `axis=0`.",
)
def covariance_about_the_grand_mean(X):
    return (X - X.mean()).T @ (X - X.mean()) / len(X)


@wrong("covariance", expect("library"))
def covariance_by_numpy(X):
    return np.cov(X.T, bias=True)


slip(
    "covariance",
    "This divides by the number of columns. n is the number of rows.",
    "len(X)",
    "X.shape[1]",
)
slip("covariance", "This is n times too large: did you sum instead of average?", "/ len(X)", "")
slip(
    "covariance",
    "This is n by n, and compares rows. C compares columns: move the transpose.",
    "centred.T @ centred",
    "centred @ centred.T",
)
slip("covariance", "This centres the rows. Centre the columns.", "axis=0", "axis=1, keepdims=True")
slip(
    "covariance",
    "This is the correlation matrix. Centre the columns, but do not rescale them.",
    "X - X.mean(axis=0)",
    "(X - X.mean(axis=0)) / X.std(axis=0)",
)
slip(
    "covariance",
    "For a one-dimensional row, `row @ row.T` is a single number, and `row * row.T` a vector. The "
    "formula needs `np.outer`.",
    "centred.T @ centred",
    "np.sum(centred**2)",
).also("centred.T @ centred", "np.sum(centred**2) * np.ones_like(X.T @ X)").also(
    "centred.T @ centred", "np.sum(centred**2, axis=0) * np.ones_like(X.T @ X)"
).also("centred.T @ centred", "np.sum(centred**2, axis=0)")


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


@wrong(
    "deflate",
    "This subtracts a number or a vector from every entry. The matrix needs the outer product of v"
    " with itself, which neither `v @ v.T` nor `v * v.T` is.",
)
def deflate_with_inner_product(C, k, leading):
    variances, rows = [], []
    for _ in range(k):
        rows.append(leading(C))
        variances.append(rows[-1] @ C @ rows[-1])
        C = C - variances[-1] * rows[-1] @ rows[-1].T
    return variances, rows


slip("deflate", deflate_with_inner_product.diagnosis, "np.outer(u, u)", "u * u")


@wrong(
    "deflate",
    "Each round deflates the original matrix. Deflate what is left, to keep earlier subtractions.",
)
def deflate_forgetfully(C, k, leading):
    variances, rows, rest = [], [], C
    for _ in range(k):
        rows.append(leading(rest))
        variances.append(rows[-1] @ C @ rows[-1])
        rest = C - variances[-1] * np.outer(rows[-1], rows[-1])
    return variances, rows


@wrong("deflate", expect("changed one of its arguments"))
def deflate_in_place(C, k, leading):
    variances, rows = [], []
    for _ in range(k):
        rows.append(leading(C))
        variances.append(rows[-1] @ C @ rows[-1])
        C -= variances[-1] * np.outer(rows[-1], rows[-1])
    return variances, rows


@wrong("deflate", expect("library"))
def deflate_by_svd(C, k, leading):
    _, variances, P = np.linalg.svd(C)
    return variances[:k], P[:k]


@wrong("deflate", "`v @ C @ v` is already the variance: do not square it again.")
def deflate_squares_the_variance(C, k, leading):
    vs, P = [], []
    for _ in range(k):
        u = leading(C)
        v = u @ C @ u
        vs.append(v)
        P.append(u)
        C = C - v**2 * np.outer(u, u)
    return np.array(vs), np.array(P)


slip(
    "deflate",
    "Every round finds the same component. Pass the deflated matrix to `leading`.",
    "C = C -",
    "rest = C -",
)
slip("deflate", "The outer product is subtracted without its variance.", "variances[-1] *", "")
slip(
    "deflate",
    "This subtracts the square root of the variance. Subtract the variance itself.",
    "variances[-1] *",
    "variances[-1] ** 0.5 *",
)
slip("deflate", "This adds the component back in. Subtract it.", "C -", "C +")
slip(
    "deflate",
    "Each variance is taken after its deflation, when it is 0. Take it before.",
    "np.array(variances),",
    "0 * np.array(variances),",
)
slip(
    "deflate",
    "These are standard deviations. Return the variances.",
    "np.array(variances),",
    "np.sqrt(variances),",
)
slip(
    "deflate",
    "The variances are squared once too often.",
    "np.array(variances),",
    "np.square(variances),",
)
slip(
    "deflate",
    "The components are in columns. P has one in each row.",
    "np.array(rows)",
    "np.array(rows).T",
)
slip(
    "deflate",
    "Return the variances first, then P.",
    "np.array(variances), np.array(rows)",
    "np.array(rows), np.array(variances)",
)
slip("deflate", "This finds one component too few.", "range(k)", "range(k - 1)")
slip("deflate", "This finds every component. Stop after k.", "range(k)", "range(len(C))")
equivalent(
    "deflate",
    "a component may have either sign",
    "P[j] = -leading(rest @ C @ rest) -> P[j] = leading(rest @ C @ rest)",
)


@right("choose_k")
def choose_k_by_loop(variances, share):
    falling = sorted(variances, reverse=True)
    for k in range(1, len(falling) + 1):
        if sum(falling[:k]) >= share * sum(falling):
            return k


@right("choose_k")
def choose_k_by_search(variances, share):
    totals = np.cumsum(-np.sort(-variances))
    return 1 + np.searchsorted(totals / totals[-1], share)


@wrong("choose_k", "This is one too few. Is it a position, counted from 0?")
def choose_k_as_position(variances, share):
    return np.argmax(np.cumsum(np.sort(variances)[::-1]) / variances.sum() >= share)


@wrong(
    "choose_k",
    "The variances are taken in the order given, or its reverse. Sort the variances first, with "
    "the largest at the front.",
)
def choose_k_unsorted(variances, share):
    return 1 + np.argmax(np.cumsum(variances) / variances.sum() >= share)


@wrong("choose_k", choose_k_unsorted.diagnosis)
def choose_k_only_reversed(variances, share):
    v = variances[::-1]
    return np.argmax(np.cumsum(v) / v.sum() >= share) + 1


@wrong("choose_k", expect("exactly is enough"))
def choose_k_strictly(variances, share):
    return 1 + np.argmax(np.cumsum(np.sort(variances)[::-1]) / variances.sum() > share)


slip(
    "choose_k",
    "The smallest variances are taken first. `np.sort` puts the largest last.",
    "[::-1]",
    "",
)
slip(
    "choose_k",
    "The result is always 1. Compare `share` with the running total as a fraction of the whole, "
    "and find the first place that reaches it.",
    "* running[-1]",
    "",
)
slip("choose_k", "This is one too many.", "+ 1", "+ 2")
slip(
    "choose_k",
    "This squares the variances. They are already squares.",
    "np.sort(variances)",
    "np.sort(variances**2)",
)
slip(
    "choose_k",
    "This takes the square roots of the variances. Use them as they are.",
    "np.sort(variances)",
    "np.sort(variances**0.5)",
)
slip(
    "choose_k",
    "This counts the totals that reach `share`. You want the place of the first.",
    "int(np.argmax(running >= share * running[-1])) + 1",
    "np.sum(running >= share * running[-1])",
)
slip("choose_k", expect("rounding"), "share * running[-1]", "share * np.sum(variances)")
equivalent(
    "choose_k",
    "the loop never stops at the extra k",
    "range(1, len(falling) + 1) -> range(0, len(falling) + 1)",
    "len(falling) + 1 -> len(falling) + 2",
)
equivalent(
    "choose_k",
    "the sign cancels in the ratio",
    "np.cumsum(-np.sort(-variances)) -> np.cumsum(np.sort(-variances))",
)
slip("choose_k", expect("Each counts"), "np.sort(variances)", "np.unique(variances)")


@right("rebuild")
def rebuild_row_by_row(X, mean, P):
    return [mean + P.T @ P @ (x - mean) for x in X]


@right("rebuild")
def rebuild_by_sums(X, mean, P):
    return mean + sum(np.outer((X - mean) @ u, u) for u in P)


@wrong("rebuild", "Add the mean back at the end.")
def rebuild_without_mean(X, mean, P):
    return (X - mean) @ P.T @ P


@wrong("rebuild", "Use the `mean` that you are given, not the mean of X.")
def rebuild_about_own_mean(X, mean, P):
    return X.mean(0) + (X - X.mean(0)) @ P.T @ P


slip("rebuild", rebuild_about_own_mean.diagnosis, "(X - mean)", "(X - X.mean(axis=0))")


@wrong("rebuild", "Subtract the mean before you project.")
def rebuild_uncentred(X, mean, P):
    return mean + X @ P.T @ P


@wrong(
    "rebuild", "The formula is for one column vector, but X holds rows: multiply from the right."
)
def rebuild_from_the_left(X, mean, P):
    return mean + P.T @ P @ (X - mean)


slip(
    "rebuild",
    "Project around the mean: subtract it, then add it back.",
    "(X - mean)",
    "X",
    "mean +",
    "",
)
slip("rebuild", "These are the scores. Turn them back into rows.", "mean + scores @ P", "scores")
slip(
    "rebuild",
    "The mean is subtracted at the end. Add it back.",
    "mean + scores @ P",
    "scores @ P - mean",
)
slip(
    "rebuild",
    "This is what the reconstruction leaves out. Return the reconstruction.",
    "mean + scores @ P",
    "X - mean - scores @ P",
)
slip(
    "rebuild",
    "This gives X back unchanged: `P @ P.T` is the identity, and it is `P.T @ P` that projects.",
    "mean + scores @ P",
    "X",
)
slip("rebuild", "Only the first component is used.", "scores @ P", "scores[:, :1] @ P[:1]")
slip(
    "rebuild",
    "Only the last component is used. Add up the parts from all of them.",
    "scores @ P",
    "scores[:, -1:] @ P[-1:]",
)
slip(
    "rebuild",
    "The mean is added once for each component. Add it once.",
    "mean +",
    "len(P) * mean +",
)


@right("new_scores")
def scores_by_svd(X_train, X_new, k):
    mean = X_train.mean(0)
    return (X_new - mean) @ np.linalg.svd(X_train - mean)[2][:k].T


@right("new_scores")
def scores_by_eig(X_train, X_new, k):
    values, vectors = np.linalg.eig(np.cov(X_train, rowvar=False))
    return (X_new - X_train.mean(0)) @ -vectors[:, np.argsort(-values)[:k]]


@wrong(
    "new_scores",
    "These scores are centred on the new rows. From which rows did PCA learn its mean?",
)
def scores_about_new_mean(X_train, X_new, k):
    return (X_new - X_new.mean(0)) @ np.linalg.eigh(np.cov(X_train.T))[1][:, ::-1][:, :k]


@wrong(
    "new_scores",
    "None of the three mistakes is fixed yet. From which rows did PCA learn its mean? Where, and "
    "in what order, does `eigh` put the eigenvectors?",
)
def scores_unrepaired(X_train, X_new, k):
    return (X_new - X_new.mean(0)) @ np.linalg.eigh(np.cov(X_train.T))[1][:k].T


@wrong(
    "new_scores",
    "The order is right now, but this takes rows of `vectors`. Each eigenvector is a column.",
)
def scores_from_rows(X_train, X_new, k):
    return (X_new - X_train.mean(0)) @ np.linalg.eigh(np.cov(X_train.T))[1][::-1][:k].T


slip("new_scores", scores_from_rows.diagnosis, "vectors.T[::-1][:k]", "vectors[-k:]")
slip("new_scores", scores_from_rows.diagnosis, "vectors.T[::-1][:k]", "vectors[:, ::-1][:k]")


@wrong("new_scores", "This reverses the rows of `vectors`. Reverse the columns, not the rows.")
def scores_with_rows_reversed(X_train, X_new, k):
    v, U = np.linalg.eigh(np.cov(X_train.T))
    return (X_new - X_train.mean(0)) @ U[::-1].T[:k].T


slip(
    "new_scores",
    "The mean is right now. Two mistakes remain: where, and in what order, does `eigh` put the "
    "eigenvectors?",
    "vectors.T[::-1][:k]",
    "vectors[:k]",
)
slip(
    "new_scores",
    "These directions have the least variance. Does `eigh` put the largest eigenvalue first or "
    "last?",
    "vectors.T[::-1][:k]",
    "vectors.T[:k]",
)
slip(
    "new_scores",
    "Each eigenvector is a column now. Two mistakes remain: in what order does `eigh` put the "
    "eigenvalues, and from which rows did PCA learn its mean?",
    "vectors.T[::-1][:k]",
    "vectors.T[:k]",
    "X_train.mean",
    "X_new.mean",
)
slip(
    "new_scores",
    "This takes rows of `vectors`, where each eigenvector is a column, and it centres on the new "
    "rows.",
    "vectors.T[::-1][:k]",
    "vectors[::-1][:k]",
    "X_train.mean",
    "X_new.mean",
)
slip(
    "new_scores",
    "Subtract the training mean from the new rows.",
    "(X_new - X_train.mean(axis=0))",
    "X_new",
)
slip(
    "new_scores",
    "These are the right components, but put the largest first.",
    "vectors.T[::-1][:k]",
    "vectors.T[-k:]",
)
slip(
    "new_scores",
    "This subtracts one mean for the whole table. Each column has its own: `axis=0`.",
    "X_train.mean(axis=0)",
    "X_train.mean()",
)
slip(
    "new_scores",
    "The components are learned from the new rows. Learn them from `X_train`.",
    "cov(X_train",
    "cov(X_new",
)
slip(
    "new_scores",
    "These are the scores of the training rows. Score `X_new`.",
    "(X_new -",
    "(X_train -",
)
slip(
    "new_scores",
    "The columns were standardised. Only centre them.",
    "np.cov",
    "np.corrcoef",
    "axis=0))",
    "axis=0)) / X_train.std(axis=0)",
)
equivalent(
    "new_scores",
    "a component may have either sign",
    "(X_new - X_train.mean(0)) @ -vectors[:, np.argsort(-values)[:k]] -> (X_new - "
    "X_train.mean(0)) @ vectors[:, np.argsort(-values)[:k]]",
)
slip(
    "new_scores",
    "The components come from rows that were not centred. Centre `X_train` before an SVD or a "
    "product.",
    "np.cov(X_train.T)",
    "X_train.T @ X_train",
)


@right("whitener")
def whitener_by_loop(C, eps):
    values, vectors = np.linalg.eigh(C)
    return sum(np.outer(u, u) / (v + eps) ** 0.5 for v, u in zip(values, vectors.T, strict=True))


@right("whitener")
def whitener_by_svd(C, eps):
    U, s, _ = np.linalg.svd(C)
    return U @ np.diag((s + eps) ** -0.5) @ U.T


@wrong("whitener", "W should be symmetric. After you rotate and scale, rotate back.")
def whitener_that_stays_turned(C, eps):
    values, vectors = np.linalg.eigh(C)
    return vectors / np.sqrt(values + eps)


slip(
    "whitener",
    whitener_that_stays_turned.diagnosis,
    "(vectors / np.sqrt(variances + eps)) @ vectors.T",
    "(vectors / np.sqrt(variances + eps)).T",
)


@wrong(
    "whitener",
    "`eps` is added outside the square root. Add it to each eigenvalue, inside the square root.",
)
def whitener_with_eps_outside(C, eps):
    values, vectors = np.linalg.eigh(C)
    return vectors / (np.sqrt(values) + eps) @ vectors.T


@wrong(
    "whitener",
    "Each eigenvector is a column of what `eigh` returns, not a row. Look at your transposes.",
)
def whitener_from_rows(C, eps):
    values, vectors = np.linalg.eigh(C)
    return vectors.T / np.sqrt(values + eps) @ vectors


slip("whitener", "Divide by the square root of each eigenvalue.", "np.sqrt", "")
slip(
    "whitener",
    "Divide by the square roots: this multiplies by them.",
    "vectors / np",
    "vectors * np",
)
slip("whitener", "`eps` has no effect.", "+ eps", "")
slip(
    "whitener",
    "The eigenvalues are squared. They are already variances.",
    "variances +",
    "variances**2 +",
)
slip(
    "whitener",
    "This scales the rows of the eigenvector matrix. Each eigenvector, a column, has its own "
    "eigenvalue.",
    "+ eps))",
    "+ eps)[:, None])",
)
slip("whitener", "The second factor is not transposed.", "vectors.T", "vectors")
slip(
    "whitener",
    "For a one-dimensional v, `v @ v.T` is a single number, and `v * v.T` a vector. The formula "
    "needs `np.outer`.",
    "(vectors / np.sqrt(variances + eps)) @ vectors.T",
    "np.sum((variances + eps) ** -0.5) * np.ones_like(C)",
).also(
    "(vectors / np.sqrt(variances + eps)) @ vectors.T", "np.sum((variances + eps) ** -0.5)"
).also(
    "(vectors / np.sqrt(variances + eps)) @ vectors.T",
    "vectors**2 @ (variances + eps) ** -0.5 * np.ones_like(C)",
)
slip(
    "whitener",
    "`*` multiplies entry by entry. Between matrices use `@`.",
    "(vectors / np.sqrt(variances + eps)) @ vectors.T",
    "vectors * np.diag((variances + eps) ** -0.5) * vectors.T",
).also("@ vectors.T", "* vectors.T")
slip(
    "whitener",
    "The eigenvalues and their eigenvectors are in different orders.",
    "(variances +",
    "(variances[::-1] +",
)
slip(
    "whitener",
    "`eps` is added to every entry of the diagonal matrix. Add it to the eigenvalues first.",
    "(vectors / np.sqrt(variances + eps)) @ vectors.T",
    "vectors @ (1 / np.sqrt(np.diag(variances) + eps)) @ vectors.T",
)
slip(
    "whitener",
    "`eps` is added to every entry of C. Add it to the eigenvalues.",
    "eigh(C)",
    "eigh(C + eps)",
    "variances + eps",
    "variances",
)
slip(
    "whitener",
    "The eigenvectors are the columns of the SVD's first factor. This takes its rows.",
    "variances, vectors = np.linalg.eigh(C)",
    "U, variances, _ = np.linalg.svd(C)\n    vectors = U.T",
)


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


@wrong("gram_components", expect("d by d array"))
def gram_avoided(X, k):
    return np.linalg.eigh(np.cov(X.T))[1].T[::-1][:k]


@wrong("gram_components", "This divides all of P by one length. Scale each row by its own.")
def gram_with_one_norm(X, k):
    X = X - X.mean(0)
    P = np.linalg.eigh(X @ X.T)[1].T[::-1][:k] @ X
    return P / np.linalg.norm(P)


@wrong("gram_components", "Centre X first, by the mean of each column.")
def gram_uncentred(X, k):
    P = np.linalg.eigh(X @ X.T)[1].T[::-1][:k] @ X
    return P / np.linalg.norm(P, axis=1)[:, None]


slip("gram_components", gram_uncentred.diagnosis, "centred @ centred.T", "X @ X.T")


@wrong("gram_components", "This takes rows of what `eigh` returns. Each eigenvector is a column.")
def gram_from_rows(X, k):
    X = X - X.mean(0)
    v, V = np.linalg.eigh(X @ X.T / len(X))
    P = V[::-1][:k] @ X
    return P / np.linalg.norm(P, axis=1, keepdims=True)


slip(
    "gram_components",
    "This subtracts one mean for the whole table. Each column has its own: `axis=0`.",
    "X.mean(axis=0)",
    "X.mean()",
)
slip(
    "gram_components",
    "This centres the rows. Centre the columns.",
    "axis=0",
    "axis=1, keepdims=True",
)
slip(
    "gram_components",
    "These are the right components, but put the largest first.",
    "vectors.T[::-1][:k]",
    "vectors.T[-k:]",
)
slip(
    "gram_components",
    "The rows do not have length 1. Scale each by its own length.",
    "P / np.linalg.norm(P, axis=1, keepdims=True)",
    "P",
).also("P / np.linalg.norm(P, axis=1, keepdims=True)", "P / np.sqrt(_[::-1][:k, None])").also(
    "P / np.linalg.norm(P, axis=1, keepdims=True)", "P / _[::-1][:k, None]"
)
slip(
    "gram_components",
    "This scales the columns of P to length 1. Scale its rows: `axis=1`.",
    "P, axis=1",
    "P, axis=0",
)
slip(
    "gram_components",
    "The components are in columns. P has one in each row.",
    "P / np.linalg.norm(P, axis=1, keepdims=True)",
    "(P / np.linalg.norm(P, axis=1, keepdims=True)).T",
)
slip(
    "gram_components",
    "These are the eigenvectors of G, with n entries. Convert each into a component with d "
    "entries.",
    "[:k] @ centred",
    "[:k]",
)
slip(
    "gram_components",
    "This divides by the squared length. Take its square root.",
    "keepdims=True)",
    "keepdims=True) ** 2",
)
slip("gram_components", expect("largest eigenvalue last"), "[::-1]", "")
equivalent(
    "gram_components",
    "a factor does not change eigenvectors",
    "centred @ centred.T / len(X) -> centred @ centred.T * len(X)",
)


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


@wrong(
    "draw_map",
    "D is not squared. Square it entry by entry, and compare your B with the one in hint 1.",
)
def map_unsquared(D, k):
    J = np.eye(len(D)) - 1 / len(D)
    values, vectors = np.linalg.eigh(-J @ D @ J / 2)
    return (vectors * np.sqrt(values.clip(0)))[:, ::-1][:, :k]


@wrong("draw_map", expect("Treat it as 0"))
def map_with_negative_roots(D, k):
    J = np.eye(len(D)) - 1 / len(D)
    values, vectors = np.linalg.eigh(-J @ D**2 @ J / 2)
    return (vectors * np.sqrt(values))[:, ::-1][:, :k]


@wrong("draw_map", "This is a unit eigenvector. Multiply it by the square root of its eigenvalue.")
def map_unstretched(D, k):
    J = np.eye(len(D)) - 1 / len(D)
    return np.linalg.eigh(-J @ D**2 @ J / 2)[1][:, ::-1][:, :k]


@wrong("draw_map", "J multiplies entry by entry here. It multiplies as a matrix: use `@`.")
def map_by_entrywise_products(D, k):
    J = np.eye(len(D)) - 1 / len(D)
    b, V = np.linalg.eigh(-0.5 * J * D**2 * J)
    return V[:, ::-1][:, :k] * np.sqrt(np.maximum(b[::-1][:k], 0))


slip(
    "draw_map",
    "Multiply by the square root of the eigenvalue, not by the eigenvalue.",
    "np.sqrt",
    "",
)
slip("draw_map", "B is twice too large: did you leave out the ½?", "-0.5 *", "-")
slip(
    "draw_map",
    "The map is all zeros, since B has no positive eigenvalue. Compare it with the one in hint 1: "
    "it needs its minus sign, and `D**2`, not `D @ D`.",
    "-0.5",
    "0.5",
).also("D**2", "D @ D")
slip(
    "draw_map",
    "These columns have the smallest eigenvalues. `eigh` puts the largest last.",
    "[:, ::-1]",
    "",
)
slip(
    "draw_map",
    "These are the right columns, but put the largest eigenvalue's first.",
    "[:, ::-1][:, :k]",
    "[:, -k:]",
)
slip(
    "draw_map",
    "This takes rows of what `eigh` returns. Each eigenvector is a column.",
    "(vectors *",
    "(vectors.T *",
)
slip(
    "draw_map",
    "This reverses the rows of the eigenvector matrix. Reverse its columns.",
    "(vectors *",
    "(vectors[::-1, ::-1] *",
)
slip(
    "draw_map",
    "The eigenvalues are sorted, but the eigenvectors are not moved with them.",
    "(vectors *",
    "(vectors[:, ::-1] *",
)
slip(
    "draw_map",
    "J takes 1/n from the diagonal only. Take it from every entry.",
    "- 1 / len(D)",
    "* (1 - 1 / len(D))",
)
slip("draw_map", "J is applied on one side only.", "D**2 @ J", "D**2")
slip(
    "draw_map",
    "This divides by the square root of the eigenvalue. Multiply by it.",
    "vectors * np.sqrt(np.maximum(values, 0))",
    "vectors / np.sqrt(abs(values))",
)
slip("draw_map", "This keeps every column. Keep the first k.", "[:, :k]", "")
slip("draw_map", expect("Treat it as 0"), "np.maximum(values, 0)", "abs(values)")
equivalent("draw_map", "it only turns an eigenvalue of 0 negative", "S.mean() -> S.sum()")
equivalent("draw_map", "D is symmetric", "S.mean(0) -> S.mean(1)", "S.mean(1) -> S.mean(0)")
equivalent(
    "draw_map",
    "a component may have either sign",
    "-vectors[:, top] @ np.diag(np.sqrt(values[top].clip(0))) -> vectors[:, top] "
    "@ np.diag(np.sqrt(values[top].clip(0)))",
)
slip("draw_map", expect("by value"), "[:, ::-1]", "[:, np.argsort(-abs(values))]")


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


@wrong("suspects", "This row has the smallest reconstruction error. You want the largest errors.")
def suspects_ascending(X, reconstruct, m):
    return np.argsort(((X - reconstruct(X)) ** 2).sum(1))[:m]


@wrong("suspects", "These are the right rows, but put the worst first.")
def suspects_worst_last(X, reconstruct, m):
    return np.argsort(((X - reconstruct(X)) ** 2).sum(1))[-m:]


@wrong("suspects", "Square each difference before you add them up.")
def suspects_summed_first(X, reconstruct, m):
    return np.argsort(-((X - reconstruct(X)).sum(1) ** 2))[:m]


slip("suspects", suspects_summed_first.diagnosis, "(X - reconstruct(X)) ** 2", "X - reconstruct(X)")


slip(
    "suspects",
    "This is the longest row. Measure the distance to the reconstruction.",
    "X - reconstruct(X)",
    "X",
)
slip(
    "suspects",
    "This is the error. Return the position of its row.",
    "np.argsort(-errors)[:m]",
    "np.sort(errors)[::-1][:m]",
)
slip(
    "suspects",
    "These are absolute errors. Square each difference.",
    "(X - reconstruct(X)) ** 2",
    "abs(X - reconstruct(X))",
)
slip(
    "suspects",
    "This gives one error for each column. Add along each row: `axis=1`.",
    "axis=1",
    "axis=0",
)
slip(
    "suspects",
    "These are the rows themselves. Return their positions.",
    "np.argsort(-errors)[:m]",
    "X[np.argsort(-errors)[:m]]",
)
slip(
    "suspects",
    "These are the right rows, in the order of their positions. Put the worst first.",
    "np.argsort(-errors)[:m]",
    "np.sort(np.argsort(-errors)[:m])",
)
slip(
    "suspects",
    "This reverses the m best rows. Reverse the whole order before you take m.",
    "np.argsort(-errors)[:m]",
    "np.argsort(errors)[:m][::-1]",
)
slip("suspects", "This returns every row. Keep the first m.", "[:m]", "")
slip(
    "suspects",
    "This measures the reconstruction's length. Measure its distance from the row.",
    "X - reconstruct(X)",
    "reconstruct(X)",
)
slip(
    "suspects",
    "This takes each row's largest difference. Add up the squares of all of them.",
    "np.sum(",
    "np.max(",
)
slip(
    "suspects",
    "These are the rows' ranks. Return the positions of the worst rows.",
    "np.argsort(-errors)",
    "np.argsort(np.argsort(-errors))",
)
slip(
    "suspects",
    expect("difference of squared lengths"),
    "(X - reconstruct(X)) ** 2",
    "X**2 - reconstruct(X) ** 2",
)
equivalent(
    "suspects",
    "a common factor keeps the order",
    "np.sum((X - reconstruct(X)) ** 2, axis=1) -> np.mean((X - reconstruct(X)) ** 2, axis=1)",
    "np.mean((x - reconstruct(x[None])) ** 2) -> np.sum((x - reconstruct(x[None])) ** 2)",
    "np.sum((x - reconstruct(x)) ** 2) -> np.mean((x - reconstruct(x)) ** 2)",
)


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


@wrong("fill_in", "This projects, as if the missing value held the mean. Use least squares.")
def fill_in_by_projection(x, mean, P):
    return np.where(np.isnan(x), mean + np.nan_to_num(x - mean) @ P.T @ P, x)


@wrong("fill_in", "Replace the missing entries only, and keep the known ones.")
def fill_in_everything(x, mean, P):
    known = ~np.isnan(x)
    return mean + np.linalg.lstsq(P.T[known], (x - mean)[known])[0] @ P


@wrong("fill_in", expect("never true"))
def fill_in_comparing_with_nan(x, mean, P):
    known = x != np.nan
    return np.where(known, x, mean + (x - mean)[known] @ np.linalg.pinv(P[:, known]) @ P)


@wrong("fill_in", expect("return a tuple"))
def fill_in_with_all_of_lstsq(x, mean, P):
    k = ~np.isnan(x)
    z = np.linalg.lstsq(P[:, k].T, (x - mean)[k])
    return np.where(k, x, mean + P.T @ z)


slip(
    "fill_in",
    "This treats the missing value as a 0. Leave it out of the fit.",
    "P[:, known].T, (x - mean)[known]",
    "P.T, np.nan_to_num(x) - mean",
)
slip("fill_in", "Add the mean back to what you fill in.", "mean + z", "z")
slip("fill_in", "Subtract the mean from the known entries before you fit.", "(x - mean)", "x")
slip(
    "fill_in",
    "The fit is to x minus the mean, and the mean is added back after.",
    "(x - mean)",
    "x",
    "mean + z",
    "z",
)
slip(
    "fill_in",
    "This fills each missing value with the mean. Add what the components suggest.",
    "+ z @ P",
    "",
)
slip(
    "fill_in",
    "Return the whole row, not only the filled entries.",
    "np.where(known, x, mean + z @ P)",
    "(mean + z @ P)[~known]",
)
slip(
    "fill_in",
    "These are the scores. Use them to fill the missing values.",
    "np.where(known, x, mean + z @ P)",
    "z",
)
slip(
    "fill_in",
    "The known entries come back with the mean subtracted. Keep them as they were.",
    "known, x,",
    "known, x - mean,",
)
slip(
    "fill_in",
    "The fit has an intercept. It should have none.",
    "P[:, known].T, (x - mean)[known])[0]",
    "np.c_[P.T, np.ones(len(x))][known], (x - mean)[known])[0][:-1]",
)
slip(
    "fill_in",
    "Each score is fitted on its own. Once columns are left out the components overlap, so fit "
    "them together.",
    "np.linalg.lstsq(P[:, known].T, (x - mean)[known])[0]",
    "P[:, known] @ (x - mean)[known] / np.sum(P[:, known] ** 2, axis=1)",
)


@right("least_gaussian")
def angle_by_max(Z, angles):
    return max(angles, key=lambda a: (np.mean((Z @ [np.cos(a), np.sin(a)]) ** 4) - 3) ** 2)


@right("least_gaussian")
def angle_by_standardised_kurtosis(Z, angles):
    shadows = np.outer(np.cos(angles), Z[:, 0]) + np.outer(np.sin(angles), Z[:, 1])
    excess = (shadows**4).mean(1) / shadows.var(1) ** 2 - 3
    return float(angles[abs(excess).argmax()])


@wrong(
    "least_gaussian",
    "This is the largest kurtosis. You want the mean of the fourth powers that is furthest from 3,"
    " either way: is an `abs` or the mean missing?",
)
def angle_of_largest_kurtosis(Z, angles):
    return max(angles, key=lambda a: np.mean((Z @ [np.cos(a), np.sin(a)]) ** 4))


@wrong("least_gaussian", "The direction is (cos, sin). This has them swapped.")
def angle_from_the_other_axis(Z, angles):
    return max(angles, key=lambda a: abs(np.mean((Z @ [np.sin(a), np.cos(a)]) ** 4) - 3))


@wrong("least_gaussian", "This is a position. Return the angle itself.")
def angle_as_position(Z, angles):
    return np.argmax([abs(np.mean((Z @ [np.cos(a), np.sin(a)]) ** 4) - 3) for a in angles])


@wrong("least_gaussian", "Average the fourth powers first. Only then measure the distance from 3.")
def angle_by_mean_gap(Z, angles):
    return angles[np.argmax([np.mean(abs((Z @ [np.cos(a), np.sin(a)]) ** 4 - 3)) for a in angles])]


slip(
    "least_gaussian",
    "This is the smallest kurtosis. You want the one furthest from 3, above or below.",
    "np.abs(kurtosis - 3)",
    "-kurtosis",
)
slip(
    "least_gaussian",
    "This is the kurtosis nearest to 3. You want the furthest.",
    "argmax",
    "argmin",
)
slip(
    "least_gaussian",
    "This is a kurtosis, or its distance from 3. Return the angle that has it.",
    "return angles",
    "return kurtosis",
).also("angles[np.argmax(np.abs(kurtosis - 3))]", "np.abs(kurtosis - 3).max()")
slip(
    "least_gaussian",
    "This raises the mean to the fourth power. Raise each projection to that power first.",
    "np.mean(shadows**4, axis=0)",
    "np.mean(shadows, axis=0) ** 4",
)
slip(
    "least_gaussian",
    "The angles are already in radians.",
    "shadows =",
    "angles, given = np.radians(angles), angles\n    shadows =",
    "return angles",
    "return given",
)
slip(
    "least_gaussian",
    "The result is in degrees. Return the angle as it was given.",
    "return angles",
    "return np.degrees(angles)",
)
slip(
    "least_gaussian",
    "This is always the last angle. Update the best distance along with the best angle.",
    "angles[np.argmax(np.abs(kurtosis - 3))]",
    "angles[-1]",
)
slip(
    "least_gaussian",
    "The projection is the sum of both products. Raise that sum to the fourth power.",
    "shadows**4",
    "Z**4 @ np.array([np.cos(angles), np.sin(angles)]) ** 4",
)
equivalent(
    "least_gaussian",
    "whitened data has variance 1",
    "(shadows ** 4).mean(1) / shadows.var(1) ** 2 -> (shadows ** 4).mean(1) * shadows.var(1) ** 2",
    "shadows.var(1) ** 2 -> shadows.var(1) ** 3",
    "shadows.var(1) ** 2 -> shadows.var(1) ** 1",
)
