"""Independent answers to the drawn questions of lesson 07."""

import numpy as np
from scipy import linalg
from scipy.spatial import distance
from sklearn.decomposition import PCA


def rows_with(covariance, mean=0):
    """Rows that have exactly this mean and this covariance matrix, dividing by n."""
    half = linalg.cholesky(covariance) * np.sqrt(len(covariance))
    return np.vstack([half, -half]) + mean


def fitted(mean, components):
    """PCA fitted to rows whose principal components are the given ones, with their signs."""
    spread = np.array(components) * np.arange(len(components), 0, -1)[:, None]
    pca = PCA(len(components)).fit(np.vstack([spread, -spread]) + mean)
    pca.components_ *= np.sign(np.sum(pca.components_ * components, axis=1))[:, None]
    return pca


def rebuilt(pca, rows):
    return pca.inverse_transform(pca.transform(rows))


def covariance_of_table(a, b):
    return np.cov(a, b, bias=True)[0, 1]


def correlation_from_matrix(a, b, c):
    return np.corrcoef(rows_with([[a, b], [b, c]]).T)[0, 1]


def variance_along_direction(a, b, c, u):
    return np.var(rows_with([[a, b], [b, c]]) @ linalg.orth(u[:, None]))


def variance_of_component(C, asked):
    return linalg.eigvalsh(C)[{"first": 1, "second": 0}[asked]]


def component_score(mean, v, x):
    return fitted(mean, [v]).transform([x])[0, 0]


def component_from_picture(X, asked, directions):
    component = PCA().fit(X).components_[{"first": 0, "second": 1}[asked]]
    return "$({}, {})$".format(*directions[np.argmax(abs(directions @ component))])


def explained_share(e, k):
    return PCA(k).fit(rows_with(np.diag(e))).explained_variance_ratio_.sum()


def reconstruct_a_row(mean, v, x, j):
    return rebuilt(fitted(mean, [v]), [x])[0, j]


def error_from_scores(mean, P, x):
    return distance.sqeuclidean(x, rebuilt(fitted(mean, P), [x])[0])


def numbers_to_store(n, d, k):
    pca = PCA(k, svd_solver="full").fit(np.eye(k + 1, d))
    return pca.transform(np.zeros((n, d))).size + pca.components_.size + pca.mean_.size


def cosine_of_words(a, b):
    return 1 - distance.cosine(a, b)


def analogy(a, b, c, d):
    return 1 - distance.cosine(c + (b - a), d)


def second_score(middle, first, row):
    second = linalg.null_space([first])[:, 0]
    return fitted(middle, [first, second * np.sign(second[1])]).transform([row])[0, 1]


def share_with_equal_variances(variance, covariance):
    return (
        PCA().fit(rows_with(linalg.toeplitz([variance, covariance]))).explained_variance_ratio_[0]
    )


def variance_of_points_on_a_line(rows):
    return PCA(1).fit_transform(rows).var()


def mean_error_from_eigenvalues(spectrum, kept):
    X = rows_with(np.diag(spectrum))
    return ((X - rebuilt(PCA(kept).fit(X), X)) ** 2).sum(axis=1).mean()


def components_needed(spectrum, goal):
    return PCA(goal).fit(rows_with(np.diag(spectrum))).n_components_


def rebuild_from_two_scores(middle, basis, scores, j):
    return fitted(middle, basis).inverse_transform(scores[None])[0, j]
